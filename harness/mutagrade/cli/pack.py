"""`mutagrade pack`."""

from pathlib import Path

import click

from mutagrade.authoring.packing.gradescope import pack_gradescope
from mutagrade.authoring.packing.student import pack_student
from mutagrade.cli.options import confine, course_option, notice, open_assignment
from mutagrade.course.documents import bundled_course
from mutagrade.errors import UsageError
from mutagrade.grading.grader import Grader
from mutagrade.text import printable

_DISCLOSED = (
    "--with-practice discloses a solution: the practice twin and bugs are the reference with a few edits, "
    "and anyone can read them back."
)


@click.command("pack")
@click.argument("name", metavar="ASSIGNMENT")
@click.option("--for", "target", type=click.Choice(["student", "gradescope"]), required=True)
@click.option(
    "--out", type=click.Path(path_type=Path), required=True, help="The kit's folder, or the zip file."
)
@click.option("--source", default="", metavar="URL", help="Where a kit's CI installs mutagrade from.")
@click.option(
    "--with-practice",
    is_flag=True,
    help="Add the practice twin and bugs to a kit. This discloses a solution.",
)
@click.option(
    "--part", "parts", multiple=True, metavar="ID", help="Have Gradescope mark this part. May be repeated."
)
@course_option
def command(
    *,
    name: str,
    target: str,
    out: Path,
    source: str,
    with_practice: bool,
    parts: tuple[str, ...],
    course: Path | None,
) -> int:
    """Write a student kit or a Gradescope autograder."""
    if target == "gradescope" and (source or with_practice):
        raise UsageError("--source and --with-practice go with --for student.")
    if target == "student" and parts:
        raise UsageError("--part goes with --for gradescope. A kit has every part.")
    assignment = open_assignment(course, name)
    if assignment.kit:
        raise UsageError(f"{assignment.course}: is a student kit. Pack from the full course.")
    if target == "gradescope":
        lines = pack_gradescope(assignment, out, parts)
    else:
        with Grader(assignment, confine(assignment.course)) as grader:
            lines = pack_student(grader, out, source=source, with_practice=with_practice)
    click.echo(printable("\n  ".join([f"Wrote {out}", *lines])))
    if with_practice:
        notice(_DISCLOSED)
    if target == "student" and not source:
        notice("With no --source, the kit's CI needs a CI variable called MUTAGRADE_SOURCE.")
    if assignment.course == bundled_course():
        notice(f"{name} is a bundled assignment, so its answers are public.")
    return 0
