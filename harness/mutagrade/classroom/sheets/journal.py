"""The decisions made at the desk: a file for each marker, to which lines are only ever added.

A ruling names those that it replaces, so files combine in any order, and no machine's clock is trusted.
"""

import json
import math
import os
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from mutagrade.classroom.files import writing
from mutagrade.classroom.names import file_name, fold
from mutagrade.errors import UsageError
from mutagrade.storage import write_atomically
from mutagrade.text import decode

JOURNAL_FORMAT = 1
JOURNALS = "marking"
# The `student` of a ruling about the whole class.
EVERYONE = ""


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and math.isfinite(value)


def _is_texts(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(item, str) for item in value)


def _has(value: Any, **types: type) -> bool:
    return isinstance(value, dict) and all(type(value.get(key)) is kind for key, kind in types.items())


# Each kind of ruling, with the test of its value. Any kind may also have None, which takes a ruling back.
_VALUES: dict[str, Callable[[Any], bool]] = {
    # Points, or the ids of rubric items. With no part, it is the total.
    "mark": lambda value: _is_number(value) or _is_texts(value),
    "late": lambda value: _is_number(value) and 0 <= value <= 366,
    # The key is the id of a check or a bug.
    "waiver": lambda value: value is True,
    # The key tells one comment from another. One with no file is about the work as a whole.
    "comment": lambda value: _has(value, file=str, line=int, quote=str, text=str),
    # The path of the file to grade.
    "use": lambda value: isinstance(value, str),
    # The key is a rubric item's id, and `was` is what the assignment gave for it at the time.
    "points": lambda value: _has(value) and _is_number(value.get("now")) and _is_number(value.get("was")),
    # Each tutor, and where their share of the class begins.
    "shares": lambda value: _has(value) and _is_texts(list(value.values())),
}


class Subject(NamedTuple):
    """What a ruling is about. Rulings on one subject replace each other, or else disagree."""

    student: str
    kind: str
    part: str = ""
    key: str = ""


@dataclass(frozen=True, kw_only=True)
class Ruling:
    """One decision, by one marker."""

    id: str
    by: str
    # In ISO 8601, in UTC.
    at: str
    student: str
    kind: str
    part: str = ""
    key: str = ""
    value: Any = None
    reason: str = ""
    replaces: Sequence[str] = ()
    # The key of the work that the marker saw.
    work: str = ""

    @property
    def subject(self) -> Subject:
        return Subject(self.student, self.kind, self.part, self.key)

    def is_sound(self) -> bool:
        texts = [self.id, self.by, self.at, *self.subject, self.reason, self.work]
        if not (_is_texts(texts) and _is_texts(self.replaces) and self.kind in _VALUES):
            return False
        return self.value is None or _VALUES[self.kind](self.value)


def in_force(rulings: Sequence[Ruling]) -> dict[Subject, list[Ruling]]:
    """By subject, the rulings that nothing has replaced or taken back."""
    replaced = {(ruling.subject, earlier) for ruling in rulings for earlier in ruling.replaces}
    found = defaultdict(list)
    for ruling in rulings:
        if ruling.value is not None and (ruling.subject, ruling.id) not in replaced:
            found[ruling.subject].append(ruling)
    return dict(found)


class Journal:
    """All the markers' files of a run folder. `identify` gives today's id for a student, or None."""

    def __init__(self, out: Path, assignment: str, identify: Callable[[str], str | None]) -> None:
        self.folder = out / JOURNALS
        self._assignment = assignment
        self._identify = identify
        self._forget()

    def _forget(self) -> None:
        self.notices: list[str] = []
        self._read: dict[Path, bytes] = {}
        self._by_student: dict[str, dict[str, Ruling]] = defaultdict(dict)

    def refresh(self) -> set[str]:
        """Read what is new in the files. Returns the students whose rulings may have changed."""
        files = {path: path.read_bytes() for path in sorted(self.folder.glob("[!.]*.jsonl"))}
        changed = set()
        if not all(files.get(path, b"").startswith(known) for path, known in self._read.items()):
            changed = set(self._by_student)
            self._forget()
        for path, data in files.items():
            known = self._read.get(path, b"")
            for ruling in self._parse(path, decode(data[len(known) :]), known.count(b"\n")):
                self._by_student[ruling.student][ruling.id] = ruling
                changed.add(ruling.student)
            # A last line with no end may still be being written, so such a file is read afresh next time.
            self._read[path] = data if data.endswith(b"\n") else data + b"\0"
        return changed

    def _parse(self, path: Path, text: str, skipped: int) -> Iterator[Ruling]:
        for number, line in enumerate(text.split("\n"), skipped + 1):
            if not line.strip():
                continue
            ruling = self._ruling(path, line)
            if ruling is None:
                self._notice(f"{path}: line {number} is cut short or damaged, and was left out.")
            elif ruling.student == EVERYONE or (student := self._identify(ruling.student)) == ruling.student:
                yield ruling
            elif student is None:
                self._notice(f"{path}: {ruling.student} is not in the class, so their marks were left out.")
            else:
                yield replace(ruling, student=student)

    def _ruling(self, path: Path, line: str) -> Ruling | None:
        try:
            data = json.loads(line)
            version, owner = data.pop("format"), data.pop("assignment")
            if version != JOURNAL_FORMAT:
                raise UsageError(f"{path}: this version of mutagrade reads format 1, not {version!r}")
            if owner != self._assignment:
                raise UsageError(f"{path}: holds marks for {owner}, and this is {self._assignment}")
            ruling = Ruling(**data)
            return ruling if ruling.is_sound() else None
        except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError):
            return None

    def _notice(self, message: str) -> None:
        if message not in self.notices:
            self.notices.append(message)

    def about(self, student: str) -> tuple[Ruling, ...]:
        """The whole history of a student, or of the class, oldest first."""
        rulings = self._by_student.get(student, {}).values()
        return tuple(sorted(rulings, key=lambda ruling: (ruling.at, ruling.id)))

    def students(self) -> list[str]:
        return list(self._by_student)

    def last_student_of(self, marker: str) -> str:
        """Whom the marker's latest decision was about, or nobody."""
        rulings = (ruling for history in self._by_student.values() for ruling in history.values())
        name = fold(marker)
        own = ((each.at, each.student) for each in rulings if each.student and fold(each.by) == name)
        return max(own, default=("", ""))[1]

    def add(self, rulings: Iterable[Ruling], marker: str) -> None:
        """Append to the marker's file. When this returns, the rulings are on the disk."""
        head = {"format": JOURNAL_FORMAT, "assignment": self._assignment}
        lines = "".join(json.dumps(head | vars(ruling)) + "\n" for ruling in rulings)
        path = self.folder / f"{file_name(fold(marker))}.jsonl"
        with writing(path):
            self.folder.mkdir(exist_ok=True)
            # An editor may have saved it in another encoding, which new lines must not be mixed with.
            if path.exists() and (data := path.read_bytes()).startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
                write_atomically(path, decode(data))
            with path.open("a+b") as stream:
                # A full disk may have cut the last line short, and the next must not run into it.
                stream.seek(max(0, stream.tell() - 1))
                start = b"" if stream.read() in (b"", b"\n") else b"\n"
                stream.write(start + lines.encode())
                stream.flush()
                os.fsync(stream.fileno())
