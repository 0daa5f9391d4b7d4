"""What the `solver` part reports, and whom it sends to a tutor."""

import dataclasses

import pytest

from mutagrade.intake.model import as_submission
from mutagrade.results import Verdict
from support import bundled, grade

ASSIGNMENT = bundled("mastermind")
STARTER = ASSIGNMENT.tree("starter/python")["mastermind.py"]
REFERENCE = ASSIGNMENT.tree("python")["mastermind.py"]


def solver_part(source, **changes):
    parts = tuple(dataclasses.replace(p, **changes) if p.id == "solver" else p for p in ASSIGNMENT.parts)
    assignment = dataclasses.replace(ASSIGNMENT, parts=parts) if changes else ASSIGNMENT
    return grade(assignment, as_submission("s001", {"mastermind.py": source}), parts=("solver",)).parts[0]


def test_a_setting_plays_every_secret():
    part = solver_part(REFERENCE, settings={"secrets": 1296})
    assert (part.score, bool(part.review)) == (1, False)
    assert "Won 1296 of 1296 games within 9 guesses. Guesses per game: mean 4.476, worst 5." in repr(part)


def test_the_starter_is_not_reviewed():
    part = solver_part(STARTER)
    assert (part.score, bool(part.review)) == (0, False)


@pytest.mark.parametrize("answer", ["'BBBB'", "None", "list('BBBB')", "1 / 0"])
def test_a_failing_attempt_is_reviewed(answer):
    part = solver_part(f"def guess(history):\n    return {answer}\n")
    assert (part.score, bool(part.review)) == (0, True)


def test_the_first_time_out_ends_the_games_and_is_reviewed():
    limits = dataclasses.replace(ASSIGNMENT.part("solver").limits, seconds=0.2)
    part = solver_part("import time\ndef guess(history):\n    time.sleep(5)\n", limits=limits)
    assert [result.verdict for result in part.results] == [Verdict.TIMEOUT, Verdict.TIMEOUT]
    assert (part.score, bool(part.review)) == (0, True)


def test_the_sample_games_change_no_mark():
    """This solver hangs only in a sample game, whose first score no other secret that is played gives."""
    limits = dataclasses.replace(ASSIGNMENT.part("solver").limits, seconds=3, hang_budget=6)
    hang = (
        "def guess(history):\n    if history == [('BBWW', (1, 1))]:\n        __import__('time').sleep(30)\n"
    )
    source = REFERENCE.replace("def guess(", "def best(") + f"{hang}    return best(history)\n"
    part = solver_part(source, limits=limits, settings={"secrets": 1})
    assert ([result.verdict for result in part.results], part.score) == (["timeout", "passed"], 1)
    real = ASSIGNMENT.part("solver").limits
    assert real.hang_budget > real.seconds
