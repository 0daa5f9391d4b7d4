"""Write mutants' files into a course. None is ever written over."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import count
from pathlib import Path

import tomlkit

from mutagrade.course.model import Assignment, Edit
from mutagrade.mutants.choosing.wording import Words


def mutants_folder(assignment: Assignment) -> Path:
    return assignment.course / "mutants" / assignment.name


def bug_table(words: Words, group: str) -> dict[str, object]:
    hints = tomlkit.item(list(words.hints)).multiline(True)
    return {"title": words.title, "kind": "bug", "set": group, "hints": hints}


def free_path(assignment: Assignment, prefix: str) -> Path:
    paths = (mutants_folder(assignment) / f"{prefix}-{number}.toml" for number in count(1))
    return next(path for path in paths if not path.exists())


def write_edits(path: Path, table: Mapping[str, object], edits: Sequence[Edit]) -> None:
    _write(
        path, {**table, "edit": [{key: _text(text) for key, text in asdict(edit).items()} for edit in edits]}
    )


def write_whole_files(path: Path, table: Mapping[str, object], files: Mapping[str, str]) -> None:
    """`files` are by their paths in the assignment's folder, and go into a folder beside `path`."""
    _write(path, {**table, "folder": path.stem})
    for name, text in files.items():
        (file := path.with_suffix("") / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode())


def _text(text: str) -> object:
    """Code of several lines is written as lines, unless TOML would lose a first line end, or a return."""
    return tomlkit.string(text, multiline="\n" in text.strip("\n") and text[0] != "\n" and "\r" not in text)


def _write(path: Path, table: Mapping[str, object]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8", newline="\n") as file:
        file.write(tomlkit.dumps({"format": 1, **table}))
