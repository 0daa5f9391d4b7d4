"""Read who handed in what from the file names in a Canvas download."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from mutagrade.classroom.handins.downloads.upload import TYPED_IN, Upload
from mutagrade.classroom.sheets.roster import Student

_IDS = re.compile(r"(?=_(\d+)_(?:(\d+)_(.+)|((?:text|link)\.html))$)")
_ANONYMOUS = re.compile(r"((?:LATE_)?anon)_([A-Za-z0-9]+)_(?:(\d+)_(.+)|((?:text|link)\.html))")
_UUID = re.compile(r"-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}(?=\.|$)")


class _Reading(NamedTuple):
    """One way to split a Canvas file name. Names and file names can hold digits and underscores too."""

    name: str
    user: str
    attachment: str
    file: str


def read_uploads(paths: Sequence[str], accounts: Container[str]) -> list[Upload]:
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
        upload.flags = upload.flags if best.attachment else (TYPED_IN,)
        file = _UUID.sub("", best.file)
        upload.files[f"{best.attachment}/{file}" if file in upload.files else file] = path
    return list(uploads.values())


def _readings(path: str) -> Iterator[_Reading]:
    if "/" in path:
        return
    if found := _ANONYMOUS.fullmatch(path):
        yield _Reading(found[1], found[2], found[3] or "", found[4] or found[5])
        return
    for found in _IDS.finditer(path):
        name = path[: found.start()]
        if name.removesuffix("_LATE") == name.removesuffix("_LATE").lower():
            yield _Reading(name, found[1], found[2] or "", found[3] or found[4])


def _shape(reading: _Reading) -> tuple[int, int]:
    return len(reading.user), len(reading.attachment)
