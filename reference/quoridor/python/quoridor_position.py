"""One position, and the rules that lead from it to the next."""

from collections.abc import Container
from dataclasses import dataclass

from quoridor_board import SQUARE, WALL, crosses, overlaps, pawn_targets, reaches

PLAYERS = ("white", "black")
HOME = {"white": "e9", "black": "e1"}
GOAL_ROW = {"white": "1", "black": "9"}
STOCK = 10


class Refused(Exception):
    """A move or a file breaks the rules. `line` is where in the file, or 0."""

    def __init__(self, reason: str, line: int = 0) -> None:
        super().__init__(reason)
        self.line = line


def other(player: str) -> str:
    return "black" if player == "white" else "white"


@dataclass(frozen=True)
class Position:
    """Never changed once made. `walls` gives each wall's owner, in the order of placing."""

    mover: str
    pawns: dict[str, str]
    walls: dict[str, str]

    def stock(self, player: str) -> int:
        return STOCK - list(self.walls.values()).count(player)

    def has_arrived(self, player: str) -> bool:
        return self.pawns[player][1] == GOAL_ROW[player]

    def has_path(self, player: str, walls: Container[str]) -> bool:
        return reaches(walls, self.pawns[player], GOAL_ROW[player])

    def after(self, move: str) -> "Position":
        """The position after the mover's move. Raises Refused if that is illegal."""
        if SQUARE.fullmatch(move):
            return self._after_pawn(move)
        if WALL.fullmatch(move):
            return Position(other(self.mover), self.pawns, self.walls_with(move, self.mover))
        raise Refused("a move is a square from a1 to i9, or a wall from a1 to h8 with h or v")

    def walls_with(self, wall: str, owner: str) -> dict[str, str]:
        """The walls with one more. Raises Refused if it may not be placed."""
        if self.stock(owner) <= 0:
            raise Refused(f"{owner.title()} has no walls left")
        if crosses(self.walls, wall):
            raise Refused("it would cross another wall")
        if overlaps(self.walls, wall):
            raise Refused("it would overlap another wall")
        walls = self.walls | {wall: owner}
        for player in PLAYERS:
            if not self.has_path(player, walls):
                raise Refused(f"it would leave {player.title()} no path to row {GOAL_ROW[player]}")
        return walls

    def _after_pawn(self, square: str) -> "Position":
        pawn = self.pawns[self.mover]
        targets = pawn_targets(self.walls, pawn, self.pawns[other(self.mover)])
        if square not in targets:
            choices = ", ".join(sorted(targets)) or "no square"
            raise Refused(f"{self.mover.title()}'s pawn on {pawn} can go to {choices}")
        return Position(other(self.mover), self.pawns | {self.mover: square}, self.walls)


def opening() -> Position:
    return Position("white", dict(HOME), {})
