"""Read a part's folder of cases. docs/author/console-programs.md describes the files."""

import posixpath
import shlex
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from mutagrade.course.parts import Case, Cases, Tolerance
from mutagrade.errors import CourseError
from mutagrade.text import decode, natural_order

_ROLES = {".in": "stdin", ".out": "expected", ".ans": "expected", ".args": "args"}
_FILES = ".files"
_HIDDEN_FOLDERS = ("hidden", "secret")
# A note for staff, and what Windows leaves in a folder.
_PASSED_OVER = ("readme", "readme.md", "readme.txt", "thumbs.db", "desktop.ini")
# These have other uses, and some of them reach students whole.
_TAKEN_FOLDERS = ("starter", "adapter", "suite")


def read_cases(
    table: Mapping[str, Any], key: str, home: Path, files: Mapping[str, bytes], languages: Iterable[str]
) -> Cases:
    """The cases that a part's `cases` table names. `files` are those of `home`, the assignment's folder."""
    where = f"{home / 'assignment.toml'}: {key}"
    folder = posixpath.normpath(table["folder"].replace("\\", "/"))
    if (top := folder.partition("/")[0]) in (*_TAKEN_FOLDERS, *languages):
        raise CourseError(f"{where}.folder: {top}/ has another use. Give the cases a folder of their own.")
    inside = {path[len(folder) + 1 :]: data for path, data in files.items() if path.startswith(f"{folder}/")}
    groups = _by_case(home / folder, inside)
    if not groups:
        raise CourseError(f"{where}.folder: {folder} is not a folder of cases inside {home}")
    hidden, weights = table.get("hidden", ()), table.get("weights", {})
    for name, patterns in (("hidden", hidden), ("weights", weights)):
        for pattern in patterns:
            if not any(_matches(case, pattern) for case in groups):
                raise CourseError(f"{where}.{name}: {pattern!r} matches no case, such as {min(groups)!r}")
    cases = [
        replace(
            _case(home / folder, name, groups[name], inside),
            weight=[1, *(weight for pattern, weight in weights.items() if _matches(name, pattern))][-1],
            hidden=_in_hidden_folder(name) or any(_matches(name, pattern) for pattern in hidden),
        )
        for name in sorted(groups, key=natural_order)
    ]
    tolerance = {name: value for name, value in table.items() if name not in ("folder", "hidden", "weights")}
    return Cases(folder=folder, members=tuple(cases), tolerance=Tolerance(**tolerance))


def _matches(name: str, pattern: str) -> bool:
    """A pattern names a case, a folder of cases, or several with wildcards."""
    return name == pattern or name.startswith(f"{pattern.rstrip('/')}/") or fnmatchcase(name, pattern)


def _in_hidden_folder(name: str) -> bool:
    return any(folder.lower() in _HIDDEN_FOLDERS for folder in name.split("/")[:-1])


def _by_case(folder: Path, paths: Iterable[str]) -> dict[str, list[str]]:
    """The paths of each case, by its name."""
    groups = defaultdict(list)
    for path in paths:
        owner, is_given, _ = path.partition(f"{_FILES}/")
        stem, suffix = posixpath.splitext(path)
        if is_given or suffix.lower() in _ROLES:
            groups[owner if is_given else stem].append(path)
        elif posixpath.basename(path).lower() not in _PASSED_OVER:
            raise CourseError(
                f"{folder / path}: belongs to no case. "
                f"A case is made of NAME.in, NAME.args, NAME{_FILES}/ and NAME.out or NAME.ans."
            )
    return groups


def _case(folder: Path, name: str, paths: list[str], contents: Mapping[str, bytes]) -> Case:
    given: dict[str, str] = {}
    path_of: dict[str, str] = {}
    texts = {path: _text(folder / path, contents[path]) for path in paths}
    for path in paths:
        if path.startswith(prefix := f"{name}{_FILES}/"):
            given[path.removeprefix(prefix)] = texts[path]
        elif (rival := path_of.setdefault(_ROLES[path[len(name) :].lower()], path)) != path:
            raise CourseError(f"{folder / path}: {rival} has the same use. Keep one of them.")
    if path_of.keys() <= {"expected"}:
        raise CourseError(
            f"{folder / paths[0]}: has no {name}.in to go with it. "
            "If the program is to run with no input, add an empty one."
        )
    text_of = {role: texts[path] for role, path in path_of.items()}
    try:
        args = shlex.split(text_of.get("args", ""))
    except ValueError as error:
        raise CourseError(f"{folder / path_of['args']}: {error}. Quote arguments as in a shell.") from None
    return Case(
        name=name,
        paths=tuple(paths),
        stdin=text_of.get("stdin", ""),
        args=tuple(args),
        files=given,
        expected=text_of.get("expected"),
    )


def _text(path: Path, data: bytes) -> str:
    text = decode(data)
    if "\0" in text:
        raise CourseError(f"{path}: is not text, and a case holds only text. Put other files in starter/.")
    return text
