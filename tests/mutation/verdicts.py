"""Compiles and validates a kernel's text, and keeps the answers in a journal."""

import json
import math
import os
import shlex
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path

from tests.mutation.mutants import Kernel, digest

KILLED, TIMED_OUT, SURVIVED = "killed", "timed out", "survived"
COMPILER = shlex.split(os.environ.get("CC") or "cc")


class ToolError(Exception):
    """Something went wrong that says nothing about the validator's strength."""


class Journal:
    """Answers by a hash of all that they depend on, so that none outlives an edit or a rebuild."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.lock = threading.Lock()
        text = path.read_text() if path and path.exists() else ""
        # A run that was killed may have left half a line, which lacks the full stop.
        lines = [line[:-1].split("\t") for line in text.splitlines() if line.endswith(".")]
        self.answers = {fields[0]: fields[-1] for fields in lines}

    def recall(self, key: str, label: str, work_out: Callable[[], str]) -> str:
        if key not in self.answers:
            self.answers[key] = work_out()
            if self.path:
                with self.lock, self.path.open("a") as file:
                    file.write(f"\n{key}\t{label}\t{self.answers[key]}.")
        return self.answers[key]


def run(*command: str | Path, folder: str) -> subprocess.CompletedProcess[str]:
    # In a process group of its own, a worker cannot be hit by Ctrl-C and taken for a crash.
    return subprocess.run(
        command,
        cwd=folder,
        env={**os.environ, "ASSAY_CACHE": f"{folder}/cache"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        start_new_session=True,
        check=False,
    )


def compile_to_digest(text: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "kernel.c").write_text(text)
        # A manifest's flags, less -g, which would tell equal code apart by its columns.
        flags = ("-O2", "-fPIC", "-Werror=implicit-function-declaration", "-Werror=int-conversion")
        done = run(*COMPILER, *flags, "-c", "kernel.c", folder=folder)
        return "" if done.returncode else digest(Path(folder, "kernel.o").read_bytes())


class Judge:
    def __init__(self, build: Path, journal: Journal) -> None:
        self.build = build.resolve()
        self.journal = journal
        self.compiler = run(*COMPILER, "--version", folder=".").stdout
        self.timeouts: dict[Kernel, int] = {}

    def object_code(self, label: str, text: str) -> str:
        """A hash of it, which is empty if the text does not compile."""
        key = digest(self.compiler, text)
        return self.journal.recall(key, label, lambda: compile_to_digest(text))

    def validate(self, kernel: Kernel, text: str, *flags: str) -> tuple[str, str]:
        """The verdict, and what the validator printed."""
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, kernel.source.name).write_text(text)
            manifest = shutil.copy(kernel.manifest, folder)
            results = Path(folder, "results.json")
            selection = (f"--kernel={manifest}", "--filter=/plain/", f"--json-file={results}")
            savings = ("--stop-on-error", "--jobs=1", *flags)
            done = run(self.build / "assay-validation", *selection, *savings, folder=folder)
            tests = json.loads(results.read_bytes())["tests"] if results.exists() else {}
        statuses = {test["status"] for test in tests.values()}
        log = done.stdout + done.stderr
        if done.returncode == 0 and "passed" in statuses:
            return SURVIVED, log
        if done.returncode == 1 and statuses & {"failed", "crashed"}:
            return KILLED, log
        if done.returncode == 1 and "timeout" in statuses:
            return TIMED_OUT, log
        raise ToolError(f"the validator gave no verdict, and status {done.returncode}:\n{log}")

    def check_original(self, kernel: Kernel) -> None:
        start = time.monotonic()
        verdict, log = self.validate(kernel, kernel.text)
        if verdict != SURVIVED:
            raise ToolError(f"{kernel.source} fails before it is mutated:\n{log}")
        # One call gets as long as all of the original's took, so a busy machine kills nothing.
        self.timeouts[kernel] = math.ceil(time.monotonic() - start) + 1

    def verdict(self, label: str, kernel: Kernel, text: str) -> str:
        programs = [(self.build / name).stat() for name in ("assay-validation", "assay-worker")]
        version = str([(program.st_size, program.st_mtime_ns) for program in programs])
        key = digest(self.compiler, version, kernel.manifest.read_text(), text)
        timeout = f"--timeout={self.timeouts[kernel]}"
        return self.journal.recall(key, label, lambda: self.validate(kernel, text, timeout)[0])
