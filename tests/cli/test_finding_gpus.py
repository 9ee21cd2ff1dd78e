"""A GPU is found however its driver offers it, and one that cannot be used is never hidden."""

import pytest
from manifests import FLOOR_CASE, assert_passes
from mock_drivers import device_line, mocked, need_software

RENDER, CARD, MALI = "/dev/dri/renderD128", "/dev/dri/card1", "/dev/mali0"
BOARD = f"{RENDER} {CARD} {MALI}"


def run_floor(programs, backend, *flags, **orders):
    need_software(programs, backend)
    worker = mocked(programs, "displays", **orders)
    outcome = programs.validation(worker, FLOOR_CASE, f"--filter=^{backend}/", *flags)
    assert_passes(outcome)
    return outcome, outcome.results["machine"]["devices"][backend]


@pytest.mark.parametrize(
    "traits",
    ["gbm", "gbm no_devices", "gbm no_devices no_platforms", "default", "default no_platforms"],
)
def test_gpu_is_found_and_preferred(programs, traits):
    outcome, device = run_floor(programs, "GLES", traits=traits, nodes=BOARD)
    assert (device["name"], device["kind"]) == ("Mock GPU", "GPU")
    assert "runs on the CPU" not in outcome.err


def test_each_device_is_listed_once(programs):
    need_software(programs, "GLES")
    worker = mocked(programs, "displays", traits="gbm", nodes=BOARD)
    listed = programs.assay("devices", worker).out
    assert "--device=0  llvmpipe" in listed and "--device=1  Mock GPU" in listed
    assert "--device=2" not in listed


@pytest.mark.parametrize(("backend", "api"), [("GLES", "GLES"), ("CL", "OpenCL")])
def test_gpu_without_a_driver_is_named(programs, backend, api):
    outcome, device = run_floor(programs, backend, nodes=RENDER)
    assert f"{RENDER} has no {api} driver" in device["unused_gpus"]
    assert outcome.err.count(f"{backend} runs on the CPU") == 1
    assert device["unused_gpus"] in outcome.err


def test_gpu_that_may_not_be_opened_is_named(programs):
    outcome, _ = run_floor(programs, "GLES", traits="gbm", nodes=BOARD, forbidden=BOARD)
    assert f"{MALI} cannot be opened: Permission denied, so join the group" in outcome.err


def test_absent_backend_names_the_gpu_too(programs):
    need_software(programs, "GLES")
    worker = mocked(programs, "displays", traits="no_devices", nodes=MALI, forbidden=MALI)
    line = device_line(programs.assay("devices", worker), "GLES")
    assert f"absent: no GLES driver offers a device; {MALI} cannot be opened" in line


@pytest.mark.parametrize(("nodes", "flags"), [("", []), (CARD, []), (BOARD, ["--device=llvmpipe"])])
def test_software_draws_no_warning_if_it_is_alone_or_chosen(programs, nodes, flags):
    outcome, device = run_floor(programs, "GLES", *flags, nodes=nodes)
    assert device["kind"] == "software" and "unused_gpus" not in device
    assert "runs on the CPU" not in outcome.err
