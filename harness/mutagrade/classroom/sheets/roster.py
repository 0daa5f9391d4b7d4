"""Who is in the class: a plain roster, a Canvas gradebook or a Moodle grading worksheet."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from mutagrade.classroom.names import file_name, fold
from mutagrade.classroom.sheets.tables import Headings, Row, Sheet, read_sheet, squash
from mutagrade.errors import UsageError
from mutagrade.text import suggestion

ID_HEADINGS = (
    *("student id", "id", "identifier", "sid", "student number", "student no", "id number", "user id"),
    *("sis user id", "username", "login", "netid", "student", "github username", "email", "email address"),
)
_HEADINGS: Headings = {
    "id": ID_HEADINGS,
    "name": ("name", "full name", "student name", "student"),
    "first": ("first name", "given name"),
    "last": ("last name", "surname", "family name"),
    "group": ("group", "group name", "team", "team name"),
    "submitted": ("submitted", "submitted at", "submission time", "last modified (submission)"),
    "tutor": ("tutor", "marker", "ta"),
    "section": ("section",),
    "grade": ("grade",),
    "maximum": ("maximum grade",),
    "graded": ("last modified (grade)",),
    "feedback": ("feedback comments",),
}
_ALIASES = {squash(name) for name in (*ID_HEADINGS, "sis login id", "github", "folder", "repository")}
_CANVAS_NOTES = ("pointspossible", "muted", "manualposting")
_NO_GROUP = ("", "defaultgroup", "none", "na")


@dataclass(frozen=True, kw_only=True)
class Student:
    """One person. `aliases` are the other ids that they go by, and `row` is their place in the roster."""

    id: str
    name: str = ""
    team: str = ""
    tutor: str = ""
    aliases: tuple[str, ...] = ()
    # Their id in a Canvas or Moodle download.
    account: str = ""
    row: Row | None = None


@dataclass(frozen=True)
class Roster:
    kind: Literal["plain", "Canvas", "Moodle"]
    sheet: Sheet
    students: tuple[Student, ...]


class Directory:
    """Finds students by whatever a sheet or a folder calls them."""

    def __init__(self, students: Iterable[Student]) -> None:
        self.students = tuple(students)
        self._ids = {student.id for student in self.students}

    @cached_property
    def _index(self) -> dict[tuple[str, str], list[Student]]:
        index = defaultdict(list)
        for student in self.students:
            ids = (student.id, file_name(student.id), *student.aliases)
            keys = {("exact", student.id), ("id", fold(student.id)), ("team", fold(student.team))}
            keys |= {("alias", fold(alias)) for alias in ids} | {("number", _number(alias)) for alias in ids}
            keys |= {("team", student.team and fold(file_name(student.team)))}
            keys |= {("name", spelling) for spelling in _spellings(student.name)}
            for key in keys:
                if key[1]:
                    index[key].append(student)
        return dict(index)

    def identify(self, text: str) -> str | None:
        """The id of the one student who has this id, or who went by it before there was a roster."""
        if text in self._ids:
            return text
        found = self.by_id(text)
        return found[0].id if len(found) == 1 else None

    def by_id(self, text: str) -> list[Student]:
        """Those with this id. Leading zeros, which spreadsheets drop, only count where they have to."""
        keys = (("exact", text), ("id", fold(text)), ("alias", fold(text)), ("number", _number(text)))
        return next((self._index[key] for key in keys if key in self._index), [])

    def by_team(self, text: str) -> list[Student]:
        return self._index.get(("team", fold(text)), [])

    def by_name(self, text: str) -> list[Student]:
        return self._index.get(("name", squash(text)), [])

    def find(self, text: str) -> list[Student]:
        """The one student, or the whole team, that `text` names. Raises LookupError if nobody fits."""
        found, team = self.by_id(text), self.by_team(text)
        if team and all(student in team for student in found):
            return team
        if team:
            raise ValueError(f"{text} is both a student and a team. Rename the team.")
        found = found or self.by_name(text)
        if len(found) > 1:
            raise ValueError(f"{text} could be {' or '.join(s.id for s in found)}. Give the id.")
        if not found:
            hint = suggestion(text, (student.id for student in self.students))
            raise LookupError(f"no student or team is called {text}. {hint if '?' in hint else ''}".strip())
        return found

    def named_in(self, row: Row) -> list[Student]:
        """Who a row's `student` cell means."""
        if not row["student"]:
            raise row.fault("names no student")
        try:
            return self.find(row["student"])
        except (LookupError, ValueError) as error:
            raise row.fault(str(error)) from None


def read_roster(path: Path) -> Roster:
    sheet = read_sheet(path, _HEADINGS)
    if _is_gradebook(sheet):
        roster = Roster("Canvas", sheet, tuple(_canvas(sheet)))
    elif worksheet := _as_worksheet(sheet):
        roster = Roster("Moodle", worksheet, tuple(map(_participant, worksheet.rows())))
    else:
        sheet.require(_HEADINGS, "id", "name")
        roster = Roster("plain", sheet, tuple(map(_student, sheet.rows())))
    seen: dict[str, Row] = {}
    for student in roster.students:
        assert student.row is not None
        if (first := seen.setdefault(fold(student.id), student.row)) is not student.row:
            raise student.row.fault(
                f"{student.id} is also in row {first.number}. Each needs an id of their own."
            )
    if not seen:
        raise UsageError(f"{path}: the roster lists nobody")
    return roster


def _student(row: Row) -> Student:
    identity = row["id" if "id" in row.sheet.columns else "name"]
    if not identity:
        raise row.fault("has no id")
    if re.fullmatch(r"\d[.,]\d+E\+\d+", identity):
        raise row.fault(f"a spreadsheet has rounded the id to {identity}. Format the column as text.")
    cells = (row.at(index) for index in row.sheet.where(_ALIASES) if index != row.sheet.columns.get("name"))
    aliases = [cell for cell in cells if cell]
    return Student(
        id=identity,
        name=row["name"] or f"{row['first']} {row['last']}".strip(),
        team="" if squash(row["group"]) in _NO_GROUP else row["group"],
        tutor=row["tutor"],
        aliases=(*aliases, *(alias.partition("@")[0] for alias in aliases if "@" in alias)),
        row=row,
    )


def _is_gradebook(sheet: Sheet) -> bool:
    if not (sheet.where({"student"}) and sheet.where({"id"})):
        return False
    return "section" in sheet.columns or any(squash(row["name"]) in _CANVAS_NOTES for row in sheet.rows())


def _canvas(sheet: Sheet) -> Iterator[Student]:
    for row in sheet.rows():
        if row["id"] or squash(row["name"]) not in ("", *_CANVAS_NOTES):
            yield replace(_student(row), account=_number(row["id"]))


def _participant(row: Row) -> Student:
    number = re.search(r"\d+$", row["id"])
    if number is None:
        raise row.fault(f"{row['id']!r} is not an identifier such as 'Participant 123'")
    student = _student(row)
    emails = [cell for cell in row.cells[:5] if "@" in cell]
    return replace(student, id=number[0], account=number[0], aliases=(row["id"], *student.aliases, *emails))


def _as_worksheet(sheet: Sheet) -> Sheet | None:
    """The sheet with Moodle's columns named, if it is a worksheet. Other languages keep the same order."""
    if {"grade", "graded"} <= sheet.columns.keys():
        identifier = next(iter(sheet.where({"identifier"})), 0)
        return replace(sheet, columns={**sheet.columns, "id": identifier})
    dated = [index for index, heading in enumerate(sheet.header) if heading.endswith(")")]
    rows = list(sheet.rows())
    if not dated or not rows or not all(re.fullmatch(r"\D{3,}\d+", row.at(0)) for row in rows):
        return None
    maxima = [
        index
        for index in range(2, dated[0])
        if len({row.at(index) for row in rows}) == 1 and re.fullmatch(r"\d+[.,]\d+", rows[0].at(index))
    ]
    if not maxima:
        return None
    columns = {"id": 0, "name": 1, "grade": maxima[-1] - 1, "maximum": maxima[-1]}
    if len(dated) > 1:
        columns["submitted"] = dated[-2]
    if dated[-1] + 1 < len(sheet.header):
        columns["feedback"] = dated[-1] + 1
    return replace(sheet, columns=columns)


def _number(text: str) -> str:
    found = re.fullmatch(r"0*([0-9]+?)([.,]0+)?", text)
    return found[1] if found else ""


def _spellings(name: str) -> set[str]:
    """The name with either end first, since downloads put the family name first."""
    words = name.replace(",", " ").split()
    return {squash("".join(words[cut:] + words[:cut])) for cut in range(len(words))}
