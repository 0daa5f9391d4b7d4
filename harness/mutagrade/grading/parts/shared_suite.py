"""Mark an implementation with the instructor's own suite, which runs in the student's process."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import replace

from mutagrade.course.parts import Limits, Part, SuitePart
from mutagrade.errors import CourseError, Stopped
from mutagrade.grading.grader import Grader, remembered
from mutagrade.grading.hangs import HangBudget
from mutagrade.grading.runs.patience import Patience, longest_run, paced
from mutagrade.grading.runs.trials import Trial, nothing_ran
from mutagrade.grading.scoring import scored, stopped
from mutagrade.grading.versions import version_project
from mutagrade.grading.workbench import Workbench
from mutagrade.languages.project import Project
from mutagrade.languages.protocol import RunOptions
from mutagrade.languages.session import Session
from mutagrade.results import PartReport, Result, Verdict


def grade_shared_suite(workbench: Workbench, part: SuitePart, project: Project) -> PartReport:
    """Each test that passes on the reference weighs 1, and earns it only by being reported as passed."""
    tests = suite_tests(workbench.grader, part.id, project.language)
    pace = _on_reference(workbench.grader, part.id, project.language).seconds
    with closing(_session(workbench.grader, part, project)) as session:
        patience = Patience(session)
        whole = patience.run(RunOptions(), seconds=paced(part.limits, pace))
        cut_short = whole.accident or any(error.is_accident for error in whole.errors)
        if not (cut_short or whole.passed or whole.failed):
            stop = nothing_ran(whole)
            return replace(stopped(part, stop.verdict, stop.message), output=whole.output)
        report = scored(part, list(_results(patience, part.limits, pace, tests, whole)))
    report = replace(report, warnings=whole.warnings)
    return report if report.verdict is Verdict.PASSED else replace(report, output=whole.output)


def _results(
    patience: Patience, limits: Limits, pace: float, tests: Mapping[str, str], whole: Trial
) -> Iterator[Result]:
    """A test that the whole run left without an outcome is run alone, so a hang costs only its own test."""
    hangs = HangBudget(limits)
    for name, selector in tests.items():
        result = Result(id=name, kind="test", name=name, verdict=Verdict.SKIPPED)
        if name in whole.passed or name in whole.failed:
            yield _judged(result, whole)
        elif hangs.is_spent:
            yield replace(result, message=hangs.excuse)
        else:
            result = _judged(result, patience.run(RunOptions(only=selector), seconds=paced(limits, pace)))
            if result.verdict is Verdict.TIMEOUT:
                hangs.note_hang()
            yield result


def _judged(result: Result, trial: Trial) -> Result:
    if result.id in trial.passed:
        return replace(result, verdict=Verdict.PASSED, credit=1)
    if result.id in trial.failed:
        return replace(result, verdict=Verdict.FAILED, message=trial.failed[result.id])
    stop = trial.accident or Stopped(Verdict.FAILED, "This test did not run to its end.")
    if trial.errors:
        stop = next((error for error in trial.errors if error.is_accident), trial.errors[0]).stop()
    return replace(result, verdict=stop.verdict, message=stop.message)


def _session(grader: Grader, part: Part, project: Project) -> Session:
    suite = part.languages[project.language].suite
    sources = {**project.sources, **{path: grader.assignment.texts[path] for path in suite}}
    whole = replace(project, sources=sources, entries=suite)
    return grader.session(grader.build(whole, suite=True), part.limits)


@remembered
def suite_tests(grader: Grader, part_id: str, language: str) -> dict[str, str]:
    """The tests that pass on the reference, by name, each with what tells the driver to run only it."""
    trial = _on_reference(grader, part_id, language)
    return {name: trial.selectors[name] for name in sorted(trial.passed)}


@remembered
def _on_reference(grader: Grader, part_id: str, language: str) -> Trial:
    assignment = grader.assignment
    part = assignment.part(part_id)
    where = assignment.folder / part.languages[language].suite[0]
    try:
        session = _session(grader, part, version_project(assignment, language))
    except Stopped as stop:
        faults = "".join(f"\n{fault.file}:{fault.line}: {fault.message}" for fault in stop.diagnostics)
        raise CourseError(f"{where}: does not build with the reference.{faults or f' {stop}'}") from None
    with closing(session):
        trial = Patience(session).run(RunOptions(selectors=True), seconds=longest_run(part.limits))
    if trial.accident or trial.failed or trial.errors or not trial.passed:
        failed = "; ".join(f"{name}: {message}" for name, message in trial.failed.items())
        cause = trial.accident or failed or nothing_ran(trial)
        raise CourseError(f"{where}: does not pass on the reference: {cause}")
    return trial
