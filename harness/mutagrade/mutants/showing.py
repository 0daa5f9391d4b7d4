"""An assignment's mutants as a table, and one mutant as a diff with the calls that expose it."""

import difflib
from collections.abc import Iterator

from mutagrade.course.model import Assignment, Mutant
from mutagrade.errors import UsageError
from mutagrade.grading.grader import Grader
from mutagrade.mutants.judges import mutant_results
from mutagrade.results import Result, Verdict
from mutagrade.text import suggestion


def table(assignment: Assignment) -> Iterator[str]:
    """A line for each mutant. `Bug` is the number that a student's report gives to a graded bug."""
    numbers = {bug.id: number for number, bug in _numbered(assignment).items()}
    rows = [("Bug", "Mutant", "Kind", "Set", "Languages", "Title")]
    for mutant in assignment.mutants:
        languages = ", ".join(filter(mutant.covers, assignment.languages))
        rows.append((numbers.get(mutant.id, ""), mutant.id, mutant.kind, mutant.set, languages, mutant.title))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(map(str.ljust, row, widths)).rstrip()


def _numbered(assignment: Assignment) -> dict[str, Mutant]:
    bugs = assignment.select(next(iter(assignment.languages)), "bug", "graded")
    return {str(number): bug for number, bug in enumerate(bugs, 1)}


def find_mutant(assignment: Assignment, name: str) -> Mutant:
    """The mutant with this id, or the graded bug with this number."""
    by_id = {mutant.id: mutant for mutant in assignment.mutants}
    if mutant := by_id.get(name.removesuffix(".toml")) or _numbered(assignment).get(name):
        return mutant
    raise UsageError(f"{assignment.name} has no mutant called {name}. {suggestion(name, by_id)}")


def describe(grader: Grader, mutant: Mutant, language: str) -> Iterator[str]:
    assignment = grader.assignment
    yield f"{mutant.id} ({mutant.kind}, {mutant.set}): {mutant.title}"
    yield from (f"Hint: {hint}" for hint in mutant.hints)
    yield ""
    before, after = assignment.sources(language), assignment.sources(language, mutant)
    for path in after:
        names = f"{language}/{path}", f"{language}/{path} ({mutant.id})"
        yield from difflib.unified_diff(
            before.get(path, "").splitlines(), after[path].splitlines(), *names, lineterm=""
        )
    if mutant.kind == "bug":
        yield ""
        results = (result for _, result in mutant_results(grader, language, mutant, explain=True))
        yield from _exposure([r for r in results if r.verdict not in (Verdict.PASSED, Verdict.SKIPPED)])


def _exposure(failures: list[Result]) -> Iterator[str]:
    if not failures:
        yield "No check exposes this bug."
        return
    examples = [(result, result.counterexample) for result in failures if result.counterexample]
    if not examples:
        yield f'The check "{failures[0].name}" exposes it: {failures[0].message}'
        return
    result, example = min(examples, key=lambda pair: (len(pair[1].calls), len("".join(pair[1].code))))
    yield f'The shortest calls found to expose it, from the check "{result.name}":'
    yield from (f"    {line.replace(', yours ', ', the bug ')}" for line in example.code)
    yield from (f"    {line}" for line in result.message.replace("Your code", "The bug").splitlines())
