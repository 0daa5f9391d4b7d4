"""A square board of blocks. README.md has the rules."""

from collections.abc import Sequence

from rectangle import Rectangle


class NestedGrid:
    """The board and its selection. An impossible operation does nothing."""

    MAX_SIZE = 512

    def __init__(self, max_levels: int, palette: Sequence[int]) -> None:
        """Make a selected root with four leaves, coloured at random from the palette."""

    def move_up(self) -> None:
        """Select the parent."""

    def move_down(self) -> None:
        """Select the upper right child."""

    def move_left(self) -> None:
        """Select the next sibling anticlockwise."""

    def move_right(self) -> None:
        """Select the next sibling clockwise."""

    def smash(self) -> None:
        """Give the selected leaf four children, unless it is on the last level."""

    def rotate(self, clockwise: bool) -> None:
        """Turn the selected block a quarter."""

    def swap(self, horizontally: bool) -> None:
        """Mirror the selected block: top and bottom if `horizontally`, or else left and right."""

    def rectangles_to_draw(self) -> list[Rectangle]:
        """A rectangle for every block."""
        return []
