"""Read who handed in what from the names in a Moodle download."""

import re
from collections.abc import Sequence

from mutagrade.classroom.handins.downloads.upload import TYPED_IN, Upload
from mutagrade.classroom.sheets.roster import Student

_PATH = re.compile(
    r"(?P<label>(?P<name>[^/]*?)(?:_(?P<id>\d+))?)_assignsubmission_(?P<plugin>file|onlinetext)"
    r"(?P<joint>_?/|_)(?P<file>.+)"
)


def is_folder(name: str) -> bool:
    return "_assignsubmission_" in name


def read_uploads(paths: Sequence[str]) -> list[Upload]:
    """An owner's `account` may be a participant's number or a group's. The default group has none."""
    uploads: dict[str, Upload] = {}
    for found in filter(None, map(_PATH.fullmatch, paths)):
        label, number = found["label"], found["id"] or ""
        owner = Student(id=label, name=found["name"], account=number, aliases=(number,) if number else ())
        feedback = f"{label}_assignsubmission_file{found['joint']}feedback.html" if number else ""
        upload = uploads.setdefault(label, Upload(label=label, owners=(owner,), feedback=feedback))
        upload.flags = upload.flags if found["plugin"] == "file" else (TYPED_IN,)
        upload.files[found["file"]] = found.string
    return list(uploads.values())
