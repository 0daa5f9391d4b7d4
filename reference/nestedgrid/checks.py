"""One check for each rule of the grid, its moves, its smashes and its rectangles."""

from collections import Counter

import pytest
from checks_view import (
    LOWER_LEFT,
    LOWER_RIGHT,
    QUARTERS,
    ROOT,
    SAMPLE_PALETTE,
    UPPER_LEFT,
    UPPER_RIGHT,
    Grid,
    Square,
    expect_blocks,
    read_picture,
)

from mutagrade.checks import Code, check, expect

PART = "functionality"
DRAWS = ("test_new_grid",)

# The children of the lower left quarter, in the order of QUARTERS.
INNER = (Square(128, 256, 128), Square(0, 256, 128), Square(0, 384, 128), Square(128, 384, 128))

# Each letter is a block, and the picture is the whole board.
BORDER_BOARD = (
    "aabbccdd",
    "aabbccdd",
    "eeffgghh",
    "eeffgghh",
    "iijjkkll",
    "iijjkkll",
    "mnooppqq",
    "rsooppqq",
)
BORDER_SIZES = {256: "adq", 128: "bcehilopr", 64: "ms", 0: "fgjkn"}


@check(PART, weight=3)
def test_new_grid(student: Code) -> None:
    """A new grid has four leaves"""
    Grid(student).expect_shape(QUARTERS, "A new grid has one leaf in each quarter.")


@check(PART, weight=2, needs=DRAWS)
def test_root_is_selected(student: Code) -> None:
    """A new grid has its root selected"""
    Grid(student).expect_selection(ROOT, "The root, and nothing else, is selected at first.")


@check(PART, needs=DRAWS)
def test_max_size(student: Code) -> None:
    """MAX_SIZE is 512"""
    expect(student.call("max_size"), 512, "The class has a constant MAX_SIZE, the side of the board.")


@check(PART, needs=DRAWS)
def test_grids_are_separate(student: Code) -> None:
    """Two grids share nothing"""
    first = Grid(student)
    first.smash(LOWER_LEFT)
    first.select(LOWER_LEFT)
    before = first.view
    second = Grid(student, 3)
    second.expect_shape(QUARTERS, "A new grid owes nothing to an earlier one.")
    second.select(UPPER_LEFT)
    first.look()
    rule = "Making and using a second grid must not change the first. Is a field static, or shared?"
    first.expect_colors(before.colors, rule)
    first.expect_selection(LOWER_LEFT, rule)


@check(PART, weight=3, needs=DRAWS)
def test_down(student: Code) -> None:
    """Moving down selects the upper right child"""
    rule = "Moving down selects the upper right child."
    grid = Grid(student)
    grid.do("move_down")
    grid.expect_selection(UPPER_RIGHT, rule)
    grid.smash(LOWER_LEFT)
    grid.select(LOWER_LEFT)
    grid.do("move_down")
    grid.expect_selection(INNER[0], rule)


@check(PART, needs=DRAWS)
def test_down_from_leaf(student: Code) -> None:
    """Moving down from a leaf does nothing"""
    grid = Grid(student)
    grid.select(LOWER_RIGHT)
    grid.do("move_down")
    grid.expect_selection(LOWER_RIGHT, "A leaf has no child to select.")
    grid.expect_shape(QUARTERS, "A move changes no block.")


@check(PART, weight=2, needs=DRAWS)
@pytest.mark.parametrize(
    ("side", "sense", "order"),
    [("left", "anticlockwise", (1, 2, 3, 0)), ("right", "clockwise", (3, 2, 1, 0))],
    ids=["left", "right"],
)
def test_sideways(student: Code, side: str, sense: str, order: tuple[int, ...]) -> None:
    """Moving {side} goes round the siblings {sense}"""
    grid = Grid(student)
    for siblings in (QUARTERS, INNER):
        if siblings is INNER:
            grid.smash(LOWER_LEFT)
        grid.select(siblings[0])
        for index in order:
            grid.do(f"move_{side}")
            grid.expect_selection(siblings[index], f"Moving {side} selects the next sibling {sense}.")


@check(PART, needs=DRAWS)
def test_sideways_from_root(student: Code) -> None:
    """Moving left or right from the root does nothing"""
    grid = Grid(student)
    for move in ("move_left", "move_right"):
        grid.do(move)
        grid.expect_selection(ROOT, "The root has no sibling to select.")
    grid.select(LOWER_LEFT)


@check(PART, weight=3, needs=DRAWS)
def test_up(student: Code) -> None:
    """Moving up selects the parent"""
    grid = Grid(student)
    grid.smash(LOWER_LEFT)
    grid.select(INNER[3])
    for parent in (LOWER_LEFT, ROOT):
        grid.do("move_up")
        grid.expect_selection(parent, "Moving up selects the parent.")


@check(PART, weight=2, needs=DRAWS)
def test_up_from_root(student: Code) -> None:
    """Moving up from the root does nothing"""
    grid = Grid(student)
    grid.do("move_up")
    grid.expect_selection(ROOT, "The root has no parent, so it stays selected.")
    grid.select(UPPER_RIGHT)
    grid.do("move_up")
    grid.expect_selection(ROOT, "Moving up selects the parent.")


@check(PART, weight=3, needs=DRAWS)
def test_smash(student: Code) -> None:
    """A smash gives the selected leaf four children"""
    grid = Grid(student)
    grid.select(LOWER_LEFT)
    others = {square: color for square, color in grid.view.colors.items() if square != LOWER_LEFT}
    grid.do("smash")
    grid.expect_shape([*others, *INNER], "A smash puts a leaf in each quarter of the selected leaf.")
    grid.expect_colors(grid.view.colors | others, "A smash leaves the other blocks as they were.")


@check(PART, needs=DRAWS)
def test_smash_keeps_selection(student: Code) -> None:
    """A smash leaves the selection where it was"""
    grid = Grid(student)
    grid.smash(UPPER_RIGHT)
    grid.expect_selection(UPPER_RIGHT, "The smashed block stays selected.")


@check(PART, weight=2, needs=DRAWS)
def test_smash_parent(student: Code) -> None:
    """Smashing a block that has children does nothing"""
    grid = Grid(student)
    grid.smash(LOWER_LEFT, INNER[0])
    for parent in (INNER[0], LOWER_LEFT, ROOT):
        grid.select(parent)
        before = grid.view.colors
        grid.do("smash")
        grid.expect_colors(before, "Only a leaf can be smashed.")


@check(PART, needs=DRAWS)
@pytest.mark.parametrize("levels", [2, 7, 10])
def test_last_level(student: Code, levels: int) -> None:
    """A grid of {levels} levels can be smashed down to level {levels}, and no further"""
    size = 1024 // 2**levels
    last = Square(512 - size, 0, size)
    grid = Grid(student, levels)
    grid.smash(*last.around()[1:])
    grid.select(last)
    before = grid.view.leaves
    grid.do("smash")
    grid.expect_shape(before, f"The root is level 1, so size {size} is the last level and cannot be smashed.")


@check(PART, weight=3, needs=DRAWS)
def test_visible(student: Code) -> None:
    """Leaves are visible, and parents are not"""
    grid = Grid(student)
    for smashed in ((), (LOWER_LEFT,), (INNER[0],)):
        grid.smash(*smashed)
        visible = {item.square: "visible" for item in grid.view.drawn if item.visible}
        expect_blocks(
            visible, dict.fromkeys(grid.view.leaves, "visible"), "Leaves are visible, and parents are not."
        )


@check(PART, needs=DRAWS)
def test_listed_once(student: Code) -> None:
    """Each block is listed once, however often the grid is drawn"""
    grid = Grid(student)
    grid.smash(LOWER_LEFT)
    before = grid.view.colors
    view = grid.look()
    expect(view.gaps, 0, "Every entry must be a rectangle. This is the number that are empty.")
    counts = Counter(item.square for item in view.drawn)
    expect_blocks(
        dict(counts), dict.fromkeys(counts, 1), "Each block has one rectangle. These are the counts."
    )
    grid.expect_colors(before, "Drawing changes nothing.")


@check(PART, weight=4, needs=DRAWS)
def test_borders(student: Code) -> None:
    """A leaf's border size is its size times the board edges that it touches"""
    rule = "A leaf's border size is its size times the number of board edges that it touches."
    grid = Grid(student)
    expect_blocks(_borders(grid), dict.fromkeys(QUARTERS, 512), rule)
    grid.smash(UPPER_RIGHT, LOWER_RIGHT, UPPER_LEFT, LOWER_LEFT, INNER[2])
    blocks = read_picture(BORDER_BOARD)
    sizes = {blocks[letter]: size for size, letters in BORDER_SIZES.items() for letter in letters}
    expect_blocks(_borders(grid), sizes, rule)


def _borders(grid: Grid) -> dict[Square, object]:
    return {square: leaf.border for square, leaf in grid.view.leaves.items()}


@check(PART, weight=2, needs=DRAWS)
def test_sample_colors(student: Code) -> None:
    """Each leaf's colour is drawn at random from the sample palette"""
    for source, fours in _draws(student, SAMPLE_PALETTE, greys=0).items():
        assert any(len(set(four)) > 1 for four in fours), (
            f"Each leaf's colour is drawn on its own, but {len(fours)} {source} all gave four alike."
        )


@check(PART, weight=3, needs=DRAWS)
def test_other_palettes(student: Code) -> None:
    """Colours come from the palette that is given, whatever its length"""
    for count in (3, 1, 12):
        _draws(student, tuple(f"#{0x141414 * shade:06x}" for shade in range(count)), greys=count)


def _draws(student: Code, palette: tuple[str, ...], *, greys: int) -> dict[str, list[list[str]]]:
    """Sets of four new leaves, by what made them. Each kind must use the whole palette, and nothing else."""
    draws: dict[str, list[list[str]]] = {"new grids": [], "smashes": []}
    unused = {source: set(palette) for source in draws}
    # A fair draw soon shows every colour. The limit is far beyond that, for generators seeded by the clock.
    for count in range(1, 24 * len(palette) + 1):
        grid = Grid(student, greys=greys)
        draws["new grids"].append(_colors_in(grid, ROOT, palette))
        grid.smash(UPPER_RIGHT)
        draws["smashes"].append(_colors_in(grid, UPPER_RIGHT, palette))
        for source, fours in draws.items():
            unused[source] -= set(fours[-1])
        if count >= 6 and not any(unused.values()):
            return draws
    source = max(unused, key=lambda name: len(unused[name]))
    raise AssertionError(
        f"Any of a palette's {len(palette)} colours can be drawn, but {len(draws[source])} {source} "
        f"never gave {', '.join(sorted(unused[source]))}."
    )


def _colors_in(grid: Grid, parent: Square, palette: tuple[str, ...]) -> list[str]:
    colors = grid.view.colors
    allowed = {square: color if color in palette else "a palette colour" for square, color in colors.items()}
    grid.expect_colors(allowed, "Every leaf's colour comes from the palette given to the constructor.")
    return [color for square, color in colors.items() if parent in square.around()]
