"""A compiler that is too old for an instruction set costs only those kernels."""

import re
import shutil

import pytest
from conftest import ROOT
from manifests import FLOOR, FLOOR_C, FLOOR_CASE, assert_refused, check, manifest, need, on_x86
from plugins import shell

pytestmark = on_x86
INCLUDES = (f"-I{ROOT}", f"-I{ROOT}/framework/include")


def old_compiler(programs, real, refused):
    """The path of a compiler that refuses any option with this text in it."""
    refusal = f'case "$*" in *{refused}*) echo "error: unknown option" >&2; exit 1; esac'
    path = programs.write(f"old/{real}", f'#!/bin/sh\n{refusal}\nexec {shutil.which(real)} "$@"\n')
    path.chmod(0o755)
    return path


@pytest.mark.parametrize(
    ("real", "refused", "keys", "name"),
    [
        ("aarch64-linux-gnu-gcc", "+i8mm", {"backend": "NEON", "features": "dotprod i8mm"}, "i8mm"),
        ("aarch64-linux-gnu-gcc", "+sve", {"backend": "SVE"}, "SVE"),
        ("cc", "-mavx2", {"backend": "AVX2"}, "AVX2"),
        ("cc", "-mpopcnt", {"features": "popcnt"}, "popcnt"),
        ("aarch64-linux-gnu-gcc", "+sme", {"backend": "SME", "source": "new.c"}, "sme"),
    ],
    ids=["i8mm", "sve", "avx2", "popcnt", "header"],
)
def test_a_manifests_kernel_is_skipped_with_the_reason(programs, real, refused, keys, name):
    need("NEON", "AVX2")
    programs.write("k.c", FLOOR_C)
    programs.write("new.c", "#include <arm_sme.h>\n" + FLOOR_C)
    compiler = old_compiler(programs, real, refused)
    if name == "sme" and shell(real, "-print-file-name=include/arm_sme.h").startswith("/"):
        pytest.skip("needs a compiler without arm_sme.h")
    text = (
        manifest(FLOOR, variant="mine_new", compiler=compiler, **keys) + "---\n" + manifest(FLOOR)
    )
    outcome = check(programs, text, FLOOR_CASE)
    assert outcome.status == 0, outcome.out + outcome.err
    assert len(outcome.with_status("passed")) == 1
    (skipped,) = outcome.with_status("skipped").values()
    assert re.fullmatch(f"its compiler, .*, is too old for {name}", skipped["reason"])


def test_only_an_error_about_the_feature_is_excused(programs):
    need("NEON")
    compiler = old_compiler(programs, "aarch64-linux-gnu-gcc", "+sme")
    compiler.write_text(compiler.read_text().replace("unknown option", "unknown value in $*"))
    keys = {"backend": "SME", "compiler": compiler}
    programs.write("k.c", FLOOR_C.replace("floorf(src[i])", "sme_floor /* +sme */"))
    assert_refused(check(programs, manifest(FLOOR, **keys), FLOOR_CASE), "does not compile")
    programs.write("k.c", FLOOR_C)
    outcome = check(programs, manifest(FLOOR, flags="-march=armv9-a+sme", **keys), FLOOR_CASE)
    assert_refused(outcome, "none of the selected cases can run here", "is too old for sme")


def test_a_gate_does_not_pass_for_want_of_its_baseline(programs):
    need("AVX2")
    programs.write("k.c", FLOOR_C)
    programs.write("new.yaml", manifest(FLOOR, backend="AVX2"))
    compiler = old_compiler(programs, "cc", "-mavx2")
    programs.write("old.yaml", manifest(FLOOR, backend="AVX2", compiler=compiler))
    outcome = programs.benchmark("--kernel=new.yaml", "--baseline-kernel=old.yaml", FLOOR_CASE)
    assert_refused(outcome, "is too old for AVX2")


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_the_bytes_of_avx_vnni_name_the_right_registers(programs, compiler):
    """Few CPUs can run it, so validation alone would miss a wrong bit."""
    triples = [(n, (n + 5) % 16, (n + 11) % 16) for n in range(16)]
    source = '#include "kernels/simd/dot.h"\n'
    for total, a, b in triples:
        source += f"""void dot{total}(void) {{
            register vu32 sum __asm__("ymm{total}");
            register vu8 a __asm__("ymm{a}"), b __asm__("ymm{b}");
            __asm__ volatile(DOT_INSTRUCTION : "=x"(sum), "=x"(a), "=x"(b));
        }}\n"""
    programs.write("k.c", source)
    shell(compiler, *INCLUDES, "-mavx2", "-mfma", "-mf16c", "-c", "k.c", cwd=programs.folder)
    listing = shell("objdump", "-d", programs.folder / "k.o")
    found = re.findall(r"\{vex\} vpdpbusd %ymm(\d+),%ymm(\d+),%ymm(\d+)", listing)
    assert [tuple(map(int, reversed(each))) for each in found] == triples


AMX = {
    "tiles_configure(p)": "ldtilecfg (%rax)",
    "TILE_ZERO(3)": "tilezero %tmm3",
    "TILE_LOAD(5, p, 64)": "tileloadd (%rax,%rdx,1),%tmm5",
    "TILE_STREAM(6, p, 64)": "tileloaddt1 (%rax,%rdx,1),%tmm6",
    "TILE_ADD_SIGNED(0, 4, 7)": "tdpbssd %tmm7,%tmm4,%tmm0",
    "TILE_ADD_UNSIGNED(1, 5, 6)": "tdpbusd %tmm6,%tmm5,%tmm1",
    "TILE_ADD_BF16(2, 3, 4)": "tdpbf16ps %tmm4,%tmm3,%tmm2",
    "TILE_STORE(1, p, 64)": "tilestored %tmm1,(%rax,%rdx,1)",
    "tiles_release()": "tilerelease",
}


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_the_bytes_of_amx_are_the_right_instructions(programs, compiler):
    source = '#include "kernels/x86/amx/instructions.h"\n'
    programs.write("k.c", f"{source}void all(void *p) {{ {'; '.join(AMX)}; }}")
    shell(compiler, *INCLUDES, "-O1", "-c", "k.c", cwd=programs.folder)
    listing = shell("objdump", "-d", programs.folder / "k.o")
    assert re.findall(r"(?m)\t((?:ldtile|tile|tdp).*?) *$", listing) == list(AMX.values())


@pytest.mark.nightly
def test_the_build_goes_on_without_an_instruction_set(programs):
    need("AVX2")
    compiler = old_compiler(programs, "cc", "-mavx512")
    build = programs.folder / "build"
    options = ("-Dworker_only=true", "-Dhost_only=true", "-Doptimization=0", "-Ddebug=false")
    assert "too old for AVX512" in shell(
        "env", f"CC={compiler}", "meson", "setup", build, ROOT, *options
    )
    shell("ninja", "-C", build, "-j2", "assay-worker")
    flags = (f"--worker={build}/assay-worker", "--filter=^AVX", FLOOR_CASE)
    outcome = programs.validation(*flags)
    rows = {test["backend"]: test for test in outcome.tests.values()}
    assert (outcome.status, rows["AVX2"]["status"]) == (0, "passed")
    assert "is too old for AVX512" in rows["AVX512"]["reason"]
    assert programs.validation(*flags, "--require=AVX512").status == 1
