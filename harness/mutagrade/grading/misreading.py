"""Marks that may have been lost to how we read a submission, and not to the work in it."""

import re
from dataclasses import replace

from mutagrade.course.model import Assignment
from mutagrade.course.parts import Part
from mutagrade.grading.cells import placed_by_cell
from mutagrade.grading.scoring import stopped
from mutagrade.intake.gaps import gaps_that_matter
from mutagrade.intake.model import Submission
from mutagrade.intake.pool import sources_of
from mutagrade.languages.project import Project
from mutagrade.languages.registry import LANGUAGES
from mutagrade.results import PartReport, Verdict

# Even in a comment, a character whose second half was read as a backslash can stop Java from compiling.
_SPLIT_CHARACTER = re.compile(r"[^\x00-\x7f]\\")


def with_gaps(report: PartReport, submission: Submission, assignment: Assignment, part: Part) -> PartReport:
    """Full marks stand. Less waits for a person if the work may be in a submodule, or behind a pointer."""
    if not submission.gaps or report.score == report.max_score or report.verdict is Verdict.ERROR:
        return report
    if not (cause := gaps_that_matter(submission, assignment, part, report)):
        return report
    if report.score is None:
        return replace(report, review=(*report.review, cause))
    message = f"{cause} The mark may depend on that, so a person will decide."
    without = f"Without it, the part earns {report.score:g} of {report.max_score:g}."
    return replace(stopped(part, Verdict.PENDING, message), files=report.files, review=(without,))


def with_doubts(report: PartReport, submission: Submission, project: Project) -> PartReport:
    """Full marks stand. Less is an error if a file was unreadable, and flagged if one may be misread."""
    report = placed_by_cell(report, submission, project)
    if report.score is None or report.score >= report.max_score:
        return report
    if submission.damage and submission.damage[0] is Verdict.ERROR:
        return PartReport(
            id=report.id,
            kind=report.kind,
            verdict=Verdict.ERROR,
            score=None,
            max_score=report.max_score,
            extra_credit=report.extra_credit,
            message=f"{submission.damage[1]} The code may need it, so it has no mark yet.",
        )
    used, syntax = set(project.origins.values()), LANGUAGES[project.language].syntax
    doubts = [
        f"{source.path} is not UTF-8, so it was read as {source.guessed_encoding}. "
        "Its characters outside ASCII may have been misread."
        for source in sources_of(submission, project.language)
        if source.guessed_encoding and source.path in used
        if not syntax.gist(source).isascii() or _SPLIT_CHARACTER.search(source.text)
    ]
    return replace(
        report,
        review=(*report.review, *(f"{doubt} See whether that cost marks." for doubt in doubts)),
        warnings=(*report.warnings, *(f"{doubt} Save it as UTF-8." for doubt in doubts)),
    )
