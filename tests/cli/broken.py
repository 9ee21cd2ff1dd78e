"""Builds the kernels of tests/broken, each with one of the faults that bugs.h names."""

import re
import subprocess

import pytest
from conftest import BUILD, ROOT
from distribution import NO_OCLGRIND, cannot_have

FOLDER = ROOT / "tests" / "broken"
BAD = ("failed", "crashed", "timeout")
OCLGRIND = f"--worker=oclgrind --data-races {BUILD / 'assay-worker'}"
needs_oclgrind = pytest.mark.skipif(cannot_have("oclgrind"), reason=NO_OCLGRIND)


def read_manifest(name, backend):
    # With these flags glslang gathers a GLES shader's uniforms into a block.
    if backend == "Vulkan":
        return read_manifest(name, "GLES") | {"flags": "-R --sdub Uniforms 1 0"}
    for document in (FOLDER / f"{name}.yaml").read_text().split("---\n"):
        keys = dict(re.findall(r"^(\w+): (.*(?:\n .*)*)", document, re.MULTILINE))
        if keys["backend"] == ("CPU" if backend == "NEON" else backend):
            return keys
    raise LookupError(f"{name}.yaml has no {backend} kernel")


def manifest(programs, name, backend, bug="NONE", **changes):
    """Returns the flags that select the kernel of NAME.yaml, with the bug and other keys set."""
    keys = read_manifest(name, backend)
    keys |= {"backend": backend, "variant": "tested", "defines": f"{{BUG: {bug}}}", **changes}
    keys["source"] = str([str(FOLDER / source) for source in keys["source"].split()])
    path = programs.write("kernel.yaml", "".join(f"{key}: {keys[key]}\n" for key in keys))
    return [f"--kernel={path}", "--filter=/tested/"]


def in_small_suites(flags):
    """Larger cases only fail again, at a greater cost."""
    return [flag + "(Small|Edges)@" if flag.startswith("--filter=") else flag for flag in flags]


def unruly(programs, misdeed, first=1, last=1 << 30, backend="CPU"):
    return manifest(
        programs,
        "floor",
        backend,
        source="unruly.c",
        args="[src.width, src.count, src, dst]",
        defines=f"{{MISDEED: {misdeed}, FIRST: {first}, LAST: {last}}}",
    )


def plugin(programs, source, *flags):
    """Compiles a plug-in, and returns its path."""
    path = programs.cache / f"{'_'.join((source.stem, *flags))}.so"
    if not path.exists():
        options = ["-shared", "-fPIC", "-O2", "-g", "-Iframework/include", "-I.", *flags]
        subprocess.run(["cc", *options, source, "-lm", "-o", path], cwd=ROOT, check=True)
    return path


def failures(outcome):
    return list(outcome.with_status(*BAD).values())


def causes(outcome):
    """The first line of each failure that the report shows in full."""
    shown = [test for test in failures(outcome) if not test.get("repeats")]
    return [test.get("smallest", test)["errors"][0] for test in shown]


def assert_all_pass(outcome):
    assert outcome.status == 0, outcome.out + outcome.err
    assert outcome.tests and outcome.tests == outcome.with_status("passed"), outcome.out


def plugged(programs, variant, backend, bug="NONE", *flags):
    """Returns the flags that select one kernel of plugin.c."""
    path = plugin(programs, FOLDER / "plugin.c", f"-DBUG={bug}", *flags)
    return [f"--plugin={path}", f"--filter=^{backend}/Floor/{variant}/"]
