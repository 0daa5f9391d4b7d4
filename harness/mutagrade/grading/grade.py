"""The one path from a submission to its raw marks."""

import os
from contextlib import suppress
from dataclasses import replace
from functools import partial

from mutagrade.course.parts import (
    Part,
)
from mutagrade.errors import CourseError, MachineError, Stopped
from mutagrade.grading.grader import Grader
from mutagrade.grading.misreading import with_gaps
from mutagrade.grading.scoring import stopped
from mutagrade.grading.workbench import Workbench
from mutagrade.intake.model import Submission
from mutagrade.kinds.base import Work
from mutagrade.kinds.registry import kind_of
from mutagrade.results import PartReport, Report, Verdict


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
    work = Work(workbench, submission, list(submission.repairs))
    chosen = assignment.choose_parts(parts)
    try:
        reports = [mark_part(work, part) for part in chosen]
    finally:
        workbench.close()
    return Report(
        assignment=assignment.name,
        student=submission.name,
        parts=tuple(
            with_gaps(report, submission, assignment, part)
            for report, part in zip(reports, chosen, strict=True)
        ),
        repairs=tuple(dict.fromkeys(work.repairs)),
        seed=seed,
        confinement=grader.level,
        inputs=dict(grader.inputs),
    )


def mark_part(work: Work, part: Part) -> PartReport:
    """One part's report, which is made only once."""
    if part.id not in work.reports:
        kit, mark = work.workbench.assignment.kit, partial(_guarded, work, part)
        work.reports[part.id] = kind_of(part).mark_in_kit(kit, part, mark) if kit else mark()
    return work.reports[part.id]


def _guarded(work: Work, part: Part) -> PartReport:
    """The part's report, with whatever its marking raised as a verdict."""
    workbench, kind = work.workbench, kind_of(part)
    try:
        try:
            return kind.mark(work, part)
        except (MachineError, OSError):
            # The fault may have passed, or have gone with the processes that it struck.
            _start_over(workbench)
            return kind.mark(work, part)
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
