"""`mutagrade list`."""

from pathlib import Path

import click

from mutagrade.cli.options import course_option
from mutagrade.course.load import assignment_names, find_course, load_assignment
from mutagrade.text import counted, printable


@click.command("list")
@course_option
def command(course: Path | None) -> int:
    """List the course's assignments and their parts."""
    folder = find_course(course)
    for name in assignment_names(folder):
        assignment = load_assignment(folder, name)
        total = counted(sum(part.points for part in assignment.choose_parts(())), "point")
        click.echo(printable(f"{name}: {assignment.title} ({total}; {', '.join(assignment.languages)})"))
        width = max(len(part.id) for part in assignment.parts)
        for part in assignment.parts:
            click.echo(
                f"  {part.id:{width}}  {part.points:>4g}  {part.kind}{', optional' if part.optional else ''}"
            )
    return 0
