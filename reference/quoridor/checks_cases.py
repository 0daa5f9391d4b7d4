"""The positions that each rule of movement is tried on, and their mirror images."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple


class Case(NamedTuple):
    """White is to move. Each field is names with spaces between, and each side's begins with its pawn."""

    white: str
    black: str
    refused: str
    accepted: str


TEN_WALLS = "a2h a4h a6h a8h c2v c6v h2h h4h h6h h8h"

RULES = {
    "A pawn steps to an orthogonal neighbour": [Case("e5", "b2", "", "e4 e6 d5 f5")],
    "A pawn may not stay, go diagonally or go two squares": [Case("e5", "b2", "e5 d4 f6 e3 g5 h2", "e4")],
    "A pawn reaches the edge, and does not wrap around it": [
        Case("b8", "e2", "", "a8 b9"),
        Case("a9", "e2", "i9 i8 a1", "a8 b9"),
    ],
    "A wall stops a pawn along its whole length": [
        Case("e5 e4h", "b2", "e4 e3", "d5 f5 e6"),
        Case("a5", "e2 a4h", "a4", "b5"),
    ],
    "A pawn passes the end of a wall": [Case("e5 f4h", "b2 c4h", "", "e4")],
    "A pawn may not land on the opponent": [Case("e5", "e4", "e4", "d5 e6")],
    "A pawn jumps straight over an adjacent opponent": [Case("e5", "e4", "e2", "e3")],
    "Only an adjacent opponent can be jumped": [
        Case("e5", "e3", "e3 e2", "e4"),
        Case("e5", "d4", "c3 d4 e3 c5", "e4"),
        Case("e5 e3h", "b2", "d4 f4 e3", "e4"),
    ],
    "There is no sideways jump while the straight one is open": [Case("e5", "e4", "d4 f4", "e3")],
    "A wall between the pawns stops every jump": [
        Case("e5 e4h", "e4", "e3 e4 d4 f4", "d5"),
        Case("e5 e4h", "e4 d3h", "e3 d4 f4", "f5"),
    ],
    "A wall behind the opponent turns a jump sideways": [Case("e5 e3h", "e4", "e3 d3 d6 c4", "d4 f4")],
    "The edge behind the opponent turns a jump sideways": [
        Case("e2", "e1", "e1 d3", "d1 f1"),
        Case("a2", "a1", "i1", "b1"),
    ],
    "A sideways jump is stopped by a wall beside the opponent, and by no other": [
        Case("e5 e3h", "e4 d3v", "d4 e3", "f4"),
        Case("e5 e3h", "e4 d4v", "d4 e3", "f4"),
        Case("e5 e3h", "e4 d5v", "", "d4"),
        Case("e2", "e1 d1v", "d1", "f1"),
    ],
    "A wall fits in every corner": [Case("e8", "d2", "", "a1h h8v")],
    "A wall may not share a centre with another": [Case("e8", "d2 e4h", "e4v", "d4v e3v")],
    "A wall may not overlap another": [Case("e8", "d2 e4h", "e4h d4h f4h", "e3h")],
    "Walls may meet end to end, and one may pass between two": [
        Case("e8 e4h", "d2", "", "c4h"),
        Case("e8 e4h", "d2 c4h", "", "d4v"),
    ],
    "A wall may not shut the mover in": [Case("e9 d8v", "b2 e8v", "e7h", "e6h")],
    "A wall may not shut the opponent in": [Case("b8 d1v", "e1 e1v", "e2h", "e3h")],
    "A wall may not cut the board in two": [Case("e8 a5h c5h e5h", "d2 g5h h5v", "h4h", "h3h")],
    "A path may lead through a pawn": [Case("e8 a5h c5h e5h", "i5", "", "g5h")],
    "A path may begin away from the goal": [Case("e7 d7v", "b2 e7v", "", "e6h")],
    "A player with no walls left can only move the pawn": [
        Case(f"e8 {TEN_WALLS}", "d2", "e4h", "e7"),
        Case("e8", f"d2 {TEN_WALLS}", "", "e4h"),
    ],
}


def images(case: Case) -> Iterator[tuple[str, Case]]:
    """The case turned and mirrored in all eight ways, each with the player who then has the move."""
    for turned, mirrored, flipped in itertools.product((False, True), repeat=3):
        image = Case(
            *(" ".join(_moved(name, turned, mirrored, flipped) for name in names.split()) for names in case)
        )
        goals = "91" if flipped else "19"
        # What becomes of a position with a pawn on its goal row is left open.
        if image.white[1] != goals[0] and image.black[1] != goals[1]:
            yield "black" if flipped else "white", image


def position_text(mover: str, own: str, opposing: str) -> str:
    first, second = "WB" if mover == "white" else "BW"
    return f"{first}: {', '.join(own.split())}\n{second}: {', '.join(opposing.split())}"


def _moved(name: str, turned: bool, mirrored: bool, flipped: bool) -> str:
    column, row, kind = "abcdefghi".index(name[0]), int(name[1]) - 1, name[2:]
    last = 7 if kind else 8
    if turned:
        column, row, kind = row, column, {"h": "v", "v": "h", "": ""}[kind]
    return f"{'abcdefghi'[last - column if mirrored else column]}{(last - row if flipped else row) + 1}{kind}"
