"""Import an assignment's own Python files without letting two assignments' names meet."""

import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

from mutagrade.course.model import Assignment
from mutagrade.errors import CourseError


@contextmanager
def importing_from(assignment: Assignment) -> Iterator[None]:
    """Make the assignment's folder and Python reference importable, and forget those imports afterwards."""
    folders = [str(assignment.folder / inner) for inner in ("", *assignment.languages)]
    known = set(sys.modules)
    sys.path[:0] = folders
    try:
        yield
    finally:
        for folder in folders:
            sys.path.remove(folder)
        for name in set(sys.modules) - known:
            if str(getattr(sys.modules[name], "__file__", "")).startswith(folders[0]):
                del sys.modules[name]


def game_module(assignment: Assignment) -> ModuleType | None:
    """The assignment's `game.py`, imported afresh, if it has one."""
    path = assignment.folder / "game.py"
    if not path.is_file():
        return None
    try:
        with importing_from(assignment):
            return importlib.import_module("game")
    except Exception as error:
        raise CourseError(f"{path}: cannot be imported: {error!r}") from error
