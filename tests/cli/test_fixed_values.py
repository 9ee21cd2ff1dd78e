"""Manifests of kernels that have an input built in."""

import numpy as np
import pytest
from conftest import WORKER
from manifests import assert_fails, assert_passes, assert_refused, check, manifest, need
from networks import OnnxModel, assert_close, normal, time_model

BLUR_BODY = """
    int sum = 0;
    for (int i = 0; i < 9; i++) {
        const int weight = (i % 3 == 1 ? CENTRE : 1) * (i / 3 == 1 ? CENTRE : 1);
        sum += weight * src[(y + i / 3 - 1) * w + x + i % 3 - 1];
    }
    dst[y * w + x] = sum / divisor > 255 ? 255 : sum / divisor;
"""
BLUR_C = f"""typedef unsigned char byte;
void blur(byte *dst, const byte *src, int w, int h, int divisor) {{
    for (int y = 1; y < h - 1; y++)
        for (int x = 1; x < w - 1; x++) {{ {BLUR_BODY} }}
}}
"""
BLUR_CL = f"""kernel void blur(global uchar *dst, global const uchar *src, int w, int h,
                              int divisor) {{
    const int x = get_global_id(0), y = get_global_id(1);
    if (x > 0 && y > 0 && x < w - 1 && y < h - 1) {{ {BLUR_BODY} }}
}}
"""
BLUR = {
    "operator": "Convolution",
    "variant": "mine",
    "backend": "CPU",
    "source": "k.c",
    "entry": "blur",
    "args": "[dst, src, src.width, src.height, Divisor]",
    "defines": "{CENTRE: 2}",
    "values": "{mask: [[1, 2, 1], [2, 4, 2], [1, 2, 1]]}",
    "requires": "OutputType == U8 and BorderMode == UNDEFINED and Shape.channels == 1"
    " and Shape.batches == 1",
}
BOX = {**BLUR, "variant": "mine_box", "defines": "{CENTRE: 1}", "values": "{mask: 1}"}
BLUR_CASE = "--case=Convolution@Shape=37x9:Divisor=16:BorderMode=UNDEFINED"
BLUR_NOTE = "fixed values: mask is [1, 2, 1, 2, 4, 2, 1, 2, 1]"
NATIVE = f"--worker={WORKER}"

# The mean of each four neighbours, as a layer with one channel.
MEAN_C = """void mean(float *dst, const float *src, int w, int h, int pitch) {
    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++) {
            const float *at = src + y * pitch + x;
            dst[y * w + x] = at[0] / 3 + at[1] / 3 + at[pitch] / 3 + at[pitch + 1] / 3;
        }
}
"""
MEAN = {
    **BLUR,
    "operator": "ConvolutionLayer",
    "entry": "mean",
    "args": "[dst, src, dst.width, dst.height, src.width]",
    "values": "{weights: [1/3, 1/3, 1/3, 1 / 3]}",
    "requires": "DataType == F32 and Layout == NCHW and Kernel.width == 2 and Kernel.height == 2"
    " and Stride.width == 1 and Stride.height == 1 and Dilation.width == 1 and Dilation.height == 1"
    " and Pad.left == 0 and Pad.right == 0 and Pad.top == 0 and Pad.bottom == 0 and not Bias"
    " and Activation == NONE and Shape.batches == 1",
}


@pytest.fixture(autouse=True)
def sources(programs):
    programs.write("k.c", BLUR_C + MEAN_C)
    programs.write("k.cl", BLUR_CL)


def test_the_kernel_gets_generated_cases_with_its_values_and_results_say_so(programs):
    outcome = check(programs, manifest(BLUR), NATIVE, "--filter=/mine/(Fitted|Edges|Pairs)")
    assert_passes(outcome)
    assert len(outcome.tests) > 100
    for test in outcome.tests.values():
        assert test["params"]["Kernel"] == "3x3"
        assert BLUR_NOTE in test["infos"]


def test_a_flat_list_is_fitted_where_several_sizes_must_change(programs):
    outcome = check(programs, manifest(MEAN), NATIVE, "--filter=/mine/(Fitted|Random)")
    assert_passes(outcome)
    assert sum("/Fitted@" in name for name in outcome.tests) > 3


@pytest.mark.parametrize(
    "changes", [{"backend": "NEON"}, {"backend": "CL", "source": "k.cl", "global": "[37, 9]"}]
)
def test_other_backends(programs, changes):
    need(changes["backend"])
    assert_passes(check(programs, manifest(BLUR, **changes), BLUR_CASE), 1)


def test_other_weights_than_the_kernels_fail_and_the_case_is_shrunk(programs):
    outcome = check(programs, manifest(BLUR, defines="{CENTRE: 3}"), BLUR_CASE, NATIVE)
    assert_fails(outcome)
    assert "smallest failing case: Convolution@Shape=3x3:" in outcome.out


@pytest.mark.parametrize("program", ["validation", "benchmark"])
def test_a_kernel_beside_it_still_gets_random_weights(programs, program):
    cheat = manifest(BLUR, variant="mine_too", values=None)
    programs.write("k.yaml", manifest(BLUR) + "---\n" + cheat)
    outcome = getattr(programs, program)("--kernel=k.yaml", "--filter=/mine", BLUR_CASE, NATIVE)
    statuses = {test["variant"]: test["status"] for test in outcome.tests.values()}
    assert statuses == {"mine": "passed", "mine_too": "failed"}


def test_each_is_timed_against_a_baseline_on_its_own_values(programs):
    programs.write("k.yaml", manifest(BLUR) + "---\n" + manifest(BOX))
    flags = ("--kernel=k.yaml", "--filter=^CPU/", "--budget=0.002", BLUR_CASE, NATIVE)
    outcome = programs.benchmark(*flags)
    assert outcome.status == 0, outcome.out + outcome.err
    tests = {test["variant"]: test for test in outcome.tests.values()}
    assert "/reference/" in tests["mine"]["speedup"]["over"]
    assert "/reference/" in tests["mine_box"]["speedup"]["over"]
    assert "fixed values: mask is all 1" in tests["mine_box"]["infos"]
    assert f"timed on another kernel's {BLUR_NOTE}" in tests["reference"]["infos"]


def test_the_gate_pairs_only_kernels_with_the_same_values(programs):
    programs.write("k.yaml", manifest(BLUR))
    programs.write("old.yaml", manifest(BOX, variant="mine"))
    flags = ("--kernel=k.yaml", "--filter=/mine/", "--budget=0.002", BLUR_CASE, NATIVE)
    assert "slowdown" in programs.benchmark(*flags, "--baseline-kernel=k.yaml").only()
    other = programs.benchmark(*flags, "--baseline-kernel=old.yaml").only()
    assert other["unpaired"] == "the baseline has other fixed values"


def test_run_needs_no_file_for_it_and_refuses_one_that_differs(programs):
    programs.write("k.yaml", manifest(BLUR))
    mask = np.outer([1, 2, 1], [1, 2, 1]).astype(np.int16)
    np.save(programs.folder / "src.npy", np.arange(35, dtype=np.uint8).reshape(5, 7) ** 2)
    np.save(programs.folder / "same.npy", mask)
    np.save(programs.folder / "other.npy", mask + np.eye(3, dtype=np.int16))
    run = ("run", "Convolution@Divisor=16:BorderMode=UNDEFINED", "src=src.npy", NATIVE)
    mine = (*run, "--kernel=k.yaml", "--variant=mine")
    assert programs.assay(*run, "mask=same.npy", "dst=right.npy").status == 0
    assert programs.assay(*mine, "dst=mine.npy").status == 0
    assert (np.load(programs.folder / "mine.npy") == np.load(programs.folder / "right.npy")).all()
    assert programs.assay(*mine, "mask=same.npy", "dst=mine.npy").status == 0
    message = "k.yaml:8: values: the kernel has mask built in"
    assert_refused(programs.assay(*mine, "mask=other.npy", "dst=mine.npy"), message)
    outcome = check(programs, manifest(BLUR), BLUR_CASE, "--input=mask=other.npy", NATIVE)
    assert_refused(outcome, message, "element 0 is 2 there, and 1 here")


def test_a_model_uses_it_only_for_layers_with_those_weights(programs):
    programs.write("k.yaml", manifest(MEAN))
    thirds, others = np.full((1, 1, 2, 2), 1 / 3), normal(1, 1, 2, 2)
    flags = ("--kernel=k.yaml", "--variant=mine", "--layout=NCHW")
    model = OnnxModel((1, 1, 6, 7))
    model("Conv", "x", others)
    refused = time_model(programs, model.save(programs), *flags)
    assert_refused(refused, "k.yaml:8: values:", "has weights built in, and the layer's differs")
    model("Conv", model.nodes[0].output[0], thirds)
    data = normal(1, 1, 6, 7)
    outcome = time_model(programs, model.save(programs), *flags, data=data)
    assert [test["variant"] for test in outcome.tests.values()] == ["default", "mine"]
    assert_close(outcome, time_model(programs, "model.onnx", data=data).output)


def test_a_manifests_operator_takes_them_unless_it_has_its_own(programs):
    programs.write(
        "scale.c",
        """void plain(float *y, const float *x, const float *gain, int n) {
            while (n--) y[n] = x[n] * *gain;
        }
        void half(float *y, const float *x, int n) { while (n--) y[n] = x[n] / 2; }""",
    )
    operator = """new_operator: Gain
parameters: {N: {min: 1}}
inputs: {x: {type: F32, shape: [N]}, gain: {type: F32, shape: [1]}}
outputs: {y: {type: F32, shape: [N]}}
reference: {source: scale.c, entry: plain, args: [y, x, gain, N]}
---
"""
    keys = {"operator": "Gain", "source": "scale.c", "entry": "half", "args": "[y, x, N]"}
    kernel = manifest(BLUR, **keys, values="{gain: 0.5}", requires=None)
    flags = ("--case=Gain@N=9", NATIVE)
    assert_passes(check(programs, operator + kernel, *flags), 1)
    assert_fails(check(programs, operator + kernel.replace("0.5", "0.25"), *flags))
    own = operator.replace("shape: [1]", "values: [0.25]")
    assert_refused(check(programs, own + kernel, *flags), "Gain gives gain its values itself")


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ("[1, 2]", "values must be a mapping"),
        ("{msk: 1}", "no input named 'msk'; did you mean mask?"),
        ("{dst: 1}", "no input named 'dst'"),
        ("{mask: []}", "mask has an empty list"),
        ("{mask: [[1, 2, 1], [2, 4]]}", "the rows of mask differ in length"),
        ("{mask: [1, [2]]}", "the rows of mask differ in length"),
        ("{mask: [[[[[1]]]]]}", "more than 4 deep"),
        ("{mask: [one]}", "each element of mask must be a number, not 'one'"),
        ("{mask: 1/0}", "must be a number, not '1/0'"),
        ("{mask: 0.5}", "mask is S16 in a case that `requires` lets in, and cannot hold 0.5"),
        ("{mask: 40000}", "cannot hold 40000"),
        ("{row: 30000}", "Convolution takes row from -"),
    ],
)
def test_bad_values(programs, values, words):
    outcome = check(programs, manifest(BLUR, values=values), NATIVE, "--filter=/mine/Small")
    assert_refused(outcome, "k.yaml:8: values", words)


def test_a_count_that_no_case_has_is_named(programs):
    programs.write("k.yaml", manifest(BLUR, values="{mask: [1, 2]}"))
    outcome = programs.validation("--kernel=k.yaml", BLUR_CASE, NATIVE)
    assert_refused(outcome, "mask.count == 2")


def validate_with_files(programs, case, **inputs):
    flags = [
        f"--input={name}={programs.write(f'{name}.csv', text)}" for name, text in inputs.items()
    ]
    return programs.validation(f"--case={case}", "--filter=^(AVX2|NEON)/", *flags)


def test_a_file_of_separable_weights_must_keep_to_their_limit(programs):
    case = "Convolution@Shape=37x11:Separable=true:Divisor=999"
    assert_passes(validate_with_files(programs, case, row="225,-225,1\n"))
    outcome = validate_with_files(programs, case, row="225,226,1\n")
    assert_refused(outcome, "element 1 is 226, and a separable mask takes from -225 to 225")


def test_a_warp_whose_coordinates_overflow_blames_no_kernel(programs):
    matrix = "3e38,3e38,0\n-3e38,3e38,0\n"
    assert_passes(validate_with_files(programs, "WarpAffine@Shape=37x19", matrix=matrix))
