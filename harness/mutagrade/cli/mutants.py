"""`mutagrade mutants`."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from mutagrade.cli.options import confine, course_option, notice, open_assignment
from mutagrade.course.model import Assignment
from mutagrade.course.parts import BugsPart
from mutagrade.errors import UsageError
from mutagrade.grading.grader import Grader
from mutagrade.languages.registry import LANGUAGES
from mutagrade.mutants.candidates import Candidate
from mutagrade.mutants.choosing.pool import Pool
from mutagrade.mutants.generating import (
    Bug,
    bug_path,
    chosen_bugs,
    generated_set,
    known_bugs,
    lacking_twins,
    write_bug,
    write_twins,
)
from mutagrade.mutants.screening import Screen
from mutagrade.mutants.showing import describe, find_mutant, table
from mutagrade.mutants.survivors import accepted, survivors_path
from mutagrade.text import counted, printable

_GENERATE_DETAILS = """
Files go into mutants/ASSIGNMENT/ as generated-*, practice-* and twin-*, and none is written over. New graded
bugs change marks and bug numbers. In an assignment with two languages they are challenge bugs, until you add
the other language's edit.

A candidate is one small change to a marked file or its helpers. Supplied files, lines with the comment
"pragma: no mutate", the arguments of raise and throw, and Java's annotations, asserts and serialVersionUID
are never changed. Python's changes are mutmut's, and a condition that raises made
False. Java's are PIT's default operators, and changes to logic, assignments, literals, jumps and
library calls.

A candidate is left out if it passes every test, hangs, does not build, makes the code raise in a test, fails
your suite without its assertions, fails other tests on a second run, or fails just as an existing bug does.
Of the rest, the hardest from each method come first, such that each has a test that catches no other.
Bugs that fail in other ways make up the number. If they are too few, arguments, results and calls are
changed too. Each gets a practice bug that fails like tests, if there is one.

Hints name the method, a visible failing test, the kind of input and what to look at. They quote no code, and
are only as good as your tests' names.

A twin rewrites every function, in the same order of evaluation, and must pass your tests and compile to other
code. Constants and fields stay, as do Python functions that call locals, vars, dir, eval or exec. A practice
twin is as near to the solution as any other.
"""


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


@command.command("generate", epilog=_GENERATE_DETAILS)
@click.argument("name", metavar="ASSIGNMENT")
@click.option(
    "--count",
    type=click.IntRange(min=1),
    default=10,
    metavar="N",
    help="The most bugs to mark. By default 10.",
)
@click.option("--dry-run", is_flag=True, help="Print the choice, and write nothing.")
@course_option
def generate(name: str, count: int, dry_run: bool, course: Path | None) -> int:
    """Make bugs from the reference, and write those worth marking, with practice bugs and twins."""
    assignment = open_assignment(course, name)
    kinds = accepted(assignment)
    with Grader(assignment, confine(assignment.course)) as grader:
        screen = Screen(grader, for_students=True)
        pool = Pool(grader, screen, count)
        known = known_bugs(pool, assignment, screen.language)
        for candidate in with_progress(screen.candidates()):
            pool.consider(candidate)
        bugs = chosen_bugs(pool, assignment, known, count)
        for line in (pool.tally.score(), *pool.tally.lines(kinds, survivors_path(assignment))):
            click.echo(printable(line))
        if sum(bug.is_marked for bug in known) + sum(bug.group != "practice" for bug in bugs) < count:
            for candidate in with_progress(screen.candidates(further=True)):
                pool.consider(candidate)
            bugs = chosen_bugs(pool, assignment, known, count)
        click.echo(f"Merged: {pool.merged} that behave like another candidate, or like one of the bugs.")
        click.echo(f"Too easy: {pool.crashing} that fail a test with no assertion.")
        _offer(assignment, pool, bugs, dry_run=dry_run)
        for language in assignment.languages:
            _complete_twins(grader, language, dry_run=dry_run)
    if bugs and generated_set(assignment) == "graded" and not dry_run:
        notice(_next_step(assignment))
    return 0


def _offer(assignment: Assignment, pool: Pool, bugs: Sequence[Bug], *, dry_run: bool) -> None:
    practice = sum(bug.group == "practice" for bug in bugs)
    chosen = counted(len(bugs) - practice, f"{generated_set(assignment)} bug")
    chosen += f" and {counted(practice, 'practice bug')}" if practice else ""
    click.echo(f"{'Would write' if dry_run else 'Writing'} {chosen}{', hardest first:' if bugs else '.'}")
    for bug in bugs:
        if not dry_run:
            write_bug(assignment, pool, bug)
        candidate = pool.candidates[bug.find]
        lines = [
            f"{bug_path(assignment, bug.find, bug.group)}  fails {counted(len(bug.find.tests), 'check')}",
            f"  - {candidate.before}",
            f"  + {candidate.after}",
            f"  {bug.words.title}",
            f"  Hint: {bug.words.hints[0]}",
        ]
        click.echo(printable("\n".join(lines)))


def _complete_twins(grader: Grader, language: str, *, dry_run: bool) -> None:
    lacking = len(lacking_twins(grader.assignment, language))
    if lacking and dry_run:
        click.echo(f"Would write {counted(lacking, f'{language} twin')}.")
    elif lacking:
        paths = write_twins(grader, language)
        click.echo(
            printable("\n".join([f"Writing {counted(len(paths), f'{language} twin')}:", *map(str, paths)]))
        )
        if len(paths) < lacking:
            notice(f"No more twins pass the checks, so write {lacking - len(paths)} by hand.")


def _next_step(assignment: Assignment) -> str:
    if not assignment.parts_of(BugsPart):
        return 'To mark tests by these bugs, add a part with kind = "tests". Then run `mutagrade verify`.'
    examples = ", those of the example submissions too" if assignment.examples_folder.is_dir() else ""
    return f"These bugs change marks{examples}. Run `mutagrade verify`."


def with_progress(candidates: Sequence[Candidate]) -> Iterator[Candidate]:
    label = f"Running the checks on {counted(len(candidates), 'candidate')}"
    with click.progressbar(candidates, label=label, file=sys.stderr) as bar:
        yield from bar
