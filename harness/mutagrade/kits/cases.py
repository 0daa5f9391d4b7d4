"""What a kit takes from a folder of cases: the visible ones, and settings that name no other."""

import glob
from collections.abc import Mapping, Sequence
from typing import Any

from mutagrade.checks.collection import CaseCheck, Check
from mutagrade.course.model import Assignment
from mutagrade.course.parts import ChecksPart


def case_folders(assignment: Assignment) -> tuple[str, ...]:
    """The assignment's folders of cases, each with a slash after it."""
    return tuple(f"{part.cases.folder}/" for part in assignment.parts_of(ChecksPart) if part.cases)


def files_of_cases(assignment: Assignment, checks: Sequence[Check]) -> dict[str, bytes]:
    """The files of the cases among these checks, by their paths in the assignment's folder."""
    folders = {part.id: part.cases.folder for part in assignment.parts_of(ChecksPart) if part.cases}
    paths = (
        f"{folders[check.marking.part]}/{path}"
        for check in checks
        if isinstance(check, CaseCheck)
        for path in check.case.paths
    )
    return {path: assignment.files[path] for path in paths}


def kit_table(table: Mapping[str, Any], shown: Sequence[Check]) -> dict[str, Any]:
    """A part's `cases` table for a kit that has these of its checks. With no case among them it is empty."""
    cases = [check.case for check in shown if isinstance(check, CaseCheck)]
    kept = {key: value for key, value in table.items() if key not in ("hidden", "weights")}
    if any(case.weight != 1 for case in cases):
        # In this order a case comes after any that has the name of its folder, and so has the last word.
        kept["weights"] = {glob.escape(case.name): case.weight for case in cases}
    return kept if cases else {}
