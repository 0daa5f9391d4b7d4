"""`mutagrade import`."""

import shlex
from contextlib import nullcontext
from pathlib import Path

import click

from mutagrade.authoring.scaffold import require_free
from mutagrade.authoring.verify import verify
from mutagrade.cli.mutants import with_progress
from mutagrade.cli.options import confine, notice, open_assignment
from mutagrade.cli.verify import show_proof
from mutagrade.errors import UsageError
from mutagrade.grading.grader import Grader
from mutagrade.importing.draft import Draft, Request, draft
from mutagrade.importing.install import measured, written
from mutagrade.importing.languages import Notes
from mutagrade.importing.tests_part import with_tests_part
from mutagrade.intake.names import listed
from mutagrade.text import printable

_EXISTING = click.Path(exists=True, path_type=Path)
_ROLES = {"files": "Students write", "provide": "Supplied", "replace": "Always yours", "suite": "The suite"}


@click.command("import")
@click.argument("project", type=_EXISTING)
@click.option("--name", required=True, metavar="NAME", help="The new assignment's name.")
@click.option(
    "--course",
    type=click.Path(path_type=Path),
    envvar="MUTAGRADE_COURSE",
    metavar="DIR",
    help="The course's folder, which is made if need be. By default MUTAGRADE_COURSE.",
)
@click.option("--solution", type=_EXISTING, metavar="DIR", help="The solution, if it lies apart.")
@click.option("--starter", type=_EXISTING, metavar="DIR", help="What students begin with.")
@click.option(
    "--jars", type=_EXISTING, metavar="DIR", help="Jars, in place of the build file's dependencies."
)
@click.option("--repository", default="", metavar="URL", help="The Maven repository, which may be a folder.")
@click.option("--tests", is_flag=True, help="Also mark students' tests, by bugs made from the solution.")
@click.option(
    "--bugs", type=_EXISTING, metavar="DIR", help="As --tests, by the faulty versions in DIR's folders."
)
def command(
    project: Path,
    name: str,
    course: Path | None,
    solution: Path | None,
    starter: Path | None,
    jars: Path | None,
    repository: str,
    tests: bool,
    bugs: Path | None,
) -> int:
    """Make an assignment of a project or a Gradescope autograder that has a solution and tests.

    PROJECT is a folder or a zip. Its build files are read, and never run.
    """
    if not course:
        raise UsageError("Name your course's folder with --course DIR. It need not exist yet.")
    require_free(course, name)
    if repository and "://" not in repository:
        repository = str(Path(repository).resolve())
    request = Request(
        project=project,
        name=name,
        course=course,
        solution=solution,
        starter=starter,
        jars=jars,
        repository=repository,
        bugs=bugs,
    )
    notes = Notes()
    drafted = draft(request, notes)
    with (
        written(request, drafted) as folder,
        Grader(open_assignment(course, name), confine(course)) as grader,
    ):
        code = measured(grader, drafted, notes)
        whole = with_tests_part(code, bugs, notes, with_progress) if tests or bugs else nullcontext(code)
        with whole as finished:
            proofs = [proof for proof in verify(finished) if not proof.is_vacuous]
    _describe(folder, drafted, notes)
    click.echo("Verified")
    for proof in proofs:
        show_proof(proof)
    where = f"--course {shlex.quote(str(course))}"
    if any(proof.faults for proof in proofs):
        notice(f"Mend the files in {folder}, then run: mutagrade verify {name} {where}")
        notice("Or remove that folder and import again. If the project holds only stubs, add --solution DIR.")
        return 1
    notice(f"Next: mutagrade grade {name} SUBMISSIONS --out marks {where}")
    return 0


def _describe(folder: Path, drafted: Draft, notes: Notes) -> None:
    files = drafted.part_files
    lines = [f"Wrote {folder}"]
    for key, title in _ROLES.items():
        names = [name for name in files[key] if key == "files" or name not in files["files"]]
        lines += [f"  {title + ':':16}{listed(names)}"] if names else []
    for title, sentences in (("Guessed", notes.guessed), ("Not taken over", notes.left_out)):
        lines += [title, *(f"  - {sentence}" for sentence in sentences)] if sentences else []
    click.echo(printable("\n".join(lines)))
