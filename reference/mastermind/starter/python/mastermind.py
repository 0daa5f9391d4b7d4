"""Mastermind. A row is a string of four letters from COLOURS, such as "BRAA"."""

COLOURS = "BWRGAY"
PEGS = 4


def create() -> str:
    """Return a random row."""
    raise NotImplementedError("create is not written yet")


def get_score(guess: str, secret: str) -> tuple[int, int]:
    """Return the black pins and the white pins that the guess earns."""
    raise NotImplementedError("get_score is not written yet")


def guess(history: list[tuple[str, tuple[int, int]]]) -> str:
    """Return the next row to play. `history` holds this game's rows and their scores, oldest first."""
    raise NotImplementedError("guess is not written yet")
