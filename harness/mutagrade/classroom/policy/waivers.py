"""Find the tests, checks and bugs that a waiver names, and mark a part as if they had passed."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from mutagrade.classroom.sheets.decisions import Decision
from mutagrade.course.parts import Part
from mutagrade.grading.scoring import scored
from mutagrade.languages.registry import SUFFIXES
from mutagrade.results import PartReport, Result, Verdict

# These say that the part as a whole earned nothing, whatever its results are.
BEYOND_WAIVERS = (Verdict.FALSE_ALARM, Verdict.BUILD_ERROR, Verdict.REFUSED)
_PUNCTUATION = re.compile("|".join([*(rf"{re.escape(suffix)}\b" for suffix in SUFFIXES), r"[/\\:.#$]+"]))


def fitting(waiver: Decision, parts: Iterable[PartReport]) -> list[tuple[str, Result]]:
    """The results that the waiver names, each with its part's id. A test's name stands for all its cases.

    An id, a title or a bug's number comes first. Otherwise any end of a test's path will do.
    """
    name = waiver.key.casefold()
    results = [(part.id, result) for part in parts if waiver.part in ("", part.id) for result in part.results]
    exact = [(part, result) for part, result in results if name in _spellings(result)]
    return exact or [(part, result) for part, result in results if _ends_alike(name, result.id.casefold())]


def tests_among(waiver: Decision, found: Sequence[tuple[str, Result]]) -> list[str]:
    """The different tests that a shortened name fits. With more than one, it is not known which is meant."""
    loose = (result for _, result in found if waiver.key.casefold() not in _spellings(result))
    return list(dict.fromkeys(_split(result.id)[0] for result in loose))


def waived(waivers: Iterable[Decision], parts: Sequence[PartReport]) -> dict[tuple[str, str], Decision]:
    """The waiver of each failure that has one, by the part's id and the result's."""
    beyond = {part.id for part in parts if part.verdict in BEYOND_WAIVERS}
    found: dict[tuple[str, str], Decision] = {}
    for waiver in waivers:
        results = fitting(waiver, parts)
        if len(tests_among(waiver, results)) < 2:
            found |= {(part, r.id): waiver for part, r in results if r.credit != 1 and part not in beyond}
    return found


def mark_with(part: Part, report: PartReport, forgiven: Collection[tuple[str, str]]) -> float | None:
    """A waived result counts as passed. Dropping it instead would lower the marks of those who passed it."""
    results = tuple(
        replace(result, verdict=Verdict.PASSED, credit=1) if (part.id, result.id) in forgiven else result
        for result in report.results
    )
    # Where the results do not account for the mark, something else stopped the part.
    if results == report.results or scored(part, report.results).score != report.score:
        return report.score
    return scored(part, results).score


def _spellings(result: Result) -> set[str]:
    function = result.id.partition("[")[0]
    names = (result.id, function, f"test_{result.id}", f"test_{function}", result.name)
    return {name.casefold() for name in (*names, result.name.removeprefix("Bug "))} - {""}


def _split(test_id: str) -> tuple[str, str]:
    """A test's path, without any list of parameters, and the case in square brackets after it."""
    path, _, case = test_id.partition("[")
    return path.partition("(")[0].strip(), case


def _ends_alike(name: str, test_id: str) -> bool:
    (ours, case), (theirs, their_case) = _split(name), _split(test_id)
    first, second = ([step for step in _PUNCTUATION.split(path) if step] for path in (ours, theirs))
    shared = min(len(first), len(second))
    return shared > 0 and first[-shared:] == second[-shared:] and case in ("", their_case)
