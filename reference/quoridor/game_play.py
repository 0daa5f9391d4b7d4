"""Play the reference at a terminal, with a reason for everything that it refuses."""

import os
import random
from collections.abc import Callable
from typing import Any

from game_records import is_position, record_of
from game_screen import OUTCOMES, screen
from quoridor import Quoridor
from quoridor_board import WALL
from quoridor_history import History
from quoridor_notation import read_game, read_position, write_game
from quoridor_position import PLAYERS, Refused, opening
from quoridor_storage import read_text
from rich.console import Console
from rich.text import Text

HELP = """\
e8                 move the pawn to e8
e3h, e3v           place a wall below, or to the right of, e3; it is two squares long
path e3h           ask who would have a path with that wall
resign [PLAYER]    resign, for the player to move unless you name one
result, moves      show the result, or the moves so far
replay             enter replay
back, forward      step a half-move in replay
start, final       jump to either end in replay
continue           leave replay, and drop the later moves
save FILE          save the game
load FILE          load a game file or a position file
position W: e7, a3h / B: e2     set up a position; the player to move comes first
board, help, quit"""
PATHS = {"both": "Both players", "white": "Only White", "black": "Only Black", "none": "Neither player"}


class OpenQuoridor(Quoridor):
    """The reference, with its history on show so that a refusal can be explained."""

    @property
    def history(self) -> History:
        return self._history


class Table:
    """A command raises Refused with its reason, or returns words to show in place of the board."""

    def __init__(self, ask: Callable[[str], str | None]) -> None:
        self.game = OpenQuoridor()
        self._ask = ask

    def obey(self, line: str) -> str | None:
        word, *others = line.split(maxsplit=1)
        word, rest = word.lower(), "".join(others)
        game = self.game
        with_text: dict[str, Callable[[str], str | None]] = {
            "path": self._path,
            "resign": self._resign,
            "save": self._save,
            "load": self._load,
            "position": self._position,
        }
        alone: dict[str, Callable[[], str | None]] = {
            "help": lambda: HELP,
            "board": lambda: None,
            "result": lambda: f"Result: {OUTCOMES[game.result()]}.",
            "moves": self._moves,
            "replay": self._replay,
            "continue": self._continue,
            "back": lambda: self._seek(game.step_backward, "this is the start"),
            "start": lambda: self._seek(game.jump_to_start, "this is the start"),
            "forward": lambda: self._seek(game.step_forward, "this is the final position"),
            "final": lambda: self._seek(game.jump_to_final, "this is the final position"),
        }
        if word in with_text:
            return with_text[word](rest)
        if rest or not (word in alone or word[1:2].isdigit()):
            raise Refused("that is no move or command. Type help to see them")
        return alone.get(word, lambda: self._move(word))()

    def _need_play(self) -> None:
        if self.game.history.is_over():
            raise Refused("the game is over")
        if self.game.is_replay():
            raise Refused("the game is in replay. Type continue to play on from here")

    def _move(self, move: str) -> None:
        self._need_play()
        self.game.history.after(move)
        self.game.move(move)

    def _moves(self) -> str:
        history = self.game.history
        if history.positions[0].mover == "white":
            return write_game(history).strip() or "No move has been made."
        return (
            "\n".join(f"{history.label(n)} {move}" for n, move in enumerate(history.moves))
            or "No move has been made."
        )

    def _path(self, wall: str) -> str:
        if not WALL.fullmatch(wall.lower()):
            raise Refused("name a wall from a1 to h8 with h or v, as in: path e3h")
        return f"{PATHS[self.game.has_path(wall.lower())]} would have a path."

    def _resign(self, player: str) -> None:
        self._need_play()
        if not self.game.resign(player.lower() or self.game.to_move()):
            raise Refused(f"the players are {' and '.join(PLAYERS)}")

    def _replay(self) -> None:
        if not self.game.enter_replay():
            raise Refused(
                "the game is in replay already" if self.game.is_replay() else "no move has been made"
            )

    def _continue(self) -> None:
        if not self.game.exit_replay():
            raise Refused(
                "a finished game stays in replay" if self.game.is_replay() else "the game is not in replay"
            )

    def _seek(self, go: Callable[[], bool], at_end: str) -> None:
        if not go():
            raise Refused(at_end if self.game.is_replay() else "type replay first")

    def _position(self, text: str) -> None:
        read_position(text.replace("/", "\n"))
        self.game.load_position(text.replace("/", "\n"))

    def _load(self, name: str) -> None:
        path = _path_of(name, "load")
        try:
            text = read_text(path)
            (read_position if is_position(text) else read_game)(text)
        except Refused as refusal:
            raise Refused(f"{name}{f', line {refusal.line}' if refusal.line else ''}: {refusal}") from None
        if not (self.game.load_position(text) if is_position(text) else self.game.load_game(path)):
            raise Refused(f"{name} changed while it was being read")

    def _save(self, name: str) -> str:
        path = _path_of(name, "save")
        if self.game.history.positions[0] != opening():
            raise Refused("a game file cannot hold a game that began from a position")
        exists = os.path.isfile(path)  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        if exists and (self._ask("That file exists. Overwrite it? (y/n) ") or "").strip().lower() not in (
            "y",
            "yes",
        ):
            return "Not saved. The file is as it was."
        if not self.game.save_game(path, exists):
            raise Refused(f"{name} cannot be written. Name a file in a folder that exists and is yours")
        return f"Saved to {name}."


def play(console: Console, ask: Callable[[str], str | None], rng: random.Random) -> dict[str, Any]:
    table = Table(ask)
    console.print(Text("Quoridor. Type a move such as e8 or e3h, or help, or quit."))
    console.print(screen(table.game))
    while (line := ask("> ")) is not None and line.strip().lower() != "quit":
        if not line.strip():
            continue
        try:
            answer = table.obey(line.strip())
        except Refused as refusal:
            console.print(Text(_plain(f"Refused: {refusal}."), "red"))
        else:
            console.print(screen(table.game) if answer is None else Text(_plain(answer)))
    console.print(Text(f"Final result: {OUTCOMES[table.game.result()]}.", "bold"))
    return record_of(table.game.history)


def _path_of(name: str, command: str) -> str:
    if not name:
        raise Refused(f"name a file, as in: {command} game.txt")
    if "\0" in name:
        raise Refused("that is not a file name")
    return os.path.expanduser(name)  # noqa: PTH111 (Path.expanduser raises on an unknown user)


def _plain(text: str) -> str:
    """Messages quote typed names and files' words, which must not steer the terminal."""
    return "".join(char if char.isprintable() or char == "\n" else "?" for char in text)
