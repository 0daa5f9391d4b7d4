"""Knows only the one-letter labels."""

import json
import sys
from pathlib import Path

LABELS = list("ZYXWVUTSRQPONMLKJIHGFEDCBA")


class Guess:
    def __init__(self, fields):
        self.first, self.second = (int(position) - 1 for position in fields["guess"])
        self.score = fields["score"]


class GameData:
    def __init__(self, fields):
        self.board = fields.get("board", [])
        self.guesses = fields.get("guesses")


class GameRepositoryFileImp:
    def load(self, path):
        return GameData(json.loads(Path(path).read_text()))


def verdict(path):
    try:
        game = GameRepositoryFileImp().load(path)
    except (OSError, ValueError, AttributeError):
        return "The program has run into an error"
    if sorted(game.board) != sorted(LABELS[: len(game.board) // 2] * 2):
        return "The board data is incorrect"
    try:
        guesses = [Guess(fields) for fields in game.guesses]
    except (KeyError, TypeError, ValueError):
        return "Error in game data"
    total = 0
    for guess in guesses:
        total += -1 if game.board[guess.first] == game.board[guess.second] else 7
        if guess.score != total:
            return "The game data is incorrect."
    return "The game data is correct"


if __name__ == "__main__":
    print(verdict(sys.argv[1] if len(sys.argv) > 1 else ""))
