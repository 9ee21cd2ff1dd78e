"""A row says what lies behind its time: extra threads, untimed work, the host, and unlike work."""

import shutil

import pytest
from conftest import ROOT, WORKER
from manifests import FLOOR, FLOOR_C, manifest, need, on_x86
from networks import HOST
from plugins import shell

CASE = "--case=Floor@Shape=262144"
OPENMP = {"flags": "-fopenmp"}
SLEEPING = {"defines": "{POOL: 1, SPINS: 0}"}
SPINNING = {"defines": "{POOL: 1, SPINS: 1}"}


def crew(variant, entry, *more, **keys):
    args = ", ".join(["dst", "src", "src.count", *map(str, more)])
    return manifest(FLOOR, variant=variant, source="crews.c", entry=entry, args=f"[{args}]", **keys)


def by_variant(outcome):
    assert outcome.status == 0, outcome.out + outcome.err
    return {test["variant"]: test for test in outcome.with_status("passed").values()}


def run_crews(programs, crews, *flags, env=None):
    shutil.copy(ROOT / "tests/cli/crews.c", programs.folder)
    programs.write("k.yaml", "---\n".join(crews))
    rows = by_variant(programs.benchmark("--kernel=k.yaml", CASE, *flags, env=env))
    for test in rows.values():
        is_flagged = any(flag.startswith("extra threads") for flag in test.get("flags", []))
        assert is_flagged == ("threads_used" in test)
        assert not (is_flagged and "roofline" in test)
    return rows


def extra_threads(programs, crews, *flags, env=None):
    native = (f"--worker={WORKER}", f"--filter=^(CPU|{HOST}|CL)/", "--iterations=12")
    rows = run_crews(programs, crews, *native, *flags, env=env)
    assert len(rows) > len(crews)
    return {name: test["threads_used"] for name, test in rows.items() if "threads_used" in test}


@pytest.mark.parametrize("cache", ["warm", "cold"])
def test_extra_threads_are_seen_however_they_start(programs, cache):
    crews = [
        crew("alone", "alone"),
        crew("forked", "forked", 2),
        crew("c11", "by_c11"),
        crew("greedy", "by_openmp", 2, **OPENMP),
        crew("obedient", "by_openmp", 0, **OPENMP),
        crew("pooled", "pooled", **SLEEPING),
        crew("beside_a_pool", "alone", **SLEEPING),
    ]
    found = extra_threads(programs, crews, f"--cache={cache}")
    assert found == {"forked": 3, "c11": 2, "greedy": 2, "pooled": 2}


def test_threads_that_never_sleep_count_against_their_owner_alone(programs):
    crews = [
        crew("alone", "alone"),
        crew("spinning", "pooled", **SPINNING),
        crew("obedient", "by_openmp", 0, **OPENMP),
    ]
    assert extra_threads(programs, crews, env={"OMP_WAIT_POLICY": "active"}) == {"spinning": 2}


def test_a_kernel_may_use_all_that_it_is_given(programs):
    crews = [
        crew("obedient", "by_openmp", 0, **OPENMP),
        crew("greedy", "by_openmp", 3, **OPENMP),
        crew("forked_1", "forked", 1),
        crew("forked_2", "forked", 2),
        crew("delegated_2", "delegated", 2),
        crew("delegated_3", "delegated", 3),
    ]
    found = extra_threads(programs, crews, "--threads=2")
    assert found.pop("delegated_3") >= 3
    assert found == {"greedy": 3, "forked_2": 3}


@on_x86
def test_an_emulated_count_includes_every_thread_of_the_kernel_and_no_other(programs):
    need("NEON")
    honest = crew("alone", "alone", backend="NEON")
    crews = [
        crew("forked", "forked", 3, backend="NEON"),
        crew("c11", "by_c11", backend="NEON"),
        crew("pooled", "pooled", backend="NEON", **SLEEPING),
    ]
    spinning = crew("spinning", "pooled", backend="NEON", **SPINNING)
    count = run_crews(programs, [honest], "--filter=/alone/")["alone"]["instructions"]
    rows = run_crews(programs, [honest, *crews, spinning], "--filter=^NEON/")
    assert rows["alone"]["instructions"] == count
    assert "threads_used" not in rows["alone"] and "threads_used" not in rows["default"]
    for variant, threads in (("forked", 4), ("c11", 2), ("pooled", 2)):
        assert rows[variant]["instructions"] == pytest.approx(count, rel=0.02)
        assert rows[variant]["threads_used"] == threads
    assert rows["spinning"]["instructions"] >= count


def untimed(test):
    return [line.removeprefix("not timed: ") for line in test["infos"] if "not timed" in line]


def test_a_manifest_says_what_is_done_for_it(programs):
    programs.write("k.c", FLOOR_C)
    crews = [
        manifest(FLOOR, variant="plain"),
        manifest(FLOOR, variant="converted", args="[dst, float(src), src.count]"),
        manifest(FLOOR, variant="started", args="[dst, dst, src.count]", init="{dst: src}"),
    ]
    rows = run_crews(programs, crews, f"--worker={WORKER}", "--filter=^CPU/", "--iterations=1")
    assert untimed(rows["plain"]) == []
    assert untimed(rows["converted"]) == ["the conversion float(src)"]
    assert untimed(rows["started"]) == ["its `init`, which before each call sets dst"]


PLUGIN = """#include "reference/gemm.h"

#include <assay/assay.h>

static volatile double seen;

static void run(const AssayCall *call) {
    const Gemm *op = call->args;
    for (int m = 0; m < op->m; m++)
        for (int n = 0; n < op->n; n++) {
            double sum = 0;
            for (int k = 0; k < op->k; k++)
                sum += assay_get(&op->a, (AssayPoint){k, m}) *
                       assay_get(&op->b, (AssayPoint){n, k});
            assay_set(&op->dst, (AssayPoint){n, m}, sum);
        }
}

static void nothing(const AssayCall *call) {}
static void read_a(const AssayCall *call) { seen = *(float *)((Gemm *)call->args)->a.data; }
static void peek(AssayCall *call) { read_a(call); }
static void pack(AssayCall *call) { seen = *(float *)((Gemm *)call->args)->b.data; }

#define ROW(name, ...) {"GEMM", "CPU", name, __VA_ARGS__, .supports = "DataType == F32"}
ASSAY_KERNELS(ROW("packs", pack, run), ROW("peeks", peek, run),
              ROW("idle", .run = run, .copy_in = nothing, .copy_out = nothing),
              ROW("copies", .run = nothing, .copy_in = read_a, .copy_out = run),
              ROW("less", .run = run, .work = ASSAY_LESS_WORK),
              ROW("more", .run = run, .work = ASSAY_MORE_WORK),
              ROW("prose", .run = run, .difference = "it does no less work"))
"""


@pytest.fixture
def plugin_rows(programs):
    source = programs.write("k.c", PLUGIN)
    includes = (f"-I{ROOT}", f"-I{ROOT}/framework/include")
    shell("cc", "-shared", "-fPIC", *includes, source, "-o", programs.folder / "k.so")
    flags = (f"--worker={WORKER}", "--plugin=k.so", "--filter=^CPU/", "--iterations=1")
    return by_variant(programs.benchmark("--case=GEMM@M=5:N=7:K=9:ConstantB=true", *flags))


def test_a_plugin_is_watched_outside_the_timed_span(plugin_rows):
    assert {name: untimed(test) for name, test in plugin_rows.items() if untimed(test)} == {
        "peeks": ["its `prepare`, which reads the non-constant a"],
        "copies": ["its `copy_in`, which reads a", "its `copy_out`, which writes dst"],
    }


def test_unlike_work_is_a_field_of_the_row(plugin_rows):
    for name, test in plugin_rows.items():
        assert test["work"] == (name if name in ("less", "more") else "same")
        assert ("not like for like" in " ".join(test["infos"])) == (test["work"] != "same")


def test_an_image_is_filled_outside_the_timed_span(programs):
    need("CL")
    kernel = f"--kernel={ROOT}/examples/opencl/sobel.yaml"
    outcome = programs.benchmark(
        kernel, "--case=Sobel@Shape=32x8", "--filter=^CL/", "--iterations=1"
    )
    found = sorted(map(untimed, by_variant(outcome).values()))
    assert found == [[], ["copying src to or from an image"]]


@pytest.mark.parametrize(
    ("case", "words"),
    [("HarrisCorners@Shape=64x48", "thins them"), ("HOGMultiDetection@Shape=96x160", "suppresses")],
)
def test_a_gpu_kernel_says_what_it_does_on_the_host(programs, case, words):
    need("CL")
    for distance in (0, 5):
        flags = (f"--worker={WORKER}", "--filter=^CL/", "--iterations=1")
        outcome = programs.benchmark(f"--case={case}:MinDistance={distance}", *flags)
        infos = " ".join(outcome.only()["infos"])
        assert ("runs on the host" in infos) == (words in infos) == (distance > 0)
