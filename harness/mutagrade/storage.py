"""Digests, atomic writes and the user's cache folder."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

import platformdirs


def digest(*pieces: str | bytes) -> str:
    """A hash of the pieces that also depends on where each one ends."""
    state = hashlib.sha256()
    for piece in pieces:
        data = piece.encode("utf-8", "surrogatepass") if isinstance(piece, str) else piece
        state.update(b"%d:" % len(data))
        state.update(data)
    return state.hexdigest()[:32]


def digest_tree(files: Mapping[str, str] | Mapping[str, bytes]) -> str:
    """A hash of file names and contents, whatever their order."""
    return digest(*(piece for name in sorted(files) for piece in (name, files[name])))


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace `path`, so that a reader or a crash finds the old file or the whole new one."""
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def cache_folder() -> Path:
    """Where builds are kept between runs. Only its owner may read it, as it holds compiled references."""
    folder = Path(os.environ.get("MUTAGRADE_CACHE") or platformdirs.user_cache_path("mutagrade"))
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if os.access(folder, os.W_OK):
        return folder
    return Path(_temporary_cache().name)


@cache
def _temporary_cache() -> "tempfile.TemporaryDirectory[str]":
    """A home folder that cannot be written costs only speed."""
    return tempfile.TemporaryDirectory(prefix="mutagrade-cache-", ignore_cleanup_errors=True)


def cached(kind: str, key: str, make: Callable[[], bytes]) -> bytes:
    """What `make` returned for this key, now or in an earlier run. A damaged entry is made again."""
    # The suffix keeps these apart from the entries of earlier releases, which have no seal.
    path = cache_folder() / kind / f"{key}.sealed"
    with suppress(OSError):
        seal, _, content = path.read_bytes().partition(b"\n")
        if seal == digest(key, content).encode():
            return content
    content = make()
    with suppress(OSError):
        write_atomically(path, digest(key, content).encode() + b"\n" + content)
    return content
