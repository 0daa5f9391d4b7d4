"""A scratch folder. The harness measures and empties it, but never opens a file in it."""

import os
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

_BLOCK = 4096


class Scratch:
    """An empty private folder, reused from one process to the next."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="mutagrade-")).resolve()

    def free(self) -> int:
        """The bytes that its disk has left. Each file takes a block, so a want of inodes counts too."""
        if sys.platform == "win32":
            return shutil.disk_usage(self.path).free
        disk = os.statvfs(self.path)
        room = disk.f_bavail * disk.f_frsize
        return min(room, disk.f_favail * _BLOCK) if disk.f_files else room

    def exceeds(self, limit: int) -> bool:
        """Whether it holds more than `limit` bytes, counting each entry as at least one block."""
        used, folders = 0, [str(self.path)]
        while folders and used <= limit:
            try:
                with os.scandir(folders.pop()) as entries:
                    for entry in entries:
                        with suppress(FileNotFoundError):
                            used += max(_BLOCK, entry.stat(follow_symlinks=False).st_size)
                        if entry.is_dir(follow_symlinks=False):
                            folders.append(entry.path)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError:
                # A folder that is closed to us, or nested too deep to name, could hide any amount.
                return True
        return used > limit

    def empty(self) -> None:
        """Remove what a process left. Folders are moved to the top first, so depth does not matter."""
        while names := os.listdir(self.path):  # noqa: PTH208 (this runs after every process)
            for name in names:
                try:
                    os.unlink(os.path.join(self.path, name))  # noqa: PTH108, PTH118
                except OSError:
                    self._break_up(self.path / name)

    def _break_up(self, entry: Path) -> None:
        entry.chmod(0o700)
        if not entry.is_dir():
            # Windows will not remove a file that is marked read-only.
            entry.unlink()
            return
        for child in list(entry.iterdir()):
            if not child.is_symlink() and child.is_dir():
                child.chmod(0o700)
            child.rename(self.path / os.urandom(8).hex())
        entry.rmdir()

    def remove(self) -> None:
        with suppress(OSError):
            self.empty()
            self.path.rmdir()
