"""Checks of the part `path`. They set the board up by moves, so that they need no other method."""

import random

import pytest

from mutagrade.checks import Code, Compare, Script, check

FENCE = "a5h c5h e5h g5h h5v"

# The moves to play, and the walls to ask about. Each set of walls gets more than one answer.
SCENES = {
    "Black would be shut in": ("d1v e1v", "e3h e2h d2h"),
    "White would be shut in": ("d8v e8v", "e6h e7h d7h"),
    "a vertical wall would shut a pawn in": ("e2h d1v", "g1v e1v f1v"),
    "a fence would stop both players": (FENCE, "h3h h4h"),
    "one pawn is past the fence": (f"e8 d1 e7 c1 e6 b1 e5 a1 e4 a2 e3 a3 {FENCE}", "h3h h4h"),
    "both pawns are past the fence": (f"e8 d1 e7 d2 e6 d3 e5 d4 e4 d5 e3 d6 {FENCE} d2v e2v e1h", "h4h e3h"),
    "the only way leads backwards": ("e8 e2 e7 e3 d7v e7v e6h", "a1v e8h"),
    "a pawn stands in the only gap": (
        "a5h f1 c5h g1 e5h h1 d9 i1 c9 i2 b9 i3 a9 i4 a8 i5 g5h h5v",
        "a1v h4h h6h",
    ),
}


@check("path")
@pytest.mark.parametrize("scene", SCENES)
def test_path(compare: Compare, scene: str) -> None:
    """has_path says who would have a path when {scene}"""
    moves, walls = SCENES[scene]
    script = Script()
    game = script.new("Quoridor")
    for move in moves.split():
        game.move(move)
    for wall in walls.split():
        game.has_path(wall)
    compare(script)


@check("path")
def test_path_only_asks(compare: Compare) -> None:
    """has_path leaves the wall off the board"""
    script = Script()
    game = script.new("Quoridor")
    for wall in ("d1v", "e1v", "e2h"):
        game.has_path(wall)
    game.move("d1v")
    game.move("e1v")
    game.has_path("e2h")
    game.move("e8")
    compare(script)


@check("path", weight=2, hidden=True, needs=("test_path", "test_path_only_asks"))
def test_random_paths(compare: Compare) -> None:
    """has_path agrees with the reference among random walls"""
    compare.generated(random_mazes)


def random_mazes(rng: random.Random, reference: Code) -> list[Script]:
    script = Script()
    # Walls in a narrow band soon come close to making a fence.
    for rows in ("12", "345", "456", "78"):
        guide, game = reference.new("Quoridor"), script.new("Quoridor")
        walls = [column + row + kind for column in "abcdefgh" for row in rows for kind in "hv"]
        rng.shuffle(walls)
        placed: list[str] = []
        for wall in walls:
            if len(placed) < 14 and guide.move(wall):
                game.move(wall)
                placed.append(wall)
                for asked in [other for other in walls if not any(clash(other, there) for there in placed)][
                    :5
                ]:
                    game.has_path(asked)
    return [script]


def clash(one: str, another: str) -> bool:
    """What has_path says of a wall that crosses or overlaps another is left open."""
    columns, rows = abs(ord(one[0]) - ord(another[0])), abs(int(one[1]) - int(another[1]))
    return (columns, rows) == (0, 0) or (columns, rows, one[2] + another[2]) in ((1, 0, "hh"), (0, 1, "vv"))
