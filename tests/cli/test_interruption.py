"""Ctrl-C, kills, the journal and --resume."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import BUILD, WORKER
from manifests import FLOOR, assert_refused, manifest

# It hangs on the sixth case for as long as the file `hang` is there, and logs each case it sees.
SOURCE = """#include <math.h>
#include <stdio.h>
#include <unistd.h>
void round_down(float *dst, const float *src, int count) {
    FILE *log = fopen("seen", "a");
    fprintf(log, "%d %d\\n", count, getpid());
    fclose(log);
    while (count == 6 && access("hang", F_OK) == 0)
        usleep(1000);
    for (int i = 0; i < count; i++)
        dst[i] = floorf(src[i]);
}
"""
FLAGS = [f"--worker={WORKER}", "--kernel=k.yaml", "--filter=/mine", "--case=Floor@Shape=1..9"]
FLAGS += ["--seed=random", "--timeout=500", "--json-file=r.json", "--csv-file=r.csv"]


def seen(programs):
    path = programs.folder / "seen"
    lines = path.read_text().split("\n")[:-1] if path.exists() else []
    return [tuple(map(int, line.split())) for line in lines]


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split(") ")[1][0] != "Z"
    except OSError:
        return False


def stop_at_the_sixth_case(programs, program, number):
    programs.write("k.c", SOURCE)
    programs.write("k.yaml", manifest(FLOOR))
    programs.write("hang", "")
    runner = subprocess.Popen(
        [BUILD / program, *FLAGS],
        cwd=programs.folder,
        env={**os.environ, "ASSAY_CACHE": str(programs.cache)},
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_for(lambda: any(count == 6 for count, _ in seen(programs)))
    runner.send_signal(number)
    assert runner.wait() == -number
    wait_for(lambda: not is_running(seen(programs)[-1][1]))
    for name in ("hang", "seen"):
        (programs.folder / name).unlink()


def results(programs):
    return json.loads((programs.folder / "r.json").read_text())


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_writes_whole_files_that_say_so(programs, number):
    stop_at_the_sixth_case(programs, "assay-validation", number)
    partial = results(programs)
    assert (partial["partial"], len(partial["tests"])) == (True, 5)
    assert "interrupted after 5 of 9 results" in partial["errors"][0]
    assert (programs.folder / "r.csv").read_text().splitlines()[-1].startswith("partial,")
    assert programs.run("assay-validation", *FLAGS, "--resume").status == 0
    whole = results(programs)
    assert ("partial" in whole, len(whole["tests"]), whole["Seed"]) == (False, 9, partial["Seed"])


@pytest.mark.parametrize("program", ["assay-validation", "assay-benchmark"])
def test_after_a_kill_resume_runs_only_what_is_left(programs, program):
    stop_at_the_sixth_case(programs, program, signal.SIGKILL)
    journal = programs.folder / "r.json.journal"
    with journal.open("a") as file:
        file.write('{"a line that the kill cut sh')
    assert_refused(programs.run(program, *FLAGS, "--resume", "--threads=2"), "is of another run")
    assert programs.run(program, "--resume", *FLAGS).status == 0
    assert {count for count, _ in seen(programs)} == {6, 7, 8, 9}
    assert [test["status"] for test in results(programs)["tests"].values()] == ["passed"] * 9
    assert not journal.exists()


def test_a_fresh_run_sets_an_unfinished_one_aside(programs):
    stop_at_the_sixth_case(programs, "assay-validation", signal.SIGKILL)
    journal = (programs.folder / "r.json.journal").read_text()
    assert "starts afresh" in programs.run("assay-validation", *FLAGS).err
    assert (programs.folder / "r.json.journal~").read_text() == journal
    assert {count for count, _ in seen(programs)} == set(range(1, 10))


def test_resume_needs_a_results_file(programs):
    assert_refused(programs.run("assay-validation", "--resume"), "--json-file")


def test_a_full_disk_is_an_error(programs):
    outcome = programs.run("assay-validation", "--case=Floor@Shape=3", "--json-file=/dev/full")
    assert_refused(outcome, "No space left")
