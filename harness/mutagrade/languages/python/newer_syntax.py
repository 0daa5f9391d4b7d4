"""Tell code that is wrong from code that is written for a newer Python than the assignment's."""

import json
import re
import subprocess
from collections.abc import Collection
from contextlib import suppress

from mutagrade.languages.project import Project
from mutagrade.results import Diagnostic

_ADDED_IN = re.compile(r"added in Python (3\.\d+)")
# The oldest that ruff can be asked about.
_OLDEST = (3, 7)


def as_numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")[:2]))


def too_new(project: Project, version: str, files: Collection[str]) -> tuple[Diagnostic, ...]:
    """A fault for each of these files of the student's that only a Python newer than `version` can read."""
    needs = {
        origin: _needed_version(project.sources[path], version)
        for path, origin in project.origins.items()
        if origin in files and path in project.sources
    }
    return tuple(
        Diagnostic(
            file=origin,
            line=need[0],
            message=f"Your code needs Python {need[1]} or newer, and this assignment is marked with "
            f"Python {version} (its setting python.version).",
        )
        for origin, need in needs.items()
        if need
    )


def _needed_version(text: str, version: str) -> tuple[int, str] | None:
    """A line that `version` cannot read, with the oldest Python that reads the whole file, if any does."""
    from ruff import find_ruff_bin  # type: ignore[import-untyped,unused-ignore]

    target = "py{}{}".format(*max(as_numbers(version), _OLDEST))
    options = ["--isolated", "--no-cache", "--select=E9", "--output-format=json", "--target-version", target]
    with suppress(subprocess.SubprocessError, ValueError):
        command = [find_ruff_bin(), "check", *options, "-"]
        done = subprocess.run(command, input=text.encode("utf-8", "replace"), capture_output=True, timeout=60)
        faults = [
            (each["location"]["row"], _ADDED_IN.search(each["message"])) for each in json.loads(done.stdout)
        ]
        needs = [(line, found[1]) for line, found in faults if found]
        if needs and len(needs) == len(faults):
            return max(needs, key=lambda need: as_numbers(need[1]))
    return None
