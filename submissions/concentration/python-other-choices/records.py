"""The stored form of a game."""

import json
from pathlib import Path
from typing import NamedTuple


class Guess(NamedTuple):
    first: int
    second: int
    score: int


class GameData(NamedTuple):
    board: list
    entries: list | None

    def guesses(self):
        return [Guess(*map(int, entry["guess"]), entry["score"]) for entry in self.entries]


class GameRepositoryFileImp:
    def read(self, path):
        fields = json.loads(Path(path).read_bytes())
        return GameData(fields.get("board", []), fields.get("guesses"))
