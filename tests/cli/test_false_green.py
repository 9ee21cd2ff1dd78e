"""Runs and gates that must not pass, and must not lose what did."""

import csv
import json
import statistics
from xml.etree import ElementTree

import pytest
from conftest import WORKER
from manifests import (
    FLOOR,
    FLOOR_C,
    FLOOR_CASE,
    assert_refused,
    check,
    manifest,
    need,
    on_x86,
)
from plugins import build_floor_plugin

OWN_WORKER = f"--worker={WORKER}"
FILES = ("--csv-file=r.csv", "--junit-file=r.xml", "--gbench-file=r.gb", "--html-file=r.html")
NARROW = manifest(FLOOR, variant="narrow", requires="DataType == F32 and src.width == 5")


def assert_stands_in_every_file(programs, outcome, words):
    def text(name):
        return (programs.folder / name).read_text()

    assert words in outcome.err and words in " ".join(outcome.results["errors"])
    last_row = list(csv.DictReader(text("r.csv").splitlines()))[-1]
    assert last_row["status"] == "failed" and words in last_row["error"]
    assert words in ElementTree.fromstring(text("r.xml")).findall(".//failure")[-1].text
    assert words in json.loads(text("r.gb"))["benchmarks"][-1]["error_message"]
    assert words in text("r.html")


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_late_crash_stands_in_every_file(programs, jobs):
    ending = "static int has_run;\n__attribute__((destructor)) static void end(void) {\n"
    ending += "    if (has_run) __builtin_trap();\n}\n"
    programs.write("k.c", ending + FLOOR_C.replace("{", "{ has_run = 1;", 1))
    flags = ("--case=Floor@Shape=3,4", f"--jobs={jobs}", "--shard=1/1", OWN_WORKER, *FILES)
    outcome = check(programs, manifest(FLOOR), *flags)
    assert (outcome.status, len(outcome.with_status("passed"))) == (1, 2)
    assert_stands_in_every_file(programs, outcome, "after its last request")
    assert programs.assay("merge", "last-results.json", "-o", "all.json").status == 1


@pytest.mark.parametrize(
    ("flags", "status"),
    [
        ((), 2),
        (("--filter=Shape=",), 2),
        (("--filter=^CPU/",), 2),
        (("--filter=mine",), 0),
        (("--filter=/mine/",), 0),
        (("--filter-id=0",), 0),
        (("--case=Floor@Shape=5", "--shard=1/2", "--filter=^CPU/"), 0),
        (("--case=Floor@Shape=5", "--filter=Shape=27"), 0),
    ],
    ids=str,
)
def test_a_kernel_that_no_case_reached_is_an_error_unless_left_out(programs, flags, status):
    programs.write("k.c", FLOOR_C)
    programs.write("k.yaml", manifest(FLOOR) + "---\n" + NARROW)
    outcome = programs.validation("--kernel=k.yaml", FLOOR_CASE, OWN_WORKER, *flags, *FILES)
    assert outcome.status == status and outcome.with_status("passed")
    if status:
        assert_stands_in_every_file(programs, outcome, "no case reached CPU/Floor/narrow")


@pytest.mark.parametrize("program", ["assay-validation", "assay-benchmark"])
@pytest.mark.parametrize(
    "keys",
    [
        {"backend": "CL", "source": "bad.cl", "global": "[1]"},
        {"backend": "GLES", "source": "bad.comp", "global": "[1]", "entry": None, "args": None}
        | {"buffers": "{0: dst}"},
        {"backend": "CPU", "source": "bad.c"},
    ],
    ids=lambda keys: keys["backend"],
)
def test_a_kernel_that_does_not_compile_costs_no_other_its_results(programs, program, keys):
    need(keys["backend"])
    programs.write("k.c", FLOOR_C)
    programs.write(keys["source"], "void main() { vendor_type x; }\n")
    programs.write("k.yaml", manifest(FLOOR, variant="mine2", **keys) + "---\n" + manifest(FLOOR))
    flags = ("--kernel=k.yaml", "--filter=/mine", "--case=Floor@Shape=3,4", "--iterations=1")
    outcome = programs.with_results(program, *flags, OWN_WORKER)
    assert_refused(outcome, "does not compile")
    assert outcome.err.count("does not compile") == 1
    statuses = {(test["variant"], test["status"]) for test in outcome.tests.values()}
    assert (len(outcome.tests), statuses) == (4, {("mine", "passed"), ("mine2", "failed")})


@on_x86
@pytest.mark.parametrize(("older", "status"), [("quick.so", 1), ("slow.so", 0)])
def test_the_gate_takes_an_older_plugin(programs, older, status):
    neon = {"compiler": "aarch64-linux-gnu-gcc", "backend": "NEON"}  # counted, and so not timed
    build_floor_plugin(programs, "quick.so", "__builtin_floorf(value)", **neon)
    build_floor_plugin(programs, "slow.so", "__builtin_floorf(value)", "-O0", **neon)
    flags = (FLOOR_CASE, "--plugin=slow.so", "--filter=/mine/", "--fail-slower=3")
    outcome = programs.benchmark(*flags, f"--baseline-plugin={older}")
    assert outcome.status == status
    assert ("both sides are the same code" in outcome.out) == (status == 0)


@pytest.mark.parametrize(
    "flags",
    [
        ("--plugin=p.so", f"--baseline-worker={WORKER}", "--filter=/mine/"),
        (f"--baseline-worker={WORKER}", "--filter=^(AVX2|NEON)/"),
        ("--kernel=k.yaml", "--baseline-kernel=old/k.yaml", "--filter=/mine/"),
    ],
)
def test_a_gate_says_when_both_sides_are_the_same_code(programs, flags):
    build_floor_plugin(programs, "p.so", "__builtin_floorf(value)")
    for folder in (".", "old"):
        programs.write(f"{folder}/k.c", FLOOR_C)
        programs.write(f"{folder}/k.yaml", manifest(FLOOR))
    outcome = programs.benchmark(FLOOR_CASE, OWN_WORKER, *flags, "--iterations=2")
    assert "both sides are the same code in 1 of the 1" in outcome.out
    assert outcome.only()["same_code"]


def test_close_rivals_are_timed_in_many_processes(programs):
    programs.write("k.c", FLOOR_C)
    for folder in (".", "old"):
        programs.write(f"{folder}/k.yaml", manifest(FLOOR, source=programs.folder / "k.c"))
    flags = ("--kernel=k.yaml", "--baseline-kernel=old/k.yaml", "--filter=/mine/", FLOOR_CASE)
    worker = f"--worker=echo >>starts; exec {WORKER}"
    assert programs.benchmark(*flags, worker, "--iterations=20").status == 0
    assert (programs.folder / "starts").read_text().count("\n") >= 20


def compare(programs, older, newer, *flags):
    """Each run is a list of samples, a yardstick's fastest and median times, and any other keys."""
    for name, (samples, yardstick, keys) in {"old.json": older, "new.json": newer}.items():
        result = {
            "status": "passed",
            "time_ns": dict.fromkeys(("low", "median", "high"), statistics.median(samples)),
            "samples_ns": samples,
            "yardsticks": {"scalar": dict(zip(("fastest", "median"), yardstick, strict=True))},
        }
        programs.write(name, json.dumps({"format": 1, "tests": {"a": result}, **keys}))
    return programs.assay("compare", "old.json", "new.json", *flags)


STEADY = ([100] * 30, (100, 100))


@pytest.mark.parametrize(
    ("samples", "yardstick", "status", "words"),
    [
        ([115] * 30, (100, 100), 1, "regression: a: +15.0% time"),
        ([115] * 30, (80, 80), 1, "regression: a"),
        ([122] * 30, (106, 110), 1, "regression: a: +22.0% best time"),
        ([100] + [150] * 29, (100, 100), 1, "regression: a: +50.0% time"),
        ([107] * 30, (107, 107), 0, "cannot tell: a"),
        ([160] * 30, (130, 130), 0, "cannot tell: a"),
        ([160] * 30, (100, 130), 0, "cannot tell: a"),
        ([100] * 30, (80, 80), 0, "cannot tell: a"),
        ([300] * 30, (130, 130), 1, "regression: a"),
        ([80] * 30, (100, 100), 0, "faster: a"),
    ],
)
def test_compare_allows_for_the_machines_drift(programs, samples, yardstick, status, words):
    outcome = compare(programs, (*STEADY, {}), (samples, yardstick, {}), "--fail-slower=5")
    assert outcome.status == status and words in outcome.out


def test_saved_times_have_yardsticks(programs):
    need("CL")
    flags = (FLOOR_CASE, OWN_WORKER, "--filter=^(AVX2|NEON|CL)/", "--iterations=2")
    host, device = (test["yardsticks"] for test in programs.benchmark(*flags).tests.values())
    assert host.keys() >= {"scalar", "memory"} and device.keys() == {"device"}


@pytest.mark.parametrize(
    ("older", "newer", "status", "words"),
    [
        ({}, {"partial": True}, 2, "new.json is partial"),
        ({"partial": True}, {}, 2, "old.json is partial"),
        ({}, {"shard": "1/2"}, 2, "only shard 1/2"),
        ({"shard": "1/2"}, {"shard": "1/2"}, 0, "1 compared"),
        ({}, {"errors": ["CL is required"]}, 1, "new.json: CL is required"),
        ({}, {"errors": ["regression: a: +9%"]}, 0, "1 compared"),
    ],
    ids=str,
)
def test_a_gate_needs_two_whole_runs(programs, older, newer, status, words):
    outcome = compare(programs, (*STEADY, older), (*STEADY, newer), "--fail-slower=5")
    assert outcome.status == status and words in outcome.out
    reported = compare(programs, (*STEADY, older), (*STEADY, newer))
    assert reported.status == 0 and words in reported.out


def test_a_run_that_stops_on_an_error_is_partial(programs):
    programs.write("k.c", FLOOR_C.replace("floorf", "ceilf"))
    flags = ("--case=Floor@Shape=3,4", "--stop-on-error", OWN_WORKER)
    assert check(programs, manifest(FLOOR), *flags).results["partial"]


def test_a_gate_lists_a_case_that_the_newer_kernel_dropped(programs):
    programs.write("k.c", FLOOR_C)
    programs.write("old.yaml", manifest(FLOOR))
    programs.write("k.yaml", manifest(FLOOR, requires="DataType == F32 and src.width < 4"))
    flags = ("--kernel=k.yaml", "--baseline-kernel=old.yaml", "--filter=/mine/", OWN_WORKER)
    outcome = programs.benchmark(*flags, "--case=Floor@Shape=3,4", "--iterations=1")
    assert outcome.results["departed"] == ["CPU/Floor/mine/Custom@Shape=4x1:DataType=F32"]


def test_compare_does_not_pair_cold_caches_with_warm(programs):
    for cache in ("warm", "cold"):
        flags = (FLOOR_CASE, OWN_WORKER, "--filter=^(AVX2|NEON)/", "--iterations=1")
        programs.run("assay-benchmark", *flags, f"--cache={cache}", f"--json-file={cache}.json")
    outcome = programs.assay("compare", "warm.json", "cold.json", "--fail-slower=5")
    assert outcome.status == 2 and "not measured alike" in outcome.out
