"""`mutagrade check`."""

import os
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import click

from mutagrade.cli.options import challenge_option, confine, course_option, open_assignment, part_option
from mutagrade.course.model import Assignment
from mutagrade.errors import UsageError
from mutagrade.grading.grade import grade
from mutagrade.intake.read import read_submission
from mutagrade.reports import formats
from mutagrade.results import Report, Verdict
from mutagrade.storage import write_atomically


@click.command("check")
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("path", type=click.Path(path_type=Path), default=".")
@part_option
@click.option("--format", "form", type=click.Choice(list(formats.FORMATS)), default="text")
@click.option(
    "--output", type=click.Path(path_type=Path, dir_okay=False), help="Write the report to this file."
)
@click.option(
    "--min-score", type=click.FloatRange(0, 100), metavar="PERCENT", help="Exit with 0 from this score up."
)
@click.option("--use", multiple=True, metavar="PART=PATH", help="Choose between two files that fit a part.")
@click.option("--seed", type=int, default=0, help="The seed of hidden checks and of the order of runs.")
@challenge_option
@course_option
def command(
    *,
    name: str,
    path: Path,
    parts: tuple[str, ...],
    form: str,
    output: Path | None,
    min_score: float | None,
    use: tuple[str, ...],
    seed: int,
    challenge: bool,
    course: Path | None,
) -> int:
    """Mark one submission and explain the result. PATH is a folder, a file or an archive."""
    assignment = open_assignment(course, name)
    assignment.choose_parts(parts)
    submission = replace(read_submission(path), use=_choices(assignment, use))
    confine(assignment.course)
    report = grade(assignment, submission, parts=parts, seed=seed, challenge=challenge)
    colour = output is None and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    text = formats.render(
        form, report, assignment, width=shutil.get_terminal_size((100, 24)).columns, colour=colour
    )
    if output:
        write_atomically(output, text)
    else:
        click.echo(text, nl=False, color=colour)
    return exit_status(report, min_score)


def exit_status(report: Report, min_score: float | None) -> int:
    if report.has_error:
        return 3
    # A tie between files, or a near miss, leaves an automatic part unmarked. That is no success.
    unmarked = [part for part in report.parts if part.verdict is Verdict.PENDING and part.kind != "manual"]
    possible = report.auto_max_score + sum(part.max_score for part in unmarked if part.final)
    wanted = possible * (100 if min_score is None else min_score) / 100
    return 0 if report.auto_score >= wanted - 1e-9 else 1


def _choices(assignment: Assignment, use: tuple[str, ...]) -> dict[str, str]:
    choices = {}
    for choice in use:
        part_id, equals, path = choice.partition("=")
        if not equals:
            raise UsageError(f"--use takes PART=PATH, not {choice}")
        choices[assignment.part(part_id).id] = path
    return choices
