"""What `grade` prints at the end: the table, what needs a person, the marks that moved, and the files."""

import shlex
import statistics
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from mutagrade.classroom.output.exports import Marks
from mutagrade.classroom.output.records import Record
from mutagrade.classroom.sheets.gradebooks import ADVICE
from mutagrade.reports.standing import Standing
from mutagrade.results import Report, Verdict
from mutagrade.text import counted, printable, shorten

_MOST_NAMED = 5
_LABELS = {
    "grades.csv": "Grades",
    "feedback.zip": "Students' pages",
    "index.html": "Dashboard",
    "canvas.csv": "Whole gradebook",
}
# After a longer table than this, the warnings above it have left the screen.
_SCREENFUL = 20


@dataclass(frozen=True, kw_only=True)
class RunResult:
    """What one run of `grade` did."""

    marks: Marks
    # How many gradings were done, and how many earlier ones still stood.
    graded: int
    kept: int
    # The records of the run before, by student.
    earlier: Mapping[str, Record]
    # The full report of the student whom `only` named.
    evidence: tuple[Report, Standing] | None
    files: Sequence[Path]
    # Signs that the class was read in the wrong way.
    doubts: Sequence[str] = ()


def shown(run: RunResult) -> Sequence[Record]:
    """The records that this run was about."""
    if run.evidence is None:
        return run.marks.records
    return [record for record in run.marks.records if record.student == run.evidence[1].student]


def lines(run: RunResult) -> Iterator[str]:
    doubts = () if run.evidence else (*run.doubts, *_mostly_missing(run.marks))
    warnings = [f"Warning: {_line(doubt)}" for doubt in doubts]
    yield from (*warnings, "") if warnings else ()
    yield from _table(run)
    sections = {
        "Changes by staff": _adjustments(run),
        "Handed in nothing": run.marks.absent if run.evidence is None else (),
        "Matches nobody": run.marks.unmatched if run.evidence is None else (),
        "To look at": _notes(shown(run)),
        "Marks that moved": _moved(run),
    }
    for title, entries in sections.items():
        if listed := [f"  {_line(entry)}" for entry in entries]:
            yield from ("", f"{title}:", *listed)
    yield ""
    yield from warnings if len(shown(run)) > _SCREENFUL else ()
    yield _totals(run)
    if waiting := sum(record.status == "pending" for record in shown(run)):
        yield f"Marks sheet: {_line(str(run.files[0].with_name('marks.csv')))} ({waiting} pending)"
        yield f"Or mark in a browser: mutagrade mark {_line(shlex.quote(str(run.files[0].parent)))}"
    for file in run.files:
        yield f"{_LABELS.get(file.name, 'To upload')}: {_line(str(file))}"
        if file.name in ADVICE:
            yield f"  {ADVICE[file.name]}"


def _mostly_missing(marks: Marks) -> Iterator[str]:
    """A part that most of the class lacks is more likely our mistake, or the handout's, than theirs."""
    handed_in = [record for record in marks.records if record.status != "no submission"]
    # A team is one submission.
    works = list({record.team or (record.student,): record for record in handed_in}.values())
    messages: dict[str, list[str]] = defaultdict(list)
    for record in (record for record in works if Verdict.MISSING in record.causes):
        for part in record.class_row().parts:
            if part.verdict == Verdict.MISSING and not part.by_staff:
                messages[part.id].append(part.message)
    missing = {part: said for part, said in messages.items() if 2 * len(said) > max(len(works), 2)}
    if not missing:
        return
    said = min(missing.values(), key=len)
    example = statistics.mode(said)
    if "deadline" in example:
        cause = "Check the deadline and its time zone."
    elif len(missing) >= sum(part.kind != "manual" for part in marks.parts):
        cause = "They may be another assignment's, or their layout was misread: see --layout."
    else:
        cause = "The handout may name its files otherwise, or it is not due yet: see --part."
    count = f"{len(said)} of {counted(len(works), 'submission')}"
    yield f"{count} have nothing for {', '.join(missing)}. {cause} For example: {example}"


def _line(text: str) -> str:
    return printable(text).replace("\n", " ").replace("\t", " ")


def _width(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    return len(text) + wide - sum(bool(unicodedata.combining(letter)) for letter in text)


def _mark(mark: float | None) -> str:
    return "-" if mark is None else str(mark)


def _table(run: RunResult) -> Iterator[str]:
    records, marks = shown(run), run.marks
    left = {"student": [one.student for one in records], "name": [one.name for one in records]}
    right = {f"{p.id} /{p.points:g}": [_mark(one.marks.get(p.id)) for one in records] for p in marks.parts}
    right["late"] = [f"-{one.late_penalty}" if one.late_penalty else "" for one in records]
    right[f"total /{marks.out_of}"] = [_mark(one.score) for one in records]
    last = {"band": [one.band for one in records], "status": [_remark(one) for one in records]}
    columns = []
    for heading, cells in (left | right | last).items():
        if any(cells):
            texts = [heading, *(shorten(_line(cell), 60) for cell in cells)]
            width = max(map(_width, texts))
            pads = [" " * (width - _width(text)) for text in texts]
            columns.append([p + t if heading in right else t + p for t, p in zip(texts, pads, strict=True)])
    for row in zip(*columns, strict=True):
        yield "  ".join(row).rstrip()


def _remark(record: Record) -> str:
    return record.causes if record.status == "graded" else record.status


def _adjustments(run: RunResult) -> Iterator[str]:
    for change in run.evidence[1].adjustments if run.evidence else ():
        points = "" if change.points is None else f" = {change.points}"
        yield f"{change.kind}, {change.target}{points}. {change.reason}"


def _notes(records: Sequence[Record]) -> Iterator[str]:
    """Each note once, with the students it is about, since a whole class may share one."""
    students = defaultdict(list)
    for record in records:
        for note in record.notes:
            students[note].append(record.student)
    for note, names in students.items():
        more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
        yield f"{', '.join(names[:_MOST_NAMED])}{more}: {note}"


def _moved(run: RunResult) -> Iterator[str]:
    """The marks that differ from the last run's. Lowered ones come first, as they need explaining."""
    moves = []
    for now in run.marks.records:
        before = run.earlier.get(now.student)
        if before is None or (before.score, before.marks) == (now.score, now.marks):
            continue
        parts = [
            f"{part} {_mark(before.marks.get(part))} -> {_mark(now.marks.get(part))}"
            for part in before.marks | now.marks
            if before.marks.get(part) != now.marks.get(part)
        ]
        if before.late_penalty != now.late_penalty:
            parts.append(f"late penalty {before.late_penalty} -> {now.late_penalty}")
        change = _score_so_far(now) - _score_so_far(before)
        word = "lowered" if change < 0 else "raised" if change > 0 else "changed"
        detail = f" ({', '.join(parts)})" if parts else ""
        moves.append(
            (change, f"{word:<7}  {now.student}: {_mark(before.score)} -> {_mark(now.score)}{detail}")
        )
    yield from (text for _, text in sorted(moves))
    present = {record.student for record in run.marks.records}
    yield from (
        f"removed  {one.student}: {_mark(one.score)}"
        for one in run.earlier.values()
        if one.student not in present
    )


def _score_so_far(record: Record) -> float:
    """The total, or while a part is pending, the marks so far."""
    if record.score is not None:
        return record.score
    return round(sum(mark or 0 for mark in record.marks.values()) - record.late_penalty, 2)


def _totals(run: RunResult) -> str:
    scores = [record.score for record in run.marks.records if record.score is not None]
    spread = f", mean {statistics.fmean(scores):.1f}, median {statistics.median(scores):g}" if scores else ""
    students = counted(len(run.marks.records), "student")
    return f"{students}{spread}. Graded {run.graded}, unchanged {run.kept}."
