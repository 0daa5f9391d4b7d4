import pytest
from backgammon_board import BackgammonBoard


def outcome(black, distance, others=0):
    """Move one of two men from point 12, and return both counts, whether it holds the point, and the bar."""
    board = BackgammonBoard()
    end = 12 - distance if black else 12 + distance
    board.set_point(12, 2, black)
    board.set_point(end, others, not black)
    board.move(12, end)
    there = board.get_point_count(end) if 0 <= end <= 23 else 0
    holds = there > 0 and board.get_point_black(end) == black
    bar = board.get_bar_white_count() if black else board.get_bar_black_count()
    return board.get_point_count(12), there, holds, bar


def left_after_leaving_the_board():
    board = BackgammonBoard()
    board.set_point(22, 1, False)
    board.move(22, 24)
    return board.get_point_count(22)


@pytest.fixture(params=[False, True], ids=["white", "black"])
def black(request):
    return request.param


def test_plain_move(black):
    assert outcome(black, 6) == (1, 1, True, 0)


@pytest.mark.parametrize("distance", [7, -1])
def test_out_of_reach(black, distance):
    assert outcome(black, distance) == (2, 0, False, 0)


def test_blocked(black):
    assert outcome(black, 3, others=2) == (2, 2, False, 0)


def test_hit(black):
    assert outcome(black, 3, others=1) == (1, 1, True, 1)


def test_off_the_board():
    assert left_after_leaving_the_board() == 1
