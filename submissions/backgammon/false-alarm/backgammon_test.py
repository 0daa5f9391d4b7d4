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


def correct():
    return left_after_leaving_the_board() == 1 and all(
        outcome(black, 6) == (2, 0, False, 0)
        and outcome(black, 7) == (2, 0, False, 0)
        and outcome(black, -1) == (2, 0, False, 0)
        and outcome(black, 3, others=2) == (2, 2, False, 0)
        and outcome(black, 3, others=1) == (1, 1, True, 1)
        for black in (False, True)
    )


print("CORRECT" if correct() else "BUG")
