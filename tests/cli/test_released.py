"""What users stored with each release, or wrote against it, must go on working.

A folder in tests/released is never edited. CONTRIBUTING.md says how to make a new one, for which
this file, run as a program, prints names.txt.
"""

import json
import re
import shutil
import subprocess

import pytest
from conftest import BUILD, ROOT, WORKER
from plugins import CPU_BACKENDS, assert_passes_on, build_project, shell

RELEASES = sorted((ROOT / "tests/released").iterdir())
MINE = ("--dataset=dataset.yaml", "--kernel=manifest.yaml", f"--worker={WORKER}")


def printed(program, *args):
    return subprocess.check_output([BUILD / program, *args], text=True)


def current_names():
    """For each command and operator, the words that a user's script may hold."""
    commands = [("assay", word) for word in re.findall(r"(?m)^  (\w+)", printed("assay", "--help"))]
    names = {
        " ".join(command): set(
            re.findall(r"(?m)^  (?:-\w, )?(--[\w-]+)", printed(*command, "--help"))
        )
        for command in [("assay-benchmark",), ("assay-validation",), *commands]
    }
    for operator in json.loads(printed("assay", "operators", "--json")):
        # A case's name has every parameter but the opt-in ones, in order. One that a user leaves
        # out has its default.
        named = [param for param in operator["params"] if not param.get("opt_in")]
        params = ":".join(f"{p['name']}={p.get('default', '')}" for p in named)
        names[f"{operator['name']}@{params}"] = {
            *(choice for param in operator["params"] for choice in param.get("choices", [])),
            *(tensor["name"] for tensor in operator["tensors"]),
            *(variant for variants in operator["kernels"].values() for variant in variants),
        }
    return names


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, programs):
    shutil.copytree(request.param, programs.folder, dirs_exist_ok=True)
    return programs.folder


def test_flags_and_case_names_remain(release):
    current = current_names()
    for line in (release / "names.txt").read_text().splitlines():
        owner, words = line.split(" | ")
        assert set(words.split()) <= current[owner], owner


def test_a_dataset_and_a_manifest_run(release, programs):
    outcome = programs.validation(*MINE, "--filter=/mine/Mine@")
    shapes = [test["params"]["Shape"] for test in outcome.with_status("passed").values()]
    assert (outcome.status, shapes) == (0, ["4x3", "8x3", "16x3", "5x2"])


def test_results_pair_with_new_ones(release, programs):
    programs.benchmark(*MINE, "--filter=^CPU/", "--iterations=8")
    compared = programs.assay("compare", "results.json", "last-results.json")
    assert compared.status == 0, "nothing was paired"
    assert programs.assay("report", "results.json", "-o", "page.html").status == 0
    assert "PAUSE=0" in (release / "page.html").read_text()


def test_a_tuner_file_gives_its_winner(release, programs):
    search = ("--enable-tuner", "--tuner-budget=0.01", "--tuner-file=new.json")
    programs.benchmark(*MINE, "--filter=/mine/", "--iterations=8", *search)
    (device,) = json.loads((release / "new.json").read_text())["devices"]
    stored = json.loads((release / "tuner.json").read_text())
    (stored["devices"][device],) = stored["devices"].values()
    programs.write("tuner.json", json.dumps(stored))
    outcome = programs.benchmark(*MINE, "--filter=/mine/", "--tuner-file=tuner.json")
    assert outcome.only()["tuning"] == "PAUSE=0"


def test_a_plugin_builds_and_runs(release, programs):
    flags = shell("pkg-config", "--cflags", "--libs", "assay").split()
    shell("cc", "-shared", "-fPIC", "plugin.c", *flags, "-o", "plugin.so", cwd=release)
    outcome = programs.validation("--plugin=plugin.so", "--case=Floor@Shape=9", "--filter=plugged")
    assert outcome.only()["status"] == "passed"


def test_the_project_that_assay_new_wrote_passes_on_every_backend(release, programs):
    plugin = build_project(release / "new", release / "new/build")
    outcome = programs.validation(f"--plugin={plugin}", "--filter=/LeakyClamp/")
    # The first release wrote a plain C kernel too, and a source for each of its two GPU languages.
    is_first = (release / "new/kernels/cpu").exists()
    others = ["CPU"] if is_first else ["Vulkan", "CUDA"]
    assert_passes_on(outcome, [*CPU_BACKENDS, "CL", "GLES", *others])


def test_that_project_takes_another_operator_with_a_gpu_kernel(release, programs):
    shell(BUILD / "assay", "new", "Second", "--backends=CL,GLES", cwd=release / "new")
    plugin = build_project(release / "new", release / "new/build")
    outcome = programs.validation(f"--plugin={plugin}", "--case=Second@Shape=37x5")
    assert_passes_on(outcome, ["CL", "GLES", "Vulkan", "CUDA"])


if __name__ == "__main__":
    for owner, words in current_names().items():
        print(owner, "|", *sorted(words))
