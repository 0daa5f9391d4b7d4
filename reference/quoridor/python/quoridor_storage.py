"""Read and write text files, so that a failure loses nothing."""

import codecs
import os
from pathlib import Path

from quoridor_position import Refused

MAX_BYTES = 4_000_000


def read_text(path: str) -> str:
    try:
        if not Path(path).is_file():
            raise Refused("there is no such file")
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise Refused(f"it cannot be read ({error.strerror})") from None
    if len(data) > MAX_BYTES:
        raise Refused("it is too large to be a game")
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if is_wide else "utf-8-sig", "replace")


def write_text(path: str, text: str, overwrite: bool) -> None:
    try:
        target = Path(os.path.realpath(path))
        if target.exists() and not overwrite:
            raise Refused("the file exists")
        if target.exists() and not target.is_file():
            raise Refused("it is not a file")
        _replace(target, text)
    except (OSError, ValueError) as error:
        raise Refused(f"it cannot be written ({error})") from None


def _replace(target: Path, text: str) -> None:
    # The old file gives way only once the new one is complete.
    draft = target.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        draft.write_bytes(text.encode())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
