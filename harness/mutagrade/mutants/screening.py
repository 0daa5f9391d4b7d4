"""Run the checks, or an instructor's suite, on one candidate after another, as cheaply as can be."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from mutagrade.checks.collection import Check
from mutagrade.course.model import Assignment
from mutagrade.course.parts import ImplementationPart, SuitePart
from mutagrade.errors import CourseError, Stopped, UsageError
from mutagrade.grading.grader import Grader
from mutagrade.languages.registry import LANGUAGES
from mutagrade.mutants.candidates import Candidate, candidates
from mutagrade.mutants.judges import SLACK, Bench, Finding, Variant
from mutagrade.mutants.languages import mutator_for
from mutagrade.results import Result, Verdict

_SHORT_LIMITS = (0.25, 1, 4, math.inf)
# How often the loops of one file may turn in one run. The last is as good as no bound.
_TURNS = (10**4, 10**6, 10**8, 10**16)
_SLACK_IN_TURNS = 30

# A part's id, and one of its checks. None stands for the whole of a shared suite.
_Unit = tuple[str, Check | None]


@dataclass(frozen=True, kw_only=True)
class Screening:
    """What the checks made of one version. Failures are keyed by `part/check`, or `part/test` in a suite."""

    failures: Mapping[str, Result]
    # The failures that an exception out of the code caused. In the rest, an assertion failed.
    raised: frozenset[str] = frozenset()
    # It compiles and loads.
    loads: bool = True
    # It ran into a limit on time, memory or output.
    hangs: bool = False
    # The message of a check that broke on it, which is no evidence either way.
    broke: str = ""

    @property
    def survives(self) -> bool:
        return self.loads and not self.failures


class Screen:
    """Judges versions of the reference in one language, by default the first of `mutable_languages`.

    It remembers which checks have failed where, and tries those first. Its processes end with the grader's.
    It takes turns on those of `warm`, a screen of the same parts, as when only a suite's text differs.
    """

    def __init__(self, grader: Grader, language: str | None = None, *, warm: "Screen | None" = None) -> None:
        assignment = grader.assignment
        if fault := unscreenable(assignment, language):
            raise UsageError(f"{assignment.name}: {fault}")
        self.language = language or mutable_languages(assignment)[0]
        mutator = mutator_for(self.language)
        assert mutator is not None
        self._mutator = mutator
        self._assignment = assignment
        self._reference = assignment.sources(self.language)
        self._bench: Bench = Bench(grader, self.language, warm._bench if warm else None)
        self._units: list[_Unit] = [(check.marking.part, check) for check in grader.checks]
        self._units += [(part.id, None) for part in assignment.parts_of(SuitePart)]
        self._catches: defaultdict[object, Counter[int]] = defaultdict(Counter)
        self._turns = 0
        if not self._calibrate():
            raise CourseError(
                f"{assignment.folder / self.language}: fails the checks. Run `mutagrade verify` first."
            )

    @property
    def tests(self) -> list[str]:
        """Every key that `Screening.failures` can have."""
        return [
            f"{part}/{name}"
            for part, check in self._units
            for name in ([check.id] if check else self._bench.suites[part].tests)
        ]

    def candidates(self) -> list[Candidate]:
        """The changes to the files that students write, and to the helpers that those use."""
        marked = {
            origin
            for part in self._assignment.parts_of(ImplementationPart)
            for origin in self._bench.projects[part.id].origins.values()
            if PurePosixPath(origin).name not in part.languages[self.language].provide
        }
        paths = sorted(marked & self._reference.keys())
        return [
            each
            for path in paths
            if path.endswith(LANGUAGES[self.language].syntax.suffix)
            for each in candidates(self.language, path, self._reference[path])
        ]

    def judge(self, candidate: Candidate, *, enough: float) -> Screening:
        """Run the checks until `enough` of them have failed. With `math.inf`, every failure is found."""
        path = candidate.path
        local = self._mutator.stays_in_file(self._reference[path], candidate.source)
        variant = Variant(self._bounded({path: candidate.source}), local)
        return self._screen(variant, enough, [(path, candidate.line), (path, candidate.function), path])

    def run(self, sources: Mapping[str, str], *, enough: float = 1) -> Screening:
        """The same for any version of the reference's files, which may add some."""
        changed = self._bounded(
            {path: text for path, text in sources.items() if text != self._reference.get(path)}
        )
        added = {path: text for path, text in changed.items() if path not in self._reference}
        return self._screen(Variant(changed, added=added), enough, ())

    def _screen(self, variant: Variant, enough: float, places: Sequence[object]) -> Screening:
        """`places` run from the nearest to the widest."""
        order = sorted(range(len(self._units)), key=lambda n: [-self._catches[place][n] for place in places])
        failures: dict[str, Result] = {}
        raised = set()
        broke = ""
        try:
            for number, (result, by_exception) in self._findings(variant, order, stop=enough == 1):
                if result.verdict is Verdict.ERROR:
                    broke = result.message
                elif result.verdict is not Verdict.PASSED:
                    key = f"{self._units[number][0]}/{result.id}"
                    failures[key] = result
                    if by_exception:
                        raised.add(key)
                    if result.verdict in (Verdict.TIMEOUT, Verdict.OVER_LIMIT):
                        return Screening(failures=failures, raised=frozenset(raised), hangs=True)
                    for place in places:
                        self._catches[place][number] += 1
                    if len(failures) >= enough:
                        break
        except Stopped:
            return Screening(failures={}, loads=False)
        return Screening(failures=failures, raised=frozenset(raised), broke=broke)

    def _findings(self, variant: Variant, order: list[int], *, stop: bool) -> Iterator[tuple[int, Finding]]:
        for number in order:
            part, check = self._units[number]
            if check:
                yield number, self._bench.checks[part].finding(variant, check)
            else:
                yield from ((number, each) for each in self._bench.suites[part].findings(variant, stop=stop))

    def _calibrate(self) -> bool:
        """Find short limits in which the reference passes, and allow others some times as much."""
        limits, bounds = list(_SHORT_LIMITS), list(_TURNS)
        while limits and bounds:
            self._limit(limits[0], bounds[0])
            outcome = self.run(self._reference)
            if outcome.survives and not outcome.broke:
                self._limit(SLACK * limits[0], _SLACK_IN_TURNS * bounds[0])
                for suite in self._bench.suites.values():
                    suite.hurry()
                return True
            # A check may have hidden the cause, and then both are raised.
            verdicts = {result.verdict for result in outcome.failures.values()}
            if Verdict.TIMEOUT not in verdicts:
                bounds.pop(0)
            if Verdict.OVER_LIMIT not in verdicts:
                limits.pop(0)
        return False

    def _limit(self, seconds: float, turns: int) -> None:
        self._turns = turns
        self._bench.prepare(self._bounded(self._reference), seconds)

    def _bounded(self, files: Mapping[str, str]) -> dict[str, str]:
        suffix = LANGUAGES[self.language].syntax.suffix
        return {
            path: self._mutator.bounded(path, text, self._turns) if path.endswith(suffix) else text
            for path, text in files.items()
        }


def mutable_languages(assignment: Assignment) -> list[str]:
    """The assignment's languages in which mutants can be generated, in the registry's order."""
    return [name for name in LANGUAGES if name in assignment.languages and mutator_for(name)]


def unscreenable(assignment: Assignment, language: str | None = None) -> str:
    """Why no candidates can be made for this assignment, or in this language of it, if none can."""
    able = mutable_languages(assignment)
    if not able or (language and language not in able):
        return f"there is no {f'{language.title()} ' if language else ''}reference to generate mutants from."
    if not assignment.parts_of(ImplementationPart):
        return "generated mutants are judged by the checks of an implementation part, and there is none."
    return ""
