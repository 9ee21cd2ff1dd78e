"""--self-check passes a fixture only if damaged outputs cannot get through it."""

import pytest
from broken import FOLDER, assert_all_pass, plugin

DATASET = "operator: Square\nvalidation:\n  Small: {Shape: [1x1, 7x3, 33x9]}\n"


def run(programs, bug, *flags):
    path = plugin(programs, FOLDER / "fixture.c", f"-DBUG={bug}")
    dataset = programs.write("square.yaml", DATASET)
    return programs.validation(f"--plugin={path}", f"--dataset={dataset}", *flags)


def test_sound_fixture_passes(programs):
    assert_all_pass(run(programs, "NONE"))
    assert_all_pass(run(programs, "NONE", "--self-check"))


@pytest.mark.parametrize(
    ("bug", "fault"),
    [
        ("LOOSE_BOUND", "an output rounded to F16 would pass the whole suite"),
        ("HUGE_BOUND", "an output with one element off gets through"),
        ("ALL_ZERO", "an all-zero output would pass the whole suite"),
    ],
)
def test_fixture_that_cannot_fail_is_rejected(programs, bug, fault):
    outcome = run(programs, bug, "--self-check")
    assert outcome.status == 1
    assert list(outcome.with_status("failed")) == ["CPU/Square/self-check/Small"]
    assert fault in outcome.out
