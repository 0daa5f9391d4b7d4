"""A game on the reference, with its colours dealt from outside so that it can be recorded and replayed."""

from collections.abc import Callable, Sequence

from nested_grid import Block, NestedGrid
from rectangle import Rectangle

MOVES: dict[str, Callable[[NestedGrid], None]] = {
    "up": NestedGrid.move_up,
    "down": NestedGrid.move_down,
    "left": NestedGrid.move_left,
    "right": NestedGrid.move_right,
    "smash": NestedGrid.smash,
    "clockwise": lambda grid: grid.rotate(True),
    "anticlockwise": lambda grid: grid.rotate(False),
    "flip": lambda grid: grid.swap(True),
    "mirror": lambda grid: grid.swap(False),
}


class Session(NestedGrid):
    """The reference, but a turn reaches each block only when that block is next looked at.

    Otherwise a record that turns a full board many times would take a whole board's time for each turn.
    """

    def __init__(self, max_levels: int, palette: Sequence[int], deal: Callable[[], int]) -> None:
        self._deal = deal
        self._owed: dict[int, Sequence[int]] = {}
        self.dealt: list[int] = []
        super().__init__(max_levels, palette)

    def make(self, move: str) -> None:
        """Make a move. `dealt` then holds the colours of the leaves that it made, if any."""
        self.dealt = []
        MOVES[move](self)

    def score(self) -> int:
        """The total border size of the leaves in the palette's first colour."""
        drawn = self.rectangles_to_draw()
        return sum(item.border_size for item in drawn if item.visible and item.color == self._palette[0])

    def _random_color(self) -> int:
        self.dealt.append(self._deal())
        return self.dealt[-1]

    def _rearrange(self, block: Block, sources: Sequence[int]) -> None:
        if block.children:
            earlier = self._owed.get(id(block), range(4))
            self._owed[id(block)] = [earlier[source] for source in sources]

    def _settle(self, block: Block) -> Block:
        if sources := self._owed.pop(id(block), None):
            block.children = [block.children[source] for source in sources]
            for child in block.children:
                self._rearrange(child, sources)
        return block

    def _selected(self) -> Block:
        block = self._root
        for quarter in self._path[1:]:
            block = self._settle(block).children[quarter]
        return block

    def _draw(self, block: Block, path: list[int], x: int, y: int) -> list[Rectangle]:
        return super()._draw(self._settle(block), path, x, y)
