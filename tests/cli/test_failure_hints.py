"""A failure or a refusal names the key that would mend it, and that key does."""

import pytest
from manifests import (
    FLOOR,
    FLOOR_CASE,
    PLAIN_GEMM,
    assert_fails,
    assert_passes,
    assert_refused,
    check,
    manifest,
)
from plugins import build_floor_plugin

ROWS = """#include <math.h>
#include <stdint.h>
void round_down(float *dst, int dst_stride, const float *src, int width, int rows) {
    for (int y = 0; y < rows; y++, dst += dst_stride, src += width)
        for (int x = 0; x < width; x++) {
            STATEMENT;
        }
}
"""
ROW_ARGS = "[dst, dst.stride, src, src.width, src.count / src.width]"
PLAIN = "dst[x] = floorf(src[x]);"


def check_rows(programs, statement, **keys):
    programs.write("k.c", ROWS.replace("STATEMENT", statement))
    return check(programs, manifest(FLOOR, args=ROW_ARGS, **keys), FLOOR_CASE)


def hints(outcome):
    return [line for line in outcome.only()["infos"] if line.startswith("if it")]


@pytest.mark.parametrize(
    ("statement", "cause", "key", "value"),
    [
        (PLAIN + "*(volatile const float *)&src[x + 1]", "reads 4 bytes past", "overread", 4),
        (PLAIN + "dst[x + 1] = 0", "writes 4 bytes past", "overwrite", 4),
        (PLAIN + "if (!y && (uintptr_t)dst % 16) *(volatile int *)8 = 0", "crashed", "align", 16),
        (PLAIN + "dst[x] += !y && (uintptr_t)dst % 16", "assumes the offset", "align", 16),
        ("dst[x] += floorf(src[x])", "assumes that dst starts", "init", "{dst: 0}"),
    ],
    ids=range(5),
)
def test_a_failure_names_the_key_that_allows_it(programs, statement, cause, key, value):
    outcome = check_rows(programs, statement)
    assert outcome.only()["errors"][0].startswith(cause)
    (hint,) = hints(outcome)
    assert f"`{key}" in hint
    assert hint in outcome.out
    assert_passes(check_rows(programs, statement, **{key: value}))


def test_no_key_is_named_for_a_result_that_depends_on_a_stray_read(programs):
    outcome = check_rows(programs, "dst[x] = floorf(src[x]) + 0 * src[x + 1]")
    assert_fails(outcome, "past the end of src")
    assert hints(outcome) == []


def test_a_plug_in_is_told_the_member_of_its_row(programs):
    rounded = "((void)((volatile const float *)src)[i + 1], __builtin_floorf(value))"
    plugin = build_floor_plugin(programs, "mine.so", rounded)
    outcome = programs.validation(f"--plugin={plugin}", "--filter=/mine/", FLOOR_CASE)
    assert hints(outcome) == ["if it reads ahead by design, declare the most with `.overread`"]


HALF_DOT = """float dot(int n, const float *x, const float *y) {
    _Float16 sum = 0;
    for (int i = 0; i < n - (n >= 32 ? DROPPED : 0); i++)
        sum += (_Float16)((_Float16)x[i] * (_Float16)y[i]);
    return sum;
}
"""
DOT_OPERATOR = """new_operator: Dot
parameters: {N: {min: 1}}
inputs: {x: {type: F32, shape: [N]}, y: {type: F32, shape: [N]}}
outputs: {s: {type: F32, shape: [1]}}
reference: {run: "double t = 0; for (int i = 0; i < N; i++) t += (double)x[i] * y[i]; *s = t;"}
---
"""
DOT = {"operator": "Dot", "variant": "mine", "backend": "CPU", "source": "k.c"}
OWN_DOT = {**DOT, "run": "s[0] = dot(N, x, y);", "defines": "{DROPPED: 0}"}
GEMM_DOT = {
    **OWN_DOT,
    "operator": "GEMM",
    "run": "dst[0] = dot(K, a, b);",
    "requires": PLAIN_GEMM + " and M == 1 and N == 1",
    "error_model": "f16_sums",
}


def test_a_new_operator_refuses_an_error_model_and_says_what_to_do(programs):
    programs.write("k.c", HALF_DOT)
    other_reference = 'new_operator: GEMM\nreference: {run: "(void)dst;"}\ntolerance: exact\n---\n'
    for text in (
        DOT_OPERATOR + manifest(OWN_DOT, error_model="f16_sums"),
        other_reference + manifest(GEMM_DOT),
    ):
        assert_refused(check(programs, text), "error_model", "`tolerance`", "binds to GEMM")


@pytest.mark.parametrize(
    ("start", "keys"),
    [
        (DOT_OPERATOR, {**OWN_DOT, "requires": "N <= 32", "tolerance": "{abs: 0.05, rel: 0.01}"}),
        ("", GEMM_DOT),
    ],
    ids=["tolerance", "GEMM"],
)
def test_either_way_passes_f16_sums_and_fails_a_dropped_term(programs, start, keys):
    programs.write("k.c", HALF_DOT)
    assert_passes(check(programs, start + manifest(keys)))
    dropping = start + manifest(keys, defines="{DROPPED: 1}")
    assert_fails(check(programs, dropping, "--stop-on-error"))
