"""Make one class of several sheets: the term's roster, an assignment's gradebook, and its teams."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path

from mutagrade.classroom.names import fold, some_of
from mutagrade.classroom.sheets.roster import ID_HEADINGS, Directory, Roster, Student, names_agree, team_of
from mutagrade.classroom.sheets.tables import Headings, Row, read_sheet, squash
from mutagrade.errors import UsageError

_TEAMS: Headings = {
    "student": (*ID_HEADINGS, "login id", "name", "full name"),
    "login": ("login id",),
    "canvas": ("canvas user id",),
    "team": ("team", "team name", "group", "group name"),
}


def with_groups(worksheet: Roster, folders: Collection[Student]) -> Roster:
    """Find a Moodle worksheet's groups by the names on the download's `folders`, whatever their heading."""
    sheet, names = worksheet.sheet, {squash(folder.name) for folder in folders}
    # Only the default group's folder has no id. Those who are listed under it are no team.
    default = {squash(folder.name) for folder in folders if not folder.account}
    column = sheet.columns.get("group")
    if column is None:
        rows = list(sheet.rows())
        names -= {squash(student.name) for student in worksheet.students}
        found = {
            index: len(names.intersection(squash(row.at(index)) for row in rows))
            for index in range(2, sheet.columns["grade"])
        }
        column = max(found, key=found.__getitem__) if any(found.values()) else None
    students = []
    for student in worksheet.students:
        group = student.row.at(column) if student.row else ""
        team = "" if squash(group) in default else team_of(group)
        students.append(replace(student, group=group, team=team))
    return replace(worksheet, students=tuple(students))


def joined(roster: Roster, gradebook: Roster, notice: Callable[[str], None]) -> Roster:
    """The roster's students, with their ids, and with what the gradebook knows of each."""
    pairs = paired(gradebook.students, roster.students)
    # A worksheet's groups are those of this very assignment.
    grouped = any(student.group for student in gradebook.students)
    timed = "submitted" in gradebook.sheet.columns
    students = [replace(student, account="", sheet_id="") for student in roster.students]
    for index, student in enumerate(students):
        if listed := pairs.get(student.id):
            students[index] = replace(
                student,
                name=student.name or listed.name,
                team=listed.team if grouped else student.team,
                group=listed.group,
                tutor=student.tutor or listed.tutor,
                aliases=tuple(dict.fromkeys((*student.aliases, *_lasting_ids(listed)))),
                account=listed.account,
                account_name=listed.name,
                sheet_id=listed.id,
                row=listed.row if timed else student.row,
            )
    placed = {listed.id for listed in pairs.values()}
    if strangers := [listed for listed in gradebook.students if listed.id not in placed]:
        notice(
            f"{gradebook.sheet.path}: no one student of the roster fits {_some(strangers)}. "
            "Give the roster an id, a login or an email that this sheet has."
        )
    if unlisted := [student for student in students if not student.sheet_id]:
        notice(f"{gradebook.sheet.path}: has no row for {_some(unlisted)}, so their marks are not in it.")
    return replace(gradebook, students=tuple(students))


def with_teams(roster: Roster, path: Path, notice: Callable[[str], None]) -> Roster:
    """The sheet's teams in place of the roster's. Whoever it leaves out works alone."""
    sheet = read_sheet(path, _TEAMS)
    sheet.require(_TEAMS, "student", "canvas")
    sheet.require(_TEAMS, "team")
    people = Directory(replace(student, team="") for student in roster.students)
    accounts = {student.account: student for student in people.students if roster.kind == "Canvas"}
    rows: dict[str, Row] = {}
    for row in sheet.rows():
        text = row["student"] or row["login"]
        if not row["team"]:
            continue
        if not (text or row["canvas"]):
            raise row.fault("names no student")
        try:
            student = accounts.get(row["canvas"] or "-") or people.find(text or row["canvas"])[0]
        except LookupError as error:
            notice(f"{row.place}: {error}")
            continue
        except ValueError as error:
            raise row.fault(str(error)) from None
        if fold((first := rows.setdefault(student.id, row))["team"]) != fold(row["team"]):
            raise row.fault(f"row {first.number} puts {student.id} in another team")
    if not rows:
        raise UsageError(f"{path}: puts nobody of the class in a team")
    # Here the default group is a team if somebody says so: that is how its folder is given to them.
    teams = {who: row["team"] for who, row in rows.items() if squash(row["team"]) not in ("", "none", "na")}
    return replace(roster, students=tuple(replace(s, team=teams.get(s.id, "")) for s in roster.students))


def divided(roster: Roster, teams: Path | None, individual: bool, notice: Callable[[str], None]) -> Roster:
    """The class as `--teams` or `--individual` would have it."""
    if teams and individual:
        raise UsageError("--individual ignores teams, so leave out --teams.")
    if individual:
        return replace(roster, students=tuple(replace(s, team="", group="") for s in roster.students))
    return with_teams(roster, teams, notice) if teams else roster


def as_known(student: Student, id_kind: str) -> Student:
    """A student of an earlier run. The ids of these two systems are their own numbers, and no student's."""
    return replace(student, team="", account=student.id if id_kind in ("Canvas", "Moodle") else "")


def keeping_ids(roster: Roster, known: Sequence[Student], out: Path) -> Roster:
    """The class under the ids that another kind of roster gave it, which marks and pages already bear."""
    pairs, people = paired(known, roster.students), Directory(roster.students)
    placed = {before.id for before in pairs.values()}
    for before in known:
        for now in people.by_id(before.id):
            unnamed = not (before.name and now.name)
            if now.id not in pairs and before.id not in placed and unnamed:
                pairs[now.id] = before
            if pairs.get(now.id) is not before:
                raise UsageError(
                    f"{out}: {before.id} was {before.name or 'one student'} in the last run, but may be "
                    f"{now.name or 'another'} by this roster, so marks could change hands. "
                    "Give the roster of the last run, or another --out."
                )
    students = (
        replace(now, id=pairs[now.id].id, aliases=(*now.aliases, now.id)) if now.id in pairs else now
        for now in roster.students
    )
    return replace(roster, students=tuple(students))


def paired(others: Sequence[Student], students: Sequence[Student]) -> dict[str, Student]:
    """By each student's id, the one of `others` who is certainly the same person."""
    people = Directory(
        replace(student, id=f"#{index}#", aliases=_lasting_ids(student))
        for index, student in enumerate(students)
    )
    real = {masked.id: student for masked, student in zip(people.students, students, strict=True)}
    found: list[tuple[Student, Student]] = []
    for other in others:
        by_id = {s.id: real[s.id] for alias in _lasting_ids(other) for s in people.by_id(alias)}
        by_name = {s.id: real[s.id] for s in people.by_name(other.name)}
        fits = [by_id[key] for key in by_id if key in by_name] or list((by_id | by_name).values())
        if len(fits) > 1:
            fits = [s for s in fits if other.id in (s.id, s.account) and names_agree(s.name, other.name)]
        if len(fits) == 1:
            found.append((fits[0], other))
    claims = Counter(student.id for student, _ in found)
    return {student.id: other for student, other in found if claims[student.id] == 1}


def _lasting_ids(student: Student) -> tuple[str, ...]:
    """Without a system's own number for them, which may be anybody's in another sheet."""
    own = student.account if student.id == student.account and not student.is_login else None
    return tuple(alias for alias in (student.id, *student.aliases) if alias != own)


def _some(students: Sequence[Student]) -> str:
    return some_of([f"{one.id} ({one.name})" if one.name else one.id for one in students])
