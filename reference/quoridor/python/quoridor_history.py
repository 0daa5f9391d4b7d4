"""The moves of one game, the position after each, and how the game ended."""

from quoridor_board import SQUARE
from quoridor_position import PLAYERS, Position, Refused

DRAW_SPAN = 9


class History:
    """`positions[n]` follows n half-moves. `declared` is a result that the moves do not show."""

    def __init__(self, start: Position) -> None:
        self.positions = [start]
        self.moves: list[str] = []
        self.declared = "pending"

    def after(self, move: str) -> Position:
        """Where the move would lead. Raises Refused if it is illegal."""
        if self.is_over():
            raise Refused(
                "the game is already drawn by repetition" if self._is_repeated() else "the game is over"
            )
        return self.positions[-1].after(move)

    def play(self, move: str) -> None:
        self.positions.append(self.after(move))
        self.moves.append(move)

    def cut(self, length: int) -> None:
        del self.moves[length:]
        del self.positions[length + 1 :]

    def label(self, index: int) -> str:
        """The half-move's name, as `move.round`."""
        slot = index + PLAYERS.index(self.positions[0].mover)
        return f"{slot // 2 + 1}.{slot % 2 + 1}"

    def result(self) -> str:
        for player in PLAYERS:
            if self.positions[-1].has_arrived(player):
                return f"{player}_won"
        return "draw" if self._is_repeated() else self.declared

    def is_over(self) -> bool:
        return self.result() != "pending"

    def _is_repeated(self) -> bool:
        last = self.moves[-DRAW_SPAN:][::-1]
        if len(last) < DRAW_SPAN or not all(SQUARE.fullmatch(move) for move in last):
            return False
        return last[0] == last[4] == last[8] and last[3] == last[7]
