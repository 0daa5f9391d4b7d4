"""What the checks can see of a grid, and how they steer it.

One fault should cost only its own checks. So leaves are told by where the rectangles lie, not by their
flags, and a block is reached by watching the selection, not by trusting the moves.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from mutagrade.checks import Code, expect

SIZES = (512, 256, 128, 64, 32, 16, 8, 4, 2, 1)
SAMPLE_LEVELS = 7
SAMPLE_PALETTE = ("#1e90ff", "#adb1ed", "#dd8a8a", "#f9c1c4", "#ff5252", "#e066ff", "#00ff7f", "#c39797")


class Square(NamedTuple):
    """The place of a block."""

    x: int
    y: int
    size: int

    def __str__(self) -> str:
        return f"({self.x}, {self.y}) size {self.size}"

    def around(self) -> list["Square"]:
        """The larger blocks that this one lies in, largest first."""
        return [Square(self.x - self.x % n, self.y - self.y % n, n) for n in SIZES if n > self.size]


ROOT = Square(0, 0, 512)
UPPER_LEFT, UPPER_RIGHT = Square(0, 0, 256), Square(256, 0, 256)
LOWER_LEFT, LOWER_RIGHT = Square(0, 256, 256), Square(256, 256, 256)
QUARTERS = (UPPER_RIGHT, UPPER_LEFT, LOWER_LEFT, LOWER_RIGHT)


class Drawn(NamedTuple):
    """One rectangle, as it was when it was returned."""

    square: Square
    color: str
    visible: bool
    selected: bool
    border: object


def parents_of(squares: Iterable[Square]) -> set[Square]:
    return {parent for square in squares for parent in square.around()}


def _read(row: object) -> Drawn:
    assert isinstance(row, list) and len(row) == 7, "One of the rectangles could not be read."
    x, y, size, color, visible, selected, border = row
    assert all(isinstance(number, int) for number in (x, y, size)), (
        f"A rectangle's x, y and size must be whole numbers, but one has {x}, {y} and {size}."
    )
    name = f"#{color:06x}" if isinstance(color, int) else str(color)
    return Drawn(Square(x, y, size), name, bool(visible), bool(selected), border)


class View:
    """One answer from rectanglesToDraw."""

    def __init__(self, rows: object) -> None:
        assert isinstance(rows, list), "The grid must return its rectangles, but it returned nothing."
        self.gaps = rows.count(None)
        self.drawn = [_read(row) for row in rows if row is not None]
        parents = parents_of(item.square for item in self.drawn)
        self.leaves = {item.square: item for item in self.drawn if item.square not in parents}
        self.colors = {square: item.color for square, item in self.leaves.items()}
        self.selection = {item.square for item in self.drawn if item.selected}


def expect_blocks(actual: Mapping[Square, object], expected: Mapping[Square, object], rule: str) -> None:
    """Fail with the rule and the first block that differs. game.py draws both values."""
    if actual == expected:
        return
    missing, extra = expected.keys() - actual.keys(), actual.keys() - expected.keys()
    if missing and extra:
        detail = f"Expected {min(missing)}, but found {min(extra)}."
    elif missing or extra:
        detail = f"Expected {min(missing)}, but it is not there." if missing else f"{min(extra)} is extra."
    else:
        square = min(square for square in expected if actual[square] != expected[square])
        detail = f"At {square}, expected {expected[square]} but found {actual[square]}."
    expect(_spell(actual), _spell(expected), f"{rule} {detail}", omit=("rectangles",))


def _spell(blocks: Mapping[Square, object]) -> str:
    """Such as "leaf at (0,0,256) (0,256,256)", with a semicolon between one fact and the next."""
    places: dict[str, list[str]] = {}
    for square in sorted(blocks):
        places.setdefault(str(blocks[square]), []).append(f"({square.x},{square.y},{square.size})")
    return "; ".join(f"{fact} at {' '.join(places[fact])}" for fact in sorted(places)) or "none"


class Grid:
    """A student's grid, and its latest view."""

    def __init__(self, student: Code, levels: int = SAMPLE_LEVELS, *, greys: int = 0) -> None:
        self._student = student
        self._handle = (
            student.call("grey_grid", levels, greys) if greys else student.call("sample_grid", levels)
        )
        self.view = self.look()

    def look(self) -> View:
        self.view = View(self._student.call("rectangles", self._handle))
        return self.view

    def do(self, method: str, *args: bool) -> None:
        getattr(self._handle, method)(*args)
        self.look()

    def select(self, target: Square) -> None:
        """Reach a block with whichever moves work."""
        tried: set[tuple[Square, str]] = set()
        while True:
            here = min(self.view.selection, key=lambda square: (square.size, square), default=ROOT)
            untried = [move for move in _moves_towards(here, target) if (here, move) not in tried]
            if here == target or not untried or len(tried) > 100:
                break
            tried.add((here, untried[0]))
            self.do(untried[0])
        if here != target:
            self.expect_selection(target, "This check must first select a block, and no move led to it.")

    def smash(self, *targets: Square) -> None:
        """Select and smash each block in turn."""
        for target in targets:
            self.select(target)
            self.do("smash")
            assert target in parents_of(self.view.leaves), (
                f"This check must first smash the leaf at {target}, but no smaller blocks appeared in it."
            )

    def expect_selection(self, square: Square, rule: str) -> None:
        expect_blocks(dict.fromkeys(self.view.selection, "selected"), {square: "selected"}, rule)

    def expect_shape(self, leaves: Iterable[Square], rule: str) -> None:
        expect_blocks(dict.fromkeys(self.view.leaves, "leaf"), dict.fromkeys(leaves, "leaf"), rule)

    def expect_colors(self, colors: Mapping[Square, str], rule: str) -> None:
        expect_blocks(self.view.colors, colors, rule)


def _moves_towards(here: Square, target: Square) -> tuple[str, ...]:
    above = target.around()
    if here in above:
        return ("move_down",)
    if here.size >= target.size and set(here.around()) <= set(above):
        return ("move_right", "move_left")
    return ("move_up",)


def read_picture(rows: Iterable[str], frame: Square = ROOT) -> dict[str, Square]:
    """The blocks of an 8 by 8 picture, in which each has a letter, when it is drawn to fill the frame."""
    cells = "".join(rows)
    step = frame.size // 8
    blocks = {}
    for letter in sorted(set(cells)):
        row, column = divmod(cells.index(letter), 8)
        width = cells[row * 8 : row * 8 + 8].count(letter)
        blocks[letter] = Square(frame.x + column * step, frame.y + row * step, width * step)
    return blocks
