"""Place a report's faults by notebook cell. Until then they are placed in the module that the cells made."""

import re
from bisect import bisect_right
from dataclasses import fields, is_dataclass, replace
from typing import Any

from mutagrade.intake.model import Submission
from mutagrade.intake.pool import sources_of
from mutagrade.languages.project import Project
from mutagrade.languages.source.model import Source
from mutagrade.results import Diagnostic, PartReport


def placed_by_cell(report: PartReport, submission: Submission, project: Project) -> PartReport:
    notebooks = {source.path: source for source in sources_of(submission, project.language) if source.cells}
    for path, origin in project.origins.items():
        if origin in notebooks:
            report = _Placer(path, notebooks[origin]).within(report)
    return report


class _Placer:
    """Rewords the places in one notebook, which was run as the file at `path`."""

    def __init__(self, path: str, notebook: Source) -> None:
        self._notebook = notebook
        file = f"(?:{re.escape(path)}|{re.escape(notebook.path)})"
        self._after = re.compile(rf"(?<![\w./-]){file}(?:, line |:)(\d{{1,9}})")
        self._before = re.compile(rf"\b([Ll])ine (\d{{1,9}}) of {file}")

    def within(self, value: Any) -> Any:
        """A result, or any piece of one, with its places reworded."""
        if isinstance(value, str):
            return self._reworded(value)
        if isinstance(value, Diagnostic) and value.file == self._notebook.path:
            cell, line = self._place(value.line)
            message = re.sub(r"(?<=\bline )\d{1,9}", lambda n: self._line_of_cell(n[0]), value.message)
            return replace(value, line=line, message=f"In cell {cell}, line {line}: {message}")
        if type(value) is tuple:
            return tuple(map(self.within, value))
        if is_dataclass(value) and not isinstance(value, type):
            return replace(value, **{f.name: self.within(getattr(value, f.name)) for f in fields(value)})
        return value

    def _reworded(self, text: str) -> str:
        name = self._notebook.path
        if not (self._after.search(text) or self._before.search(text)):
            # A verdict is a string too, and must keep its type.
            return text
        text = self._after.sub(lambda at: "{}, cell {}, line {}".format(name, *self._place(int(at[1]))), text)
        return self._before.sub(lambda at: f"{at[1]}ine {self._line_of_cell(at[2])} of {name}", text)

    def _line_of_cell(self, number: str) -> str:
        cell, line = self._place(int(number))
        return f"{line} of cell {cell}"

    def _place(self, line: int) -> tuple[int, int]:
        cells = self._notebook.cells
        start, cell = cells[max(0, bisect_right(cells, line, key=lambda each: each[0]) - 1)]
        return cell, max(1, line - start + 1)
