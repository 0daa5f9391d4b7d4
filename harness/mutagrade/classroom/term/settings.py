"""Read term.toml. Whatever is wrong with it, or with a file that it names, is reported with its line."""

import math
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mutagrade.classroom import converter
from mutagrade.classroom.sheets.times import find_zone, read_time
from mutagrade.course.documents import read_toml, validate
from mutagrade.errors import UsageError
from mutagrade.text import decode, suggestion

# A step of the way to a value: a key, or an index in a list.
Step = str | int


@dataclass(frozen=True, kw_only=True)
class Group:
    weight: float
    drop_lowest: int = 0


@dataclass(frozen=True, kw_only=True)
class Item:
    """One `[[assignment]]`. schemas/term.schema.json describes each key."""

    group: str
    run: str = ""
    sheet: str = ""
    out_of: float | None = None
    column: str = ""
    name: str = ""
    weight: float = 1
    deadline: str = ""
    excused: tuple[Any, ...] = ()
    late_days: bool = True
    gradebook_column: str = ""


@dataclass(frozen=True, kw_only=True)
class Term:
    file: Path
    title: str = "Term"
    roster: str = ""
    gradebook: str = ""
    gradebook_column: str = ""
    late_days: int = 0
    time_zone: str = ""
    behind_below: float = 50
    letters: Mapping[str, float] = field(default_factory=dict)
    groups: Mapping[str, Group]
    assignment: tuple[Item, ...]

    def path(self, text: str) -> Path:
        """A path as this file gives it, with either kind of slash."""
        return self.file.parent / Path(text.replace("\\", "/")).expanduser()

    def deadline(self, item: Item) -> float | None:
        """In seconds since 1970."""
        try:
            zone = find_zone(self.time_zone) if self.time_zone else None
            return read_time(item.deadline, zone).timestamp() if item.deadline else None
        except ValueError as error:
            raise UsageError(str(error).replace("policy.time_zone", "time_zone")) from None

    def fault(self, message: str, *steps: Step) -> UsageError:
        return _fault(self.file, message, steps)

    @contextmanager
    def at(self, *steps: Step) -> Iterator[None]:
        """Blame a key for what goes wrong in the block."""
        try:
            yield
        except UsageError as error:
            raise self.fault(str(error), *steps) from None


def read_term(file: Path) -> Term:
    document = read_toml(file)
    try:
        validate({file: document}, "term")
    except UsageError as error:
        key, _, message = str(error).removeprefix(f"{file}: ").partition(": ")
        steps = [int(index) if index else name for index, name in re.findall(r"\[(\d+)\]|([^.\[]+)", key)]
        raise _fault(file, message, tuple(steps)) from None
    term = converter.from_data(document | {"file": file}, Term)
    _check_weights(term)
    try:
        find_zone(term.time_zone or "UTC")
    except ValueError as error:
        raise term.fault(str(error), "time_zone") from None
    for index, item in enumerate(term.assignment):
        _check_item(term, index, item)
    for letter, least in term.letters.items():
        if (first := next(other for other in term.letters if term.letters[other] == least)) != letter:
            raise term.fault(f"{first} starts at {least:g} too", "letters", letter)
    return term


def _check_weights(term: Term) -> None:
    total = math.fsum(group.weight for group in term.groups.values())
    if not any(math.isclose(total, whole, rel_tol=0.0011) for whole in (1, 100)):
        each = " + ".join(f"{group.weight:g} ({name})" for name, group in term.groups.items())
        message = f"the groups' weights must add up to 100, but {each} is {total:g}"
        raise term.fault(message, "groups", list(term.groups)[-1], "weight")


def _check_item(term: Term, index: int, item: Item) -> None:
    here = ("assignment", index)
    if item.group not in term.groups:
        raise term.fault(
            f"there is no [groups.{item.group}]. {suggestion(item.group, term.groups)}", *here, "group"
        )
    if bool(item.run) == bool(item.sheet):
        raise term.fault("give either run, a folder that `grade` wrote, or sheet, a sheet of marks", *here)
    if item.sheet and item.out_of is None:
        raise term.fault("say what the sheet's marks are out of, with out_of", *here, "sheet")
    for key in ("out_of", "column") if item.run else ():
        if getattr(item, key):
            raise term.fault("is for a sheet. A run folder has its own marks.", *here, key)
    with term.at(*here, "deadline"):
        term.deadline(item)
    source = (term.path(item.run or item.sheet).resolve(), item.column)
    if source in ((term.path(one.run or one.sheet).resolve(), one.column) for one in term.assignment[:index]):
        raise term.fault(
            f"{item.run or item.sheet} is in the term already", *here, "run" if item.run else "sheet"
        )


def _fault(file: Path, message: str, steps: tuple[Step, ...]) -> UsageError:
    key = next((step for step in reversed(steps) if isinstance(step, str)), "")
    return UsageError(f"{file}: line {_line(decode(file.read_bytes()), steps)}: {key}: {message}")


def _line(text: str, steps: tuple[Step, ...]) -> int:
    """The line of a key, or else of the nearest table that should have had it.

    The parser keeps no positions, so this finds the shortest start of the file that has the key.
    """
    lines = text.splitlines()
    best, deepest, start = 1, 0, 1
    for end in range(1, len(lines) + 1):
        with suppress(tomllib.TOMLDecodeError):
            if (depth := _depth(tomllib.loads("\n".join(lines[:end])), steps)) > deepest:
                best, deepest = start, depth
            start = end + 1
    return best


def _depth(document: Any, steps: tuple[Step, ...]) -> int:
    """How many of the steps can be taken."""
    for taken, step in enumerate(steps):
        try:
            document = document[step]
        except (LookupError, TypeError):
            return taken
    return len(steps)
