"""The files and logs that a run writes."""

import csv
import json
import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import WORKER, Programs

COMPARE = Path("/usr/share/benchmark/compare.py")
SAMPLES = 10  # the U test wants at least 9
FLOOR = ("--case=Floor@Shape=64x8", "--filter=^(CPU|NEON|AVX2)/")
FORMULA = '=SUM(1,"2")'

SOURCE = """
#include <math.h>
void right(int count, const float *src, float *dst) {
    for (int i = 0; i < count; i++)
        dst[i] = floorf(src[i]);
}
void wrong(int count, const float *src, float *dst) {
    for (int i = 0; i < count; i++)
        dst[i] = ceilf(src[i]);
}
"""
MANIFEST = """---
{{operator: Floor, variant: {0}, backend: CPU, source: floor.c, entry: {0},
  args: [src.count, src, dst], requires: DataType == F32}}
"""
DATASET = "{{operator: Floor, validation: {{{}: {{Shape: 64x8}}}}}}"
quoted = json.dumps  # YAML's double quotes are JSON's


@pytest.fixture(scope="module")
def written(tmp_path_factory, cache):
    """One benchmark, with a kernel that passes and one that fails, written in every format."""
    programs = Programs(tmp_path_factory.mktemp("formats"), cache)
    programs.write("floor.c", SOURCE)
    programs.write("floor.yaml", MANIFEST.format("right") + MANIFEST.format("wrong"))
    programs.write(
        "cases.yaml", f"{{operator: Floor, benchmark: {{'{FORMULA}': {{Shape: 64x8}}}}}}"
    )
    outcome = programs.benchmark(
        "--kernel=floor.yaml",
        "--dataset=cases.yaml",
        "--filter=^CPU/",
        f"--iterations={SAMPLES}",
        "--csv-file=run.csv",
        "--gbench-file=gbench.json",
        "--junit-file=run.xml",
    )
    assert outcome.status == 1, outcome.err
    return programs.folder, outcome


def of_variant(outcome, variant):
    (pair,) = [pair for pair in outcome.tests.items() if pair[1]["variant"] == variant]
    return pair


def test_json_describes_the_run(written):
    results = written[1].results
    expected = {"Seed": "1", "Iterations": "10", "Threads": "1", "Dataset mode": "PRECOMMIT"}
    assert results.items() >= (expected | {"format": 1}).items()
    assert results["Version"].startswith("Assay ")
    assert "--kernel=floor.yaml" in results["CommandLine"]
    assert results["machine"].keys() >= {"cpu", "devices", "compiler", "optimization", "limits"}


def test_json_describes_each_result(written):
    for name, test in written[1].tests.items():
        params = ":".join(f"{key}={value}" for key, value in test["params"].items())
        assert name == "{backend}/{operator}/{variant}/{suite}@".format(**test) + params
        assert test.keys() >= {"errors", "expected_errors", "infos", "flops", "measurements"}
        assert test["bytes"] == 2 * 4 * 64 * 8


def test_json_of_a_kernel_that_passed(written):
    _, test = of_variant(written[1], "right")
    time, speedup = test["time_ns"], test["speedup"]
    assert (test["status"], test["error_bound_used"]) == ("passed", 0)
    assert 0 < time["low"] <= time["median"] <= time["high"]
    assert speedup["low"] <= speedup["ratio"] <= speedup["high"]
    assert speedup["over"] == of_variant(written[1], "reference")[0]
    clock = test["measurements"]["Wall clock/Wall clock time"]
    assert clock["unit"] == "us"
    assert [1000 * raw for raw in clock["raw"]] == pytest.approx(test["samples_ns"])
    assert len(clock["raw"]) == SAMPLES


def test_json_of_a_kernel_that_failed(written):
    _, test = of_variant(written[1], "wrong")
    assert test["status"] == "failed"
    assert test["errors"] and test["rerun"]
    assert not test.keys() & {"time_ns", "samples_ns", "speedup"}


def read_csv(folder):
    with open(folder / "run.csv", newline="") as file:
        return list(csv.DictReader(file, strict=True))


def test_csv_agrees_with_json(written):
    folder, outcome = written
    rows = read_csv(folder)
    assert [row["name"] for row in rows] == list(outcome.tests)
    for row, test in zip(rows, outcome.tests.values(), strict=True):
        assert None not in row and None not in row.values()  # no cell too many or too few
        assert row["status"] == test["status"]
        assert row["remarks"] == "; ".join(test.get("flags", []) + test["infos"])
        assert row["error"] == "".join(test["errors"][:1])
        assert float(row["median_ns"] or 0) == test.get("time_ns", {}).get("median", 0)


def test_csv_holds_no_formulas(written):
    for row in read_csv(written[0]):
        assert row["suite"] == "'" + FORMULA
        assert not any(cell.startswith(tuple("=+-@\t\r")) for cell in row.values())


def test_junit_leaves_out_the_reference(written):
    folder, outcome = written
    suite = ElementTree.parse(folder / "run.xml").find("testsuite")
    cases = {case.get("name"): case.find("failure") for case in suite}
    assert list(cases) == list(outcome.with_status("passed", "failed"))
    assert (int(suite.get("tests")), int(suite.get("failures"))) == (len(cases), 1)
    name, test = of_variant(outcome, "wrong")
    assert test["rerun"] in cases[name].text
    times = {case.get("name"): float(case.get("time")) for case in suite}
    assert times == {name: outcome.tests[name]["seconds"] for name in cases}


def test_google_benchmarks_tool_compares_two_files(written, tmp_path):
    if not (COMPARE.exists() and Path("/usr/lib/python3/dist-packages/scipy").exists()):
        pytest.skip("it needs Debian's libbenchmark-tools and python3-scipy")
    folder, outcome = written
    slower = json.loads((folder / "gbench.json").read_text())
    for run in slower["benchmarks"]:
        run["real_time"] = run["cpu_time"] = 1e6 * run["real_time"]
    (tmp_path / "slower.json").write_text(json.dumps(slower))
    files = [folder / "gbench.json", tmp_path / "slower.json"]
    done = subprocess.run(
        ["/usr/bin/python3", COMPARE, "-d", tmp_path / "diff.json", "benchmarks", *files],
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    assert f"U Test, Repetitions: {SAMPLES} vs {SAMPLES}" in done.stdout
    changes = {each["name"]: each for each in json.loads((tmp_path / "diff.json").read_text())}
    name, test = of_variant(outcome, "right")
    assert changes[name]["utest"]["time_pvalue"] < 0.001
    (median,) = changes[f"{name}_median"]["measurements"]
    assert median["real_time"] == test["time_ns"]["median"]
    assert of_variant(outcome, "wrong")[0] not in changes


def kind_of(text):
    if text.startswith("{"):
        return "json" if json.loads(text)["tests"] else "empty json"
    return "pretty" if " passed, 0 failed" in text else text


@pytest.mark.parametrize(
    ("flags", "console", "file"),
    [
        ("", "pretty", None),
        ("--log-format=json", "json", None),
        ("--log-format JSON", "json", None),
        ("--log-format=none", "", None),
        ("--log-file=log", "", "pretty"),
        ("--log-file=log --pretty-console", "pretty", "pretty"),
        ("--log-file=log --pretty-console --no-pretty-console", "", "pretty"),
        ("--log-format=json --log-file=log", "", "json"),
        ("--log-format=json --log-file=log --pretty-console", "pretty", "json"),
        ("--log-format=json --pretty-file=log", "json", "pretty"),
        ("--log-format=none --pretty-file=log", "", "pretty"),
        ("--json-file=log", "pretty", "json"),
    ],
)
def test_where_the_log_goes(programs, flags, console, file):
    outcome = programs.run("assay-validation", *FLOOR, *flags.split())
    log = programs.folder / "log"
    assert outcome.status == 0, outcome.err
    assert kind_of(outcome.out) == console
    assert (kind_of(log.read_text()) if log.exists() else None) == file


def test_the_pretty_log_is_printed_once_and_coloured_only_on_the_console(programs):
    flags = ("--pretty-console", "--color-output", "--pretty-file=log")
    out = programs.run("assay-validation", *FLOOR, *flags).out
    assert out.count("0 failed") == 1
    assert "\033[" in out
    assert "\033[" not in (programs.folder / "log").read_text()


@pytest.mark.parametrize(
    ("level", "shown"),
    [("none", 0), ("config", 1), ("tests", 2), ("errors", 3), ("measurements", 4), ("all", 4)],
)
def test_each_log_level_adds_to_the_last(written, cache, level, shown):
    flags = ("--kernel=floor.yaml", FLOOR[0], "--filter=reference|wrong", "--iterations=1")
    outcome = Programs(written[0], cache).benchmark(*flags, f"--log-level={level}")
    signs = ["seed 1", "CPU/wrong", "rerun:", "median"]
    assert [sign for sign in signs if sign in outcome.out] == signs[:shown]
    assert (outcome.status, len(outcome.tests)) == (1, 2)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--log-format=xml", "log-format"),
        ("--log-level=loud", "log-level"),
        ("--html-file=absent/report.html", "absent/report.html"),
        ("--csv-file=same --json-file=same", "same"),
        ("--csv-file=same --json-file=./same", "two outputs"),
        ("--json-file=.", "it is a folder"),
        ("--list-tests --json-file=absent/list.json", "absent/list.json"),
    ],
)
def test_a_bad_output_is_refused_before_the_run(programs, flags, message):
    outcome = programs.run("assay-validation", *FLOOR, *flags.split())
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err


@pytest.mark.parametrize("flag", ["--dataset=", "--input=src=", "--tuner-file="])
def test_an_output_never_replaces_an_input(programs, flag):
    text = '{"format": 1, "devices": {}}' if "tuner" in flag else DATASET.format("A")
    path = programs.write("mine", text)
    outcome = programs.run("assay-validation", f"{flag}mine", "--log-file=./mine")
    assert (outcome.status, path.read_text()) == (2, text)
    assert "is read, so it cannot be written too" in outcome.err


def test_users_names_stay_text(programs):
    suite = "-<b>&\"', é $(touch x)\uffff"
    variant = "+`id`;'\"<!--[a]*\\é"
    folder = "a b'$(touch x)é"
    programs.write(f"{folder}/floor.c", SOURCE)
    programs.write(
        f"{folder}/k.yaml", MANIFEST.format("wrong").replace("wrong", quoted(variant), 1)
    )
    programs.write("d.yaml", DATASET.format(quoted(suite)))
    flags = ("--csv-file=run.csv", "--junit-file=run.xml", "--html-file=run.html")
    outcome = programs.validation(
        f"--worker={WORKER}",
        f"--kernel={folder}/k.yaml",
        "--dataset=d.yaml",
        "--filter=^CPU",
        *flags,
    )
    ((name, test),) = outcome.tests.items()
    assert (test["suite"], test["variant"]) == (suite, variant)
    (row,) = read_csv(programs.folder)
    assert (row["name"], row["suite"], row["variant"]) == (name, "'" + suite, "'" + variant)
    case = ElementTree.parse(programs.folder / "run.xml").find(".//testcase")
    assert case.get("name") == name.replace("\uffff", "")  # which XML forbids
    page = (programs.folder / "run.html").read_text()
    assert "\\u003cb>" in page and "<b>" not in page and "<!--[a]" not in page
    command = f"ASSAY_CACHE={programs.cache} {test['rerun']} --log-format=json"
    again = subprocess.run(command, shell=True, cwd=programs.folder, capture_output=True)
    assert [each["variant"] for each in json.loads(again.stdout)["tests"].values()] == [variant]
    assert (again.returncode, (programs.folder / "x").exists()) == (1, False)


def test_names_that_are_not_utf8_stay_apart(programs):
    for name in (b"\xe8.pgm", b"\xe9.pgm"):
        programs.write(f"images/{os.fsdecode(name)}", "P2 1 1 255 7\n")
    outcome = programs.benchmark("--case=Copy", "--filter=^CPU", "--iterations=1", "images")
    assert [test["suite"][7:] for test in outcome.tests.values()] == ["%E8.pgm", "%E9.pgm"]
