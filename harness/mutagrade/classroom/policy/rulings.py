"""From the desk's rulings and the marks sheet to one set of decisions. What is disputed is left open."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from mutagrade.classroom.sheets.journal import EVERYONE, Ruling, Subject, in_force
from mutagrade.classroom.sheets.marks import MARKS_SHEETS, Decision
from mutagrade.course.model import Assignment
from mutagrade.course.rubrics import RubricItem, rubric_mark, starting_mark
from mutagrade.reports.marking import LineComment, RubricLine
from mutagrade.results import tidy

# The marker's name on what the marks sheet says.
SHEET = MARKS_SHEETS[0]
_WHAT = {"mark": "the mark", "late": "the days late", "use": "the file to grade", "comment": "a comment"}


@dataclass(kw_only=True)
class Resolution:
    """What stands for one student. In `unsettled`, the empty id is the total."""

    decisions: list[Decision] = field(default_factory=list)
    rubrics: dict[str, tuple[RubricLine, ...]] = field(default_factory=dict)
    line_comments: list[LineComment] = field(default_factory=list)
    # The parts that have no mark until a person acts, whatever they earned.
    unsettled: set[str] = field(default_factory=set)
    flags: list[str] = field(default_factory=list)


def with_sheet(student: str, rows: Sequence[Decision], rulings: Sequence[Ruling]) -> list[Ruling]:
    """The rulings, after the student's rows of the sheet as rulings that the desk can replace or dispute.

    A row's id holds its value, so a row that is edited after it was replaced counts as a new opinion.
    """
    found = {}
    for row in rows:
        for kind, value in (("mark", row.mark), ("late", row.days_late)):
            if value is not None and not row.for_all:
                found[kind, row.part] = Ruling(
                    id=f"sheet {tidy(value)}",
                    by=SHEET,
                    at="",
                    student=student,
                    kind=kind,
                    part=row.part,
                    value=tidy(value),
                    reason=row.comment,
                )
    return [*found.values(), *rulings]


def rubric_of(
    assignment: Assignment, part: str, standing: Mapping[Subject, Sequence[Ruling]]
) -> tuple[list[RubricItem], set[str]]:
    """A part's items with the points that the desk gave them, and the ids of those with disputed points."""
    items, disputed = [], set()
    for item in assignment.rubrics.get(part, ()):
        changes = standing.get(Subject(EVERYONE, "points", part, item.id), ())
        # If the assignment has been edited since, that is the later word.
        points = {change.value["now"] for change in changes if change.value["was"] == item.points}
        if len(points) > 1:
            disputed.add(item.id)
        items.append(replace(item, points=points.pop()) if len(points) == 1 else item)
    return items, disputed


def points_of(assignment: Assignment, ruling: Ruling, items: Sequence[RubricItem]) -> float | None:
    """What a ruling's mark comes to, or None if its rubric is not finished."""
    if not isinstance(ruling.value, list):
        return tidy(ruling.value)
    out_of = assignment.part(ruling.part).points
    start = starting_mark(assignment.rubrics.get(ruling.part, ()), out_of)
    return rubric_mark(items, ruling.value, start, out_of)


def resolve(
    assignment: Assignment,
    student: str,
    rows: Sequence[Decision],
    rulings: Sequence[Ruling],
    work: Mapping[str, str],
) -> Resolution:
    """`rulings` are the student's and the class's. `work` has each part of the run, with its work's key."""
    if not rulings:
        return Resolution(decisions=list(rows))
    standing = in_force(with_sheet(student, rows, rulings))
    ruled = dict.fromkeys(ruling.subject for ruling in rulings if not ruling.part or ruling.part in work)
    result = Resolution(decisions=[_left_of(row, student, ruled) for row in rows])
    for subject in ruled:
        if not (opinions := standing.get(subject)) or subject.kind in ("points", "shares"):
            continue
        last = opinions[-1]
        if subject.kind == "mark":
            _mark(assignment, opinions, standing, work, result)
        elif subject.kind == "comment":
            # Two wordings of a comment move no mark, so the student waits for neither.
            if any(other.value != last.value for other in opinions):
                result.flags.append(_disagreement(opinions))
            if last.value["file"]:
                where = {key: last.value[key] for key in ("file", "line", "text", "quote")}
                result.line_comments.append(LineComment(**where))
            else:
                result.decisions.append(Decision(comment=last.value["text"]))
        elif any(other.value != last.value for other in opinions):
            result.unsettled.add(subject.part if subject.kind == "use" else "")
            result.flags.append(_disagreement(opinions))
        elif subject.kind == "late":
            result.decisions.append(Decision(part=subject.part, days_late=last.value, comment=last.reason))
        elif subject.kind == "waiver":
            result.decisions.append(Decision(part=subject.part, waive=subject.key, comment=last.reason))
    return result


def _left_of(row: Decision, student: str, ruled: Mapping[Subject, None]) -> Decision:
    """A row without the cells on which the desk has ruled. Those come back as rulings if they still stand."""
    if row.for_all:
        return row
    if row.mark is not None and Subject(student, "mark", row.part) in ruled:
        row = replace(row, mark=None, comment=row.comment if row.waive else "")
    if row.days_late is not None and Subject(student, "late", row.part) in ruled:
        explains = row.waive or row.mark is not None
        row = replace(row, days_late=None, comment=row.comment if explains else "")
    return row


def _mark(
    assignment: Assignment,
    opinions: Sequence[Ruling],
    standing: Mapping[Subject, Sequence[Ruling]],
    work: Mapping[str, str],
    result: Resolution,
) -> None:
    last, part = opinions[-1], opinions[-1].part
    items, disputed = rubric_of(assignment, part, standing)
    given = last.value if isinstance(last.value, list) else None
    # A total may reach as far as the extra credit takes it.
    out_of = sum(each.points for each in assignment.parts if each.id in ((part,) if part else work))
    points = points_of(assignment, last, items) if part or given is None else None
    name = part or "the total"
    # A bare number agrees with items that come to it. Two lists of items must be the same.
    agreed = all(other.value in (last.value, points) for other in opinions)
    if not agreed and given is None:
        agreed = all(part and points_of(assignment, other, items) == points for other in opinions)
    if not agreed:
        result.flags.append(_disagreement(opinions))
    elif given is not None and (not items or set(given) - {item.id for item in items}):
        result.flags.append(f"The rubric of {name} has lost an item that {last.by} gave. Mark it again.")
    elif disputed.intersection(given or ()):
        result.flags.append(f"Markers disagree on the points of a rubric item that was given for {name}.")
    elif points is not None and not 0 <= points <= tidy(out_of):
        result.flags.append(f"{last.by} gave {points} for {name}, which is out of {out_of:g}. Mark it again.")
    elif points is not None:
        result.decisions.append(Decision(part=part, mark=points, comment=last.reason))
        if given is not None:
            result.rubrics[part] = tuple(
                RubricLine(title=item.title, points=item.points, given=item.id in given, group=item.group)
                for item in items
            )
        if last.work and work.get(part) not in (None, "", last.work):
            result.flags.append(
                f"The work has changed since {last.by} marked {name}. That mark still counts."
            )
        return
    result.unsettled.add(part)


def _disagreement(opinions: Sequence[Ruling]) -> str:
    markers, first = " and ".join(ruling.by for ruling in opinions), opinions[0]
    about = f" for {first.part}" if first.part else " for the total" if first.kind == "mark" else ""
    return f"{markers} disagree on {_WHAT[first.kind]}{about}. Settle it with `mutagrade mark`."
