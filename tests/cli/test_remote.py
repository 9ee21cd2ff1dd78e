"""A worker on the far side of a real sshd, which the test starts on loopback."""

import shutil
import socket
import subprocess
import time

import pytest
from conftest import WORKER
from manifests import FLOOR, FLOOR_C, assert_passes, manifest

SSHD = "/usr/sbin/sshd"
# tools/setup leaves it out, since installing it starts a service on a developer's machine.
pytestmark = pytest.mark.skipif(not shutil.which(SSHD), reason="needs openssh-server")
# On its third case it ends the connection from the board's side.
DROPPING = FLOOR_C.replace("#include <math.h>", "#include <math.h>\n#include <stdlib.h>").replace(
    "    for", '    if (count == 3 && system("kill -9 $SSHD_SESSION; sleep 5")) return;\n    for'
)


@pytest.fixture
def board(programs, tmp_path_factory):
    """The flag that reaches a folder which holds only the worker."""
    keys, home = tmp_path_factory.mktemp("keys"), tmp_path_factory.mktemp("board")
    shutil.copy(WORKER, home)
    for name in ("host", "user"):
        subprocess.run(
            ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", keys / name], check=True
        )
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    settings = [f"AuthorizedKeysFile={keys}/user.pub", "StrictModes=no", "PidFile=none"]
    settings += [f"ListenAddress=127.0.0.1:{port}", f"HostKey={keys}/host", "UsePAM=yes"]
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
        yield f"--worker={ssh} 'cd {home} && SSHD_SESSION=$PPID exec ./assay-worker'"
    finally:
        server.terminate()
        server.wait()


def test_outside_kernels_travel_to_a_board_and_are_timed_there(programs, board):
    programs.write("k.c", FLOOR_C)
    programs.write("k.yaml", manifest(FLOOR))
    outcome = programs.benchmark(
        board, "--kernel=k.yaml", "--filter=/mine", "--case=Floor@Shape=99"
    )
    assert_passes(outcome, 1)
    assert outcome.only()["time_ns"]["median"] > 0


def test_a_dropped_connection_loses_one_case(programs, board):
    programs.write("k.c", DROPPING)
    programs.write("k.yaml", manifest(FLOOR))
    outcome = programs.validation(
        board, "--kernel=k.yaml", "--filter=/mine", "--case=Floor@Shape=1..5"
    )
    statuses = [test["status"] for test in outcome.tests.values()]
    assert statuses == ["passed", "passed", "crashed", "passed", "passed"]
