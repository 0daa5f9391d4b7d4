"""The marker and the fixtures of checks."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pytest

from mutagrade.checks.differential import Compare
from mutagrade.checks.outcomes import Feedback
from mutagrade.checks.proxy import Code

MARKER = "mutagrade_check"


@dataclass(frozen=True)
class Marking:
    """The arguments of `check`."""

    part: str
    weight: float
    hidden: bool
    penalty: float
    needs: tuple[str, ...]


def check(
    part: str, *, weight: float = 1, hidden: bool = False, penalty: float = 0, needs: Sequence[str] = ()
) -> pytest.MarkDecorator:
    """Mark a test as a check of one part."""
    if weight < 0 or penalty < 0:
        raise ValueError("a check's weight and penalty cannot be negative")
    names = (needs,) if isinstance(needs, str) else tuple(needs)
    marking = Marking(part, 0 if penalty else weight, hidden, penalty, names)
    # pytest.mark would warn of an unknown marker wherever this file is imported outside the harness.
    return pytest.MarkDecorator(pytest.Mark(MARKER, (marking,), {}, _ispytest=True), _ispytest=True)


@dataclass(frozen=True, kw_only=True)
class Bench:
    """All that one check of one submission can ask for."""

    student: Code
    reference: Code
    compare: Compare
    seed: str
    settings: Mapping[str, Any]
    feedback: Feedback


class Fixtures:
    """A pytest plug-in that hands out the current bench."""

    bench: Bench

    @pytest.fixture
    def student(self) -> Code:
        return self.bench.student

    @pytest.fixture
    def reference(self) -> Code:
        return self.bench.reference

    @pytest.fixture
    def compare(self) -> Compare:
        return self.bench.compare

    @pytest.fixture
    def rng(self) -> random.Random:
        return random.Random(self.bench.seed)

    @pytest.fixture
    def settings(self) -> Mapping[str, Any]:
        return self.bench.settings

    @pytest.fixture
    def feedback(self) -> Feedback:
        return self.bench.feedback
