"""The rules for a course that a schema cannot state, or cannot explain."""

from collections.abc import Iterator
from pathlib import Path

from mutagrade.course.model import Assignment, Mutant
from mutagrade.course.parts import Part, SuitePart
from mutagrade.errors import CourseError


def check_assignment(path: Path, assignment: Assignment) -> None:
    """Raise CourseError for the first part, policy key or mutant that does not fit the rest."""
    for index, part in enumerate(assignment.parts):
        for fault in _part_faults(assignment, part):
            raise CourseError(f"{path}: part[{index}].{fault}")
    for fault in policy_faults(assignment):
        raise CourseError(f"{path}: policy.{fault}")
    for mutant in assignment.mutants:
        for fault in _mutant_faults(assignment, mutant):
            raise CourseError(f"{mutant.path}: {fault}")
        for language in assignment.languages:
            assignment.sources(language, mutant)


def _part_faults(assignment: Assignment, part: Part) -> Iterator[str]:
    if assignment.part(part.id) is not part:
        yield f"id: an earlier part is called {part.id} too"
    if part.scale.ceiling is not None and part.scale.thresholds:
        yield "ceiling: give a ceiling or thresholds, not both"
    if any(step.points > part.points for step in part.scale.thresholds):
        yield f"thresholds: a step is worth more than the part's {part.points:g} points"
    for language, wanted in part.languages.items():
        if wanted.suite and not isinstance(part, SuitePart):
            yield f"{language}.suite: goes only with write, or with shared_process = true"
        ours = [
            f"/./{file}" for folder in (language, f"starter/{language}") for file in assignment.tree(folder)
        ]
        for key, names in (("provide", wanted.provide), ("replace", wanted.replace)):
            for name in sorted(n for n in names if not any(file.endswith(f"/{n}") for file in ours)):
                yield f"{language}.{key}: neither the starter nor the reference has {name}"


def policy_faults(assignment: Assignment) -> Iterator[str]:
    if (late := assignment.policy.get("late")) is not None:
        rates = late.keys() & {"percent_per_day", "percent_per_hour"}
        if len(rates) > 1:
            yield "late.percent_per_hour: give a rate for each day or for each hour, not both"
        if not rates and late.keys() != {"grace_minutes"}:
            yield "late.percent_per_day: this key is required, or else percent_per_hour"
    ids = {part.id for part in assignment.parts}
    named = {"part_deadlines": assignment.policy.get("part_deadlines", ())}
    for index, band in enumerate(assignment.policy.get("bands", ())):
        named[f"bands[{index}].needs"] = band.get("needs", ())
    for key, part_ids in named.items():
        for unknown in sorted(set(part_ids) - ids):
            yield f"{key}: no part is called {unknown}"


def _mutant_faults(assignment: Assignment, mutant: Mutant) -> Iterator[str]:
    for index, edit in enumerate(mutant.edits):
        if edit.file.partition("/")[0] not in assignment.languages:
            yield f"edit[{index}].file: must begin with one of {', '.join(assignment.languages)}"
        if edit.find and edit.find == edit.replace:
            yield f"edit[{index}].replace: is the same as find"
    if mutant.hints and mutant.kind != "bug":
        yield "hints: only bugs have hints"
    if mutant.set == "plain" and mutant.kind != "bug":
        yield "set: only a bug can be plain. The graded twins serve every part"
    if mutant.kind == "bug" and mutant.is_marked:
        for language in assignment.languages:
            if not mutant.covers(language):
                yield f"edit: a graded bug must cover every language, and this one has no {language} edit"
