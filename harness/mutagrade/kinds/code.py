"""What the kinds that mark source files share: finding the files, and reporting on how they were read."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from mutagrade.course.model import Assignment
from mutagrade.course.parts import ImplementationPart
from mutagrade.errors import Stopped
from mutagrade.grading.mending import mended
from mutagrade.grading.misreading import with_doubts
from mutagrade.grading.scoring import stopped
from mutagrade.grading.workbench import Workbench
from mutagrade.intake.model import Selection
from mutagrade.intake.select import select
from mutagrade.kinds.base import Kind, P, Work
from mutagrade.results import PartReport
from mutagrade.storage import digest_tree


class CodeKind(Kind[P]):
    """Marks the files that intake selects for the part."""

    @abstractmethod
    def mark_code(self, workbench: Workbench, part: P, selection: Selection) -> PartReport:
        """The mark for these files. Raises Stopped if they cannot be built or run."""

    def mark_selection(self, work: Work, part: P, selection: Selection) -> PartReport:
        """`mark_code`, tried again without unused imports that fail. A stop becomes a report."""
        try:
            return mended(
                work.workbench, selection, partial(self.mark_code, work.workbench, part), work.repairs
            )
        except Stopped as stop:
            return self.stop_report(part, stop)

    def stop_report(self, part: P, stop: Stopped) -> PartReport:
        return replace(stopped(part, stop.verdict, stop.message), diagnostics=stop.diagnostics)

    def mark(self, work: Work, part: P) -> PartReport:
        selection = select(work.submission, work.workbench.assignment, part)
        work.repairs.extend(selection.repairs)
        project = selection.project
        report = with_doubts(self.mark_selection(work, part, selection), work.submission, project)
        own = {path: text for path, text in project.sources.items() if path in project.origins}
        return replace(
            report,
            language=project.language,
            files=selection.files,
            review=(*selection.review, *report.review),
            fingerprint=digest_tree(own),
        )

    def faults(self, assignment: Assignment, part: P) -> Iterator[str]:
        implementations = [other.id for other in assignment.parts_of(ImplementationPart)]
        if part.tested_part and part.tested_part not in implementations:
            yield f"own_code: no implementation part is called {part.tested_part}"
