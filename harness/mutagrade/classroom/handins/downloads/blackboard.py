"""Read who handed in what, and when, from the file names and receipts in a Blackboard download."""

import itertools
import os
import re
from collections.abc import Callable, Collection, Container, Iterator, Mapping, Sequence
from datetime import datetime

from mutagrade.classroom.handins.downloads.upload import TYPED_IN, Upload
from mutagrade.classroom.sheets.roster import Student

_PATH = re.compile(
    r"(?P<attempt>(?P<head>[^/]+?_[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5}))(?:\.txt|_(?P<file>[^/]+))"
)
# A receipt's labels are in the user's language, so its lines are known by their shape.
_NAME = re.compile(r"[^:\n]+: *(?P<name>[^\n]*?) *\((?P<user>[^()\n]+)\) *$", re.MULTILINE)
_ZONE = re.compile(r"^.*\d:\d\d:\d\d.* (?![AP]M\b)([A-Z]{3,5}) *$", re.MULTILINE)
_FILE = re.compile(r"[ \t]*[^:]+: (.+)")


def read_uploads(paths: Sequence[str], read: Callable[[str], str], accounts: Container[str]) -> list[Upload]:
    """An upload for each attempt. `read` gives the text of a file in the download."""
    attempts: dict[str, list[re.Match[str]]] = {}
    for found in filter(None, map(_PATH.fullmatch, paths)):
        attempts.setdefault(found["attempt"], []).append(found)
    loose = set(paths) - {found.string for each in attempts.values() for found in each}
    receipts = {key: read(f.string) for key, each in attempts.items() for f in each if not f["file"]}
    heads = {each[0]["head"] for each in attempts.values()}
    named = {}
    for key, receipt in receipts.items():
        line = _NAME.match(receipt)
        if line and (head := attempts[key][0]["head"]).endswith(f"_{line['user']}"):
            named[head] = Student(id=line["user"], name=line["name"], account=line["user"])
    start = _title_length(heads, named, accounts)
    uploads = []
    for key, each in attempts.items():
        head, receipt = each[0]["head"], receipts.get(key, "")
        user = head[start:] if start else head.rpartition("_")[2]
        owner = named.get(head) or Student(id=user, account=user)
        uploads.append(_upload(each, owner, receipt, loose))
    return uploads


def _upload(files: Sequence[re.Match[str]], owner: Student, receipt: str, loose: Container[str]) -> Upload:
    """One attempt. `loose` are the download's files whose names say nothing, which a receipt may claim."""
    key = files[0]["attempt"]
    names = {found.string: found["file"] for found in files if found["file"]}
    names |= {path: name for name, path in _pairs(receipt) if path in names or path in loose}
    stamp, zone = _stamp(files[0]["time"]), _ZONE.search(receipt)
    upload = Upload(
        label=owner.id if stamp else key,
        owners=(owner,),
        receipts=(f"{key}.txt",),
        stamp=stamp,
        zone=zone[1] if zone else "",
        flags=() if names else (TYPED_IN,),
    )
    for number, (path, name) in enumerate(names.items(), 1):
        upload.files[f"{number}/{name}" if name in upload.files else name] = path
    # The receipt says what came, so a file that the download lacks is no fault of the student's.
    listed = (pair for pair in _pairs(receipt) if pair[1].startswith(f"{key}_"))
    upload.lacking = tuple(name for name, path in listed if path not in names)
    return upload


def _pairs(receipt: str) -> Iterator[tuple[str, str]]:
    """The values of each two lines that follow each other. Some are a file's own name and its name here."""
    for first, second in itertools.pairwise(map(_FILE.fullmatch, receipt.splitlines())):
        if first and second:
            yield first[1].strip(), second[1].strip()


def _title_length(heads: Collection[str], named: Mapping[str, Student], accounts: Container[str]) -> int:
    """Where the username starts in `TITLE_USERNAME`. Both may hold underscores, but the title is shared."""
    shared = os.path.commonprefix(list(heads))  # noqa: RUF071 (these are names, not paths)
    starts = [index + 1 for index, letter in enumerate(shared) if letter == "_"]

    def support(start: int) -> tuple[int, int, int]:
        by_receipt = sum(head[start:] == owner.id for head, owner in named.items())
        return by_receipt, sum(head[start:] in accounts for head in heads), start

    return max(starts, key=support, default=0)


def _stamp(text: str) -> datetime | None:
    try:
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        return None
