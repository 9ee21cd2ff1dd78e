"""Runs the steps of tools/test, and counts what passed."""

import argparse
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from math import prod
from pathlib import Path

from cli.distribution import CLANG_TIDY, NO_OCLGRIND, cannot_have
from cli.processes import PeakMemory

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build"
X86_LEVELS = {
    "AVX2": {"avx2", "fma", "f16c"},
    "AVX512": {"avx512f", "avx512dq", "avx512bw", "avx512vl"},
}
PEER_BUILDS = [BUILD / "peers-work/native", BUILD / "peers-work/aarch64"]
HOST_KERNELS = "^AVX" if platform.machine() == "x86_64" else "^NEON"
SOURCE_SUFFIXES = (".c", ".cpp", ".h", ".cl", ".comp", ".gpu", ".cu")
SIZE_PARAMS = r"\w*Shape|M|N|K|Batches|OutChannels|Kernel|Count|Queries|Keys|Head\w+|Tokens"
FIRST_CASE = "--case=Sobel@Shape=1920x1080:Size=3"
SUITE_SHARDS = 3  # of the nightly suites
NO_ROOT_STATUS = 77  # of tools/in-debian13

totals = Counter()


def run(*command, env=None, quiet=False, excused=0):
    done = subprocess.run(
        list(map(str, command)),
        cwd=ROOT,
        env={**os.environ, **(env or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )
    if done.returncode not in (0, excused):
        print(f"FAILED: {' '.join(map(str, command))}\n{done.stdout}", flush=True)
    elif not quiet:
        print(re.sub(r"(?m)^(?=.)", "    ", done.stdout.strip()), flush=True)
    return done


def check(*command, env=None):
    """A command that counts as one test."""
    passed = run(*command, env=env, quiet=True).returncode == 0
    totals["passed" if passed else "failed"] += 1
    return passed


def skip(reason):
    print(f"    skipped: {reason}", flush=True)
    totals["skipped"] += 1


def count(done, found):
    """A command that counts its own tests. It fails if it says so, or if none of them passed."""
    totals.update(found)
    if not found.get("failed") and (done.returncode != 0 or not found.get("passed")):
        totals["failed"] += 1


def count_summary(done):
    last_line = ["", *re.findall(r"(?m)^.*\d+ (?:passed|failed).*$", done.stdout)][-1]
    count(done, {w: int(n) for n, w in re.findall(r"(\d+) (passed|failed|skipped)", last_line)})


def validate(*flags, build=BUILD, env=None):
    count_summary(run(build / "assay-validation", *flags, env=env))


def pytest(*arguments, build=BUILD, env=None):
    env = {"ASSAY_BUILD": str(build), **(env or {})}
    # By default each process gets a long list at the start, and one may end far sooner.
    options = ("-qrfEs", "-n2", "--dist=worksteal")
    count_summary(run(sys.executable, "-m", "pytest", *options, *arguments, env=env))


def unit_tests(build=BUILD, env=None):
    done = run(build / "tests/unit", env=env)
    found = re.search(r"Checks: (\d+), Failures: (\d+), Errors: (\d+)", done.stdout)
    checks, failures, errors = map(int, found.groups()) if found else (0, 0, 0)
    count(done, {"passed": checks - failures - errors, "failed": failures + errors})


def build_in(folder, *targets):
    # This lets Meson see the sources that have come or gone since an earlier run.
    run(ROOT / "tools/meson/sources", folder, quiet=True, excused=1)
    return check("ninja", "-C", folder, *targets)


def other_build(name, *options):
    """Builds with other options, and returns the folder; or None if that fails."""
    folder = BUILD / name
    # Full debugging information is slow to make for instrumented kernels.
    quick = ("-Doptimization=1", "-Ddebug=false", "-Dneon_emulation=disabled")
    options = ("-Dwerror=true", *quick, *options)
    ready = (folder / "build.ninja").exists() or check("meson", "setup", folder, *options)
    start = time.monotonic()
    is_built = ready and build_in(folder)
    print(f"    building {folder.name} took {time.monotonic() - start:.0f} s", flush=True)
    return folder if is_built else None


def required_backends():
    """Taken from the system, so that a fault in Assay's own detection cannot hide a backend."""
    flags = set(Path("/proc/cpuinfo").read_text().split())
    levels = [level for level, needed in X86_LEVELS.items() if needed <= flags]
    is_emulated = platform.machine() == "x86_64"
    scalable = [name for name in ("SVE", "SME") if is_emulated or name.lower() in flags]
    return ",".join(["NEON", *scalable, *levels, "CL", "GLES", "Vulkan"])


def step_unit(nightly):
    unit_tests()


def check_fixtures_and_fuzz(nightly, *selection):
    validate(*selection, "--self-check")
    validate(*selection, "--fuzz=60" if nightly else "--fuzz=5")


def validate_kernels(nightly, *selection):
    mode = "--mode=all" if nightly else "--mode=precommit"
    validate(*selection, f"--require={required_backends()}", mode)
    check_fixtures_and_fuzz(nightly, *selection)


def validate_shard(number, nightly):
    """A case's kernels stay together, so its reference runs only once."""
    validate(f"--require={required_backends()}", "--mode=all", f"--shard={number}/{SUITE_SHARDS}")


def validate_on_older_cores(nightly):
    if platform.machine() == "x86_64":
        for cpu in ("cortex-a53", "cortex-a76"):
            validate("--filter=^NEON/", "--require=NEON", env={"QEMU_CPU": cpu})


def step_validation(nightly):
    if not nightly:
        # The GPU backends share their sources, so each takes another part of the cases.
        for part, backend in enumerate(("CL", "GLES", "Vulkan"), start=1):
            validate(f"--filter=^{backend}/", f"--require={backend}", f"--shard={part}/7")
        arm = re.findall("NEON|SVE|SME", required_backends())
        if others := [name for name in arm if not re.match(HOST_KERNELS, name)]:
            selection = (f"--filter=^({'|'.join(others)})/", f"--require={','.join(others)}")
            validate(*selection, "--shard=1/3")
        validate_kernels(nightly, f"--filter={HOST_KERNELS}")
        validate("--fuzz=5")
        return
    for piece in VALIDATION_PIECES.values():
        piece(nightly)


def small_opencl_cases(worker, count):
    """Oclgrind interprets, so each kernel gets a few cases from the smaller half of its own."""
    listed = run(BUILD / "assay-validation", worker, "--filter=^CL/", "--list-tests", quiet=True)
    kernels = defaultdict(list)
    for number, kernel, params in re.findall(r"(?m)^\[(\d+),.*\] (.*)/\w+(@.*)", listed.stdout):
        sizes = "x".join(re.findall(rf"[@:](?:{SIZE_PARAMS})=([\dx]+)", params))
        kernels[kernel].append((prod(map(int, re.findall(r"\d+", sizes))), int(number)))
    chosen = {
        sorted(cases)[len(cases) * (i + 1) // (2 * count + 1)][1]
        for cases in kernels.values()
        for i in range(count)
    }
    return ",".join(map(str, sorted(chosen)))


def step_races(nightly):
    if cannot_have("oclgrind"):
        skip(NO_OCLGRIND)
        return
    # Oclgrind cannot run what LLVM leaves where it inlines a function that returns a struct.
    checks = "--data-races --uniform-writes --build-options -fno-inline"
    worker = f"--worker=oclgrind {checks} '{BUILD}/assay-worker'"
    ids = small_opencl_cases(worker, 6 if nightly else 1)
    validate(worker, f"--filter-id={ids}", "--require=CL", "--jobs=2", "--timeout=120")


def step_threads(nightly):
    no_devices = (f"-D{api}=disabled" for api in ("opencl", "gles", "vulkan", "cuda"))
    options = ("-Db_sanitize=thread", *no_devices, "-Dc_args=-g1")
    if folder := other_build("thread", *options, "-Dtests=disabled"):
        # Instrumented code is tens of times slower.
        flags = ("--threads=2", "--jobs=2", "--shard=1/2", "--timeout=300")
        validate(f"--filter={HOST_KERNELS}", *flags, build=folder)
        pytest("-m", "tsan", env={"ASSAY_TSAN_WORKER": str(folder / "assay-worker")})


def step_first(nightly):
    """A first benchmark. The quick build that it gets has options that no other step uses."""
    folder = BUILD / "first"
    options = ("-Dhost_only=true", "-Dtests=disabled")
    ready = (folder / "build.ninja").exists() or check("meson", "setup", folder, *options)
    if ready and build_in(folder):
        count_summary(run(folder / "assay-benchmark", FIRST_CASE))


def step_programs(nightly):
    pytest("-m", "not tsan and not installs" + ("" if nightly else " and not nightly"))


def step_installs(nightly):
    """In one process, since each would build Assay for itself."""
    pytest("-n0", "-m", "installs")


def step_sanitizers(nightly):
    options = ("-Db_sanitize=address,undefined", "-Dc_args=-fno-sanitize-recover=all -g1")
    folder = other_build("address", *options)
    if not folder:
        return
    env = {
        # The leak checker misreads the thread-local storage of drivers, and can crash on it.
        "ASAN_OPTIONS": "intercept_tls_get_addr=0",
        "UBSAN_OPTIONS": "print_stacktrace=1",
        "LSAN_OPTIONS": f"suppressions='{ROOT}/tests/leaks.supp':print_suppressions=0",
    }
    unit_tests(folder, env)
    for backends, parts in ((HOST_KERNELS, 19), ("^(CL|GLES)", 97)):
        shard = f"--shard=1/{2 if nightly else parts}"
        validate(f"--filter={backends}", shard, build=folder, env=env)
    pytest("-m", "sanitized" if nightly else "sanitized and not nightly", build=folder, env=env)


def fuzz(folder, corpus):
    """A refusal leaves its memory to the end of the program, so leaks are not counted here."""
    fuzzer = (folder / "tests/fuzzer", f"--target={corpus.name}", f"--worker={BUILD}/assay-worker")
    limits = ("-max_total_time=30", "-runs=100000", "-max_len=8192", "-timeout=10")
    memory = ("-rss_limit_mb=8192", "-detect_leaks=0")
    outputs = (f"-artifact_prefix={folder}/{corpus.name}-", "-close_fd_mask=3")
    with tempfile.TemporaryDirectory() as scratch:
        environment = ("env", "-C", scratch, "ASAN_OPTIONS=detect_leaks=0")
        check(*environment, *fuzzer, *limits, *memory, *outputs, corpus)


def step_readers(nightly):
    options = (
        "-Dc_args=-fsanitize=fuzzer-no-link -fno-sanitize-recover=all -g1",
        "-Db_sanitize=address,undefined",
        "-Db_lundef=false",
        "-Dneon_emulation=disabled",
        "-Doptimization=1",
    )
    folder = BUILD / "fuzz"
    ready = (folder / "build.ninja").exists() or check(
        "meson", "setup", folder, *options, env={"CC": "clang"}
    )
    if ready and build_in(folder, "tests/fuzzer"):
        check(sys.executable, ROOT / "tests/fuzz/seeds.py", folder / "corpus")
        for corpus in sorted((folder / "corpus").iterdir()):
            fuzz(folder, corpus)


def step_peers(nightly):
    """Holds other libraries against the references, which checks both."""
    if not check(ROOT / "tools/peers"):
        return
    plugin = f"--plugin={BUILD}/peers"
    for peer in sorted((BUILD / "peers").glob("*.so")):
        # NVIDIA's need a GPU, and PoCL takes a minute to build CLBlast's kernels.
        if peer.stem not in ("cublas", "cudnn"):
            validate(plugin, f"--filter=^[^/]+/[^/]+/{peer.stem}[^/]*/", "--timeout=120")
    # Detectors and trackers agree only on most of many findings, which takes a large image.
    finders = "(CannyEdge|[A-Za-z]+Corners|HOG[A-Za-z]+|OpticalFlow)"
    large = f"--filter=/{finders}/(opencv|acl)[^/]*/Large@Shape=640x480:"
    validate(plugin, "--mode=nightly", large)
    # No suite has these: finer levels hide a wrong coarsest one, and c goes with a constant b.
    cases = (
        "OpticalFlow@Shape=128x97:Levels=1:Points=100",
        "GEMM@M=5:N=9:K=7:ConstantB=true:Beta=2",
    )
    if (BUILD / "peers/acl.so").exists():
        validate(plugin, "--filter=/acl/", *(f"--case={case}" for case in cases))


def step_debian13(nightly):
    """The README's two commands, on a system that has nothing installed."""
    root = BUILD / "debian13"
    if root.exists():
        shutil.rmtree(root)
    inside = (ROOT / "tools/in-debian13", root)
    made = run(*inside, "true", quiet=True, excused=NO_ROOT_STATUS)
    if made.returncode == NO_ROOT_STATUS:
        skip(made.stdout.strip())
    elif made.returncode != 0:
        totals["failed"] += 1
    else:
        count_summary(run(*inside, "tools/bench", FIRST_CASE))
        count_summary(run(*inside, "tools/test"))


def step_mobile(nightly):
    count_summary(run(ROOT / "tests/mobile/compile-shaders"))


def project_files(*suffixes):
    """Works from an archive too, where there is no git to ask."""
    found = []
    for folder, subfolders, names in os.walk(ROOT):
        subfolders[:] = [
            name
            for name in subfolders
            if not name.startswith("build") and (name == ".ci" or not name.startswith("."))
        ]
        found += [Path(folder, name) for name in names if Path(name).suffix in suffixes]
    return sorted(found)


def scripts(interpreter):
    plain = [path for path in project_files("") if os.access(path, os.X_OK)]
    return [path for path in plain if interpreter in path.read_bytes().split(b"\n")[0]]


def tidy_arguments(sources):
    """Those for each source: as it is built, or with plain flags if Meson does not build it."""
    commands = {}
    for folder in (BUILD, BUILD / "aarch64/build", *PEER_BUILDS):
        database = folder / "compile_commands.json"
        for entry in json.loads(database.read_text()) if database.exists() else []:
            commands.setdefault((folder / entry["file"]).resolve(), ["-p", folder])
    for path in (source for source in sources if source.suffix in (".c", ".cpp")):
        # An adapter needs its library's headers, which only tools/peers gets.
        if path.is_relative_to(ROOT / "benchmark/peers") and path not in commands:
            totals["skipped"] += 1
            continue
        needs_toolkit = "<cuda.h>" in path.read_text()
        if needs_toolkit and not (nvcc := shutil.which("nvcc")):
            totals["skipped"] += 1
            continue
        toolkit = [f"-isystem{Path(nvcc).resolve().parents[1]}/include"] if needs_toolkit else []
        target = ["--target=aarch64-linux-gnu"] if "arm_neon.h" in path.read_text() else []
        level = ["-mavx2", "-mfma", "-mf16c"] if not target and HOST_KERNELS == "^AVX" else []
        folders = [ROOT, ROOT / "framework", ROOT / "framework/include", *path.parents[:3]]
        includes = [*toolkit, *(f"-I{folder}" for folder in folders)]
        plain = ["--", "-D_GNU_SOURCE", *target, *level, *includes]
        yield [path, *commands.get(path, plain)]


def check_sources(sources, nightly=False):
    check("clang-format", "--dry-run", "--Werror", *sources)
    # The analyser follows fewer paths through each function, but for nightly.
    budget = f"-Xclang -analyzer-config -Xclang max-nodes={225000 if nightly else 15000}"
    tidy = [CLANG_TIDY, "--quiet", *(f"--extra-arg={word}" for word in budget.split())]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = pool.map(lambda words: run(*tidy, *words, quiet=True), tidy_arguments(sources))
        totals.update("failed" if done.returncode else "passed" for done in results)


def step_style(nightly):
    check("shellcheck", *scripts(b"sh"))
    python = [*project_files(".py"), *scripts(b"python")]
    check("ruff", "check", "--no-cache", *python)
    check("ruff", "format", "--no-cache", "--check", *python)
    source = [path for path in python if not path.is_relative_to(ROOT / "tests")]
    check("mypy", f"--cache-dir={BUILD}/mypy", *source)
    check_sources(project_files(*SOURCE_SUFFIXES), nightly)


def letters(name):
    """An operator's name and its files' name, as GEMMLowp and gemm_lowp, have the same."""
    return name.replace("_", "").lower()


def operators():
    described = json.loads(run(BUILD / "assay", "operators", "--json", quiet=True).stdout)
    return {letters(operator["name"]): operator["name"] for operator in described}


def check_operator(name, nightly):
    validate_kernels(nightly, f"--filter=^[^/]+/{name}/")
    # Its files are those that hold its fixture or a row of it, and those of the same name.
    named = re.compile(rf'"{name}"')
    sources = project_files(*SOURCE_SUFFIXES)
    folders = [ROOT / "kernels", ROOT / "reference", ROOT / "validation/fixtures"]
    sources = [path for path in sources if any(map(path.is_relative_to, folders))]
    stems = {path.stem for path in sources if named.search(path.read_text())}
    check_sources([path for path in sources if path.stem in stems], nightly)


STEPS = {name[5:]: step for name, step in list(globals().items()) if name.startswith("step_")}
# Each of these needs a build of its own.
NIGHTLY_STEPS = {"threads", "first", "peers", "readers", "debian13", "mobile", "installs"}

SHARDS = {f"suites-{n}": partial(validate_shard, n) for n in range(1, SUITE_SHARDS + 1)}
VALIDATION_PIECES = {**SHARDS, "fuzz": check_fixtures_and_fuzz, "cores": validate_on_older_cores}

# Together these are the nightly run. Each is meant to take under an hour on two cores.
NIGHTLY_PARTS = {
    **{name: [name] for name in SHARDS},
    "kernels": ["unit", "fuzz", "cores", "races", "mobile"],
    "programs": ["programs", "first"],
    "sanitizers": ["sanitizers"],
    "threads": ["threads", "readers"],
    "peers": ["peers"],
    "installs": ["installs"],
    "debian13": ["debian13"],
    "style": ["style"],
}
assert sorted(name for part in NIGHTLY_PARTS.values() for name in part) == sorted(
    {*STEPS, *VALIDATION_PIECES} - {"validation"}
), "each step needs its place in one nightly part"


def run_task(name, task, nightly):
    print(f"== {name}", flush=True)
    start = time.monotonic()
    with PeakMemory(period=0.5) as peak:
        task(nightly)
    seconds = time.monotonic() - start
    print(f"   {name} took {seconds:.0f} s and {peak.bytes / 1e9:.1f} GB", flush=True)


def main():
    parser = argparse.ArgumentParser(prog="tools/test", description="Runs every check.")
    parser.add_argument("--nightly", action="store_true", help="add the full sweeps")
    parser.add_argument(
        "--part",
        action="append",
        default=[],
        choices=NIGHTLY_PARTS,
        help="run one part of the nightly checks; may repeat",
    )
    parser.add_argument("names", nargs="*", help=f"operators, or steps of: {' '.join(STEPS)}")
    arguments = parser.parse_args()
    nightly = arguments.nightly or bool(arguments.part)
    tasks = {**STEPS, **VALIDATION_PIECES}
    for name in set(arguments.names) - set(tasks):
        if not (operator := operators().get(letters(name))):
            parser.error(f"{name} is neither a step nor one of `assay operators`")
        tasks[name] = partial(check_operator, operator)
    named = [*(name for part in arguments.part for name in NIGHTLY_PARTS[part]), *arguments.names]
    usual = [name for name in STEPS if nightly or name not in NIGHTLY_STEPS]
    for name in named or usual:
        run_task(name, tasks[name], nightly)
    print(f"{totals['passed']} passed, {totals['failed']} failed, {totals['skipped']} skipped")
    return 1 if totals["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
