"""Mastermind: random rows, scores, and Knuth's minimax player."""

import random
from functools import cache
from itertools import product

COLOURS = "BWRGAY"
PEGS = 4

# Knuth's 1122, with the colours numbered in the order of COLOURS.
_OPENING = "BBWW"


def create() -> str:
    """A row in which each peg is drawn fairly, whatever the others are."""
    pegs = [_random_colour() for _ in range(PEGS)]
    return "".join(pegs)


def _random_colour() -> str:
    return random.choice(COLOURS)


def get_score(guess: str, secret: str) -> tuple[int, int]:
    """The black pins and the white pins that a guess earns."""
    black = _in_place(guess, secret)
    shared = sum(_pairs(guess.count(colour), secret.count(colour)) for colour in COLOURS)
    white = shared - black
    return black, white


def _in_place(guess: str, secret: str) -> int:
    return sum(guess[place] == secret[place] for place in range(PEGS))


def _pairs(in_guess: int, in_secret: int) -> int:
    """The pins that one colour earns: a peg of either row counts at most once."""
    return min(in_guess, in_secret)


def guess(history: list[tuple[str, tuple[int, int]]]) -> str:
    """The next row to play, given this game's guesses and their scores."""
    if not history:
        return _OPENING
    possible = _every_row()
    for row, (black, white) in history:
        possible &= _secrets_by_score(row).get((black, white), 0)
    if not possible:
        raise ValueError("no secret fits these scores")
    return _minimax(possible)


@cache
def _minimax(possible: int) -> str:
    """The row whose worst score leaves the fewest secrets. Ties go to a possible one, then to the lowest."""
    rows = _rows()
    best, fewest = _OPENING, len(rows)
    for index in sorted(range(len(rows)), key=lambda index: not possible >> index & 1):
        groups = _secrets_by_score(rows[index]).values()
        worst = max([(possible & group).bit_count() for group in groups])
        if worst < fewest:
            best, fewest = rows[index], worst
        if fewest == 1:
            break
    return best


# Below, a set of rows is an integer whose bit n stands for _rows()[n]. One `&` then does the work of
# 1,296 calls of get_score, and a first game takes milliseconds instead of seconds.


@cache
def _rows() -> tuple[str, ...]:
    return tuple("".join(pegs) for pegs in product(COLOURS, repeat=PEGS))


def _every_row() -> int:
    return (1 << len(_rows())) - 1


@cache
def _secrets_by_score(row: str) -> dict[tuple[int, int], int]:
    """For each score, the secrets against which the row earns it."""
    by_shared = _secrets_by_shared("".join(sorted(row)))
    return {
        (black, shared - black): secrets
        for black, placed in enumerate(_secrets_by_black(row))
        for shared in range(black, PEGS + 1)
        if (secrets := placed & by_shared[shared])
    }


@cache
def _secrets_by_black(pegs: str) -> list[int]:
    """Item n holds the secrets that have n of these leading pegs in place."""
    if not pegs:
        return [_every_row()]
    return _tally(_secrets_by_black(pegs[:-1]), _having(pegs[-1], len(pegs) - 1))


@cache
def _secrets_by_shared(pegs: str) -> list[int]:
    """Item n holds the secrets that have n of these pegs in any place."""
    if not pegs:
        return [_every_row()]
    return _tally(_secrets_by_shared(pegs[:-1]), _having_at_least(pegs[-1], pegs.count(pegs[-1])))


def _tally(by_count: list[int], hits: int) -> list[int]:
    """Move the rows in `hits` up by one count."""
    return [same & ~hits | lower & hits for same, lower in zip([*by_count, 0], [0, *by_count], strict=True)]


@cache
def _having(colour: str, place: int) -> int:
    return sum(1 << index for index, row in enumerate(_rows()) if row[place] == colour)


@cache
def _having_at_least(colour: str, times: int) -> int:
    return sum(_secrets_by_black(colour * PEGS)[times:])
