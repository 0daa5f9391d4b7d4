"""From the history of decisions about a student to what stands. What is disputed is left open."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from mutagrade.classroom.policy.student import NO_WORK, work_marked
from mutagrade.classroom.sheets.decisions import EVERYONE, SHEET, TOTAL, Decision, Subject, in_force
from mutagrade.course.model import Assignment
from mutagrade.course.rubrics import RubricItem, rubric_mark, starting_mark
from mutagrade.reports.marking import LineComment, RubricLine
from mutagrade.results import tidy

# Whether two keys, as `work_marked` gives them, are of the same files.
SameWork = Callable[[str, str], bool]
InForce = Mapping[Subject, Sequence[Decision]]
_WHAT = {"mark": "the mark", "late": "the days late", "use": "the file to grade", "comment": "a comment"}


@dataclass(kw_only=True)
class Resolution:
    """What stands for one student. The class's decisions come before their own, so the last one wins."""

    # By part id, or under TOTAL. Each value is in points.
    marks: dict[str, Decision] = field(default_factory=dict)
    lateness: list[Decision] = field(default_factory=list)
    waivers: list[Decision] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    line_comments: list[LineComment] = field(default_factory=list)
    rubrics: dict[str, tuple[RubricLine, ...]] = field(default_factory=dict)
    # The parts, and perhaps the total, that have no mark until a person acts, whatever they earned.
    unsettled: set[str] = field(default_factory=set)
    flags: list[str] = field(default_factory=list)

    def hold(self, part: str, why: str = "") -> None:
        """Leave a part, or the total, without a mark until a person has looked."""
        self.unsettled.add(part)
        self.marks.pop(part, None)
        self.rubrics.pop(part, None)
        if why:
            self.flags.append(why)

    def hold_outdated_marks(self, work: Mapping[str, str], is_same: SameWork) -> None:
        """A mark that was given for other work than now counts must be looked at again."""
        for part, mark in list(self.marks.items()):
            current = work_marked(work, part)
            if mark.work not in ("", current) and not is_same(mark.work, current):
                change = "Work has come in" if mark.work == NO_WORK else "The work has changed"
                how = "change that row's mark or its comment" if mark.by == SHEET else "mark it again"
                given = f"{mark.by} gave {mark.value} for {part or 'the total'}"
                self.hold(part, f"{change} since {given}. Look at it, and {how}.")


def resolve(assignment: Assignment, parts: Collection[str], history: Sequence[Decision]) -> Resolution:
    """`history` has the class's decisions and then the student's. `parts` are those of the run."""
    standing, result = in_force(history), Resolution()
    for subject, opinions in standing.items():
        last = opinions[-1]
        agreed = all(other.value == last.value for other in opinions)
        if subject.kind in ("mark", "waiver", "use") and subject.part not in ("", *parts):
            continue
        if subject.kind == "mark":
            _add_mark(assignment, parts, opinions, standing, result)
        elif subject.kind == "comment":
            _add_comment(last, result)
            # Two wordings of a comment move no mark, so the student waits for neither.
            result.flags += [] if agreed else [_disagreement(opinions)]
        elif subject.kind in ("late", "use") and not agreed:
            result.hold(subject.part if subject.kind == "use" else TOTAL, _disagreement(opinions))
        elif subject.kind == "late":
            result.lateness.append(last)
            result.comments += [_about_part(last, last.reason)] if last.reason else []
        elif subject.kind == "waiver":
            result.waivers.append(last)
    return result


def rubric_of(assignment: Assignment, part: str, standing: InForce) -> tuple[list[RubricItem], set[str]]:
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


def points_of(assignment: Assignment, mark: Decision, items: Sequence[RubricItem]) -> float | None:
    """What a mark comes to, or None if its rubric is not finished."""
    if not isinstance(mark.value, list):
        return tidy(mark.value)
    if mark.part == TOTAL:
        return None
    out_of = assignment.part(mark.part).points
    return rubric_mark(
        items, mark.value, starting_mark(assignment.rubrics.get(mark.part, ()), out_of), out_of
    )


def _add_comment(comment: Decision, result: Resolution) -> None:
    if comment.value["file"]:
        where = {key: comment.value[key] for key in ("file", "line", "text", "quote")}
        result.line_comments.append(LineComment(**where))
    else:
        result.comments.append(_about_part(comment, comment.value["text"]))


def _about_part(decision: Decision, text: str) -> str:
    return f"{decision.part}: {text}" if decision.part else text


def _add_mark(
    assignment: Assignment,
    parts: Collection[str],
    opinions: Sequence[Decision],
    standing: InForce,
    result: Resolution,
) -> None:
    last, part = opinions[-1], opinions[-1].part
    items, disputed = rubric_of(assignment, part, standing)
    points, name = points_of(assignment, last, items), part or "the total"
    given = last.value if isinstance(last.value, list) else None
    # A total may reach as far as the extra credit takes it.
    out_of = sum(each.points for each in assignment.parts if each.id in ((part,) if part else parts))
    if not _marks_agree(assignment, opinions, items):
        result.hold(part, _disagreement(opinions))
    elif given is not None and (not items or set(given) - {item.id for item in items}):
        result.hold(part, f"The rubric of {name} has lost an item that {last.by} gave. Mark it again.")
    elif disputed.intersection(given or ()):
        result.hold(part, f"Markers disagree on the points of a rubric item that was given for {name}.")
    elif points is None:
        result.hold(part)
    elif not 0 <= points <= tidy(out_of):
        result.hold(part, f"{last.by} gave {points} for {name}, which is out of {out_of:g}. Mark it again.")
    elif part not in result.unsettled:
        result.marks[part] = replace(last, value=points)
        if given is not None:
            result.rubrics[part] = tuple(
                RubricLine(title=item.title, points=item.points, given=item.id in given, group=item.group)
                for item in items
            )


def _marks_agree(assignment: Assignment, opinions: Sequence[Decision], items: Sequence[RubricItem]) -> bool:
    """A bare number agrees with items that come to it. Two lists of items must be the same."""
    last = opinions[-1]
    points = points_of(assignment, last, items)
    if isinstance(last.value, list):
        return all(other.value in (last.value, points) for other in opinions)
    return all(points_of(assignment, other, items) == points for other in opinions)


def _disagreement(opinions: Sequence[Decision]) -> str:
    markers, first = " and ".join(decision.by for decision in opinions), opinions[0]
    about = f" for {first.part}" if first.part else " for the total" if first.kind == "mark" else ""
    return f"{markers} disagree on {_WHAT[first.kind]}{about}. Settle it with `mutagrade mark`."
