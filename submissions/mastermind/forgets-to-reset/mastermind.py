"""Never draws yellow, and has a solver that wins one game but keeps its candidates for the next."""

import random
from itertools import product

COLOURS = "BWRGAY"
candidates = ["".join(pegs) for pegs in product(COLOURS, repeat=4)]


def create():
    return "".join(COLOURS[random.randrange(5)] for _ in range(4))


def get_score(guess, secret):
    black = sum(g == s for g, s in zip(guess, secret, strict=True))
    return black, sum(min(guess.count(c), secret.count(c)) for c in COLOURS) - black


def guess(history):
    for row, score in history:
        candidates[:] = [secret for secret in candidates if get_score(row, secret) == score]
    return candidates[0] if candidates else "BBBB"
