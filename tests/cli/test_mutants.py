"""The validator catches faults that nobody chose, and `mutate` says so when it does not."""

import re
import subprocess
import sys

import pytest
from conftest import BUILD, ROOT

MANIFEST = """
operator: BitwiseNot
variant: plain
backend: CPU
source: invert.c
entry: invert
args: [src, dst, src.count]
"""
# The last statement is needless, so a mutant without it survives.
SOURCE = """\
void invert(const unsigned char *src, unsigned char *dst, int count) {
    for (int i = 0; i < count; i++)
        dst[i] = ~src[i];
    __builtin_prefetch(dst);
}
"""


def mutate(*arguments, build=BUILD):
    command = [
        sys.executable,
        ROOT / "tools/measure/mutate",
        f"--build={build}",
        "--jobs=1",
        *arguments,
    ]
    return subprocess.run(command, capture_output=True, text=True, timeout=1800, check=False)


def totals(done):
    (row,) = re.findall(r"(?m)^\| Total \| (.*) \|$", done.stdout)
    names = ("mutants", "killed", "timed out", "equivalent", "unexplained")
    return dict(zip(names, map(int, row.split("|")), strict=True))


class Toy:
    """A kernel with a needless statement, and its own list of equivalent mutants."""

    def __init__(self, programs):
        programs.write("invert.yaml", MANIFEST)
        self.source = programs.write("invert.c", SOURCE)
        self.equivalent = programs.write("equivalent.txt", "")
        self.flags = (f"--kernels={programs.folder}", f"--equivalent={self.equivalent}")

    def mutate(self, *arguments, build=BUILD):
        return mutate(*self.flags, *arguments, build=build)

    def dropping(self, statement):
        listed = self.mutate("--list").stdout
        (name,) = re.findall(rf"(\S+) statement .*\n +- {re.escape(statement)}\n", listed)
        return name


@pytest.fixture
def toy(programs):
    return Toy(programs)


def scripted_build(programs, script):
    programs.write("build/assay-worker", "")
    programs.write("build/assay-validation", f"#!/bin/sh\n{script}\n").chmod(0o755)
    return programs.folder / "build"


@pytest.mark.parametrize("count", [12, pytest.param(100, marks=pytest.mark.nightly)])
def test_a_sample_leaves_no_survivor_unexplained(count):
    done = mutate(f"--sample={count}", "--seed=1")
    assert done.returncode == 0, done.stdout + done.stderr
    assert totals(done)["mutants"] == count
    assert totals(done)["killed"] > count / 2


def test_a_survivor_fails_the_run_until_it_is_listed(toy):
    name = toy.dropping("__builtin_prefetch(dst);")
    done = toy.mutate("--only", name)
    assert done.returncode == 1, done.stderr
    assert totals(done)["unexplained"] == 1
    assert "invert.c:4\n    - __builtin_prefetch(dst);\n    + ;\n" in done.stdout

    toy.equivalent.write_text(f"{name} A prefetch changes no value.\n")
    done = toy.mutate("--only", name)
    assert done.returncode == 0, done.stderr
    assert totals(done)["equivalent"] == 1


def test_an_entry_that_matches_no_survivor_fails_a_whole_run(toy):
    toy.source.write_text(
        "void invert(const char *src, char *dst, int count) {\n"
        "    while (count--)\n"
        "        *dst++ = ~*src++;\n"
        "}\n"
    )
    assert toy.mutate().returncode == 0
    killed = toy.dropping("*dst++ = ~*src++;")
    toy.equivalent.write_text(f"{killed} It is killed.\ninvert-0 It is gone.\n")
    done = toy.mutate()
    assert done.returncode == 1, done.stderr
    assert set(re.findall(r"stale: (\S+)", done.stdout)) == {killed, "invert-0"}


def test_an_id_outlasts_an_edit_elsewhere(toy):
    name = toy.dropping("dst[i] = ~src[i];")
    toy.source.write_text("// A new line.\n" + SOURCE.replace("i++", "i += 1"))
    assert toy.dropping("dst[i] = ~src[i];") == name


def test_a_kernel_that_is_wrong_already_is_refused(toy):
    toy.source.write_text(SOURCE.replace("~", ""))
    done = toy.mutate("--sample=1")
    assert done.returncode == 2
    assert "fails before it is mutated" in done.stderr


@pytest.mark.parametrize("status", [1, 2])
def test_a_validator_that_breaks_kills_nothing(programs, toy, status):
    is_original = f"cmp -s invert.c '{toy.source}'"
    script = f"{is_original} && exec '{BUILD}/assay-validation' \"$@\"\nexit {status}"
    done = toy.mutate("--sample=1", build=scripted_build(programs, script))
    assert done.returncode == 2
    assert totals(done)["killed"] == 0


def test_a_journal_spares_the_mutants_that_it_holds(programs, toy):
    calls = programs.folder / "calls"
    build = scripted_build(programs, f"echo >> '{calls}'\nexec '{BUILD}/assay-validation' \"$@\"")
    journal = f"--journal={programs.folder}/journal"
    toy.mutate("--sample=1", journal, build=build)
    calls.unlink()
    assert totals(toy.mutate("--sample=2", journal, build=build))["mutants"] == 2
    assert calls.read_text().count("\n") == 2  # the original, and the new mutant
