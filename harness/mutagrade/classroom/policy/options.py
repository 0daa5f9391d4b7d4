"""The policy for one run: the assignment's, with the keys of `--policy` and `--late` in their place."""

import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Any

from mutagrade.classroom.policy.deadlines import stated_deadlines
from mutagrade.course.consistency import policy_faults
from mutagrade.course.documents import read_toml, validate
from mutagrade.course.model import Assignment
from mutagrade.errors import CourseError, UsageError


def with_policy(assignment: Assignment, file: Path | None, late: str | None) -> Assignment:
    """No stored result depends on the policy, so nobody is graded again because of these."""
    if file:
        assignment = _overlaid(assignment, _read_file(file), file)
        stated_deadlines(assignment.policy, file)
    if late and late.strip().casefold() == "none":
        return replace(assignment, policy={key: v for key, v in assignment.policy.items() if key != "late"})
    if late:
        return _overlaid(assignment, {"policy": {"late": _read_flag(late)}}, Path("--late"))
    return assignment


def _read_file(path: Path) -> dict[str, Any]:
    document = read_toml(path)
    if stray := [key for key in document if key not in ("format", "policy")]:
        raise CourseError(f"{path}: {stray[0]}: this file holds only [policy]. Put its keys below that line.")
    if not document.get("policy"):
        raise CourseError(f"{path}: has no [policy] table with a key in it")
    return document


def _read_flag(text: str) -> dict[str, Any]:
    """What would stand between the braces of `late = { ... }`."""
    wrong = UsageError(f"--late: {text!r} is no rule. Write it as percent_per_day=10,cap_percent=30")
    try:
        table: dict[str, Any] = tomllib.loads(f"late = {{{text.strip('{} ')}}}")["late"]
    except tomllib.TOMLDecodeError:
        raise wrong from None
    if not all(isinstance(value, int | float) and abs(value) < 1e9 for value in table.values()):
        raise wrong
    return table


def _overlaid(assignment: Assignment, document: dict[str, Any], source: Path) -> Assignment:
    validate({source: document}, "assignment", partial=True)
    changed = replace(assignment, policy={**assignment.policy, **document["policy"]})
    for fault in policy_faults(changed):
        raise CourseError(f"{source}: policy.{fault}")
    return changed
