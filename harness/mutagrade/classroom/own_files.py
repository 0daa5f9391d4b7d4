"""Keep track of the files that we wrote in a folder, so that nobody else's is ever replaced or removed."""

import json
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mutagrade.classroom import converter
from mutagrade.classroom.files import save
from mutagrade.errors import UsageError
from mutagrade.storage import digest

_FORMAT = 1
# In place of a digest: the path is ours, whatever it holds.
_ANY = ""


class OwnFiles:
    """Names are paths inside `folder`. The list is kept in `state`. Use it only under the folder's lock."""

    def __init__(self, folder: Path, state: Path) -> None:
        self._folder, self._list, self._unfinished = folder, state / "files.json", state / "writing.json"
        self._digests: dict[str, str] = {}
        with suppress(OSError, ValueError, KeyError, TypeError):
            self._digests = converter.from_data(json.loads(self._list.read_bytes())["files"], dict[str, str])
        with suppress(OSError, ValueError):
            # A killed run may have written any of these.
            self._digests |= dict.fromkeys(
                converter.from_json(self._unfinished.read_bytes(), list[str]), _ANY
            )

    def names(self) -> list[str]:
        return list(self._digests)

    def check(self, names: Iterable[str]) -> None:
        """Refuse if any of these is there, and is not as we left it."""
        for name in names:
            if self._is_foreign(name):
                how = "has been changed since mutagrade wrote it" if name in self._digests else "is not ours"
                hint = (
                    " Marks are entered in marks.csv."
                    if name == "grades.csv" and name in self._digests
                    else ""
                )
                raise UsageError(
                    f"{self._folder / name}: {how}, and would be replaced. "
                    f"Move it, or give another --out.{hint}"
                )

    def reserve(self, names: Collection[str]) -> None:
        """Take paths for good, without following what they hold. This is for the many pages of a class."""
        self.check(names)
        self.adopt(names)

    def adopt(self, names: Iterable[str]) -> None:
        self._digests |= dict.fromkeys(names, _ANY)
        self._save()

    @contextmanager
    def writing(self, names: Collection[str]) -> Iterator[None]:
        """Let the block write or remove these files, and note what it leaves in them."""
        self.check(names)
        self._save()
        save(self._unfinished, json.dumps(list(names)))
        try:
            yield
        finally:
            for name in names:
                self._digests.pop(name, None)
                if (self._folder / name).is_file():
                    self._digests[name] = digest((self._folder / name).read_bytes())
            self._save()
            self._unfinished.unlink()

    def remove(self, names: Iterable[str]) -> None:
        """Remove those of these that are ours, and still as we left them."""
        for name in [name for name in names if name in self._digests]:
            path = self._folder / name
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            elif not self._is_foreign(name):
                path.unlink(missing_ok=True)
            del self._digests[name]
        self._save()

    def _is_foreign(self, name: str) -> bool:
        path = self._folder / name
        if self._digests.get(name) == _ANY or not path.exists():
            return False
        if name not in self._digests or not path.is_file():
            return True
        # A power cut can leave a file empty.
        return bool(data := path.read_bytes()) and digest(data) != self._digests[name]

    def _save(self) -> None:
        save(self._list, json.dumps({"format": _FORMAT, "files": self._digests}, sort_keys=True))
