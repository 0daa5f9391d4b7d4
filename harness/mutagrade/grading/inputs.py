"""What a mark depends on, apart from the submission and the seed."""

import os
from functools import cache
from pathlib import Path

from mutagrade import __version__
from mutagrade.course.model import Assignment
from mutagrade.languages.registry import LANGUAGES, SUFFIXES
from mutagrade.storage import digest

_CODE = (*SUFFIXES, ".html", ".css", ".js")


def inputs(assignment: Assignment) -> dict[str, str]:
    """Digests and versions, by name. Finding them starts no process and imports no pytest."""
    found = {"assignment": assignment.digest, "mutagrade": harness_version()}
    for language, dialect in assignment.languages.items():
        found |= LANGUAGES[language].versions(dialect)
    return found


@cache
def harness_version() -> str:
    """The release, with a digest of its code and page templates, as installs from git share a number."""
    files = []
    for folder, inner, names in os.walk(Path(__file__).parent.parent):
        # Only an installed copy has the bundled course inside it.
        inner[:] = sorted(set(inner) - {"bundled", "__pycache__"})
        files += [Path(folder, name) for name in sorted(names) if name.endswith(_CODE) and name[0] != "."]
    return f"{__version__}+{digest(*map(Path.read_bytes, files))[:8]}"
