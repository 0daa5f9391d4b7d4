"""The jars that an assignment brings with it: those named in `jars`, and those of its `dependencies`."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mutagrade.course.lock import locked_jars
from mutagrade.errors import CourseError
from mutagrade.storage import digest


@dataclass(frozen=True, kw_only=True)
class Jar:
    # From the top of the course, with forward slashes.
    path: str
    digest: str
    content: bytes = field(repr=False, compare=False)

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


def read_jars(table: Mapping[str, Any], course: Path, folder: Path, where: str) -> tuple[Jar, ...]:
    """The jars of one language's table, in the order in which classes are looked for.

    This may write the lock and its jars into the assignment's `folder`. `where` names the table in errors.
    """
    try:
        # These are fetched first, as a named folder may hold them too.
        locked = locked_jars(folder, table, where) if table.get("dependencies") else []
        named = [path for entry in table.get("jars", ()) for path in _named(entry, course, folder, where)]
        paths = named + locked
        contents = {path.relative_to(course).as_posix(): path.read_bytes() for path in paths}
    except OSError as error:
        raise CourseError(f"{where}: {error.filename}: {error.strerror}") from None
    return tuple(Jar(path=path, digest=digest(data), content=data) for path, data in contents.items())


def _named(entry: str, course: Path, folder: Path, where: str) -> list[Path]:
    """A jar, or all those in a folder, by a path from the assignment's folder or else from the course's."""
    places = (Path(os.path.normpath(top / entry.replace("\\", "/"))) for top in (folder, course))
    path = next((place for place in places if place.exists()), None)
    if path is None:
        raise CourseError(f"{where}.jars: {entry} is neither in the assignment's folder nor in the course")
    if Path(entry).is_absolute() or not path.is_relative_to(course):
        raise CourseError(
            f"{where}.jars: {entry} could not travel with the course. Copy or link it into the course, and "
            "give its path from there."
        )
    if not path.is_dir():
        return [path]
    if found := sorted(jar for jar in path.rglob("[!.]*.[jJ][aA][rR]") if jar.is_file()):
        return found
    raise CourseError(f"{where}.jars: the folder {entry} holds no jar")
