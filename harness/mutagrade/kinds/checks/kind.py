"""An implementation that is marked by checks, which run in the trusted process."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from mutagrade.course.cases import read_cases
from mutagrade.course.model import Kit
from mutagrade.course.parts import ChecksPart
from mutagrade.errors import CourseError
from mutagrade.grading.grader import Grader
from mutagrade.intake.model import Selection
from mutagrade.kinds.base import MARKED_LATER, PartSource, Work
from mutagrade.kinds.implementation import ImplementationKind
from mutagrade.results import PartReport, Result, Verdict

ALL_HIDDEN = f"All of this part's marks come from hidden checks. {MARKED_LATER}"


class Checks(ImplementationKind[ChecksPart]):
    part_type = ChecksPart

    def key_faults(self, table: Mapping[str, Any], languages: list[str]) -> Iterator[str]:
        yield from super().key_faults(table, languages)
        if "cases" in table and not table.get("program", True):
            yield "cases: does not go with shared_process = true or program = false"

    def refusal(self, key: str) -> str:
        if key in ("tests", "kit", "environment"):
            return "only a part with write, or with shared_process = true, takes this key"
        return super().refusal(key)

    def read(self, keys: dict[str, Any], source: PartSource) -> ChecksPart:
        if "cases" in keys:
            where = f"{source.key}.cases"
            cases = read_cases(keys["cases"], where, source.folder, source.files, source.languages)
            keys |= {"cases": cases, "program": True}
        return super().read(keys, source)

    def mark_code(self, work: Work, part: ChecksPart, selection: Selection) -> PartReport:
        # This loads pytest, which takes longer than marking a tester.
        from mutagrade.kinds.checks.marking import grade_implementation

        return grade_implementation(work.workbench, part, selection.project)

    def why_withheld(self, grader: Grader, part: ChecksPart, *, practice: bool) -> str:
        weighted = [
            check.marking for check in grader.checks if check.marking.part == part.id and check.marking.weight
        ]
        if not weighted:
            raise CourseError(
                f"{grader.assignment.folder / 'checks.py'}: no check has a weight in the part {part.id}"
            )
        return ALL_HIDDEN if all(marking.hidden for marking in weighted) else ""

    def mark_in_kit(self, kit: Kit, part: ChecksPart, mark: Callable[[], PartReport]) -> PartReport:
        if part.id in kit.withheld and part.id in kit.answers:
            return _unmarked(mark(), kit.withheld[part.id])
        return super().mark_in_kit(kit, part, mark)


def _unmarked(report: PartReport, reason: str) -> PartReport:
    """What the visible checks found, in a part whose marks all come from hidden ones."""
    if report.score is None:
        return replace(report, final=False)
    whole = Result(id="runs", kind="check", name="Your code can be run", verdict=report.verdict)
    results = report.results or (replace(whole, message=report.message),)
    results = tuple(replace(result, weight=0) for result in results)
    report = replace(report, verdict=Verdict.PENDING, score=None, final=False, results=results)
    if report.fails_unmarked:
        return replace(report, message=f"Your code is not ready to hand in. {reason}")
    return replace(report, message=reason, output="")
