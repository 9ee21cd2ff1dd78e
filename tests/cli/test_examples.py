"""The manifests in examples/. test_plugins.py runs the example plug-in."""

import pytest
from conftest import ROOT
from manifests import assert_fails, assert_passes, need


def validate(programs, example, variant):
    return programs.validation(f"--kernel={ROOT}/examples/{example}", f"--filter=/{variant}/")


@pytest.mark.parametrize(
    ("backend", "example", "variant"),
    [
        ("CPU", "c/sgemm.yaml", "blas"),
        ("CL", "opencl/sobel.yaml", "sampled"),
        ("GLES", "gles/transpose.yaml", "shared"),
    ],
)
def test_an_example_passes(programs, backend, example, variant):
    need(backend)
    assert_passes(validate(programs, example, variant))


def test_the_tail_bug_is_found_and_one_edit_mends_it(programs):
    need("NEON")
    assert_fails(validate(programs, "neon/floor.yaml", "unrolled"), "never written")
    source = (ROOT / "examples/neon/floor.c").read_text()
    programs.write("floor.c", source.replace("count - 1", "count"))
    programs.write("floor.yaml", (ROOT / "examples/neon/floor.yaml").read_text())
    assert_passes(programs.validation("--kernel=floor.yaml", "--filter=/unrolled/"))
