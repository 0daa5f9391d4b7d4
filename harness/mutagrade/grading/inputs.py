"""What a mark depends on, apart from the submission and the seed."""

import os
from functools import cache
from pathlib import Path

from mutagrade import __version__
from mutagrade.course.model import Assignment
from mutagrade.languages.registry import LANGUAGES, SUFFIXES
from mutagrade.storage import digest

_CODE = (*SUFFIXES, ".toml", ".xml", ".html", ".css", ".js")
# These folders show or settle marks, and have no part in making a raw one.
_AFTER_GRADING = (
    *("audit", "cli", "desk", "reports", "similarity"),
    *(f"classroom/{name}" for name in ("output", "policy", "publishing", "sheets", "similar", "term")),
)


def inputs(assignment: Assignment) -> dict[str, str]:
    """Digests and versions, by name. Finding them starts no process and imports no pytest."""
    found = {"assignment": assignment.digest, "mutagrade": grading_version()}
    for language, dialect in assignment.languages.items():
        found |= LANGUAGES[language].versions(dialect)
    return found


@cache
def grading_version() -> str:
    """The release, with a digest of the code that makes raw marks. A change to a page leaves it as it is."""
    return _version(but=_AFTER_GRADING)


@cache
def harness_version() -> str:
    """The release, with a digest of all its code and page templates, as installs from git share a number."""
    return _version(but=())


def _version(but: tuple[str, ...]) -> str:
    top = Path(__file__).parent.parent
    # Only an installed copy has the bundled course inside it.
    skipped = {top / name for name in ("bundled", *but)}
    files = []
    for folder, inner, names in os.walk(top):
        inner[:] = sorted(
            name for name in inner if name != "__pycache__" and Path(folder, name) not in skipped
        )
        files += [Path(folder, name) for name in sorted(names) if name.endswith(_CODE) and name[0] != "."]
    return f"{__version__}+{digest(*map(Path.read_bytes, files))[:8]}"
