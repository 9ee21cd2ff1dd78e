"""What the tests of outside kernels share."""

import json
import platform
import subprocess
from functools import cache

import pytest
from conftest import BUILD

FLOOR_CASE = "--case=Floor@Shape=27x5"
GEMM_CASE = "--case=GEMM@M=5:N=7:K=9"
PLAIN_GEMM = "DataType == F32 and Alpha == 1 and Beta == 0 and Batches == 1"

FLOOR_C = """#include <math.h>
void round_down(float *dst, const float *src, int count) {
    for (int i = 0; i < count; i++)
        dst[i] = floorf(src[i]);
}
"""
FLOOR = {
    "operator": "Floor",
    "variant": "mine",
    "backend": "CPU",
    "source": "k.c",
    "entry": "round_down",
    "args": "[dst, src, src.count]",
    "requires": "DataType == F32",
}

on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an x86 host")


@cache
def can_run(backend):
    if backend == "CPU":
        return True
    command = [BUILD / "assay-validation", "--case=Floor@Shape=1", f"--filter=^{backend}/"]
    return subprocess.run([*command, f"--require={backend}"], capture_output=True).returncode == 0


def need(*backends):
    for backend in backends:
        if not can_run(backend):
            pytest.skip(f"needs {backend}")


def manifest(base, **changes):
    """A manifest's text, a key to a line. A value of None leaves its key out."""
    keys = {**base, **changes}
    return "".join(f"{key}: {value}\n" for key, value in keys.items() if value is not None)


def check(programs, text, *args, env=None, path="k.yaml"):
    """Validates the manifest's kernels, whose variants start with `mine`, and no others."""
    programs.write(path, text)
    return programs.validation(f"--kernel={path}", "--filter=/mine", *args, env=env)


def assert_passes(outcome, count=None):
    assert outcome.status == 0, outcome.out + outcome.err
    passed = outcome.with_status("passed")
    assert 0 < len(passed) == len(outcome.tests), outcome.out
    assert count in (None, len(passed)), list(passed)


def assert_fails(outcome, words=""):
    assert outcome.status == 1, outcome.out + outcome.err
    assert words in json.dumps([test["errors"] for test in outcome.tests.values()]), outcome.out


def assert_refused(outcome, *phrases):
    assert outcome.status == 2, outcome.out + outcome.err
    for phrase in phrases:
        assert phrase in outcome.err, outcome.err
