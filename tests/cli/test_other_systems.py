"""Workers for systems that are not the desk's. musl stands in for Android's C library."""

import json
import platform
import re
import shutil
from pathlib import Path

import pytest
from conftest import BUILD, ROOT
from manifests import (
    FLOOR,
    FLOOR_C,
    FLOOR_CASE,
    assert_fails,
    assert_passes,
    assert_refused,
    check,
    manifest,
    need,
    on_x86,
)
from plugins import build_floor_plugin, shell

MUSL_CC = f"{platform.machine()}-linux-musl-gcc"
ARM_CC = "aarch64-linux-gnu-gcc"

ONE_GPU = """#include <string.h>
int clGetPlatformIDs(int room, void **ids, int *count) { *ids = ids; *count = 1; return 0; }
int clGetDeviceIDs(void *platform, long type, int room, void **ids, int *count) {
    return clGetPlatformIDs(room, ids, count);
}
int clGetDeviceInfo(void *id, int key, size_t room, char *value, size_t *size) {
    enum { NAME = 0x102B };
    if (value) memset(value, 0, room);
    if (key == NAME) strcpy(value, "Mock Mali");
    if (size) *size = 1;
    return 0;
}
void *clCreateContext(void *a, int b, void *c, void *d, void *e, int *error) {
    *error = 0;
    return error;
}
void *clCreateCommandQueue(void *a, void *b, long c, int *error) { *error = 0; return error; }
"""


def build_driver(programs, compiler, path, prefix, source="", *flags):
    """A library with all of a prefix's functions. Those that the source lacks return 0."""
    headers = (ROOT / "framework/worker/device").glob("*/*_functions.h")
    names = re.findall(rf"EACH\({prefix}, (\w+)\)", "".join(each.read_text() for each in headers))
    stubs = [
        f"long {prefix}{n}() {{ return 0; }}\n" for n in names if f"{prefix}{n}(" not in source
    ]
    programs.write("driver.c", source + "".join(stubs))
    programs.write(path, "")
    shell(compiler, "-shared", "-fPIC", "driver.c", "-o", path, *flags, cwd=programs.folder)


def devices(programs, worker):
    outcome = programs.assay("devices", worker)
    assert outcome.status == 0, outcome.err
    return dict(re.findall(r"(?m)^(\w+) +(.*)", outcome.out))


@pytest.fixture
def board(programs):
    """The flag for the AArch64 worker, on a board whose root is the present folder."""
    need("NEON")
    if any(Path("/usr/lib/aarch64-linux-gnu").glob("lib[OE][pG][eL]*.so.1")):
        pytest.skip("this host's own drivers for AArch64 would be found first")
    (programs.folder / "lib").symlink_to("/usr/aarch64-linux-gnu/lib")
    qemu = f"qemu-aarch64 -L '{programs.folder}' -E LD_LIBRARY_PATH=lib"
    return f"--worker={qemu} '{BUILD}/assay-worker-aarch64'"


@on_x86
@pytest.mark.parametrize("path", ["vendor/lib64/libOpenCL.so", "vendor/lib64/egl/libGLES_mali.so"])
def test_a_boards_worker_finds_a_vendors_opencl(programs, board, path):
    assert re.match("absent: no library .* libOpenCL.so ", devices(programs, board)["CL"])
    build_driver(programs, ARM_CC, path, "cl", ONE_GPU)
    assert devices(programs, board)["CL"].startswith("Mock Mali (GPU)")


@on_x86
def test_a_driver_that_lacks_a_library_is_not_taken_for_absent(programs, board):
    build_driver(programs, ARM_CC, "libneeded.so", "gl")
    needing = ("-Wl,--no-as-needed", "-L.", "-lneeded")
    build_driver(programs, ARM_CC, "vendor/lib64/libOpenCL.so", "cl", ONE_GPU, *needing)
    assert "libneeded.so" in devices(programs, board)["CL"]


@on_x86
def test_the_emulated_worker_leaves_the_gpu_to_the_host(programs):
    need("NEON", "CL", "GLES")
    outcome = programs.validation(FLOOR_CASE, "--filter=^(CL|GLES)/")
    assert_passes(outcome, 2)
    (emulated,) = outcome.results["machine"]["other_workers"]
    assert not emulated["devices"]


@on_x86
def test_the_static_worker_says_what_it_cannot_load(programs):
    worker = f"--worker=qemu-aarch64 '{BUILD}/assay-worker-android'"
    assert "this worker is static" in devices(programs, worker)["CL"]
    build_floor_plugin(programs, "mine.so", "__builtin_floorf(value)", compiler=ARM_CC)
    assert_refused(programs.validation(worker, "--plugin=mine.so"), "this worker is static")


@pytest.fixture(scope="module")
def musl_worker(tmp_path_factory):
    if not shutil.which(MUSL_CC):
        pytest.skip("needs musl-dev")
    folder = tmp_path_factory.mktemp("musl")
    # Debian's musl has none of Linux's own headers.
    headers = f"-idirafter/usr/include -idirafter/usr/include/{platform.machine()}-linux-gnu"
    options = ("-Dworker_only=true", "-Dhost_only=true", "-Dwerror=true", "-Doptimization=0")
    options += ("-Dopencl=enabled", "-Dgles=enabled", f"-Dc_args={headers}")
    shell("env", f"CC={MUSL_CC}", "meson", "setup", folder, ROOT, *options)
    shell("ninja", "-C", folder, "-j2", "assay-worker")
    return folder / "assay-worker"


@pytest.fixture
def musl(programs, musl_worker):
    """As on a phone, that worker cannot see what was compiled here."""
    programs.cache = programs.folder / "cache"
    return f"--worker=rm -f '{programs.cache}'/*.so; LD_LIBRARY_PATH=. exec '{musl_worker}'"


@pytest.mark.nightly
class TestMusl:
    """One class, so that the worker is built once."""

    def test_the_bundled_kernels_pass(self, programs, musl):
        outcome = programs.validation(musl, "--filter=^(AVX2|NEON)/", "--shard=1/61", "--threads=2")
        assert_passes(outcome)
        assert len({test["operator"] for test in outcome.tests.values()}) > 40
        assert outcome.results["machine"]["libc"] == "musl"

    def test_a_plugin_is_loaded_and_timed(self, programs, musl):
        build_floor_plugin(programs, "mine.so", "__builtin_floorf(value)", compiler=MUSL_CC)
        outcome = programs.benchmark(musl, "--plugin=mine.so", "--filter=/mine", FLOOR_CASE)
        assert_passes(outcome, 1)
        assert outcome.only()["time_ns"]["median"] > 0

    def test_a_plugin_for_another_c_library_is_refused(self, programs, musl):
        build_floor_plugin(programs, "mine.so", "__builtin_floorf(value)", compiler=MUSL_CC)
        outcome = programs.validation("--plugin=mine.so", FLOOR_CASE)
        assert_refused(outcome, "build it for the worker's own glibc")

    @pytest.mark.parametrize("compiler", [None, "gcc"])
    def test_a_manifest_is_compiled_for_the_workers_c_library(self, programs, musl, compiler):
        programs.write("k.c", FLOOR_C + "#ifdef __GLIBC__\n#error\n#endif\n")
        assert_passes(check(programs, manifest(FLOOR, compiler=compiler), musl, FLOOR_CASE), 1)

    def test_a_missing_compiler_is_named(self, programs, musl):
        programs.write("k.c", FLOOR_C)
        programs.write(MUSL_CC, "#!/bin/sh\nexit 127\n").chmod(0o755)
        env = {"PATH": f"{programs.folder}:/usr/bin:/bin"}
        outcome = check(programs, manifest(FLOOR), musl, FLOOR_CASE, env=env)
        assert_refused(outcome, f"built on musl, so this needs {MUSL_CC}")

    def test_a_crash_is_reported(self, programs, musl):
        programs.write("k.c", FLOOR_C.replace("    for", "    *(volatile int *)8 = 0;\n    for"))
        outcome = check(programs, manifest(FLOOR), musl, FLOOR_CASE)
        assert_fails(outcome, "Segmentation fault")
        assert re.search(r" in \S+\+0x", json.dumps(outcome.only()["errors"]))

    def test_drivers_are_found_by_androids_names(self, programs, musl):
        assert "no library" in devices(programs, musl)["GLES"]
        build_driver(programs, MUSL_CC, "libOpenCL.so", "cl", ONE_GPU)
        build_driver(programs, MUSL_CC, "libEGL.so", "egl")
        build_driver(programs, MUSL_CC, "libGLESv3.so", "gl")
        found = devices(programs, musl)
        assert found["CL"].startswith("Mock Mali (GPU)")
        assert "no GLES driver offers a device" in found["GLES"]
