"""The board as terminal text, which reads the same without colour."""

from collections.abc import Sequence
from string import ascii_uppercase

from rectangle import Rectangle
from rich.text import Text

# The window is 8 cells square, and a cell is this many characters across and down.
CELLS, ACROSS, DOWN = 8, 6, 2
Canvas = list[list[tuple[str, str]]]


def board(rectangles: Sequence[Rectangle], palette: Sequence[int]) -> Text:
    """The board, or once the selection is small, the block two levels above it."""
    chosen = next(item for item in rectangles if item.selected)
    side = min(512, chosen.size * 4)
    left, top, cell = chosen.x - chosen.x % side, chosen.y - chosen.y % side, side // CELLS
    canvas: Canvas = [[(" ", "")] * (CELLS * ACROSS + 1) for _ in range(CELLS * DOWN + 1)]

    def span(item: Rectangle) -> tuple[range, range]:
        column, row, cells = (item.x - left) // cell, (item.y - top) // cell, item.size // cell
        return range(column * ACROSS, (column + cells) * ACROSS + 1), range(
            row * DOWN, (row + cells) * DOWN + 1
        )

    for item in rectangles:
        if not (0 <= item.x - left < side and 0 <= item.y - top < side and cell <= item.size <= side):
            continue
        if item.visible:
            _box(canvas, *span(item), ascii_uppercase[palette.index(item.color)], _paint(item.color))
        elif item.size == cell:
            _box(canvas, *span(item), "?", "")
    columns, rows = span(chosen)
    for row in rows:
        for column in columns if row in (rows[0], rows[-1]) else (columns[0], columns[-1]):
            canvas[row][column] = ("#", "bold reverse")
    text = Text("\n", no_wrap=True).join(Text.assemble(*line) for line in canvas)
    if side < 512:
        text.append(f"\nZoomed in on ({left}, {top}) size {side}")
    return text


def status(rectangles: Sequence[Rectangle], palette: Sequence[int], score: int) -> Text:
    chosen = next(item for item in rectangles if item.selected)
    level = (512 // chosen.size).bit_length()
    place = f"Selected: ({chosen.x}, {chosen.y}) size {chosen.size}, level {level}"
    return Text.assemble(f"{place}   Score for ", (" A ", _paint(palette[0])), f": {score}")


def _paint(color: int) -> str:
    return f"#000000 on #{color:06x}"


def _box(canvas: Canvas, columns: range, rows: range, letter: str, style: str) -> None:
    for row in rows:
        for column in columns:
            flat, upright = row in (rows[0], rows[-1]), column in (columns[0], columns[-1])
            if not (flat or upright):
                canvas[row][column] = (" ", style)
            elif canvas[row][column][0] != "+":
                canvas[row][column] = ("+" if flat and upright else "-" if flat else "|", "")
    canvas[rows[len(rows) // 2]][columns[len(columns) // 2]] = (letter, style)
