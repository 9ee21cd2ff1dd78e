"""Bundled kernels fit themselves to a device's limits, and a kernel past one is skipped."""

import re

import pytest
from broken import plugged
from conftest import WORKER
from manifests import FLOOR_CASE, assert_fails, assert_passes, check, manifest, need
from mock_drivers import mocked, skip_reasons
from plugins import build_plugin

# One for each source that arranges its work-items or has local memory.
CASES = [
    "ActivationLayer@Shape=71x5:Function=TANH:DataType=QASYMM8",
    "CannyEdge@Shape=70x37",
    "ColorConvert@Shape=70x6:From=NV12:To=RGB",
    "ConvolutionLayer@Shape=11x9x7:Kernel=3:OutChannels=70",
    "FastCorners@Shape=70x37",
    "FullyConnectedLayer@Shape=301:OutChannels=9",
    "GEMM@M=70:N=133:K=37",
    "GEMMLowp@M=70:N=69:K=37",
    "HarrisCorners@Shape=70x37",
    "Histogram@Shape=301x37",
    "HOGDetector@Shape=96x136:Threshold=-1",
    "IntegralImage@Shape=301x37",
    "MeanStdDev@Shape=301x37",
    "MinMaxLocation@Shape=301x37",
    "OpticalFlow@Shape=96x80:Points=20",
    "SoftmaxLayer@Shape=301x5",
    "Transpose@Shape=70x37",
]

FLOOR_CL = """kernel void round_down(global float *dst, SPACE float *src, int count) {
    local float staged[WORDS];
    int i = get_global_id(0);
    staged[get_local_id(0)] = i < count ? src[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < count)
        dst[i] = floor(staged[get_local_id(0)]);
}
"""
CL = {
    "operator": "Floor",
    "variant": "mine",
    "backend": "CL",
    "source": "k.cl",
    "entry": "round_down",
    "args": "[dst, src, src.count]",
    "global": "[(src.count + 127) / 128 * 128]",
    "local": "[128]",
    "defines": "{SPACE: global, WORDS: 1024}",
    "requires": "DataType == F32",
}

SHADER = """#version 310 es
layout(local_size_x = %(across)d, local_size_y = %(down)d) in;
layout(std430, binding = 0) buffer Src { float src[]; };
layout(std430, binding = 1) buffer Dst { float dst[]; };
%(declarations)s
void main() {
    uint i = gl_GlobalInvocationID.x;
    dst[i] = floor(src[i]) + %(use)s;
}
"""
GLES = {
    "operator": "Floor",
    "variant": "mine",
    "backend": "GLES",
    "source": "k.comp",
    "buffers": "{0: src, 1: dst}",
    "global": "[src.count]",
    "requires": "DataType == F32",
}


def run_bundled(programs, backend, cases, worker, variants="[^/]+"):
    need(backend)
    selection = [f"--case={case}" for case in cases]
    kernels = f"--filter=^{backend}/[^/]+/{variants}/"
    return programs.validation(worker, kernels, "--timeout=300", *selection)


def test_bundled_kernels_run_in_groups_of_32(programs):
    worker = mocked(programs, "opencl", device_group=48)
    outcome = run_bundled(programs, "CL", CASES, worker)
    assert_passes(outcome)
    assert len(outcome.tests) > len(CASES)


@pytest.mark.parametrize(
    "limit",
    [{"kernel_group": 64}, {"kernel_group": 12}, {"local_memory": 1024}, {"group_height": 1}],
    ids=str,
)
def test_plans_are_made_again_for_what_the_built_kernel_may_have(programs, limit):
    cases = [case for case in CASES if re.match("GEMM|Convolution|Transpose|MeanStdDev", case)]
    worker = mocked(programs, "opencl", **limit)
    assert_passes(run_bundled(programs, "CL", cases, worker, "default"), len(cases))


def test_only_the_last_plan_leaves_notes(programs):
    worker = mocked(programs, "opencl", kernel_group=12)
    outcome = run_bundled(programs, "CL", ["GEMM@M=70:N=133:K=37"], worker, "default")
    assert outcome.only()["infos"] == ["chose gemv"]


def test_variant_that_cannot_shrink_so_far_is_skipped(programs):
    worker = mocked(programs, "opencl", kernel_group=12)
    outcome = run_bundled(programs, "CL", ["GEMM@M=70:N=133:K=37"], worker, "tiled_small")
    assert "32 work-items in a group; the device allows this kernel 12" in skip_reasons(outcome)


def test_scratch_that_an_int_cannot_index_is_skipped(programs):
    need("CL")
    source = """#include <assay/gpu.h>
    static void plan(AssayCall *call) {
        assay_gpu_scratch(call, ASSAY_U8, (AssayShape){1 << 16, 1 << 15, 1, 1});
    }
    ASSAY_KERNELS({"Floor", "CL", "mine", .prepare = plan})"""
    plugin = build_plugin(programs, "mine.so", source)
    outcome = programs.validation(f"--plugin={plugin}", FLOOR_CASE, "--filter=/mine/")
    assert "2147483648 elements is past the reach of an index" in skip_reasons(outcome)


@pytest.mark.nightly
@pytest.mark.parametrize("part", [1, 2])
@pytest.mark.parametrize("group", [64, 32, 16, 8, 1])
def test_every_small_suite_in_small_groups(programs, group, part):
    need("CL")
    worker = mocked(programs, "opencl", device_group=group)
    outcome = programs.validation(worker, "--filter=^CL/.*/Small@", "--jobs=2", f"--shard={part}/2")
    assert outcome.status == 0, outcome.out
    skipped = {
        "/".join(name.split("/")[1:3])
        for name, test in outcome.with_status("skipped").items()
        if test["reason"] != "the device lacks sm_80"
    }
    needs = {
        64: "Attention/default",
        32: "GEMM/tiled_.*|OpticalFlow/default",
        16: "ConvolutionLayer/(gemm|pointwise)|(CannyEdge|.*Corners|QuantizedMatMul)/default"
        "|(Deconvolution|DepthwiseSeparableConvolution)Layer/default",
    }
    excused = "|".join(kernels for least, kernels in needs.items() if group < least)
    assert not [kernel for kernel in skipped if not re.fullmatch(excused, kernel)]


def test_bundled_shaders_run_with_few_storage_blocks(programs):
    cases = [case for case in CASES if not case.startswith("HOG")]
    assert_passes(run_bundled(programs, "GLES", cases, mocked(programs, "gles", storage_blocks=6)))


def test_shader_with_more_tensors_than_blocks_is_skipped(programs):
    worker = mocked(programs, "gles", storage_blocks=3)
    outcome = run_bundled(programs, "GLES", ["GEMM@M=70:N=133:K=37"], worker, "default")
    assert skip_reasons(outcome) == "it needs 4 storage blocks; the device allows 3"


@pytest.mark.parametrize("backend", ["CL", "GLES"])
def test_plan_that_ignores_the_limit_is_skipped(programs, backend):
    need(backend)
    outcome = programs.validation(*plugged(programs, "flat", backend, "REFUSAL"), FLOOR_CASE)
    assert "work-items in a group; the device allows" in skip_reasons(outcome)


@pytest.mark.parametrize(("backend", "driver"), [("CL", "opencl"), ("GLES", "gles")])
def test_a_full_device_skips_only_the_cases_that_do_not_fit(programs, backend, driver):
    need(backend)
    worker = mocked(programs, driver, free_bytes=100_000)
    cases = ["--case=Floor@Shape=200x200", "--case=Floor@Shape=201x200", FLOOR_CASE]
    outcome = programs.validation(*cases, f"--filter=^{backend}/Floor/default", worker)
    assert (outcome.status, len(outcome.with_status("passed"))) == (0, 1), outcome.out
    reasons = [test["reason"] for test in outcome.with_status("skipped").values()]
    assert len(reasons) == 2 and all("out of memory" in reason for reason in reasons)


def check_cl(programs, keys=None, **orders):
    need("CL")
    programs.write("k.cl", FLOOR_CL)
    worker = mocked(programs, "opencl", **orders)
    return check(programs, manifest(CL, **(keys or {})), FLOOR_CASE, worker)


@pytest.mark.parametrize(
    ("limit", "reason"),
    [
        ({"device_group": 64}, "128 work-items in a group; the device allows 64"),
        ({"kernel_group": 64}, "128 work-items in a group; the device allows this kernel 64"),
        (
            {"local_memory": 2048, "kernel_memory": 4096},
            "4096 bytes of local memory; the device allows 2048",
        ),
    ],
)
def test_opencl_manifest_past_a_limit_is_skipped(programs, limit, reason):
    assert skip_reasons(check_cl(programs, **limit)) == f"it needs {reason}"


def test_opencl_manifest_at_the_limits_runs(programs):
    assert_passes(check_cl(programs, device_group=128, local_memory=4096))


def test_group_that_the_driver_runs_after_all_is_not_skipped(programs):
    assert_passes(check_cl(programs, kernel_group=64, traits="understates"))


def test_refusal_is_excused_only_by_a_limit(programs):
    keys = {"defines": "{SPACE: constant, WORDS: 128}"}
    outcome = check_cl(programs, keys, constant_bytes=256, traits="refuses")
    assert "540 bytes in a constant or uniform buffer" in skip_reasons(outcome)
    assert_fails(check_cl(programs, keys, traits="refuses"), "CL_OUT_OF_RESOURCES")


def many(count, declaration, use):
    return {
        "declarations": "\n".join(declaration.format(i) for i in range(count)),
        "use": " + ".join(use.format(i) for i in range(count)),
    }


def check_shader(programs, **parts):
    need("GLES")
    usual = {"across": 1, "down": 1, "declarations": "", "use": "0.0"}
    programs.write("k.comp", SHADER % (usual | parts))
    return check(programs, manifest(GLES), FLOOR_CASE, f"--worker={WORKER}")


IMAGE = "uniform highp readonly image2D"
PAST_LIMITS = {
    "work-items in a group": {"across": 1024, "down": 64},
    "work-items along a group's x": {"across": 8192},
    "bytes of local memory": many(1, "shared float s[1 << 16];", "(s[i] = 1.0) * s[i + 1u]"),
    "storage blocks": many(99, "layout(binding = 1) buffer B{0} {{ float b{0}; }};", "b{0}"),
    "bindings of storage blocks": many(1, "layout(binding = 999) buffer B {{ float b; }};", "b"),
    "components of uniforms": many(1, "uniform vec4 u[20000];", "u[i].x"),
    "constant or uniform buffers": many(99, "uniform U{0} {{ float u{0}; }};", "u{0}"),
    "bytes in a constant or uniform buffer": many(1, "uniform U {{ vec4 u[1 << 16]; }};", "u[i].x"),
    "images": many(99, f"layout(r32f) {IMAGE} m{{0}};", "imageLoad(m{0}, ivec2(0)).x"),
    "image units": many(1, f"layout(r32f, binding = 999) {IMAGE} m;", "imageLoad(m, ivec2(0)).x"),
    "samplers": many(40, "uniform sampler2D s{0};", "texelFetch(s{0}, ivec2(0), 0).x"),
}


@pytest.mark.parametrize("unit", PAST_LIMITS)
def test_shader_past_a_limit_is_skipped(programs, unit):
    reason = skip_reasons(check_shader(programs, **PAST_LIMITS[unit]))
    assert re.match(rf"the device allows \d+ {unit}, and \S*k.comp gets: error", reason)


def test_fault_that_only_sounds_like_a_limit_is_no_excuse(programs):
    outcome = check_shader(programs, use="vec2(1.0, 2.0, 3.0).x")
    assert outcome.status == 2 and "too many parameters" in outcome.err
