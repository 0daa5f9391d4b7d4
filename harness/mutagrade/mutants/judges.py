"""Run an assignment's checks and suites on many versions of its reference, in processes that they share.

A version is built and run as marking builds and runs it. Only the course's own code ever shares a process.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from mutagrade.checks.collection import Check
from mutagrade.checks.sides import Running
from mutagrade.course.model import Mutant
from mutagrade.course.parts import ImplementationPart, Limits, SuitePart
from mutagrade.errors import Stopped
from mutagrade.grading.grader import Grader, remembered
from mutagrade.grading.versions import edited_build, for_part, version_build, version_project
from mutagrade.grading.workbench import Workbench
from mutagrade.kinds.checks.marking import CheckMarker
from mutagrade.mutants.suite_judges import Built, Finding, SuiteJudge, suite_judge
from mutagrade.results import Result, Verdict


class Judges:
    """The implementation parts and the model tests of one assignment, in one language.

    Its processes end with the grader's.
    """

    def __init__(self, grader: Grader, language: str, *, for_students: bool = False) -> None:
        """`for_students` is as in `suite_judge`."""
        self._grader, self._language = grader, language
        self._workbench = Workbench(grader, seed=0)
        self._parts = {part.id: part for part in grader.assignment.with_model(ImplementationPart)}
        self._seconds = float("inf")
        # Parts that load the same files under the same limits take turns on one process.
        self._processes: dict[tuple[tuple[str, ...], Limits, bool], tuple[Built | None, Running]] = {}
        self.suites: dict[str, SuiteJudge] = {
            part.id: suite_judge(grader, part, language, for_students=for_students)
            for part in grader.assignment.with_model(SuitePart)
        }

    def hurry(self, seconds: float) -> None:
        """Give each call of a check this long at most."""
        self._seconds = seconds

    def results(
        self, version: Built, *, explain: bool = False
    ) -> Iterator[tuple[ImplementationPart, Result]]:
        """Every result, as it comes. `explain` shrinks and draws."""
        for part in self._parts.values():
            try:
                if part.id in self.suites:
                    yield from ((part, each.result) for each in self.suites[part.id].findings(version))
                else:
                    marker = CheckMarker(self._workbench, part, self._running(version, part), explain=explain)
                    checks = (check for check in self._grader.checks if check.marking.part == part.id)
                    yield from ((part, marker.mark(check)) for check in checks)
            except Stopped as stop:
                yield part, _unloaded(stop)

    def finding(self, version: Built, check: Check) -> Finding:
        """One check, whatever became of those that it needs. Raises Stopped if the version does not load."""
        part = self._parts[check.marking.part]
        result = CheckMarker(self._workbench, part, self._running(version, part), explain=False).mark(check)
        return Finding(
            result, result.verdict is Verdict.CRASHED or result.message.startswith("Your code raised")
        )

    def _running(self, version: Built, part: ImplementationPart) -> Running:
        key = part.languages[self._language].files, part.limits, part.program
        loaded, code = self._processes.get(key, (None, None))
        if code is None or loaded is not version:
            build = for_part(version.build, self._grader, part.id)
            session = (
                code.session if code else self._grader.session(build, part.limits, role=f"judge {hash(key)}")
            )
            seconds = min(self._seconds, part.limits.seconds)
            is_hurried = self._seconds < float("inf")
            session.limits = (
                replace(part.limits, seconds=seconds, hang_budget=seconds) if is_hurried else part.limits
            )
            session.use(build)
            code = Running(session)
            self._processes[key] = None, code
            if not part.program:
                code.load()
            self._processes[key] = version, code
        return code


@remembered
def _judges(grader: Grader, language: str) -> Judges:
    return Judges(grader, language)


def mutant_results(
    grader: Grader, language: str, mutant: Mutant, *, explain: bool = False
) -> Iterator[tuple[ImplementationPart, Result]]:
    """Each result on one of the course's mutants. Raises CourseError if it does not build."""
    version = Built(version_build(grader, language, mutant), grader.assignment.sources(language, mutant))
    return _judges(grader, language).results(version, explain=explain)


def edited_results(
    grader: Grader, language: str, sources: Mapping[str, str]
) -> Iterator[tuple[ImplementationPart, Result]]:
    """Each result on the reference with these files. Raises Stopped if it does not build."""
    build = edited_build(grader, version_project(grader.assignment, language), sources)
    return _judges(grader, language).results(Built(build, sources))


def _unloaded(stop: Stopped) -> Result:
    return Result(id="", kind="check", name="The code loads", verdict=stop.verdict, message=stop.message)
