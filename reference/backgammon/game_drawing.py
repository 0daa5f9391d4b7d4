"""Draw a position for the terminal, and as a picture for a report. Point 0 is at the bottom right."""

from collections.abc import Iterator
from typing import Any

from game_position import Position, describe
from rich.text import Text

TOP = range(12, 24)
BOTTOM = range(11, -1, -1)
STACK = 5
CELL = 30
HEIGHT = 270
INK = {"white": "#ffffff", "black": "#1a1a1a"}
STYLE = {"white": "bold yellow", "black": "bold cyan"}


def terminal(shown: Position) -> Text:
    """Letters tell the colours apart, so that the board reads without colour too."""
    edge = Text("+" + "-" * 25 + "+" + "-" * 25 + "+")
    numbers = [_row([Text(str(point)) for point in half], " ") for half in (TOP, BOTTOM)]
    upper, lower = _half(shown, TOP), _half(shown, BOTTOM)[::-1]
    bar = Text(f"On the bar: {shown.bar['white']} white, {shown.bar['black']} black")
    return Text("\n").join(
        [numbers[0], edge, *upper, _row([Text()] * 12, "|"), *lower, edge, numbers[1], bar]
    )


def _half(shown: Position, half: range) -> list[Text]:
    depth = min(STACK, max(1, *(shown.points[point][0] for point in half)))
    return [_row([_cell(*shown.points[point], level) for point in half], "|") for level in range(depth)]


def _cell(men: int, colour: str, level: int) -> Text:
    if level >= men:
        return Text("" if level else ".", "dim")
    return Text(str(men) if level == STACK - 1 and men > STACK else colour[0].upper(), STYLE[colour])


def _row(cells: list[Text], wall: str) -> Text:
    padded = [Text.assemble(" " * (3 - len(cell)), cell, " ") for cell in cells]
    return Text.assemble(wall, *padded[:6], f" {wall}", *padded[6:], f" {wall}")


def picture(shown: Position) -> dict[str, Any]:
    shapes: list[dict[str, Any]] = [
        {"shape": "rect", "x": 0, "y": 0, "width": 13 * CELL, "height": HEIGHT, "fill": "#f0e6d2"},
        {"shape": "rect", "x": 6 * CELL, "y": 0, "width": CELL, "height": HEIGHT, "fill": "#b89b72"},
    ]
    for half, edge, inwards, colour in ((TOP, 20, 1, "black"), (BOTTOM, HEIGHT - 20, -1, "white")):
        for column, point in enumerate(half):
            x = (column + column // 6 + 0.5) * CELL
            corners = [[x - 14, edge], [x + 14, edge], [x, edge + 105 * inwards]]
            shapes.append({"shape": "polygon", "points": corners, "fill": ("#c9825c", "#8fa88c")[point % 2]})
            shapes.append(_text(point, x, edge - 10 * inwards, INK["black"]))
            shapes += _stack(*shown.points[point], x, edge, inwards)
        shapes.append(_text("bar", 6.5 * CELL, edge - 10 * inwards, INK["black"]))
        shapes += _stack(shown.bar[colour], colour, 6.5 * CELL, edge, inwards)
    return {"width": 13 * CELL, "height": HEIGHT, "label": describe(shown), "shapes": shapes}


def _stack(men: int, colour: str, x: float, edge: int, inwards: int) -> Iterator[dict[str, Any]]:
    """A count that a stack cannot show, such as 9 or a faulty board's -1, is written on its last man."""
    heights = [edge + (11 + 22 * level) * inwards for level in range(min(abs(men), STACK))]
    for y in heights:
        yield {"shape": "circle", "x": x, "y": y, "radius": 10, "fill": INK[colour], "stroke": "#555555"}
    if men != len(heights):
        yield _text(men, x, heights[-1], INK["white" if colour == "black" else "black"])


def _text(words: object, x: float, y: float, fill: str) -> dict[str, Any]:
    return {"shape": "text", "x": x, "y": y, "text": str(words), "size": 12, "fill": fill}
