"""A position read through a board's getters, and the words for what a move did."""

from typing import Any, NamedTuple

from backgammon_board import MAX_MOVE, POINTS, BackgammonBoard


class Position(NamedTuple):
    """The count and colour of each point, and the men on the bar by colour."""

    points: list[tuple[int, str]]
    bar: dict[str, int]


def colour_name(black: bool) -> str:
    return "black" if black else "white"


def position(board: Any) -> Position:
    """`board` may be the reference or a handle to a student's board."""
    counts = [board.get_point_count(point) for point in range(POINTS)]
    points = [(men, colour_name(board.get_point_black(at)) if men else "") for at, men in enumerate(counts)]
    return Position(points, {"white": board.get_bar_white_count(), "black": board.get_bar_black_count()})


def describe(shown: Position) -> str:
    places = [f"{men} {colour} on point {at}" for at, (men, colour) in enumerate(shown.points) if men]
    places += [f"{men} {colour} on the bar" for colour, men in shown.bar.items() if men]
    return ", ".join(places) or "An empty board"


def attempt(board: BackgammonBoard, source: int, target: int) -> tuple[str, str]:
    """Ask for a move. Returns `moved`, `hit` or `refused`, as the reference decided, and the reason."""
    men, bar = board.get_point_count(source), _on_the_bar(board)
    black = board.get_point_black(source)
    board.move(source, target)
    if board.get_point_count(source) == men:
        return "refused", _obstacle(board, source, target)
    if _on_the_bar(board) > bar:
        return "hit", f"the lone {colour_name(not black)} man on point {target} goes to the bar"
    return "moved", f"a {colour_name(black)} man goes from point {source} to point {target}"


def _on_the_bar(board: BackgammonBoard) -> int:
    return board.get_bar_black_count() + board.get_bar_white_count()


def _obstacle(board: BackgammonBoard, source: int, target: int) -> str:
    for point in (source, target):
        if not 0 <= point < POINTS:
            return f"point {point} is off the board, which runs from 0 to {POINTS - 1}"
    if board.get_point_count(source) == 0:
        return f"point {source} is empty"
    if source == target:
        return "a man must move at least one point"
    black = board.get_point_black(source)
    if black != (target < source):
        return f"{colour_name(black)} moves only to {'lower' if black else 'higher'} points"
    if abs(target - source) > MAX_MOVE:
        return f"a man moves at most {MAX_MOVE} points, and this is {abs(target - source)}"
    return f"point {target} is closed by {board.get_point_count(target)} {colour_name(not black)} men"
