"""Read a Gradescope export: a folder for each submission, and one file that says whose each is."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC
from typing import Any

from mutagrade.classroom.handins.downloads.upload import Upload
from mutagrade.classroom.sheets.roster import Student
from mutagrade.classroom.sheets.times import read_time
from mutagrade.errors import UsageError
from mutagrade.intake.archives import DAMAGE

METADATA_FILE = "submission_metadata.yml"


def read_uploads(paths: Sequence[str], metadata: Iterable[str], place: str) -> list[Upload]:
    files: dict[str, dict[str, str]] = defaultdict(dict)
    for path in paths:
        folder, _, inside = path.partition("/")
        if inside and re.fullmatch(r"submission_\d+", folder):
            files[folder][inside] = path
    try:
        uploads = [_exported(label, record, files.pop(label, {})) for label, record in _records(metadata)]
    except (TypeError, AttributeError, *DAMAGE) as error:
        raise UsageError(f"{place}: not the metadata of a Gradescope export: {error}") from None
    return uploads + [_exported(label, {}, unlisted) for label, unlisted in files.items()]


def _records(metadata: Iterable[str]) -> Iterator[tuple[str, Any]]:
    import yaml

    # Base loaders leave every value as text, so an id keeps its leading zeros.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        yield from (yaml.load("".join(_without_results(metadata)), loader) or {}).items()
    except yaml.YAMLError as error:
        raise ValueError(error) from None


def _without_results(lines: Iterable[str]) -> Iterator[str]:
    """Drop each record's results and history, which would fill memory, and the `...` between records."""
    wanted = True
    for line in lines:
        if re.match(r"  :|submission_", line):
            wanted = not line.startswith(("  :results:", "  :history:"))
        if wanted and line.rstrip() not in ("...", "---"):
            yield line


def _exported(label: str, record: dict[str, Any], files: dict[str, str]) -> Upload:
    owners = []
    for person in record.get(":submitters") or ():
        ids = [person[key] for key in (":sid", ":email") if person.get(key) not in (None, "", "~", "null")]
        owners.append(Student(id=ids[0] if ids else label, name=person.get(":name", ""), aliases=tuple(ids)))
    created = record.get(":created_at")
    return Upload(
        label=label,
        owners=tuple(owners) or (Student(id=label),),
        feedback=f"{label}/feedback.html",
        files=files,
        time=int(read_time(created, UTC).timestamp()) if created else None,
    )
