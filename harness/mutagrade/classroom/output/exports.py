"""The class's files: grades.csv, the marks sheet, the gradebook, the zip of pages and the dashboard."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from mutagrade.classroom.files import save, signature
from mutagrade.classroom.output.feedback import write_archive
from mutagrade.classroom.output.folder import RunFolder
from mutagrade.classroom.output.records import Record, files_of, write_records
from mutagrade.classroom.sheets.gradebooks import Gradebook, Marked
from mutagrade.classroom.sheets.marks import MARKS_HEADER, MARKS_SHEETS
from mutagrade.classroom.sheets.tables import Cell, safe_csv
from mutagrade.classroom.similar import stored
from mutagrade.course.model import Disclosure
from mutagrade.course.parts import Part, full_marks
from mutagrade.reports import json_format
from mutagrade.results import Report, tidy
from mutagrade.storage import digest


@dataclass(frozen=True, kw_only=True)
class Marks:
    """Every student's record, with what is needed to head and total the class's files."""

    title: str
    parts: Sequence[Part]
    records: Sequence[Record]
    unmatched: Sequence[str]
    # What students may see.
    release: Disclosure

    @property
    def out_of(self) -> float:
        return full_marks(self.parts)

    @property
    def absent(self) -> list[str]:
        missing = (record for record in self.records if record.status == "no submission")
        return [f"{one.student} ({one.name})" if one.name else one.student for one in missing]


def finish(
    marks: Marks, gradebook: Gradebook | None, folder: RunFolder, earlier: Mapping[str, Record]
) -> list[Path]:
    """Write the class's files. The records go last, so a killed run leaves the last ones to compare with."""
    files = export(marks, gradebook, folder)
    gone = {record.stem for record in earlier.values()} - {record.stem for record in marks.records}
    for stem in gone:
        for file in files_of(folder.path, stem):
            file.unlink(missing_ok=True)
    folder.save_settings()
    if list(earlier.values()) != list(marks.records):
        write_records(folder, marks.records)
    return files


def export(marks: Marks, gradebook: Gradebook | None, folder: RunFolder) -> list[Path]:
    """Write the class's files. Returns the paths to show the user, the dashboard last."""
    out = folder.path
    save(out / "grades.csv", safe_csv(_grades(marks)))
    if not any((out / name).exists() for name in MARKS_SHEETS):
        blank = safe_csv(_blank_marks(marks))
        save(out / MARKS_SHEETS[0], blank)
        # By this the desk knows a sheet that nobody has touched, and need not read it.
        folder.settings["blank_sheet"] = digest(blank)
    sheets = gradebook.files(_for_gradebook(marks, folder), marks.out_of) if gradebook else {}
    for name, text in sheets.items():
        save(out / name, text)
    # These two take a while for a large class, so they are made only if something in them has changed.
    dashboard, archive = out / "index.html", out / "feedback.zip"
    compared = stored.read(out)
    similar = len(compared.matches) if compared else None
    made_from = digest(
        json.dumps([marks.title, marks.unmatched, similar]),
        *(r.fingerprint + r.written for r in marks.records),
    )
    if folder.settings.get("exported") != [made_from, signature(dashboard, archive)]:
        save(dashboard, _dashboard(marks, out, similar))
        write_archive(marks.records, marks.release, archive)
        folder.settings["exported"] = [made_from, signature(dashboard, archive)]
    return [out / "grades.csv", *(out / name for name in sheets), archive, dashboard]


def _for_gradebook(marks: Marks, folder: RunFolder) -> Marked:
    """The marks under the gradebook's own ids. The folder's settings have those that differ from ours."""
    theirs = folder.settings.get("gradebook_ids", {})
    return {theirs.get(one.student, one.student): (one.score, one.feedback) for one in marks.records}


def _grades(marks: Marks) -> Iterator[Sequence[Cell]]:
    ids = [part.id for part in marks.parts]
    yield (
        "student",
        "name",
        "team",
        *ids,
        "score",
        "max_score",
        "status",
        "days_late",
        "late_penalty",
        "band",
        "commit",
        "notes",
    )
    for one in marks.records:
        yield (
            *(one.student, one.name, one.team, *map(one.marks.get, ids), one.score, marks.out_of),
            *(one.status, one.days_late, one.late_penalty, one.band, one.commits, " ".join(one.notes)),
        )


def _blank_marks(marks: Marks) -> Iterator[Sequence[Cell]]:
    """The rows of a new marks sheet: one for each pending part, or else for the total. A team shares rows."""
    yield MARKS_HEADER
    out_of = {part.id: tidy(part.points) for part in marks.parts} | {"": marks.out_of}
    teams: dict[str, list[Record]] = {}
    for record in marks.records:
        teams.setdefault(record.team or record.student, []).append(record)
    for label, members in teams.items():
        names = (
            ", ".join(member.name or member.student for member in members)
            if members[0].team
            else members[0].name
        )
        for part, briefing in (members[0].to_mark or {"": ""}).items():
            yield label, names, part or "total", "", out_of[part], "", "", "", briefing


def _dashboard(marks: Marks, out: Path, similar: int | None) -> str:
    from mutagrade.reports import dashboard

    stems = {record.student: record.stem for record in marks.records}

    def report_of(student: str) -> Report | None:
        with suppress(OSError, ValueError, KeyError):
            return json_format.from_data(json.loads(files_of(out, stems[student])[0].read_bytes()))
        return None

    # An absent student to whom staff have given a mark has an ordinary row.
    rows = [r.class_row() for r in marks.records if r.status != "no submission" or r.score is not None]
    absent = replace(marks, records=[record for record in marks.records if record.score is None]).absent
    return dashboard.render(
        marks.title, rows, absent=absent, unmatched=marks.unmatched, similar=similar, report_of=report_of
    )
