"""Send one report to each place that `check` was asked to send it."""

import os
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from mutagrade.cli.options import notice
from mutagrade.course.model import Assignment
from mutagrade.errors import UsageError
from mutagrade.reports import formats
from mutagrade.results import Report, Verdict
from mutagrade.storage import write_atomically
from mutagrade.text import suggestion


@dataclass(frozen=True)
class Destination:
    """A format, and its file. None is standard output."""

    form: str
    file: Path | None


def outputs(form: str, file: Path | None, also: Sequence[str]) -> list[Destination]:
    """Mistakes are refused here, before any time is spent on marking."""
    found = [Destination(form, file)]
    for text in also:
        name, _, path = text.partition("=")
        if not path:
            raise UsageError(f"--also takes FORMAT=FILE, such as junit=report.xml, not {text}")
        if name not in formats.FORMATS:
            raise UsageError(f"--also: there is no format called {name}. {suggestion(name, formats.FORMATS)}")
        found.append(Destination(name, Path(path).expanduser()))
    files = [output.file.resolve() for output in found if output.file]
    for path_in_full in files:
        if path_in_full.is_dir():
            raise UsageError(f"{path_in_full}: is a folder, and a report needs a file")
        if files.count(path_in_full) > 1:
            raise UsageError(f"{path_in_full}: is named for two reports")
    return found


def publish(report: Report, assignment: Assignment, places: Sequence[Destination], hints: int) -> None:
    for output in places:
        if output.file:
            _write(output.file, formats.render(output.form, report, assignment, hints=hints))
            continue
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        width = shutil.get_terminal_size((100, 24)).columns
        text = formats.render(output.form, report, assignment, hints=hints, width=width, colour=colour)
        click.echo(text, nl=False, color=colour)
        if output.form == "text" and assignment.before.bugs != "count":
            _offer_hint(report, hints)


def _write(file: Path, text: str) -> None:
    try:
        # A link, a pipe or a device must be written to, and not replaced.
        if file.is_symlink() or (file.exists() and not file.is_file()):
            file.write_bytes(text.encode("utf-8", "replace"))
        else:
            write_atomically(file, text)
    except OSError as error:
        raise UsageError(f"{file}: the report cannot be written there: {error.strerror}") from None


def _offer_hint(report: Report, hints: int) -> None:
    results = (result for part in report.parts for result in part.results)
    most = max((len(r.hints) for r in results if r.verdict is not Verdict.PASSED), default=0)
    if most > hints:
        notice(f"Add --hint{' again' if hints > 1 else ''} for a further hint.")
    elif hints > max(most, 1):
        notice("There are no further hints.")


def tell_github(report: Report, assignment: Assignment, path: Path, hints: int) -> None:
    """Annotate compile errors, and write the step's summary."""
    from mutagrade.reports.ci import github

    folder = path.resolve() if path.is_dir() else path.resolve().parent
    workspace = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    root = folder.relative_to(workspace).as_posix() if folder.is_relative_to(workspace) else ""
    # The runner reads both streams, and standard output may be JSON for another program.
    click.echo(github.annotations(report, root=root), nl=False, err=True)
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            github.write_summary(Path(summary), formats.render("markdown", report, assignment, hints=hints))
        except OSError as error:
            notice(f"{summary}: the step's summary cannot be written: {error.strerror}")
