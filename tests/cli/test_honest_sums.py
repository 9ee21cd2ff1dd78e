"""The bounds admit any order of summation, with or without fused multiply-adds."""

import pytest
from broken import FOLDER, assert_all_pass, plugin
from manifests import assert_fails, assert_passes, check

ORDERS = ["forward", "reverse", "pairwise", "blocked", "lanes"]
KERNELS = [(order, fused) for order in ORDERS for fused in (0, 1)]


def validate(programs, *flags):
    source = FOLDER / "orders.c"
    plugins = [
        plugin(programs, source, f"-DORDER={order}", f"-DFUSED={fused}", "-ffp-contract=off")
        for order, fused in KERNELS
    ]
    outcome = programs.validation(
        *(f"--plugin={path}" for path in plugins), "--filter=-fused", *flags
    )
    assert_all_pass(outcome)
    ran = {(test["operator"], test["variant"]) for test in outcome.tests.values()}
    assert len(ran) == 2 * len(KERNELS)
    return outcome.tests.values()


@pytest.mark.parametrize("seeds", [3, pytest.param(200, marks=pytest.mark.nightly)])
def test_no_false_alarm_on_many_seeds(programs, seeds):
    """With -s, prints the worst share of each operator's bound that was used."""
    worst = {}
    for seed in range(1, seeds + 1):
        for test in validate(programs, f"--dataset={FOLDER / 'orders.yaml'}", f"--seed={seed}"):
            use = (test["error_bound_used"], test["variant"], seed, str(test["params"]))
            worst[test["operator"]] = max(worst.get(test["operator"], use), use)
    for operator, use in worst.items():
        print(operator, *use)
        assert 0 < use[0] <= 1


@pytest.mark.nightly
def test_no_false_alarm_on_the_default_suites(programs):
    validate(programs)


MEAN_OF_THREE = """
operator: PoolingLayer
variant: mine
backend: CPU
source: k.h
requires: DataType == F32
run: |
  for (int x = 0; x < dst_count; x++)
      dst[x] = src[3 * x] * (1.0F / 3) + src[3 * x + 1] * (1.0F / 3) + src[3 * x + 2] * %s;
"""


def test_a_mean_may_scale_each_term_first(programs):
    programs.write("k.h", "")
    case = "--case=PoolingLayer@Shape=900x1:Pool=AVG:Kernel=3x1:Stride=3x1"
    assert_passes(check(programs, MEAN_OF_THREE % "(1.0F / 3)", case))
    assert_fails(check(programs, MEAN_OF_THREE % "0.33333F", case))
