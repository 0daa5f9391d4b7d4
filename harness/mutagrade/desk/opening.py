"""Open a run folder for the desk, whichever release wrote it."""

import json
from pathlib import Path

from mutagrade.classroom.output.folder import RunFolder
from mutagrade.classroom.output.records import read_records
from mutagrade.classroom.output.snapshot import PART_KINDS, Seat, Snapshot, read_snapshot, snapshot_path
from mutagrade.classroom.resettle import StoredRun, written_report
from mutagrade.course.load import assignment_names, find_course, load_assignment
from mutagrade.course.model import Assignment, Disclosure
from mutagrade.errors import UsageError
from mutagrade.results import Report


def open_run(out: Path, course: Path | None) -> StoredRun:
    """`course` is needed only for the rubrics of a folder from release 1.0.0."""
    if snapshot_path(out).exists():
        snapshot = read_snapshot(out)
        return StoredRun(RunFolder(out, snapshot.assignment.name), snapshot)
    try:
        name = json.loads((out / ".run" / "run.json").read_bytes())["assignment"]
    except (OSError, ValueError, KeyError, TypeError):
        raise UsageError(
            f"{out}: is no run folder. Give the --out of `mutagrade grade`. "
            "A copy of one needs its hidden folder, .run, too."
        ) from None
    folder = RunFolder(out, name)
    records = list(read_records(folder).values())
    if not records:
        raise UsageError(f"{out}: no run of `mutagrade grade` has finished here. Run it again.")
    report, home = written_report(out, records[0].stem), find_course(course)
    known = course is not None or name in assignment_names(home)
    snapshot = Snapshot(
        assignment=load_assignment(home, name) if known else _outline(out, report),
        parts=tuple(part.id for part in report.parts),
        seats=list(map(Seat.of, records)),
    )
    return StoredRun(folder, snapshot)


def _outline(out: Path, report: Report) -> Assignment:
    """As much of an assignment as one of its reports tells."""
    return Assignment(
        name=report.assignment,
        title=report.assignment,
        course=out,
        languages={},
        parts=tuple(PART_KINDS[part.kind](id=part.id, points=part.max_score) for part in report.parts),
        mutants=(),
        texts={},
        files={},
        digest="",
        before=Disclosure(),
        release=Disclosure(),
        policy={},
    )
