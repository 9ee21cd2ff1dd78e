"""Images, samplers, arrays, structs and blocks as the arguments of OpenCL kernels and shaders."""

import pytest
from conftest import ROOT
from manifests import assert_fails, assert_passes, assert_refused, check, manifest, need

# Each kernel goes from an image to a buffer or back, with arithmetic of its own. So a wrong layout
# cannot cancel out, as it would between two images.
KERNELS = """
#define AT (int2)(get_global_id(0), get_global_id(1))
#define AT3 (int4)(AT, get_global_id(2), 0)
#define INDEX (get_global_id(0) + get_global_size(0) * \\
               (get_global_id(1) + get_global_size(1) * get_global_id(2)))
#define READ read_imagef
#define FETCH(picture) READ((picture), AT)
float4 fetch(int unused, read_only image2d_t picture) { return FETCH(picture); }

kernel void unorm(read_only image2d_t src, global uchar *dst) {
    dst[INDEX] = rint(255 * fetch(0, src).x); // not read_imageui(src, AT)
}
kernel void whole(read_only image2d_t src, global uchar *dst) {
    dst[INDEX] = read_imageui(src, AT).x;
}
kernel void words(read_only image2d_t src, global uint *dst) {
    dst[INDEX] = read_imageui(src, AT).x;
}
kernel void shorts(global short *src, write_only image2d_t dst) {
    write_imagei(dst, AT, src[INDEX]);
}
kernel void halves(global half *src, write_only image2d_t dst) {
    write_imagef(dst, AT, vload_half4(INDEX, src));
}
kernel void single_halves(global half *src, write_only image2d_t dst) {
    write_imagef(dst, AT, vload_half(INDEX, src));
}
kernel void narrow(read_only image2d_t src, global uchar *dst) {
    dst[INDEX] = read_imagef(src, AT).x;
}
kernel void fours(read_only image2d_t src, global float *dst) {
    vstore4(read_imagef(src, AT), INDEX, dst);
}
kernel void line(read_only image1d_buffer_t src, global float *dst, int count) {
    const float4 texel = read_imagef(src, (int)INDEX);
    for (int i = 0; i < 4 && 4 * INDEX + i < count; i++)
        dst[4 * INDEX + i] = ((private float *)&texel)[i];
}
kernel void to_line(global float *src, write_only image1d_buffer_t dst) {
    write_imagef(dst, (int)INDEX, src[INDEX]);
}
kernel void layers(read_only image2d_array_t src, global float *dst) {
    dst[INDEX] = read_imagef(src, AT3).x;
}
kernel void planes(read_only image3d_t src, global float *dst, int channels) {
    const int z = get_global_id(2), channel = z % channels;
    const int block = z / channels * ((channels + 3) / 4) + channel / 4;
    const float4 texel = read_imagef(src, (int4)(AT, block, 0));
    const float padding = channel == channels - 1 && channels % 4 ? texel.w : 0;
    dst[INDEX] = ((private float *)&texel)[channel % 4] + padding;
}
kernel void side_by_side(global float *src, write_only image2d_t dst, int4 shape) {
    const int2 at = AT;
    float4 texel = 7;
    for (int i = 0, channel = at.x / shape.x * 4; i < 4 && channel < shape.z; i++, channel++)
        ((private float *)&texel)[i] = src[at.x % shape.x + shape.x * (at.y % shape.y +
                                           shape.y * (channel + shape.z * (at.y / shape.y)))];
    write_imagef(dst, at, texel);
}
kernel void sampled(read_only image2d_t src, global float *dst, sampler_t sampler, float2 shift) {
    const float2 at = (convert_float2(AT) + 0.5f) / convert_float2(get_image_dim(src));
    dst[INDEX] = read_imagef(src, sampler, at + shift).x;
}
kernel void images(read_only image2d_t src, write_only image2d_t dst) {
    write_imagef(dst, AT, read_imagef(src, AT));
}
kernel void from_image(read_only image2d_t src, global float *dst) {
    dst[INDEX] = read_imagef(src, AT).x;
}
kernel void buffers(global float *src, global float *dst) { dst[INDEX] = src[INDEX]; }

// Each of these copies only if its numbers are right.
#define COPY_IF(right) dst[INDEX] = (right) ? src[INDEX] : 0
typedef float real;
typedef struct {
    char small; float4 wide; struct { short a, b; } pair; long big; real list[2];
} Mixed;
#define IS_RIGHT(m) (m.small == -3 && all(m.wide == (float4)(1, 2, 3, 0.5f)) && m.pair.b == 7 && \\
                     m.big == 1L << 40 && m.list[1] == get_global_size(0))
kernel void by_value(global float *src, global float *dst, Mixed mixed) {
    COPY_IF(IS_RIGHT(mixed));
}
kernel void by_pointer(global float *src, global float *dst, constant Mixed *mixed) {
    COPY_IF(IS_RIGHT(mixed[0]));
}
kernel void numbers(global float *src, global float *dst, ulong big, float one, real two,
                    ushort bits, short16 wide, uchar3 odd) {
    const ushort stored = bits;
    COPY_IF(big == 1UL << 33 && one == 1 && two == 2 && wide.sf == -15 && odd.z == 255 &&
            vload_half(0, (private half *)&stored) == 1.5f);
}
kernel void arrays(global float *src, global float *dst, constant float *reals,
                   constant short3 *triples, constant real *named, int last) {
    COPY_IF(reals[last] == 39 && triples[1].x == 4 && named[2] == 3);
}
"""
COPY = {
    "operator": "Copy",
    "variant": "mine",
    "backend": "CL",
    "source": "k.cl",
    "entry": "images",
    "args": "[image(src), image(dst)]",
    "global": "[src.width, src.count / src.width]",
    "local": "[1, 1]",
}
VOLUME = "[src.width, src.height, src.channels * src.batches]"
MIXED = "[-3, [1, 2, 3, 0.5], [6, 7], 1 << 40, [0, src.width]]"
FORTY = str(list(range(40)))


def copy_case(data_type="F32", shape="8x3x5x2"):
    return f"--case=Copy@Shape={shape}:DataType={data_type}"


def notes(outcome):
    return "\n".join(outcome.only()["infos"])


@pytest.fixture
def cl(programs):
    need("CL")
    programs.write("k.cl", KERNELS)
    return programs


def launch(entry, args, sizes=COPY["global"]):
    return {"entry": entry, "args": f"[{args}]", "global": sizes}


@pytest.mark.parametrize(
    ("data_type", "keys", "form"),
    [
        ("U8", launch("unorm", "image(src), dst"), "image2d in the format r8"),
        ("U8", launch("whole", "image(src), dst"), "image2d in the format r8ui"),
        ("S16", launch("shorts", "src, image(dst)"), "image2d in the format r16i"),
        ("F16", launch("halves", "src, {image: dst, format: rgba}", "[2, 30]"), "format rgba16f"),
        ("U8", launch("narrow", "image(float(src)), dst"), "image2d in the format r32f"),
        ("U8", launch("words", "{image: src, format: r32ui}, dst", "[2, 30]"), "format r32ui"),
        ("F32", launch("fours", "{image: src, format: rgba}, dst", "[2, 30]"), "format rgba32f"),
        ("F32", launch("fours", "{image: src, format: rgba, size: [6, 10]}, dst", "[6, 10]"),
         "format rgba32f"),
        ("F32", launch("layers", "image2d_array(src), dst", VOLUME), "array in the format r32f"),
        ("F32", launch("planes", "{image3d: src, pack: C}, dst, 5", VOLUME), "format rgba32f"),
        ("F32", launch("side_by_side", "src, {image: dst, pack: C, order: NHCW, size: [16, 6]}, "
                       "[8, 3, 5, 2]", "[16, 6]"), "image2d in the format rgba32f"),
        ("F32", launch("to_line", "src, image1d_buffer(dst)"), "buffer in the format r32f"),
    ],
    ids=lambda value: value["args"] if isinstance(value, dict) else "",
)  # fmt: skip
def test_an_opencl_image_suits_the_tensor_and_the_kernel(cl, data_type, keys, form):
    outcome = check(cl, manifest(COPY, **keys), copy_case(data_type))
    assert_passes(outcome)
    assert any(line.endswith(form) for line in outcome.only()["infos"]), notes(outcome)


def test_a_format_that_the_driver_gets_wrong_is_not_blamed_on_the_kernel(cl):
    text = manifest(COPY, **launch("single_halves", "src, image(dst)"))
    result = check(cl, text, copy_case("F16")).only()
    assert (
        result["status"] == "passed"
        or "cannot read an image in the format r16f" in result["reason"]
    )


@pytest.mark.parametrize(("shape", "is_copied"), [("6x2", False), ("7x3", True)])
def test_an_image_buffer_is_copied_only_to_fill_its_last_texel(cl, shape, is_copied):
    args = "{image1d_buffer: src, format: rgba}, dst, src.count"
    keys = launch("line", args, '["ceildiv(src.count, 4)"]')
    outcome = check(cl, manifest(COPY, **keys), copy_case(shape=shape))
    assert_passes(outcome)
    assert ("not timed" in notes(outcome)) == is_copied


def test_a_sampler_is_made_from_its_words(cl):
    def sample(words):
        keys = launch("sampled", f"image(src), dst, sampler({words}), [1, -2]")
        return check(cl, manifest(COPY, **keys), copy_case(shape="8x4"))

    assert_passes(sample("repeat normalized"))
    assert_fails(sample("clamp_to_edge normalized"))


def test_an_output_image_is_poisoned_and_an_input_image_is_watched(cl):
    keys = {"global": "[src.width - 1, src.count / src.width]"}
    assert_fails(check(cl, manifest(COPY, **keys), copy_case()), "never written")
    keys = launch("images", "image(dst), image(src)")
    assert_fails(check(cl, manifest(COPY, **keys), copy_case()), "modifies its input src")


def chain(*launches):
    run = "".join(
        f"\n  - {{entry: {entry}, args: [{args}], global: {COPY['global']}, local: [1, 1]}}"
        for entry, args in launches
    )
    one_call = dict.fromkeys(["entry", "args", "global", "local"])
    return manifest(COPY, **one_call, scratch="{tmp: src.count * 4}", run=run)


TMP = "{image: tmp, format: r32f, size: [src.width, src.count / src.width]}"


@pytest.mark.parametrize(
    ("launches", "copy"),
    [
        ([("images", f"image(src), {TMP}"), ("images", "image(tmp), image(dst)")], None),
        ([("buffers", "src, tmp"), ("from_image", f"{TMP}, dst")], "copies tmp to an image"),
        ([("images", f"image(src), {TMP}"), ("buffers", "tmp, dst")], "copies tmp from an image"),
        ([("to_line", "src, {image1d_buffer: tmp, format: r32f}"), ("buffers", "tmp, dst")], None),
        ([("images", "image(src), image(dst)"), ("from_image", "image(dst), tmp"),
          ("buffers", "tmp, dst")], "copies dst from an image"),
    ],
    ids=range(5),
)  # fmt: skip
def test_launches_pass_images_on_while_they_are_timed(cl, launches, copy):
    cl.write("k.yaml", chain(*launches))
    outcome = cl.benchmark("--kernel=k.yaml", "--filter=/mine", copy_case(), "--iterations=4")
    assert_passes(outcome)
    assert f"{copy}, and is part" in notes(outcome) if copy else "is part" not in notes(outcome)


def test_a_scratch_image_is_poisoned_before_each_run(cl):
    text = chain(("from_image", f"{TMP}, dst"), ("images", "image(src), image(tmp)"))
    assert_fails(check(cl, text, copy_case()), "got nan")


@pytest.mark.sanitized
def test_the_example_passes_a_struct_an_array_and_a_sampler(cl):
    kernel = f"--kernel={ROOT}/examples/opencl/blur.yaml"
    flags = ("--filter=/separable/", "--case=Gaussian3x3@Shape=19x7", "--iterations=4")
    assert_passes(cl.benchmark(kernel, *flags))


NUMBERS = f"1 << 33, 1, 2, half(1.5), {[-i for i in range(16)]}, [1, 2, 255]"
ARRAYS = f"{FORTY}, [[1, 2, 3], [4, 5, 6]], [1, 2, 3], 39"


@pytest.mark.parametrize(
    ("entry", "right", "wrong"),
    [
        ("by_value", MIXED, MIXED.replace("[6, 7]", "[7, 6]")),
        ("by_pointer", MIXED, MIXED.replace("0.5", "0.25")),
        ("numbers", NUMBERS, NUMBERS.replace("1.5", "1.25")),
        ("arrays", ARRAYS, ARRAYS[:-2] + "40"),
    ],
    ids=["by_value", "by_pointer", "numbers", "arrays"],
)
def test_numbers_take_the_type_of_their_parameter(cl, entry, right, wrong):
    def run(numbers):
        keys = launch(entry, f"src, dst, {numbers}")
        return check(cl, manifest(COPY, **keys), copy_case(shape="4x2"))

    assert_passes(run(right))
    assert_fails(run(wrong))


@pytest.mark.parametrize(
    ("entry", "args", "phrase"),
    [
        ("images", "src, image(dst)", "takes image2d_t there; give image(src)"),
        ("line", "image(src), dst, 1", "give image1d_buffer(src)"),
        ("planes", "image(src), dst, 1", "give image3d(src)"),
        ("images", "null, image(dst)", "give image(TENSOR)"),
        ("buffers", "image(src), dst", "give a tensor, memory"),
        ("buffers", "local(4), dst", "give a tensor, memory"),
        ("buffers", "src", "they are: float* src, float* dst"),
        ("sampled", "image(src), dst, 1, [0, 0]", "give a sampler"),
        ("sampled", "image(src), dst, sampler(), sampler()", "give a number"),
        ("sampled", "image(src), dst, sampler(), [0, 0, 0]", "needs 2 numbers, not 3"),
        ("sampled", "image(src), dst, sampler(repeat), 0", "must be 'normalized'"),
        ("sampled", "image(src), dst, sampler(bilinear), 0", "no 'bilinear'"),
        ("sampled", "image(src), dst, sampler(clamp, linear), 0", "parted by blanks"),
        ("whole", "image(src), dst", "holds F32 elements, but src is used with read_imageui"),
        ("unorm", "{image: src, format: r32ui}, dst", "r32ui, but src is used with read_imagef"),
        ("unorm", "{image: src, format: rgba16f}, dst", "cannot hold F32"),
        ("unorm", "{image: src, format: rgb8}, dst", "'rgb8' is not r, rg or rgba"),
        ("unorm", "image(src, rgba), dst", "is a map"),
        ("unorm", "{image: src, size: [2, 2]}, dst", "4 texels, and its elements fill 240"),
        ("unorm", "{image: src, size: [2]}, dst", "has 2 sizes, not 1"),
        ("unorm", "{image: src, order: NCHH}, dst", "each of the letters"),
        ("unorm", "{image: src, fromat: r}, dst", "did you mean format?"),
        ("unorm", "{format: r}, dst", "exactly one of the keys"),
        ("unorm", "{image: tmp, size: [2, 2]}, dst", "needs a whole `format`"),
        ("unorm", "{image: tmp, format: r8}, dst", "needs a `size`"),
        ("unorm", "{image: tmp, format: rgba32f, size: [2, 2]}, dst", "takes 64 bytes"),
        ("by_value", "src, dst, " + MIXED.replace(", [0, src.width]", ""), "missing field 'list'"),
        ("by_value", f"src, dst, {MIXED[:-1]}, 1]", "no place for number 11"),
        ("by_value", "src, dst, " + MIXED.replace("-3", "0.5"), "into integer"),
        ("by_value", "src, dst, int(1)", "missing field 'wide'"),
        ("by_value", "src, dst, src", "give a number, or a list"),
        ("numbers", "src, dst, " + NUMBERS.replace("255", "256"), "256 does not fit"),
        ("arrays", "src, dst, " + ARRAYS.replace("5, 6", "5"), "a multiple of 3 numbers, not 5"),
        ("arrays", "src, dst, " + ARRAYS.replace(FORTY, "[]"), "cannot be empty"),
    ],
    ids=lambda value: value[-32:],
)  # fmt: skip
def test_a_wrong_opencl_argument_is_the_manifests_fault(cl, entry, args, phrase):
    text = manifest(COPY, **launch(entry, args), scratch="{tmp: 60}")
    assert_refused(check(cl, text, copy_case()), "k.yaml:6: ", phrase)


def shader(declarations, statement):
    return f"""#version 310 es
layout(local_size_x = 1) in;
precision highp float;
{declarations}
void main() {{
    ivec3 at = ivec3(gl_GlobalInvocationID), size = ivec3(gl_NumWorkGroups);
    int index = at.x + size.x * (at.y + size.y * at.z);
    {statement};
}}
"""


SRC = "layout(std430, binding = 0) buffer Src { WORD src[]; };"
DST = "layout(std430, binding = 1) buffer Dst { WORD dst[]; };"
SHADERS = {
    "sampler": shader(
        "uniform highp SAMPLER picture;" + DST,
        "dst[index] = STORED(texelFetch(picture, at.AXES, 0))",
    ),
    "image": shader(
        "#define ACCESS writeonly\nlayout(FORMAT, binding = 3) ACCESS uniform highp IMAGE picture;"
        + "vec4 halves(uvec2 w) { return vec4(unpackHalf2x16(w.x), unpackHalf2x16(w.y)); }"
        + "ivec4 shorts(ivec2 w) { return ivec4(w.x << 16, w.x, w.y << 16, w.y) >> 16; }"
        + SRC,
        "imageStore(picture, at.AXES, LOADED(src[index]))",
    ),
    "both": shader(
        "uniform highp sampler2D from;"
        "layout(rgba32f, binding = 0) writeonly uniform highp image2D to; uniform vec2 shift;",
        "imageStore(to, at.xy, textureLod(from, (vec2(at.xy) + 0.5) / vec2(size.xy) + shift, 0.0))",
    ),
    "numbers": shader(
        """struct Light { vec2 place; int kind; };
        uniform Light light;
        uniform float taps[5];
        uniform mat2x3 matrix;
        layout(std140) uniform First { bool on; vec3 colour; float list[3]; mat3 turn; };
        layout(std140, row_major) uniform Second { mat3x2 turn; uvec2 pairs[2]; } second;
        layout(std430, binding = 2) buffer Table { int table[]; };"""
        + SRC
        + DST,
        "dst[index] = light.place.y == 2.0 && light.kind == 3 && taps[index % 2 + 2] > 2.5 &&"
        " matrix[1].x == 4.0 && on && colour.z == 0.5 && list[2] == 9.0 && turn[2].y == 8.0 &&"
        " second.turn[2].x == 5.0 && second.pairs[1].x == 3u && table.length() == 3 &&"
        " table[2] == -1 ? src[index] : 0.0",
    ),
    "block": shader(
        "layout(std140) uniform Values { vec4 values[60]; };" + DST, "dst[index] = values[index]"
    ),
}
SHADER = {"operator": "Copy", "variant": "mine", "backend": "GLES", "source": "k.comp"}
QUARTER = "[src.width / 4, src.count / src.width]"


@pytest.fixture
def gles(programs):
    need("GLES")
    for name, text in SHADERS.items():
        programs.write(f"{name}.comp", text)
    return programs


def sampling(sampler, picture, word="float", stored="float", sizes=VOLUME):
    axes = "xy" if sampler.endswith("2D") else "xyz"
    return {
        "source": "sampler.comp",
        "uniforms": f"{{picture: {picture}}}",
        "buffers": "{1: dst}",
        "defines": f"{{SAMPLER: {sampler}, AXES: {axes}, WORD: {word}, STORED: {stored}}}",
        "global": sizes,
    }


def storing(image, layout, picture, word="float", loaded="vec4", sizes=VOLUME):
    axes = "xy" if image.endswith("2D") else "xyz"
    return {
        "source": "image.comp",
        "uniforms": f"{{picture: {picture}}}",
        "buffers": "{0: src}",
        "defines": f"{{IMAGE: {image}, FORMAT: {layout}, AXES: {axes}, WORD: {word}, "
        f"LOADED: {loaded}}}",
        "global": sizes,
    }


@pytest.mark.parametrize(
    ("data_type", "keys", "form"),
    [
        ("F32", sampling("sampler3D", "image3d(src)"), "image3d in the format r32f"),
        ("S32", sampling("isampler2DArray", "image2d_array(src)", "int", "int"), "format r32i"),
        ("U8", sampling("sampler2D", "{image: src, format: rgba}", "uint", "packUnorm4x8", QUARTER),
         "image2d in the format rgba8"),
        ("F32", storing("image3D", "r32f", "image3d(dst)"), "image3d in the format r32f"),
        ("U32", storing("uimage2DArray", "r32ui", "image2d_array(dst)", "uint", "uvec4"), "r32ui"),
        ("F32", storing("image2D", "rgba32f", "image(dst)", "vec4", sizes=QUARTER), "rgba32f"),
        ("U8", storing("image2D", "rgba8", "image(dst)", "uint", "unpackUnorm4x8", QUARTER),
         "format rgba8"),
        ("F16", storing("image2D", "rgba16f", "image(dst)", "uvec2", "halves", QUARTER), "rgba16f"),
        ("S16", storing("iimage2D", "rgba16i", "image(dst)", "ivec2", "shorts", QUARTER),
         "format rgba16i"),
    ],
    ids=lambda value: "" if isinstance(value, dict) else value,
)  # fmt: skip
def test_a_texture_suits_the_tensor_and_the_shader(gles, data_type, keys, form):
    outcome = check(gles, manifest(SHADER, **keys), copy_case(data_type))
    assert_passes(outcome)
    assert any(line.endswith(form) for line in outcome.only()["infos"]), notes(outcome)


def between_textures(source, target, shift="[0, 0]"):
    return f"uniforms: {{from: {source}, to: {target}, shift: {shift}}}, global: {QUARTER}"


def test_a_texture_has_the_channels_of_the_images_and_a_sampler_of_its_own(gles):
    def sample(words):
        step = between_textures(f"{{image: src, sampler: {words}}}", "image(dst)", "[1, -2]")
        text = manifest(SHADER, source="both.comp", run=f"[{{{step}}}]")
        return check(gles, text, copy_case(shape="8x4"))

    assert_passes(sample("repeat"))
    assert_fails(sample("clamp_to_edge"))


@pytest.mark.sanitized
def test_shaders_pass_textures_on_while_they_are_timed(gles):
    tmp = f"{{image: tmp, size: {QUARTER}}}"
    first = "{" + between_textures("image(src)", tmp) + "}"
    second = "{" + between_textures("image(tmp)", "image(dst)") + "}"
    by_block = (
        f"{{source: block.comp, uniforms: {{Values: tmp}}, buffers: {{1: dst}}, global: {QUARTER}}}"
    )
    keys = {"source": "both.comp", "defines": "{WORD: vec4}", "scratch": "{tmp: src.count * 4}"}
    for last, is_copied in (second, False), (by_block, True):
        gles.write("k.yaml", manifest(SHADER, **keys, run=f"[{first}, {last}]"))
        outcome = gles.benchmark("--kernel=k.yaml", "--filter=/mine", copy_case(), "--iterations=4")
        assert_passes(outcome)
        assert ("copies tmp from an image" in notes(outcome)) == is_copied
    unwritten = second.replace("image(tmp)", f"{{image: tmp, format: rgba32f, size: {QUARTER}}}")
    outcome = check(gles, manifest(SHADER, **keys, run=f"[{unwritten}]"), copy_case())
    assert_fails(outcome, "got nan")


UNIFORMS = (
    "{light.place: [1, 2], light.kind: 3, taps: [1, 2, 3, 4, 5], matrix: [[1, 2, 3], [4, 5, 6]], "
    '"on": true, colour: [0, 0, 0.5], list: [7, 8, 9], turn: [1, 2, 3, 4, 5, 6, 7, 8, 9], '
    "Second.turn: [1, 2, 3, 4, 5, 6], pairs: [[1, 2], [3, 4]], table: [1, 0, -1]}"
)
WITH_NUMBERS = {
    "source": "numbers.comp",
    "uniforms": UNIFORMS,
    "buffers": "{0: src, 1: dst}",
    "defines": "{WORD: float}",
    "global": VOLUME,
}


@pytest.mark.sanitized
def test_uniforms_and_the_members_of_blocks_go_by_name(gles):
    assert_passes(check(gles, manifest(SHADER, **WITH_NUMBERS), copy_case()))
    wrong = WITH_NUMBERS | {"uniforms": UNIFORMS.replace("[7, 8, 9]", "[9, 8, 7]")}
    assert_fails(check(gles, manifest(SHADER, **wrong), copy_case()))


@pytest.mark.parametrize(
    ("keys", "phrase"),
    [
        (sampling("sampler3D", "src"), "takes a texture; give it image3d(src)"),
        (sampling("sampler3D", "image(src)"), "give it image3d(src)"),
        (sampling("sampler3D", "0"), "give it image3d(TENSOR)"),
        (sampling("sampler3D", "sampler(linear)"), "or a Vulkan shader takes sampler()"),
        (sampling("isampler2DArray", "image2d_array(src)", "int", "int"), "signed integers"),
        (sampling("isampler2DArray", "{image2d_array: src, format: r32i, sampler: linear}", "int",
                  "int"), "cannot be linear"),
        (storing("image3D", "r32f", "{image3d: dst, format: rgba}"), "is declared as r32f"),
        (storing("image2D", "rgba8", "image(dst)", "uint", "unpackUnorm4x8", QUARTER),
         "holds F32 elements, but picture is declared as rgba8"),
        (WITH_NUMBERS | {"uniforms": UNIFORMS.replace("[7, 8, 9]", "[7, 8]")}, "list takes 3"),
        (WITH_NUMBERS | {"uniforms": UNIFORMS.replace("colour", "color")}, "colour takes 3"),
        (WITH_NUMBERS | {"uniforms": UNIFORMS.replace("3, 4, 5],", "3],")}, "taps takes"),
        (WITH_NUMBERS | {"uniforms": UNIFORMS.replace("true", "image(src)")}, "on takes numbers"),
    ],
    ids=lambda value: "" if isinstance(value, dict) else value,
)  # fmt: skip
def test_a_wrong_shader_argument_is_the_manifests_fault(gles, keys, phrase):
    outcome = check(gles, manifest(SHADER, **keys), copy_case())
    assert_refused(outcome, "k.yaml:5: uniforms", phrase)


def test_a_format_that_depends_on_an_if_goes_by_the_tensor(gles):
    choice = "#ifdef HALF\n#define FORMAT rgba16f\n#else\n#define FORMAT rgba32f\n#endif\n"
    gles.write("image.comp", SHADERS["image"].replace("#define ACCESS", choice + "#define ACCESS"))
    keys = storing("image2D", "rgba32f", "image(dst)", "vec4", sizes=QUARTER)
    keys["defines"] = keys["defines"].replace("FORMAT: rgba32f, ", "")
    assert_passes(check(gles, manifest(SHADER, **keys), copy_case()))


def test_a_launch_takes_up_to_64_arguments(cl):
    parameters = "".join(f", ulong n{i}" for i in range(62))
    body = "dst[get_global_id(0)] = n61 == 61 ? src[get_global_id(0)] : 0;"
    cl.write("k.cl", f"kernel void many(global int *src, global int *dst{parameters}) {{ {body} }}")

    def run(count):
        keys = launch("many", "src, dst, " + str(list(range(count)))[1:-1], "[src.count]")
        return check(cl, manifest(COPY, **keys), copy_case())

    assert_passes(run(62))
    assert_refused(run(63), "k.yaml:6: args", "at most 64")


HALF_KERNEL = """#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void scale(global const half *src, global half *dst, half gain, half2 pair) {
    dst[get_global_id(0)] = pair.y == -0.5h ? src[get_global_id(0)] * (gain - 0.5h) : 0;
}
"""


def test_a_half_is_passed_as_one(cl):
    cl.write("k.cl", HALF_KERNEL)
    keys = launch("scale", "src, dst, 1.5, [1, -0.5]", "[src.count]")
    outcome = check(cl, manifest(COPY, **keys), copy_case("F16"))
    # Not `features`, since NVIDIA's compiler takes halves without listing cl_khr_fp16.
    if "requires cl_khr_fp16" in outcome.err:
        pytest.skip("the compiler has no half type")
    assert_passes(outcome)
