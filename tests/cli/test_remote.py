"""Workers on other machines. The board is behind a real sshd, which is started on loopback."""

import re
import shutil
import socket
import subprocess
import time

import pytest
from conftest import BUILD, WORKER
from manifests import FLOOR, FLOOR_C, assert_passes, assert_refused, check, manifest, on_x86

SSHD = "/usr/sbin/sshd"
# tools/setup leaves it out, since installing it starts a service on a developer's machine.
needs_sshd = pytest.mark.skipif(not shutil.which(SSHD), reason="needs openssh-server")
CASES = "--case=Floor@Shape=1..5"
ONE_LOST = ["passed", "passed", "crashed", "passed", "passed"]


@pytest.fixture
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("board")


@pytest.fixture
def ssh(tmp_path_factory, home):
    """The command that reaches the board, where commands start in `home`."""
    keys = tmp_path_factory.mktemp("keys")
    for name in ("host", "user"):
        subprocess.run(
            ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", keys / name], check=True
        )
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    settings = [f"AuthorizedKeysFile={keys}/user.pub", "StrictModes=no", "PidFile=none"]
    settings += [f"ListenAddress=127.0.0.1:{port}", f"HostKey={keys}/host", "UsePAM=yes"]
    settings += [f'ForceCommand=cd {home} && eval "$SSH_ORIGINAL_COMMAND"']
    # As root, sshd needs this folder, which its service would have made.
    subprocess.run(["mkdir", "-p", "/run/sshd"], stderr=subprocess.DEVNULL, check=False)
    server = subprocess.Popen([SSHD, "-D", "-f", "/dev/null", *(f"-o{each}" for each in settings)])
    (keys / "known").write_text(f"[127.0.0.1]:{port} {(keys / 'host.pub').read_text()}")
    ssh = f"ssh -F /dev/null -oBatchMode=yes -oUserKnownHostsFile={keys}/known -i {keys}/user"
    ssh += f" -p {port} 127.0.0.1"
    try:
        deadline = time.monotonic() + 60
        while subprocess.run([*ssh.split(), "true"], capture_output=True, check=False).returncode:
            assert server.poll() is None and time.monotonic() < deadline
            time.sleep(0.1)
        yield ssh
    finally:
        server.terminate()
        server.wait()


@pytest.fixture
def board(programs, ssh, home):
    """The flag that reaches a folder which holds only the worker."""
    programs.cache = programs.folder / "cache"
    shutil.copy(WORKER, home)
    # A real board cannot see what was compiled here.
    return f"--worker={ssh} 'rm -f {programs.cache}/*.so; SSHD_SESSION=$PPID exec ./assay-worker'"


def floor_that_runs(command):
    """A kernel that runs a command in its third case."""
    third = f'    if (count == 3 && system("{command}")) return;\n    for'
    return "#include <stdlib.h>\n" + FLOOR_C.replace("    for", third)


def statuses(outcome):
    return [test["status"] for test in outcome.tests.values()]


@needs_sshd
def test_outside_kernels_travel_to_a_board_and_are_timed_there(programs, board):
    programs.write("k.c", FLOOR_C)
    programs.write("k.yaml", manifest(FLOOR))
    outcome = programs.benchmark(
        board, "--kernel=k.yaml", "--filter=/mine", "--case=Floor@Shape=99"
    )
    assert_passes(outcome, 1)
    assert outcome.only()["time_ns"]["median"] > 0


@needs_sshd
def test_a_dropped_connection_loses_one_case(programs, board):
    programs.write("k.c", floor_that_runs("kill -9 $SSHD_SESSION; sleep 5"))
    assert statuses(check(programs, manifest(FLOOR), board, CASES)) == ONE_LOST


def failing_board(programs, on_refusal):
    """Flags for a worker that ends once, in its third case, and stays away while `down` exists."""
    programs.write("k.c", floor_that_runs("[ -e gone ] || { touch gone down; kill -9 $PPID; }"))
    worker = f"--worker=if [ -e down ]; then {on_refusal}; exit 255; fi; exec '{WORKER}'"
    return worker, CASES, "--jobs=1"


def test_a_board_that_is_out_of_reach_for_a_while_loses_one_case(programs):
    flags = failing_board(programs, "rm down")
    assert statuses(check(programs, manifest(FLOOR), *flags)) == ONE_LOST


def test_a_board_that_stays_out_of_reach_ends_a_run_that_can_be_resumed(programs):
    flags = (*failing_board(programs, "true"), "--timeout=3")
    assert_refused(check(programs, manifest(FLOOR), *flags), "does not start again")
    (programs.folder / "down").unlink()
    resumed = check(programs, manifest(FLOOR), *flags, "--resume")
    assert_passes(resumed, 5)
    assert "2 results are kept" in resumed.err


@on_x86
def test_the_android_worker_needs_no_library(programs):
    # QEMU is not told where the cross libc is.
    worker = f"--worker=qemu-aarch64 '{BUILD}/assay-worker-android'"
    flags = ("--filter=^NEON/", "--case=GEMM@M=33:N=17:K=9", "--threads=2")
    assert_passes(programs.validation(worker, *flags))


@needs_sshd
def test_a_board_gets_its_worker_once(programs, ssh, home):
    programs.write("k.c", FLOOR_C)
    copies = []
    for _ in range(2):
        assert_passes(check(programs, manifest(FLOOR), f"--worker={ssh}", CASES), 5)
        (copy,) = (home / ".cache/assay").iterdir()
        copies.append(copy.stat().st_ino)
    assert copies[0] == copies[1] and copy.read_bytes() == WORKER.read_bytes()


# It plays a phone whose /data/local/tmp is the present folder.
ADB = """#!/bin/sh
[ "$1 $2 $3 $4" = "-s phone shell -T" ] || { echo "error: no such device" >&2; exit 1; }
script=$(echo "$5" | sed 's|/data/local/tmp|.|g; s|uname -m|echo aarch64|')
case $script in ./*) exec qemu-aarch64 "$script" ;; *) exec sh -c "$script" ;; esac
"""


@on_x86
@pytest.mark.parametrize("command", ["adb -s phone", "adb -s phone shell"])
def test_a_phone_gets_the_static_worker(programs, command):
    programs.write("adb", ADB).chmod(0o755)
    flags = ("--filter=^NEON/", CASES)
    assert_passes(programs.validation(f"--worker=./{command}", *flags), 5)
    assert_refused(programs.validation("--worker=./adb -s other", *flags), "no such device")


@on_x86
def test_a_boards_worker_needs_no_glibc_after_2_31():
    """If this fails, add the function to tools/old_glibc.S."""
    command = ["aarch64-linux-gnu-objdump", "-T", BUILD / "assay-worker-aarch64"]
    needs = re.findall(r"GLIBC_2\.(\d+)\)? +(\w+)", subprocess.check_output(command, text=True))
    assert len(needs) > 50 and [name for minor, name in needs if int(minor) > 31] == []
