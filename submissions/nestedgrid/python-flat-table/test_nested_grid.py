import pytest
from color_template import ColorTemplate
from nested_grid import NestedGrid

MOVES = {
    "d": lambda grid: grid.move_down(),
    "u": lambda grid: grid.move_up(),
    "l": lambda grid: grid.move_left(),
    "r": lambda grid: grid.move_right(),
    "s": lambda grid: grid.smash(),
    "c": lambda grid: grid.rotate(True),
    "a": lambda grid: grid.rotate(False),
    "f": lambda grid: grid.swap(True),
    "m": lambda grid: grid.swap(False),
}


def after(moves, palette=ColorTemplate.SERENITY_NOW):
    grid = NestedGrid(4, palette)
    for move in moves:
        MOVES[move](grid)
    return grid.rectangles_to_draw()


def test_moves():
    for moves, place in {
        "u": (0, 0, 512),
        "d": (256, 0, 256),
        "dl": (0, 0, 256),
        "dr": (256, 256, 256),
        "drrrr": (256, 0, 256),
        "ds": (256, 0, 256),
        "dsdu": (256, 0, 256),
    }.items():
        assert [(r.x, r.y, r.size) for r in after(moves) if r.selected] == [place], moves


@pytest.mark.parametrize("extra", ["", "ds", "us"])
def test_only_leaves_above_the_last_level_are_smashed(extra):
    assert sum(r.visible for r in after("dsds" + extra)) == 10


@pytest.mark.parametrize(
    ("turn", "x", "y"), [("uc", 448, 448), ("ua", 0, 0), ("uf", 448, 448), ("um", 0, 0), ("c", 448, 192)]
)
def test_turns_reach_the_smallest_leaves(turn, x, y):
    assert (x, y, 64) in [(r.x, r.y, r.size) for r in after("dsdsu" + turn)]


def test_corners_touch_two_edges():
    assert [r.border_size for r in after("") if r.visible] == [512] * 4


def test_colours_come_from_the_palette():
    assert {r.color for _ in range(20) for r in after("", [1, 2]) if r.visible} == {1, 2}
