"""Wrong kernels that only certain cases or data expose, and honest ones that look like them."""

import re
import shlex

import numpy as np
import pytest
from broken import assert_all_pass, causes, failures, manifest
from manifests import need, on_x86

STATISTICS = {
    "operator": "MeanStdDev",
    "args": "[src.count, src, mean, stddev]",
    "requires": "DataType == F32",
}
OF_BYTES = STATISTICS | {"entry": "of_bytes", "requires": "DataType == U8"}
EIGHTS = "DataType == F32 and Batches == 1 and N % 8 == 0 and M % 8 == 0"


def kernel(programs, name, bug="NONE", **changes):
    return manifest(programs, name, "CPU", bug, **changes)


def assert_fails_again(programs, outcome):
    """Each printed command must show its failure."""
    assert outcome.status == 1, outcome.out + outcome.err
    commands = re.findall(r"(?m)^ +rerun: (.*)", outcome.out)
    assert commands, outcome.out
    for command in commands:
        assert programs.run(*shlex.split(command)).status == 1, command


@pytest.mark.parametrize(
    ("source", "changes"),
    [
        ("product", {}),
        ("product", {"requires": EIGHTS}),
        ("line", {}),
        pytest.param("line", {"flags": "-mfma"}, marks=on_x86),
        ("line", {"entry": "online_softmax"}),
        ("line", STATISTICS | {"entry": "one_pass"}),
        ("line", STATISTICS | {"entry": "welford"}),
        ("line", OF_BYTES),
    ],
)
def test_honest_kernel_passes(programs, source, changes):
    assert_all_pass(programs.validation(*kernel(programs, source, **changes)))


@pytest.mark.parametrize(
    ("source", "bug", "changes", "suite", "seen"),
    [
        ("product", "NO_SCALING", {"requires": EIGHTS}, "Fitted", "ignores (Alpha|Beta)"),
        ("product", "BETA_IN_EACH_BLOCK", {}, "Blocks", "passes with K=384, and fails with 385"),
        ("product", "TWO_AXES", {}, "Blocks", r"last [\d ]*columns? of last [\d ]*rows? of dst"),
        ("product", "ROUND_SIZE", {}, "Blocks", "last column of dst wrong"),
        ("product", "SHORT_DEPTH", {}, "Long", r"K=655\d\d"),
        ("product", "ZERO_ALPHA", {}, "Pairs", "Alpha=0:Beta=2"),
        ("product", "STOPS_AT_ZERO", {}, "Small", "with zeros among the inputs"),
        ("product", "NAN_DROPPED", {}, "Small", "mishandles NaN"),
        ("product", "IDLE_ON_REPEAT", {}, "Small", "called again on the same inputs"),
        ("product", "WEAK_FINGERPRINT", {}, "Small", "keeps stale state"),
        ("product", "UNSET_HEAP", {}, "Small", "heap memory that it never sets"),
        ("line", "PARTIAL_MAXIMUM", {}, "Small", "one outlier|masked"),
        ("line", "SEAM_MAXIMUM", {}, "Blocks", "one outlier|masked|extreme"),
        ("line", "NAN_ON_MASK", {"entry": "online_softmax"}, "Small", "mishandles masked"),
        ("line", "WRAPPED_SQUARES", OF_BYTES, "Long", "stddev"),
        pytest.param("line", "WRAPPED_SUM", OF_BYTES, "Long", "mean", marks=pytest.mark.nightly),
    ],
)
def test_default_suite_finds_the_fault(programs, source, bug, changes, suite, seen):
    flag, _ = kernel(programs, source, bug, **changes)
    outcome = programs.validation(flag, f"--filter=/tested/{suite}@", "--stop-on-error")
    assert re.search(seen, outcome.out), outcome.out
    assert_fails_again(programs, outcome)


@pytest.mark.parametrize(
    ("source", "bug", "changes", "case"),
    [
        ("product", "ONE_ELEMENT", {}, "GEMM@M=600:N=500:K=300"),
        ("product", "TF32_INPUTS", {}, "GEMM@M=1:N=1:K=65536"),
        ("product", "DROPPED_TERM", {}, "GEMM@M=1:N=1:K=65536"),
        ("product", "IDLE_WHEN_HOT", {}, "GEMM@M=6:N=6:K=2"),
        ("line", "ROUGH_EXP", {}, "SoftmaxLayer@Shape=65536"),
        ("line", "DROPPED_TERM", {}, "SoftmaxLayer@Shape=65536"),
        ("line", "DROPPED_TERM", STATISTICS | {"entry": "one_pass"}, "MeanStdDev@Shape=65536"),
    ],
)
def test_benchmark_does_not_time_the_fault(programs, source, bug, changes, case):
    def run(bug):
        return programs.benchmark(*kernel(programs, source, bug, **changes), f"--case={case}")

    assert "time_ns" in run("NONE").only()
    outcome = run(bug)
    assert outcome.only()["status"] == "failed" and "time_ns" not in outcome.only()
    assert "sampled" not in outcome.only()


def test_honest_deviations_pass_on_a_whole_frame(programs):
    for entry in ("one_pass", "welford"):
        flags = kernel(programs, "line", **STATISTICS, entry=entry)
        assert_all_pass(programs.validation(*flags, "--case=MeanStdDev@Shape=1920x1080"))


def test_one_line_says_what_was_left_untried(programs):
    requires = EIGHTS + " and K <= 512 and Beta == 0"
    flag, _ = kernel(programs, "product", requires=requires)
    outcome = programs.validation(flag, "--filter=/tested/Fitted")
    (note,) = outcome.results["notes"]
    assert note in outcome.out
    assert note == (
        "CPU/GEMM/tested: `requires` left untried: Batches other than 1; Beta other than 0; "
        "DataType=F16; M that is no multiple of 8; N that is no multiple of 8; K above 512"
    )


@pytest.mark.parametrize(
    ("operator", "requires", "untried"),
    [
        ("ActivationLayer", "A <= 1 and A >= -1", "A below -1; A above 1"),
        ("ActivationLayer", "A < 2.5 and A != 2", "A of 2.5 or above; A=2"),
        ("ActivationLayer", "A == A and Shape.width >= 16", "Shape.width below 16"),
        ("PoolingLayer", "Stride.width <= 2", "Stride.width above 2"),
    ],
)
def test_the_limits_of_a_number_are_among_what_was_left_untried(
    programs, operator, requires, untried
):
    programs.write("k.c", "void k() {}")
    keys = f"operator: {operator}\nvariant: mine\nbackend: CPU\nsource: k.c\nentry: k\n"
    programs.write("k.yaml", f"{keys}args: [src, dst]\nrequires: {requires}\n")
    outcome = programs.validation("--kernel=k.yaml", "--filter=/mine/Random")
    assert f"CPU/{operator}/mine: `requires` left untried: {untried}" in outcome.results["notes"]


def listed(programs, program, operator, requires, args="[src, dst]"):
    programs.write("k.c", "void k() {}")
    programs.write(
        "k.yaml",
        f"operator: {operator}\nvariant: mine\nbackend: CPU\nsource: k.c\nentry: k\n"
        f"args: {args}\nrequires: {requires}\n",
    )
    outcome = programs.run(program, "--kernel=k.yaml", "--filter=/mine/", "--list-tests")
    assert outcome.status == 0, outcome.err
    found = re.findall(r"/mine/(\w+)@(.*)", outcome.out)
    return [dict(re.findall(r"(\w+)=([^:]+)", params), suite=suite) for suite, params in found]


def test_a_demanding_convolution_gets_each_setting_past_a_block(programs):
    requires = (
        "DataType == F32 and Layout == NHWC and Shape.channels % 8 == 0 and "
        "OutChannels % 24 == 0 and dst.height % 4 == 0 and Kernel.width == Kernel.height"
    )
    cases = listed(programs, "assay-validation", "ConvolutionLayer", requires)
    large = [case for case in cases if int(case["OutChannels"]) > 128]
    assert len({case["Activation"] for case in large}) == 5
    for name, default in [
        ("Stride", "1x1"),
        ("Dilation", "1x1"),
        ("Groups", "1"),
        ("Bias", "true"),
    ]:
        assert any(case[name] != default for case in large), name
    assert {case["suite"] for case in cases} >= {"Fitted", "Edges", "Blocks", "Long", "Random"}


def test_a_kernel_that_no_benchmark_case_fits_gets_the_nearest(programs):
    requires = "M % 100 == 0 and N % 100 == 0 and Beta == 1"
    cases = listed(programs, "assay-benchmark", "GEMM", requires, "[a, dst]")
    assert {case["suite"] for case in cases} == {"Nearest"}
    assert {"M": "1000", "N": "1000", "K": "1024", "Beta": "1"}.items() <= cases[0].items()
    fitting = listed(programs, "assay-benchmark", "GEMM", "M % 128 == 0", "[a, dst]")
    assert "Nearest" not in {case["suite"] for case in fitting}


@pytest.mark.parametrize(
    ("bug", "model", "passes"),
    [
        ("TF32_INPUTS", "tf32", True),
        ("F16_SUMS", "f16_sums", True),
        ("BF16_INPUTS", "tf32", False),
        ("F16_SUMS", "tf32", False),
        ("BF16_INPUTS", "f16_sums", False),
        ("TWO_AXES", "f16_sums", False),
    ],
)
def test_an_error_model_admits_its_own_rounding_and_no_more(programs, bug, model, passes):
    flags = kernel(programs, "product", bug, error_model=model)
    outcome = programs.validation(*flags, "--stop-on-error")
    assert outcome.status == (0 if passes else 1), outcome.out
    assert all(f"checked by the error model {model}" in t["infos"] for t in outcome.tests.values())


def test_lost_precision_names_the_model_that_would_fit(programs):
    flags = kernel(programs, "product", "TF32_INPUTS")
    outcome = programs.validation(*flags, "--case=GEMM@M=9:N=9:K=300:Beta=0:Alpha=1")
    cause, hint, *_ = outcome.only()["errors"]
    assert cause.startswith("loses precision in dst") and "error_model tf32" in hint


def test_an_unknown_error_model_is_refused(programs):
    outcome = programs.validation(*kernel(programs, "product", error_model="tf23"))
    assert outcome.status == 2 and "GEMM has no 'tf23'; did you mean tf32?" in outcome.err


PADDED_FLOOR = """#include <math.h>
void k(int width, int rows, const float *src, int src_stride, float *dst, int dst_stride) {
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < (width + 3) / 4 * 4; x++)
            dst[y * dst_stride + x] = x < width ? floorf(src[y * src_stride + x]) : 0;
}
"""


@pytest.mark.parametrize(("overwrite", "status"), [(12, 0), (8, 1), (0, 1)])
def test_overwrite_allows_so_many_bytes_after_each_row(programs, overwrite, status):
    source = programs.write("padded.c", PADDED_FLOOR)
    args = "[src.width, src.count / src.width, src, src.stride, dst, dst.stride]"
    flags = kernel(programs, "floor", source=str(source), entry="k", args=args, overwrite=overwrite)
    outcome = programs.validation(*flags, "--stop-on-error")
    assert outcome.status == status, outcome.out
    assert all(re.match("writes .* dst", cause) for cause in causes(outcome))
    assert programs.benchmark(*flags, "--case=Floor@Shape=5x9").status == status


RELU = "void k(int n, const float *s, float *d) { for (int i = 0; i < n; i++) d[i] = %s; }"


@pytest.mark.parametrize(
    ("formula", "status"),
    [
        ("s[i] < 0 ? 0 : s[i]", 0),
        ("s[i] > 0 ? s[i] : 0", 0),
        ("(s[i] < 0 ? 0 : s[i]) + (i ? 0 * s[0] : 0)", 1),
    ],
)
def test_relu_may_keep_or_drop_nan_but_not_spread_it(programs, formula, status):
    np.save(programs.folder / "x.npy", np.array([np.nan, 1, -2, 3], np.float32))
    changes = {"operator": "ActivationLayer", "requires": "DataType == F32 and Function == RELU"}
    flag, _ = kernel(
        programs, "floor", source=str(programs.write("r.c", RELU % formula)), entry="k", **changes
    )
    outcome = programs.validation(flag, "--case=ActivationLayer", "--input=src=x.npy")
    assert outcome.status == status, outcome.out
    assert {test["variant"] for test in failures(outcome)} <= {"tested"}


def test_data_with_no_defined_result_is_skipped_with_the_reason(programs):
    np.save(programs.folder / "x.npy", np.array([[np.nan, 1], [2, 3]], np.float32))
    outcome = programs.validation("--case=MinMaxLocation@DataType=F32", "--input=src=x.npy")
    assert outcome.status == 2 and "no defined result for an input that holds NaN" in outcome.out


BY_VALUE = """#include <math.h>
void k(int n, const float *s, float *d) {
    for (int i = 0; i < n; i++) d[i] = s[i] > 90 && s[i] < 95 ? 0 : floorf(s[i]);
}"""


def test_a_fault_that_depends_on_values_is_not_given_a_place(programs):
    flags = kernel(programs, "floor", source=str(programs.write("v.c", BY_VALUE)), entry="k")
    outcome = programs.validation(*flags, "--case=Floor@Shape=9..14x9..14")
    assert len(failures(outcome)) > 20
    for test in failures(outcome):
        assert re.fullmatch(r"\d+ elements? of dst wrong", test["errors"][0]), test["errors"]


BY_HISTORY = """#include <math.h>
void k(int n, const float *s, float *d) {
    static int first;
    first = first ? first : n;
    for (int i = 0; i < n && i < first; i++) d[i] = floorf(s[i]);
}"""


def test_a_failure_that_needs_an_earlier_case_is_rerun_with_it(programs):
    flags = kernel(programs, "floor", source=str(programs.write("h.c", BY_HISTORY)), entry="k")
    outcome = programs.validation(*flags, "--jobs=1", "--case=Floor@Shape=5,3,9")
    assert causes(outcome)[0].startswith("keeps state from an earlier case: it passes alone")
    assert_fails_again(programs, outcome)


BY_LENGTH = """#include <arm_sve.h>
void k(int n, const float *s, float *d) {
    for (int i = 0; i < n; i += STEP) {
        const svbool_t lanes = svwhilelt_b32(i, n);
        svst1(lanes, d + i, svrintm_x(lanes, svld1(lanes, s + i)));
    }
}"""


@on_x86
def test_sve_is_tried_at_three_lengths(programs):
    need("SVE")

    def run(step, *more):
        source = programs.write("l.c", BY_LENGTH.replace("STEP", step))
        flags = kernel(programs, "floor", source=str(source), entry="k")
        manifest_file = programs.folder / "kernel.yaml"
        manifest_file.write_text(manifest_file.read_text().replace(": CPU", ": SVE"))
        return programs.validation(*flags, "--case=Floor@Shape=40", *more)

    assert run("svcntw()").only()["vector_bits"] == [128, 256, 512]
    outcome = run("8")
    assert outcome.only()["vector_bits"] == [128] and "with 128-bit vectors" in outcome.out
    assert_fails_again(programs, outcome)
    assert run("8", "--vector-bits=256,2048").only()["vector_bits"] == [256, 2048]
    assert "takes powers of two" in run("8", "--vector-bits=100").err


def test_sampling_is_only_on_request_and_every_output_says_so(programs):
    files = {"junit": "sampled", "csv": "sampled", "gbench": "sampled", "html": "sampled"}
    flags = ["--case=GEMM@M=1100:N=1100:K=1100", "--filter=^(AVX2|NEON)/GEMM/default"]
    flags += [f"--{kind}-file=out.{kind}" for kind in files]
    outcome = programs.benchmark(*flags, "--sample", "--iterations=1")
    (timed,) = outcome.with_status("passed").values()
    assert timed["sampled"] and "sampled" in outcome.out
    for kind, words in files.items():
        assert words in (programs.folder / f"out.{kind}").read_text(), kind
