"""Pair what was handed in with who is in the class."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mutagrade.classroom.handins.layouts import HandIn, Layout
from mutagrade.classroom.names import file_name
from mutagrade.classroom.sheets.roster import Directory, Roster, Student


@dataclass(frozen=True)
class Entry:
    """A student or a team, and all that they handed in. They share one grading."""

    students: tuple[Student, ...]
    hand_ins: tuple[HandIn, ...]

    @property
    def label(self) -> str:
        """A name that does not depend on the roster, so that adding one regrades nobody."""
        return "+".join(hand_in.upload.label for hand_in in self.hand_ins)

    @property
    def repository(self) -> Path | None:
        source = self.hand_ins[0].source if self.hand_ins else None
        return source if isinstance(source, Path) else None

    def feedback_name(self, student: Student) -> str:
        """Their page's name in the zip. A page is personal, so it never goes back with a team's upload."""
        own = (hand_in.upload.feedback for hand_in in self.hand_ins if hand_in.students == (student.id,))
        return next(own, f"{file_name(student.id)}.html") if self.hand_ins else ""


@dataclass(frozen=True)
class Cohort:
    entries: list[Entry]
    unmatched: list[str]
    directory: Directory


def match(layout: Layout, roster: Roster | None) -> Cohort:
    unmatched = list(layout.strays)
    if roster is None:
        students = list({owner.id: owner for h in layout.hand_ins for owner in h.upload.owners}.values())
        claims = [replace(h, students=tuple(owner.id for owner in h.upload.owners)) for h in layout.hand_ins]
    else:
        students = list(roster.students)
        claims = _claims(layout, roster, unmatched)
    entries = []
    for members, hand_ins in _gather(students, claims):
        if len(members) > 1 and hand_ins:
            members = [replace(student, team=student.team or hand_ins[0].upload.label) for student in members]
        if len(members) == 1:
            # A marks sheet from before there was a roster calls them what the download does.
            known_as = (h.upload.owners[0].id for h in hand_ins if len(h.upload.owners) == 1)
            members = [replace(members[0], aliases=(*members[0].aliases, *known_as))]
        # Repositories have histories of their own, and cannot be laid side by side as uploads can.
        if len(hand_ins) > 1 and any(isinstance(hand_in.source, Path) for hand_in in hand_ins):
            unmatched += [
                f"{h.upload.label} (one of several for {members[0].id}: keep one)" for h in hand_ins
            ]
            hand_ins = []
        entries.append(Entry(tuple(members), tuple(hand_ins)))
    return Cohort(entries, unmatched, Directory(student for entry in entries for student in entry.students))


def _claims(layout: Layout, roster: Roster, unmatched: list[str]) -> list[HandIn]:
    """Find who owns each hand-in. One with no owner, or with two possible owners, goes in `unmatched`."""
    directory = Directory(roster.students)
    accounts = {student.account: student for student in roster.students}
    claims = []
    for hand_in in layout.hand_ins:
        ids = []
        for owner in hand_in.upload.owners:
            if roster.kind == layout.system:
                found = [accounts[owner.account]] if owner.account in accounts else []
            else:
                found = _candidates(directory, owner)
            if len({student.team or (student.id,) for student in found}) == 1:
                ids += [student.id for student in found]
                continue
            label = hand_in.upload.label
            label += f" ({owner.name or owner.id})" if layout.system == "Gradescope" else ""
            unmatched.append(f"{label} (could be {' or '.join(s.id for s in found)})" if found else label)
        if ids:
            claims.append(replace(hand_in, students=tuple(ids)))
    return claims


def _candidates(directory: Directory, owner: Student) -> list[Student]:
    by_id = next(filter(None, map(directory.by_id, (owner.id, *owner.aliases))), list[Student]())
    by_name = directory.by_name(owner.name or owner.id) or directory.by_team(owner.name or owner.id)
    if owner.account and by_name:
        # Canvas and Moodle have ids of their own, and one can equal another student's number by chance.
        agreed = [student for student in by_id if student in by_name]
        return agreed or by_name + by_id
    if owner.name:
        return by_id or by_name
    return by_id or directory.by_team(owner.id) or by_name or _within(directory, owner.id)


def _within(directory: Directory, label: str) -> list[Student]:
    """The students whose id or team is a whole piece of the label, as in `lab4-s001`. The longest wins."""
    starts = [0, *(cut.end() for cut in re.finditer(r"[-_ ]", label))]
    ends = [*(cut.start() for cut in re.finditer(r"[-_ ]", label)), len(label)]
    found = {}
    for start in starts:
        for end in ends:
            piece = label[start:end]
            # A short number in a name is more often the lab's than the student's.
            if len(piece) > 2 and (students := directory.by_id(piece) or directory.by_team(piece)):
                found[start, end] = students
    widest = [a for a in found if not any(b != a and b[0] <= a[0] and a[1] <= b[1] for b in found)]
    return list({student.id: student for span in widest for student in found[span]}.values())


def _gather(
    students: Sequence[Student], claims: Sequence[HandIn]
) -> list[tuple[list[Student], list[HandIn]]]:
    """Group the students who share a team or a hand-in."""
    leader = {student.id: student.id for student in students}

    def top(student_id: str) -> str:
        while leader[student_id] != student_id:
            student_id = leader[student_id]
        return student_id

    teams: dict[str, list[str]] = defaultdict(list)
    for student in students:
        if student.team:
            teams[student.team.casefold()].append(student.id)
    for together in (*teams.values(), *(hand_in.students for hand_in in claims)):
        for student_id in together[1:]:
            leader[top(student_id)] = top(together[0])
    groups: dict[str, tuple[list[Student], list[HandIn]]] = defaultdict(lambda: ([], []))
    for student in students:
        groups[top(student.id)][0].append(student)
    for hand_in in claims:
        groups[top(hand_in.students[0])][1].append(hand_in)
    return list(groups.values())
