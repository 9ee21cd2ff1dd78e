"""tools/cluster on a real Slurm of one node, which the test starts on loopback."""

import getpass
import json
import os
import shutil
import socket
import subprocess
import time

import pytest
from conftest import BUILD, ROOT, WORKER
from manifests import assert_refused
from networks import HOST

SLURMD = "/usr/sbin/slurmd"
# tools/setup leaves it out, since installing it starts services on a developer's machine.
pytestmark = pytest.mark.skipif(not shutil.which(SLURMD), reason="needs slurm-wlm")
FLAGS = (f"--worker={WORKER}", f"--filter=^{HOST}/", "--case=Floor@Shape=1..7")
CONFIGURATION = """ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}
SlurmdSpoolDir={folder}
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
NodeName={host} NodeAddr=127.0.0.1 CPUs=3
PartitionName=all Nodes=ALL Default=YES
"""


def wait_until(is_done):
    deadline = time.monotonic() + 300
    while not is_done():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def ask(*command):
    return subprocess.check_output([*command, "--noheader"], text=True).strip()


@pytest.fixture
def slurm(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("slurm")
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        ports = [each.getsockname()[1] for each in (a, b)]
    host = socket.gethostname().split(".")[0]
    text = CONFIGURATION.format(host=host, ports=ports, user=getpass.getuser(), folder=folder)
    (folder / "slurm.conf").write_text(text)
    monkeypatch.setenv("SLURM_CONF", str(folder / "slurm.conf"))
    (folder / "munge.key-file").write_bytes(os.urandom(32))
    files = [f"--{name}={folder}/munge.{name}" for name in ("socket", "key-file", "seed-file")]
    munged = ["/usr/sbin/munged", "--foreground", "--force", f"--pid-file={folder}/pid", *files]
    servers = [subprocess.Popen(munged)]
    try:
        wait_until((folder / "munge.socket").exists)
        servers += [subprocess.Popen([each, "-D"]) for each in ("/usr/sbin/slurmctld", SLURMD)]
        wait_until(lambda: ask("sinfo", "--format=%t") == "idle")
        yield
    finally:
        for server in reversed(servers):
            server.terminate()
            server.wait()


def test_a_job_array_and_its_merge_give_the_whole_run(programs, slurm):
    command = (ROOT / "tools/cluster", 3, "à b", BUILD / "assay-validation", *FLAGS)
    submitted = programs.run(*command)
    assert submitted.status == 0, submitted.err
    wait_until(lambda: not ask("squeue"))
    merged = json.loads((programs.folder / "à b/all.json").read_text())
    assert merged["tests"].keys() == programs.validation(*FLAGS).with_status("passed").keys()
    assert_refused(programs.run(*command), "holds the results of an earlier run")


@pytest.mark.parametrize(
    ("flags", "cpus"), [((), 1), (("--threads=3",), 3), (("--threads", 2, "--jobs", 4), 8)]
)
def test_a_shard_asks_for_the_cpus_that_it_will_use(programs, flags, cpus):
    programs.write("bin/sbatch", '#!/bin/sh\necho "$*" >>asked\necho 1\n').chmod(0o755)
    command = (ROOT / "tools/cluster", 2, "out", BUILD / "assay-validation", *FLAGS, *flags)
    outcome = programs.run(*command, env={"PATH": f"{programs.folder}/bin:{os.environ['PATH']}"})
    assert outcome.status == 0, outcome.err
    assert f"--cpus-per-task={cpus} " in (programs.folder / "asked").read_text()
