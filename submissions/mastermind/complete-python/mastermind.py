"""A correct solution, whose solver plays the first row that fits every score."""

import random
from collections import Counter
from functools import cache
from itertools import product

COLOURS = "BWRGAY"


def create():
    return "".join(random.choices(COLOURS, k=4))


def get_score(guess, secret):
    black = sum(g == s for g, s in zip(guess, secret, strict=True))
    return black, (Counter(guess) & Counter(secret)).total() - black


@cache
def fitting(history):
    if not history:
        return ["".join(pegs) for pegs in product(COLOURS, repeat=4)]
    row, score = history[-1]
    return [secret for secret in fitting(history[:-1]) if get_score(row, secret) == score]


def guess(history):
    return fitting(tuple(history))[0]
