"""Screen faulty versions, and keep those that a test must assert something to catch."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, zip_longest

from mutagrade.course.parts import SuitePart
from mutagrade.errors import CourseError
from mutagrade.grading.grader import Grader
from mutagrade.languages.registry import LANGUAGES
from mutagrade.mutants.candidates import Candidate
from mutagrade.mutants.choosing.choice import Find
from mutagrade.mutants.choosing.public_calls import Outside
from mutagrade.mutants.languages import rewriter_for
from mutagrade.mutants.screening import Screen, Screening
from mutagrade.mutants.survivors import Tally
from mutagrade.results import Verdict
from mutagrade.storage import digest

# So many of the hardest versions of each function are kept for each bug that is wanted.
_DEPTH = 3


@dataclass(frozen=True)
class Evidence:
    """How a find failed, and its code before and after the change."""

    outcome: Screening
    change: tuple[str, str]


class Pool:
    """The finds so far, and the counts of what was left out."""

    def __init__(self, grader: Grader, screen: Screen, wanted: int) -> None:
        self.outside = Outside(grader, screen.language)
        self.tally = Tally()
        self.merged = 0
        self.crashing = 0
        self.evidence: dict[Find, Evidence] = {}
        self.candidates: dict[Find, Candidate] = {}
        self._grader = grader
        self._screen = screen
        self._depth = _DEPTH * wanted
        self._behaviours: set[frozenset[str]] = set()
        self._sizes: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        self._trusted: dict[Find, bool] = {}

    def know(self, name: str, sources: Mapping[str, str]) -> Find:
        """The find for a version that is a bug already, however it fails."""
        function, change = self.outside.changed_function(sources)
        find = self._find(name, function, Evidence(self._screen.run(sources, enough=math.inf), change))
        self._behaviours.add(find.behaviour)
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
        """Whether a second run fails the same tests, and the suite without its assertions fails none.

        A test stops at its first failed assertion, so only the bare suite shows a crash that comes later.
        """
        if find not in self._trusted:
            candidate = self.candidates[find]
            repeats = self._screen.judge(candidate, enough=math.inf).failures.keys() == find.tests
            self._trusted[find] = repeats and not (
                self._bare and self._bare.judge(candidate, enough=1).failures
            )
        return self._trusted[find]

    @cached_property
    def _bare(self) -> Screen | None:
        """A screen whose suites only call the code, if they can be made to."""
        assignment, language = self._grader.assignment, LANGUAGES[self._screen.language]
        parts = assignment.parts_of(SuitePart)
        paths = [path for part in parts for path in part.languages[language.name].suite]
        strip = rewriter_for(language.name).without_assertions
        try:
            texts = {
                path: strip(assignment.texts[path]) for path in paths if path.endswith(language.syntax.suffix)
            }
            bare = replace(
                assignment, texts={**assignment.texts, **texts}, digest=digest(assignment.digest, "bare")
            )
            return Screen(self._grader.sibling(bare), language.name, warm=self._screen) if texts else None
        except (ValueError, CourseError):
            return None

    def _find(self, name: str, function: str, evidence: Evidence) -> Find:
        failures = sorted(evidence.outcome.failures.items())
        methods = (self.outside.methods(function, self.outside.case(*each))[0] for each in failures)
        find = Find(
            id=name,
            method=next(filter(None, methods), ""),
            function=function,
            tests=frozenset(evidence.outcome.failures),
            behaviour=frozenset(
                repr(
                    (key, example.calls, example.actual)
                    if (example := result.counterexample)
                    else (key, result.message)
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
