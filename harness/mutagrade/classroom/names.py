"""File names for students, which are safe whatever a student is called."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence

from mutagrade.languages.registry import SUFFIXES
from mutagrade.storage import digest

_MOST_NAMED = 5
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_FORMS = {
    "page": (".html", ".htm"),
    "text": (*SUFFIXES, ".txt", ".md"),
    "zip": (".zip", ".jar"),
    "notebook": (".ipynb",),
    "tar": (".tar", ".tar.gz", ".tgz"),
}


def fold(text: str) -> str:
    """Normalise case and Unicode form, so that names which look the same compare equal."""
    return unicodedata.normalize("NFC", text.strip().casefold())


def some_of(names: Sequence[str]) -> str:
    """The first few names, and how many more there are."""
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def file_name(text: str, *, distinct: bool = False) -> str:
    """`text` if it is safe as a file name. Otherwise a safe form of it, made unique by a digest."""
    plain = re.sub(r"[^\w .,@+()'-]", "_", text).strip(" .-").encode()[:150].decode(errors="ignore")
    if plain and plain == text and not distinct and not _DEVICES.match(text):
        return text
    return f"{plain.replace('.', '_') or 'student'}-{digest(text)[:8]}"


def file_stems(ids: Collection[str]) -> dict[str, str]:
    """A file name for each id. Some file systems take `Ab` and `ab` for one name."""
    spellings = Counter(map(fold, ids))
    return {each: file_name(each, distinct=spellings[fold(each)] > 1) for each in ids}


def archive_path(path: str) -> str:
    """A download's own path for use in a zip, with nothing left that could lead out of it."""
    steps = (re.sub(r"[\x00-\x1f\x7f\\:\ud800-\udfff]", "_", step) for step in path.split("/"))
    return "/".join(step if step.strip(". ") else "_" for step in steps)


def feedback_form(name: str) -> str | None:
    """The form in which feedback opens as a file of this name, if there is one."""
    return next((form for form, endings in _FORMS.items() if name.lower().endswith(endings)), None)
