"""One sound test, one that has the pins the wrong way round, and one that relies on open behaviour."""

from mastermind import get_score, guess


def test_win():
    assert get_score("RGAY", "RGAY") == (4, 0)


def test_one_in_place():
    assert get_score("BAAA", "BWRG") == (0, 1)


def test_opening():
    assert guess([]) == "BBWW"
