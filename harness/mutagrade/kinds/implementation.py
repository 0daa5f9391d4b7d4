"""What the two kinds that mark a student's implementation share."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from mutagrade.course.model import Assignment, Kit
from mutagrade.course.parts import ImplementationPart
from mutagrade.course.rules import read_rules, rule_faults
from mutagrade.errors import Stopped
from mutagrade.intake.model import Selection
from mutagrade.kinds.base import PartSource, Work
from mutagrade.kinds.code import CodeKind
from mutagrade.kinds.outline.trying import try_work
from mutagrade.results import PartReport
from mutagrade.rules.judging import with_rules

P = TypeVar("P", bound=ImplementationPart)


class ImplementationKind(CodeKind[P]):
    """Marks code by running it, and then holds it to the part's rules about source."""

    other_keys = ("shared_process", "rule", "chance")
    private_keys = ("shared_process", "settings", "kit", "tests", "needs")

    def key_faults(self, table: Mapping[str, Any], languages: list[str]) -> Iterator[str]:
        yield from super().key_faults(table, languages)
        yield from rule_faults(table.get("rule", ()), languages)

    def read(self, keys: dict[str, Any], source: PartSource) -> P:
        keys.pop("shared_process", None)
        rules = read_rules(keys.pop("rule", ()), keys["points"])
        return self.part_type(**keys, rules=rules)

    def faults(self, assignment: Assignment, part: P) -> Iterator[str]:
        for language, wanted in part.languages.items():
            if not (wanted.files or part.program):
                yield f"{language}.files: name the files that the student writes"

    def mark(self, work: Work, part: P) -> PartReport:
        kit = work.workbench.assignment.kit
        return try_work(work, part) if kit and part.id in kit.outlines else super().mark(work, part)

    def mark_in_kit(self, kit: Kit, part: P, mark: Callable[[], PartReport]) -> PartReport:
        return mark() if part.id in kit.outlines else super().mark_in_kit(kit, part, mark)

    def mark_selection(self, work: Work, part: P, selection: Selection) -> PartReport:
        report = super().mark_selection(work, part, selection)
        return with_rules(report, work.workbench.grader, part, selection.project)

    def stop_report(self, part: P, stop: Stopped) -> PartReport:
        review = ("No check could be run on this code, so it has no marks.",)
        return replace(super().stop_report(part, stop), review=review)
