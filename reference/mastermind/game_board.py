"""The board as a terminal table, and one scored guess as a picture."""

from typing import Any

from advice import advise
from rich import box
from rich.table import Table
from rich.text import Text

History = list[tuple[str, tuple[int, int]]]

ROWS = 10
DARK, LIGHT = "#000000", "#ffffff"
# Each colour's name, its paint, and an ink that can be read on that paint.
PAINTS = {
    "B": ("black", "#303030", LIGHT),
    "W": ("white", "#f5f5f5", DARK),
    "R": ("red", "#c62828", LIGHT),
    "G": ("green", "#2e7d32", LIGHT),
    "A": ("aqua", "#4dd0e1", DARK),
    "Y": ("yellow", "#fdd835", DARK),
}


def _peg(letter: str, *, foolish: bool = False) -> Text:
    _, paint, ink = PAINTS[letter]
    return Text(f"!{letter}!" if foolish else f" {letter} ", style=f"bold {ink} on {paint}")


def legend() -> Text:
    return Text("  ").join(Text.assemble(_peg(letter), " ", name) for letter, (name, *_) in PAINTS.items())


def board(history: History) -> Table:
    table = Table("", "Guess", "Pins", "Score", box=box.ROUNDED)
    for turn, (row, (black, white)) in enumerate(history):
        marks = advise(history[:turn], row)
        pegs = Text(" ").join(_peg(letter, foolish=mark) for letter, mark in zip(row, marks, strict=True))
        table.add_row(f"{turn + 1:>2}", pegs, "●" * black + "○" * white, f"{black} black, {white} white")
    for turn in range(len(history), ROWS):
        table.add_row(f"{turn + 1:>2}", " .   .   .   . ", style="dim")
    return table


def picture(row: str, secret: str, score: tuple[int, int]) -> dict[str, Any]:
    black, white = score
    shapes: list[dict[str, Any]] = [
        {"shape": "rect", "x": 0, "y": 0, "width": 200, "height": 100, "fill": "#d9c7a5"}
    ]
    for y, title, pegs in ((20, "secret", secret), (52, "guess", row), (83, "pins", "")):
        shapes.append(_text(32, y, title, DARK))
        for place, letter in enumerate(pegs):
            _, paint, ink = PAINTS[letter]
            shapes += [_disc(82 + 32 * place, y, 13, paint), _text(82 + 32 * place, y, letter, ink)]
    # A wrong answer may hold more than four pins, and they must all fit.
    step = min(16, 120 // max(black + white, 1))
    shapes += [_disc(75 + step * n, 83, 5, paint) for n, paint in enumerate([DARK] * black + [LIGHT] * white)]
    label = f"The guess {row} against the secret {secret}: {black} black and {white} white"
    return {"width": 200, "height": 100, "label": label, "shapes": shapes}


def _disc(x: int, y: int, radius: int, paint: str) -> dict[str, Any]:
    return {"shape": "circle", "x": x, "y": y, "radius": radius, "fill": paint, "stroke": "#555555"}


def _text(x: int, y: int, text: str, ink: str) -> dict[str, Any]:
    return {"shape": "text", "x": x, "y": y, "text": text, "size": 13, "fill": ink}
