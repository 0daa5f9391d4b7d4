"""Makes grids, and copies their rectangles into plain data before a later call can change them."""

from importlib import import_module
from typing import Any

# Our own copy, since a submission may bring its own color_template.py.
_SAMPLE = (0x1E90FF, 0xADB1ED, 0xDD8A8A, 0xF9C1C4, 0xFF5252, 0xE066FF, 0x00FF7F, 0xC39797)


def sample_grid(levels: int) -> Any:
    return import_module("nested_grid").NestedGrid(levels, list(_SAMPLE))


def grey_grid(levels: int, count: int) -> Any:
    return import_module("nested_grid").NestedGrid(levels, [0x141414 * shade for shade in range(count)])


def max_size() -> object:
    module = import_module("nested_grid")
    return _plain(getattr(module.NestedGrid, "MAX_SIZE", getattr(module, "MAX_SIZE", None)))


def rectangles(grid: Any) -> list[list[object] | None] | None:
    """A row for each rectangle: x, y, size, colour, visible, selected and border size."""
    listed = grid.rectangles_to_draw()
    return None if listed is None else [None if item is None else _row(item) for item in listed]


def _row(item: Any) -> list[object]:
    place = [_plain(item.x), _plain(item.y), _plain(item.size)]
    # A parent's colour and border size are left open, so they may be anything, or absent.
    color, border = (_plain(getattr(item, name, None)) for name in ("color", "border_size"))
    return [*place, color, bool(item.visible), bool(item.selected), border]


def _plain(value: object) -> object:
    """Halving with / gives 256.0, which is as good as 256."""
    if isinstance(value, int) or (isinstance(value, float) and value.is_integer()):
        return int(value)
    return None if value is None else repr(value)[:40]
