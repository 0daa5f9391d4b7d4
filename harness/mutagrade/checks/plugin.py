"""The fixtures of checks."""

import random
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pytest

from mutagrade.checks.differential import Compare
from mutagrade.checks.outcomes import Feedback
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
