"""Manifests with several launches, and with kept and scratch memory on a device."""

import json

import pytest
from broken import needs_oclgrind
from conftest import ROOT
from manifests import (
    FLOOR_CASE,
    GEMM_CASE,
    PLAIN_GEMM,
    assert_fails,
    assert_passes,
    assert_refused,
    check,
    manifest,
    need,
)

# One kernel in both languages, whose arguments can make each kind of fault. It writes `to` elements
# along, and unless `stray` is 0 it also reads that element of src and multiplies it by zero.
MOVE_CL = """
#define ONE(x) 1
kernel void move(global float *dst, global const float *src, int count, int to, int stray) {
    const int i = get_global_id(0);
    if (i < count)
        dst[i + to] = APPLY(src[i] + (stray ? 0 * src[stray] : 0));
}
kernel void peek(global float *dst, global const volatile float *src, int at) {
    src[at];
}
"""
MOVE_GLSL = """#version 310 es
#define ONE(x) 1.0
layout(local_size_x = 8) in;
layout(std430, binding = 0) buffer Dst { float dst[]; };
layout(std430, binding = 1) buffer Src { float src[]; };
uniform int count, to, stray;
uniform float zero;
void main() {
    int i = int(gl_GlobalInvocationID.x);
    if (i < count)
        dst[i + to] = APPLY(src[i] + (stray != 0 ? zero * src[stray] : 0.0));
}
"""
SOURCES = {"CL": "k.cl", "GLES": "k.comp"}


class Device:
    """Writes manifests for Floor out of launches of `move`."""

    def __init__(self, programs, backend):
        self.programs, self.backend = programs, backend

    def move(self, dst, src, count="src.count", to=0, stray=0, **more):
        if self.backend == "CL":
            keys = {"entry": "move", "args": [dst, src, count, to, stray], "local": [8]}
        else:
            uniforms = {"count": count, "to": to, "stray": stray, "zero": 0}
            keys = {"buffers": {0: dst, 1: src}, "uniforms": uniforms}
        return {**keys, "global": [f"roundup({count}, 8)"], **more}

    def manifest(self, *run, **changes):
        keys = {
            "operator": "Floor",
            "variant": "mine",
            "backend": self.backend,
            "source": SOURCES[self.backend],
            "defines": "{APPLY: floor}",
            "requires": "DataType == F32",
            "scratch": "{tmp: src.count * 4}",
            "run": "".join(f"\n  - {json.dumps(launch)}" for launch in run),
        }
        return manifest(keys, **changes)

    def check(self, *run, case=FLOOR_CASE, **changes):
        return check(self.programs, self.manifest(*run, **changes), case)

    def through_tmp(self):
        return self.move("tmp", "src"), self.move("dst", "tmp")


def open_device(programs, backend):
    need(backend)
    programs.write("k.cl", MOVE_CL)
    programs.write("k.comp", MOVE_GLSL)
    return Device(programs, backend)


@pytest.fixture(params=SOURCES)
def device(programs, request):
    return open_device(programs, request.param)


@pytest.fixture
def cl(programs):
    return open_device(programs, "CL")


def test_the_example_transposes_into_scratch_memory(programs):
    need("CL")
    kernel = f"--kernel={ROOT}/examples/opencl/gemm.yaml"
    assert_passes(programs.validation(kernel, "--filter=/two_launches/", GEMM_CASE), 1)


def test_launches_run_in_order(device):
    first, second = device.through_tmp()
    assert_passes(device.check(first, second))
    assert_fails(device.check(second, first), "got nan")


def test_scratch_memory_is_poisoned_after_prepare(device):
    # Only `prepare` sets the last element of `tmp`.
    fill = json.dumps([device.move("tmp", "tmp", count="src.count + 1", defines={"APPLY": "ONE"})])
    run = device.move("tmp", "src"), device.move("dst", "tmp", stray="src.count")
    memory = "{tmp: src.count * 4 + 4}"
    assert_passes(device.check(*run, scratch=None, keep=memory, prepare=fill))
    assert_fails(device.check(*run, scratch=memory, prepare=fill), "scratch")


def test_a_write_past_the_end_is_seen(device):
    outcome = device.check(*device.through_tmp(), scratch="{tmp: src.count * 4 - 4}")
    assert_fails(outcome, "writes past the end of tmp")
    far = device.move("tmp", "src", count=1, to="src.count + 1000")
    assert_fails(device.check(*device.through_tmp(), far), "writes past the end of tmp")


def test_a_copy_from_past_one_end_to_past_another_is_seen(device):
    over = device.move("other", "tmp", count="src.count + 1", defines={"APPLY": "+"})
    memory = "{tmp: src.count * 4, other: src.count * 4}"
    outcome = device.check(*device.through_tmp(), over, scratch=memory)
    assert_fails(outcome, "writes past the end of other")


def test_a_read_past_the_end_finds_nan(device):
    outcome = device.check(device.move("tmp", "src"), device.move("dst", "tmp", stray="src.count"))
    assert_fails(outcome, "nan")


def test_opencl_guards_the_start_too(cl):
    before = cl.move("tmp", "src", count=1, to=-1)
    assert_fails(cl.check(*cl.through_tmp(), before), "writes before the start of tmp")
    assert_fails(cl.check(cl.move("tmp", "src"), cl.move("dst", "tmp", stray=-1)), "nan")


@needs_oclgrind
@pytest.mark.parametrize("at", [-1, "src.count"])
@pytest.mark.parametrize("key", ["scratch", "keep"])
def test_oclgrind_sees_a_read_whose_value_is_not_used(cl, key, at):
    peek = {"entry": "peek", "args": ["dst", "tmp", at], "global": [1]}
    memory = {"scratch": None, key: "{tmp: src.count * 4}"}
    outcome = cl.check(cl.move("dst", "src"), peek, **memory)
    assert_fails(outcome, "Oclgrind reports: Invalid read of size 4")


def test_a_launch_has_its_own_source_and_defines(device):
    other = "other" + SOURCES[device.backend][1:]
    text = MOVE_CL if device.backend == "CL" else MOVE_GLSL
    device.programs.write(other, text.replace("APPLY(", "OTHER("))
    own = {"OTHER": "floor", "LENGTH": "src.count"}
    first = device.move("tmp", "src", source=SOURCES[device.backend], defines={"APPLY": "+"})
    second = device.move("dst", "tmp", count="LENGTH", source=other, defines=own)
    assert_passes(device.check(first, second, source=None, defines="{APPLY: ceil}"))
    outcome = device.check(first, device.move("dst", "tmp"), source=None)
    assert_refused(outcome, "k.yaml:9: 'source' is missing")
    outcome = device.check(device.move("tmp", "src", count="LENGTH"), second)
    assert_refused(outcome, "k.yaml:9: ", "unknown name 'LENGTH'")


def test_a_launch_has_its_own_flags(cl):
    run = cl.move("tmp", "src", flags="-DAPPLY=floor"), cl.move("dst", "tmp", flags="-DAPPLY=+")
    assert_passes(cl.check(*run, defines=None))
    assert_fails(cl.check(run[0] | {"flags": "-DAPPLY=ceil"}, run[1], defines=None))


def test_a_change_to_a_launchs_source_changes_the_fingerprint(cl):
    def fingerprint(text):
        cl.programs.write("own.cl", text)
        return cl.check(cl.move("dst", "src", source="own.cl")).only()["fingerprint"]

    assert fingerprint(MOVE_CL) == fingerprint(MOVE_CL) != fingerprint(MOVE_CL + "// more\n")


def test_a_stride_that_a_launch_is_given_is_varied(device):
    def rows(pitch):
        return [device.move("tmp", "src"), device.move("dst", "tmp", to=f"0 * {pitch}")]

    assert_passes(device.check(*rows("dst.width")))
    assert_fails(device.check(*rows("dst.stride")), "with gaps between rows")


PRODUCT = """
kernel void pack(global float *dst, global const float *src, int n, int k) {
    dst[get_global_id(0) * k + get_global_id(1)] = src[get_global_id(1) * n + get_global_id(0)];
}
kernel void multiply(global float *dst, global const float *a, global const float *packed, int k) {
    float sum = 0;
    for (int i = 0; i < k; i++)
        sum += a[get_global_id(1) * k + i] * packed[get_global_id(0) * k + i];
    dst[get_global_id(1) * get_global_size(0) + get_global_id(0)] = sum;
}
kernel void to_image(write_only image2d_t dst, read_only image2d_t src) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(dst, at.yx, read_imagef(src, at));
}
kernel void by_image(global float *dst, global const float *a, read_only image2d_t packed, int k) {
    float sum = 0;
    for (int i = 0; i < k; i++)
        sum += a[get_global_id(1) * k + i] * read_imagef(packed, (int2)(i, get_global_id(0))).x;
    dst[get_global_id(1) * get_global_size(0) + get_global_id(0)] = sum;
}
"""
PACKED = {
    "operator": "GEMM",
    "variant": "mine",
    "backend": "CL",
    "source": "product.cl",
    "requires": PLAIN_GEMM,
    "keep": "{packed: N * K * 4}",
    "prepare": "[{entry: pack, args: [packed, b, N, K], global: [N, K], local: [1, 1]}]",
    "run": "[{entry: multiply, args: [dst, a, packed, K], global: [N, M], local: [1, 1]}]",
}
CONSTANT_B = GEMM_CASE + ":ConstantB=true"


def test_prepare_sees_only_constant_inputs(cl):
    cl.programs.write("product.cl", PRODUCT)
    assert_passes(check(cl.programs, manifest(PACKED), CONSTANT_B))
    outcome = check(cl.programs, manifest(PACKED), GEMM_CASE)
    assert_refused(outcome, "k.yaml:7: args: b is not constant")
    for tensor, cause in ("image(a)", "a is not constant"), ("dst", "dst is an output"):
        text = manifest(PACKED, prepare=PACKED["prepare"].replace(" b,", f" {tensor},"))
        assert_refused(check(cl.programs, text, CONSTANT_B), f"k.yaml:7: args: {cause}")
    text = manifest(PACKED, keep="{packed: N * K * 4 - 4}", requires=PLAIN_GEMM + " and ConstantB")
    outcome = check(cl.programs, text, CONSTANT_B)
    assert_fails(outcome, "writes past the end of packed")


@pytest.mark.parametrize(
    "run", ["multiply, args: [dst, a, packed", "by_image, args: [dst, a, image(packed)"]
)
def test_prepare_may_fill_kept_memory_as_an_image(cl, run):
    cl.programs.write("product.cl", PRODUCT)
    images = "to_image, args: [{image: packed, format: r32f, size: [K, N]}, image(b)]"
    prepare = PACKED["prepare"].replace("pack, args: [packed, b, N, K]", images)
    run = PACKED["run"].replace("multiply, args: [dst, a, packed", run)
    outcome = check(cl.programs, manifest(PACKED, prepare=prepare, run=run), CONSTANT_B)
    assert_passes(outcome)
    assert not any("time" in line for line in outcome.only()["infos"])


def test_prepare_is_a_phase_and_no_part_of_the_time(cl):
    cl.programs.write("product.cl", PRODUCT)
    cl.programs.write("k.yaml", manifest(PACKED))
    flags = ("--kernel=k.yaml", "--filter=/mine", CONSTANT_B, "--iterations=2")
    outcome = cl.programs.benchmark(*flags, "--instruments=OPENCL_TIMER")
    assert_passes(outcome)
    assert outcome.only()["phases_ns"]["prepare"] > 0
    assert "multiply" in outcome.out and "pack" not in outcome.out


def test_the_tuner_and_the_gate_take_launches(device):
    programs = device.programs
    tuned = {"scratch": "{tmp: src.count * BYTES}", "tune": "{BYTES: [4, 2]}"}
    programs.write("k.yaml", device.manifest(*device.through_tmp(), **tuned))
    flags = ("--kernel=k.yaml", "--filter=/mine", FLOOR_CASE, "--iterations=4")
    outcome = programs.benchmark(*flags, "--enable-tuner", "--tuner-file=t.json")
    assert outcome.status == 0, outcome.out + outcome.err
    assert '"failed": 1' in (programs.folder / "t.json").read_text()

    programs.write("old.yaml", device.manifest(device.move("dst", "src")))
    outcome = programs.benchmark(*flags, "--baseline-kernel=old.yaml")
    assert outcome.status == 0, outcome.out + outcome.err
    assert outcome.only()["slowdown"]["ratio"] > 0


def test_a_network_runs_several_launches(device):
    programs = device.programs
    relu = 'layer { name: "r" type: "ReLU" bottom: "x" top: "y" }'
    programs.write("net.prototxt", 'input: "x" input_shape { dim: 2 dim: 6 }\n' + relu)
    for name in SOURCES.values():
        text = (programs.folder / name).read_text()
        programs.write(name, text.replace("APPLY(", "max(0.0f, "))
    programs.write("k.yaml", device.manifest(*device.through_tmp(), operator="ActivationLayer"))
    flags = ("--kernel=k.yaml", "--variant=mine", f"--backend={device.backend}", "--iterations=2")
    outcome = programs.assay("time", "--model=net.prototxt", *flags)
    assert outcome.status == 0 and "mine" in outcome.out, outcome.out + outcome.err


@pytest.mark.parametrize(
    ("launch", "phrases"),
    [
        ("move", ["k.yaml:9: run: on a device it is a list of launches"]),
        ({"entry": "move", "sorce": "k.cl"}, ["k.yaml:9:", "did you mean source?"]),
        ({"entry": "move", "args": ["tpm"], "global": [1]}, ["k.yaml:9: args", "'tpm'"]),
        ({"entry": "move", "args": ["tmp"], "global": [1]}, ["k.yaml:9: args", "takes 5"]),
        ({"entry": "move", "args": ["tmp"], "global": [1], "source": "no.cl"}, [":9:", "no.cl"]),
    ],
    ids=str,
)
def test_a_faulty_launch_is_named_by_its_line(cl, launch, phrases):
    assert_refused(cl.check(launch), *phrases)


def test_a_missing_extension_is_a_skip(device):
    present, missing, foreign = {
        "CL": ("cl_khr_byte_addressable_store", "cl_acme_time_travel", "GL_OES_EGL_image"),
        "GLES": ("GL_EXT_color_buffer_float", "GL_ACME_time_travel", "cl_khr_fp16"),
    }[device.backend]
    run = device.move("dst", "src")
    assert_passes(device.check(run, features=present))
    device.programs.write(SOURCES[device.backend], "this would not compile")
    result = device.check(run, features=f"[{present}, {missing}]").only()
    assert (result["status"], result["reason"]) == ("skipped", f"the device lacks {missing}")
    for name in foreign, "fp16", "avx2", present[:6]:
        assert_refused(device.check(run, features=name), "k.yaml:10: features", name)


def test_a_compile_error_is_a_few_lines(device):
    name = SOURCES[device.backend]
    faults = "".join(f"float f{i}() {{ return missing{i}; }}\n" for i in range(200))
    device.programs.write(name, (device.programs.folder / name).read_text() + faults)
    outcome = device.check(device.move("dst", "src"))
    assert_refused(outcome, f"{name} does not compile", "missing0")
    assert len(outcome.err.splitlines()) < 20 and len(outcome.out.splitlines()) < 30
