"""What a machine needs before it can mark an assignment, and the templates that install it."""

import re
from collections.abc import Mapping
from pathlib import Path

from mutagrade.course.model import Assignment
from mutagrade.languages.java.libraries import LIBRARIES

# The releases that Debian and Ubuntu package for longer than a few months.
_LONG_TERM = (17, 21, 25)


def java_release(assignment: Assignment) -> int:
    """The release that code is compiled for, or 0 with no Java."""
    return assignment.languages["java"].release if "java" in assignment.languages else 0


def jdk_version(assignment: Assignment) -> int:
    release = java_release(assignment)
    return next((version for version in _LONG_TERM if version >= release), release)


def debian_packages(assignment: Assignment) -> list[str]:
    java = assignment.languages.get("java")
    return ["libseccomp2", *(LIBRARIES[name].debian for name in (java.libraries if java else ()))]


def python_libraries(assignment: Assignment) -> tuple[str, ...]:
    return assignment.languages["python"].libraries if "python" in assignment.languages else ()


def template(name: str, values: Mapping[str, object] | None = None) -> str:
    """A template with each `@NAME@` filled in. The files have too many braces and dollars for Jinja."""
    text = (Path(__file__).parent / "templates" / name).read_text(encoding="utf-8")
    return re.sub(r"@([A-Z_]+)@", lambda found: str((values or {})[found.group(1)]), text)
