"""A picture of the board at the end of a counterexample."""

from collections.abc import Sequence
from typing import Any

from quoridor_board import SQUARE, WALL

CELL = 26
GAP = 6
MARGIN = 20
SIDE = MARGIN + 9 * CELL
PAWN_COLOURS = {"white": "#ffffff", "black": "#1b1b1b"}


def draw(calls: Sequence[Any], value: object, objects: Sequence[Any]) -> dict[str, Any] | None:
    if not objects:
        return None
    game = objects[-1]
    pawns = {player: str(game.pawn(player)) for player in PAWN_COLOURS}
    walls = sorted(str(wall) for wall in game.walls())
    # A student's game may hold anything, and a picture that left some of it out would mislead.
    if not all(map(SQUARE.fullmatch, pawns.values())) or not all(map(WALL.fullmatch, walls)):
        return None
    shapes = [*_grid(), *map(_wall, walls), *(_pawn(square, player) for player, square in pawns.items())]
    label = f"White on {pawns['white']}, Black on {pawns['black']}. Walls: {', '.join(walls) or 'none'}"
    return {"width": SIDE, "height": SIDE, "label": label, "shapes": shapes}


def _corner(name: str) -> tuple[int, int]:
    return MARGIN + CELL * (ord(name[0]) - ord("a")), MARGIN + CELL * (int(name[1]) - 1)


def _rect(corner: tuple[int, int], width: int, height: int, fill: str) -> dict[str, Any]:
    return {"shape": "rect", "x": corner[0], "y": corner[1], "width": width, "height": height, "fill": fill}


def _grid() -> list[dict[str, Any]]:
    shapes = [_rect((0, 0), SIDE, SIDE, "#faf6ee")]
    for column, row in zip("abcdefghi", "123456789", strict=True):
        middle = _corner(column + row)[0] + (CELL - GAP) // 2
        for text, x, y in ((column, middle, MARGIN // 2), (row, MARGIN // 2, middle)):
            shapes.append({"shape": "text", "x": x, "y": y, "text": text, "size": 11, "fill": "#444444"})
        shapes += [_rect(_corner(column + line), CELL - GAP, CELL - GAP, "#d9c7a3") for line in "123456789"]
    return shapes


def _wall(wall: str) -> dict[str, Any]:
    x, y = _corner(wall)
    if wall[2] == "h":
        return _rect((x, y + CELL - GAP), 2 * CELL - GAP, GAP, "#a23b1e")
    return _rect((x + CELL - GAP, y), GAP, 2 * CELL - GAP, "#a23b1e")


def _pawn(square: str, player: str) -> dict[str, Any]:
    x, y = (edge + (CELL - GAP) // 2 for edge in _corner(square))
    return {"shape": "circle", "x": x, "y": y, "radius": 8, "fill": PAWN_COLOURS[player], "stroke": "#1b1b1b"}
