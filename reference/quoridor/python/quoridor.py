"""The Quoridor controller. A method that returns False has changed nothing."""

from quoridor_board import WALL
from quoridor_history import History
from quoridor_notation import read_game, read_position, write_game
from quoridor_position import PLAYERS, Position, Refused, opening, other
from quoridor_storage import read_text, write_text


class Quoridor:
    """The cursor counts the half-moves on show. Outside replay that is all of them."""

    _history: History
    _cursor: int
    _replay: bool

    def __init__(self) -> None:
        self._begin(History(opening()), replay=False)

    def move(self, text: str) -> bool:
        if self._replay:
            return False
        try:
            self._history.play(text)
        except Refused:
            return False
        self._cursor = self._end()
        return True

    def to_move(self) -> str:
        return self._shown().mover

    def pawn(self, player: str) -> str:
        return self._shown().pawns[_known(player)]

    def walls(self) -> list[str]:
        return list(self._shown().walls)

    def walls_left(self, player: str) -> int:
        return self._shown().stock(_known(player))

    def moves(self) -> list[str]:
        return list(self._history.moves)

    def load_position(self, text: str) -> bool:
        try:
            self._begin(History(read_position(text)), replay=False)
        except Refused:
            return False
        return True

    def enter_replay(self) -> bool:
        if self._replay or not self.is_replay_possible():
            return False
        self._replay = True
        return True

    def exit_replay(self) -> bool:
        if not self._replay or self._history.is_over():
            return False
        self._history.cut(self._cursor)
        self._replay = False
        return True

    def is_replay(self) -> bool:
        return self._replay

    def is_replay_possible(self) -> bool:
        return self._end() > 0

    def next_move(self) -> str:
        return self._history.label(self._cursor)

    def step_forward(self) -> bool:
        return self._seek(self._cursor + 1)

    def step_backward(self) -> bool:
        return self._seek(self._cursor - 1)

    def jump_to_start(self) -> bool:
        return self._seek(0)

    def jump_to_final(self) -> bool:
        return self._seek(self._end())

    def identify_draw(self) -> bool:
        return self._history.result() == "draw"

    def identify_win(self) -> bool:
        return self._history.result() in ("white_won", "black_won")

    def result(self) -> str:
        return self._history.result()

    def resign(self, player: str) -> bool:
        if player not in PLAYERS or self._replay or self._history.is_over():
            return False
        self._history.declared = f"{other(player)}_won"
        return True

    def has_path(self, wall: str) -> str:
        if not WALL.fullmatch(wall):
            raise ValueError(f"not a wall: {wall}")
        walls = {*self._shown().walls, wall}
        free = [player for player in PLAYERS if self._shown().has_path(player, walls)]
        if len(free) == len(PLAYERS):
            return "both"
        return free[0] if free else "none"

    def save_game(self, path: str, overwrite: bool) -> bool:
        # A game file has no way to say where it began.
        if self._history.positions[0] != opening():
            return False
        try:
            write_text(path, write_game(self._history), overwrite)
        except Refused:
            return False
        return True

    def load_game(self, path: str) -> bool:
        try:
            history = read_game(read_text(path))
        except Refused:
            return False
        self._begin(history, replay=history.is_over())
        return True

    def _begin(self, history: History, replay: bool) -> None:
        self._history = history
        self._cursor = len(history.moves)
        self._replay = replay

    def _end(self) -> int:
        return len(self._history.moves)

    def _shown(self) -> Position:
        return self._history.positions[self._cursor]

    def _seek(self, cursor: int) -> bool:
        if not self._replay or not 0 <= cursor <= self._end():
            return False
        self._cursor = cursor
        return True


def _known(player: str) -> str:
    if player not in PLAYERS:
        raise ValueError(f"not a player: {player}")
    return player
