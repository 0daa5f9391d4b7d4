"""A square board of blocks, each of which is one colour or four smaller blocks."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field

from rectangle import Rectangle

# A block's children are kept in this order, which runs anticlockwise.
UPPER_RIGHT, UPPER_LEFT, LOWER_LEFT, LOWER_RIGHT = range(4)
ROOT = -1

# For each quarter, in the order above, the quarter that its new block comes from.
CLOCKWISE = (UPPER_LEFT, LOWER_LEFT, LOWER_RIGHT, UPPER_RIGHT)
ANTICLOCKWISE = (LOWER_RIGHT, UPPER_RIGHT, UPPER_LEFT, LOWER_LEFT)
TOP_TO_BOTTOM = (LOWER_RIGHT, LOWER_LEFT, UPPER_LEFT, UPPER_RIGHT)
LEFT_TO_RIGHT = (UPPER_LEFT, UPPER_RIGHT, LOWER_RIGHT, LOWER_LEFT)


@dataclass
class Block:
    """A node of the tree. It holds no position, so turning it only reorders children."""

    color: int
    children: list["Block"] = field(default_factory=list)


class NestedGrid:
    """The board and its selection. An impossible operation does nothing."""

    MAX_SIZE = 512

    def __init__(self, max_levels: int, palette: Sequence[int]) -> None:
        self._max_levels = max_levels
        self._palette = list(palette)
        # ROOT, then each quarter on the way down to the selection. Its length is the selection's level.
        self._path = [ROOT]
        self._root = Block(self._palette[0])
        self._split(self._root)

    def move_up(self) -> None:
        """Select the parent."""
        if self._has_parent():
            self._path.pop()

    def move_down(self) -> None:
        """Select the upper right child."""
        if self._selected().children:
            self._path.append(UPPER_RIGHT)

    def move_left(self) -> None:
        """Select the next sibling anticlockwise."""
        self._move_round(1)

    def move_right(self) -> None:
        """Select the next sibling clockwise."""
        self._move_round(3)

    def smash(self) -> None:
        """Give the selected leaf four children, unless it is on the last level."""
        is_leaf = not self._selected().children
        has_room = len(self._path) < self._max_levels
        if is_leaf and has_room:
            self._split(self._selected())

    def rotate(self, clockwise: bool) -> None:
        """Turn the selected block a quarter."""
        self._rearrange(self._selected(), CLOCKWISE if clockwise else ANTICLOCKWISE)

    def swap(self, horizontally: bool) -> None:
        """Mirror the selected block: top and bottom if `horizontally`, or else left and right."""
        self._rearrange(self._selected(), TOP_TO_BOTTOM if horizontally else LEFT_TO_RIGHT)

    def rectangles_to_draw(self) -> list[Rectangle]:
        """A new rectangle for every block."""
        return self._draw(self._root, [ROOT], 0, 0)

    def _has_parent(self) -> bool:
        return len(self._path) > 1

    def _selected(self) -> Block:
        block = self._root
        for quarter in self._path[1:]:
            block = block.children[quarter]
        return block

    def _move_round(self, steps: int) -> None:
        if self._has_parent():
            self._path[-1] = (self._path[-1] + steps) % 4

    def _random_color(self) -> int:
        return self._palette[random.randrange(len(self._palette))]

    def _split(self, block: Block) -> None:
        block.children = [Block(self._random_color()) for _ in range(4)]

    def _rearrange(self, block: Block, sources: Sequence[int]) -> None:
        if block.children:
            block.children = [block.children[source] for source in sources]
        for child in block.children:
            self._rearrange(child, sources)

    def _draw(self, block: Block, path: list[int], x: int, y: int) -> list[Rectangle]:
        size = self.MAX_SIZE >> (len(path) - 1)
        visible = not block.children
        rectangle = Rectangle(x, y, size, block.color, visible, path == self._path)
        if not block.children:
            rectangle.border_size = size * self._edges_touched(x, y, size)
        rectangles = [rectangle]
        for quarter, child in enumerate(block.children):
            across = size // 2 if quarter in (UPPER_RIGHT, LOWER_RIGHT) else 0
            down = size // 2 if quarter in (LOWER_LEFT, LOWER_RIGHT) else 0
            rectangles += self._draw(child, [*path, quarter], x + across, y + down)
        return rectangles

    def _edges_touched(self, x: int, y: int, size: int) -> int:
        left_or_right = x == 0 or x + size == self.MAX_SIZE
        top_or_bottom = y == 0 or y + size == self.MAX_SIZE
        return int(left_or_right) + int(top_or_bottom)
