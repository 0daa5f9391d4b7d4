"""Resolve an assignment's `dependencies` once, keep their jars in its folder, and hold them to checksums."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from mutagrade.course.documents import read_toml
from mutagrade.errors import CourseError
from mutagrade.storage import write_atomically

LOCK_FORMAT = 1
LOCK = "dependencies.lock"
_FOLDER = "dependencies"
_COORDINATE = re.compile(r"\w[\w.-]*(:\w[\w.-]*){2,3}", re.ASCII)
_HEADING = "Written by mutagrade. Keep it with the course. Delete it to resolve the dependencies afresh."


def locked_jars(folder: Path, wanted: Sequence[str], place: str, where: str) -> list[Path]:
    """The jars of the `wanted` coordinates and of all that they need.

    The repository at `place` is asked only if the coordinates have changed, or a locked jar is absent.
    """
    for coordinate in wanted:
        if not _COORDINATE.fullmatch(coordinate):
            raise CourseError(
                f"{where}.dependencies: {coordinate!r} is not group:artifact:version, with one exact version"
            )
    resolved, checksums = _read(folder / LOCK)
    if resolved != list(wanted):
        checksums = _resolve(folder, wanted, checksums, place, where)
    elif absent := [coordinate for coordinate in checksums if not _path(folder, coordinate).is_file()]:
        _fetch_again(folder, {coordinate: checksums[coordinate] for coordinate in absent}, place, where)
    for coordinate, checksum in checksums.items():
        if _checksum((path := _path(folder, coordinate)).read_bytes()) != checksum:
            raise CourseError(f"{path}: does not have its checksum in {LOCK}. Delete it to fetch it again.")
    return [_path(folder, coordinate) for coordinate in checksums]


def _read(lock: Path) -> tuple[list[str], dict[str, str]]:
    """The coordinates that were resolved, and the checksum of each jar that they led to."""
    if not lock.exists():
        return [], {}
    table = read_toml(lock)
    if table.get("format", LOCK_FORMAT) != LOCK_FORMAT:
        raise CourseError(f"{lock}: format: this version of mutagrade reads format {LOCK_FORMAT}")
    resolved, checksums = table.get("dependencies"), table.get("sha256")
    if (
        isinstance(resolved, list)
        and isinstance(checksums, dict)
        and all(map(_COORDINATE.fullmatch, checksums))
    ):
        return resolved, checksums
    raise CourseError(f"{lock}: is damaged. Restore it, or delete it to resolve the dependencies afresh.")


def _resolve(
    folder: Path, wanted: Sequence[str], earlier: Mapping[str, str], place: str, where: str
) -> dict[str, str]:
    import tomlkit

    from mutagrade.course.maven import repository

    with repository(place, folder, where) as source:
        found = source.with_dependencies(wanted)
        if odd := [coordinate for coordinate in found if not _COORDINATE.fullmatch(coordinate)]:
            raise CourseError(f"{where}.dependencies: they need {odd[0]}. List one exact version of it.")
        jars = {coordinate: source.jar(coordinate) for coordinate in found}
    checksums = {coordinate: _checksum(content) for coordinate, content in jars.items()}
    _keep(folder, jars, checksums | dict(earlier))
    lock = tomlkit.document().add(tomlkit.comment(_HEADING))
    lock.update(format=LOCK_FORMAT, dependencies=tomlkit.item(list(wanted)).multiline(True), sha256=checksums)
    write_atomically(folder / LOCK, tomlkit.dumps(lock))
    for coordinate in earlier.keys() - checksums.keys():
        _path(folder, coordinate).unlink(missing_ok=True)
    return checksums


def _fetch_again(folder: Path, checksums: Mapping[str, str], place: str, where: str) -> None:
    from mutagrade.course.maven import repository

    with repository(place, folder, where) as source:
        jars = {coordinate: source.jar(coordinate) for coordinate in checksums}
    _keep(folder, jars, checksums)


def _keep(folder: Path, jars: Mapping[str, bytes], checksums: Mapping[str, str]) -> None:
    for coordinate, content in jars.items():
        if not content.startswith(b"PK"):
            raise CourseError(f"{folder / LOCK}: what the repository gives as {coordinate} is not a jar")
        if _checksum(content) != checksums[coordinate]:
            raise CourseError(
                f"{folder / LOCK}: the repository's {coordinate} is not the jar that was locked. "
                "If you trust the new one, delete the lock."
            )
    for coordinate, content in jars.items():
        write_atomically(_path(folder, coordinate), content)


def _path(folder: Path, coordinate: str) -> Path:
    """The group is part of the name, as two groups may each have an artifact called `core`."""
    return folder / _FOLDER / f"{coordinate.replace(':', '.', 1).replace(':', '-')}.jar"


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
