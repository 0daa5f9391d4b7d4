"""Find a project's root, and the data files that its code may open."""

import posixpath
from collections.abc import Mapping, Sequence

from mutagrade.intake.limits import MB
from mutagrade.intake.model import Submission
from mutagrade.intake.names import listed, plain_name
from mutagrade.intake.notebooks import is_notebook
from mutagrade.languages.registry import LANGUAGES, SUFFIXES
from mutagrade.languages.source.model import is_inside, relative, upwards

_BUILD_FILES = frozenset(name for language in LANGUAGES.values() for name in language.project_files)
# These could steer the test runner or be loaded as code.
_SETTINGS = frozenset(name for language in LANGUAGES.values() for name in language.runner_files)
_LOADABLE = (".pth", ".so", ".pyd", ".dll", ".dylib")
_DOCUMENTS = (".md", ".pdf", ".doc", ".docx", ".odt", ".rtf", ".pptx", ".iml")
# Data is written out before every run, and tests are run once for each mutant.
_SMALL = (1 * MB, 100)
_MOST_FILES = 2000


def find_root(submission: Submission, code_folder: str, *, tops: Sequence[str] = ("src",)) -> str:
    """The folder that the student ran the code from: `code_folder`, or one above it.

    `tops` are the folders for source that lie at the top of a project.
    """
    above = list(upwards(code_folder))
    for folder in above:
        # Maven's tests lie in src/test.
        inner = ["src"] if posixpath.basename(folder) == "src" else tops
        holds_src = any(is_inside(code_folder, posixpath.join(folder, top)) for top in inner)
        if holds_src or any(posixpath.join(folder, name) in submission.files for name in _BUILD_FILES):
            return folder
    if not code_folder:
        return ""
    data = [path for path in submission.files if is_data(path) and not is_document(path)]
    return next((folder for folder in above if any(is_inside(path, folder) for path in data)), code_folder)


def data_under(
    submission: Submission, root: str, disk_mb: int, whole: bool, ours: Mapping[str, bytes]
) -> tuple[dict[str, bytes], list[str]]:
    """The data files, smallest first, and a note on any left out.

    Half the disk stays free to write in. `ours` are the assignment's files, which are added later.
    """
    room, count = disk_mb * MB // 2, _MOST_FILES
    if not whole:
        room, count = min(room, _SMALL[0]), _SMALL[1]
    files = submission.files
    paths = [p for p in files if is_inside(p, root) and is_data(p) and (whole or not is_document(p))]
    data: dict[str, bytes] = {}
    left_out = []
    for path in sorted(paths, key=lambda path: (is_document(path), len(files[path]))):
        # A file takes whole blocks.
        size = (len(files[path]) // 4096 + 1) * 4096
        if size <= room and len(data) < count:
            room -= size
            data[relative(path, root)] = files[path]
        elif not is_document(path) and relative(path, root) not in ours:
            left_out.append(path)
    return data, [f"Left out {listed(left_out)}: there is no room for so much data."] if left_out else []


def is_data(path: str) -> bool:
    if is_notebook(path):
        return False
    lower = path.lower()
    name = lower.rpartition("/")[2]
    if name in _BUILD_FILES or name in _SETTINGS or name.endswith(_LOADABLE) or "meta-inf/" in lower:
        return False
    return not any(suffix in name and plain_name(name, suffix) for suffix in SUFFIXES)


def is_document(path: str) -> bool:
    name = path.lower().rpartition("/")[2]
    return name.endswith(_DOCUMENTS) or name.startswith((".", "readme", "license")) or ".github/" in path
