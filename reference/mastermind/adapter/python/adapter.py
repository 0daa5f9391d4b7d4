"""Batches of calls, and the tuples that JSON cannot carry."""

from importlib import import_module
from typing import Any


def create_rows(count: int) -> list[object]:
    create = import_module("mastermind").create
    return [create() for _ in range(count)]


def score_twice(guess: str, secret: str) -> list[object]:
    return [import_module("mastermind").get_score(guess, secret) for _ in range(2)]


def score_rows(rows: list[str], secret: str) -> list[object]:
    return [import_module("mastermind").get_score(row, secret) for row in rows]


def guess(history: list[Any]) -> object:
    """Solvers compare scores with tuples and use them as keys, so lists would not do."""
    return import_module("mastermind").guess([(row, tuple(score)) for row, score in history])
