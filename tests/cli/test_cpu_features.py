"""CPU features: demanding them, missing them, and the state that they bring."""

import os
import re
import shutil

import pytest
from manifests import (
    FLOOR,
    FLOOR_C,
    FLOOR_CASE,
    GEMM_CASE,
    assert_fails,
    assert_passes,
    assert_refused,
    can_run,
    check,
    manifest,
    need,
    on_x86,
)
from plugins import shell

ARM = {
    "asimddp": ["sdot v0.4s, v1.16b, v2.16b", "udot v0.2s, v1.8b, v2.4b[3]"],
    "i8mm": [
        "ummla v0.4s, v1.16b, v2.16b",
        "usdot v0.4s, v1.16b, v2.16b",
        "sudot v0.4s, v1.16b, v2.4b[1]",
    ],
    "bf16": [
        "bfmmla v0.4s, v1.8h, v2.8h",
        "bfmlalt v0.4s, v1.8h, v2.8h",
        "bfdot v0.4s, v1.8h, v2.2h[1]",
        "bfcvtn v0.4h, v1.4s",
    ],
    "asimdhp": ["fmla v0.8h, v1.8h, v2.8h", "frintm v0.8h, v1.8h", "fmul v0.8h, v1.8h, v2.h[5]"],
    "fphp": ["fadd h0, h1, h2"],
    "asimdfhm": ["fmlal v0.4s, v1.4h, v2.4h", "fmlsl2 v0.4s, v1.4h, v2.4h"],
    "asimdrdm": ["sqrdmlah v0.4s, v1.4s, v2.4s"],
    "atomics": ["ldadd w2, w3, [x0]", "casal x2, x3, [x0]"],
    "sve": ["ptrue p0.s"],
    "sme": ["smstart", "rdsvl x3, 1", "zero {za}"],
}
ARCH = ".arch armv9-a+i8mm+bf16+fp16fml+sme\n"


def crashes(programs, backend, header, instructions, env=None):
    """The errors of a kernel for each instruction."""
    source = "".join(f".globl k{i}\nk{i}: {text}\nret\n" for i, text in enumerate(instructions))
    programs.write("k.s", header + source)
    text = "---\n".join(
        manifest(FLOOR, backend=backend, source="k.s", variant=f"mine{i}", entry=f"k{i}")
        for i in range(len(instructions))
    )
    outcome = check(programs, text, FLOOR_CASE, env=env)
    errors = {test["variant"]: " ".join(test["errors"]) for test in outcome.tests.values()}
    return [errors[f"mine{i}"] for i in range(len(instructions))]


@on_x86
def test_an_illegal_instruction_names_the_feature_that_it_needs(programs):
    need("NEON")
    pairs = [(feature, text) for feature, texts in ARM.items() for text in texts]
    instructions = [text for _, text in pairs]
    *errors, undefined = crashes(
        programs, "NEON", ARCH, [*instructions, "udf 0"], {"QEMU_CPU": "cortex-a53"}
    )
    for (feature, text), error in zip(pairs, errors, strict=True):
        assert f"may need {feature}, which" in error, text
    assert "Illegal instruction" in undefined and "may need" not in undefined


@on_x86
def test_avx512_on_a_cpu_without_it_is_named(programs):
    if can_run("AVX512"):
        pytest.skip("needs a CPU without AVX-512")
    texts = ["vaddps %zmm0, %zmm1, %zmm2", "ldtilecfg (%rsi)", "tdpbssd %tmm0, %tmm1, %tmm2"]
    for error, feature in zip(
        crashes(programs, "CPU", "", texts), ["avx512f", "amx_", "amx_"], strict=True
    ):
        assert f"may need {feature}" in error


@on_x86
@pytest.mark.parametrize(
    ("start", "words"), [("smstart za", "leaves ZA on"), ("smstart sm", "streaming mode")]
)
def test_a_kernel_must_turn_sme_off(programs, start, words):
    need("NEON")
    last = f'    __asm__ volatile(".arch armv9-a+sme\\n{start}");\n}}\n'
    programs.write("k.c", FLOOR_C.removesuffix("}\n") + last)
    assert_fails(check(programs, manifest(FLOOR, backend="NEON"), FLOOR_CASE), words)


AMX_PRODUCT = """    const char shapes[64] = {1, [16] = 4, 0, 4, 0, 4, [48] = 1, 1, 1};
    __asm__ volatile("ldtilecfg %0; tdpbssd %%tmm2, %%tmm1, %%tmm0; tilerelease" : : "m"(shapes));
}
"""


@on_x86
def test_the_worker_that_runs_a_kernel_may_use_amx(programs):
    """Linux ends a process that has not asked for the tiles, and each job has its own."""
    programs.write("k.c", FLOOR_C.removesuffix("}\n") + AMX_PRODUCT)
    text = manifest(FLOOR, features="amx_int8")
    outcome = check(programs, text, FLOOR_CASE, "--case=Floor@Shape=3x3", "--jobs=2")
    if "this CPU lacks amx_int8" in outcome.out + outcome.err:
        pytest.skip("needs AMX")
    assert_passes(outcome, 2)


@on_x86
def test_require_demands_a_feature(programs):
    need("NEON")
    flags = (FLOOR_CASE, "--filter=^NEON/", "--require=NEON,dotprod,i8mm")
    assert programs.validation(*flags).status == 0
    outcome = programs.validation(*flags, env={"QEMU_CPU": "cortex-a76"})
    assert outcome.status == 1
    assert outcome.results["errors"] == ["i8mm is required, but no worker's CPU has it"]
    assert_refused(programs.validation(FLOOR_CASE, "--require=i8m"), "did you mean i8mm")


@on_x86
def test_an_sme_kernel_is_tried_at_each_length(programs):
    need("NEON")
    bytes_wide = '    long size;\n    __asm__(".arch armv9-a+sme\\nrdsvl %0, 1" : "=r"(size));\n'
    programs.write("k.c", FLOOR_C.replace("    for", f"{bytes_wide}    if (size > 16) for"))
    text = manifest(FLOOR, backend="SME")
    assert check(programs, text, FLOOR_CASE, "--vector-bits=256,1024").status == 0
    assert_fails(check(programs, text, FLOOR_CASE), "with 128-bit vectors")


@on_x86
def test_the_sme2_gemm_is_skipped_on_a_cpu_without_it(programs):
    need("NEON")
    outcome = programs.validation(GEMM_CASE, "--filter=^SME/", env={"ASSAY_HIDE_FEATURES": "sme2"})
    rows = {test["variant"]: test for test in outcome.tests.values()}
    assert rows["default"]["status"] == "passed"
    assert (rows["sme2"]["status"], rows["sme2"]["reason"]) == ("skipped", "this CPU lacks sme2")


@pytest.fixture
def with_sme2(programs):
    """An environment whose QEMU has SME2. conda-forge's has another name."""
    for qemu in filter(None, map(shutil.which, ["qemu-aarch64", "qemu-execve-aarch64"])):
        version = re.search(r"version (\d+)\.(\d+)", shell(qemu, "--version"))
        if tuple(map(int, version.groups())) >= (10, 2):
            (programs.folder / "qemu-aarch64").symlink_to(qemu)
            return {"PATH": f"{programs.folder}:{os.environ['PATH']}"}
    pytest.skip("needs QEMU 10.2 or later")


@on_x86
@pytest.mark.nightly
def test_the_sme2_gemm_passes_at_each_length(programs, with_sme2):
    flags = ("--filter=^SME/GEMM/sme2/", "--require=sme2", "--vector-bits=128,256,512,1024,2048")
    # At 2048 bits, QEMU works through a square of 128 however small the case is.
    outcome = programs.validation(*flags, "--timeout=300", env=with_sme2)
    assert_passes(outcome)
    lengths = {tuple(sorted(test["vector_bits"])) for test in outcome.tests.values()}
    assert lengths == {(128, 256, 512, 1024, 2048)}


# It rounds two vectors at a time.
FLOOR_SME2 = """.arch armv8.2-a+sve
.globl round_down
round_down:
    stp d8, d9, [sp, -64]!
    stp d10, d11, [sp, 16]
    stp d12, d13, [sp, 32]
    stp d14, d15, [sp, 48]
    .inst 0xD503437F // smstart sm
    sxtw x2, w2
    mov x3, 0
1:  .inst 0x25A24470 // whilelt pn8.s, x3, x2, vlx2
    .inst 0xA0034020 // ld1w {z0.s, z1.s}, pn8/z, [x1, x3, lsl 2]
    .inst 0xC1AAE000 // frintm {z0.s, z1.s}, {z0.s, z1.s}
    .inst 0xA0234000 // st1w {z0.s, z1.s}, pn8, [x0, x3, lsl 2]
    incw x3, all, mul 2
    cmp x3, x2
    b.lt 1b
    .inst 0xD503427F // smstop sm
    ldp d14, d15, [sp, 48]
    ldp d12, d13, [sp, 32]
    ldp d10, d11, [sp, 16]
    ldp d8, d9, [sp], 64
    ret
"""


@on_x86
@pytest.mark.nightly
def test_a_manifests_kernel_may_need_sme2(programs, with_sme2):
    programs.write("k.s", FLOOR_SME2)
    text = manifest(FLOOR, backend="SME", features="sme2", source="k.s")
    assert_passes(check(programs, text, FLOOR_CASE, env=with_sme2), 1)
    programs.write("k.s", FLOOR_SME2.replace("mul 2", "mul 3"))
    assert_fails(check(programs, text, FLOOR_CASE, env=with_sme2))
