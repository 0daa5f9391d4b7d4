"""Your board. README.md has the rules."""


class BackgammonBoard:
    def __init__(self) -> None:
        """Make a board with no men on it."""

    def get_point_count(self, point: int) -> int:
        """How many men stand on the point."""
        raise NotImplementedError("write get_point_count")

    def get_point_black(self, point: int) -> bool:
        """True if the men on the point are black, and False if they are white."""
        raise NotImplementedError("write get_point_black")

    def set_point(self, point: int, count: int, black: bool) -> None:
        """Replace what stands on the point. Ignore a point that is off the board."""
        raise NotImplementedError("write set_point")

    def get_bar_black_count(self) -> int:
        """How many black men have been hit."""
        raise NotImplementedError("write get_bar_black_count")

    def get_bar_white_count(self) -> int:
        """How many white men have been hit."""
        raise NotImplementedError("write get_bar_white_count")

    def move(self, from_point: int, to_point: int) -> None:
        """Move one man. If the move is not legal, change nothing."""
        raise NotImplementedError("write move")
