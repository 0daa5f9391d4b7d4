"""One game of Concentration in the terminal."""

import re
from collections.abc import Callable
from random import Random
from typing import Any

from concentration import Table, label
from rich.console import Console
from rich.text import Text

FIRST_DEAL = 6
MOST_PAIRS = 60
CARD_WIDTH = 10
HELP = f"""\
Find the pairs. A miss adds 7 to your score and a match takes 1 off, so aim low.
  3        turn card 3, and then name a second one
  3 8      turn two cards at once
  deal 10  start again with 10 pairs (1 to {MOST_PAIRS})
  help     show this again
  quit     stop; any pairs that are left are matched for you"""


class Sitting:
    """The table, the card that is face up, and the guesses so far."""

    def __init__(self, console: Console, rng: Random) -> None:
        self.console = console
        self.rng = rng
        self.deal(FIRST_DEAL)

    def deal(self, pairs: int) -> None:
        self.board = [label(index) for index in range(pairs)] * 2
        self.rng.shuffle(self.board)
        self.table = Table(self.board)
        self.guesses: list[dict[str, Any]] = []
        self.face_up: list[str] = []

    def run(self, ask: Callable[[str], str | None]) -> dict[str, Any]:
        self.say(HELP)
        self.show([])
        while not self.table.is_cleared():
            line = ask("second card> " if self.face_up else "card> ")
            if line is None or line.strip().lower() in ("quit", "q", "exit"):
                self.finish()
                break
            self.obey(line.lower().replace(",", " ").split())
        self.say(f"Final score: {self.table.total}", "bold")
        return {"board": self.board, "guesses": self.guesses}

    def obey(self, words: list[str]) -> None:
        match words:
            case []:
                self.show(self.face_up)
            case ["help" | "?"]:
                self.say(HELP)
            case ["deal", pairs] if _is_number(pairs) and 1 <= int(pairs) <= MOST_PAIRS:
                self.deal(int(pairs))
                self.show([])
            case ["deal", *_]:
                self.say(f"Say how many pairs to deal, from 1 to {MOST_PAIRS}, as in: deal 10", "yellow")
            case _ if all(_is_number(word) for word in words):
                self.turn([*self.face_up, *(str(int(word)) for word in words)])
            case _:
                self.say("Type the number of a card, or help.", "yellow")

    def turn(self, positions: list[str]) -> None:
        if refusal := self.refusal(positions):
            self.say(refusal, "yellow")
            return
        self.show(positions)
        if len(positions) == 1:
            self.face_up = positions
            return
        self.face_up = []
        outcome, style = ("A match", "green") if self.table.is_match(*positions) else ("A miss", "red")
        self.guess(*positions)
        self.say(f"{outcome}. Score: {self.table.total}", style)

    def refusal(self, positions: list[str]) -> str:
        if len(positions) > 2:
            return "A guess turns only two cards."
        for position in positions:
            if not 1 <= int(position) <= len(self.board):
                return f"The cards run from 1 to {len(self.board)}."
            if position not in self.table.cards:
                return f"Card {position} has been removed."
        return "Turn two different cards." if len(set(positions)) < len(positions) else ""

    def guess(self, first: str, second: str) -> None:
        self.table.turn(first, second)
        self.guesses.append({"guess": [first, second], "score": self.table.total})

    def finish(self) -> None:
        """Match what is left, because the record of an unfinished game is not valid."""
        self.say("The pairs that were left have been matched for you, to complete the record.")
        seen: dict[str, str] = {}
        for position, card in list(self.table.cards.items()):
            if seen.setdefault(card, position) != position:
                self.guess(seen[card], position)

    def show(self, face_up: list[str]) -> None:
        columns = max(1, min(4 if len(self.board) <= 16 else 8, self.console.width // CARD_WIDTH))
        cards = [self.card(str(place), face_up) for place in range(1, len(self.board) + 1)]
        self.console.print()
        for start in range(0, len(cards), columns):
            self.console.print(Text(" ").join(cards[start : start + columns]))
        self.console.print()

    def card(self, position: str, face_up: list[str]) -> Text:
        if position not in self.table.cards:
            return Text(f"{'.':>7}  ", "dim")
        face = (self.table.cards[position], "bold reverse") if position in face_up else ("###", "blue")
        return Text.assemble(f"{position:>3} ", (f"[{face[0]:^3}]", face[1]))

    def say(self, words: str, style: str = "") -> None:
        self.console.print(Text(words, style))


def _is_number(word: str) -> bool:
    return re.fullmatch("[0-9]{1,9}", word) is not None
