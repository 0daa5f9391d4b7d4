"""Options that several commands share. A command returns its exit status."""

from pathlib import Path

import click

from mutagrade.course.load import find_course, load_assignment
from mutagrade.course.model import Assignment
from mutagrade.sandbox.level import confinement
from mutagrade.text import printable

course_option = click.option(
    "--course",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The course's folder. By default MUTAGRADE_COURSE, or else the bundled course.",
)
part_option = click.option(
    "--part", "parts", multiple=True, metavar="ID", help="Mark only this part. May be repeated."
)
challenge_option = click.option(
    "--challenge", is_flag=True, help="Also run tests on the challenge bugs, which carry no marks."
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(min=1), metavar="N", help="Worker processes. By default, one for each core."
)


def open_assignment(course: Path | None, name: str) -> Assignment:
    return load_assignment(find_course(course), name)


def notice(message: str) -> None:
    """Say something on standard error, which leaves standard output to the result."""
    click.echo(printable(message), err=True)


def confine(*private: Path) -> str:
    """The level at which this run confines code. It says so if there is none."""
    found = confinement(private)
    if found.level == "none":
        notice(f"The code runs unconfined, with your own rights: {found.reason}.")
    return found.level
