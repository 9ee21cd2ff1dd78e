"""The YAML form of datasets."""

import re

import pytest

pytestmark = pytest.mark.sanitized

DATASET = """\
operator: GEMM
sets:
  Pair: &pair [2, 3]
benchmark:
  Product: {M: $Pair, N: {from: 1, to: 9, step: 4}, K: 1}
  Zipped:
    zip: {M: *pair, N: {from: 4, to: 8, times: 2}}
    K: [7, 7]
  Joined:
    - {M: 1, N: 2, K: 3}
    - {M: 4, N: 5, K: $Primes}
  Late: {mode: nightly, M: 9, N: 9, K: 9}
---
operator: floor
benchmark:
  Wide: {shape: {width: {from: 1, to: 2}, height: 1080}, datatype: f16}
"""


def cases(programs, *flags):
    outcome = programs.run(
        "assay-benchmark", "--dataset=d.yaml", "--list-tests", "--filter=^CPU", *flags
    )
    assert outcome.status == 0, outcome.err
    suites = {}
    for suite, params in re.findall(r"reference/(\w+)@(.*)", outcome.out):
        suites.setdefault(suite, []).append(" ".join(re.findall(r"=(\w+)", params)[:3]))
    return suites


def test_products_zips_lists_ranges_sets_and_modes(programs):
    programs.write("d.yaml", DATASET)
    assert cases(programs) == {
        "Product": ["2 1 1", "2 5 1", "2 9 1", "3 1 1", "3 5 1", "3 9 1"],
        "Zipped": ["2 4 7", "3 8 7"],
        "Joined": ["1 2 3", *(f"4 5 {k}" for k in (2, 3, 5, 7, 13, 31, 67, 131))],
        "Wide": ["1x1080 F16", "2x1080 F16"],
    }
    assert cases(programs, "--mode=nightly") == {"Late": ["9 9 9"]}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(programs, encoding):
    path = programs.write("d.yaml", DATASET)
    clean = cases(programs)
    path.write_bytes(DATASET.replace("K: 1", 'K: "1"').replace("\n", "\r\n").encode(encoding))
    assert cases(programs) == clean


def test_a_documents_own_set_comes_first(programs):
    document = "operator: Floor\nsets: {{Mine: {}}}\nbenchmark: {{{}: {{Shape: $Mine}}}}\n"
    programs.write("d.yaml", document.format("2x2", "A") + "---\n" + document.format("3x3", "B"))
    assert cases(programs) == {"A": ["2x2 F32"], "B": ["3x3 F32"]}


def suite(body):
    return f"operator: GEMM\nvalidation:\n  Mine:\n    {body}\n"


BOMB = "sets:\n  a0: &a0 [1, 1]\n" + "".join(
    f"  a{i + 1}: &a{i + 1} [*a{i}, *a{i}, *a{i}, *a{i}]\n" for i in range(30)
)
SET_BOMB = "sets:\n  a0: 1\n" + "".join(f"  a{i + 1}: [{f'$a{i}, ' * 9}]\n" for i in range(12))
CHAIN = "sets:\n  a0: &a0 1\n" + "".join(f"  a{i + 1}: &a{i + 1} [*a{i}]\n" for i in range(99))
KEYS = ", ".join(f"k{i}: 1" for i in range(10000))
MERGES = f"sets:\n  a: &a {{{KEYS}}}\n  b: {{<<: [{'*a, ' * 399}]}}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "d.yaml is empty"),
        ("operator:\u00a0GEMM\nvalidation: {}", "d.yaml:1: a no-break space"),
        ("operator: [GEMM\n", "d.yaml:2: did not find expected"),
        (
            "operator: GEM\nvalidation: {A: {M: 1}}",
            "d.yaml:1: unknown operator 'GEM'; did you mean",
        ),
        (
            "operator: GEMM\nvalidaton: {}",
            "d.yaml:2: unknown key 'validaton'; did you mean validation?",
        ),
        ("operator: GEMM\nbenchmark: {A: {M: 1, N: 1, K: 1}}", "no suite under 'validation:'"),
        (
            suite("{M: 1, N: 1, K: 1, Alfa: 2}"),
            "d.yaml:4: GEMM has no parameter 'Alfa'; did you mean Alpha?",
        ),
        (suite("{M: 1, N: 1, K: 1, m: 2}"), "d.yaml:4: the key 'm' is given twice"),
        (suite("{M: 1, N: 1}"), "d.yaml:3: Mine has a case without K"),
        (suite("{M: 1.5, N: 1, K: 1}"), "d.yaml:4: M must be a whole number"),
        (suite("{M: 0, N: 1, K: 1}"), "d.yaml:4: M=0 is out of range"),
        (suite("{M: [], N: 1, K: 1}"), "d.yaml:4: this is empty"),
        (suite("{M: $Prime, N: 1, K: 1}"), "d.yaml:4: unknown set $Prime; did you mean $Primes?"),
        (suite("{zip: {M: [1, 2], N: [1]}, K: 1}"), "d.yaml:4: zip needs equal lengths"),
        (suite("{zip: {M: 1, N: 1}, K: 1, M: 1}"), "d.yaml:4: M is given twice"),
        (suite("{M: {from: 1, to: 9, step: 0}, N: 1, K: 1}"), "never gets to its end"),
        (suite("{mode: weekly, M: 1, N: 1, K: 1}"), "d.yaml:4: unknown mode 'weekly'"),
        (suite("{M: &r {from: 1, to: 9999}, N: *r, K: *r}"), "more than 100000000 cases"),
        ("sets: {A: $A}\n" + suite("{M: $A, N: 1, K: 1}"), "$A is defined by itself"),
        pytest.param("[" * 100000, "nested more than 32 deep", id="deep"),
        pytest.param(BOMB, "with aliases expanded", id="aliases"),
        pytest.param(CHAIN, "expanded this is nested more than 32 deep", id="chain"),
        pytest.param(MERGES, "more than 4000000 items", id="merges"),
        pytest.param(SET_BOMB + suite("{M: $a12, N: 1, K: 1}"), "with sets expanded", id="sets"),
        pytest.param(f"{{{KEYS}, more: 1}}", "at most 10000 keys", id="keys"),
        (suite("{M: 32768, N: 1, K: 16385}"), "a would have 5.37e+08 elements, and the limit"),
        (
            "{operator: CannyEdge, validation: {A: {Shape: 1x1x65536x65536}}}",
            "Shape would have 4.29e+09 elements",
        ),
    ],
)
def test_a_malformed_dataset_is_refused_with_its_line(programs, text, message):
    programs.write("d.yaml", text)
    outcome = programs.run("assay-validation", "--dataset=d.yaml")
    assert outcome.status == 2
    assert message in outcome.err


def test_a_file_with_no_end_is_refused(programs):
    outcome = programs.run("assay-validation", "--dataset=/dev/zero")
    assert outcome.status == 2 and "larger than 32 MiB" in outcome.err
