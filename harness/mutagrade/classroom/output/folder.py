"""The folder that `grade` writes: its settings and its store of raw results."""

import json
import os
import secrets
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from mutagrade.classroom.files import save
from mutagrade.errors import UsageError
from mutagrade.reports import json_format
from mutagrade.results import Report

RUN_FORMAT = 1


class RunFolder:
    """The folder's settings and raw results. Write to it only while holding its lock.

    Everything in it but `marks.csv`, `marking/` and `.run/` can be made again from those.
    """

    def __init__(self, path: Path, assignment: str) -> None:
        self.path = path
        self.state = path / ".run"
        self.settings = self._read_settings(assignment)

    def clear_drafts(self) -> None:
        """Remove the half-written files of a killed run."""
        shelves = (f".run/{name}" for name in ("", "results", "histories", "code", "documents"))
        for name in (".", "reports", "pages", "staff", *shelves):
            with suppress(FileNotFoundError):
                for entry in os.scandir(self.path / name):
                    if entry.name.startswith(".") and entry.name.endswith(".tmp"):
                        Path(entry).unlink()

    def forget_errors(self) -> None:
        """Drop the results that have an error, so that they are graded again."""
        shutil.rmtree(self.state / "errors", ignore_errors=True)

    def _read_settings(self, assignment: str) -> dict[str, Any]:
        file = self.state / "run.json"
        if not file.exists():
            return {
                "format": RUN_FORMAT,
                "assignment": assignment,
                "seed": secrets.randbelow(2**31),
                "use": {},
            }
        try:
            settings: dict[str, Any] = json.loads(file.read_bytes())
            version, owner = settings["format"], settings["assignment"]
        except (ValueError, KeyError, TypeError):
            raise UsageError(f"{file}: is damaged. Remove it, and give --seed as in the reports.") from None
        if version != RUN_FORMAT:
            raise UsageError(f"{file}: this version of mutagrade reads format {RUN_FORMAT}, not {version!r}")
        if owner != assignment:
            raise UsageError(
                f"{self.path}: holds the marks of {owner}. Give {assignment} a folder of its own."
            )
        return settings

    def save_settings(self) -> None:
        save(self.state / "run.json", json.dumps(self.settings, indent=2) + "\n")

    def store(self, key: str, report: Report) -> None:
        """Keep a raw report. One with an error is kept apart, to be regraded by the next run."""
        shelf = "errors" if report.has_error else "results"
        (self.state / "errors" / f"{key}.json").unlink(missing_ok=True)
        save(self.state / shelf / f"{key}.json", json_format.dumps(json_format.to_data(report)))

    def fetch(self, key: str) -> Report | None:
        """The stored report, or None if there is none or its file is damaged."""
        for shelf in ("errors", "results"):
            with suppress(OSError, ValueError, KeyError):
                return json_format.from_data(json.loads((self.state / shelf / f"{key}.json").read_bytes()))
        return None

    def cached_history(self, key: str, make: Callable[[], Any]) -> Any:
        """The repository history stored under `key`. `make` reads it if no run has stored it yet."""
        path = self.state / "histories" / f"{key}.json"
        with suppress(OSError, ValueError):
            return json.loads(path.read_bytes())
        value = make()
        save(path, json.dumps(value))
        return value
