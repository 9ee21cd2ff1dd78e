"""A roofline that is beaten or damaged is measured again. No time here has to be near any other."""

import json

import pytest
from conftest import WORKER, Programs
from networks import HOST

HUGE, TINY = 1e9, 1e-9  # limits that no kernel can reach, and that every kernel beats


def run(programs, case="GEMM@M=32:N=32:K=32"):
    flags = (f"--worker={WORKER}", f"--filter=^{HOST}/.*/default/", "--iterations=1")
    outcome = programs.benchmark(f"--case={case}", *flags)
    assert outcome.status == 0, outcome.err
    return outcome


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    folder = tmp_path_factory.mktemp("roofline")
    run(Programs(folder, folder / "cache"))
    (path,) = folder.glob("cache/roofline-*.json")
    return path.name, [step["bytes"] for step in json.loads(path.read_text())["bandwidth"]]


def limits(sizes, gflops=HUGE, gbps=HUGE):
    return {"gflops": gflops, "bandwidth": [{"bytes": size, "gbps": gbps} for size in sizes]}


def run_with(folder, name, text):
    """Returns the run, and what its cache then holds."""
    programs = Programs(folder, folder / "cache")
    path = programs.write(f"cache/{name}", text)
    outcome = run(programs)
    kept = json.loads(path.read_text())
    assert outcome.results["machine"]["limits"]["CPU"] == kept
    return outcome, kept


def test_a_limit_that_holds_is_kept(tmp_path, measured):
    name, sizes = measured
    assert run_with(tmp_path, name, json.dumps(limits(sizes)))[1] == limits(sizes)


@pytest.mark.parametrize("low", ["gflops", "gbps"])
def test_a_limit_that_is_beaten_is_raised_in_the_same_run(tmp_path, measured, low):
    name, sizes = measured
    outcome, kept = run_with(tmp_path, name, json.dumps(limits(sizes, **{low: TINY})))
    values = {"gflops": kept["gflops"], "gbps": min(step["gbps"] for step in kept["bandwidth"])}
    assert TINY < values.pop(low) < HUGE
    assert list(values.values()) == [HUGE], "the better of two measurements stands"
    assert outcome.only()["roofline"]["share"] < 1e3


DAMAGE = {
    "cut short": lambda sizes: json.dumps(limits(sizes))[:100],
    "no peak": lambda sizes: json.dumps(limits(sizes, gflops=0)),
    "no bandwidth": lambda sizes: json.dumps(limits(sizes, gbps=0)),
    "sizes missing": lambda sizes: json.dumps(limits(sizes[:3])),
    "sizes disordered": lambda sizes: json.dumps(limits(sizes[::-1])),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_measured_again(tmp_path, measured, damage):
    name, sizes = measured
    _, kept = run_with(tmp_path, name, DAMAGE[damage](sizes))
    assert 0 < kept["gflops"] < HUGE
    assert [step["bytes"] for step in kept["bandwidth"]] == sizes
    assert all(0 < step["gbps"] < HUGE for step in kept["bandwidth"])
