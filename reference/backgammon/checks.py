"""One check for each rule of the board. With the play in checks_play.py, the weights add up to 40.

A check reads only what its own rule decides, and uses one board unless it is about several, so that one
fault does not cost the other checks. None reads the colour of an empty point, or moves a colour that has
a man on the bar: the handout leaves those open.
"""

from typing import NamedTuple

import pytest

from mutagrade.checks import Code, Compare, Handle, Script, check, expect

POINTS = range(24)
DICE = range(1, 7)
WHITE, BLACK = False, True
COLOURS = (WHITE, BLACK)
each_colour = pytest.mark.parametrize("colour", ["white", "black"])


class Move(NamedTuple):
    """A move and the men that it starts from. Points count from the mover's end, for either colour."""

    source: int
    target: int
    men: int = 1
    friends: int = 0
    foes: int = 0

    def points(self, black: bool) -> tuple[int, int]:
        return (23 - self.source, 23 - self.target) if black else (self.source, self.target)

    def play(self, board: Handle, black: bool) -> tuple[int, int]:
        """Set up both points and ask for the move. Returns the points as the board numbers them."""
        source, target = self.points(black)
        if target in POINTS:
            board.set_point(target, self.foes or self.friends, not black if self.foes else black)
        if source in POINTS:
            board.set_point(source, self.men, black)
        board.move(source, target)
        return source, target


def new_board() -> tuple[Script, Handle]:
    script = Script()
    return script, script.new("BackgammonBoard")


def read_bar(board: Handle) -> None:
    board.get_bar_black_count()
    board.get_bar_white_count()


def read_counts(board: Handle) -> None:
    for point in POINTS:
        board.get_point_count(point)
    read_bar(board)


def refusals(moves: list[Move], colours: tuple[bool, ...] = COLOURS) -> Script:
    """Try illegal moves, and read whatever each might have disturbed."""
    script, board = new_board()
    for black in colours:
        for move in moves:
            source, target = move.play(board, black)
            for point, men in ((target, move.friends + move.foes), (source, move.men)):
                if point in POINTS:
                    board.get_point_count(point)
                if point in POINTS and men:
                    board.get_point_black(point)
            read_bar(board)
    read_counts(board)
    return script


def require_effect(student: Code, legal: Move, black: bool = WHITE) -> None:
    """Refusing every move earns nothing. The move is to an empty point, and either end is evidence."""
    script, board = new_board()
    for point in legal.play(board, black):
        board.get_point_count(point)
    *_, left, arrived = student.run(script)
    if left != legal.men - 1:
        message = "A board that refuses an illegal move must also make this legal one."
        expect(arrived, legal.friends + 1, message, omit=("get_point_count",))


@check("board", weight=2)
def test_new_board(compare: Compare) -> None:
    """A new board has no men until some are placed"""
    script, board = new_board()
    read_counts(board)
    board.set_point(11, 2, BLACK)
    read_counts(board)
    compare(script)


@check("board", weight=3)
def test_set_point(compare: Compare) -> None:
    """Setting a point replaces its count and its colour"""
    script, board = new_board()
    for shift in (0, 7):
        for point in POINTS:
            board.set_point(point, 1 + (point + shift) % 15, (point + shift) % 2 == 0)
        for point in POINTS:
            board.get_point_count(point)
            board.get_point_black(point)
    for point, black in ((0, WHITE), (23, BLACK)):
        board.set_point(point, 0, black)
        board.get_point_count(point)
    compare(script)


@check("board", weight=2)
def test_set_point_off_the_board(compare: Compare) -> None:
    """Setting a point off the board does nothing"""
    script, board = new_board()
    for black in COLOURS:
        board.set_point(0, 1, not black)
        board.set_point(23, 1, not black)
        for point in (-1, 24, -2, 25, -24, 100):
            board.set_point(point, 3, black)
        read_counts(board)
        board.get_point_black(0)
        board.get_point_black(23)
    compare(script)


@check("board")
def test_getters_do_not_throw(student: Code) -> None:
    """Asking about a point off the board does not throw, whatever it returns"""
    board = student.new("BackgammonBoard")
    board.set_point(23, 2, BLACK)
    expect(board.get_point_count(23), 2, "The getters must first work on the board.")
    for point in (24, -1, -25):
        board.get_point_count(point)
        board.get_point_black(point)


@check("board", weight=2)
def test_boards_have_their_own_points(compare: Compare) -> None:
    """Two boards do not share their points"""
    script, first = new_board()
    first.set_point(4, 2, BLACK)
    first.set_point(9, 2, WHITE)
    second = script.new("BackgammonBoard")
    second.get_point_count(4)
    first.get_point_count(4)
    second.set_point(4, 3, WHITE)
    second.set_point(9, 3, BLACK)
    for board in (first, second):
        for point in (4, 9):
            board.get_point_count(point)
            board.get_point_black(point)
    compare(script)


@each_colour
@check("board", weight=2)
def test_reach(compare: Compare, colour: str) -> None:
    """A {colour} man moves 1 to 6 points forwards, anywhere on the board and past any men"""
    black = colour == "black"
    script, board = new_board()
    moves = [Move(0, die) for die in DICE] + [Move(23 - die, 23) for die in DICE]
    for move in moves + [Move(point, min(23, point + 1 + point % 6)) for point in range(1, 17)]:
        source, _ = move.play(board, black)
        board.get_point_count(source)
    for point in (11, 12):
        board.set_point(point, 2, not black)
    source, _ = Move(10, 13).play(board, black)
    board.get_point_count(source)
    compare(script)


@check("board", weight=2)
def test_source_loses_a_man(compare: Compare) -> None:
    """A move takes one man from its source, and leaves the others as they were"""
    script, board = new_board()
    for black in COLOURS:
        for move in (Move(3, 6), Move(3, 6, men=2), Move(3, 7, men=15), Move(3, 5, men=3, friends=1)):
            source, _ = move.play(board, black)
            board.get_point_count(source)
            if move.men > 1:
                board.get_point_black(source)
    compare(script)


@check("board", weight=2)
def test_destination_gains_a_man(compare: Compare) -> None:
    """A move adds one man to a point that is empty or holds men of the same colour"""
    script, board = new_board()
    for black in COLOURS:
        for men, friends in ((1, 0), (3, 0), (1, 1), (2, 2), (4, 5), (1, 14)):
            _, target = Move(8, 11, men, friends).play(board, black)
            board.get_point_count(target)
    compare(script)


@check("board", weight=2)
def test_destination_takes_the_colour(compare: Compare) -> None:
    """A man keeps its colour, whoever stood on its destination before"""
    script, board = new_board()
    for black in COLOURS:
        source, target = Move(2, 5).points(black)
        board.set_point(source, 3, black)
        board.move(source, target)
        board.get_point_black(target)
        board.move(source, target)
        board.get_point_black(target)
        board.set_point(target, 0, not black)
        board.move(source, target)
        board.get_point_black(target)
    compare(script)


@check("board")
def test_nothing_else_changes(student: Code, compare: Compare) -> None:
    """A move without a hit leaves the other points and the bar alone"""
    require_effect(student, Move(9, 14))
    script, board = new_board()
    others = [point for point in POINTS if point not in (9, 14)]
    for point in others:
        board.set_point(point, 1, point % 2 == 0)
    for black in COLOURS:
        for friends in (0, 1):
            source, target = Move(9, 14, men=2, friends=friends).play(board, black)
        # Whatever colour an empty point remembers, there is no man on it to hit.
        board.set_point(target, 0, not black)
        board.move(source, target)
        read_bar(board)
        for point in others:
            board.get_point_count(point)
            board.get_point_black(point)
    compare(script)


@check("board", weight=2)
def test_too_far(student: Code, compare: Compare) -> None:
    """A move of more than six points does nothing"""
    require_effect(student, Move(2, 8))
    compare(
        refusals([Move(2, 9), Move(2, 10, men=2), Move(2, 14, friends=1), Move(0, 23), Move(2, 9, foes=1)])
    )


@check("board")
def test_standing_still(student: Code, compare: Compare) -> None:
    """A move from a point to itself does nothing"""
    require_effect(student, Move(7, 8))
    compare(refusals([Move(7, 7), Move(7, 7, men=3)]))


@each_colour
@check("board")
def test_backwards(student: Code, compare: Compare, colour: str) -> None:
    """A {colour} man does not move backwards"""
    black = colour == "black"
    require_effect(student, Move(12, 15), black)
    moves = [Move(12, 12 - distance) for distance in (*DICE, 7)]
    compare(refusals([*moves, Move(12, 9, men=2, friends=2), Move(12, 9, foes=1), Move(22, 1)], (black,)))


@check("board", weight=2)
def test_empty_source(student: Code, compare: Compare) -> None:
    """A move from an empty point does nothing"""
    require_effect(student, Move(5, 6))
    untouched, board = new_board()
    for target in (6, 4):
        board.move(5, target)
        board.get_point_count(target)
        board.get_point_count(5)
    # An empty point may remember either colour, so each is tried in both directions.
    emptied = [
        Move(10, target, men=0, friends=friends, foes=foes)
        for target in (13, 7)
        for friends, foes in ((0, 0), (1, 0), (0, 1))
    ]
    vacated, board = new_board()
    for black in COLOURS:
        source, _ = Move(3, 9).play(board, black)
        for target in (source + 1, source - 1):
            board.move(source, target)
            board.get_point_count(target)
    compare(untouched, refusals(emptied), vacated)


@check("board", weight=2)
def test_blocked(student: Code, compare: Compare) -> None:
    """A move onto two or more opposing men does nothing"""
    require_effect(student, Move(6, 10))
    compare(refusals([Move(6, 10, men, foes=foes) for men, foes in ((1, 2), (1, 3), (4, 2), (2, 15))]))


@check("board", weight=2)
def test_destination_off_the_board(student: Code, compare: Compare) -> None:
    """A move that would leave the board does nothing"""
    require_effect(student, Move(21, 22))
    compare(
        refusals([Move(23, 24), Move(18, 24), Move(21, 25, men=2), Move(23, 29), Move(0, -1), Move(20, 99)])
    )


@check("board")
def test_source_off_the_board(student: Code, compare: Compare) -> None:
    """A move from outside the board does nothing"""
    require_effect(student, Move(1, 2))
    script, board = new_board()
    # Men at the ends show whether a point off the board is taken for one on it.
    for black in COLOURS:
        for point in (0, 23):
            board.set_point(point, 2, black)
        for source, target in ((-1, 2), (24, 21), (-2, 0), (25, 23), (-1, -2), (24, 25), (-99, 3), (99, 20)):
            board.move(source, target)
        read_counts(board)
    compare(script)


@each_colour
@check("board")
def test_bar(compare: Compare, colour: str) -> None:
    """Each lone {colour} man that is hit goes to the {colour} bar"""
    script, board = new_board()
    for move in (Move(4, 7, foes=1), Move(9, 10, men=3, foes=1), Move(17, 23, foes=1), Move(0, 2, foes=1)):
        move.play(board, black=colour == "white")
        read_bar(board)
    compare(script)


@check("board", weight=2)
def test_hit(compare: Compare) -> None:
    """A man that hits stands alone on its new point"""
    scripts = []
    for black in COLOURS:
        script, board = new_board()
        for men in (1, 3):
            source, target = Move(4, 7, men, foes=1).play(board, black)
            board.get_point_count(target)
            board.get_point_black(target)
            board.get_point_count(source)
        scripts.append(script)
    compare(*scripts)


@check("board")
def test_boards_have_their_own_bar(student: Code, compare: Compare) -> None:
    """Two boards do not share their bar"""
    require_effect(student, Move(4, 7))
    script, idle = new_board()
    for black in COLOURS:
        Move(4, 7, foes=1).play(script.new("BackgammonBoard"), black)
        read_bar(idle)
    compare(script)
