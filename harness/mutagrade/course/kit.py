"""Read what a student kit holds in place of the reference. See docs/developer/stored-formats.md."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from mutagrade.course.model import Assignment, Kit, Mutant, Packed
from mutagrade.errors import CourseError

KIT_FORMAT = 2
KIT_FOLDER = ".mutagrade"
MANIFEST = "kit.json"
PRACTICE = "practice.zip"
TWIN = "twin"
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, zipfile.BadZipFile, zlib.error)


def with_kit(assignment: Assignment, files: Mapping[str, bytes]) -> Assignment:
    """The assignment as a kit's, if its files are those of one."""
    if MANIFEST not in files:
        return assignment
    try:
        return _read(assignment, files)
    except _DAMAGE as error:
        raise CourseError(
            f"{assignment.folder}: {MANIFEST} or {PRACTICE} is damaged ({error!r}). "
            f"Restore the {KIT_FOLDER} folder from the kit that you were given."
        ) from None


def _read(assignment: Assignment, files: Mapping[str, bytes]) -> Assignment:
    manifest = json.loads(files[MANIFEST])
    if manifest["format"] not in (1, KIT_FORMAT):
        raise CourseError(
            f"{assignment.folder / MANIFEST}: format: this version of mutagrade reads "
            f"formats 1 and {KIT_FORMAT}, not {manifest['format']!r}. "
            "Install the version that your instructor names."
        )
    kit = Kit(
        format=manifest["format"],
        answers={part: dict(answers) for part, answers in manifest["answers"].items()},
        hidden={part: int(count) for part, count in manifest["hidden"].items()},
        withheld=dict(manifest["withheld"]),
        outlines={part: dict(needs) for part, needs in manifest.get("outlines", {}).items()},
        lacking=frozenset(manifest["lacking"]) if "lacking" in manifest else None,
    )
    if practice := manifest.get("practice"):
        return _with_practice(replace(assignment, kit=kit), kit, practice, files[PRACTICE])
    # Intake learns the usual names of files from the reference, and the starter has the same ones.
    names = {path.removeprefix("starter/"): text for path, text in assignment.texts.items()}
    usual = {path: text for path, text in names.items() if path.partition("/")[0] in assignment.languages}
    return replace(assignment, kit=kit, texts={**assignment.texts, **usual})


def _with_practice(assignment: Assignment, kit: Kit, practice: dict[str, Any], data: bytes) -> Assignment:
    """The twin takes the reference's place, and the practice bugs that of the graded ones."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    bugs = tuple(_bug(assignment.folder / PRACTICE, table) for table in practice["bugs"])
    places = [(language, TWIN) for language in assignment.languages]
    places += [(language, bug.id) for bug in bugs for language in bug.packed]
    versions = {place: _packed(members, "/".join(place)) for place in places}
    outlines = {path: text.decode() for path, text in _under(members, "outline").items()}
    return replace(
        assignment, kit=replace(kit, versions=versions), mutants=bugs, texts={**assignment.texts, **outlines}
    )


def _bug(path: Path, table: dict[str, Any]) -> Mutant:
    return Mutant(
        id=table["id"],
        path=path,
        title=table["title"],
        kind="bug",
        weight=table["weight"],
        hints=tuple(table["hints"]),
        packed=tuple(table["languages"]),
    )


def _under(members: Mapping[str, bytes], folder: str) -> dict[str, bytes]:
    prefix = f"{folder}/"
    return {path.removeprefix(prefix): data for path, data in members.items() if path.startswith(prefix)}


def _packed(members: Mapping[str, bytes], folder: str) -> Packed:
    return Packed(files=_under(members, folder), traced=_under(members, f"traced/{folder}"))
