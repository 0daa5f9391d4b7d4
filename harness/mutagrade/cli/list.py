"""`mutagrade list`."""

from pathlib import Path

import click

from mutagrade.cli.options import course_option
from mutagrade.course.load import assignment_names, find_course, load_assignment
from mutagrade.course.parts import full_marks
from mutagrade.text import counted, printable


@click.command("list")
@course_option
def command(course: Path | None) -> int:
    """List the course's assignments and their parts."""
    folder = find_course(course)
    for name in assignment_names(folder):
        assignment = load_assignment(folder, name)
        total = counted(full_marks(assignment.choose_parts(())), "point")
        click.echo(printable(f"{name}: {assignment.title} ({total}; {', '.join(assignment.languages)})"))
        width = max(len(part.id) for part in assignment.parts)
        for part in assignment.parts:
            notes = ["optional" if part.optional else "", "extra credit" if part.extra_credit else ""]
            kind = ", ".join(filter(None, (part.kind, *notes)))
            click.echo(f"  {part.id:{width}}  {part.points:>4g}  {kind}")
    return 0
