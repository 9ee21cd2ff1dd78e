"""What only a real GPU can show of the CUDA backend. test_cuda.py has what a mock driver can."""

import json
import shutil
import subprocess

import pytest
from broken import causes
from conftest import ROOT, WORKER
from manifests import FLOOR, FLOOR_CASE, assert_fails, assert_passes, check, manifest, need

SOURCE = """extern "C" __global__ void round_down(float *dst, const float *src, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    while (count == HANGS_AT && ((volatile const float *)src)[0] != 1e30F)
        __nanosleep(1000);
    if (NAP > 0)
        __nanosleep(NAP);
    if (i < count - TAIL)
        dst[i] = floorf(src[i]);
}
"""
ON_CUDA = FLOOR | {"backend": "CUDA", "source": "k.cu", "global": "[src.count]", "local": "[64]"}
GEMM = (f"--kernel={ROOT}/examples/cuda/gemm.yaml", "--case=GEMM@M=200:N=300:K=100")


@pytest.fixture(autouse=True)
def gpu():
    need("CUDA")


@pytest.mark.parametrize("form", ["ptx", "cubin", "fatbin"])
def test_compiled_code_passes_if_it_is_right_and_fails_if_not(programs, form):
    def run(tail):
        command = [
            "nvcc",
            f"-{form}",
            "-arch=native",
            "-DHANGS_AT=0,NAP=0",
            f"-DTAIL={tail}",
            "k.cu",
        ]
        subprocess.run(command, cwd=programs.folder, check=True)
        return check(programs, manifest(ON_CUDA, source=f"k.{form}"), FLOOR_CASE)

    programs.write("k.cu", SOURCE)
    assert_passes(run(0))
    assert_fails(run(1), "never written")


def test_a_hang_costs_one_case(programs):
    programs.write("k.cu", SOURCE)
    text = manifest(ON_CUDA, defines="{HANGS_AT: 135, NAP: 0, TAIL: 0}")
    outcome = check(programs, text, FLOOR_CASE, "--case=Floor@Shape=9", "--timeout=3", "--jobs=1")
    assert [test["status"] for test in outcome.tests.values()] == ["timeout", "passed"]
    assert causes(outcome) == ["did not finish within 3 s"]


def test_the_tuner_keeps_only_a_candidate_that_is_right(programs):
    programs.write("k.cu", SOURCE)
    space = "{NAP: [500000, 0], TAIL: [0, 1]}"
    programs.write("k.yaml", manifest(ON_CUDA, defines="{HANGS_AT: 0}", tune=space))
    search = ("--enable-tuner", "--tuner-file=t.json", "--iterations=8")
    assert_passes(programs.benchmark("--kernel=k.yaml", "--filter=/mine/", FLOOR_CASE, *search))
    (records,) = json.loads((programs.folder / "t.json").read_text())["devices"].values()
    (record,) = records.values()
    assert (record["tuning"], record["tried"], record["failed"]) == ("NAP=0 TAIL=0", 4, 2)


def test_the_driver_tells_a_kernels_registers(programs):
    outcome = programs.assay("explain", *GEMM, "--filter=/tiles/")
    assert outcome.status == 0, outcome.out + outcome.err
    assert (
        "registers of a work-item" in outcome.out and "bytes of local memory: 2,048" in outcome.out
    )


@pytest.mark.skipif(not shutil.which("compute-sanitizer"), reason="needs compute-sanitizer")
def test_compute_sanitizer_passes_a_sound_kernel(programs):
    worker = f"--worker=compute-sanitizer --tool racecheck {WORKER}"
    flags = (GEMM[0], "--case=GEMM@M=5:N=7:K=9", "--filter=/tiles/", worker)
    assert_passes(programs.validation(*flags))
