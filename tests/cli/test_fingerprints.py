"""A verdict belongs to the code that earned it, and no output replaces what a run reads."""

import shutil

import pytest
from conftest import BUILD, WORKER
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

CALLER = "float helper(float);\n" + FLOOR_C.replace("floorf", "helper")
OWN_WORKER = f"--worker={WORKER}"


def build_helper(programs, body):
    programs.write("helper.c", f"float helper(float x) {{ return {body}; }}\n")
    script = """cc -O2 -fPIC -c helper.c; mkdir -p lib; rm -f lib/*
        ar rcs lib/libwhole.a helper.o; ar rcsT lib/libthin.a helper.o
        cc -shared -o lib/libshared.so helper.o -lm; echo lib/libwhole.a >options"""
    shell("sh", "-ec", script, cwd=programs.folder)


@pytest.mark.parametrize(
    "flags",
    [
        "-Llib -lwhole",
        "-L lib -l:libthin.a",
        "-Wl,lib/libwhole.a",
        '"@options"',
        "helper.o",
        "helper.c",
        "-Llib -lshared -Wl,-rpath,{folder}/lib",
    ],
)
def test_whatever_the_flags_bring_in_is_part_of_the_kernel(programs, flags):
    programs.write("k.c", CALLER)
    text = manifest(FLOOR, flags=flags.format(folder=programs.folder))
    build_helper(programs, "__builtin_floorf(x)")
    right, again = (check(programs, text, FLOOR_CASE, OWN_WORKER) for _ in range(2))
    build_helper(programs, "x")
    wrong = check(programs, text, FLOOR_CASE, OWN_WORKER)
    assert_passes(right)
    assert_fails(wrong)
    assert right.only()["fingerprint"] == again.only()["fingerprint"] != wrong.only()["fingerprint"]


def test_a_library_that_comes_to_hide_another_is_noticed(programs):
    programs.write("k.c", CALLER)
    text = manifest(FLOOR, flags="-Lfirst -Llib -lwhole")
    build_helper(programs, "x")
    shutil.move(programs.folder / "lib", programs.folder / "later")
    build_helper(programs, "__builtin_floorf(x)")
    assert_passes(check(programs, text, FLOOR_CASE, OWN_WORKER))
    shutil.move(programs.folder / "later", programs.folder / "first")
    assert_fails(check(programs, text, FLOOR_CASE, OWN_WORKER))


def test_a_file_of_options_is_part_of_the_kernel(programs):
    programs.write("k.c", FLOOR_C)
    fingerprints = set()
    for options in ("-O1", "-O0"):
        programs.write("options", options)
        outcome = check(programs, manifest(FLOOR, flags='"@options"'), FLOOR_CASE, OWN_WORKER)
        fingerprints.add(outcome.only()["fingerprint"])
    assert len(fingerprints) == 2


@on_x86
def test_bytes_that_inline_assembly_includes_are_part_of_the_kernel(programs):
    table = r"""__asm__(".data; .hidden extra; extra: .incbin \"extra.bin\"; .text");"""
    source = FLOOR_C.replace("floorf(src[i])", "floorf(src[i]) * (extra[0] - 48)")
    programs.write("k.c", f"{table}\nextern char extra[];\n{source}")
    programs.write("extra.bin", "1")
    assert_passes(check(programs, manifest(FLOOR), FLOOR_CASE, OWN_WORKER))
    programs.write("extra.bin", "2")
    assert_fails(check(programs, manifest(FLOOR), FLOOR_CASE, OWN_WORKER))


@pytest.mark.parametrize("pattern", ["*.so", "*.o", "*.seal", "*"])
@pytest.mark.parametrize("damage", [lambda b: b[: len(b) // 2], lambda b: b[:64] + b[:63:-1]])
def test_a_damaged_cache_is_rebuilt(programs, pattern, damage):
    programs.cache = programs.folder / "cache"
    programs.write("k.c", FLOOR_C)
    assert_passes(check(programs, manifest(FLOOR), FLOOR_CASE, OWN_WORKER))
    files = list(programs.cache.glob(pattern))
    for path in files:
        path.write_bytes(damage(path.read_bytes()))
    assert files
    assert_passes(check(programs, manifest(FLOOR), FLOOR_CASE, OWN_WORKER))


def test_a_run_spares_the_object_of_another_with_its_process_id(programs):
    programs.write("k.c", FLOOR_C)
    programs.write("k.yaml", manifest(FLOOR))
    script = 'export ASSAY_CACHE=cache; mkdir cache; echo theirs >cache/$$.part; exec "$@"'
    command = (BUILD / "assay-validation", "--kernel=k.yaml", "--filter=/mine/", FLOOR_CASE)
    shell("sh", "-c", script, "sh", *command, OWN_WORKER, cwd=programs.folder)
    assert [path.read_text() for path in programs.folder.glob("cache/*.part")] == ["theirs\n"]


def test_results_name_a_kernels_own_compiler_and_flags(programs):
    programs.write("k.c", FLOOR_C)
    text = manifest(FLOOR, flags="-O3", defines="{A: 2}")
    outcome = check(programs, text, FLOOR_CASE, OWN_WORKER, env={"CC": "clang"})
    build = outcome.results["machine"]["kernels"]["CPU/Floor/mine"]
    assert "clang" in build["compiler"] and build["flags"].endswith("-DA=2 -O3")
    assert (build["fingerprint"], outcome.err) == (outcome.only()["fingerprint"], "")
    assert [file["path"] for file in outcome.results["files"]] == ["k.yaml"]


def test_a_plugin_answers_for_its_libraries_and_not_for_its_symbols(programs):
    def build():
        flags = (f"--plugin={plugin}", "--filter=/mine/", FLOOR_CASE, OWN_WORKER)
        return programs.validation(*flags).results["machine"]["kernels"]["CPU/Floor/mine"]

    build_helper(programs, "__builtin_floorf(x)")
    linking = ("-g", "-Llib", "-lshared", f"-Wl,-rpath,{programs.folder}/lib")
    plugin = build_floor_plugin(programs, "p.so", "helper(value)", *linking)
    first = build()
    assert "GCC" in first["compiler"] and "-O2" in first["flags"]
    shell("strip", plugin)
    assert build()["fingerprint"] == first["fingerprint"]
    build_helper(programs, "x")
    assert build()["fingerprint"] != first["fingerprint"]


@pytest.mark.parametrize("lines", ["#include <how.h>", '#define FILE "how.h"\n#include FILE'])
def test_a_header_that_opencl_flags_lead_to_is_part_of_the_kernel(programs, lines):
    need("CL")
    body = "dst[get_global_id(0)] = HOW(src[get_global_id(0)]);"
    programs.write(
        "k.cl", f"{lines}\nkernel void f(global float *dst, global float *src) {{{body}}}"
    )
    keys = {"backend": "CL", "source": "k.cl", "entry": "f", "args": "[dst, src]"}
    text = manifest(FLOOR, **keys, flags="-I headers", **{"global": "[src.count]"})
    outcomes = []
    for how in ("floor", "ceil"):
        programs.write("headers/how.h", f"#define HOW {how}\n")
        outcomes.append(check(programs, text, FLOOR_CASE, OWN_WORKER))
    assert [outcome.status for outcome in outcomes] == [0, 1]
    assert outcomes[0].only()["fingerprint"] != outcomes[1].only()["fingerprint"]


def test_a_worker_that_is_rebuilt_during_a_run_ends_it(programs):
    build_floor_plugin(programs, "p.so", "__builtin_floorf(value)")
    build_floor_plugin(programs, "q.so", "value")
    worker = f"--worker=LD_PRELOAD=./$(ls p.so q.so 2>/dev/null | head -1) exec {WORKER}"
    programs.write("k.c", "#include <unistd.h>\n" + FLOOR_C.replace("{", '{ unlink("p.so");', 1))
    text = manifest(FLOOR, variant="mine2", args="[dst, src, 1]")  # its failure restarts the worker
    assert_refused(check(programs, text, FLOOR_CASE, worker), "was rebuilt during the run")


@pytest.mark.parametrize(
    "victim",
    ["k.c", "my $headers/how.h", "lib/libthin.a", "link to k.c", "photos/a.pgm"]
    + ["plugins/p.so", "worker", "helper.o", "my $headers/inner.s"],
)
def test_no_output_replaces_a_file_that_is_read(programs, victim):
    programs.write("k.c", '#include "how.h"\n' + CALLER)
    programs.write("my $headers/how.h", r'__asm__(".include \"outer.s\"");')
    programs.write("my $headers/outer.s", '.include "inner.s"\n')
    programs.write("my $headers/inner.s", "\n")
    programs.write("photos/a.pgm", "P2 1 1 255 1")
    (programs.folder / "link to k.c").symlink_to("k.c")
    (programs.folder / "plugins").mkdir()
    shutil.copy(WORKER, programs.folder / "worker")
    build_helper(programs, "__builtin_floorf(x)")
    build_floor_plugin(programs, "plugins/p.so", "value")
    text = manifest(FLOOR, variant="mine2", include='["my $headers"]', flags="-Llib -lthin")
    before = (programs.folder / victim).read_bytes()
    flags = ("--case=Floor", "--plugin=plugins", "--worker=./worker", "photos")
    outcome = check(programs, text, *flags, f"--csv-file={victim}")
    assert_refused(outcome, "is read, so it cannot be written too")
    assert (programs.folder / victim).read_bytes() == before


@pytest.mark.parametrize("flags", ["-Iown", "'-Wa,-I,own'", "-Xassembler -Iown"])
def test_no_output_replaces_an_include_that_a_sources_own_flags_find(programs, flags):
    programs.write("k.c", r'__asm__(".include \"inner.s\"");' + "\n" + FLOOR_C)
    victim = programs.write("own/inner.s", "\n")
    text = manifest(FLOOR, source=f"[{{file: k.c, flags: {flags}}}]")
    outcome = check(programs, text, FLOOR_CASE, OWN_WORKER, "--csv-file=own/inner.s")
    assert_refused(outcome, "is read, so it cannot be written too")
    assert victim.read_text() == "\n"


def test_assay_run_does_not_write_over_its_input(programs):
    picture = programs.write("a.pgm", "P2 2 1 255 1 2")
    assert_refused(programs.assay("run", "BitwiseNot", "src=a.pgm", "dst=a.pgm"), "is read")
    assert picture.read_text() == "P2 2 1 255 1 2"


def test_a_library_that_a_library_needs_is_part_of_the_kernel(programs):
    def run(*flags):
        linking = f"-L. -louter -Wl,-rpath,{programs.folder}"
        return check(programs, manifest(FLOOR, flags=linking), FLOOR_CASE, OWN_WORKER, *flags)

    programs.write("k.c", CALLER.replace("helper", "outer"))
    programs.write("outer.c", "float helper(float); float outer(float x) { return helper(x); }")
    build_helper(programs, "__builtin_floorf(x)")
    linking = ("-Llib", "-lshared", f"-Wl,-rpath,{programs.folder}/lib")
    shell("cc", "-shared", "-fPIC", "outer.c", "-o", "libouter.so", *linking, cwd=programs.folder)
    right = run()
    build_helper(programs, "x")
    assert right.only()["fingerprint"] != run().only()["fingerprint"]
    assert_refused(run("--csv-file=lib/libshared.so"), "is read")


def test_two_kernels_cannot_need_different_libraries_of_one_name(programs):
    programs.write("k.c", CALLER)
    build_helper(programs, "x")
    shutil.move(programs.folder / "lib", programs.folder / "wrong")
    build_helper(programs, "__builtin_floorf(x)")
    kernels = [
        manifest(FLOOR, variant=f"mine_{name}", flags=f"-L{name} -lshared -Wl,-rpath,{path}")
        for name in ("lib", "wrong")
        for path in [programs.folder / name]
    ]
    outcome = check(programs, "---\n".join(kernels), FLOOR_CASE, OWN_WORKER)
    assert_refused(outcome, "are different libraries of one name")
