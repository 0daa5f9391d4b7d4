"""Keep two trees alike in what either side writes."""

# pathlib and `open` are often mocked by the tests, so this module binds plain functions of `os` at the start.
# ruff: noqa: PTH102, PTH109

import contextlib
from collections.abc import Iterator
from io import FileIO
from os import O_CREAT, O_RDWR, O_WRONLY, fsdecode, getcwd, lstat, mkdir, rmdir, scandir, unlink
from posixpath import normpath
from time import time_ns
from typing import Any
from zlib import crc32

_CHANGES = frozenset(("os.remove", "os.rename", "os.mkdir", "os.rmdir", "os.truncate", "os.link"))
# What these start can write at any later time, and unseen.
_WRITERS = frozenset(("subprocess.Popen", "os.system", "os.fork", "os.posix_spawn", "sqlite3.connect"))
_MOST_WATCHED = 16
# Two writes that are closer than this may leave a file with the same time.
_CLOCK_TICK = 20_000_000

# A file's size, its time and, while that time proves nothing, its checksum. None for a folder.
Stamp = tuple[int, int, int | None] | None
# A file's content, True for a folder, or None for what is gone.
Change = tuple[str, bytes | bool | None]
_UNKNOWN = (-1, -1, None)


class Files:
    """Scans the tree only after the interpreter's audit events have shown that it may have changed."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._known = {path: None if is_folder else self._settled(path) for path, is_folder in self._walk("")}
        self.original = frozenset(path for path, stamp in self._known.items() if stamp)
        self.opened: set[str] = set()
        # The files that were last opened for writing, and may still be open.
        self._watched: list[str] = []
        self._is_stale = self._has_writers = self.is_busy = False

    def notice(self, event: str, args: tuple[Any, ...]) -> None:
        """An audit hook."""
        if self.is_busy:
            return
        if event == "open":
            if path := self.relative(args[0]):
                self.opened.add(path)
                if args[2] & (O_WRONLY | O_RDWR | O_CREAT):
                    self._watched = [*self._watched[1 - _MOST_WATCHED :], path]
                    self._is_stale = True
                    if self._known.get(path):
                        self._known[path] = _UNKNOWN
        elif event in _CHANGES:
            self._is_stale = True
        elif event in _WRITERS:
            self._has_writers = True
            if event == "sqlite3.connect":
                self.opened.add(self.relative(args[0]))

    def relative(self, path: Any) -> str:
        """A path inside the tree, from its root. Empty for anything else."""
        if isinstance(path, int):
            return ""
        name = fsdecode(path)
        whole = normpath(name if name.startswith("/") else f"{getcwd()}/{name}")
        return whole[len(self._root) + 1 :] if whole.startswith(f"{self._root}/") else ""

    def changes(self) -> tuple[Change, ...]:
        if not (self._is_stale or self._has_writers or self._watched):
            return ()
        self.is_busy = True
        try:
            if not (self._is_stale or self._has_writers):
                return tuple(
                    self._changed([(path, False) for path in self._watched if self._known.get(path)])
                )
            self._is_stale = False
            found = dict(self._walk(""))
            gone = [path for path in reversed(self._known) if path not in found]
            for path in gone:
                del self._known[path]
            return (*((path, None) for path in gone), *self._changed(list(found.items())))
        finally:
            self.is_busy = False

    def _changed(self, entries: list[tuple[str, bool]]) -> Iterator[Change]:
        for path, is_folder in entries:
            before = self._known.get(path, _UNKNOWN)
            with contextlib.suppress(OSError):
                if is_folder and before is not None:
                    self._known[path] = None
                    yield path, True
                elif not is_folder and not (before and self._is_unchanged(path, before)):
                    self._known[path] = self._stamp(path)
                    yield path, self.read(path)

    def _is_unchanged(self, path: str, before: tuple[int, int, int | None]) -> bool:
        status = lstat(f"{self._root}/{path}")
        if (status.st_size, status.st_mtime_ns) != before[:2]:
            return False
        if before[2] is None:
            return True
        stamp = self._stamp(path)
        if crc32(self.read(path)) != before[2]:
            return False
        self._known[path] = stamp
        return True

    def _settled(self, path: str) -> Stamp:
        """The stamp of a file that nobody has open."""
        status = lstat(f"{self._root}/{path}")
        return status.st_size, status.st_mtime_ns, None

    def _stamp(self, path: str) -> Stamp:
        status = lstat(f"{self._root}/{path}")
        is_recent = time_ns() - status.st_mtime_ns < _CLOCK_TICK
        return status.st_size, status.st_mtime_ns, crc32(self.read(path)) if is_recent else None

    def read(self, path: str) -> bytes:
        with FileIO(f"{self._root}/{path}") as file:
            return file.readall()

    def apply(self, path: str, content: bytes | bool | None) -> None:
        """Make one of the other side's changes. `path` must have come through `relative`."""
        whole = f"{self._root}/{path}"
        self.is_busy = True
        with contextlib.suppress(OSError):
            if content is None:
                (unlink if self._known.pop(path, True) else rmdir)(whole)
            elif isinstance(content, bytes):
                self._make_folder(path.rpartition("/")[0])
                with FileIO(whole, "w") as file:
                    file.write(content)
                self._known[path] = self._stamp(path)
            else:
                self._make_folder(path)
        self.is_busy = False

    def _make_folder(self, path: str) -> None:
        if path and path not in self._known:
            self._make_folder(path.rpartition("/")[0])
            self._known[path] = None
            with contextlib.suppress(FileExistsError):
                mkdir(f"{self._root}/{path}")

    def _walk(self, folder: str) -> Iterator[tuple[str, bool]]:
        """Each file and folder, with whether it is a folder. Links are left out."""
        try:
            with scandir(f"{self._root}/{folder}") as listing:
                entries = list(listing)
        except OSError:
            return
        for entry in entries:
            if entry.is_file(follow_symlinks=False):
                yield folder + entry.name, False
            elif entry.is_dir(follow_symlinks=False) and entry.name not in ("__pycache__", ".pytest_cache"):
                yield folder + entry.name, True
                yield from self._walk(f"{folder}{entry.name}/")
