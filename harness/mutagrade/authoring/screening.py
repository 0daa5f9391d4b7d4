"""Run the checks on one candidate after another, as cheaply as can be."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from mutagrade.authoring.candidates import Candidate, candidates
from mutagrade.authoring.probing import as_submission, suite_results
from mutagrade.checks.collection import Check
from mutagrade.course.model import Assignment
from mutagrade.course.parts import (
    ImplementationPart,
    SuitePart,
)
from mutagrade.errors import CourseError, Stopped, UsageError
from mutagrade.grading.grader import Grader
from mutagrade.grading.parts.checks import CheckMarker
from mutagrade.grading.workbench import Workbench
from mutagrade.intake.select import select
from mutagrade.languages.registry import LANGUAGES
from mutagrade.results import Result, Verdict

# A candidate may take this many times a limit within which the reference passes.
_SLACK = 4
_SHORT_LIMITS = (0.25, 1, 4, float("inf"))

# A part's id, and one of its checks. None stands for the whole of a shared suite.
_Unit = tuple[str, Check | None]


@dataclass(frozen=True, kw_only=True)
class Screening:
    """What the checks made of one version. Failures are keyed by `part/check`."""

    failures: Mapping[str, Result]
    loads: bool = True
    # It ran into a limit on time, memory or output.
    hangs: bool = False
    # The message of a check that broke on it, which is no evidence either way.
    broke: str = ""

    @property
    def survives(self) -> bool:
        return self.loads and not self.failures


class Screen:
    """Remembers which checks have failed where, and tries those first."""

    def __init__(self, grader: Grader) -> None:
        assignment = grader.assignment
        parts = assignment.parts_of(ImplementationPart)
        if fault := unscreenable(assignment):
            raise UsageError(f"{assignment.name}: {fault}")
        self._grader = grader
        self.language = mutable_languages(assignment)[0]
        self._reference = assignment.sources(self.language)
        submission = as_submission("reference", self._reference)
        self._projects = {part.id: select(submission, assignment, part).project for part in parts}
        self._units: list[_Unit] = [(check.marking.part, check) for check in grader.checks]
        self._units += [(part.id, None) for part in parts if isinstance(part, SuitePart)]
        self._catches: defaultdict[object, Counter[int]] = defaultdict(Counter)
        for seconds in _SHORT_LIMITS:
            self._parts = {part.id: _hurried(part, seconds) for part in parts}
            outcome = self.run(self._reference)
            if outcome.survives and not outcome.broke:
                self._parts = {part.id: _hurried(part, _SLACK * seconds) for part in parts}
                return
        raise CourseError(
            f"{assignment.folder / self.language}: fails the checks. Run `mutagrade verify` first."
        )

    def candidates(self) -> list[Candidate]:
        """The changes to the files that students write, and to the helpers that those use."""
        marked = {
            origin
            for part in self._parts.values()
            for origin in self._projects[part.id].origins.values()
            if not any(f"/./{origin}".endswith(f"/{name}") for name in part.languages[self.language].provide)
        }
        paths = sorted(marked & self._reference.keys())
        return [
            each
            for path in paths
            if path.endswith(LANGUAGES[self.language].syntax.suffix)
            for each in candidates(self.language, path, self._reference[path])
        ]

    def judge(self, candidate: Candidate, *, enough: float) -> Screening:
        """Run the checks until `enough` of them have failed."""
        places = (candidate.path, candidate.line), (candidate.path, candidate.function), candidate.path
        return self.run({**self._reference, candidate.path: candidate.source}, enough=enough, places=places)

    def run(
        self, sources: Mapping[str, str], *, enough: float = 1, places: Sequence[object] = ()
    ) -> Screening:
        """The same for any version of the reference. `places` run from the nearest to the widest."""
        order = sorted(range(len(self._units)), key=lambda n: [-self._catches[place][n] for place in places])
        failures: dict[str, Result] = {}
        broke = ""
        try:
            for number, result in self._results(sources, order):
                if result.verdict is Verdict.ERROR:
                    broke = result.message
                elif result.verdict is not Verdict.PASSED:
                    failures[f"{self._units[number][0]}/{result.id}"] = result
                    if result.verdict in (Verdict.TIMEOUT, Verdict.OVER_LIMIT):
                        return Screening(failures=failures, hangs=True)
                    for place in places:
                        self._catches[place][number] += 1
                    if len(failures) >= enough:
                        break
        except Stopped:
            return Screening(failures={}, loads=False)
        return Screening(failures=failures, broke=broke)

    def _results(self, sources: Mapping[str, str], order: list[int]) -> Iterator[tuple[int, Result]]:
        changed = {path: text for path, text in sources.items() if text != self._reference[path]}
        with closing(Workbench(self._grader, seed=0)) as workbench:
            for number in order:
                part_id, check = self._units[number]
                part, project = self._parts[part_id], self._projects[part_id]
                edited = {
                    path: changed[origin] for path, origin in project.origins.items() if origin in changed
                }
                project = replace(project, sources={**project.sources, **edited})
                if check is None:
                    assert isinstance(part, SuitePart)
                    yield from ((number, result) for result in suite_results(workbench, part, project))
                else:
                    # A marker for each check skips none, so that the order changes no result.
                    marker = CheckMarker(workbench, part, workbench.running(project, part), explain=False)
                    yield number, marker.mark(check)


def mutable_languages(assignment: Assignment) -> list[str]:
    """The assignment's languages in which mutants can be generated."""
    return [language for language in assignment.languages if LANGUAGES[language].mutator()]


def unscreenable(assignment: Assignment) -> str:
    """Why no candidates can be made for this assignment, if none can."""
    if not mutable_languages(assignment):
        able = " or ".join(name.title() for name, language in LANGUAGES.items() if language.mutator())
        return f"mutants are generated from a {able} reference, and there is none."
    if not assignment.parts_of(ImplementationPart):
        return "generated mutants are judged by the checks of an implementation part, and there is none."
    return ""


def _hurried(part: ImplementationPart, seconds: float) -> ImplementationPart:
    seconds = min(seconds, part.limits.seconds)
    return replace(part, limits=replace(part.limits, seconds=seconds, hang_budget=seconds))
