"""Give an imported suite the points that GitHub Classroom's steps gave it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mutagrade.grading.suites.catalogue import SuiteTest
from mutagrade.importing.classroom.parts import leave, plan_of
from mutagrade.importing.classroom.steps import Step, read_steps
from mutagrade.importing.commands import RunsTests
from mutagrade.importing.draft import PART, Draft, Request
from mutagrade.importing.folders import read_files, under
from mutagrade.importing.languages import Notes
from mutagrade.importing.survey import Tree
from mutagrade.importing.without_suite import Parts
from mutagrade.languages.registry import LANGUAGES


def weighed_as_on_classroom(draft: Draft, passed: Sequence[SuiteTest], request: Request) -> Draft | None:
    """With the steps' points, and a part for each program that they run. None if no step runs the suite."""
    skipped = request.course, request.course / "reference"
    places = filter(None, (request.project, request.solution, request.starter))
    steps = next(filter(None, (read_steps(read_files(path, skipped)) for path in places)), [])
    tree, notes = Tree(under(draft.files, draft.language), LANGUAGES[draft.language]), draft.notes
    plan = plan_of(steps, tree, (), notes)
    for step, _ in plan.examples:
        leave(step, "doctests beside a suite are not taken over", notes)
    suites = _suite_keys(plan.tests, passed, notes)
    if not suites:
        return None
    notes.guessed.append(
        "The points are those of GitHub Classroom's steps, each of which is earned as it was there."
    )
    draft, table = replace(draft, **suites[0]), draft.suite_part()
    further = [
        table
        | keys
        | {
            "id": f"{PART}-{number}",
            "tests": {name: {"leave_out": True} for name in draft.leave_out} | keys["tests"],
        }
        for number, keys in enumerate(suites[1:], 2)
    ]
    programs = Parts(tree, under(draft.files, f"starter/{draft.language}"), notes)
    programs.add_programs(plan, [PART, *(str(each["id"]) for each in (*draft.other_parts, *further))])
    return replace(
        draft,
        files=draft.files | programs.files,
        other_parts=[*draft.other_parts, *further, *programs.tables],
    )


def _suite_keys(
    steps: Sequence[tuple[Step, RunsTests]], tests: Sequence[SuiteTest], notes: Notes
) -> list[dict[str, Any]]:
    """`points` and `tests` for each part of the suite. There are several only if steps share tests."""
    parts: list[list[tuple[Step, list[SuiteTest]]]] = []
    for step, command in steps:
        if not (own := list(filter(command.selects, tests))):
            leave(step, "it runs no test that the solution passes", notes)
        elif free := [part for part in parts if all(set(own).isdisjoint(theirs) for _, theirs in part)]:
            free[0].append((step, own))
        else:
            parts.append([(step, own)])
    return [_weighed(part, tests) for part in parts]


def _weighed(steps: Sequence[tuple[Step, Sequence[SuiteTest]]], tests: Sequence[SuiteTest]) -> dict[str, Any]:
    rows: dict[str, dict[str, Any]] = {test.id: {"leave_out": True} for test in tests}
    names: Counter[str] = Counter()
    for step, own in steps:
        names[step.name] += 1
        group = step.name if names[step.name] == 1 else f"{step.name} ({names[step.name]})"
        together = {"group": group} if len(own) > 1 and not step.is_shared else {}
        rows |= {test.id: {"weight": step.points / len(own)} | together for test in own}
    return {"points": sum(step.points for step, _ in steps), "tests": rows}
