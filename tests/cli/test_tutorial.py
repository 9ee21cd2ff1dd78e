"""Follows docs/tutorial.md word for word, in one shell."""

import os
import re
import shlex
import subprocess

from conftest import BUILD, ROOT
from manifests import need

BLOCK = re.compile(r"(?:as\s+`(\S+)`:\n\n)?```(\w+)\n(.*?)```", re.S)
END = "--- status "


def read_steps():
    """Pairs of a shell command and the output that the page shows for it."""
    for name, language, body in BLOCK.findall((ROOT / "docs/tutorial.md").read_text()):
        if language == "console":
            for step in re.split(r"^\$ ", body, flags=re.M)[1:]:
                yield step.split("\n", 1)
        else:
            yield f"printf %s {shlex.quote(body)} >{name}", ""


def follow(steps, folder):
    """Each step's output and exit status."""
    (folder / "build").symlink_to(BUILD)
    script = "".join(f'{command}\necho "{END}$?"\n' for command, _ in steps)
    env = {**os.environ, "TMPDIR": str(folder), "ASSAY_CACHE": str(folder / "cache")}
    out = subprocess.check_output(["sh", "-c", script], cwd=folder, env=env, text=True, timeout=600)
    return re.findall(rf"(.*?){END}(\d+)\n", out, re.S)


def gist(output):
    """The verdicts and diagnoses, which are the same on every machine."""
    rows = re.findall(r"^  (CL/\w+) +(\w+)", output, re.M)
    return set(rows), "past the end of a" in output, " 0 failed" in output


def test_the_tutorial_does_what_it_shows(tmp_path):
    need("CL")
    steps = list(read_steps())
    statuses = []
    for (command, shown), (output, status) in zip(steps, follow(steps, tmp_path), strict=True):
        assert gist(output) == gist(shown), f"{command}\n{output}"
        statuses.append(status)
    assert sorted(statuses) == ["0"] * (len(steps) - 1) + ["1"]
