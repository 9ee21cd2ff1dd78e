"""Sources as they are: C++, NASM, hidden symbols, objects and archives, compilers and features."""

import platform
import subprocess

import pytest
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

STEPS = {**FLOOR, "entry": None, "args": None}
IS_X86 = platform.machine() == "x86_64"

FLOOR_CXX = """#include <algorithm>
#include <cmath>
#include <vector>
namespace fast {
template <class T, int STEP> void apply(T *dst, const T *src, size_t count) {
    std::vector<T> copy(src, src + count);
    std::transform(copy.begin(), copy.end(), dst, [](T x) { return std::floor(x); });
}
}
struct Rounder {
    int count;
    void operator()(float *dst, const float *src) const { fast::apply<float, 1>(dst, src, count); }
};
void round_down(float *dst, const float *src, int count) { Rounder{count}(dst, src); }
void overloaded(double *, const double *, int) {}
void overloaded(float *dst, const float *src, const int &count) { round_down(dst, src, count); }
"""


def shell(programs, command):
    subprocess.run(command, shell=True, cwd=programs.folder, check=True)


def kernels(base, *changes):
    return "---\n".join(manifest(base, variant=f"mine{i}", **c) for i, c in enumerate(changes))


def test_cxx_functions_templates_and_classes(programs):
    programs.write("k.cpp", FLOOR_CXX)
    steps = {"entry": None, "args": None}
    text = kernels(
        {**FLOOR, "source": "k.cpp", "flags": "-std=c++17"},
        {},
        {"entry": '"fast::apply<float, 4>"'},
        {**steps, "run": "Rounder{src_count}(dst, src);"},
        {**steps, "run": "overloaded(dst, src, src_count); round_down(dst, dst, src_count);"},
    )
    assert_passes(check(programs, text, FLOOR_CASE), 4)


def test_cxx_for_neon(programs):
    need("NEON")
    programs.write("k.cc", FLOOR_CXX)
    assert_passes(check(programs, manifest(FLOOR, source="k.cc", backend="NEON"), FLOOR_CASE))


@pytest.mark.parametrize("header", ["", ", k.h"])
def test_c_beside_cxx_keeps_its_language(programs, header):
    programs.write("k.c", FLOOR_C.replace("*dst", "*restrict dst") + "int class;\n")
    programs.write("k.h", "void round_down(float *restrict, const float *, int);\n")
    programs.write("more.cpp", "int same(int count) { return count; }\n")
    text = manifest(
        STEPS,
        source=f"[k.c, more.cpp{header}]",
        flags="-std=c11 -std=c++14 -Werror",
        run="auto n = same(src_count); round_down(dst, src, n);",
    )
    assert_passes(check(programs, text, FLOOR_CASE))


FLOOR_NASM = """%include "mode.inc"
global round_down:function hidden
section .text
round_down:
    xor eax, eax
.next:
    roundss xmm0, [rsi + rax * 4], MODE
    movss [rdi + rax * 4], xmm0
    add eax, STEP
    cmp eax, edx
    jl .next
    ret
"""


@on_x86
def test_nasm_with_its_includes_and_defines(programs):
    programs.write("x86/k.asm", FLOOR_NASM)
    programs.write("inc/mode.inc", "%define MODE 9\n")
    keys = {**FLOOR, "source": "x86/k.asm", "include": "inc", "defines": "{STEP: 1}"}
    assert_passes(check(programs, manifest(keys), FLOOR_CASE))
    programs.write("inc/mode.inc", "%define MODE 11\n")
    assert_fails(check(programs, manifest(keys), FLOOR_CASE))
    assert_refused(check(programs, manifest(keys, defines=None), FLOOR_CASE), "k.asm:9", "STEP")
    need("NEON")
    assert_refused(check(programs, manifest(keys, backend="NEON"), FLOOR_CASE), "k.yaml:4", "NASM")


class CountedNasm:
    """Validates a NASM kernel, with a NASM that logs each source that it assembles."""

    def __init__(self, programs, source):
        self.programs = programs
        self.log = programs.write("log", "")
        programs.cache = programs.folder / "cache"
        programs.write("x86/k.asm", source)
        programs.write("version", "1\n")
        script = '[ "$1" = -v ] && exec cat version\necho >>log\nexec nasm "$@"\n'
        self.env = {"NASM": f"sh {programs.write('nasm.sh', script)}"}

    def check(self, assembles, env=None, **changes):
        self.log.write_text("")
        keys = {**FLOOR, "source": "x86/k.asm", "include": "[one, two]", "defines": "{STEP: 1}"}
        text = manifest(keys, **changes)
        outcome = check(self.programs, text, FLOOR_CASE, env={**self.env, **(env or {})})
        assert bool(self.log.read_text()) == assembles
        return outcome


@on_x86
def test_nasm_runs_again_only_when_something_has_changed(programs):
    table = 'section .rodata\nINCBIN "table.bin" ; %include NOTHING\n'
    nasm = CountedNasm(programs, FLOOR_NASM + table)
    programs.write("two/mode.inc", "%include 'inner.inc'\n")
    programs.write("two/inner.inc", "%define MODE 9\n")
    programs.write("two/table.bin", "1")
    fresh, reused = nasm.check(True), nasm.check(False)
    assert_passes(reused)
    assert fresh.only()["fingerprint"] == reused.only()["fingerprint"]
    for name in ("version", "two/table.bin"):
        programs.write(name, "2")
        assert_passes(nasm.check(True))
    for path in programs.cache.glob("*.cached.o"):
        path.write_bytes(path.read_bytes()[:100])
    assert_passes(nasm.check(True))
    assert_fails(nasm.check(True, defines="{STEP: 2}"))
    # Each of these is found before the last, and turns the verdict round.
    for name, mode in (("two/inner.inc", 11), ("one/inner.inc", 9), ("inner.inc", 11)):
        programs.write(name, f"%define MODE {mode}\n")
        (assert_passes if mode == 9 else assert_fails)(nasm.check(True))
    assert_fails(nasm.check(False))


@on_x86
def test_nasm_is_not_spared_a_file_that_a_flag_includes(programs):
    nasm = CountedNasm(programs, FLOOR_NASM.replace('%include "mode.inc"', ""))
    source = "[{file: x86/k.asm, flags: -P mode.inc}]"
    programs.write("two/mode.inc", "%define MODE 9\n")
    assert_passes(nasm.check(True, source=source))
    assert_passes(nasm.check(False, source=source))
    programs.write("two/mode.inc", "%define MODE 11\n")
    assert_fails(nasm.check(True, source=source))


@on_x86
@pytest.mark.parametrize("start", ['%define FILE "mode.inc"\n%include FILE', "%define MODE %!MODE"])
def test_nasm_always_runs_if_its_inputs_cannot_be_told(programs, start):
    nasm = CountedNasm(programs, FLOOR_NASM.replace('%include "mode.inc"', start))
    for mode, assert_verdict in (("9", assert_passes), ("11", assert_fails)):
        programs.write("two/mode.inc", f"%define MODE {mode}\n")
        assert_verdict(nasm.check(True, env={"MODE": mode}))


def test_hidden_symbols_in_objects_and_archives_need_no_header(programs):
    programs.write("k.c", "float one(float);\n" + FLOOR_C.replace("floorf", "one"))
    programs.write("one.c", "#include <math.h>\nfloat one(float x) { return floorf(x); }\n")
    programs.write("cxx.cpp", FLOOR_CXX.replace("void round_down", 'extern "C" void round_down'))
    shell(
        programs,
        "cc -c -O2 -fvisibility=hidden k.c one.c cxx.cpp && cc -S -O2 -fvisibility=hidden k.c",
    )
    shell(programs, "ar rc libk.a k.o && ar rc libone.a one.o")
    sources = ("[k.o, one.o]", "[libone.a, libk.a]", "[k.s, one.c]", "cxx.o")
    text = kernels(FLOOR, *({"source": source} for source in sources))
    assert_passes(check(programs, text, FLOOR_CASE), 4)
    missing = check(programs, manifest(FLOOR, source="libone.a"), FLOOR_CASE)
    assert_refused(missing, "k.yaml:5: entry: the source has no global function named round_down")


@pytest.mark.parametrize("backend", ["CPU", "NEON"])
def test_two_manifests_pair_two_compilers(programs, backend):
    need(backend)
    programs.write("k.c", f"#if defined(__clang__) == CLANG\n{FLOOR_C}#endif\n")
    text = kernels(
        {**FLOOR, "backend": backend},
        {"compiler": "gcc", "defines": "{CLANG: 0}"},
        {"compiler": "clang", "defines": "{CLANG: 1}"},
    )
    outcome = check(programs, text, FLOOR_CASE, env={"CC": "false", "CROSS_CC": "false"})
    assert_passes(outcome, 2)
    assert "clang" in outcome.results["machine"]["kernels"][f"{backend}/Floor/mine1"]["compiler"]
    absent = check(programs, manifest(FLOOR, compiler="nocc"), FLOOR_CASE)
    assert_refused(absent, "k.yaml:8: compiler: 'nocc' is not installed")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ('#include <math.h>\n#include <stdio.h>\n#include "lost.h"\n', "lost.h"),
        ("".join(f"#warning number {i}\n" for i in range(99)) + "int x = y;\n", "k.c:100"),
        ("".join(f"int x{i} = y{i};\n" for i in range(999)), "k.c:1:"),
    ],
    ids=["header", "warnings first", "many"],
)
def test_a_compile_error_is_a_few_lines(programs, source, words):
    programs.write("k.c", source + FLOOR_C)
    outcome = check(programs, manifest(FLOOR), FLOOR_CASE)
    assert_refused(outcome, words)
    assert len(outcome.err.splitlines()) < 20


DOT = """#include <arm_neon.h>
int32x4_t dot(int32x4_t sum, int8x16_t a) { return vmmlaq_s32(vdotq_s32(sum, a, a), a, a); }
"""


def test_features_reach_the_compiler_and_a_missing_one_is_a_skip(programs):
    need("NEON")
    programs.write("k.c", DOT + FLOOR_C)
    text = manifest(FLOOR, backend="NEON", features="i8mm dotprod")
    outcome = check(programs, text, FLOOR_CASE)
    assert_passes(outcome)
    (name,) = outcome.tests
    for env in ({"QEMU_CPU": "cortex-a76"}, {"ASSAY_HIDE_FEATURES": "i8mm"}):
        if IS_X86 or "QEMU_CPU" not in env:
            test = check(programs, text, FLOOR_CASE, "--filter=^NEON/", env=env).tests[name]
            assert (test["status"], test["reason"]) == ("skipped", "this CPU lacks i8mm")
    for name, advice in (("i8m", "did you mean i8mm"), ("avx2", "no aarch64 CPU")):
        outcome = check(programs, manifest(FLOOR, backend="NEON", features=name), FLOOR_CASE)
        assert_refused(outcome, "k.yaml:8: features:", advice)


def test_the_features_of_this_cpu_are_among_those_that_linux_lists(programs):
    with open("/proc/cpuinfo") as info:
        line = next(line for line in info if line.startswith(("flags", "Features")))
    outcome = programs.validation(FLOOR_CASE, "--filter=^(AVX2|NEON)/")
    found = set(outcome.results["machine"]["features"].split())
    assert found & {"sse2", "asimd"} and found - {"amx_fp16", "avx_vnni_int8"} <= set(line.split())


def test_a_kernel_that_does_less_work_says_so(programs):
    programs.write("k.c", FLOOR_C)
    outcome = check(programs, manifest(FLOOR, work="less"), FLOOR_CASE)
    assert "does less work" in str(outcome.only())


def test_c_is_never_compiled_as_cxx(programs):
    # In C++ this would be the abs() of a float.
    source = "#include <math.h>\n#include <stdlib.h>\ntypedef float Real;\n"
    programs.write("k.c", source + "Real size(Real x) { return abs(x); }\n")
    programs.write("other.cpp", "int other;\n")
    keys = {
        **STEPS,
        "operator": "ActivationLayer",
        "requires": "DataType == F32 and Function == ABS",
        "source": "[k.c, other.cpp]",
        "run": "for (int i = 0; i < src_count; i++) dst[i] = size(src[i]);",
    }
    case = "--case=ActivationLayer@Shape=9:Function=ABS"
    assert_refused(check(programs, manifest(keys), case), "k.yaml:4: source:", "k.c", "header")
    assert_fails(check(programs, manifest(keys, declare='extern "C" float size(float)'), case))


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_the_c_library_does_not_stand_in_for_a_function_of_the_same_name(programs, compiler):
    programs.write("k.s", ".globl floorf\nfloorf: ret\n")
    programs.write("k.c", "float floorf(float x) { return x; }\n")
    programs.write("first.c", "int first;\n")
    run = "for (int i = 0; i < src_count; i++) dst[i] = floorf(src[i]);"
    for source in ("k.s", "k.c", "[first.c, k.c]"):
        text = manifest(
            STEPS, source=source, run=run, compiler=compiler, flags="-msse4.1" if IS_X86 else None
        )
        assert_fails(check(programs, text, FLOOR_CASE))

    programs.write("k.h", "#include <string.h>\n")
    programs.write("mine.c", "#include <string.h>\nvoid my_memcpy(void) {}\n")
    keys = {**FLOOR, "operator": "Copy", "entry": "memcpy", "args": "[dst, src, src.count * 4]"}
    case = "--case=Copy@Shape=9:DataType=F32"
    for source in ("mine.c", "k.s"):
        outcome = check(programs, manifest(keys, source=source, compiler=compiler), case)
        assert_refused(outcome, "no global function named memcpy")
    assert_passes(check(programs, manifest(keys, source="k.h", compiler=compiler), case))


def test_one_source_can_be_built_twice_with_flags_of_its_own(programs):
    programs.write("k.c", FLOOR_C.replace("round_down", "NAME").replace("floorf", "HOW"))
    sources = (
        "[{file: k.c, flags: -DNAME=down -DHOW=floorf}, {file: k.c, flags: -DNAME=flip -DHOW=-}]"
    )
    run = "flip(dst, src, src_count); flip(dst, dst, src_count); down(dst, dst, src_count);"
    assert_passes(check(programs, manifest(STEPS, source=sources, run=run), FLOOR_CASE))
    assert_passes(check(programs, manifest(FLOOR, source=sources, entry="down"), FLOOR_CASE))
