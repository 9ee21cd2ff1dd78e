"""Which tools the tests take from the distribution, and which they must do without."""

import shutil
import subprocess

CLANG_TIDY = "clang-tidy"
NO_OCLGRIND = "this distribution has no package of Oclgrind"


def is_offered(package):
    sources = subprocess.run(["apt-cache", "madison", package], capture_output=True, check=True)
    return b"Packages\n" in sources.stdout


def cannot_have(program):
    """A program that is merely not installed is no excuse, and nor is an apt without its lists."""
    if shutil.which(program) or not shutil.which("apt-cache"):
        return False
    return is_offered("dpkg") and not is_offered(program)
