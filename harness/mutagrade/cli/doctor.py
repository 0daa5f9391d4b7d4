"""`mutagrade doctor`."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

import click

from mutagrade.cli.options import course_option
from mutagrade.course.load import assignment_names, find_course, load_assignment
from mutagrade.course.model import Assignment
from mutagrade.course.parts import Limits
from mutagrade.errors import MachineError, Stopped
from mutagrade.grading.grader import Grader
from mutagrade.grading.versions import version_build
from mutagrade.languages.registry import LANGUAGES
from mutagrade.sandbox.level import confinement
from mutagrade.text import printable

_LEVELS = {"landlock": "Landlock and seccomp", "user": "an unused user"}


@click.command("doctor")
@course_option
def command(course: Path | None) -> int:
    """Check that this machine can grade. Exits with 3 if something that the course needs is missing."""
    folder = find_course(course)
    assignments = [load_assignment(folder, name) for name in assignment_names(folder)]
    healthy = _examine("confinement", partial(_confinement, folder))
    level = confinement().level
    for name, language in LANGUAGES.items():
        users = [assignment for assignment in assignments if name in assignment.languages]
        if not users:
            continue
        with Grader(users[0], level) as grader:
            works = _examine(name, partial(_run_references, grader, name, users))
            healthy &= works
            dialects = [assignment.languages[name] for assignment in users]
            for library in language.known_libraries if works else ():
                # An assignment's own jars may stand in for the machine's.
                uses = dict.fromkeys(dialect.jars for dialect in dialects if library in dialect.libraries)
                for jars in uses or [()]:
                    test = partial(grader.runtime(name).try_library, library, jars)
                    healthy &= _examine(library, test, needed=bool(uses))
    return 0 if healthy else 3


def _examine(name: str, test: Callable[[], str], *, needed: bool = True) -> bool:
    try:
        state, detail = "ok", test()
    except (MachineError, Stopped) as error:
        state, detail = "PROBLEM" if needed else "unused", str(error)
    click.echo(printable(f"{state:8} {name:12} {detail}"))
    return state != "PROBLEM"


def _confinement(course: Path) -> str:
    found = confinement([course])
    if found.level == "none":
        raise MachineError(f"None: {found.reason}. `check` runs all the same; `grade` needs --unconfined.")
    return _LEVELS[found.level] + (f" ({found.reason})" if found.reason else "")


def _run_references(grader: Grader, language: str, assignments: list[Assignment]) -> str:
    for assignment in assignments:
        build = version_build(grader.sibling(assignment), language)
        with closing(grader.session(build, Limits(), role="doctor")) as session:
            session.call("[]", 0, fresh=True)
    return grader.runtime(language).describe()
