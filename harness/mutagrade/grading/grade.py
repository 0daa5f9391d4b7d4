"""The one path from a submission to its raw marks."""

import os
from contextlib import suppress
from dataclasses import replace
from functools import partial

from mutagrade.course.parts import (
    BugsPart,
    ChecksPart,
    FilesPart,
    ImplementationPart,
    ManualPart,
    OwnTestsPart,
    Part,
    SuitePart,
)
from mutagrade.errors import CourseError, MachineError, Stopped
from mutagrade.grading.grader import Grader
from mutagrade.grading.kits import is_rehearsed, within_kit
from mutagrade.grading.mending import mended
from mutagrade.grading.misreading import with_doubts, with_gaps
from mutagrade.grading.scoring import stopped
from mutagrade.grading.workbench import Workbench
from mutagrade.intake.model import Selection, Submission
from mutagrade.intake.select import select
from mutagrade.kinds.bugs import grade_tests
from mutagrade.kinds.files import grade_files
from mutagrade.kinds.manual import grade_manual
from mutagrade.kinds.own_tests import grade_own_tests
from mutagrade.kinds.suite import grade_shared_suite
from mutagrade.kinds.unmarked_run import rehearse
from mutagrade.results import PartReport, Report, Verdict
from mutagrade.rules.judging import with_rules
from mutagrade.storage import digest_tree


def grade(
    grader: Grader,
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
    """
    assignment = grader.assignment
    workbench = Workbench(grader, seed, challenge=challenge, confirm=confirm)
    repairs = list(submission.repairs)
    chosen = assignment.choose_parts(parts)
    try:
        reports = [
            within_kit(assignment.kit, part, partial(_guarded, workbench, submission, part, repairs))
            for part in chosen
        ]
    finally:
        workbench.close()
    return Report(
        assignment=assignment.name,
        student=submission.name,
        parts=tuple(
            with_gaps(report, submission, assignment, part)
            for report, part in zip(reports, chosen, strict=True)
        ),
        repairs=tuple(dict.fromkeys(repairs)),
        seed=seed,
        confinement=grader.level,
        inputs=dict(grader.inputs),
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
    workbench.grader.close()


def _grade_part(workbench: Workbench, submission: Submission, part: Part, repairs: list[str]) -> PartReport:
    if isinstance(part, ManualPart):
        return grade_manual(submission, workbench.assignment, part)
    if is_rehearsed(part, workbench.assignment.kit):
        return rehearse(workbench, submission, part, repairs)
    if submission.problem:
        raise Stopped(*submission.problem)
    if isinstance(part, FilesPart):
        return grade_files(submission, workbench.assignment, part)
    selection = select(submission, workbench.assignment, part)
    repairs += selection.repairs
    try:
        report = mended(workbench, selection, partial(_grade_code, workbench, part), repairs)
    except Stopped as stop:
        report = replace(stopped(part, stop.verdict, stop.message), diagnostics=stop.diagnostics)
        if isinstance(part, ImplementationPart):
            report = replace(report, review=("No check could be run on this code, so it has no marks.",))
    project = selection.project
    if isinstance(part, ImplementationPart):
        report = with_rules(report, workbench.grader, part, project)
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
    match part:
        case ChecksPart():
            # This loads pytest, which takes longer than marking a tester.
            from mutagrade.kinds.checks import grade_implementation

            return grade_implementation(workbench, part, selection.project)
        case SuitePart():
            return grade_shared_suite(workbench, part, selection.project)
        case OwnTestsPart():
            return grade_own_tests(workbench, part, selection.project)
        case BugsPart():
            return grade_tests(workbench, part, selection)
    raise TypeError(f"{part.id} is a part with no code")
