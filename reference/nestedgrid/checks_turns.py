"""Checks of rotate and swap, against pictures of where each block must land."""

from typing import NamedTuple

import pytest
from checks_view import LOWER_LEFT, QUARTERS, ROOT, UPPER_RIGHT, Grid, Square, parents_of, read_picture

from mutagrade.checks import Code, check

PART = "functionality"
DRAWS = ("test_new_grid",)

# Each letter is a leaf. The first picture has no symmetry, so equal colours cannot hide a wrong turn.
#   before      clockwise   anticlock.  top-bottom  left-right
PICTURES = """
    aaaabcdd    iiiiaaaa    ddhhjjjj    iiiijjjj    ddcbaaaa
    aaaaefdd    iiiiaaaa    ddhhjjjj    iiiijjjj    ddfeaaaa
    aaaagghh    iiiiaaaa    cfggjjjj    iiiijjjj    hhggaaaa
    aaaagghh    iiiiaaaa    beggjjjj    iiiijjjj    hhggaaaa
    iiiijjjj    jjjjggeb    aaaaiiii    aaaagghh    jjjjiiii
    iiiijjjj    jjjjggfc    aaaaiiii    aaaagghh    jjjjiiii
    iiiijjjj    jjjjhhdd    aaaaiiii    aaaaefdd    jjjjiiii
    iiiijjjj    jjjjhhdd    aaaaiiii    aaaabcdd    jjjjiiii
"""


class Turn(NamedTuple):
    """A call, the picture that it leads to, and the quarter that each of QUARTERS lands in."""

    method: str
    argument: bool
    picture: int
    landings: tuple[int, ...]


TURNS = {
    "Rotating clockwise": Turn("rotate", True, 1, (3, 0, 1, 2)),
    "Rotating anticlockwise": Turn("rotate", False, 2, (1, 2, 3, 0)),
    "Swapping top and bottom": Turn("swap", True, 3, (3, 2, 1, 0)),
    "Swapping left and right": Turn("swap", False, 4, (1, 0, 3, 2)),
}
each_turn = pytest.mark.parametrize("name", TURNS, ids=["clockwise", "anticlockwise", "top", "left"])


def _blocks(picture: int, frame: Square) -> dict[str, Square]:
    return read_picture(PICTURES.split()[picture::5], frame)


def _turn_picture(grid: Grid, name: str, frame: Square, rule: str) -> None:
    """Build the first picture in the frame, turn the frame, and look for the turn's picture."""
    turn = TURNS[name]
    before, after = _blocks(0, frame), _blocks(turn.picture, frame)
    grid.smash(*sorted(parents_of(before.values()) - {ROOT}, key=lambda square: -square.size))
    grid.select(frame)
    landings = {before[letter]: after[letter] for letter in before}
    expected = {landings.get(square, square): color for square, color in grid.view.colors.items()}
    grid.do(turn.method, turn.argument)
    grid.expect_colors(expected, rule)


@check(PART, needs=DRAWS)
@each_turn
def test_turn_quarters(student: Code, name: str) -> None:
    """{name} moves the four leaves of a new grid"""
    turn = TURNS[name]
    # Only colours tell these leaves apart, and two of them are alike one time in eight.
    for _ in range(12):
        grid = Grid(student)
        colors = [grid.view.colors.get(quarter, "") for quarter in QUARTERS]
        grid.do(turn.method, turn.argument)
        expected = {QUARTERS[landing]: color for landing, color in zip(turn.landings, colors, strict=True)}
        grid.expect_colors(expected, f"{name} takes each leaf, with its colour, to its new quarter.")


@check(PART, weight=2, needs=DRAWS)
@each_turn
def test_turn_descendants(student: Code, name: str) -> None:
    """{name} takes all the descendants along"""
    for _ in range(2):
        _turn_picture(Grid(student), name, ROOT, f"{name} also rearranges the inside of each block it moves.")


@check(PART, needs=DRAWS)
@each_turn
def test_turn_inner_block(student: Code, name: str) -> None:
    """{name} acts on the selected block alone, which stays selected"""
    grid = Grid(student)
    _turn_picture(grid, name, LOWER_LEFT, f"{name} rearranges all of the selected block, and nothing else.")
    grid.expect_selection(LOWER_LEFT, f"{name} leaves the selection where it was.")


@check(PART, needs=DRAWS)
def test_turn_leaf(student: Code) -> None:
    """Rotating or swapping a leaf does nothing"""
    for turn in TURNS.values():
        grid = Grid(student)
        grid.smash(UPPER_RIGHT)
        grid.select(LOWER_LEFT)
        before = grid.view.colors
        grid.do(turn.method, turn.argument)
        grid.expect_colors(before, "A leaf looks the same however it is turned.")
        grid.expect_selection(LOWER_LEFT, "Turning a leaf leaves it selected.")
        grid.select(ROOT)
        grid.do(turn.method, turn.argument)
        assert grid.view.colors != before, f"{turn.method} must do something on a parent, but it did nothing."


@check(PART, weight=2, needs=DRAWS)
def test_moves_after_turn(student: Code) -> None:
    """After a rotation or a swap, moves follow the board as it is now drawn"""
    for turn in TURNS.values():
        grid = Grid(student)
        # Each move is compared with itself before the turn, so a wrong move does not fail this check too.
        moves = ("move_down", *["move_left"] * 4, *["move_right"] * 4, "move_up")
        stops = []
        for move in moves:
            grid.do(move)
            stops.append(min(grid.view.selection, default=ROOT))
        assert len(set(stops)) > 2, "This check must first move among the four leaves, but it could not."
        grid.do(turn.method, turn.argument)
        for move, stop in zip(moves, stops, strict=True):
            grid.do(move)
            grid.expect_selection(stop, "A move goes by where the blocks are now, not by where they began.")
