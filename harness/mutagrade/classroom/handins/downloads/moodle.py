"""Read who handed in what from the names in a Moodle download."""

import re
from collections.abc import Sequence

from mutagrade.classroom.handins.downloads.upload import TYPED_IN, Upload
from mutagrade.classroom.sheets.roster import Student

_PATH = re.compile(
    r"(?P<prefix>(?P<name>[^/]*?)_(?P<id>\d+)_assignsubmission_(?P<plugin>file|onlinetext))(?P<joint>_?/|_)(?P<file>.+)"
)


def read_uploads(paths: Sequence[str]) -> list[Upload]:
    uploads: dict[str, Upload] = {}
    for found in filter(None, map(_PATH.fullmatch, paths)):
        label = f"{found['name']}_{found['id']}"
        owner = Student(id=label, name=found["name"], account=found["id"], aliases=(found["id"],))
        feedback = f"{label}_assignsubmission_file{found['joint']}feedback.html"
        upload = uploads.setdefault(label, Upload(label=label, owners=(owner,), feedback=feedback))
        upload.flags = upload.flags if found["plugin"] == "file" else (TYPED_IN,)
        upload.files[found["file"]] = found.string
    return list(uploads.values())
