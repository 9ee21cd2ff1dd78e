"""The manifests and the workflow in examples/. test_plugins.py runs the example plug-in."""

import re

import pytest
from conftest import ROOT
from manifests import FLOOR, FLOOR_C, assert_fails, assert_passes, manifest, need, on_x86


def validate(programs, example, variant):
    return programs.validation(f"--kernel={ROOT}/examples/{example}", f"--filter=/{variant}/")


@pytest.mark.parametrize(
    ("backend", "example", "variant"),
    [
        ("CPU", "c/sgemm.yaml", "blas"),
        ("CPU", "packed/gemm.yaml", "packed"),
        ("CL", "opencl/sobel.yaml", "sampled"),
        ("CL", "opencl/blur.yaml", "separable"),
        ("GLES", "gles/transpose.yaml", "shared"),
        ("GLES", "gles/leaky_relu.yaml", "texture"),
        ("Vulkan", "vulkan/softmax.yaml", "subgroups"),
        ("CUDA", "cuda/gemm.yaml", "tiles"),
        ("CUDA", "cuda/gemm.yaml", "tiles_from_host"),
    ],
)
def test_an_example_passes(programs, backend, example, variant):
    need(backend)
    outcome = validate(programs, example, variant)
    assert outcome.status == 0 and len(outcome.with_status("passed")) > 100, outcome.out
    # A 3D texture is at most 2,048 texels each way on llvmpipe, which some blocks exceed.
    too_large = ("Long", "Blocks") if variant == "texture" else ("Long",)
    for test in outcome.with_status("skipped").values():
        assert test["suite"] in too_large, outcome.out
        assert re.search("images are at most|work-groups in a row", test["reason"])


def test_the_tail_bug_is_found_and_one_edit_mends_it(programs):
    need("NEON")
    assert_fails(validate(programs, "neon/floor.yaml", "unrolled"), "never written")
    source = (ROOT / "examples/neon/floor.c").read_text()
    programs.write("floor.c", source.replace("count - 1", "count"))
    programs.write("floor.yaml", (ROOT / "examples/neon/floor.yaml").read_text())
    assert_passes(programs.validation("--kernel=floor.yaml", "--filter=/unrolled/"))


@on_x86
@pytest.mark.nightly
@pytest.mark.parametrize(("level", "status"), [("-O2", 0), ("-O0", 1)])
def test_the_workflow_fails_a_slower_kernel_and_leaves_a_report(programs, level, status):
    """Emulated kernels are compared by their instruction counts, which no load can change."""
    workflow = (ROOT / "examples/github-gate.yml").read_text()
    flags = re.search(r"(?s)tools/bench (.*?)- uses", workflow)[1].split()
    for folder, optimisation in (("old", "-O2"), ("new", level)):
        programs.write(f"{folder}/k.c", FLOOR_C)
        text = manifest(FLOOR, backend="NEON", flags=optimisation)
        programs.write(f"{folder}/kernels.yaml", text)
    outcome = programs.benchmark(*flags)
    assert outcome.status == status, outcome.err
    assert ("regression: NEON/Floor/mine/" in outcome.err) == (status == 1)
    assert "NEON/Floor/mine/" in (programs.folder / workflow.split()[-1]).read_text()
