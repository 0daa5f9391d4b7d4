"""Gives a white pin to every misplaced peg whose colour is in the secret. The solver inherits the fault."""

import random
from itertools import product

ROWS = ["".join(pegs) for pegs in product("BWRGAY", repeat=4)]


def create():
    return random.choice(ROWS)


def get_score(guess, secret):
    black = sum(g == s for g, s in zip(guess, secret, strict=True))
    return black, sum(peg in secret for peg in guess) - black


def guess(history):
    return next(row for row in ROWS if all(get_score(played, row) == score for played, score in history))
