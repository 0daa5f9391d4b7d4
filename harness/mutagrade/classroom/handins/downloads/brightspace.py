"""Read who handed in what, and when, from the folders' names in a Brightspace download."""

import re
from collections.abc import Sequence

from mutagrade.classroom.handins.downloads.upload import Upload
from mutagrade.classroom.sheets.month_names import read_stamp
from mutagrade.classroom.sheets.roster import Student

INDEX_FILE = "index.html"
_PATH = re.compile(
    r"(?P<folder>(?P<user>\d+)-(?P<box>\d+) - (?P<name>[^/]+?) - (?P<time>(?:(?! - )[^/])*\d{4}[^/]*?))"
    r"(?:/| - )(?P<file>.+)"
)


def is_folder(name: str) -> bool:
    return _PATH.fullmatch(f"{name}/file") is not None


def read_uploads(paths: Sequence[str]) -> list[Upload]:
    """An upload for each attempt."""
    uploads: dict[str, Upload] = {}
    for found in filter(None, map(_PATH.fullmatch, paths)):
        if found["folder"] not in uploads:
            user, stamp = found["user"], read_stamp(found["time"])
            aliases = (user, f"{user}-{found['box']}")
            owner = Student(id=f"{found['name']}_{user}", name=found["name"], account=user, aliases=aliases)
            # Attempts that cannot be put in order are laid side by side, and a person settles any tie.
            label = owner.id if stamp else found["folder"]
            uploads[found["folder"]] = Upload(label=label, owners=(owner,), stamp=stamp)
        uploads[found["folder"]].files[found["file"]] = found.string
    return list(uploads.values())
