"""Each way in which real kernels go wrong is caught by the default suites, and rightly named."""

import os
import re

import pytest
from broken import (
    FOLDER,
    OCLGRIND,
    assert_all_pass,
    causes,
    failures,
    in_small_suites,
    manifest,
    needs_oclgrind,
    plugged,
)
from manifests import need

ALL = "CPU CL GLES Vulkan CUDA"
GPUS = "CL GLES Vulkan CUDA"
IN_PLUGIN = ("staged", "flat")
RACE = "differs from run to run: a race"

# For each class: the source, its backends, the bug, and how every cause in the report must begin.
CLASSES = {
    "tail": [("gemm", ALL, "TAIL", "last column of dst never written$")],
    "odd geometry": [("sobel", ALL, "LOW_IMAGE", r"reads \d+ bytes past the end of src$")],
    "path chosen by size": [("gemm", ALL, "WIDE_PATH", "all of dst wrong$")],
    "reading past a buffer": [
        ("gemm", "CPU", "OVERREAD", "reads 4 bytes past the end of b$"),
        ("gemm", "CUDA", "OVERREAD", "crashed: the kernel reads or writes outside its memory"),
        ("gemm", "CPU", "UNDERREAD", "reads 8 bytes before the start of b$"),
        ("gemm", ALL, "NAN_TIMES_ZERO", "reads 4 bytes past the end of b$"),
        ("neon", "NEON", "OVERREAD", "reads (4|8|12) bytes past the end of src$"),
    ],
    "writing past a buffer": [
        ("gemm", ALL, "OVERWRITE", "writes 4 bytes past the end of dst$"),
        ("staged", "CPU", "SHORT_SCRATCH", "writes past the end of its scratch memory$"),
        ("flat", GPUS, "SHORT_SCRATCH", "writes past the end of its scratch memory$"),
    ],
    "stride or alignment assumed": [
        ("gemm", ALL, "STRIDE", "ignores or confuses the stride of a$"),
        ("gemm", ALL, "ALIGNMENT", "assumes the offset or the alignment of b$"),
        ("flat", "CPU", "STRIDE", "writes between the rows of dst"),
    ],
    "input modified": [("gemm", ALL, "INPUT_MODIFIED", "modifies its input c, first at x=0")],
    "assumed zero": [
        ("gemm", ALL, "ZERO_OUTPUT", "assumes that dst starts as zero$"),
        ("staged", "CPU", "ZERO_SCRATCH", "assumes that its scratch memory starts as zero$"),
    ],
    "stale state": [("flat", ALL, "STALE", "keeps stale state from an earlier call$")],
    "integer overflow": [("sobel", ALL, "NARROW_SUM", "overflows 16 bits: dx is off")],
    "rounding of halves": [("floor", ALL, "HALVES", "rounds or compares wrongly at ties$")],
    "range": [
        ("softmax", ALL, "NO_MAXIMUM", "overflows or leaves its range$"),
        ("softmax", ALL, "MAXIMUM_OF_ZERO", "overflows or leaves its range$"),
        ("floor", ALL, "NAN_LOST", "mishandles NaN or infinities$"),
    ],
    "precision lost": [("gemm", ALL, "PRECISION", "loses precision in dst|dst is slightly off")],
    "in place": [("softmax", ALL, "IN_PLACE", "does not work in place$")],
    "race": [  # OpenCL's is left to Oclgrind, below
        ("staged", "CPU", "SHARED_SCRATCH", "is wrong on several threads: a race"),
        ("floor", "GLES Vulkan CUDA", "NO_BARRIER", RACE),
    ],
    "launch refused": [
        ("gemm", "CPU", "REFUSAL", "all of dst never written$"),
        ("staged", "CPU", "REFUSAL", "the library returned an error$"),
    ],
    "parameter ignored": [("gemm", ALL, "NO_ALPHA", "ignores Alpha: ")],
    "registers not restored": [
        ("clobber", "CPU", "CLOBBER", "does not restore the callee-saved registers: (rbx|d8)$"),
        ("clobber", "NEON", "CLOBBER", "does not restore the callee-saved registers: d8$"),
        ("staged", "CPU", "ROUNDING_MODE", "does not restore the floating-point control"),
    ],
}

# What the report must also say of where a bug shows.
NOTES = {
    "PRECISION": "that is within the error_model tf32",
    "LOW_IMAGE": "passes with Shape.height=6, and fails with 5",
    "WIDE_PATH": "passes with N=200, and fails with 201",
    "NO_MAXIMUM": "seen with every input at its highest",
    "MAXIMUM_OF_ZERO": "seen with every input at its lowest",
}

BROKEN = [
    pytest.param(source, backend, bug, cause, id=f"{kind}-{source}-{backend}-{bug}")
    for kind, kernels in CLASSES.items()
    for source, backends, bug, cause in kernels
    for backend in backends.split()
]
SOUND = sorted({kernel.values[:2] for kernel in BROKEN})


def select(programs, source, backend, bug="NONE"):
    if backend == "CUDA":
        need(backend)
    if source in IN_PLUGIN:
        return plugged(programs, source, backend, bug)
    if source == "neon":
        return manifest(programs, "floor", backend, bug, source="neon.c")
    if source == "clobber":
        keys = {"source": "floor.c clobber.S", "entry": "floor_wrapper"}
        return manifest(programs, "floor", backend, bug, **keys)
    return manifest(programs, source, backend, bug)


def assert_caught(outcome, cause):
    assert outcome.status == 1, outcome.out + outcome.err
    assert causes(outcome), outcome.out
    # A race may happen to go the same way each time that one case is tried.
    enough = any if "a race" in cause else all
    assert enough(re.match(cause, found) for found in causes(outcome)), outcome.out
    assert all(found in outcome.out for found in causes(outcome))


@pytest.mark.parametrize(("source", "backend"), SOUND)
def test_source_passes_without_its_bugs(programs, source, backend):
    outcome = programs.validation(*select(programs, source, backend))
    assert outcome.status == 0, outcome.out + outcome.err
    for test in outcome.with_status("skipped").values():
        assert test["backend"] in GPUS and test["suite"] in ("Blocks", "Long")
        assert re.search("ends a shader's loops|(work-groups|blocks) in a row", test["reason"])


@pytest.mark.parametrize("backend", ["GLES", "Vulkan"])
def test_a_shader_loop_that_never_ends_fails_whether_or_not_the_driver_ends_it(programs, backend):
    def run(loop, *flags):
        text = (FOLDER / "floor.comp").read_text()
        start = f"shared uint rounds;\nvoid main() {{\nfor ({loop}) atomicAdd(rounds, 1u);"
        source = str(programs.write("e.comp", text.replace("void main() {", start)))
        kernel = manifest(programs, "floor", backend, source=source, include=FOLDER)
        return programs.validation(*kernel, "--case=Floor@Shape=5", "--device=llvmpipe", *flags)

    endless = "int j = 1; j != 0; j |= count"
    # The llvmpipe of Mesa 22 cuts a loop this long, and that of Mesa 25 does not.
    if run("int j = 0; j < 14000 * count && gl_LocalInvocationID.x == 0u; j++").status == 0:
        assert causes(run(endless, "--timeout=5")) == ["did not finish within 5 s"]
    else:
        assert causes(run(endless)) == ["has a loop that does not end"]


@pytest.mark.parametrize(("source", "backend", "bug", "cause"), BROKEN)
def test_bug_is_caught_and_named(programs, source, backend, bug, cause):
    outcome = programs.validation(
        "--jobs=1", *in_small_suites(select(programs, source, backend, bug))
    )
    assert_caught(outcome, cause)
    assert NOTES.get(bug, "") in outcome.out


def test_launch_that_is_not_whole_groups_is_refused(programs):
    kernel = manifest(programs, "gemm", "CL", **{"global": "[N, M]"})
    outcome = programs.validation(*kernel)
    assert_caught(outcome, "OpenCL refused the launch: CL_INVALID_WORK_GROUP_SIZE")


@needs_oclgrind
@pytest.mark.parametrize(
    ("source", "bug", "cause"),
    [
        ("floor", "NO_BARRIER", "Oclgrind reports: Read-write data race at local memory"),
        ("gemm", "OVERREAD", "Oclgrind reports: Invalid read of size 4"),
    ],
)
def test_oclgrind_sees_what_a_driver_hides(programs, source, bug, cause):
    def run(bug):
        kernel, _ = manifest(programs, source, "CL", bug)
        sample = "--filter=/tested/Small@(Shape=(1x1|7x7):|M=[127]:N=[15]:)"
        return programs.validation(kernel, sample, OCLGRIND)

    assert_all_pass(run("NONE"))
    outcome = run(bug)
    assert_caught(outcome, cause)
    assert re.search(rf"At line \d+ .*{source}\.cl", outcome.out)
    assert len(outcome.out.splitlines()) < 25


@pytest.mark.nightly
@pytest.mark.parametrize("backend", ALL.split())
def test_24_bit_index_is_caught_by_the_nightly_suites(programs, backend):
    def run(bug):
        return programs.validation("--mode=nightly", *select(programs, "floor", backend, bug))

    assert_all_pass(run("NONE"))
    outcome = run("SHORT_INDEX")
    assert_caught(outcome, r"last \d+ (rows|elements) of dst wrong$")
    assert [test["params"]["Shape"] for test in failures(outcome)] == ["4099x4097"]


@pytest.mark.tsan
@pytest.mark.skipif("ASSAY_TSAN_WORKER" not in os.environ, reason="ASSAY_TSAN_WORKER is not set")
def test_thread_sanitizer_sees_a_race_that_changes_no_result(programs):
    def run(bug):
        worker = os.path.abspath(os.environ["ASSAY_TSAN_WORKER"])
        kernel = plugged(programs, "staged", "CPU", bug, "-fsanitize=thread")
        return programs.validation(f"--worker={worker}", "--stop-on-error", *kernel)

    assert_all_pass(run("NONE"))
    assert_caught(
        run("SILENT_RACE"), r"crashed: ThreadSanitizer: data race .*plugin\.c.* floor_rows"
    )
