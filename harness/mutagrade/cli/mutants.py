"""`mutagrade mutants`."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from mutagrade.authoring.candidates import Candidate
from mutagrade.authoring.generating import Shortlist, generated_set, mutant_path, write_mutant
from mutagrade.authoring.screening import Screen
from mutagrade.authoring.showing import describe, find_mutant, table
from mutagrade.authoring.survivors import accepted, survivors_path
from mutagrade.cli.options import confine, course_option, notice, open_assignment
from mutagrade.errors import UsageError
from mutagrade.grading.grader import Grader
from mutagrade.languages.registry import LANGUAGES
from mutagrade.text import counted, printable


@click.group("mutants")
def command() -> None:
    """List, show or generate an assignment's mutants."""


@command.command("list")
@click.argument("name", metavar="ASSIGNMENT")
@course_option
def list_mutants(name: str, course: Path | None) -> int:
    """Print a table of the bugs, twins and latitude variants."""
    for line in table(open_assignment(course, name)):
        click.echo(printable(line))
    return 0


@command.command("show")
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("wanted", metavar="[MUTANT]...", nargs=-1)
@click.option("--language", type=click.Choice(list(LANGUAGES)), help="By default, the first that it edits.")
@course_option
def show(name: str, wanted: tuple[str, ...], language: str | None, course: Path | None) -> int:
    """Print a mutant's diff, and the shortest calls that expose a bug.

    MUTANT is a mutant's name, or a graded bug's number. With none, all are shown.
    """
    assignment = open_assignment(course, name)
    named = [find_mutant(assignment, each) for each in wanted]
    for mutant in named:
        if language and not mutant.covers(language):
            raise UsageError(f"{mutant.id} has no {language} edit.")
    if language and language not in assignment.languages:
        raise UsageError(f"{name} has no {language} reference.")
    with Grader(assignment, confine(assignment.course)) as grader:
        for mutant in named or assignment.mutants:
            shown = language or next(filter(mutant.covers, assignment.languages))
            if mutant.covers(shown):
                click.echo(printable("\n".join(describe(grader, mutant, shown))) + "\n")
    return 0


@command.command("generate")
@click.argument("name", metavar="ASSIGNMENT")
@click.option(
    "--count", type=click.IntRange(min=1), default=10, metavar="N", help="Bugs to write. By default 10."
)
@click.option("--dry-run", is_flag=True, help="Print the choice, and write nothing.")
@course_option
def generate(name: str, count: int, dry_run: bool, course: Path | None) -> int:
    """Make bugs from the reference, and write those that are hardest to expose."""
    assignment = open_assignment(course, name)
    kinds = accepted(assignment)
    with Grader(assignment, confine(assignment.course)) as grader:
        screen = Screen(grader)
        candidates = screen.candidates()
        shortlist = Shortlist(assignment, screen, count)
        for candidate in with_progress(candidates):
            shortlist.consider(candidate)
    for line in (shortlist.tally.score(), *shortlist.tally.lines(kinds, survivors_path(assignment))):
        click.echo(printable(line))
    click.echo(f"Merged: {shortlist.merged} that behave like another candidate, or like one of the bugs.")
    chosen = counted(len(shortlist.finds), f"{generated_set(assignment)} bug")
    click.echo(
        f"{'Would write' if dry_run else 'Writing'} {chosen}{', hardest first:' if shortlist.finds else '.'}"
    )
    for find in shortlist.finds:
        if not dry_run:
            write_mutant(assignment, find)
        failed = counted(len(find.outcome.failures), "check")
        click.echo(printable(f"{mutant_path(assignment, find.candidate)}  fails {failed}"))
        click.echo(printable(f"  - {find.candidate.before}\n  + {find.candidate.after}"))
    if shortlist.finds and generated_set(assignment) == "graded" and not dry_run:
        notice("These bugs count for marks. Reword their titles and hints, then run `mutagrade verify`.")
    return 0


def with_progress(candidates: Sequence[Candidate]) -> Iterator[Candidate]:
    label = f"Running the checks on {counted(len(candidates), 'candidate')}"
    with click.progressbar(candidates, label=label, file=sys.stderr) as bar:
        yield from bar
