"""`mutagrade doctor`."""

import platform
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from mutagrade.cli.options import course_option
from mutagrade.course.load import assignment_names, find_course, load_assignment
from mutagrade.course.model import Assignment, Limits
from mutagrade.errors import MachineError, Stopped
from mutagrade.grading.versions import version_build
from mutagrade.languages.java import libraries
from mutagrade.languages.java.runtime import JavaRuntime
from mutagrade.languages.java.toolchain import find_jdk
from mutagrade.languages.runtimes import runtime
from mutagrade.languages.session import Session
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
    for language in ("python", "java"):
        users = [assignment for assignment in assignments if language in assignment.languages]
        if not users:
            continue
        works = _examine(language, partial(_run_references, language, users))
        healthy &= works
        if works and language == "java":
            listed = {name for assignment in users for name in assignment.languages["java"].libraries}
            for name in libraries.LIBRARIES:
                healthy &= _examine(name, partial(_try_sample, name), needed=name in listed)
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


def _run_references(language: str, assignments: list[Assignment]) -> str:
    for assignment in assignments:
        allowed = assignment.languages[language].libraries if language == "python" else ()
        build = version_build(assignment, language)
        session = Session(replace(build, libraries=allowed or build.libraries), Limits(), role="doctor")
        try:
            session.ask({"op": "calls"}, fresh=True)
        finally:
            session.close()
    return platform.python_version() if language == "python" else f"{find_jdk().version} in {find_jdk().home}"


def _try_sample(name: str) -> str:
    java = runtime("java")
    assert isinstance(java, JavaRuntime)
    java.try_library(name)
    return str(libraries.jars(name)[0])
