"""The bounds admit any order of summation, with or without fused multiply-adds."""

import pytest
from broken import FOLDER, assert_all_pass, plugin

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
