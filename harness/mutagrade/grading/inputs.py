"""What a mark depends on, apart from the submission and the seed."""

from functools import cache
from pathlib import Path

from mutagrade import __version__
from mutagrade.course.model import Assignment
from mutagrade.languages.runtimes import versions
from mutagrade.storage import digest


def inputs(assignment: Assignment) -> dict[str, str]:
    """Digests and versions, by name. Finding them starts no process and imports no pytest."""
    found = {"assignment": assignment.digest, "mutagrade": harness_version()}
    for language, dialect in assignment.languages.items():
        found |= versions(language, dialect.libraries)
    return found


@cache
def harness_version() -> str:
    """The release, with a digest of the code, since installs from git share a version number."""
    package = Path(__file__).parent.parent
    folders = ("checks", "course", "grading", "intake", "languages", "sandbox")
    files = sorted(
        file for name in folders for file in (package / name).rglob("*") if file.suffix in (".py", ".java")
    )
    return f"{__version__}+{digest(*map(Path.read_bytes, files))[:8]}"
