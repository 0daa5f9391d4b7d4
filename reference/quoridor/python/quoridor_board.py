"""The geometry of the board. Squares and walls are their names, as `e3` and `e3h`."""

import re
from collections.abc import Container

Direction = tuple[int, int]

SQUARE = re.compile("[a-i][1-9]")
WALL = re.compile("[a-h][1-8][hv]")
DIRECTIONS = ((0, -1), (1, 0), (0, 1), (-1, 0))


def shift(square: str, columns: int, rows: int) -> str:
    """The name that lies so far away. It may be off the board."""
    return chr(ord(square[0]) + columns) + chr(ord(square[1]) + rows)


def blockers(square: str, target: str) -> tuple[str, str]:
    """The two walls that could stand between neighbouring squares."""
    corner = min(square, target)
    if square[0] == target[0]:
        return corner + "h", shift(corner, -1, 0) + "h"
    return corner + "v", shift(corner, 0, -1) + "v"


def step(walls: Container[str], square: str, direction: Direction) -> str | None:
    """The neighbouring square, or None if the edge or a wall is in the way."""
    target = shift(square, *direction)
    if not SQUARE.fullmatch(target):
        return None
    first, second = blockers(square, target)
    return None if first in walls or second in walls else target


def pawn_targets(walls: Container[str], pawn: str, opponent: str) -> list[str]:
    """Every square that the pawn may go to."""
    targets: list[str | None] = []
    for direction in DIRECTIONS:
        target = step(walls, pawn, direction)
        targets += jumps(walls, opponent, direction) if target == opponent else [target]
    return [target for target in targets if target]


def jumps(walls: Container[str], opponent: str, direction: Direction) -> list[str | None]:
    """The landings of a pawn that meets the opponent. None stands for one that is shut off."""
    behind = step(walls, opponent, direction)
    columns, rows = direction
    sides = [step(walls, opponent, side) for side in ((rows, columns), (-rows, -columns))]
    return [behind] if behind else sides


def crosses(walls: Container[str], wall: str) -> bool:
    return wall[:2] + ("v" if wall[2] == "h" else "h") in walls


def overlaps(walls: Container[str], wall: str) -> bool:
    columns, rows = (1, 0) if wall[2] == "h" else (0, 1)
    return any(shift(wall, columns * along, rows * along) + wall[2] in walls for along in (-1, 0, 1))


def reaches(walls: Container[str], start: str, goal_row: str) -> bool:
    """Whether some path leads to the row. Pawns are no obstacle."""
    # Forward comes first, so that on an open board the search walks straight to the goal.
    forward = -1 if goal_row < start[1] else 1
    directions = ((0, forward), (1, 0), (-1, 0), (0, -forward))
    seen: set[str] = set()

    def leads_there(square: str) -> bool:
        seen.add(square)
        if square[1] == goal_row:
            return True
        for direction in directions:
            target = step(walls, square, direction)
            if target and target not in seen and leads_there(target):
                return True
        return False

    return leads_there(start)
