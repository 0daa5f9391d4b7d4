"""Validate recorded games: first against the game's schema, and then by replay on its reference."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal

from mutagrade.course.model import Assignment
from mutagrade.errors import MachineError, UsageError
from mutagrade.games.hooks import hook
from mutagrade.games.records import WHOLE_FILE, NotJson, RecordFault, Refused, parse, read_text
from mutagrade.games.schema import Schema
from mutagrade.text import shorten

MAX_FAULTS = 100


@dataclass(frozen=True, kw_only=True)
class Finding:
    """What one file turned out to be. `error` is a fault of the game's code, and says nothing of the file."""

    file: str
    status: Literal["valid", "invalid", "unreadable", "error"]
    summary: str | None = None
    faults: tuple[RecordFault, ...] = ()
    truncated: bool = False


class Validator:
    """Examines any number of one game's records."""

    def __init__(self, assignment: Assignment) -> None:
        path = assignment.course / "schemas" / f"{assignment.name}.schema.json"
        self._schema = Schema(path) if path.is_file() else None
        self._replay = hook(assignment, "validate")
        self._summary = hook(assignment, "summary")
        self._takes_text = assignment.text_records
        if self._schema is None and self._replay is None:
            raise UsageError(
                f"{assignment.name} has no records to validate: "
                f"there is no {path}, and no validate function in its game.py."
            )

    def examine(self, path: Path) -> Finding:
        """Validate one file. A bad file gives a finding and never raises, so later files are examined too."""
        try:
            return self._examine(path)
        except MachineError as error:
            return Finding(file=str(path), status="error", faults=(RecordFault(WHOLE_FILE, str(error)),))

    def _examine(self, path: Path) -> Finding:
        text = None
        status: Literal["invalid", "unreadable"] = "invalid"
        try:
            text = read_text(path)
            faults = self._faults(text)
        except OSError as error:
            status, faults = "unreadable", [RecordFault(WHOLE_FILE, error.strerror or str(error))]
        except Refused as refusal:
            faults = [refusal.fault]
            # What was too much for us is not handed to the game either.
            text = text if isinstance(refusal, NotJson) else None
        return Finding(
            file=str(path),
            status=status if faults else "valid",
            summary=self._summary(text) if self._summary else None,
            faults=tuple(faults[:MAX_FAULTS]),
            truncated=len(faults) > MAX_FAULTS,
        )

    def _faults(self, text: str) -> list[RecordFault]:
        try:
            record = parse(text)
        except NotJson:
            if not self._takes_text or self._replay is None or text.lstrip().startswith("{"):
                raise
            return _first(self._replay(text))
        faults = _first(self._schema.faults(record)) if self._schema else []
        return _first(self._replay(record)) if self._replay and not faults else faults


def _first(faults: Iterable[tuple[str, str]]) -> list[RecordFault]:
    """The faults to show, and one more, so that the caller can tell when the list was cut."""
    return [RecordFault(place, shorten(message, 400)) for place, message in islice(faults, MAX_FAULTS + 1)]
