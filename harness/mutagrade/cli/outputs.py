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
from mutagrade.reports.disclosure import disclose
from mutagrade.reports.terminal.changes import Changes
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


class Publisher:
    """Sends out the report of each run. While `watching`, a terminal keeps the last ending until the next."""

    def __init__(
        self,
        assignment: Assignment,
        places: Sequence[Destination],
        *,
        hints: int,
        brief: bool,
        watching: bool,
    ) -> None:
        self._assignment, self._places = assignment, places
        self._hints, self._brief, self._watching = hints, brief, watching
        self._changes = Changes()
        self._has_printed = False

    def publish(self, report: Report) -> None:
        for output in self._places:
            if output.file:
                _write(output.file, self._render(output.form, report))
            else:
                self._print(output.form, report)

    def _render(self, form: str, report: Report, **layout: object) -> str:
        return formats.render(form, report, self._assignment, hints=self._hints, brief=self._brief, **layout)

    def _print(self, form: str, report: Report) -> None:
        before = self._assignment.before
        is_screen = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
        colour = is_screen and not os.environ.get("NO_COLOR")
        size = shutil.get_terminal_size((100, 24))
        offer = _hint_offer(report, self._hints) if form == "text" and before.bugs != "count" else ""
        news = self._changes.since_last(disclose(report, before)) if self._watching else []
        # Below the report come the offer, the line that says that we are watching, and the cursor.
        rows = size.lines - (3 if offer else 2) if self._watching and is_screen else None
        text = self._render(form, report, width=size.columns, colour=colour, news=news, rows=rows)
        if is_screen and self._has_printed:
            click.clear()
        self._has_printed = True
        click.echo(text, nl=False, color=colour)
        if offer:
            notice(offer)


def _write(file: Path, text: str) -> None:
    try:
        # A link, a pipe or a device must be written to, and not replaced.
        if file.is_symlink() or (file.exists() and not file.is_file()):
            file.write_bytes(text.encode("utf-8", "replace"))
        else:
            write_atomically(file, text)
    except OSError as error:
        raise UsageError(f"{file}: the report cannot be written there: {error.strerror}") from None


def _hint_offer(report: Report, hints: int) -> str:
    results = (result for part in report.parts for result in part.results)
    most = max((len(r.hints) for r in results if r.verdict is not Verdict.PASSED), default=0)
    if most > hints:
        return f"Add --hint{' again' if hints > 1 else ''} for a further hint."
    return "There are no further hints." if hints > max(most, 1) else ""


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
