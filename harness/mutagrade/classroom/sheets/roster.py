"""Who is in the class: a plain roster, or a learning system's gradebook."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from mutagrade.classroom.names import file_name, fold
from mutagrade.classroom.sheets.systems import BLACKBOARD_COLUMN, Kind, canvas_note, recognise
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
    "scale": ("scale",),
    "graded": ("last modified (grade)",),
    "feedback": ("feedback comments",),
    "username": ("username",),
    "org": ("orgdefinedid",),
    "end": ("end-of-line indicator",),
}
_ALIASES = {squash(name) for name in (*ID_HEADINGS, "sis login id", "github", "folder", "repository")}
# Moodle's default group, in several languages, and what it says of a student who has no group or two.
_NO_GROUP = re.compile(
    "|none|na|defaultgroup|standardgruppe|groupepardefaut|grupopordefecto|grupopadrao|standaardgroep"
    "|notamemberofanygroup.*|memberofmorethanonegroup.*"
)


@dataclass(frozen=True, kw_only=True)
class Student:
    """One person. `aliases` are the other ids that they go by, and `row` is their place in the roster."""

    id: str
    name: str = ""
    team: str = ""
    tutor: str = ""
    aliases: tuple[str, ...] = ()
    # Their id in a learning system's download, and whether that is their login and not just its number.
    account: str = ""
    is_login: bool = False
    # What that system calls them, where a roster gives `name`.
    account_name: str = ""
    # Their group as the sheet spells it. Moodle's default group is one, but is no team.
    group: str = ""
    # The id that the gradebook alone would give them, if they are in it.
    sheet_id: str = ""
    row: Row | None = None


@dataclass(frozen=True)
class Roster:
    kind: Kind
    sheet: Sheet
    students: tuple[Student, ...]


class Directory:
    """Finds students by whatever a sheet or a folder calls them."""

    def __init__(self, students: Iterable[Student], former: Iterable[Student] = ()) -> None:
        """`former` are those who were in the class, and have left it."""
        self.students = tuple(students)
        self._former = tuple(former)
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

    def named_in(self, row: Row, notice: Callable[[str], None]) -> list[Student]:
        """Who a row's `student` cell means. A row about somebody who has left the class is set aside."""
        if not (text := row["student"]):
            raise row.fault("names no student")
        try:
            return self.find(text)
        except LookupError as error:
            if not any(search(text) for search in (self._gone.by_id, self._gone.by_team, self._gone.by_name)):
                raise row.fault(str(error)) from None
        except ValueError as error:
            raise row.fault(str(error)) from None
        notice(f"{row.place}: {text} is no longer in the class, so the row is set aside.")
        return []

    @cached_property
    def _gone(self) -> "Directory":
        return Directory(self._former)


def read_roster(path: Path) -> Roster:
    kind, sheet = recognise(read_sheet(path, _HEADINGS, like=BLACKBOARD_COLUMN))
    if kind == "plain":
        sheet.require(_HEADINGS, "id", "name")
    if kind == "Brightspace":
        sheet.require(_HEADINGS, "org", "username")
    roster = Roster(kind, sheet, tuple(replace(one, sheet_id=one.id) for one in _students(kind, sheet)))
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


def as_id(cell: str) -> str:
    """Without the decimals that a spreadsheet may have given it."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", cell)


def team_of(group: str) -> str:
    return "" if _NO_GROUP.fullmatch(squash(group)) else group


def names_agree(first: str, second: str) -> bool:
    """Whether two spellings can be of one name: in another order, or with a word or an accent less."""
    # Some downloads drop every letter outside ASCII.
    bare = second.encode("ascii", "ignore").decode()
    if squash(first) and squash(first) in _spellings(second) | _spellings(bare):
        return True
    fewer, more = sorted((set(map(squash, name.split())) - {""} for name in (first, second)), key=len)
    return len(fewer) > 1 and fewer <= more


def _students(kind: Kind, sheet: Sheet) -> Iterator[Student]:
    for row in sheet.rows():
        if kind == "Canvas":
            if row["id"] or ((row["name"] or row["last"]) and not canvas_note(row)):
                yield replace(_student(row, row["id"]), account=_number(row["id"]))
        elif kind == "Moodle":
            yield _participant(row)
        elif kind == "Blackboard":
            if not row["username"]:
                raise row.fault("has no username")
            number, login = as_id(row["number"]), as_id(row["username"])
            yield replace(_student(row, number or login, login), account=login, is_login=True)
        elif kind == "Brightspace":
            if not row["end"]:
                raise row.fault("does not end with #, as each student's row does")
            number, login = (as_id(row[key]).removeprefix("#") for key in ("org", "username"))
            yield _student(row, number or login, login)
        else:
            yield _student(row, row["id" if "id" in sheet.columns else "name"])


def _student(row: Row, identity: str, *others: str) -> Student:
    if not identity:
        raise row.fault("has no id")
    if re.fullmatch(r"\d[.,]\d+E\+\d+", identity):
        raise row.fault(f"a spreadsheet has rounded the id to {identity}. Format the column as text.")
    cells = (row.at(index) for index in row.sheet.where(_ALIASES) if index != row.sheet.columns.get("name"))
    aliases = [cell for cell in dict.fromkeys((*cells, *others)) if cell]
    return Student(
        id=identity,
        name=row["name"] or f"{row['first']} {row['last']}".strip(),
        team=team_of(row["group"]),
        group=row["group"],
        tutor=row["tutor"],
        aliases=(*aliases, *(alias.partition("@")[0] for alias in aliases if "@" in alias)),
        row=row,
    )


def _participant(row: Row) -> Student:
    number = re.search(r"\d+$", row["id"])
    if number is None:
        raise row.fault(f"{row['id']!r} is not an identifier such as 'Participant 123'")
    student = _student(row, number[0], row["id"], *(cell for cell in map(row.at, range(2, 5)) if "@" in cell))
    return replace(student, account=number[0])


def _number(text: str) -> str:
    found = re.fullmatch(r"0*([0-9]+?)([.,]0+)?", text)
    return found[1] if found else ""


def _spellings(name: str) -> set[str]:
    """The name with either end first, since downloads put the family name first."""
    words = name.replace(",", " ").split()
    return {squash("".join(words[cut:] + words[:cut])) for cut in range(len(words))}
