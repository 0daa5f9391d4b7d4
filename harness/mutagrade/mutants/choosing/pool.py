"""Screen faulty versions, and keep those that a test must assert something to catch."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

from mutagrade.grading.grader import Grader
from mutagrade.grading.model_tests import model_tests
from mutagrade.languages.registry import LANGUAGES
from mutagrade.mutants.candidates import Candidate
from mutagrade.mutants.choosing.choice import Find
from mutagrade.mutants.choosing.public_calls import PublicCalls
from mutagrade.mutants.screening import Screen, Screening
from mutagrade.mutants.survivors import Tally
from mutagrade.results import Verdict
from mutagrade.storage import digest
from mutagrade.text import decode

# So many of the hardest versions of each function are kept for each bug that is wanted.
_DEPTH = 3
# Tests that may depend on chance must catch a bug this many more times.
_VARIED_REPEATS = 3
_ADDRESS = re.compile(r"0x[0-9a-f]{6,}|@[0-9a-f]{5,}")


@dataclass(frozen=True)
class Evidence:
    """How a find failed, and its code before and after the change."""

    outcome: Screening
    change: tuple[str, str]


class Pool:
    """The finds so far, and the counts of what was left out."""

    def __init__(self, grader: Grader, screen: Screen, wanted: int) -> None:
        self.calls = PublicCalls(grader, screen.language)
        self.tally = Tally()
        self.merged = 0
        self.crashing = 0
        self.evidence: dict[Find, Evidence] = {}
        self.candidates: dict[Find, Candidate] = {}
        suites = model_tests(grader.assignment, screen.language)
        texts = map(decode, suites.files.values()) if suites else ()
        self._repeats = _VARIED_REPEATS if any(map(LANGUAGES[screen.language].may_vary, texts)) else 1
        # The existing bugs that fail a test with no assertion.
        self.raising: set[Find] = set()
        self._screen = screen
        self._depth = _DEPTH * wanted
        self._behaviours: set[frozenset[str]] = set()
        self._sizes: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        self._trusted: dict[Find, bool] = {}

    def add_existing_bug(self, name: str, sources: Mapping[str, str]) -> Find:
        """Run the tests on a bug that the course has, and record which fail."""
        function, change = self.calls.changed_function(sources)
        find = self._find(name, function, Evidence(self._screen.run(sources, enough=math.inf), change))
        self._behaviours.add(find.behaviour)
        outcome = self.evidence[find].outcome
        if outcome.raised or (outcome.failures and self._screen.fails_without_assertions(sources)):
            self.raising.add(find)
        return find

    def consider(self, candidate: Candidate) -> None:
        sizes = self._sizes[candidate.path, candidate.function]
        # Once a candidate has failed more checks than any on a full list, the rest need not run.
        enough = sorted(sizes)[self._depth - 1] + 1 if len(sizes) >= self._depth else math.inf
        outcome = self._screen.judge(candidate, enough=enough)
        self.tally.add(candidate, outcome)
        if outcome.hangs or outcome.broke or not outcome.failures:
            return
        if outcome.raised or any(result.verdict is Verdict.CRASHED for result in outcome.failures.values()):
            self.crashing += 1
        elif len(outcome.failures) < enough:
            find = self._find(
                candidate.id, candidate.function, Evidence(outcome, (candidate.before, candidate.after))
            )
            self.candidates[find] = candidate
            if find.behaviour in self._behaviours:
                self.merged += 1
            else:
                self._behaviours.add(find.behaviour)
                sizes.append(len(find.tests))

    def is_sound(self, find: Find) -> bool:
        """Whether further runs fail the same tests, and the suite without its assertions fails none.

        A test stops at its first failed assertion, so only the bare suite shows a crash that comes later.
        """
        if find not in self._trusted:
            candidate = self.candidates[find]
            repeats = (self._screen.judge(candidate, enough=math.inf) for _ in range(self._repeats))
            is_steady = all(again.failures.keys() == find.tests for again in repeats)
            self._trusted[find] = is_steady and not self._screen.fails_without_assertions(candidate)
        return self._trusted[find]

    def _find(self, name: str, function: str, evidence: Evidence) -> Find:
        failures = sorted(evidence.outcome.failures.items())
        methods = (self.calls.methods(function, self.calls.case(*each))[0] for each in failures)
        find = Find(
            id=name,
            method=next(filter(None, methods), ""),
            function=function,
            tests=frozenset(evidence.outcome.failures),
            behaviour=frozenset(
                repr(
                    (key, example.calls, example.actual)
                    if (example := result.counterexample)
                    else (key, _ADDRESS.sub("", result.message))
                )
                for key, result in failures
            ),
        )
        self.evidence[find] = evidence
        return find


def sample(candidates: Sequence[Candidate], most: int) -> list[Candidate]:
    """The same `most` each time, taken from each function in turn."""
    by_function = defaultdict(list)
    for candidate in sorted(candidates, key=lambda candidate: digest(candidate.id)):
        by_function[candidate.path, candidate.function].append(candidate)
    kept = [each.id for each in chain(*zip_longest(*by_function.values())) if each][:most]
    return [candidate for candidate in candidates if candidate.id in kept]
