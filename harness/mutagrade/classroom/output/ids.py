"""What a run folder remembers of its students' ids, so that another kind of roster does not change them."""

from collections.abc import Collection, Iterable

from mutagrade.classroom.output.folder import RunFolder
from mutagrade.classroom.output.records import Record
from mutagrade.classroom.sheets.enrolment import KnownClass
from mutagrade.classroom.sheets.roster import Student


def known_class(folder: RunFolder, records: Collection[Record]) -> KnownClass:
    kind = folder.settings.get("id_kind")
    if kind is None and records and "roster" in folder.settings.get("options", ()):
        # Release 1.0.0 did not say, but left the gradebook that it filled in.
        filled = (kind for kind in ("Canvas", "Moodle") if (folder.path / f"{kind.lower()}.csv").exists())
        kind = next(filled, "plain")
    numbered = kind in ("Canvas", "Moodle")
    students = (
        Student(
            id=one.student, name=one.name, aliases=tuple(one.aliases), account=one.student if numbered else ""
        )
        for one in records
    )
    return KnownClass(kind or "", tuple(students))


def keep_ids(folder: RunFolder, kind: str, in_gradebook: Iterable[Student]) -> None:
    """Note the kind of roster that the ids are from, and the gradebook's own id wherever it differs."""
    theirs = {student.id: student.sheet_id for student in in_gradebook if student.sheet_id != student.id}
    folder.settings |= {"id_kind": kind, "gradebook_ids": theirs}
