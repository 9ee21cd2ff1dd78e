"""Manifests, results and tuner files, as people and their tools save them again."""

import json

import pytest
from conftest import WORKER
from manifests import FLOOR, FLOOR_C, FLOOR_CASE, assert_passes, assert_refused, check, manifest

pytestmark = pytest.mark.sanitized
NATIVE = f"--worker={WORKER}"
NAMED_BY_USERS = {"tests", "params", "measurements", "devices", "limits", "phases_ns"}

UNTIDY_MANIFEST = """\ufeff- &first
  OPERATOR: floor
  Variant: mine
  Backend: cpu
  Source: 'k.c'
  Entry: round_down
  Args: [DST, Src, "src.Count"]
  Requires: datatype == f32
  Tile: ["16"]
  Overread: "0"
- {<<: *first, variant: mine2}
"""


def untidy(value, key=""):
    """Puts keys and statuses in capitals, and numbers in quotes."""
    if isinstance(value, dict):
        keep = key in NAMED_BY_USERS
        return {k if keep else k.upper(): untidy(v, k) for k, v in value.items()}
    if isinstance(value, list):
        return [untidy(item) for item in value]
    return (
        value.upper() if key == "status" else str(value) if type(value) in (int, float) else value
    )


def save_on_windows(programs, name, document):
    programs.write(name, "\ufeff" + json.dumps(document, indent=1).replace("\n", "\r\n"))


def test_a_manifest_reads_the_same(programs):
    programs.write("k.c", FLOOR_C)
    assert_passes(check(programs, UNTIDY_MANIFEST.replace("\n", "\r\n"), NATIVE, FLOOR_CASE), 2)


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ("Entry: other", "k.yaml:8: the key 'Entry' is given twice"),
        ("overead: 4", "k.yaml:8: unknown key 'overead'; did you mean overread?"),
    ],
)
def test_a_manifests_doubled_or_unknown_key(programs, extra, message):
    assert_refused(check(programs, manifest(FLOOR) + extra, NATIVE), message)


def test_too_many_kernels_are_refused_before_any_is_compiled(programs):
    outcome = check(programs, UNTIDY_MANIFEST + "- *first\n" * 4096, NATIVE)
    assert_refused(outcome, "at most 4096 kernels")


def test_results_read_the_same(programs):
    flags = (NATIVE, "--case=Floor@Shape=1..4", "--filter=^(CPU|AVX2|NEON)", "--iterations=2")
    results = programs.benchmark(*flags, "--shard=1/1").results
    programs.write("clean.json", json.dumps(results))
    save_on_windows(programs, "à b.json", untidy(results) | {"SEED": 1})
    clean = programs.assay("compare", "clean.json", "clean.json")
    other = programs.assay("compare", "clean.json", "à b.json")
    assert (other.status, other.out, other.err, clean.err) == (0, clean.out, "", "")
    assert programs.assay("merge", "à b.json", "-o", "all.json").status == 0
    merged = json.loads((programs.folder / "all.json").read_text())
    assert merged["Dataset mode"] == results["Dataset mode"]
    for name, test in results["tests"].items():
        for key in ("status", "time_ns", "samples_ns", "bytes", "speedup", "roofline"):
            assert merged["tests"][name].get(key) == test.get(key)


def test_a_doubled_or_unknown_key_in_results_is_refused(programs):
    text = '{"format": 1, "tests": {"a": {"status": "passed",\n"%s": 5}}}'
    programs.write("old.json", text % "instructions")
    for key in ("status", "Status"):
        programs.write("new.json", text % key)
        assert_refused(programs.assay("compare", "old.json", "new.json"), "new.json:2: ", key)
    programs.write("new.json", text % "instrutions")
    outcome = programs.assay("compare", "old.json", "new.json")
    assert_refused(outcome, "new.json:2: unknown key 'instrutions'; did you mean instructions?")


def test_a_tuner_file_reads_the_same_and_refuses_an_unknown_key(programs):
    programs.write("k.c", FLOOR_C)
    text = manifest(FLOOR, tune="{T: [1, 2]}")
    flags = (NATIVE, FLOOR_CASE, "--tuner-file=t.json")
    check(programs, text, *flags, "--enable-tuner", "--tuner-budget=0.01")
    ((device, records),) = json.loads((programs.folder / "t.json").read_text())["devices"].items()

    def run_with(record):
        document = {"Format": "1", "DEVICES": {device: dict.fromkeys(records, record)}}
        save_on_windows(programs, "t.json", document)
        return check(programs, text, *flags)

    assert run_with({"Tuning": "T=2", "SPEEDUP": "1.5"}).only()["tuning"] == "T=2"
    assert_refused(
        run_with({"tunning": "T=2"}), "t.json:6: unknown key 'tunning'; did you mean tuning?"
    )
