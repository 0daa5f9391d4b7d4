"""When each part is due for each student."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta, tzinfo
from pathlib import Path
from typing import Any

from mutagrade.classroom.policy.lateness import Deadline, LateRule, local
from mutagrade.classroom.sheets.marks import part_named_in, rows_about
from mutagrade.classroom.sheets.roster import ID_HEADINGS, Directory
from mutagrade.classroom.sheets.tables import Headings, Row, read_sheet
from mutagrade.classroom.sheets.times import find_zone, read_time
from mutagrade.course.model import Assignment
from mutagrade.errors import CourseError, UsageError

_HEADINGS: Headings = {
    "student": (*ID_HEADINGS, "team", "group", "name"),
    "assignment": ("assignment", "assignments", "assignment name"),
    "part": ("part",),
    "deadline": ("deadline", "new deadline", "until", "due", "due date"),
    "days": ("days", "extra days", "extension"),
}


@dataclass(frozen=True, kw_only=True)
class Deadlines:
    """The deadlines and extensions, by part id. The empty id stands for parts with none of their own."""

    zone: tzinfo | None
    policy: Mapping[str, Any]
    usual: Mapping[str, datetime]
    extended: Mapping[str, Mapping[str, datetime]] = field(default_factory=dict)

    @property
    def late(self) -> LateRule | None:
        return LateRule.of(self.policy)

    def usually_due(self, part: str) -> datetime | None:
        return self.usual.get(part) or self.usual.get("")

    def extension(self, student: str, part: str) -> datetime | None:
        return self.extended.get(student, {}).get(part)

    def due(self, student: str, part: str) -> Deadline | None:
        moment = self.extension(student, part) or self.usually_due(part)
        return Deadline.under(self.policy, moment) if moment else None


def read_deadlines(assignment: Assignment, flags: Sequence[str]) -> Deadlines:
    """The policy's deadlines, with those of `--deadline [PART=]TIME` in their place."""
    policy = assignment.policy
    zone, usual = stated_deadlines(policy, assignment.folder / "assignment.toml")
    for flag in sorted(flags, key=lambda flag: "=" in flag):
        part, _, text = flag.rpartition("=")
        try:
            usual[part and assignment.part(part).id] = moment = read_time(text, zone)
        except ValueError as error:
            raise UsageError(f"--deadline: {error}") from None
        zone = zone or moment.tzinfo
    zone = zone or next((moment.tzinfo for moment in usual.values()), None)
    return Deadlines(zone=zone, policy=policy, usual=usual)


def stated_deadlines(policy: Mapping[str, Any], path: Path) -> tuple[tzinfo | None, dict[str, datetime]]:
    """A policy's zone, and its deadlines by part id. `path` is the file to blame."""
    usual, key = {}, "time_zone"
    try:
        zone = find_zone(policy["time_zone"]) if "time_zone" in policy else None
        for part, text in {"": policy.get("deadline"), **policy.get("part_deadlines", {})}.items():
            key = f"part_deadlines.{part}" if part else "deadline"
            if text is not None:
                usual[part] = read_time(text, zone)
    except ValueError as error:
        raise CourseError(f"{path}: policy.{key}: {error}") from None
    return zone, usual


def with_extensions(
    deadlines: Deadlines, path: Path, assignment: Assignment, people: Directory, notice: Callable[[str], None]
) -> Deadlines:
    """The sheet may serve a whole term, with a column that says which assignment each row is for."""
    sheet = read_sheet(path, _HEADINGS)
    sheet.require(_HEADINGS, "student")
    sheet.require(_HEADINGS, "deadline", "days")
    rows = rows_about([row for row in sheet.rows() if row["deadline"] or row["days"]], assignment, notice)
    if rows and not assignment.policy.get("extensions", True):
        raise UsageError(f"{path}: {assignment.name} allows no extensions (policy.extensions is false)")
    extended: dict[str, dict[str, datetime]] = {}
    given: dict[tuple[str, str], tuple[Row, dict[str, datetime]]] = {}
    # A row for one part comes last, so that it wins over the student's row for all parts.
    for row in sorted(rows, key=lambda row: bool(row["part"])):
        moments = _extension(row, deadlines, assignment)
        for student in people.named_in(row, notice):
            first, earlier = given.setdefault((student.id, row["part"].casefold()), (row, moments))
            if earlier != moments:
                raise row.fault(f"row {first.number} gives {student.id} another extension")
            extended.setdefault(student.id, {}).update(moments)
    return replace(deadlines, extended=extended)


def _extension(row: Row, deadlines: Deadlines, assignment: Assignment) -> dict[str, datetime]:
    named = part_named_in(row, assignment)
    parts = [named] if named else [part.id for part in assignment.parts]
    usual = {part: due for part in parts if (due := deadlines.usually_due(part))}
    if not usual:
        raise row.fault("there is no deadline to extend. Give one with --deadline.")
    if row["deadline"] and row["days"]:
        raise row.fault("give a deadline or days, not both")
    if (days := row.amount("days", 366)) is not None:
        extra = timedelta(days=days)
        return {
            part: max(due + extra, local(due, deadlines.zone) + extra, key=datetime.timestamp)
            for part, due in usual.items()
        }
    try:
        moment = row.time("deadline", deadlines.zone)
    except ValueError as error:
        raise row.fault(str(error)) from None
    # One date for all parts moves the main deadline, not an earlier one that a part has of its own.
    usual = {part: due for part, due in usual.items() if part not in deadlines.usual} or usual
    if moment < max(usual.values()):
        raise row.fault(f"{row['deadline']} is before the deadline that it should extend")
    return dict.fromkeys(usual, moment)
