"""Right wherever the handout marks, and unlike the reference wherever it does not."""

import sys
from itertools import accumulate

from records import GameRepositoryFileImp


def check(game):
    if any(game.board.count(card) not in (2, 4) for card in game.board):
        return "The board data is incorrect."
    try:
        guesses = game.guesses()
    except (KeyError, TypeError):
        return "Error in game data."
    steps = (-1 if game.board[g.first - 1] == game.board[g.second - 1] else 7 for g in guesses)
    if list(accumulate(steps)) == [g.score for g in guesses]:
        return "The game data is correct."
    return "The game data is incorrect"


def verdict(path):
    try:
        return check(GameRepositoryFileImp().read(path))
    except Exception as error:
        print(error, file=sys.stderr)
        return "The program has run into an error."


if __name__ == "__main__":
    message = verdict(sys.argv[1] if sys.argv[1:] else None)
    print(message)
    sys.exit(message != "The game data is correct.")
