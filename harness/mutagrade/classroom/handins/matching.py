"""Pair what was handed in with who is in the class."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from mutagrade.classroom.handins.layouts import HandIn, Layout
from mutagrade.classroom.handins.owners import Owners
from mutagrade.classroom.names import file_name
from mutagrade.classroom.sheets.roster import Directory, Roster, Student


@dataclass(frozen=True)
class Entry:
    """A student or a team, and all that they handed in. They share one grading."""

    students: tuple[Student, ...]
    hand_ins: tuple[HandIn, ...]
    # The folder or download that the hand-ins are in.
    place: Path | None = None

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(hand_in.upload.label for hand_in in self.hand_ins))

    @property
    def label(self) -> str:
        """A name that does not depend on the roster, so that adding one regrades nobody."""
        return "+".join(self.labels)

    @cached_property
    def distinct(self) -> tuple[HandIn, ...]:
        """The hand-ins, but only one where each member has the same, as in an older Moodle's download."""
        sources = [h.source for h in self.hand_ins if h.upload.owners[0].account and not h.upload.stamp]
        if len(sources) < max(len(self.hand_ins), len(self.students), 2):
            return self.hand_ins
        digests = {source.digest() for source in sources if not isinstance(source, Path)}
        lateness = {hand_in.upload.late for hand_in in self.hand_ins}
        return self.hand_ins[:1] if len(digests) == len(lateness) == 1 else self.hand_ins

    @property
    def repository(self) -> Path | None:
        source = self.hand_ins[0].source if self.hand_ins else None
        return source if isinstance(source, Path) else None

    def feedback(self, student: Student) -> tuple[str, bool]:
        """The name of their feedback in the zip, and whether others will get that file too."""
        returnable = [hand_in for hand_in in self.hand_ins if hand_in.upload.feedback]
        own = [hand_in for hand_in in returnable if hand_in.students == (student.id,)]
        for hand_in in (*own, *(hand_in for hand_in in returnable if hand_in.shared)):
            # A team of one shares with nobody, but a group whose members we were not told of may be larger.
            return hand_in.upload.feedback, hand_in.shared and (len(self.students) > 1 or not student.team)
        return f"{file_name(student.id)}.html" if self.hand_ins else "", False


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
            members = [replace(members[0], aliases=(*members[0].aliases, *dict.fromkeys(known_as)))]
        # Repositories have histories of their own, and cannot be laid side by side as uploads can.
        if len(hand_ins) > 1 and any(isinstance(hand_in.source, Path) for hand_in in hand_ins):
            unmatched += [
                f"{h.upload.label} (one of several for {members[0].id}: keep one)" for h in hand_ins
            ]
            hand_ins = []
        entries.append(Entry(tuple(members), tuple(hand_ins)))
    people = Directory(student for entry in entries for student in entry.students)
    return Cohort(entries, list(dict.fromkeys(unmatched)), people)


def _claims(layout: Layout, roster: Roster, unmatched: list[str]) -> list[HandIn]:
    """Find who owns each hand-in. One with no owner, or with two possible owners, goes in `unmatched`."""
    owners, claims = Owners(layout.system, roster), []
    for hand_in in layout.hand_ins:
        upload, claimed = hand_in.upload, hand_in
        for owner in upload.owners:
            claim = owners.claim(owner, upload)
            claimed = replace(
                claimed,
                upload=replace(upload, flags=(*upload.flags, *claim.flags)),
                students=(*claimed.students, *(student.id for student in claim.students)),
                shared=claim.shared,
            )
            if not claim.students:
                name = f" ({owner.name or owner.id})" if layout.system == "Gradescope" else ""
                unmatched.append(upload.label + name + (f" ({claim.reason})" if claim.reason else ""))
        if claimed.students:
            claims.append(claimed)
    return _without_namesakes(claims, unmatched)


def _without_namesakes(claims: Sequence[HandIn], unmatched: list[str]) -> list[HandIn]:
    """Two accounts are two people or two groups, even if the roster has only one of that name."""
    accounts: dict[tuple[tuple[str, ...], str], set[str]] = defaultdict(set)
    for hand_in in claims:
        accounts[hand_in.students, hand_in.upload.owners[0].name].add(hand_in.upload.owners[0].account)
    kept = []
    for hand_in in claims:
        name = hand_in.upload.owners[0].name
        if name and len(accounts[hand_in.students, name]) > 1:
            whose = ", ".join(hand_in.students)
            unmatched.append(f"{hand_in.upload.label} (one of several with this name, for {whose})")
        else:
            kept.append(hand_in)
    return kept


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
