"""Under QEMU a kernel's instructions are counted exactly, whatever they are, or not at all."""

import os
import shutil

import pytest
from conftest import BUILD, ROOT
from manifests import FLOOR, FLOOR_CASE, manifest, need, on_x86

pytestmark = on_x86

DEMAND = 3
# What each function of counted.S runs before its return.
LENGTHS = {
    "conditions": 1 + 3 * 1000 + 9,
    "addresses": 17 + 8 * DEMAND,
    "calls": 18 + 2 * DEMAND,
    "straight": 3000 + 8,
    "registers": 19 * (1 + DEMAND) + 3 + 24 * (2 + DEMAND),
}


def count(programs, extras, env=None):
    need("NEON")
    for name in ("counted.c", "counted.S"):
        shutil.copy(ROOT / "tests/cli" / name, programs.folder)
    keys = {"backend": "NEON", "source": "[counted.c, counted.S]"}
    kernels = [
        manifest(FLOOR, variant=name, defines=f"{{EXTRA: {name}}}", **keys) for name in extras
    ]
    programs.write("k.yaml", "---\n".join(kernels))
    flags = ("--kernel=k.yaml", FLOOR_CASE, f"--filter=/({'|'.join(extras)})/")
    outcome = programs.benchmark(*flags, env=env)
    assert outcome.status == 0, outcome.out + outcome.err
    return {test["variant"]: test for test in outcome.tests.values()}


def test_every_kind_of_instruction_does_its_work_and_counts_once(programs):
    rows = count(programs, ["nothing", *LENGTHS])
    found = {name: rows[name]["instructions"] - rows["nothing"]["instructions"] for name in LENGTHS}
    assert found == LENGTHS


def test_code_that_a_kernel_writes_is_run_as_it_now_stands(programs):
    rows = count(programs, ["nothing", "written_twice"])
    assert rows["written_twice"]["instructions"] > rows["nothing"]["instructions"]


@pytest.mark.parametrize("escape", ["on_a_deaf_thread", "out_of_a_handler"])
def test_a_kernel_that_escapes_gets_no_count_and_spoils_no_other(programs, escape):
    alone = count(programs, ["straight"])["straight"]["instructions"]
    rows = count(programs, [escape, "straight"])
    assert "instructions" not in rows[escape] and "not counted" in " ".join(rows[escape]["infos"])
    assert rows["straight"]["instructions"] == alone


def test_qemu_is_found_as_the_run_starts_and_needs_no_plug_in(programs):
    need("NEON")
    flags = (FLOOR_CASE, "--filter=^NEON/")
    usual = programs.benchmark(*flags).only()["instructions"]
    qemu = shutil.which("qemu-aarch64") or shutil.which("qemu-aarch64-static")
    refusing = f'#!/bin/sh\ncase "$*" in *-plugin*) exit 1 ;; esac\nexec {qemu} "$@"\n'
    programs.write("bin/qemu-aarch64-static", refusing).chmod(0o755)
    os.symlink(shutil.which("sh"), programs.folder / "bin/sh")
    env = {"PATH": str(programs.folder / "bin")}
    assert programs.benchmark(*flags, env=env).only()["instructions"] == usual
    assert "checked and counted" in programs.assay("devices", env=env).out
    by_hand = f"--worker={qemu} '{BUILD}/assay-worker-android'"
    assert programs.benchmark(*flags, by_hand).only()["instructions"] > 0


def test_a_count_does_not_depend_on_the_environment(programs):
    need("NEON")
    flags = ("--case=Histogram@Shape=2x1:Bins=200", "--filter=^NEON/")
    outcomes = [programs.benchmark(*flags, env={"PADDING": "x" * size}) for size in (0, 16, 150)]
    assert len({outcome.only()["instructions"] for outcome in outcomes}) == 1
