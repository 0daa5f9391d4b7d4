"""Open a run folder: take its lock, check whose it is, and upgrade it if an older release wrote it."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from mutagrade.classroom.files import locked
from mutagrade.classroom.output.folder import RunFolder, damaged_settings, settings_path
from mutagrade.classroom.output.results import RUN_FORMAT
from mutagrade.errors import UsageError


@contextmanager
def open_folder(out: Path, notice: Callable[[str], None], assignment: str = "") -> Iterator[RunFolder]:
    """Hold the folder for writing. Only with an `assignment` may it be new."""
    if not assignment:
        _require_run(out)
    with locked(out, notice):
        if settings_path(out).exists():
            settings = _settings(out)
            if assignment not in ("", owner := settings["assignment"]):
                raise UsageError(f"{out}: holds the marks of {owner}. Give {assignment} a folder of its own.")
            if settings["format"] != RUN_FORMAT:
                from mutagrade.classroom.upgrade import upgrade

                try:
                    upgrade(out, settings)
                except (KeyError, TypeError, AttributeError):
                    raise damaged_settings(out) from None
        folder = RunFolder(out, assignment)
        folder.clear_drafts()
        yield folder


def read_folder(out: Path, notice: Callable[[str], None]) -> RunFolder:
    """The folder, only to read. It waits for no other run, unless it has to be upgraded."""
    _require_run(out)
    if _settings(out)["format"] == RUN_FORMAT:
        return RunFolder(out)
    with open_folder(out, notice) as folder:
        return folder


def remembered_course(out: Path, assignment: str, notice: Callable[[str], None]) -> Path | None:
    """The course with which the assignment was last graded here, if it is still there."""
    with suppress(UsageError):
        settings = read_folder(out, notice).settings
        if settings.assignment == assignment and settings.course and settings.course.is_dir():
            return settings.course
    return None


def _require_run(out: Path) -> None:
    if not settings_path(out).is_file():
        raise UsageError(
            f"{out}: is no run folder. Give the --out of `mutagrade grade`. "
            "A copy of one needs its hidden folder, .run, too."
        )


def _settings(out: Path) -> dict[str, Any]:
    try:
        settings: dict[str, Any] = json.loads(settings_path(out).read_bytes())
        version, _ = settings["format"], settings["assignment"]
    except (ValueError, KeyError, TypeError):
        raise damaged_settings(out) from None
    if version not in (1, RUN_FORMAT):
        raise UsageError(
            f"{settings_path(out)}: this version of mutagrade reads format {RUN_FORMAT}, not {version!r}"
        )
    return settings
