"""The one path from a submission to its raw marks."""

import os
from contextlib import suppress
from dataclasses import replace
from functools import partial

from mutagrade.course.model import Assignment, Part
from mutagrade.errors import CourseError, MachineError, Stopped
from mutagrade.grading.doubts import with_doubts
from mutagrade.grading.files_part import grade_files, grade_manual
from mutagrade.grading.inputs import inputs
from mutagrade.grading.kits import within_kit
from mutagrade.grading.own_tests import grade_own_tests
from mutagrade.grading.scoring import stopped
from mutagrade.grading.shared_suite import grade_shared_suite
from mutagrade.grading.tests_part import grade_tests
from mutagrade.grading.workbench import Workbench
from mutagrade.intake.model import Selection, Submission
from mutagrade.intake.select import select
from mutagrade.languages.runtimes import close_runtimes
from mutagrade.results import PartReport, Report, Verdict
from mutagrade.sandbox.level import confinement
from mutagrade.storage import digest_tree


def grade(
    assignment: Assignment,
    submission: Submission,
    *,
    parts: tuple[str, ...] = (),
    seed: int = 0,
    challenge: bool = False,
    confirm: bool = True,
) -> Report:
    """Mark the named parts, or all that are not optional.

    No fault of the student's, the course's or the machine's is raised: each becomes a part's verdict.
    With `confirm`, a check that the reference fails too is an error.
    Runtimes and collected checks stay warm for the next call, so calls must not overlap in one process.
    """
    workbench = Workbench(assignment, seed, challenge=challenge, confirm=confirm)
    repairs = list(submission.repairs)
    try:
        reports = [
            within_kit(assignment.kit, part, partial(_guarded, workbench, submission, part, repairs))
            for part in assignment.choose_parts(parts)
        ]
    finally:
        workbench.close()
    return Report(
        assignment=assignment.name,
        student=submission.name,
        parts=tuple(reports),
        repairs=tuple(dict.fromkeys(repairs)),
        seed=seed,
        confinement=confinement().level,
        inputs=inputs(assignment),
    )


def _guarded(workbench: Workbench, submission: Submission, part: Part, repairs: list[str]) -> PartReport:
    try:
        try:
            return _grade_part(workbench, submission, part, repairs)
        except (MachineError, OSError):
            # The fault may have passed, or have gone with the processes that it struck.
            _start_over(workbench)
            return _grade_part(workbench, submission, part, repairs)
    except Stopped as stop:
        report = stopped(part, stop.verdict, stop.message)
        return replace(report, review=() if stop.verdict.is_scored else (stop.message,))
    except CourseError as error:
        return stopped(part, Verdict.ERROR, str(error))
    except (MachineError, OSError) as error:
        _start_over(workbench)
        return stopped(part, Verdict.ERROR, str(error))
    except Exception as error:
        if os.environ.get("MUTAGRADE_DEBUG"):
            raise
        # The runtimes may be in any state, and the next student must not inherit it.
        _start_over(workbench)
        return stopped(part, Verdict.ERROR, f"A fault in mutagrade or the machine: {error!r}")


def _start_over(workbench: Workbench) -> None:
    with suppress(MachineError, OSError):
        workbench.close()
    close_runtimes()


def _grade_part(workbench: Workbench, submission: Submission, part: Part, repairs: list[str]) -> PartReport:
    if part.kind == "manual":
        return grade_manual(submission, workbench.assignment, part)
    if submission.problem:
        raise Stopped(*submission.problem)
    if part.kind == "files":
        return grade_files(submission, workbench.assignment, part)
    selection = select(submission, workbench.assignment, part)
    repairs += selection.repairs
    try:
        report = _grade_code(workbench, part, selection)
    except Stopped as stop:
        report = replace(stopped(part, stop.verdict, stop.message), diagnostics=stop.diagnostics)
        if part.kind == "implementation":
            report = replace(report, review=("No check could be run on this code, so it has no marks.",))
    project = selection.project
    report = with_doubts(report, submission, project)
    return replace(
        report,
        language=project.language,
        files=selection.files,
        review=(*selection.review, *report.review),
        fingerprint=digest_tree(
            {path: text for path, text in project.sources.items() if path in project.origins}
        ),
    )


def _grade_code(workbench: Workbench, part: Part, selection: Selection) -> PartReport:
    if part.shared_process:
        return grade_shared_suite(workbench, part, selection.project)
    if part.kind == "implementation":
        # This loads pytest, which takes longer than marking a tester.
        from mutagrade.grading.implementation import grade_implementation

        return grade_implementation(workbench, part, selection.project)
    if part.own_code:
        return grade_own_tests(workbench, part, selection.project)
    return grade_tests(workbench, part, selection)
