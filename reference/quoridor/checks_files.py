"""Checks of the parts `save` and `load`. Neither uses the other's method."""

import random
from collections.abc import Sequence

import pytest
from checks_support import (
    ABSENT,
    BLACK_WINS,
    DRAWN,
    PAWN_GAME,
    WALL_GAME,
    WHITE_WINS,
    ask,
    expect_board,
    expect_if_written,
    expect_pawns,
    numbered,
    played,
    quiet_game,
)

from mutagrade.checks import Code, Handle, check, expect

FILE = "game.txt"
OLD_TEXT = "An older file, which is a good deal longer than the game that may replace it.\n"
GAMES = {"full moves": PAWN_GAME, "walls, and White's move alone on the last line": WALL_GAME}
RESIGNATIONS = ((2, "white", "0-1"), (2, "black", "1-0"), (3, "black", "1-0"), (3, "white", "0-1"))
BAD_GAMES: dict[str, list[Sequence[str]]] = {
    "an illegal pawn move": [("e8", "e2", "e6", "e3"), ("e8", "e2", "e7", "e4"), ("e7", "e2")],
    "an illegal wall": [("e3h", "e3h"), ("d1v", "e1v", "e2h")],
    "a move after the end": [(*WHITE_WINS, "i6"), ("e8", "1-0", "e7", "e2")],
    "text that is no move": [("e8", "hello")],
}


def expect_saved(student: Code, game: Handle, slots: Sequence[str], *, overwrite: bool = False) -> None:
    name = FILE if overwrite else f"{len(slots)}-{slots[-1]}.txt"
    expect(game.save_game(name, overwrite), True)
    text = student.read(name)
    assert text is not None, f"Saving returned true, but there is no file called {name}."
    lines = [line.rstrip() for line in text.rstrip().splitlines()]
    expect(lines, numbered(slots), "These are the lines of the file.")


def loaded(student: Code, slots: Sequence[str], ending: str = "\n") -> Handle:
    student.write(FILE, "\n".join(numbered(slots)) + ending)
    game = student.new("Quoridor")
    expect(game.load_game(FILE), True, "The file holds a legal game.")
    return game


def expect_loaded(student: Code, moves: Sequence[str], ending: str) -> None:
    game = loaded(student, moves, ending)
    expect_board(game, moves, "Loading replays every move.", walls=any(len(move) == 3 for move in moves))
    expect_if_written(ask(game, "moves"), list(moves), "Loading replays every move.")


@check("save", weight=2)
@pytest.mark.parametrize("what", GAMES)
def test_save(student: Code, what: str) -> None:
    """A game is saved with {what}"""
    expect_saved(student, played(student, GAMES[what]), GAMES[what])


@check("save")
def test_save_finished(student: Code) -> None:
    """A won game is saved as its moves, and a resignation takes the next slot"""
    expect_saved(student, played(student, BLACK_WINS), BLACK_WINS)
    for length, player, score in RESIGNATIONS:
        game = played(student, PAWN_GAME[:length])
        if ask(game, "resign", player) is not ABSENT:
            expect_saved(student, game, [*PAWN_GAME[:length], score])


@check("save", weight=2)
def test_overwrite(student: Code) -> None:
    """An existing file is replaced only with overwrite, and then in full"""
    game = played(student, PAWN_GAME[:2])
    student.write(FILE, OLD_TEXT)
    expect(game.save_game(FILE, False), False, "The file exists.")
    expect(student.read(FILE), OLD_TEXT, "A refused save leaves the old file whole.")
    expect_saved(student, game, PAWN_GAME[:2], overwrite=True)


@check("save")
def test_failed_save(student: Code) -> None:
    """A save that cannot be written returns false, and play goes on"""
    game = played(student, PAWN_GAME[:2])
    expect_saved(student, game, PAWN_GAME[:2], overwrite=True)
    expect(game.save_game(f"{FILE}/inner.txt", True), False, f"{FILE} is a file, not a folder.")
    expect(game.move(PAWN_GAME[2]), True)


@check("save", hidden=True)
def test_random_save(student: Code, rng: random.Random) -> None:
    """A random game is saved, whoever moved last"""
    moves = quiet_game(rng)
    for slots in (moves, moves[:-1]):
        expect_saved(student, played(student, slots), slots)


@check("load", weight=2)
@pytest.mark.parametrize("what", GAMES)
def test_load(student: Code, what: str) -> None:
    """A game is loaded with {what}"""
    for ending in ("\n", ""):
        expect_loaded(student, GAMES[what], ending)


@check("load")
def test_load_long(student: Code) -> None:
    """A game is loaded with move numbers of two digits"""
    white = ("d9", "c9", "b9", "a9", "a8", "b8", "c8", "d8", "e8", "f8", "g8")
    black = ("f1", "g1", "h1", "i1", "i2", "h2", "g2", "f2", "e2", "d2", "c2")
    expect_loaded(student, [move for pair in zip(white, black, strict=True) for move in pair], "\n")


@check("load")
def test_load_replaces(student: Code) -> None:
    """A loaded game replaces the one in progress, and play goes on"""
    game = played(student, ("d9", "a1h", "c9"))
    student.write(FILE, "1. e8 e2\n")
    expect(game.load_game(FILE), True)
    expect_if_written(ask(game, "is_replay"), False, "Only a finished game opens in replay.")
    expect(game.move("e7"), True)
    expect_board(game, PAWN_GAME[:3], "Nothing is left of the earlier game.", walls=True)


@check("load")
def test_load_finished(student: Code) -> None:
    """A won or drawn game opens in replay"""
    for moves in (WHITE_WINS, DRAWN):
        game = loaded(student, moves)
        expect_pawns(game, moves, "Replay begins at the final position.")
        expect_if_written(ask(game, "is_replay"), True, "The game is finished.")


@check("load")
def test_load_resigned(student: Code) -> None:
    """A resignation is loaded from either slot, and opens in replay"""
    for length, player, score in RESIGNATIONS:
        game = loaded(student, [*PAWN_GAME[:length], score])
        expect_pawns(game, PAWN_GAME[:length], "Replay begins at the final position.")
        result = "black_won" if player == "white" else "white_won"
        expect_if_written(ask(game, "result"), result, f"{score} means that {player} resigned.")
        expect_if_written(ask(game, "is_replay"), True, "The game is finished.")


@check("load")
@pytest.mark.parametrize("fault", BAD_GAMES)
def test_load_refuses(student: Code, fault: str) -> None:
    """A file with {fault} is refused whole"""
    game = loaded(student, ("d9", "f1", "c9"))
    for slots in BAD_GAMES[fault]:
        student.write("bad.txt", "\n".join(numbered(slots)) + "\n")
        expect(game.load_game("bad.txt"), False, f"The file holds {fault}.")
        expect_board(game, ("d9", "f1", "c9"), "A refused file changes nothing.")


@check("load")
def test_load_missing(student: Code) -> None:
    """A file that does not exist is refused"""
    game = loaded(student, PAWN_GAME[:2])
    expect(game.load_game("nowhere.txt"), False)
    expect_board(game, PAWN_GAME[:2], "A refused file changes nothing.")


@check("load", hidden=True)
def test_random_load(student: Code, rng: random.Random) -> None:
    """A random game is loaded, whoever moved last"""
    moves = quiet_game(rng)
    for slots in (moves, moves[:-1]):
        expect_loaded(student, slots, "\n")
