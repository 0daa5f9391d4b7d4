"""Mark an implementation with the instructor's own suite, which runs in the student's process."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any

from mutagrade.course.parts import Limits, SuitePart
from mutagrade.errors import Stopped
from mutagrade.grading.grader import Grader
from mutagrade.grading.hangs import HangBudget
from mutagrade.grading.runs.time_limits import Patience, paced
from mutagrade.grading.runs.trials import Trial, nothing_ran
from mutagrade.grading.scoring import scored, stopped
from mutagrade.grading.suites.catalogue import SuiteTest
from mutagrade.grading.suites.files import with_suite
from mutagrade.grading.suites.partial_runs import Sieve
from mutagrade.grading.suites.reference import on_reference, suite_tests
from mutagrade.grading.workbench import Workbench
from mutagrade.intake.model import Selection
from mutagrade.kinds.base import MARKED_LATER
from mutagrade.kinds.implementation import ImplementationKind
from mutagrade.languages.project import Project
from mutagrade.languages.protocol import RunOptions
from mutagrade.languages.session import Session
from mutagrade.results import PartReport, Result, Verdict, tidy


class Suite(ImplementationKind[SuitePart]):
    part_type = SuitePart
    unit = "test"

    def takes(self, table: Mapping[str, Any]) -> bool:
        return super().takes(table) and bool(table.get("shared_process"))

    def refusal(self, key: str) -> str:
        if key == "cases":
            return "does not go with shared_process = true or program = false"
        return super().refusal(key)

    def mark_code(self, workbench: Workbench, part: SuitePart, selection: Selection) -> PartReport:
        return grade_shared_suite(workbench, part, selection.project)

    def why_withheld(self, grader: Grader, part: SuitePart, *, practice: bool) -> str:
        if not part.kit:
            return f"This part is marked by a test suite that is not in the kit. {MARKED_LATER}"
        suites = (suite_tests(grader, part.id, language) for language in part.languages)
        if not all(any(test.weight and not test.hidden for test in tests) for tests in suites):
            return f"All of this part's marks come from hidden tests. {MARKED_LATER}"
        return ""

    def kit_advice(self, part: SuitePart) -> str:
        return (
            ""
            if part.kit
            else "Set kit = true in the part if students may have the tests that are not hidden"
        )


def grade_shared_suite(workbench: Workbench, part: SuitePart, project: Project) -> PartReport:
    """Each test that passes on the reference earns its weight only by being reported as passed."""
    grader = workbench.grader
    tests = suite_tests(grader, part.id, project.language)
    reference = on_reference(grader, part.id, project.language)
    sieve = Sieve(grader, with_suite(project, grader.assignment, part))
    # What the suite or the reference does to the framework is no fault in a student.
    options = RunOptions(guard=tuple(reference.tampering), processes=part.limits.processes > 0)
    with closing(grader.session(sieve.build(), part.limits)) as session:
        runs = _Runs(session, sieve, options, part.limits, reference.seconds)
        whole = runs.run()
        cut_short = whole.accident or any(error.is_accident for error in whole.errors)
        if cut_short or whole.passed or whole.failed or sieve.has_cut:
            report = scored(part, list(runs.results(tests, whole)))
        else:
            stop = nothing_ran(whole)
            report = stopped(part, stop.verdict, stop.message)
    # Only a report with hidden results has its output withheld from the student.
    is_secret = not report.results and any(test.hidden for test in tests)
    all_passed = report.results and all(result.verdict is Verdict.PASSED for result in report.results)
    return replace(
        report,
        output="" if all_passed or is_secret else whole.output,
        warnings=(*whole.warnings, *(f"Your code {deed}. That earns nothing." for deed in runs.tampering)),
        review=tuple(f"The code {deed}, which can make tests pass falsely." for deed in runs.tampering),
    )


class _Runs:
    """The runs of one build of a suite."""

    def __init__(
        self, session: Session, sieve: Sieve, options: RunOptions, limits: Limits, pace: float
    ) -> None:
        self._session, self._sieve = session, sieve
        self._patience, self._options = Patience(session), options
        self._seconds = paced(limits, pace)
        self._hangs = HangBudget(limits)
        # What the code did to the framework in any of them.
        self.tampering: list[str] = []

    def run(self, only: str | None = None) -> Trial:
        options = replace(self._options, only=only)
        trial = self._sieve.run(self._session, lambda: self._patience.run(options, seconds=self._seconds))
        self.tampering += [deed for deed in trial.tampering if deed not in self.tampering]
        return trial

    def results(self, tests: Sequence[SuiteTest], whole: Trial) -> Iterator[Result]:
        """A test that the whole run left without an outcome is run alone, so a hang costs only itself."""
        for test in tests:
            if missing := self._missing(test):
                yield missing
            elif test.id in whole.passed or test.id in whole.failed:
                yield _judged(test, whole)
            elif self._hangs.is_spent:
                yield result_of(test, Verdict.SKIPPED, self._hangs.excuse)
            else:
                result = _judged(test, self.run(test.selector))
                if result.verdict is Verdict.TIMEOUT:
                    self._hangs.note_hang()
                yield self._missing(test) or result

    def _missing(self, test: SuiteTest) -> Result | None:
        reason = self._sieve.reason(test)
        return result_of(test, Verdict.MISSING, reason) if reason else None


def result_of(test: SuiteTest, verdict: Verdict, message: str = "", *, credit: float = 0) -> Result:
    return Result(
        id=test.id,
        kind="test",
        name=test.name,
        verdict=verdict,
        weight=test.weight,
        credit=credit,
        message=message,
        hidden=test.hidden,
    )


def _judged(test: SuiteTest, trial: Trial) -> Result:
    reason = (test.failure or trial.failed[test.id]) if test.id in trial.failed else ""
    if test.out_of and test.id in trial.scores:
        # As in its own runner, the score that a test has set stands even if the test then fails.
        score = min(max(trial.scores[test.id], 0), test.out_of)
        if score < test.out_of:
            message = f"It scored {tidy(score)} of {tidy(test.out_of)}. {reason}".strip()
            verdict = Verdict.PARTIAL if score else Verdict.FAILED
            return result_of(test, verdict, message, credit=score / test.out_of)
        return result_of(test, Verdict.PASSED, credit=1)
    if test.id in trial.passed:
        return result_of(test, Verdict.PASSED, credit=1)
    if test.id in trial.failed:
        return result_of(test, Verdict.FAILED, reason)
    stop = trial.accident or Stopped(Verdict.FAILED, "This test did not run to its end.")
    if trial.errors:
        stop = next((error for error in trial.errors if error.is_accident), trial.errors[0]).stop()
    return result_of(test, stop.verdict, stop.message)
