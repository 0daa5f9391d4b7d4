"""Files that Git LFS keeps outside a repository, which holds only a pointer to each."""

import hashlib
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from mutagrade.errors import Stopped
from mutagrade.intake.limits import Budget

_POINTER = re.compile(
    rb"version https://\S+/spec/v1\r?\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\r?\nsize (\d{1,15})\s*"
)
_LONGEST_POINTER = 1024


def fetched(repository: Path) -> list[str]:
    """The names of the files that `git lfs fetch` has brought."""
    with suppress(OSError):
        return sorted(path.name for path in (repository / "lfs" / "objects").glob("??/??/*"))
    return []


def resolved(repository: Path, files: Mapping[str, bytes]) -> tuple[dict[str, bytes], dict[str, str]]:
    """The files with fetched ones in place of their pointers, and for each other pointer, why it has none."""
    pointers = {
        path: pointer
        for path, data in files.items()
        if len(data) <= _LONGEST_POINTER and (pointer := _POINTER.fullmatch(data))
    }
    found = {path: data for path, data in files.items() if path not in pointers}
    gaps, budget = {}, Budget()
    for path, data in found.items():
        budget.keep(path, len(data))
    # Smallest first, so that a video does not crowd out the code.
    for path, pointer in sorted(pointers.items(), key=lambda pair: int(pair[1][2])):
        name, size = pointer[1].decode(), int(pointer[2])
        stored = repository / "lfs" / "objects" / name[:2] / name[2:4] / name
        gaps[path] = f"{path} is only a Git LFS pointer. `git lfs fetch --all` in the clone brings the file."
        try:
            if stored.is_file() and stored.stat().st_size == size:
                budget.keep(path, size)
                with stored.open("rb") as stream:
                    data = stream.read(size)
                if hashlib.sha256(data).hexdigest() == name:
                    found[path] = data
                    del gaps[path]
        except (Stopped, OSError):
            gaps[path] = f"{path} is in Git LFS, and is too large or cannot be read."
    return found, gaps
