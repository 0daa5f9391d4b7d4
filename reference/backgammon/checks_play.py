"""Seeded play against the reference, about 1,500 calls in all."""

from collections.abc import Iterator
from random import Random
from typing import Any

from backgammon_board import BackgammonBoard

from checks import COLOURS, DICE, POINTS, Move, read_bar
from mutagrade.checks import Compare, Script, check


def _situations(rng: Random) -> Iterator[Move]:
    """Every kind of move, at random places, so that the seed does not decide which kinds of fault show."""

    def somewhere(distance: int, men: int = 0, friends: int = 0, foes: int = 0) -> Move:
        source = rng.choice([point for point in POINTS if point + distance in POINTS])
        return Move(source, source + distance, men or rng.randint(1, 6), friends, foes)

    for die in DICE:
        yield somewhere(die, men=die)
        yield somewhere(die, men=7 - die, foes=1)
    for friends in (1, 2, rng.randint(5, 9)):
        yield somewhere(rng.choice(DICE), friends=friends)
    for foes in (2, rng.randint(3, 9)):
        yield somewhere(rng.choice(DICE), foes=foes)
    for distance in (0, 7, rng.randint(8, 23), -1, -rng.randint(2, 6)):
        yield somewhere(distance)
    for distance in (rng.randint(7, 12), -rng.choice(DICE)):
        yield somewhere(distance, foes=1)
    for sign in (1, -1):
        yield somewhere(sign * rng.choice(DICE))._replace(men=0)
    yield Move(0, rng.choice(DICE))
    yield Move(23 - rng.choice(DICE), 23)
    yield Move(24 - rng.choice(DICE), 24)
    yield Move(23, 24 + rng.randint(1, 5))
    yield Move(-1, rng.randint(0, 5))


class _Game:
    """A scripted board with the reference played beside it, which tells where the open behaviour lies."""

    def __init__(self, script: Script) -> None:
        self.board = script.new("BackgammonBoard")
        # It is asked some 2,000 questions, which would be slow through the `reference` fixture.
        self.model: Any = BackgammonBoard()

    def set_point(self, point: int, count: int, black: bool) -> None:
        self.board.set_point(point, count, black)
        self.model.set_point(point, count, black)

    def may_try(self, source: int) -> bool:
        model = self.model
        waiting = (
            model.get_bar_black_count() if model.get_point_black(source) else model.get_bar_white_count()
        )
        return bool(model.get_point_count(source) and not waiting)

    def look(self, *points: int) -> None:
        for point in (point for point in points if point in POINTS):
            self.board.get_point_count(point)
            if self.model.get_point_count(point):
                self.board.get_point_black(point)
        read_bar(self.board)


def _drill(rng: Random, black: bool) -> Script:
    """One colour meets every situation, on a board that fills up as it goes."""
    script = Script()
    idle, game = _Game(script), _Game(script)
    moves = list(_situations(rng))
    rng.shuffle(moves)
    for move in moves:
        move.play(game.model, black)
        game.look(*move.play(game.board, black))
    for point in (11, 12):
        game.set_point(point, 2, not black)
    Move(10, 13).play(game.model, black)
    game.look(*Move(10, 13).play(game.board, black))
    for point in (-1, 24):
        game.set_point(point, rng.randint(20, 30), black)
    game.look(*POINTS)
    idle.look(11, 12)
    return script


def _free_play(rng: Random) -> Script:
    """Both colours move on from a random position, so that each move builds on the earlier ones."""
    script = Script()
    game = _Game(script)
    for point in rng.sample(POINTS, 12):
        game.set_point(point, rng.randint(1, 5), rng.choice(COLOURS))
    for source in rng.choices(POINTS, k=70):
        if game.may_try(source):
            target = source + rng.randint(-2, 7) * (-1 if game.model.get_point_black(source) else 1)
            game.board.move(source, target)
            game.model.move(source, target)
            game.look(source, target)
    game.look(*POINTS)
    return script


def _games(rng: Random) -> list[Script]:
    return [_drill(rng, black) for black in COLOURS] + [_free_play(rng) for _ in range(4)]


@check("board", weight=2, hidden=True)
def test_random_play(compare: Compare) -> None:
    """Random play gives the same positions as on our board"""
    compare.generated(lambda rng, _: _games(rng))
