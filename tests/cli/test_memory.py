"""The programs within a limit on memory. Sanitizers cannot run within one."""

import json
import os
import resource
import subprocess

import pytest
from conftest import BUILD, WORKER
from networks import HOST

MIB = 1 << 20


def run_within(programs, mebibytes, program, *args):
    """A worker inherits the limit, unless worker_within() gives it another."""

    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (mebibytes * MIB, resource.RLIM_INFINITY))

    return subprocess.run(
        [BUILD / program, *args],
        cwd=programs.folder,
        env={**os.environ, "ASSAY_CACHE": str(programs.cache)},
        preexec_fn=limit,
        capture_output=True,
        text=True,
        timeout=600,
        check=False,
    )


def worker_within(mebibytes):
    return f"--worker=ulimit -S -d {mebibytes * 1024 if mebibytes else 'unlimited'}; {WORKER}"


@pytest.mark.parametrize("flag", ["--list-tests", "--jobs=2"])
def test_a_folder_need_not_fit_in_memory(programs, flag):
    first = programs.write("images/0.pgm", "P5 1000 1000 255\n" + "a" * 1000 * 1000)
    for i in range(1, 100):
        os.link(first, first.with_name(f"{i}.pgm"))
    flags = (worker_within(None), "--case=BitwiseNot", f"--filter=^{HOST}/.*-9", flag, "images")
    done = run_within(programs, 64, "assay-validation", *flags, "--log-level=all")
    assert done.returncode == 0 and "Custom-99.pgm" in done.stdout, done.stderr


def test_results_that_do_not_fit_say_so(programs):
    results = {"format": 1, "tests": {"a": {"samples_ns": [1.5] * 2000000}}}
    programs.write("r.json", json.dumps(results))
    done = run_within(programs, 48, "assay", "report", "r.json", "-o", "r.html")
    assert (done.returncode, done.stderr) == (2, "assay: out of memory\n")


def test_a_table_that_does_not_fit_says_so(programs):
    programs.write("t.csv", "1.5,2,3\n" * 1000000)
    arguments = ("run", "Copy", "src=t.csv", "dst=out.npy", worker_within(None))
    done = run_within(programs, 48, "assay", *arguments)
    assert (done.returncode, done.stderr) == (2, "assay: out of memory\n")


@pytest.mark.parametrize("case", ["Floor@Shape=9000x9000", "HOGDescriptor@Shape=8000x8000"])
def test_the_result_says_that_a_worker_ran_out(programs, case):
    outcome = programs.validation(worker_within(300), f"--case={case}", f"--filter=^{HOST}/")
    result = outcome.only()
    assert outcome.status != 0
    assert "out of memory" in result.get("reason", "") + "".join(result.get("errors", []))
