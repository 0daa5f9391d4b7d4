"""Sample games, and ways to look at a game that do not charge one part for another part's methods."""

import random
from collections.abc import Sequence
from typing import Any

from mutagrade.checks import Code, Handle, Missing, Raised, Script, expect

PLAYERS = ("white", "black")
HOMES = ("e9", "e1")

# The pawns never meet and the walls touch nothing, so that a fault in the rules stays in that part.
PAWN_GAME = ("e8", "e2", "e7", "e3", "d7", "f3")
WALL_GAME = ("e8", "b6h", "g3v", "e2", "b2v")
WHITE_WINS = (
    "d9",
    "f1",
    "d8",
    "g1",
    "d7",
    "h1",
    "d6",
    "i1",
    "d5",
    "i2",
    "d4",
    "i3",
    "d3",
    "i4",
    "d2",
    "i5",
    "d1",
)
BLACK_WINS = ("d9", "e2", "c9", "e3", "b9", "e4", "a9", "e5", "a8", "e6", "a7", "e7", "a6", "e8", "a5", "e9")
DRAWN = ("e8", "e2", "e9", "e1", "e8", "e2", "e9", "e1", "e8")

ABSENT = object()
UNWRITTEN = ("NotImplementedError", "UnsupportedOperationException")
# Earlier calls to these only lengthen a counterexample.
READERS = ("pawn", "to_move", "walls", "walls_left", "moves", "is_replay", "is_replay_possible", "next_move")


def played(student: Code, moves: Sequence[str]) -> Handle:
    """A new game after these legal moves. They go singly only if the batch fails, to show which one did."""
    script = Script()
    game = script.new("Quoridor")
    for move in moves:
        game.move(move)
    made, *answers = student.run(script)
    if isinstance(made, Handle) and all(answer is True for answer in answers):
        return made
    game = student.new("Quoridor")
    for move in moves:
        expect(game.move(move), True, f"{move} is a legal move here.")
    return game


def ask(game: Handle, method: str, *args: object) -> Any:
    """Call another part's method. ABSENT if it is not written yet, which that part already pays for."""
    try:
        return getattr(game, method)(*args)
    except Missing:
        return ABSENT
    except Raised as raised:
        if raised.type in UNWRITTEN:
            return ABSENT
        raise


def expect_if_written(actual: object, expected: object, message: str) -> None:
    if actual is not ABSENT:
        expect(actual, expected, message, omit=READERS)


def in_any_order(walls: object) -> object:
    return sorted(walls, key=str) if isinstance(walls, list) else walls


def pawns_after(moves: Sequence[str], homes: Sequence[str] = HOMES) -> list[str]:
    return [[homes[side], *(move for move in moves[side::2] if len(move) == 2)][-1] for side in (0, 1)]


def expect_pawns(game: Handle, moves: Sequence[str], message: str, homes: Sequence[str] = HOMES) -> None:
    for player, square in zip(PLAYERS, pawns_after(moves, homes), strict=True):
        expect(game.pawn(player), square, message, omit=READERS)


def expect_board(game: Handle, moves: Sequence[str], message: str, *, walls: bool = False) -> None:
    """The game shows the position that these legal moves lead to."""
    expect_pawns(game, moves, message)
    expect_if_written(ask(game, "to_move"), PLAYERS[len(moves) % 2], message)
    if not walls:
        return
    placed = sorted(move for move in moves if len(move) == 3)
    expect_if_written(in_any_order(ask(game, "walls")), placed, f"{message} Walls may come in any order.")
    for side, player in enumerate(PLAYERS):
        stock = 10 - sum(len(move) == 3 for move in moves[side::2])
        expect_if_written(ask(game, "walls_left", player), stock, message)


def numbered(slots: Sequence[str]) -> list[str]:
    return [f"{index // 2 + 1}. {' '.join(slots[index : index + 2])}" for index in range(0, len(slots), 2)]


def quiet_game(rng: random.Random) -> list[str]:
    """A random game in which the pawns never meet or repeat, and each player places two lone walls."""
    spots = rng.sample([column + row for column in "ah" for row in "147"], 4)
    walls = [spot + rng.choice("hv") for spot in spots]
    sides = []
    for side, rows in enumerate(("987", "123")):
        column, turn = rng.choice("df"), rng.randrange(3)
        steps = [*("e" + row for row in rows[1 : turn + 1]), *(column + row for row in rows[turn:])]
        for wall in walls[side::2]:
            steps.insert(rng.randrange(4), wall)
        sides.append(steps)
    return [move for pair in zip(*sides, strict=True) for move in pair][: rng.choice((9, 10))]
