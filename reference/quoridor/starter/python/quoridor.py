"""The Quoridor controller. A method that returns False must have changed nothing."""


class Quoridor:
    def move(self, text: str) -> bool:
        """Play a pawn move such as e8, or a wall such as e3h."""
        raise NotImplementedError("move")

    def to_move(self) -> str:
        """The player whose turn it is: white or black."""
        raise NotImplementedError("to_move")

    def pawn(self, player: str) -> str:
        """The square of that player's pawn."""
        raise NotImplementedError("pawn")

    def walls(self) -> list[str]:
        """The walls on the board, in any order."""
        raise NotImplementedError("walls")

    def walls_left(self, player: str) -> int:
        """How many walls that player may still place."""
        raise NotImplementedError("walls_left")

    def moves(self) -> list[str]:
        """The half-moves so far, oldest first."""
        raise NotImplementedError("moves")

    def load_position(self, text: str) -> bool:
        """Start a new history from a two-line position."""
        raise NotImplementedError("load_position")

    def enter_replay(self) -> bool:
        """Begin replay at the final position."""
        raise NotImplementedError("enter_replay")

    def exit_replay(self) -> bool:
        """Drop the moves from the cursor on, and go back to play."""
        raise NotImplementedError("exit_replay")

    def is_replay(self) -> bool:
        """Whether the game is in replay."""
        raise NotImplementedError("is_replay")

    def is_replay_possible(self) -> bool:
        """Whether a move has been made."""
        raise NotImplementedError("is_replay_possible")

    def next_move(self) -> str:
        """The cursor, as move.round."""
        raise NotImplementedError("next_move")

    def step_forward(self) -> bool:
        """Show one more half-move."""
        raise NotImplementedError("step_forward")

    def step_backward(self) -> bool:
        """Show one half-move fewer."""
        raise NotImplementedError("step_backward")

    def jump_to_start(self) -> bool:
        """Show the position before the first move."""
        raise NotImplementedError("jump_to_start")

    def jump_to_final(self) -> bool:
        """Show the position after the last move."""
        raise NotImplementedError("jump_to_final")

    def identify_draw(self) -> bool:
        """Whether the game has ended in a draw."""
        raise NotImplementedError("identify_draw")

    def identify_win(self) -> bool:
        """Whether a pawn has reached its goal row."""
        raise NotImplementedError("identify_win")

    def result(self) -> str:
        """One of pending, white_won, black_won and draw."""
        raise NotImplementedError("result")

    def resign(self, player: str) -> bool:
        """End the game as a win for the other player."""
        raise NotImplementedError("resign")

    def has_path(self, wall: str) -> str:
        """Who would have a path with this wall added: both, white, black or none."""
        raise NotImplementedError("has_path")

    def save_game(self, path: str, overwrite: bool) -> bool:
        """Write the game to a file."""
        raise NotImplementedError("save_game")

    def load_game(self, path: str) -> bool:
        """Replace this game with the one in a file."""
        raise NotImplementedError("load_game")
