"""`mutagrade verify`."""

from pathlib import Path

import click

from mutagrade.authoring.verify import verify
from mutagrade.cli.options import confine, course_option
from mutagrade.course.load import assignment_names, find_course, load_assignment
from mutagrade.errors import UsageError
from mutagrade.text import printable


@click.command("verify")
@click.argument("name", metavar="[ASSIGNMENT]", required=False)
@course_option
def command(name: str | None, course: Path | None) -> int:
    """Prove that an assignment is sound, or that all of the course's are."""
    folder = find_course(course)
    assignments = [load_assignment(folder, each) for each in ([name] if name else assignment_names(folder))]
    if not assignments:
        raise UsageError(f"{folder} has no assignment to verify.")
    confine(folder)
    sound = True
    for assignment in assignments:
        click.echo(assignment.name)
        for proof in verify(assignment):
            click.echo(f"  {'FAILED' if proof.faults else 'ok':6}  {proof.claim}")
            for fault in proof.faults:
                click.echo(printable(f"          - {fault}"))
            sound &= not proof.faults
    return 0 if sound else 1
