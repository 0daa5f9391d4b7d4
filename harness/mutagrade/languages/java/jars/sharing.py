"""Spare each new JVM the loading of a test framework, with an archive of its classes.

The JVM calls this class-data sharing. An archive holds only the classes that a sample of ours loaded from the
JDK, the driver and the libraries. A JVM checks that an archive fits it, and starts without one that does not.
"""

import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from mutagrade.errors import MachineError, Stopped
from mutagrade.languages.java.jars.shelf import Shelf
from mutagrade.storage import cached, digest

# Making an archive costs as much as a few JVMs save, so a single submission does not pay for one.
_STARTS_WITHOUT = 2


class _NotYet(Exception):
    """No archive is in the cache, and it is too soon to make one."""


class Archives:
    """The archives on one shelf, one for each class path and each sample."""

    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._starts: Counter[tuple[str, tuple[Path, ...]]] = Counter()
        self._settled: dict[tuple[str, tuple[Path, ...]], Path | None] = {}

    def find(
        self, sample: str, jars: Sequence[Path], java: Sequence[str], loaded: Callable[[], bytes]
    ) -> Path | None:
        """The archive for a JVM that is about to start, if there is one or it is time to make it.

        `java` is the JVM's command as far as its class path, which is `jars`. `loaded` runs the sample, and
        gives the JVM's list of the classes that it loaded.
        """
        path = sample, tuple(jars)
        if path not in self._settled:
            self._starts[path] += 1
            with suppress(_NotYet):
                try:
                    self._settled[path] = self._shelve(*path, java, loaded)
                except (MachineError, Stopped, OSError, subprocess.SubprocessError):
                    self._settled[path] = None
        return self._settled.get(path)

    def _shelve(
        self, sample: str, jars: tuple[Path, ...], java: Sequence[str], loaded: Callable[[], bytes]
    ) -> Path:
        # An archive holds the paths of its jars, and each shelf has a new name. So a blank of the same length
        # stands for that name in the cache.
        name = self._shelf.folder.name
        blank = "<the shelf's name>".ljust(len(name))
        # The shelf's jars all have one time, so only their contents tell them apart.
        stamps = (jar.read_bytes() if jar.parent == self._shelf.folder else _stamp(jar) for jar in jars)
        key = digest(sample, _stamp(Path(java[0])), *(word.replace(name, blank) for word in java), *stamps)

        def make() -> bytes:
            if self._starts[sample, jars] <= _STARTS_WITHOUT:
                raise _NotYet
            return self._dump(java, loaded()).replace(name.encode(), blank.encode())

        return self._shelf.put(
            f"{key}.jsa", lambda: cached("archives", key, make).replace(blank.encode(), name.encode())
        )

    def _dump(self, java: Sequence[str], classes: bytes) -> bytes:
        """This reads the classes and runs none of them."""
        # It lies beside the scratch folders, so that a relative path leads to the same jar from both.
        with tempfile.TemporaryDirectory(prefix="mutagrade-archive-") as folder:
            Path(folder, "classes").write_bytes(classes)
            options = ["-Xshare:dump", "-XX:SharedClassListFile=classes", "-XX:SharedArchiveFile=archive"]
            quiet = subprocess.DEVNULL
            subprocess.run(
                [*java, *options], cwd=folder, env={}, stdout=quiet, stderr=quiet, check=True, timeout=120
            )
            return Path(folder, "archive").read_bytes()


def _stamp(file: Path) -> str:
    status = file.stat()
    return f"{file} {status.st_size} {status.st_mtime_ns}"
