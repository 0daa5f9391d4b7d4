"""How Canvas, Moodle and Gradescope name the files of a download."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC
from typing import Any, NamedTuple

from mutagrade.classroom.roster import Student
from mutagrade.classroom.times import read_time
from mutagrade.errors import UsageError
from mutagrade.intake.archives import DAMAGE

GRADESCOPE_METADATA = "submission_metadata.yml"
_MOODLE = re.compile(
    r"(?P<prefix>(?P<name>[^/]*?)_(?P<id>\d+)_assignsubmission_(?P<plugin>file|onlinetext))(?P<joint>_?/|_)(?P<file>.+)"
)
_CANVAS_IDS = re.compile(r"(?=_(\d+)_(?:(\d+)_(.+)|((?:text|link)\.html))$)")
_CANVAS_ANONYMOUS = re.compile(r"((?:LATE_)?anon)_([A-Za-z0-9]+)_(?:(\d+)_(.+)|((?:text|link)\.html))")
_CANVAS_UUID = re.compile(r"-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}(?=\.|$)")
_TYPED_IN = "The submission includes typed text or a link, which was not graded."


@dataclass(kw_only=True)
class Upload:
    """What a download says of one submission. `files` maps the student's paths to the download's."""

    label: str
    owners: tuple[Student, ...]
    # The name that the page takes in the zip of feedback.
    feedback: str
    files: dict[str, str] = field(default_factory=dict)
    time: float | None = None
    # Whether the download calls it late, or None where it does not say.
    late: bool | None = None
    flags: tuple[str, ...] = ()


class _Reading(NamedTuple):
    """One way to split a Canvas file name. Names and file names can hold digits and underscores too."""

    name: str
    user: str
    attachment: str
    file: str


def canvas(paths: Sequence[str], accounts: Container[str]) -> list[Upload]:
    readings = {path: found for path in paths if (found := list(_readings(path)))}
    shapes = Counter(_shape(found[0]) for found in readings.values() if len(found) == 1)

    def likelihood(reading: _Reading) -> tuple[int, ...]:
        marked = reading.name.endswith("_LATE")
        return marked, reading.user in accounts, shapes[_shape(reading)], min(*_shape(reading), 3)

    uploads: dict[str, Upload] = {}
    for path, found in readings.items():
        best = max(found, key=likelihood)
        name = best.name.removesuffix("_LATE").removeprefix("LATE_")
        label = f"{name}_{best.user}"
        owner = Student(id=label, name=name, account=best.user, aliases=(best.user,))
        feedback = "_".join(filter(None, (best.name, best.user, best.attachment, "feedback.html")))
        upload = uploads.setdefault(
            label, Upload(label=label, owners=(owner,), feedback=feedback, late=False)
        )
        upload.late = upload.late or name != best.name
        upload.flags = upload.flags if best.attachment else (_TYPED_IN,)
        file = _CANVAS_UUID.sub("", best.file)
        upload.files[f"{best.attachment}/{file}" if file in upload.files else file] = path
    return list(uploads.values())


def _readings(path: str) -> Iterator[_Reading]:
    if "/" in path:
        return
    if found := _CANVAS_ANONYMOUS.fullmatch(path):
        yield _Reading(found[1], found[2], found[3] or "", found[4] or found[5])
        return
    for found in _CANVAS_IDS.finditer(path):
        name = path[: found.start()]
        if name.removesuffix("_LATE") == name.removesuffix("_LATE").lower():
            yield _Reading(name, found[1], found[2] or "", found[3] or found[4])


def _shape(reading: _Reading) -> tuple[int, int]:
    return len(reading.user), len(reading.attachment)


def moodle(paths: Sequence[str]) -> list[Upload]:
    uploads: dict[str, Upload] = {}
    for found in filter(None, map(_MOODLE.fullmatch, paths)):
        label = f"{found['name']}_{found['id']}"
        owner = Student(id=label, name=found["name"], account=found["id"], aliases=(found["id"],))
        feedback = f"{label}_assignsubmission_file{found['joint']}feedback.html"
        upload = uploads.setdefault(label, Upload(label=label, owners=(owner,), feedback=feedback))
        upload.flags = upload.flags if found["plugin"] == "file" else (_TYPED_IN,)
        upload.files[found["file"]] = found.string
    return list(uploads.values())


def gradescope(paths: Sequence[str], metadata: Iterable[str], place: str) -> list[Upload]:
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
