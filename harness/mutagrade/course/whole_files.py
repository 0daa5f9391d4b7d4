"""Read a mutant that is given as whole files. Each becomes an edit, so nothing else need know of them."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path, PurePosixPath

from mutagrade.errors import CourseError
from mutagrade.text import decode


def whole_file_edits(
    where: Path, files: Mapping[str, bytes], reference: Mapping[str, bytes], languages: Collection[str]
) -> list[dict[str, str]]:
    """The `edit` tables for the files of the mutant's folder, `where`. One that adds a file finds nothing."""
    for path in files:
        for fault in _faults(path, reference, languages):
            raise CourseError(f"{where / path}: {fault}")
    edits = [
        {"file": path, "find": decode(reference.get(path, b"")), "replace": decode(data)}
        for path, data in files.items()
    ]
    edits = [edit for edit in edits if edit["file"] not in reference or edit["find"] != edit["replace"]]
    if not edits:
        raise CourseError(f"{where}: holds no file that differs from the reference's")
    return edits


def _faults(path: str, reference: Mapping[str, bytes], languages: Collection[str]) -> Iterator[str]:
    language, _, inner = path.partition("/")
    if language not in languages or not inner:
        yield f"must lie under {' or '.join(f'{each}/' for each in languages)}, as the reference's files do"
    name = PurePosixPath(path).name
    # A file in the wrong place would be added, and replace nothing. Names like `__init__` recur by design.
    if path not in reference and not name.startswith("_"):
        for other in reference:
            if other.startswith(f"{language}/") and PurePosixPath(other).name == name:
                yield f"the reference has this file as {other}, so put it there"
