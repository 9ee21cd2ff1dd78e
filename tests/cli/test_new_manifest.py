"""assay new --manifest."""

import os

import pytest
from conftest import ROOT, WORKER
from manifests import FLOOR_C, assert_fails, assert_passes, assert_refused, need, on_x86
from plugins import shell

NATIVE = f"--worker={WORKER}"

ROW_MAJOR = """typedef float real;
void product(int m, int n, int k, const real *A, int lda, const real *B, int ldb, real *C,
             int ldc) {
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++) {
            real sum = 0;
            for (int p = 0; p < k; p++)
                sum += A[i * lda + p] * B[p * ldb + j];
            C[i * ldc + j] = sum;
        }
}
"""
BYTE_STRIDES = """#include <stddef.h>
#define NO_ALIAS __restrict
static inline int twice(int x) { return 2 * x; }
void transpose(const float *NO_ALIAS in, size_t inPitch, float *NO_ALIAS out, size_t outPitch,
               unsigned rows, unsigned cols, const struct options *unused) {
    for (unsigned y = 0; y < rows; y++)
        for (unsigned x = 0; x < cols; x++)
            ((float *)((char *)out + x * outPitch))[y] =
                ((const float *)((const char *)in + y * inPitch))[x];
}
"""
LEAKY_CPP = """#include <cstddef>
namespace nn {
void leaky_relu(const float *x, float *y, std::size_t n, float slope) {
    for (std::size_t i = 0; i < n; i++)
        y[i] = x[i] > 0 ? x[i] : slope * x[i];
}
}
"""
ROWS_FIRST_CL = """#if VERSION == 2
kernel void matmul(int M, int N, uint K, global float *a, global float *b, global float *c) {
    const int i = get_global_id(0), j = get_global_id(1);
    if (i >= M || j >= N)
        return;
    float sum = 0;
    for (int p = 0; p < K; p++)
        sum += a[i * K + p] * b[p * N + j];
    c[i * N + j] = sum;
}
#endif
"""
VECTOR_CL = """kernel void floor4(global const float4 *src, ulong src_offset, global float4 *dst) {
    src = (global const float4 *)((global const char *)src + src_offset);
    dst[get_global_id(0)] = floor(src[get_global_id(0)]);
}
"""
SHADER = """#version 310 es
layout(local_size_x = 8, local_size_y = 8) in;
layout(std430) buffer;
layout(binding = 3) readonly buffer Source { float data[]; } uInput;
layout(binding = 1) writeonly buffer Result { float data[]; } uOutput;
layout(std140, binding = 0) uniform Sizes { int uWidth, uHeight; };
void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (at.x < uWidth && at.y < uHeight)
        uOutput.data[at.y * uWidth + at.x] = floor(uInput.data[at.y * uWidth + at.x]);
}
"""
PUSHED = SHADER.replace("std140, binding = 0", "push_constant")
TEXTURES = """#version 310 es
layout(local_size_x = 1) in;
uniform highp sampler2D picture;
layout(r32f, binding = 0) writeonly uniform highp image2D target;
void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    imageStore(target, at, abs(texelFetch(picture, at, 0)));
}
"""
DOT = """float dot(int n, const float *x, const float *y) {
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += x[i] * y[i];
    return sum;
}
"""
PLAIN_DOT = """void plain(int n, const float *x, const float *y, float *result) {
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += (double)x[i] * y[i];
    *result = sum;
}
"""


def draft(programs, *args):
    outcome = programs.assay("new", "--manifest", *args)
    assert outcome.status == 0, outcome.err
    return outcome


def validate(programs, path="k.yaml", cases="(Small|Fitted)"):
    return programs.validation(f"--kernel={path}", f"--filter=/mine/{cases}", NATIVE)


@pytest.mark.parametrize(
    ("backend", "name", "source", "flags", "expected"),
    [
        ("CPU", "k.c", FLOOR_C, ["--operator=floor"], "- src.count"),
        ("CPU", "k.c", ROW_MAJOR, ["--operator=GEMM"], "- b.stride"),
        ("CPU", "k.c", (ROOT / "examples/c/sgemm.c").read_text(), [], "init: {dst: c}"),
        ("CPU", "k.c", BYTE_STRIDES, [], "- dst.stride * 4"),
        ("CPU", "k.cpp", LEAKY_CPP, [], "Function == LEAKY_RELU"),
        ("CL", "k.cl", ROWS_FIRST_CL, [], "global: [M, N]"),
        ("CL", "k.cl", VECTOR_CL, [], "ulong(src.offset * 4)"),
        ("GLES", "floor.comp", SHADER, [], "3: src"),
        ("GLES", "abs.comp", TEXTURES, [], "picture: image(src)"),
        ("Vulkan", "floor.comp", PUSHED, [], "push:\n  uWidth: src.width"),
        ("Vulkan", "floor.comp", SHADER.replace("= 0", "= 2"), ["--backend=vulkan"], "uniforms:"),
    ],
    ids=range(11),
)
def test_a_simple_kernel_validates_unedited(programs, backend, name, source, flags, expected):
    need(backend)
    programs.write(name, source)
    outcome = draft(programs, name, *flags)
    assert expected in outcome.out
    assert f"backend: {backend}\n" in outcome.out
    assert outcome.err == ""
    programs.write("k.yaml", outcome.out)
    assert_passes(validate(programs))


def test_a_shader_is_read_with_what_it_includes(programs):
    version, *declarations = PUSHED.partition("void main")[0].splitlines(keepends=True)
    programs.write("head.glsl", "".join(declarations))
    programs.write(
        "floor.comp", version + '#include "head.glsl"\n' + PUSHED[PUSHED.index("void") :]
    )
    assert "push:\n  uWidth: src.width" in draft(programs, "floor.comp").out


def test_a_cuda_kernel_is_told_from_the_other_functions(programs):
    source = """namespace ops {
static __device__ float clip(float x) { return x > 0 ? x : 0; }
__global__ void __launch_bounds__(256) relu(const float *__restrict__ x, float *y, int n) {
    int i = blockDim.x * blockIdx.x + threadIdx.x;
    if (i < n) y[i] = clip(x[i]);
}
}
void launch(const float *x, float *y, int n) {}
"""
    outcome = draft(programs, programs.write("k.cu", source))
    for line in ("backend: CUDA", 'entry: "ops::relu"', "  - src.count", "global: [src.count]"):
        assert f"\n{line}" in outcome.out
    assert outcome.err == ""


def test_a_wrong_operator_fails(programs):
    programs.write("k.c", FLOOR_C)
    draft(programs, "k.c", "--operator=Copy", "--output=k.yaml")
    assert_fails(validate(programs))


def test_intrinsics_choose_the_backend_and_a_flag_overrides_it(programs):
    source = ROOT / "examples/neon/floor.c"
    assert "backend: NEON\n" in draft(programs, source).out
    assert "backend: SVE\n" in draft(programs, source, "--backend=sve").out


def test_what_is_not_guessed_stops_the_manifest(programs):
    source = "void blur(unsigned char *dst, const unsigned char *src, int w, int h, int magic);\n"
    programs.write("k.h", source)
    outcome = draft(programs, "k.h", "--operator=Convolution", "--output=k.yaml")
    lines = (programs.folder / "k.yaml").read_text().splitlines()
    marked = [i + 1 for i, line in enumerate(lines) if "TODO" in line.partition("#")[0]]
    assert [lines[i - 1].split()[:3] for i in marked] == [
        ["-", "TODO", "#"],
        ["values:", "{mask:", "TODO}"],
        ["TODO:", "#", "settle"],
    ]
    assert lines[marked[0] - 1].endswith("int magic")
    assert "add the file that defines blur" in lines[-1]
    places = "lines {}, {} and {}".format(*marked)
    assert places in outcome.err
    assert_refused(validate(programs), f"k.yaml:{marked[0]}: the manifest is not finished", places)


def test_a_pointer_of_another_type_than_the_tensor_is_not_guessed(programs):
    programs.write("k.c", FLOOR_C)
    assert "float *dst: dst is U8" in draft(programs, "k.c", "--operator=BitwiseNot").out


def test_without_a_fitting_operator_it_outlines_one(programs):
    programs.write("k.c", DOT)
    programs.write("plain.c", PLAIN_DOT)
    text = draft(programs, "k.c").out
    assert "new_operator: Dot\n" in text
    assert "result[0] = dot(N, x, y);" in text
    programs.write("k.yaml", text)
    assert_refused(validate(programs), "the manifest is not finished")
    finished = text.replace("source: TODO", "source: plain.c")
    programs.write("k.yaml", finished.replace("entry: TODO", "entry: plain"))
    assert_passes(validate(programs, cases="Edges"))
    assert "entry: plain\n" in draft(programs, "plain.c", "--operator=Dot", "--kernel=k.yaml").out
    assert "new_operator: Mine\n" in draft(programs, "k.c", "--new-operator=Mine").out


def doubts(programs, source, *flags):
    """The draft, and what it lists under its key TODO."""
    programs.write("k.c", source)
    text, _, listed = draft(programs, "k.c", *flags).out.partition("\nTODO:")
    return text, listed


def test_a_store_through_a_star_makes_an_output(programs):
    source = """void inner(int n, float *s, int spare, float *x, float *y) {
        UNUSED(spare);
        float sum = 0;
        for (int i = 0; i < n; i++)
            sum += x[i] * y[i];
        *s = sum;
    }"""
    text, listed = doubts(programs, source)
    tensors = "  x: {type: F32, shape: [N]}\n  y: {type: F32, shape: [N]}\n"
    assert tensors + "outputs:\n  s: {type: F32, shape: [1]}\nreference" in text
    assert listed == ""


def test_pointers_that_are_only_handed_on_are_in_doubt(programs):
    text, listed = doubts(programs, "void outer(int shift, float *s, float *y) { f(shift, s, y); }")
    assert "outputs:\n  other_y: {type: TODO" in text
    for doubt in ("s is an input", "y is an input", "Shift is the tensors' size"):
        assert f"check that {doubt}" in listed


def test_the_sizes_of_a_window_are_not_those_of_a_tensor(programs):
    more = "int count, int window_size_x, int window_size_y) { f(window_size_x, window_size_y);"
    text, listed = doubts(programs, FLOOR_C.replace("int count) {", more), "--operator=Floor")
    values = [line.split()[1] for line in text.splitlines() if line.startswith("  - ")]
    assert values == ["dst", "src", "src.count", "TODO", "TODO"]
    assert listed == ""


@pytest.mark.parametrize(
    ("operator", "source", "doubt"),
    [
        ("GEMM", ROW_MAJOR.replace("B", "w").replace("ldb", "ldw"), "w is b: only its place"),
        ("GEMM", ROW_MAJOR.replace("ldc", "cm_stride"), "cm_stride is dst.stride: only its place"),
        ("Floor", FLOOR_C.replace("count", "block_size"), "block_size is src.count: the word"),
        ("Floor", FLOOR_C.replace("int count", "int count, int n"), "n is src.count: count has"),
        ("Floor", FLOOR_C.replace("int count", "int count, float max"), "max is inf: its name"),
    ],
    ids=range(5),
)
def test_a_weak_guess_stops_the_manifest_until_it_is_confirmed(programs, operator, source, doubt):
    text, listed = doubts(programs, source, f"--operator={operator}")
    assert f"check that {doubt}" in listed
    assert ": a weak guess" in text
    programs.write("k.yaml", f"{text}\nTODO:{listed}")
    assert_refused(validate(programs), "the manifest is not finished")
    programs.write("k.yaml", text)
    assert_passes(validate(programs, cases="Small"))


def test_paths_are_quoted_and_lead_from_the_manifest(programs):
    source = 'lib: #1/src/é, [x] "y".c'
    programs.write(source, '#include "api/floor.h"\n' + FLOOR_C)
    programs.write("lib: #1/include/api/floor.h", "#include <stddef.h>\n")
    (programs.folder / "out").mkdir()
    draft(programs, source, "--operator=Floor", "--output=out/k.yaml")
    assert 'include: "../lib: #1/include"' in (programs.folder / "out/k.yaml").read_text()
    assert_passes(validate(programs, "out/k.yaml"))


def test_nothing_is_overwritten(programs):
    programs.write("k.c", FLOOR_C)
    os.symlink("nowhere", programs.folder / "link.yaml")
    for path in ("k.c", "link.yaml"):
        assert_refused(
            programs.assay("new", "--manifest=k.c", f"--output={path}"), "exists already"
        )
    assert (programs.folder / "k.c").read_text() == FLOOR_C
    assert not (programs.folder / "nowhere").exists()


@on_x86
def test_assembly_and_objects_give_their_symbols_and_a_header_its_signature(programs):
    macro = ".macro function name\n.globl my_\\name\nmy_\\name: ret\n.endm\n"
    programs.write("two.S", macro + "function floor\nfunction copy\n")
    assert_refused(programs.assay("new", "--manifest=two.S"), "--entry", "my_copy\n  my_floor")
    text = draft(programs, "two.S", "--entry=my_floor").out
    assert "operator: Floor\n" in text
    assert "args: TODO" in text
    programs.write("k.c", FLOOR_C)
    shell("cc", "-c", "-fPIC", "k.c", "-o", "lib.o", cwd=programs.folder)
    assert "entry: round_down\n" in draft(programs, "lib.o", "--operator=Floor").out
    programs.write("lib.h", "void round_down(float *dst, const float *src, int count);\n")
    draft(programs, "lib.o", "--operator=Floor", "--output=k.yaml")
    assert_passes(validate(programs))


def test_a_function_that_a_macro_makes_is_found_by_name(programs):
    made = FLOOR_C.replace("round_down", "NAME(floor)")
    programs.write("k.c", "#define NAME(x) lib_##x\n" + made)
    draft(programs, "k.c", "--entry=lib_floor", "--output=k.yaml")
    assert_passes(validate(programs))


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["--manifest=none.c"], "none.c: No such file"),
        (["--manifest=k.txt"], "must end in one of"),
        (["--manifest=empty.c"], "no function was found"),
        (["--manifest=empty.comp"], "declares no buffer"),
        (["--manifest=macro.comp"], "the buffer Source needs a binding that is a number"),
        (["--manifest=binary.c"], "is not text"),
        (["--manifest=bad.s"], "cannot be assembled"),
        (["--manifest=bad.o"], "its symbols cannot be read"),
        (["--manifest=k.c", "--entry=nope"], "nope is not in k.c; there are:\n  round_down"),
        (["--manifest=k.c", "--operator=Flor"], "did you mean Floor?"),
        (["--manifest=k.c", "--operator=Floor", "--new-operator=Mine"], "not both"),
        (["--manifest=k.c", "--backend=CL"], "does not take this source"),
        (["--manifest=k.c", "--backends=NEON"], "takes one --backend"),
        (["--manifest=k.c", "--include=k.c"], "is not a folder"),
        (["--manifest=k.c", "--output=none/k.yaml"], "none/k.yaml: No such file"),
        (["Mine", "--entry=f"], "without --manifest"),
    ],
)
def test_bad_input(programs, args, words):
    texts = {"k.c": FLOOR_C, "k.txt": FLOOR_C, "empty.c": "", "empty.comp": "", "binary.c": "\0"}
    texts["macro.comp"] = SHADER.replace("binding = 3", "binding = INPUT")
    for name, text in {**texts, "bad.s": "no such thing\n", "bad.o": "text\n"}.items():
        programs.write(name, text)
    outcome = programs.assay("new", *args)
    assert_refused(outcome, words)
    assert outcome.out == ""
