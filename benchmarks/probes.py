"""The moves that generated tests try, each with the outcome that the handout demands."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

RULES = ("plain", "too_far", "backwards", "blocked", "hit", "off_the_board")
TESTS = 20


class Probe(NamedTuple):
    """One of `men` men moves from `start` to `end`, where `foes` men of the other colour stand."""

    rule: str
    black: bool
    start: int
    end: int
    men: int
    foes: int
    # The men left, the men at the end, whether the mover holds the end, and the men on the foes' bar.
    expected: str

    def arguments(self, language: str) -> str:
        text = f"{self.black}, {self.start}, {self.end}, {self.men}, {self.foes}"
        return text.lower() if language == "java" else text


def probes(rng: Random, rules: Sequence[str]) -> list[Probe]:
    """Twenty probes, which try each of the rules with both colours."""
    cases = [(rule, black) for rule in rules for black in (False, True)]
    cases += rng.choices(cases, k=TESTS - len(cases))
    return [_probe(rng, rule, black) for rule, black in rng.sample(cases, len(cases))]


def _probe(rng: Random, rule: str, black: bool) -> Probe:
    die, men = rng.randint(1, 6), rng.randint(2, 9)
    start = 24 - die if rule == "off_the_board" else rng.randint(7, 16)
    end = start + {"too_far": 7, "backwards": -die}.get(rule, die)
    foes = {"blocked": rng.randint(2, 5), "hit": 1}.get(rule, 0)
    expected = f"{men - 1} 1 1 {foes}" if rule in ("plain", "hit") else f"{men} {foes} 0 0"
    if black:
        start, end = 23 - start, 23 - end
    return Probe(rule, black, start, end, men, foes, expected)
