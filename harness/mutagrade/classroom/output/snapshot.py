"""All that the desk needs to settle marks again, on a machine with neither the course nor the submissions."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from mutagrade.classroom.files import replacing, save
from mutagrade.classroom.output.records import Record
from mutagrade.classroom.sheets.gradebooks import Gradebook
from mutagrade.course.model import Assignment, Dialect, Disclosure
from mutagrade.course.parts import (
    FilesPart,
    ImplementationPart,
    ManualPart,
    Part,
    Scale,
    StudentTestsPart,
    Threshold,
)
from mutagrade.course.rubrics import RubricItem
from mutagrade.errors import UsageError

SNAPSHOT_FORMAT = 1
PART_KINDS: dict[str, type[Part]] = {
    kind.kind: kind for kind in (ImplementationPart, StudentTestsPart, FilesPart, ManualPart)
}


class Seat(NamedTuple):
    """One student of the class, in the few fields of their record that the desk needs."""

    student: str
    name: str
    team: str
    tutor: str
    aliases: list[str]
    stem: str
    upload: str
    absent: bool
    # The parts to which grading gave no score.
    unscored: list[str]
    work: dict[str, str]
    case: str
    to_review: Sequence[str] = ()
    shared: bool = False

    @classmethod
    def of(cls, record: Record) -> "Seat":
        # A record of release 1.0.0 has only `to_mark`.
        unscored = list(dict.fromkeys((*record.unscored, *record.to_mark)))
        who = (record.student, record.name, record.team, record.tutor, record.aliases)
        absent = record.status == "no submission"
        graded = (unscored, record.work, record.case, record.to_review)
        return cls(*who, record.stem, record.upload, absent, *graded, record.shared)


@dataclass(frozen=True, kw_only=True)
class Snapshot:
    """The last run. Its assignment has points, policy, rubrics and the starter, but can grade nothing."""

    assignment: Assignment
    parts: tuple[str, ...]
    seats: Sequence[Seat]
    unmatched: Sequence[str] = ()


def snapshot_path(out: Path) -> Path:
    return out / ".run" / "desk.json"


def roster_path(out: Path) -> Path:
    return out / ".run" / "gradebook"


def keep_roster(out: Path, gradebook: Gradebook | None) -> None:
    """Copy the learning system's sheet as it is, for the desk to fill in."""
    if gradebook is None:
        roster_path(out).unlink(missing_ok=True)
        return
    with replacing(roster_path(out)) as stream:
        stream.write(gradebook.roster.sheet.path.read_bytes())


def write_snapshot(
    out: Path,
    assignment: Assignment,
    parts: Iterable[Part],
    records: Iterable[Record],
    unmatched: Sequence[str],
) -> None:
    data = {
        "format": SNAPSHOT_FORMAT,
        "name": assignment.name,
        "title": assignment.title,
        "digest": assignment.digest,
        "languages": list(assignment.languages),
        "policy": assignment.policy,
        "before": asdict(assignment.before),
        "release": asdict(assignment.release),
        "rubrics": assignment.rubrics,
        "starter": assignment.tree("starter"),
        "parts": [
            {
                "kind": part.kind,
                "id": part.id,
                "title": part.title,
                "points": part.points,
                "scale": part.scale,
                "extra_credit": part.extra_credit,
            }
            for part in assignment.parts
        ],
        "graded": [part.id for part in parts],
        "unmatched": unmatched,
        "seats": list(map(Seat.of, records)),
    }
    save(snapshot_path(out), json.dumps(data, default=vars))


def read_snapshot(out: Path) -> Snapshot:
    path = snapshot_path(out)
    try:
        data = json.loads(path.read_bytes())
        if data["format"] != SNAPSHOT_FORMAT:
            raise UsageError(f"{path}: this version of mutagrade reads format 1, not {data['format']!r}")
        return Snapshot(
            assignment=_assignment(out, data),
            parts=tuple(data["graded"]),
            seats=[Seat(*seat) for seat in data["seats"]],
            unmatched=data["unmatched"],
        )
    except (ValueError, KeyError, TypeError):
        raise UsageError(f"{path}: is damaged. Run `mutagrade grade` again to write it afresh.") from None


def _assignment(out: Path, data: dict[str, Any]) -> Assignment:
    return Assignment(
        name=data["name"],
        title=data["title"],
        course=out,
        languages=dict.fromkeys(data["languages"], Dialect()),
        parts=tuple(map(_part, data["parts"])),
        mutants=(),
        texts={f"starter/{path}": text for path, text in data["starter"].items()},
        files={},
        digest=data["digest"],
        before=Disclosure(**data.get("before", {"bugs": "count", "hidden_checks": "count"})),
        release=Disclosure(**data["release"]),
        policy=data["policy"],
        rubrics={
            part: tuple(RubricItem(**item) for item in items) for part, items in data["rubrics"].items()
        },
    )


def _part(data: dict[str, Any]) -> Part:
    thresholds = tuple(Threshold(**step) for step in data["scale"]["thresholds"])
    scale = Scale(**data["scale"] | {"thresholds": thresholds})
    return PART_KINDS[data["kind"]](
        id=data["id"],
        title=data["title"],
        points=data["points"],
        scale=scale,
        extra_credit=data.get("extra_credit", False),
    )
