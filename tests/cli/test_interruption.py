"""Ctrl-C, kills, the journal and --resume."""

import json
import os
import re
import resource
import signal
import subprocess
from xml.etree import ElementTree

import pytest
from conftest import BUILD, WORKER
from manifests import FLOOR, assert_refused, manifest
from processes import is_running, wait_for

# It hangs on the sixth case for as long as the file `hang` is there, and logs each case it sees.
# With the file `fail`, it is wrong from that case on.
SOURCE = """#include <math.h>
#include <stdio.h>
#include <unistd.h>
void round_down(float *dst, const float *src, int count) {
    FILE *log = fopen("seen", "a");
    fprintf(log, "%d %d\\n", count, getpid());
    fclose(log);
    while (count == 6 && access("hang", F_OK) == 0)
        usleep(1000);
    for (int i = 0; i < count && (count < 6 || access("fail", F_OK) != 0); i++)
        dst[i] = floorf(src[i]);
}
"""
FLAGS = [f"--worker={WORKER}", "--kernel=k.yaml", "--filter=/mine", "--case=Floor@Shape=1..9"]
FLAGS += ["--seed=random", "--timeout=500", "--json-file=r.json", "--csv-file=r.csv"]
FLAGS += ["--junit-file=r.xml", "--html-file=r.html", "--pretty-file=r.txt"]


def seen(programs):
    path = programs.folder / "seen"
    lines = path.read_text().split("\n")[:-1] if path.exists() else []
    return [tuple(map(int, line.split())) for line in lines]


def start(programs, program, flags, prepare):
    return subprocess.Popen(
        [BUILD / program, *flags],
        cwd=programs.folder,
        env={**os.environ, "ASSAY_CACHE": str(programs.cache)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        preexec_fn=prepare,
    )


def stop_at_the_sixth_case(programs, program, number, *flags, is_ready=lambda: True):
    programs.write("k.c", SOURCE)
    programs.write("k.yaml", manifest(FLOOR))
    programs.write("hang", "")
    runner = start(
        programs, program, [*FLAGS, *flags], lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    wait_for(lambda: any(count == 6 for count, _ in seen(programs)) and is_ready())
    runner.send_signal(number)
    # `timeout` sends its signal more than once.
    while number == signal.SIGTERM and runner.poll() is None:
        runner.send_signal(number)
    assert runner.wait() == -number
    wait_for(lambda: not any(is_running(pid) for pid in {pid for _, pid in seen(programs)}))
    assert not list(programs.folder.glob("*.part"))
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
    assert "interrupted" in ElementTree.parse(programs.folder / "r.xml").find(".//failure").text
    assert '"partial":true' in (programs.folder / "r.html").read_text()
    assert "are partial" in (programs.folder / "r.txt").read_text()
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


def test_resume_keeps_the_roofline_of_a_device_that_has_no_case_left(programs):
    stop_at_the_sixth_case(programs, "assay-benchmark", signal.SIGINT, "--iterations=8")
    programs.write("fail", "")
    assert programs.run("assay-benchmark", "--resume", *FLAGS, "--iterations=8").status == 1
    whole = results(programs)
    devices = {test["roofline"]["device"] for test in whole["tests"].values() if "roofline" in test}
    assert set(whole["machine"]["limits"]) == devices == {"CPU"}


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("k.c", "floorf(src[i])", "count < 3 ? 7 : floorf(src[i])"), ("k.yaml", "src.count", "1")],
)
def test_resume_keeps_no_verdict_of_an_edited_kernel(programs, name, old, new):
    stop_at_the_sixth_case(programs, "assay-validation", signal.SIGKILL)
    programs.write(name, (programs.folder / name).read_text().replace(old, new))
    outcome = programs.run("assay-validation", *FLAGS, "--resume")
    assert outcome.status == 1 and "5 of the journal's results were taken again" in outcome.err
    assert list(results(programs)["tests"].values())[1]["status"] == "failed"


def test_resume_keeps_only_the_images_that_are_unchanged(programs):
    for name in "abc":
        programs.write(f"photos/{name}.pgm", "P2 2 2 255 1 2 3 4")
    flags = [f"--worker={WORKER}", "--case=Copy", "--filter=^CPU/", "--json-file=r.json", "photos"]
    # A file that cannot be written leaves the journal whole.
    assert programs.run("assay-benchmark", *flags, "--csv-file=/dev/full").status == 2
    before = results(programs)["tests"]
    programs.write("photos/b.pgm", "P2 2 2 255 1 2 3 5")
    outcome = programs.run("assay-benchmark", *flags, "--csv-file=/dev/full", "--resume")
    after = results(programs)["tests"]
    assert [before[name] == after[name] for name in before] == [True, False, True], outcome.err


def test_cases_that_overtake_a_slow_one_are_kept_too(programs):
    journal = programs.folder / "r.json.journal"

    def has_the_rest():
        return journal.exists() and journal.read_text().count("\n") == 1 + 8

    flags = ("assay-validation", signal.SIGTERM, "--jobs=2")
    stop_at_the_sixth_case(programs, *flags, is_ready=has_the_rest)
    assert programs.run("assay-validation", *FLAGS, "--jobs=2", "--resume").status == 0
    assert ({count for count, _ in seen(programs)}, len(results(programs)["tests"])) == ({6}, 9)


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


@pytest.mark.parametrize(("room", "victim"), [(2000, "r.json.journal"), (20000, "r.html")])
def test_a_disk_that_fills_costs_no_earlier_file_and_no_result(programs, room, victim):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    flags = [f"--worker={WORKER}", "--case=Floor@Shape=1..9", "--filter=^CPU", "--iterations=1"]
    flags += ["--json-file=r.json", "--html-file=r.html"]
    page = programs.write("r.html", "the earlier page")
    runner = start(programs, "assay-benchmark", flags, limit_files)
    assert f"{victim}: File too large" in runner.communicate()[1].decode()
    assert (runner.returncode, page.read_text()) == (2, "the earlier page")
    assert not list(programs.folder.glob("*.part"))
    resumed = programs.run("assay-benchmark", *flags, "--resume")
    assert (resumed.status, len(results(programs)["tests"])) == (0, 9)
    assert re.search(r"[1-9] results are kept", resumed.err)
