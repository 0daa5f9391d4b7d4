"""A pytest suite that catches every graded bug."""

import pytest
from mastermind import create, get_score, guess


@pytest.mark.parametrize(
    ("row", "secret", "score"),
    [
        ("BRAY", "BWRG", (1, 1)),
        ("WWAY", "BWRG", (1, 0)),
        ("RGBA", "BBWW", (0, 1)),
        ("WWBB", "BBWW", (0, 4)),
        ("AAYG", "BWRG", (1, 0)),
        ("YAGR", "RGAY", (0, 4)),
    ],
)
def test_score(row, secret, score):
    assert get_score(row, secret) == score


def test_rows_are_random():
    rows = [create() for _ in range(3000)]
    assert len(set(rows)) > 648
    for column in zip(*rows, strict=True):
        assert min(column.count(colour) for colour in "BWRGAY") > len(rows) / 12


def test_solver_wins_in_nine():
    for secret in ("BBBB", "WWBB", "RGAY", "YYAY", "GBGW"):
        history = []
        while (row := guess(history)) != secret:
            history.append((row, get_score(row, secret)))
            assert len(history) < 9
