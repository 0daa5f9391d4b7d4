"""Recognise what the instructor has: a download, a folder of clones or a folder of submissions."""

import io
import os
import re
import stat
import zipfile
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO

from mutagrade.classroom.handins import git
from mutagrade.classroom.handins.downloads import blackboard, brightspace, canvas, gradescope, moodle
from mutagrade.classroom.handins.downloads.upload import Upload
from mutagrade.classroom.handins.sources import BarredLink, Members, Stored, SubmissionSource, open_download
from mutagrade.classroom.sheets.roster import Student
from mutagrade.errors import UsageError
from mutagrade.intake.archives import DAMAGE, repair_zip_name
from mutagrade.languages.registry import SUFFIXES
from mutagrade.text import decode

# The values of `--layout`. Downloads are tried in this order, the loosest pattern last.
_DOWNLOADS = ("gradescope", "moodle", "blackboard", "brightspace", "canvas")
LAYOUTS = ("plain", "git", *sorted(_DOWNLOADS))
_LONGEST_RECEIPT = 1 << 20
_OURS = re.compile(r"expected\.toml|commits(-\w+)?\.csv")
_NOT_WORK = (".csv", ".tsv", ".xlsx", ".xls", ".toml", ".md", ".json", ".yml", ".yaml", ".log", ".sh")
_LITTER = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")
# Unlike the methods of Path, these do not raise for one student's folder that we may not read.
_is_file, _is_folder = os.path.isfile, os.path.isdir


@dataclass(frozen=True)
class HandIn:
    """One upload, and where to read it: a source, or the git folder of a repository."""

    upload: Upload
    source: SubmissionSource | Path
    # The ids of those who handed it in, once it has been matched.
    students: tuple[str, ...] = ()
    # Whether its feedback goes to a whole group.
    shared: bool = False


@dataclass(frozen=True)
class Layout:
    """`system` is git, folder or a learning system's name. `strays` are files that are nobody's work."""

    system: str
    hand_ins: list[HandIn]
    strays: list[str]

    @cached_property
    def labels(self) -> frozenset[str]:
        return frozenset(hand_in.upload.label for hand_in in self.hand_ins)


@dataclass(frozen=True)
class _Hints:
    """What is known before looking: the layout, if the user named one, and the class's names by their ids."""

    layout: str | None
    accounts: Mapping[str, str]


def discover(
    path: Path,
    *,
    layout: str | None = None,
    accounts: Mapping[str, str] | None = None,
    ignore: Collection[Path] = (),
    answers: Collection[Path] = (),
) -> Layout:
    """`accounts` has students' names by id, and `ignore` the run's own files, which may lie in `path`.

    A submission may be a link, but not one to the `answers` or to another student's work.
    """
    hints = _Hints(layout, accounts or {})
    try:
        if not path.exists():
            raise UsageError(f"{path}: there is no such folder or file")
        path = path.resolve()
        found = _folder(path, hints, ignore, answers) if path.is_dir() else _zip(path, hints)
    except OSError as error:
        raise UsageError(f"{error.filename or path}: {error.strerror or error}") from None
    if not found.hand_ins:
        raise UsageError(f"{path}: holds no submissions. Each student needs a folder or a file of their own.")
    if layout not in (None, "plain", found.system.lower()):
        example = found.hand_ins[0].upload.label
        raise UsageError(f"{path}: nothing in it fits --layout {layout}. It has names such as {example}.")
    return found


def _folder(path: Path, hints: _Hints, ignore: Collection[Path], answers: Collection[Path]) -> Layout:
    entries = [entry for entry in sorted(path.iterdir()) if _visible(entry.name) and entry not in ignore]
    names = [entry.name for entry in entries]
    if len(entries) == 1 and _is_file(entries[0] / gradescope.METADATA_FILE):
        return _folder(entries[0], hints, ignore, answers)
    deep = gradescope.METADATA_FILE in names or any(map(_is_one_upload, names))
    barred = {entry for entry in entries if _leads_to(entry, [path, *answers])}
    paths = [
        file
        for entry in entries
        for file in ([f"{entry.name}/"] if entry in barred else _files(entry, deep=deep))
    ]
    return _download(path, {file: file for file in paths}, hints) or _one_each(entries, barred, hints)


def _one_each(entries: Sequence[Path], barred: Collection[Path], hints: _Hints) -> Layout:
    """A folder in which each folder, repository or file is one submission."""
    folders = {entry: git.git_folder(entry) for entry in entries if _is_folder(entry)}
    repositories = {entry: found for entry, found in folders.items() if found}
    work = [entry for entry in entries if entry in folders or is_work(entry.name)]
    # A few students zip their .git folder with the rest. What they handed in is still the files beside it.
    if hints.layout == "plain" or (hints.layout != "git" and 2 * len(repositories) <= len(work)):
        repositories = {entry: found for entry, found in repositories.items() if found == entry}
    sources: dict[Path, SubmissionSource | Path] = {**repositories, **dict.fromkeys(barred, BarredLink())}
    hand_ins = [
        HandIn(_plain(entry.name, folder=entry in folders), sources.get(entry) or Stored(entry))
        for entry in work
    ]
    strays = [entry.name for entry in entries if entry not in folders and not is_work(entry.name)]
    return Layout("git" if repositories else "folder", hand_ins, strays)


def _leads_to(entry: Path, folders: Collection[Path]) -> bool:
    """Whether it is a link to something in one of the folders, or to a folder that holds one."""
    if not entry.is_symlink():
        return False
    target = Path(os.path.realpath(entry))
    return any(target.is_relative_to(folder) or folder.is_relative_to(target) for folder in folders)


def _files(entry: Path, *, deep: bool) -> list[str]:
    """Paths from the entry's parent. Links are left out, as a download that was unpacked may hold any."""
    if entry.is_symlink() or not entry.is_dir():
        return [entry.name] if _is_file(entry) and not (deep and entry.is_symlink()) else [f"{entry.name}/"]
    if not deep:
        return [f"{entry.name}/"]
    errors: list[OSError] = []
    found = (
        Path(top, name) for top, _, names in os.walk(entry, onerror=errors.append) for name in sorted(names)
    )
    files = [file for file in found if not _is_special(file)]
    # A folder that cannot be listed gets a file that cannot be opened, so the rest is not graded alone.
    files += [Path(error.filename, "*") for error in errors]
    return [file.relative_to(entry.parent).as_posix() for file in files]


def _is_special(file: Path) -> bool:
    """Whether it is known to be a link, a pipe or a device."""
    try:
        return not stat.S_ISREG(file.lstat().st_mode)
    except OSError:
        return False


def _zip(path: Path, hints: _Hints) -> Layout:
    try:
        listed = open_download(path).infolist()
    except (zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError) as error:
        raise UsageError(f"{path}: neither a folder nor a whole zip file ({error})") from None
    members = {_member_name(member): member.filename for member in listed}
    members = {name: member for name, member in members.items() if not name.endswith("/") and _visible(name)}
    tops = {name.partition("/")[0] for name in members}
    inner = {name.partition("/")[2]: member for name, member in members.items()}
    # A zipped folder: the class is inside it, unless the folder is one participant's.
    if len(tops) == 1 and "" not in inner and not _is_one_upload(min(tops)):
        members = {name: member for name, member in inner.items() if _visible(name)}
    return _download(path, members, hints) or _one_each_in_zip(path, members)


def _one_each_in_zip(path: Path, members: Mapping[str, str]) -> Layout:
    groups: dict[tuple[str, bool], dict[str, str]] = defaultdict(dict)
    for name, member in sorted(members.items()):
        top, _, inside = name.partition("/")
        groups[top, bool(inside)][inside or top] = member
    hand_ins = [
        HandIn(_plain(top, folder=folder), Members(path, files))
        for (top, folder), files in groups.items()
        if folder or is_work(top)
    ]
    return Layout("folder", hand_ins, [top for top, folder in groups if not folder and not is_work(top)])


def _member_name(member: zipfile.ZipInfo) -> str:
    name = repair_zip_name(member.filename, member.flag_bits)
    return name.replace("\\", "/").removeprefix("./").lstrip("/")


def _is_one_upload(folder: str) -> bool:
    return moodle.is_folder(folder) or brightspace.is_folder(folder)


def _download(path: Path, members: Mapping[str, str], hints: _Hints) -> Layout | None:
    for system in _DOWNLOADS:
        if hints.layout not in (None, system) or not (uploads := _uploads(system, path, members, hints)):
            continue
        taken = {file for upload in uploads for file in (*upload.files.values(), *upload.receipts)}
        own = {"gradescope": gradescope.METADATA_FILE, "brightspace": brightspace.INDEX_FILE}.get(system)
        strays = sorted({name.partition("/")[0] for name in members if name not in taken and name != own})
        if hints.layout is None and system not in ("gradescope", "moodle"):
            # A student may hand in a file that one of these systems once named.
            odd = len(taken) <= sum(map(is_work, strays))
            if odd or (system == "canvas" and not canvas.is_plausible(uploads, hints.accounts)):
                continue
        hand_ins = [
            HandIn(upload, Members(path, {file: members[name] for file, name in upload.files.items()}))
            for upload in uploads
        ]
        return Layout(system.capitalize(), hand_ins, strays)
    return None


def _uploads(system: str, path: Path, members: Mapping[str, str], hints: _Hints) -> list[Upload]:
    def opened(name: str) -> IO[bytes]:
        return (path / members[name]).open("rb") if path.is_dir() else open_download(path).open(members[name])

    def receipt(name: str) -> str:
        try:
            with opened(name) as stream:
                return decode(stream.read(_LONGEST_RECEIPT))
        except DAMAGE:
            # The files' own names say nearly as much.
            return ""

    paths = sorted(members)
    if system == "moodle":
        return moodle.read_uploads(paths)
    if system == "blackboard":
        return blackboard.read_uploads(paths, receipt, hints.accounts)
    if system == "brightspace":
        return brightspace.read_uploads(paths)
    if system == "canvas":
        return canvas.read_uploads(paths, hints.accounts)
    if gradescope.METADATA_FILE not in members:
        return []
    with io.TextIOWrapper(opened(gradescope.METADATA_FILE), "utf-8-sig", "replace") as lines:
        return gradescope.read_uploads(paths, lines, f"{path}/{members[gradescope.METADATA_FILE]}")


def _plain(name: str, *, folder: bool) -> Upload:
    inner = "|".join(map(re.escape, (".tar", *SUFFIXES)))
    stem = name.removesuffix(".git") if folder else re.sub(rf"({inner})?\.\w{{1,5}}$", "", name)
    return Upload(label=name, owners=(Student(id=stem),), feedback=f"{stem}.html")


def _visible(path: str) -> bool:
    top = path.partition("/")[0]
    return not (top.startswith((".", "~$")) or top in _LITTER or _OURS.fullmatch(path))


def is_work(name: str) -> bool:
    return not name.lower().endswith(_NOT_WORK) and not name.lower().startswith("readme")
