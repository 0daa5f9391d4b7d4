"""Check a recorded game of Concentration, and print one message about it."""

import json
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

UNREADABLE = "The program has run into an error"
BAD_BOARD = "The board data is incorrect"
INCOMPLETE = "Error in game data"
WRONG_PLAY = "The game data is incorrect."
CORRECT = "The game data is correct"

LETTERS = "ZYXWVUTSRQPONMLKJIHGFEDCBA"
MISS_COST = 7
MATCH_REWARD = 1


@dataclass(frozen=True)
class Guess:
    """The positions that were turned, and the total after them. Either may be absent from the file."""

    positions: list[str]
    score: float | None

    def is_complete(self) -> bool:
        return len(self.positions) == 2 and self.score is not None


@dataclass(frozen=True)
class GameData:
    """A recorded game. `guesses` is None if the file has no list of them."""

    board: list[str]
    guesses: list[Guess] | None


class GameRepositoryFileImp:
    """Reads a game from a JSON file."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)

    def load(self) -> GameData | None:
        """The game, or None if the file cannot be read or holds no JSON object."""
        try:
            text = self.path.read_text(encoding="utf-8-sig")
        except (OSError, ValueError):
            return None
        return parse(text)


class Table:
    """The cards that are still in play, by position, and the running total."""

    def __init__(self, board: list[str]) -> None:
        self.cards = {str(position): card for position, card in enumerate(board, start=1)}
        self.total = 0

    def can_turn(self, first: str, second: str) -> bool:
        return first != second and first in self.cards and second in self.cards

    def is_match(self, first: str, second: str) -> bool:
        return self.cards[first] == self.cards[second]

    def turn(self, first: str, second: str) -> None:
        if self.is_match(first, second):
            self.total -= MATCH_REWARD
            del self.cards[first], self.cards[second]
        else:
            self.total += MISS_COST

    def is_cleared(self) -> bool:
        return not self.cards


def parse(text: str) -> GameData | None:
    """The game in a JSON text, or None if that is not a JSON object."""
    try:
        document = json.loads(text, parse_constant=_refuse)
    except (ValueError, RecursionError):
        return None
    if not isinstance(document, dict):
        return None
    entries = document.get("guesses")
    guesses = [_guess(entry) for entry in entries] if isinstance(entries, list) else None
    return GameData(_strings(document.get("board")), guesses)


def _refuse(word: str) -> NoReturn:
    raise ValueError(word)


def _guess(entry: Any) -> Guess:
    fields = entry if isinstance(entry, dict) else {}
    score = fields.get("score")
    return Guess(_strings(fields.get("guess")), score if type(score) in (int, float) else None)


def _strings(value: Any) -> list[str]:
    """A list of strings as it stands. Anything else counts as empty."""
    return value if isinstance(value, list) and all(isinstance(item, str) for item in value) else []


def label(index: int) -> str:
    """The label of a pair, counted from 0: Z to A, then ZZ to AA, and so on."""
    width = index // len(LETTERS) + 1
    return LETTERS[index % len(LETTERS)] * width


def is_correct_board(board: list[str]) -> bool:
    if not board or len(board) % 2 == 1:
        return False
    counts = Counter(board)
    pairs = len(board) // 2
    return all(counts[label(index)] == 2 for index in range(pairs))


def replay(table: Table, guesses: list[Guess]) -> str:
    """The message for these guesses. The first faulty one decides."""
    for guess in guesses:
        if not guess.is_complete():
            return INCOMPLETE
        first, second = guess.positions
        if not table.can_turn(first, second):
            return WRONG_PLAY
        table.turn(first, second)
        if guess.score != table.total:
            return WRONG_PLAY
    return CORRECT if table.is_cleared() else INCOMPLETE


def judge(game: GameData | None) -> str:
    if game is None:
        return UNREADABLE
    if not is_correct_board(game.board):
        return BAD_BOARD
    if game.guesses is None:
        return INCOMPLETE
    return replay(Table(game.board), game.guesses)


def verdict(path: str | Path) -> str:
    """The message for the file at this path."""
    return judge(GameRepositoryFileImp(path).load())


if __name__ == "__main__":
    print(verdict(sys.argv[1]) if len(sys.argv) > 1 else UNREADABLE)
