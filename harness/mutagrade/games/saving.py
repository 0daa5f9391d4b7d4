"""Save a played game, without replacing a file that the player did not give up."""

import itertools
import json
import os
import tempfile
from contextlib import suppress
from pathlib import Path

from mutagrade.errors import UsageError
from mutagrade.storage import write_atomically


def as_text(record: object) -> str:
    """A text record as it stands, and any other as JSON."""
    return record if isinstance(record, str) else json.dumps(record, indent=2) + "\n"


def check_target(path: Path) -> None:
    """Refuse a path that cannot be saved to, before the game is played."""
    if os.path.lexists(path) and not path.is_file():
        raise UsageError(f"{path}: is not an ordinary file. Give --save a file's name.")
    folder = next(parent for parent in path.resolve().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise UsageError(f"{path}: cannot be written, as {folder} is not a folder that you may write to.")


def save(text: str, wanted: Path, *, replace: bool) -> Path | None:
    """Where the text went: `wanted`, a free name beside it, or the temporary folder. None if all fail."""
    with suppress(OSError):
        if replace:
            write_atomically(wanted.resolve(), text)
            return wanted
    with suppress(OSError):
        return _create(text, wanted)
    with suppress(OSError):
        return _create(text, Path(tempfile.mkdtemp(prefix="mutagrade-"), wanted.name))
    return None


def _create(text: str, wanted: Path) -> Path:
    wanted.parent.mkdir(parents=True, exist_ok=True)
    numbers = itertools.count(2)
    path = wanted
    while True:
        try:
            path.touch(exist_ok=False)
            break
        except FileExistsError:
            path = wanted.with_stem(f"{wanted.stem}-{next(numbers)}")
    try:
        write_atomically(path, text)
    except OSError:
        path.unlink()
        raise
    return path
