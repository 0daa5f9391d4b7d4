"""Read who handed in what from the file names in a Canvas download."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mutagrade.classroom.handins.downloads.upload import TYPED_IN, Upload
from mutagrade.classroom.names import feedback_form
from mutagrade.classroom.sheets.roster import Student, names_agree
from mutagrade.intake.archives import is_archive
from mutagrade.languages.registry import SUFFIXES

_IDS = re.compile(r"(?=_(\d+)_(?:(\d+)_(.+)|((?:text|link)\.html))$)")
_ANONYMOUS = re.compile(r"((?:LATE_)?anon)_([A-Za-z0-9]+)_(?:(\d+)_(.+)|((?:text|link)\.html))")
_QUIZ = re.compile(r"([-a-z0-9_]*?)(\d+)_question_\d+_(\d+)_(.+)")
_UUID = re.compile(r"-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}(?=\.|$)")


class _Reading(NamedTuple):
    """One way to split a Canvas file name. Names and file names can hold digits and underscores too."""

    name: str
    user: str
    attachment: str
    file: str
    quiz: bool = False


def read_uploads(paths: Sequence[str], accounts: Mapping[str, str]) -> list[Upload]:
    """`accounts` has the names of the class, by their ids."""
    readings = {path: found for path in paths if (found := list(_readings(path)))}
    shapes = Counter(_shape(found[0]) for found in readings.values() if len(found) == 1)

    def likelihood(reading: _Reading) -> tuple[int, ...]:
        if reading.quiz:
            return names_agree(reading.name, accounts.get(reading.user, "")), len(reading.user)
        marked = reading.name.endswith("_LATE")
        return marked, reading.user in accounts, shapes[_shape(reading)], min(*_shape(reading), 3)

    uploads: dict[str, Upload] = {}
    for path, found in readings.items():
        best = max(found, key=likelihood)
        name = best.name.removesuffix("_LATE").removeprefix("LATE_")
        upload = uploads.setdefault(f"{name}_{best.user}", _new_upload(name, best))
        upload.late = None if best.quiz else upload.late or name != best.name
        upload.flags = upload.flags if best.attachment else (TYPED_IN,)
        # Canvas attaches feedback under the name of the student's file, so it has to be such a file.
        if best.attachment and not best.quiz and _fitness(path) > _fitness(upload.feedback):
            upload.feedback = path
        file = _UUID.sub("", best.file)
        upload.files[f"{best.attachment}/{file}" if file in upload.files else file] = path
    return list(uploads.values())


def is_plausible(uploads: Sequence[Upload], accounts: Mapping[str, str]) -> bool:
    """Whether Canvas wrote these names. Its pattern is loose enough for `hw_4_20301001_lee.zip` to fit."""
    owners = [upload.owners[0] for upload in uploads if not upload.anonymous]
    if any(names_agree(owner.name, accounts.get(owner.account, "")) for owner in owners):
        return True
    if len(owners) < len(uploads) or any(upload.late or upload.quiz for upload in uploads):
        return True
    # A user has one name.
    users = Counter(owner.account for owner in owners)
    if 2 * sum(count for count in users.values() if count > 1) > len(owners):
        return False
    if len(uploads) > 1 or len(paths := list(uploads[0].files.values())) == 1:
        return True
    attachments = {path.removeprefix(uploads[0].label).split("_")[1] for path in paths}
    archives = all(is_archive(path, b"") for path in paths)
    return len(attachments) == len(paths) and len(owners[0].account) > 2 and not archives


def _new_upload(name: str, reading: _Reading) -> Upload:
    label, anonymous = f"{name}_{reading.user}", name == "anon" and not reading.quiz
    # An anonymous id is drawn at random. If it is all digits, it may be somebody else's real one.
    account = "" if anonymous else reading.user
    aliases = () if anonymous and reading.user.isdigit() else (reading.user,)
    owner = Student(id=label, name=name, account=account, aliases=aliases)
    return Upload(label=label, owners=(owner,), late=False, anonymous=anonymous, quiz=reading.quiz)


def _fitness(path: str) -> tuple[int, bool]:
    """How well feedback reads as a file of this kind. A page is best, and code is sure to be opened."""
    forms = (None, "tar", "notebook", "zip", "text", "page")
    return forms.index(feedback_form(path)), path.endswith(SUFFIXES)


def _readings(path: str) -> Iterator[_Reading]:
    if "/" in path:
        return
    if found := _ANONYMOUS.fullmatch(path):
        yield _Reading(found[1], found[2], found[3] or "", found[4] or found[5])
    elif (found := _QUIZ.fullmatch(path)) and not re.search(r"_\d+_\d+_", found[1]):
        # Nothing parts the name from the id, and a name may end in a digit.
        for cut in range(len(found[2])):
            yield _Reading(found[1] + found[2][:cut], found[2][cut:], found[3], found[4], quiz=True)
    else:
        for found in _IDS.finditer(path):
            name = path[: found.start()]
            if name.removesuffix("_LATE") == name.removesuffix("_LATE").lower():
                yield _Reading(name, found[1], found[2] or "", found[3] or found[4])


def _shape(reading: _Reading) -> tuple[int, int]:
    return len(reading.user), len(reading.attachment)
