"""Gather what one student's screen shows."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mutagrade.classroom.output.results import StudentResult
from mutagrade.classroom.output.work import Work, anchored, read_work, work_keys
from mutagrade.classroom.policy.resolution import rubric_of
from mutagrade.classroom.sheets.decisions import Decision, Subject
from mutagrade.course.rubrics import RubricItem, starting_mark
from mutagrade.desk import reading
from mutagrade.desk.describing import describe
from mutagrade.desk.desk import Desk, Visitor
from mutagrade.desk.sharing import name_mask
from mutagrade.reports import causes, notices
from mutagrade.reports.marking import LineComment
from mutagrade.results import PartReport, Verdict

_DIGITS = 9


@dataclass(frozen=True, kw_only=True)
class Card:
    """One part, as it is marked. `opinions` are the marks in force: several, if markers disagree."""

    part: PartReport
    title: str
    mark: float | None
    opinions: Sequence[Decision]
    items: Sequence[RubricItem]
    disputed_items: set[str]
    given: Sequence[str] | None
    start: float
    # The files that could be graded for it, by number, where there is a choice.
    choices: Mapping[int, str]

    @property
    def pads(self) -> list[list[RubricItem]]:
        """The items in runs that the digit keys cover, with each group kept whole where it fits."""
        pads: list[list[RubricItem]] = [[]]
        for _, run in itertools.groupby(self.items, lambda item: item.group or item):
            group = list(run)
            for item in group:
                wanted = len(group) if item is group[0] else 1
                if pads[-1] and len(pads[-1]) + wanted > _DIGITS:
                    pads.append([])
                pads[-1].append(item)
        return pads

    @property
    def open_groups(self) -> set[str]:
        """The groups that still lack an item, once the marker has begun."""
        chosen = {item.group for item in self.items if item.id in (self.given or ())}
        return {item.group for item in self.items if self.given} - chosen - {""}


def student_screen(
    desk: Desk, seat: StudentResult, visitor: Visitor, query: Mapping[str, str]
) -> dict[str, Any]:
    """The values for student.html. `query` may name a `work`, a `file` in it, and a `view`."""
    run, standing = desk.run, desk.standing(seat.student)
    report, final = run.settled(seat)
    works = {key: work for key in work_keys(report, seat.standing.work) if (work := read_work(desk.out, key))}
    key = query["work"] if query.get("work") in works else next(iter(works), "")
    work, team = works.get(key, Work()), desk.team(seat)
    authors = {entry.author for entry in work.history}
    mask: Callable[[str], str] = name_mask([seat, *team], authors) if visitor.hide_names else str
    tabs = reading.tabs(run.assignment, report, work)
    tab = next((tab for tab in tabs if str(tab.number) == query.get("file")), tabs[0] if tabs else None)
    text = mask(work.files[tab.path]) if tab and tab.is_text else ""
    given = {part: mark.value for part, mark in desk.resolution(seat).marks.items()}
    marks = final.marks if final else {part.id: given.get(part.id, part.score) for part in report.parts}
    return {
        "seat": seat,
        "team": team,
        "report": report,
        "final": final,
        "flags": final.flags if final else desk.resolution(seat).flags,
        "standing": standing,
        "cards": [
            _card(
                desk,
                seat,
                part,
                marks[part.id],
                standing,
                works.get(seat.standing.work.get(part.id, ""), Work()),
            )
            for part in report.parts
        ],
        "same_cause": {
            failure.part.id: first.part.id
            for first, *rest in causes.by_cause(report)
            for failure in rest
            if failure.result is None and first.result is None
        },
        "repairs": notices.worth_reading(report),
        "works": works,
        "work_key": key,
        "work": work,
        "tabs": tabs,
        "tab": tab,
        "view": query.get("view", ""),
        "lines": reading.lines(tab, text, changes=query.get("view") == "changes") if tab and text else [],
        "unshown": max(0, text.count("\n") - reading.MOST_LINES),
        "comments": _comments(standing, work),
        "commits": reading.by_author(
            work.history, lambda n, name: f"Author {n}" if visitor.hide_names else name
        ),
        "history": desk.history(seat.student),
        "describe": lambda decision: mask(describe(decision, run.assignment, standing, report)),
        "mask": mask,
    }


def _card(
    desk: Desk,
    seat: StudentResult,
    part: PartReport,
    mark: float | None,
    standing: Mapping[Subject, Sequence[Decision]],
    work: Work,
) -> Card:
    assignment = desk.run.assignment
    opinions = standing.get(Subject(seat.student, "mark", part.id), [])
    items, disputed = rubric_of(assignment, part.id, standing)
    lists = [decision.value for decision in opinions if isinstance(decision.value, list)]
    agreed = lists and all(each == lists[0] for each in lists)
    return Card(
        part=part,
        title=assignment.part(part.id).title or part.id,
        mark=mark,
        opinions=opinions,
        items=items,
        disputed_items=disputed,
        given=[item.id for item in items if item.id in lists[0]] if agreed else None,
        start=starting_mark(assignment.rubrics.get(part.id, ()), part.max_score),
        choices=_choices(part, work, chosen=Subject(seat.student, "use", part.id) in standing),
    )


def _choices(part: PartReport, work: Work, *, chosen: bool) -> dict[int, str]:
    """The files that a tie names, or after a choice, all with the suffix of the one that was graded."""
    paths = dict(enumerate(work.files))
    if part.verdict is Verdict.PENDING and "--use" in part.message:
        named = {number: path for number, path in paths.items() if f" {path}" in part.message}
        return named if len(named) > 1 else paths
    suffixes = tuple(path[path.rfind(".") :] for path in part.files) or ("",)
    return {number: path for number, path in paths.items() if chosen and path.endswith(suffixes)}


def _comments(
    standing: Mapping[Subject, Sequence[Decision]], work: Work
) -> dict[tuple[str, int], list[Decision]]:
    """By file and line. Those on the whole work, or on a line that has gone, are under ("", 0)."""
    placed = defaultdict(list)
    for decision in (
        each
        for subject, found in standing.items()
        if subject.kind == "comment" and subject.student
        for each in found
    ):
        where = {key: decision.value[key] for key in ("file", "line", "text", "quote")}
        (comment,) = anchored([LineComment(**where)], work.files)
        placed[(comment.file, comment.line) if comment.line else ("", 0)].append(decision)
    return dict(placed)
