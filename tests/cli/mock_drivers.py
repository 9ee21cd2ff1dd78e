"""Runs a worker over one of the mock drivers of tests/mobile."""

import shlex

import pytest
from broken import plugin
from conftest import ROOT, WORKER
from manifests import need


def mocked(programs, driver, **orders):
    """Returns the flag for such a worker. The head of the driver's source lists its orders."""
    library = plugin(programs, ROOT / f"tests/mobile/mock_{driver}.c", "-D_GNU_SOURCE")
    settings = [f"MOCK_{key.upper()}={value}" for key, value in orders.items()]
    # With fewer threads, llvmpipe would run shaders on the worker's own.
    command = ["env", f"LD_PRELOAD={library}", "LP_NUM_THREADS=2", *settings, str(WORKER)]
    return f"--worker={shlex.join(command)}"


def device_line(outcome, backend):
    (line,) = (line for line in outcome.out.splitlines() if line.startswith(f"{backend} "))
    return line


def need_software(programs, backend):
    need(backend)
    if "(software)" not in device_line(programs.assay("devices", f"--worker={WORKER}"), backend):
        pytest.skip("the mock needs a machine without a GPU")


def skip_reasons(outcome):
    """Every test must have been skipped."""
    assert outcome.tests == outcome.with_status("skipped"), outcome.out + outcome.err
    return "\n".join(test["reason"] for test in outcome.tests.values())
