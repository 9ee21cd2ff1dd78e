"""Builds plug-ins as a user would."""

import os
import platform
import subprocess

from conftest import BUILD
from manifests import can_run

CPU_BACKENDS = ["NEON", "AVX2", "AVX512"] if platform.machine() == "x86_64" else ["NEON"]


def shell(*command, cwd=None, package_path=BUILD):
    """Returns what a command prints. pkg-config finds Assay in `package_path`."""
    env = {**os.environ, "PKG_CONFIG_PATH": str(package_path)}
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build_project(source, folder, *options, package_path=BUILD):
    shell("meson", "setup", folder, source, "-Dwerror=true", *options, package_path=package_path)
    shell("ninja", "-C", folder, "-j2", package_path=package_path)
    return folder


def assert_passes_on(outcome, backends):
    """Every one of the backends that this machine has must have run."""
    assert outcome.status == 0, outcome.out + outcome.err
    passed = {test["backend"] for test in outcome.with_status("passed").values()}
    assert passed == {backend for backend in backends if can_run(backend)}
