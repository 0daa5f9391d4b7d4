"""Only the first task is done."""

import random


def create():
    return "".join(random.choice("BWRGAY") for _ in range(4))


def get_score(guess, secret):
    raise NotImplementedError("get_score is not written yet")


def guess(history):
    raise NotImplementedError("guess is not written yet")
