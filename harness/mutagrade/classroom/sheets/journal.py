"""The decisions made at the desk: a file for each marker, to which lines are only ever added."""

import json
import os
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from mutagrade.classroom import converter
from mutagrade.classroom.files import writing
from mutagrade.classroom.names import file_name, fold
from mutagrade.classroom.sheets.decisions import EVERYONE, Decision
from mutagrade.errors import UsageError
from mutagrade.storage import write_atomically
from mutagrade.text import decode

JOURNAL_FORMAT = 1
JOURNALS = "marking"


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
        self._by_student: dict[str, dict[str, Decision]] = defaultdict(dict)

    def refresh(self) -> set[str]:
        """Read what is new in the files. Returns the students whose decisions may have changed."""
        files = {path: path.read_bytes() for path in sorted(self.folder.glob("[!.]*.jsonl"))}
        changed = set()
        if not all(files.get(path, b"").startswith(known) for path, known in self._read.items()):
            changed = set(self._by_student)
            self._forget()
        for path, data in files.items():
            known = self._read.get(path, b"")
            for decision in self._parse(path, decode(data[len(known) :]), known.count(b"\n")):
                self._by_student[decision.student][decision.id] = decision
                changed.add(decision.student)
            # A last line with no end may still be being written, so such a file is read afresh next time.
            self._read[path] = data if data.endswith(b"\n") else data + b"\0"
        return changed

    def _parse(self, path: Path, text: str, skipped: int) -> Iterator[Decision]:
        for number, line in enumerate(text.split("\n"), skipped + 1):
            if not line.strip():
                continue
            decision = self._decision(path, line)
            if decision is None:
                self._notice(f"{path}: line {number} is cut short or damaged, and was left out.")
            elif (
                decision.student == EVERYONE
                or (student := self._identify(decision.student)) == decision.student
            ):
                yield decision
            elif student is None:
                self._notice(f"{path}: {decision.student} is not in the class, so their marks were left out.")
            else:
                yield replace(decision, student=student)

    def _decision(self, path: Path, line: str) -> Decision | None:
        try:
            data = json.loads(line)
            version, owner = data.pop("format"), data.pop("assignment")
            if version != JOURNAL_FORMAT:
                raise UsageError(f"{path}: this version of mutagrade reads format 1, not {version!r}")
            if owner != self._assignment:
                raise UsageError(f"{path}: holds marks for {owner}, and this is {self._assignment}")
            decision = converter.from_data(data, Decision)
            return decision if decision.is_sound() else None
        except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError):
            return None

    def _notice(self, message: str) -> None:
        if message not in self.notices:
            self.notices.append(message)

    def about(self, student: str) -> tuple[Decision, ...]:
        """The whole history of a student, or of the class, oldest first."""
        decisions = self._by_student.get(student, {}).values()
        return tuple(sorted(decisions, key=lambda decision: (decision.at, decision.id)))

    def students(self) -> list[str]:
        return list(self._by_student)

    def last_student_of(self, marker: str) -> str:
        """Whom the marker's latest decision was about, or nobody."""
        decisions = (decision for history in self._by_student.values() for decision in history.values())
        name = fold(marker)
        own = ((each.at, each.student) for each in decisions if each.student and fold(each.by) == name)
        return max(own, default=("", ""))[1]

    def add(self, decisions: Iterable[Decision], marker: str) -> None:
        """Append to the marker's file. When this returns, the decisions are on the disk."""
        head = {"format": JOURNAL_FORMAT, "assignment": self._assignment}
        lines = "".join(json.dumps(head | converter.to_data(decision)) + "\n" for decision in decisions)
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
