"""The CUDA backend's own logic, with real compilers and a mock driver. No GPU code runs here."""

import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from broken import plugin
from conftest import BUILD, ROOT, WORKER
from manifests import (
    FLOOR,
    FLOOR_CASE,
    assert_fails,
    assert_passes,
    assert_refused,
    can_run,
    check,
    manifest,
)

NVCC = shutil.which("nvcc")
needs_toolkit = pytest.mark.skipif(not NVCC, reason="needs the CUDA toolkit")

SOURCE = """#include <cuda_fp16.h>
#include <stdint.h>

struct Limits { float low; uint2 sizes; };

template <class Real> __global__ void round_down(Real *dst, const Real *src, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        dst[i] = floorf(src[i]);
}

static __global__ void others(uint8_t small, __half real, Limits limits, float *dst) {}
"""
ON_CUDA = FLOOR | {
    "backend": "CUDA",
    "source": "k.cu",
    "entry": "round_down<float>",
    "global": "[src.count]",
    "local": "[64]",
}


def mock_driver(programs):
    folder = programs.cache / "mock-cuda"
    if not folder.exists():
        folder.mkdir()
        headers = Path(NVCC).resolve().parents[1] / "include"
        compiler = ["cc", "-shared", "-fPIC", "-O2", "-D_GNU_SOURCE", f"-I{ROOT}", f"-I{headers}"]
        source = ROOT / "tests/cuda/mock_driver.c"
        subprocess.run([*compiler, source, "-lm", "-o", folder / "libcuda.so.1"], check=True)
    return {"LD_LIBRARY_PATH": str(folder)}


def check_mocked(programs, *flags, env=None, **keys):
    programs.write("k.cu", SOURCE)
    env = mock_driver(programs) | (env or {})
    text = manifest(ON_CUDA, **keys)
    return check(programs, text, f"--worker={WORKER}", *(flags or [FLOOR_CASE]), env=env)


def launches(programs, **keys):
    log = programs.folder / "log"
    log.unlink(missing_ok=True)
    assert_passes(check_mocked(programs, env={"MOCK_LOG": str(log)}, **keys))
    return set(log.read_text().splitlines())


def skip_reason(outcome):
    assert outcome.only()["status"] == "skipped", outcome.out + outcome.err
    return outcome.only()["reason"]


def test_without_a_driver_its_kernels_are_skipped_with_the_reason(programs):
    if can_run("CUDA"):
        pytest.skip("needs a machine without CUDA")
    programs.write("k.cu", SOURCE)
    host_code = manifest(ON_CUDA, entry=None, args=None, local=None, run="f();", **{"global": None})
    for text in (manifest(ON_CUDA), host_code):
        outcome = check(programs, text, FLOOR_CASE, "--filter=/mine/|^CPU|^AVX|^NEON")
        (test,) = (test for test in outcome.tests.values() if test["variant"] == "mine")
        assert outcome.status == 0 and re.search("libcuda|CUDA does not", test["reason"])
    assert programs.validation(FLOOR_CASE, "--require=CUDA").status == 1


def compile_bundled(programs, per_kernel):
    flags = (f"--worker={WORKER}", "--filter=^CUDA/", "--list-tests")
    seen = Counter()
    tests = []
    for name, kernel in re.findall(
        r"\] ((\S+)/\w+@\S*)", programs.run("assay-validation", *flags).out
    ):
        seen[kernel] += 1
        tests += [name] if seen[kernel] <= per_kernel else []
    done = subprocess.run(
        [BUILD / "tests/prepare", "CUDA"],
        input="".join(f"{name}\n" for name in tests),
        env=mock_driver(programs) | {"MOCK_HOPPER": "1"},
        capture_output=True,
        text=True,
        check=True,
    )
    _, *lines = done.stdout.splitlines()
    assert len(lines) == 2 * len(tests) and len(seen) > 60
    assert {line for line in lines if not line.startswith(("built", "prepared"))} == set()


@needs_toolkit
def test_every_bundled_kernel_compiles(programs):
    compile_bundled(programs, 1)


@needs_toolkit
@pytest.mark.nightly
def test_every_build_of_every_bundled_kernel_compiles(programs):
    compile_bundled(programs, 1 << 30)


@needs_toolkit
def test_a_launch_gets_its_blocks_and_its_shared_memory(programs):
    assert launches(programs) == {"launch 3x1x1 of 64x1x1 with 0"}
    assert launches(programs, local=None, shared="src.count * 600") == {
        "launch 1x1x1 of 135x1x1 with 81000"
    }


@needs_toolkit
@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"local": "[1024]"}, "the device allows this kernel 512"),
        ({"shared": "200000"}, "200000 bytes of shared memory"),
        ({"global": "[1, 70000]", "local": "[1, 1]"}, "70000 blocks in a row"),
        ({"features": "sm_90a"}, "the device lacks sm_90a"),
    ],
)
def test_a_launch_past_a_limit_is_skipped(programs, keys, reason):
    assert reason in skip_reason(check_mocked(programs, **keys))


@needs_toolkit
def test_only_the_option_itself_chooses_another_architecture(programs):
    programs.write("own.cu", "static_assert(__CUDA_ARCH__ >= 800);\n" + SOURCE)
    assert_passes(check_mocked(programs, source="own.cu", flags="-Igpu-arch"))
    outcome = check_mocked(programs, source="own.cu", flags="--gpu-architecture=compute_75")
    assert_refused(outcome, "static assertion")


@needs_toolkit
def test_a_compiler_that_is_too_old_for_wgmma_leaves_default_another_kernel(programs):
    def chosen(env):
        flags = ("--case=GEMM@M=512:N=M:K=8:DataType=F16", "--filter=^CUDA/GEMM/default/")
        env |= mock_driver(programs) | {"MOCK_HOPPER": "1"}
        outcome = programs.validation(*flags, f"--worker={WORKER}", "--stop-on-error", env=env)
        return [line for line in outcome.only()["infos"] if line.startswith("chose")]

    old = "int nvrtcVersion(int *major, int *minor) { *major = 11; *minor = 8; return 0; }"
    assert chosen({}) == ["chose wgmma"]
    assert chosen({"LD_PRELOAD": str(plugin(programs, programs.write("old.c", old)))}) == [
        "chose mma"
    ]


@needs_toolkit
def test_a_full_gpu_skips_the_case(programs):
    assert "out of memory" in skip_reason(check_mocked(programs, env={"MOCK_MEMORY": "1"}))


@needs_toolkit
@pytest.mark.parametrize(
    ("order", "place"),
    [
        ("MOCK_OVERREAD", "past the end of src"),
        ("MOCK_UNDERREAD", "before the start of src"),
        ("MOCK_OVERWRITE", "past the end of dst"),
    ],
)
def test_an_unused_access_beside_a_tensor_meets_unmapped_memory(programs, order, place):
    outcome = check_mocked(programs, env={order: "1"})
    assert_fails(outcome, "reads or writes outside its memory")
    assert_fails(outcome, f"the access is {place}")


@needs_toolkit
def test_a_driver_that_is_busy_while_a_kernel_hangs_is_not_taken_for_a_compiler(programs):
    outcome = check_mocked(programs, FLOOR_CASE, "--timeout=1", env={"MOCK_HANG": "1"})
    assert_fails(outcome, "did not finish within 1 s")


@needs_toolkit
def test_a_declared_overread_is_allowed_and_a_lost_device_costs_one_case(programs):
    cases = (FLOOR_CASE, "--case=Floor@Shape=9")
    env = {"MOCK_OVERREAD": "2"}
    assert_passes(check_mocked(programs, *cases, env=env, overread=8), 2)
    outcome = check_mocked(programs, *cases, env=env, overread="4")
    assert len(outcome.with_status("crashed")) == 2


OTHERS = "[255, half(0.5), [1.5, [3, 4]], dst]"


@needs_toolkit
@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("255", "256", "256 does not fit"),
        ("255", "0.5", "0.5 is a real number"),
        ("255", "src", "takes an unsigned number of 1 bytes there; give a number"),
        ("dst", "7", "takes a pointer"),
        (", dst", "", "takes 4 arguments, and 3 are given"),
        ("half(0.5)", "0.5", "half(X)"),
        ("[3, 4]", "[3]", "too few numbers"),
        ("[3, 4]", "[3, 4, 5]", "too many"),
        ("[3, 4]", "[3, 4.5]", "do not make one"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_the_manifests_fault(programs, old, new, words):
    outcome = check_mocked(programs, entry="others", args=OTHERS.replace(old, new))
    assert_refused(outcome, "k.yaml:6", words)


@needs_toolkit
def test_arguments_of_the_right_kinds_reach_the_launch(programs):
    outcome = check_mocked(programs, entry="others", args=OTHERS)
    assert outcome.only()["status"] == "failed", outcome.err  # since the mock writes nothing


@needs_toolkit
def test_a_fault_in_the_source_names_its_line(programs):
    assert_refused(check_mocked(programs, defines="{floorf: lost}"), "k.cu(9)", "lost")
    assert_refused(check_mocked(programs, entry="missing"), "missing")
    assert_refused(check_mocked(programs, features="cl_khr_fp16"), "sm_80")


@needs_toolkit
@pytest.mark.parametrize("form", ["ptx", "cubin"])
def test_compiled_code_is_taken_as_it_is(programs, form):
    programs.write("c.cu", 'extern "C" __global__ void round_down(float *, float *, int) {}\n')
    subprocess.run([NVCC, f"-{form}", "c.cu"], cwd=programs.folder, check=True)
    keys = {"source": f"c.{form}", "entry": "round_down"}
    assert_passes(check_mocked(programs, **keys))
    assert_refused(check_mocked(programs, args="[dst, src, long(src.count)]", **keys), "8 bytes")


HOST_CODE = {"entry": None, "args": None, "global": None, "local": None}


@needs_toolkit
def test_host_code_is_built_by_nvcc_and_gets_the_devices_addresses(programs):
    # The mock's memory is the host's, so a plain loop can stand for a launch.
    programs.write("host.cu", "#define cudaGetLastError() cudaSuccess\n" + SOURCE)
    run = """|
  if (src_count < 0) round_down<<<1, 1, 0, stream>>>(dst, src, 0);
  for (int i = 0; i < src_count; i++) ((float *)room)[i] = floorf(src[i]);
  memcpy(dst, room, 4 * src_count);"""
    keys = HOST_CODE | {"source": "host.cu", "scratch": "{room: 4 * src_count}"}
    assert_passes(check_mocked(programs, run=run, **keys))
    assert_refused(check_mocked(programs, run="lost(room);", **keys), "k.yaml", "lost")
    outcome = check_mocked(programs, run=run, compiler="no-nvcc", **keys)
    assert_refused(outcome, "needs no-nvcc")


@needs_toolkit
def test_timed_launches_go_as_graphs(programs):
    programs.write("k.cu", SOURCE)
    programs.write("k.yaml", manifest(ON_CUDA))
    log = programs.folder / "log"
    flags = ("--kernel=k.yaml", "--filter=/mine/", FLOOR_CASE, f"--worker={WORKER}")
    env = mock_driver(programs) | {"MOCK_LOG": str(log), "CUDA_CACHE_DISABLE": "1"}
    test = programs.benchmark(*flags, "--iterations=4", env=env).only()
    assert test["status"] == "passed" and test["batch"] > 1
    # The first and the last launch each have two events.
    assert f"graph of {test['batch'] + 4}" in log.read_text().splitlines()


@needs_toolkit
def test_a_gpu_whose_clock_has_fallen_is_woken_between_samples(programs):
    programs.write("k.cu", SOURCE)
    programs.write("k.yaml", manifest(ON_CUDA))
    log = programs.folder / "log"
    flags = ("--kernel=k.yaml", "--filter=/mine/", FLOOR_CASE, f"--worker={WORKER}")
    env = mock_driver(programs) | {"MOCK_LOG": str(log), "MOCK_GOVERNOR": "200"}
    test = programs.benchmark(*flags, "--iterations=400", env=env).only()
    assert f"graph of {test['batch'] + 4}" in log.read_text().split("the clock is back")[1]


SANITIZER = """#!/bin/sh
[ "$3" = --log-file ] && exec 7>"$4" && shift 4
echo "========= COMPUTE-SANITIZER" >&7
exec "$@"
"""


@needs_toolkit
def test_a_report_of_compute_sanitizer_fails_the_case(programs):
    tool = programs.write("bin/compute-sanitizer", SANITIZER)
    tool.chmod(0o755)
    programs.write("k.cu", SOURCE)
    flags = (manifest(ON_CUDA), f"--worker={tool} {WORKER}", FLOOR_CASE)
    env = mock_driver(programs)
    assert_passes(check(programs, *flags, env=env))
    outcome = check(programs, *flags, env=env | {"MOCK_REPORT_FD": "7"})
    assert_fails(outcome, "compute-sanitizer reports: Error: Race reported")


OWN_DEVICE = """#include "reference/floor.h"

#include <assay/assay.h>

#include <math.h>

static void run(const AssayCall *call) {
    const Floor *op = call->args;
    for (size_t i = 0; i < assay_elements(op->src.shape); i++)
        ((float *)op->dst.data)[i] = floorf(((const float *)op->src.data)[i]);
}

ASSAY_KERNELS({"Floor", "CUDA", "own", .run = run, .supports = "DataType == F32", .dense = true})
"""


@needs_toolkit
def test_a_plug_in_that_drives_cuda_itself_keeps_its_host_memory(programs):
    library = plugin(programs, programs.write("own_device.c", OWN_DEVICE))
    flags = (f"--plugin={library}", "--filter=/own/", FLOOR_CASE, f"--worker={WORKER}")
    assert_passes(programs.validation(*flags, env=mock_driver(programs)))


# The mock's memory is the host's, so a plain loop can stand for a library's launch.
STEP = OWN_DEVICE.replace("op->dst.data", "assay_gpu_address(call, &op->dst)")
STEP = STEP.replace("op->src.data", "assay_gpu_address(call, &op->src)")
STEP = STEP.replace(".run = run", "plan").replace(
    "ASSAY_KERNELS", "static void plan(AssayCall *call) { ADD_STEP(call, run); }\nASSAY_KERNELS"
)


@needs_toolkit
def test_a_queue_step_is_timed_as_a_graph_so_its_work_on_the_host_is_missed(programs):
    def run(step):
        library = plugin(programs, programs.write("step.c", STEP), f"-DADD_STEP={step}")
        flags = (f"--plugin={library}", "--filter=/own/", FLOOR_CASE, f"--worker={WORKER}")
        return programs.benchmark(*flags, "--iterations=4", env=mock_driver(programs))

    assert_passes(run("assay_gpu_host_step"))
    assert_fails(run("assay_gpu_queue_step"), "is wrong while it is timed")


@needs_toolkit
def test_registers_spills_and_occupancy_are_explained(programs):
    programs.write("k.cu", SOURCE)
    programs.write("k.yaml", manifest(ON_CUDA, local="[48]", shared=1000))
    env = mock_driver(programs) | {"MOCK_SPILLED": "96"}
    flags = ("--kernel=k.yaml", "--filter=/mine/", f"--worker={WORKER}", FLOOR_CASE)
    outcome = programs.assay("explain", *flags, env=env)
    assert outcome.status == 0, outcome.out + outcome.err
    # There are registers for 10 blocks. Each takes two whole warps, of the 64 that there are.
    for words in (
        "registers of a work-item: 128",
        "bytes of local memory: 1,000",
        "occupancy in percent: 31.2",
        "keeps 96 bytes",
        "too few groups",
        "prefers a multiple of 32",
    ):
        assert words in outcome.out
