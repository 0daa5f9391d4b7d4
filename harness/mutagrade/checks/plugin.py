"""The fixtures of checks."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pytest

from mutagrade.checks.differential import Compare
from mutagrade.checks.outcomes import EXACT_TYPES, Feedback
from mutagrade.checks.proxy import Code


@dataclass(frozen=True, kw_only=True)
class Bench:
    """All that one check of one submission can ask for."""

    student: Code
    reference: Code
    compare: Compare
    seed: str
    settings: Mapping[str, Any]
    feedback: Feedback

    def __post_init__(self) -> None:
        for code in (self.student, self.reference):
            code._exact_types = self.compare._exact_types


class Fixtures:
    """A pytest plug-in that hands out the current bench."""

    bench: Bench

    @pytest.fixture
    def student(self) -> Iterator[Code]:
        token = EXACT_TYPES.set(self.bench.student._exact_types)
        yield self.bench.student
        EXACT_TYPES.reset(token)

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
