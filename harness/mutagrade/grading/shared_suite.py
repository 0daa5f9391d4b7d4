"""Mark an implementation with the instructor's own suite, which runs in the student's process."""

from dataclasses import replace
from functools import cache

from mutagrade.course.model import Assignment, Part
from mutagrade.errors import MachineError, Stopped
from mutagrade.grading.scoring import scored, stopped
from mutagrade.grading.trials import Trial, nothing_ran, run_trial
from mutagrade.grading.workbench import Workbench
from mutagrade.languages.project import Project
from mutagrade.languages.runtimes import runtime
from mutagrade.languages.session import Session
from mutagrade.results import PartReport, Result, Verdict


def grade_shared_suite(workbench: Workbench, part: Part, project: Project) -> PartReport:
    """Each test that passes on the reference weighs 1, and earns it only by being reported as passed."""
    names = _test_names(workbench.assignment, part.id, project.language)
    trial = _run(workbench.assignment, part, project)
    if stop := trial.accident or (nothing_ran(trial) if not (trial.passed or trial.failed) else None):
        return replace(stopped(part, stop.verdict, stop.message), output=trial.output)
    return scored(part, [_result(name, trial) for name in names])


def _result(name: str, trial: Trial) -> Result:
    result = Result(id=name, kind="test", name=name, verdict=Verdict.PASSED, credit=1)
    if name in trial.passed:
        return result
    message = trial.failed.get(name, "This test did not run to its end.")
    return replace(result, verdict=Verdict.FAILED, credit=0, message=message)


def _run(assignment: Assignment, part: Part, project: Project) -> Trial:
    suite = part.languages[project.language].suite
    sources = {**project.sources, **{path: assignment.texts[path] for path in suite}}
    build = runtime(project.language).build(
        replace(project, sources=sources, entries=suite), assignment, suite=True
    )
    session = Session(build, part.limits)
    try:
        return run_trial(session, {})
    finally:
        session.close()


@cache
def _test_names(assignment: Assignment, part_id: str, language: str) -> list[str]:
    try:
        trial = _run(
            assignment,
            assignment.part(part_id),
            Project(language=language, sources=assignment.sources(language)),
        )
    except Stopped as stop:
        raise MachineError(
            f"The suite of {part_id} does not build with the reference: {stop.diagnostics}"
        ) from None
    if trial.accident or trial.failed or trial.errors or not trial.passed:
        cause = trial.accident or dict(trial.failed) or nothing_ran(trial)
        raise MachineError(f"The suite of {part_id} does not pass on the reference: {cause}")
    return sorted(trial.passed)
