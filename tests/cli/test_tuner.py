"""The tuner. Candidates differ by sleeping, so that no test rests on a close race."""

import json
import shlex

import pytest
from manifests import FLOOR, FLOOR_C, FLOOR_CASE, assert_passes, assert_refused, manifest
from networks import HOST

SOURCE = """#include <math.h>
#include <stdlib.h>
#include <unistd.h>
enum { SLOW, FAIR, WRONG_TAIL, WRONG, CRASHES, HANGS };
void round_down(float *dst, const float *src, int count) {
    if (KIND == CRASHES)
        abort();
    if (KIND == HANGS)
        pause();
    if (KIND == SLOW || KIND == FAIR)
        usleep(KIND == SLOW ? 20000 : 2000);
    for (int i = 0; i < count - (KIND == WRONG_TAIL && count % 16 == 1); i++)
        dst[i] = KIND == WRONG ? src[i] : floorf(src[i]);
}
"""
KINDS = "{KIND: [SLOW, FAIR, WRONG_TAIL, WRONG, CRASHES, HANGS, UNDECLARED]}"
MINE = ("--kernel=k.yaml", "--filter=/mine", "--iterations=8", "--timeout=2")
SEARCH = ("--enable-tuner", "--tuner-budget=600", "--tuner-file=t.json")


def write_kernel(programs, kinds):
    programs.write("k.c", SOURCE)
    programs.write("k.yaml", manifest(FLOOR, tune=kinds, tile="[16]"))


def records(programs):
    (device,) = json.loads((programs.folder / "t.json").read_text())["devices"].values()
    return device


def test_the_winner_is_the_fastest_candidate_that_is_right(programs):
    write_kernel(programs, KINDS)
    outcome = programs.benchmark(FLOOR_CASE, *MINE, *SEARCH)
    assert_passes(outcome, 1)
    assert outcome.only()["tuning"] == "KIND=FAIR"
    (record,) = records(programs).values()
    assert (record["tuning"], record["tried"], record["failed"]) == ("KIND=FAIR", 7, 5)
    (note,) = (line for line in outcome.only()["infos"] if "was faster, but is wrong" in line)
    rerun = programs.validation(*shlex.split(note.split("is wrong: ")[1])[1:])
    assert (rerun.status, rerun.only()["tuning"]) == (1, "KIND=WRONG_TAIL")


def test_the_file_serves_only_its_own_case_and_keeps_what_it_held(programs):
    write_kernel(programs, "{KIND: [SLOW, FAIR]}")
    programs.benchmark(FLOOR_CASE, *MINE, *SEARCH)
    both = (FLOOR_CASE, "--case=Floor@Shape=9x2")
    for run in (programs.benchmark, programs.validation):
        outcome = run(*both, *MINE, "--tuner-file=t.json", "--jobs=2")
        assert_passes(outcome, 2)
        assert [test.get("tuning") for test in outcome.tests.values()] == ["KIND=FAIR", None]
    again = programs.validation(*both, *MINE, *SEARCH)
    assert ["tuner: tried" in str(test["infos"]) for test in again.tests.values()] == [False, True]
    assert len(records(programs)) == 2
    write_kernel(programs, "{KIND: [SLOW, WRONG]}")
    assert "tuning" not in programs.benchmark(FLOOR_CASE, *MINE, "--tuner-file=t.json").only()


def test_a_tuning_that_does_not_compile_does_not_pass_beside_other_kernels(programs):
    write_kernel(programs, KINDS)
    flags = (FLOOR_CASE, "--kernel=k.yaml", f"--filter=^(CPU|{HOST})/", "--tuning=KIND=UNDECLARED")
    outcome = programs.validation(*flags)
    assert_refused(outcome, "CPU/Floor/mine: it does not compile with KIND=UNDECLARED")
    assert outcome.with_status("passed")


def test_a_tuned_kernel_keeps_the_opt_in_parameters_that_its_manifest_names(programs):
    programs.write("k.c", "void softmax(float *dst, const float *src, int is_log) {}")
    keys = {"operator": "SoftmaxLayer", "entry": "softmax", "args": "[dst, src, Log]"}
    programs.write("k.yaml", manifest(FLOOR, **keys, tune="{TILE: [1, 2]}"))
    outcome = programs.validation("--case=SoftmaxLayer@Shape=1:Log=true", *MINE, "--tuning=TILE=2")
    assert outcome.only().get("tuning") == "TILE=2"


def test_a_tuned_kernel_is_told_what_it_left_untried(programs):
    programs.write("k.c", FLOOR_C)
    programs.write("k.yaml", manifest(FLOOR, tune="{TILE: [1, 2]}"))
    few = "--filter=/mine/Edges@Shape=1x"
    outcome = programs.validation("--kernel=k.yaml", few, "--tuning=TILE=2")
    assert "`requires` left untried: DataType=" in outcome.out


def test_a_default_that_no_candidate_beats_stays(programs):
    programs.write("k.c", SOURCE)
    programs.write("k.yaml", manifest(FLOOR, defines="{KIND: FAIR}", tune="{KIND: [SLOW]}"))
    result = programs.benchmark(FLOOR_CASE, *MINE, *SEARCH).only()
    assert "tuning" not in result
    assert "tuner: tried 1 of 1, of which 0 failed; none surely beat the default" in result["infos"]


def test_an_opencl_candidate_that_does_not_compile_costs_only_itself(programs):
    source = """kernel void down(global float *dst, global const float *src, int count) {
        if (get_global_id(0) < count) dst[get_global_id(0)] = ROUND(src[get_global_id(0)]); }"""
    programs.write("k.cl", source)
    keys = {"backend": "CL", "source": "k.cl", "entry": "down", "global": "[src.count]"}
    programs.write("k.yaml", manifest(FLOOR, **keys, tune="{ROUND: [floor, ceil, nothing]}"))
    assert_passes(programs.benchmark(FLOOR_CASE, *MINE[:3], *SEARCH), 1)
    (record,) = records(programs).values()
    assert (record["tried"], record["failed"]) == (3, 2)


@pytest.mark.parametrize(
    ("case", "kernel", "tuning"),
    [
        ("GEMM@M=70:N=150:K=300", "^(AVX2|NEON)/GEMM/default", "Depth=64 Columns=64"),
        ("GEMM@M=70:N=150:K=300", "^GLES/GEMM/default", "Tile=128 Slices=2"),
        ("GEMM@M=70:N=150:K=300", "^Vulkan/GEMM/default", "Tile=64 Slices=2"),
        ("GEMM@M=70:N=152:K=300", "^CL/GEMM/default", "Tile=32 Slices=2"),
        ("Sobel@Shape=70x50", "^CL/", "Group=64 Across=8"),
    ],
)
def test_bundled_kernels_take_a_tuning(programs, case, kernel, tuning):
    outcome = programs.validation(f"--case={case}", f"--filter={kernel}", f"--tuning={tuning}")
    assert_passes(outcome)
    assert {test["tuning"] for test in outcome.tests.values()} == {tuning}


@pytest.mark.parametrize(
    ("contents", "flags", "message"),
    [
        (None, "--tuner-file=t.json", "t.json: No such file"),
        ("kernel;lws", "--tuner-file=t.json", "t.json:1:"),
        ("{}", "--tuner-file=t.json --enable-tuner", "is not a tuner file"),
        ('{"format": 2, "devices": {}}', "--tuner-file=t.json", "from a later Assay"),
        (None, "--enable-tuner --tuner-file=no/t.json", "no/t.json"),
        (None, "--enable-tuner --jobs=2", "runs one job"),
        (None, "--tuning=Group=65", "no kernel declares 'Group=65'"),
    ],
)
def test_bad_input_is_refused_and_the_file_is_left_alone(programs, contents, flags, message):
    path = contents and programs.write("t.json", contents)
    assert_refused(programs.benchmark(FLOOR_CASE, *flags.split()), message)
    assert not path or path.read_text() == contents
