"""Read a folder, a file or an archive into memory. Nothing is written, and no link is followed."""

import os
import posixpath
import stat
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

from mutagrade.errors import Stopped, UsageError
from mutagrade.intake.archives import CORRUPT, DAMAGE, Member, Unreadable, is_archive, members
from mutagrade.intake.clutter import KIT, VENV_MARK, clutter_in, environments
from mutagrade.intake.limits import LIMITS, Budget, IntakeLimits
from mutagrade.intake.model import Submission
from mutagrade.intake.names import listed, safe_path
from mutagrade.intake.notebooks import is_notebook
from mutagrade.languages.registry import SUFFIXES
from mutagrade.results import Verdict
from mutagrade.text import shorten

_ARCHIVE_SUFFIXES = (".tar.gz", ".tar.bz2", ".tar.xz")
_OPEN_FLAGS = os.O_RDONLY | sum(getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))


def read_submission(path: Path, *, name: str | None = None, limits: IntakeLimits = LIMITS) -> Submission:
    """Whatever is at `path`. A fault in it becomes the submission's `problem`, and is never raised."""
    if not os.path.lexists(path):
        raise UsageError(f"{path}: there is no such file or folder")
    real = Path(os.path.realpath(path))
    is_folder = os.path.isdir(real)  # noqa: PTH112 (Path.is_dir raises when access is denied)
    stem = next((path.name[: -len(end)] for end in _ARCHIVE_SUFFIXES if path.name.endswith(end)), path.stem)
    name = (
        name or safe_path(Path(os.path.normpath(path.absolute())).name if is_folder else stem) or "submission"
    )
    gathering = _Gathering(limits)
    return gathering.finish(name, gathering.walk(real) if is_folder else gathering.single(real, path.name))


def submission_from(name: str, files: Mapping[str, bytes], *, limits: IntakeLimits = LIMITS) -> Submission:
    """The same unpacking and cleaning, for files that are already in memory."""
    found = (Member(path, len(data), partial(bytes, data)) for path, data in files.items())
    return _Gathering(limits).finish(name, found)


class _Gathering:
    """The files of one submission so far, and what was done to get them."""

    def __init__(self, limits: IntakeLimits) -> None:
        self.budget = Budget(limits)
        self.files: dict[str, bytes] = {}
        self.notes: list[str] = []
        # From a sentence with a gap, to the paths that fill it.
        self.lists: dict[str, dict[str, None]] = {}
        self.damage: tuple[Verdict, str] | None = None

    def finish(self, name: str, found: Iterator[Member]) -> Submission:
        try:
            self._unpack(self._keep(found, "", Verdict.ERROR), depth=1)
        except Stopped as stop:
            return Submission(name=name, problem=(stop.verdict, stop.message))
        self._drop_leftovers()
        notes = [
            *self.notes[:20],
            *(sentence.format(listed(paths)) for sentence, paths in self.lists.items()),
        ]
        problem = (
            None if self.files else self.damage or (Verdict.MISSING, "The submission has no files to grade.")
        )
        files = dict(sorted(self.files.items()))
        return Submission(name=name, files=files, repairs=tuple(notes), problem=problem, damage=self.damage)

    def single(self, path: Path, name: str) -> Iterator[Member]:
        try:
            status = path.lstat()
        except OSError as error:
            self._damaged(safe_path(name), error, Verdict.ERROR)
            return
        if is_archive(name, b""):
            self.budget.open_archive(safe_path(name), status.st_size)
        regular = stat.S_ISREG(status.st_mode)
        yield Member(name, status.st_size, partial(_read_file, path, status.st_size) if regular else None)

    def walk(self, top: Path) -> Iterator[Member]:
        folders = [""]
        while folders:
            folder = folders.pop()
            try:
                names = sorted(entry.name for entry in (top / folder).iterdir())
            except OSError as error:
                self._damaged(safe_path(folder) or "The folder", error, Verdict.ERROR)
                continue
            self.budget.see(len(names))
            skipped = environments([f"/{VENV_MARK}"]) if VENV_MARK in names else ()
            for name in names:
                inside = posixpath.join(folder, name)
                if not _is_real_folder(top / inside):
                    yield from self.single(top / inside, inside)
                elif f"/{name}/" in skipped:
                    self._ignore(f"{safe_path(inside)}/")
                elif clutter := clutter_in(f"{safe_path(inside)}/"):
                    self._ignore(clutter)
                elif self._fits(safe_path(inside)):
                    folders.append(inside)

    def _keep(self, found: Iterator[Member], prefix: str, blame: Verdict) -> dict[str, bytes]:
        """Read the members that are worth keeping. `blame` is the verdict for one that cannot be read."""
        kept: dict[str, bytes] = {}
        for member in found:
            path = self._admit(member, prefix)
            if path is None or member.read is None:
                continue
            self.budget.keep(path, member.size)
            try:
                data = member.read()
            except DAMAGE as error:
                self._damaged(path, error, blame)
                continue
            if kept.get(path, data) != data:
                stem, suffix = posixpath.splitext(path)
                self._list("Kept both of the files that are each called {}.", path)
                path = f"{stem} ({len(kept) + 1}){suffix}"
            kept[path] = data
        return kept

    def _admit(self, member: Member, prefix: str) -> str | None:
        inside = safe_path(member.name[:2000])
        path = prefix + inside
        if not inside or not self._fits(path):
            return None
        if clutter := clutter_in(path):
            self._ignore(clutter)
            return None
        if member.read is None:
            self._list("Ignored {}: links and special files are never followed.", path)
            return None
        if "\\" in member.name:
            self._list("Read the Windows separators in {} as folders.", path)
        if member.name.startswith("/") or ".." in member.name.replace("\\", "/").split("/"):
            self._list("Kept {} inside the submission, though the archive placed it outside.", path)
        return path

    def _fits(self, path: str) -> bool:
        """Whether the path could be made again in a scratch folder."""
        steps = path.encode().split(b"/")
        if len(steps) <= 40 and sum(map(len, steps)) <= 800 and max(map(len, steps)) <= 240:
            return True
        self._list("Ignored {}: the path is too long.", shorten(path, 80))
        return False

    def _unpack(self, kept: dict[str, bytes], depth: int) -> None:
        for path in list(kept):
            alone = len(kept) == 1 and not self.files
            data = kept[path]
            if not is_archive(path, data):
                self.files[path] = data
                continue
            self.budget.open_archive(path, len(data), depth)
            # Beside other files an archive becomes a folder of its own name, so that nothing is overwritten.
            prefix = "" if alone else f"{path}/"
            try:
                inner = self._keep(members(data, self.budget), prefix, Verdict.REFUSED)
            except DAMAGE as error:
                self._damaged(path, error, Verdict.REFUSED)
                continue
            self._list("Unpacked {}.", path)
            self._unpack(inner, depth + 1)

    def _drop_leftovers(self) -> None:
        """Drop what only the whole list shows: virtual environments, and a file with a folder's name."""
        unwanted = set(environments(self.files))
        folders = {folder for path in self.files for folder in _folders_of(path)}
        for path in list(self.files):
            if path.rpartition("/")[2] == VENV_MARK or f"{path}/" in folders:
                self._ignore(path)
            elif environment := unwanted.intersection(_folders_of(path)):
                self._ignore(min(environment))
            else:
                continue
            del self.files[path]

    def _ignore(self, clutter: str) -> None:
        if not f"/{clutter}".endswith((f"/{KIT}", "/.pytest_cache/")):
            self._list("Ignored {}: build output and tools' files are never used.", clutter)

    def _list(self, sentence: str, path: str) -> None:
        self.lists.setdefault(sentence, {})[path] = None

    def _damaged(self, path: str, error: BaseException, verdict: Verdict) -> None:
        if verdict is Verdict.ERROR:
            message = f"{path} could not be read: {getattr(error, 'strerror', None) or error}."
            # Code that this machine cannot read must not cost the student a mark.
            if "." not in posixpath.basename(path) or path.lower().endswith(SUFFIXES) or is_notebook(path):
                raise Stopped(verdict, message)
        else:
            cause = error if isinstance(error, Unreadable) else CORRUPT
            message = f"{path} could not be unpacked: {cause}. Make a new zip file and hand that in."
        self.notes.append(message)
        # Our own failure to read outweighs a damaged archive, as it must never be scored.
        if self.damage is None or (verdict is Verdict.ERROR and self.damage[0] is not verdict):
            self.damage = (verdict, message)


def _folders_of(path: str) -> Iterator[str]:
    end = 0
    while end := path.find("/", end) + 1:
        yield path[:end]


def _is_real_folder(path: Path) -> bool:
    """A folder, and not a link or a Windows junction to one."""
    try:
        status = path.lstat()
    except OSError:
        return False
    junction = getattr(stat, "IO_REPARSE_TAG_MOUNT_POINT", -1)
    return stat.S_ISDIR(status.st_mode) and getattr(status, "st_reparse_tag", 0) != junction


def _read_file(path: Path, size: int) -> bytes:
    # The flags hold even if the file has become a link or a pipe since it was listed.
    with os.fdopen(os.open(path, _OPEN_FLAGS), "rb") as stream:
        return stream.read(size) or b""
