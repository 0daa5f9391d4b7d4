"""Put jars where a JVM can load them."""

import shutil
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from mutagrade.errors import MachineError
from mutagrade.languages.java import libraries
from mutagrade.languages.java.toolchain import Jdk, driver_jar
from mutagrade.storage import write_atomically


class Shelf:
    """A temporary folder of jars that anyone may read. No JVM depends on the cache, or on its path.

    It holds the driver, and the libraries whose paths are not ASCII. With `copy_all`, it holds them all.
    """

    def __init__(self, jdk: Jdk, *, copy_all: bool) -> None:
        self._jdk = jdk
        self._copy_all = copy_all
        try:
            self.folder = Path(tempfile.mkdtemp(prefix="mutagrade-jars-")).resolve()
        except OSError as error:
            raise MachineError(f"No temporary folder can be made: {error}") from None
        self.folder.chmod(0o755)

    def driver(self, framework: str | None = None) -> Path:
        """The driver's jar, or that of its part for one test framework."""
        return self._put(f"mutagrade-{framework or 'driver'}.jar", lambda: driver_jar(self._jdk, framework))

    def libraries(self, names: Iterable[str]) -> list[Path]:
        """The jars of these libraries, each once."""
        jars = dict.fromkeys(jar for name in names for jar in libraries.jars(name))
        return [
            self._put(jar.name, jar.read_bytes) if self._copy_all or not str(jar).isascii() else jar
            for jar in jars
        ]

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _put(self, name: str, content: Callable[[], bytes]) -> Path:
        jar = self.folder / name
        if not jar.exists():
            try:
                write_atomically(jar, content())
            except OSError as error:
                raise MachineError(f"Cannot put {name} in {self.folder}: {error.strerror}") from None
            jar.chmod(0o644)
        return jar
