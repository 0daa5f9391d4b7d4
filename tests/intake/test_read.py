"""Folders and archives become a submission, within the limits and without leaving it."""

import errno
import gzip
import os
import stat
import tarfile
import zipfile
from dataclasses import replace

import pytest

from mutagrade.errors import UsageError
from mutagrade.intake.clutter import is_clutter
from mutagrade.intake.limits import LIMITS, MB
from mutagrade.intake.read import read_submission, submission_from
from mutagrade.results import Verdict
from support import write_tree

WORK = {"a.py": b"x = 1\n", "pkg/b.py": b"y = 2\n"}


def test_a_folder_a_file_and_an_archive_are_named_after_their_paths(tmp_path, tarred):
    write_tree(tmp_path, {"s001/a.py": b"1", "s002.tar.gz": tarred(WORK)})
    folder, archive = read_submission(tmp_path / "s001"), read_submission(tmp_path / "s002.tar.gz")
    single = read_submission(tmp_path / "s001/a.py", name="s003")
    assert (folder.name, folder.files, folder.repairs) == ("s001", {"a.py": b"1"}, ())
    assert (archive.name, archive.files, archive.repairs) == ("s002", WORK, ("Unpacked s002.tar.gz.",))
    assert (single.name, single.files) == ("s003", {"a.py": b"1"})


def test_only_a_path_that_does_not_exist_is_raised(tmp_path):
    with pytest.raises(UsageError, match="nowhere"):
        read_submission(tmp_path / "nowhere")
    assert read_submission(tmp_path).problem[0] is Verdict.MISSING


@pytest.mark.parametrize("mode", ["w", "w:gz", "w:bz2", "w:xz"])
def test_an_archive_is_known_by_its_contents_whatever_its_suffix(mode, tarred, hand_in):
    assert hand_in({"work.zip": tarred(WORK, mode)}).files == WORK


def test_archives_nest_and_never_overwrite_their_neighbours(zipped, tarred, hand_in):
    assert hand_in({"work": zipped({"inner.tgz": tarred({"last.ZIP": zipped(WORK)})})}).files == WORK
    beside = hand_in({"a.py": b"new", "old.zip": zipped({"a.py": b"old"})})
    assert beside.files == {"a.py": b"new", "old.zip/a.py": b"old"}


def test_a_document_that_is_a_zip_stays_whole(zipped, hand_in):
    assert list(hand_in({"Plan.docx": zipped(WORK)}).files) == ["Plan.docx"]


@pytest.mark.parametrize(
    ("written", "raw", "read"),
    [
        ("cafXX", "café".encode(), "café"),
        ("cafX", b"caf\x82", "café"),
        ("café", b"caf\x82\x82", "caféé"),
    ],
)
def test_zip_names_need_not_be_utf8_even_when_flagged_so(written, raw, read, zipped, hand_in):
    data = zipped({f"{written}/a.py": b"1"}).replace(written.encode(), raw)
    assert hand_in({"w.zip": data}).files == {f"{read}/a.py": b"1"}


def test_a_folder_name_that_is_not_utf8_becomes_printable(tmp_path):
    write_tree(tmp_path, {os.fsdecode(b"caf\xe9/\x1b[2Ja.py"): b"1"})
    assert list(read_submission(tmp_path).files) == ["café/_[2Ja.py"]


@pytest.mark.parametrize("name", ["../../a.py", "/a.py", "..\\a.py", "C:\\a.py", "./a.py"])
def test_no_name_leads_outside(name, zipped, tarred, hand_in):
    for data in (zipped({name: b"1"}), tarred({name: b"1"})):
        assert hand_in({"w.zip": data}).files == {"a.py": b"1"}


def test_two_members_of_one_name_are_both_kept(zipped, hand_in):
    files = hand_in({"w.zip": zipped({"t/a.py": b"1", "t\\a.py": b"2", "t": b"3"})}).files
    assert files == {"t/a.py": b"1", "t/a (2).py": b"2"}


def test_links_and_pipes_in_a_folder_are_not_followed(tmp_path):
    write_tree(tmp_path, {"private/key.py": b"secret", "work/a.py": b"1"})
    (tmp_path / "work/file.py").symlink_to(tmp_path / "private/key.py")
    (tmp_path / "work/folder").symlink_to(tmp_path / "private")
    os.mkfifo(tmp_path / "work/pipe.py")
    submission = read_submission(tmp_path / "work")
    assert submission.files == {"a.py": b"1"}
    assert "file.py, folder and pipe.py" in submission.repairs[0]
    assert read_submission(tmp_path / "work/pipe.py").problem[0] is Verdict.MISSING


def test_links_and_devices_in_an_archive_are_not_followed(tmp_path, zipped, tarred, hand_in):
    target = str(write_tree(tmp_path, {"key.py": b"secret"}) / "key.py")
    kinds = (tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.FIFOTYPE, tarfile.CHRTYPE)
    special = {f"{index}.py": {"type": kind, "linkname": target} for index, kind in enumerate(kinds)}
    link = zipfile.ZipInfo("link.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    for data in (tarred(special | WORK), zipped({link: target} | WORK)):
        assert hand_in({"w.zip": data}).files == WORK


CLUTTER = [
    *("__MACOSX/._a.py", "._a.py", ".git/config", ".idea/a.xml", "p/.venv/a.py", "out/a.py", "target/a.py"),
    *("__pycache__/a.pyc", "A.class", "lib/a.jar", "build/lib/a.py", ".ipynb_checkpoints/a.py", ".DS_Store"),
]


@pytest.mark.parametrize("path", CLUTTER)
def test_clutter_is_dropped_with_a_note(path, tmp_path, zipped, hand_in):
    files = WORK | {path: b"1"}
    assert is_clutter(path)
    for submission in (read_submission(write_tree(tmp_path, files)), hand_in({"w.zip": zipped(files)})):
        assert submission.files == WORK
        assert any(note.startswith(f"Ignored {path.split('/')[0]}") for note in submission.repairs)


@pytest.mark.parametrize("path", ["src/port/out/A.java", "build/a.py", "bin/a.py", ".gitignore", "env/a.py"])
def test_work_with_a_name_like_clutter_is_kept(path):
    assert not is_clutter(path)


def test_an_environment_is_known_by_its_mark_and_a_kit_goes_silently(tmp_path, hand_in):
    files = WORK | {"tools/pyvenv.cfg": b"", "tools/bin/run.py": b"1", ".mutagrade/checks.py": b"1"}
    for submission in (read_submission(write_tree(tmp_path, files)), hand_in(files)):
        assert submission.files == WORK
        assert "tools/bin/" in submission.repairs[0]
        assert ".mutagrade" not in submission.repairs[0]


@pytest.mark.parametrize(
    ("limit", "cause"),
    [
        ({"unpacked_mb": 1}, "1 MB unpacked"),
        ({"files": 3}, "more files than the limit of 3"),
        ({"entries": 3}, "files and folders"),
        ({"nesting": 1}, "more than 1 deep"),
        ({"archive_mb": 0}, "0 MB for an archive"),
        ({"tar_mb": 1}, "tar archives"),
    ],
)
def test_each_limit_refuses_and_says_which(limit, cause, zipped, tarred):
    files = {"w.zip": zipped({"inner.tgz": tarred(WORK | {"c.py": b"", "zeros": bytes(2 * MB)})})}
    assert submission_from("s001", files).problem is None
    verdict, message = submission_from("s001", files, limits=replace(LIMITS, **limit)).problem
    assert verdict is Verdict.REFUSED
    assert cause in message


def test_clutter_is_not_counted_against_the_limits(zipped):
    files = {"w.zip": zipped(WORK | {f".git/{index}": bytes(MB) for index in range(4)})}
    assert submission_from("s001", files, limits=replace(LIMITS, unpacked_mb=1, files=3)).files == WORK


@pytest.mark.parametrize(
    ("name", "kind"), [("a.py", tarfile.REGTYPE), ("a.jar", tarfile.REGTYPE), ("x", tarfile.XHDTYPE)]
)
def test_a_huge_size_in_a_header_is_refused_before_any_is_read(name, kind, hand_in):
    info = tarfile.TarInfo(name)
    info.size, info.type = 5 << 30, kind
    assert hand_in({"w.tgz": gzip.compress(info.tobuf())}).problem[0] is Verdict.REFUSED


def test_a_corrupt_archive_is_refused_with_its_cause(zipped, tarred, hand_in):
    plain, stored = tarred(WORK, "w"), zipped({"a.py": b"x = 1"}, zipfile.ZIP_STORED)
    locked = bytearray(stored)
    locked[stored.index(b"PK\x01\x02") + 8] |= 1
    for data, cause in [
        (b"", "damaged"),
        (zipped(WORK)[:-30], "damaged"),
        (tarred(WORK)[:-6], "damaged"),
        (plain[:1024] + b"?" + plain[1025:], "damaged"),
        (stored.replace(b"x = 1", b"x = 2"), "damaged"),
        (bytes(locked), "password"),
        (zipped(WORK, zipfile.ZIP_BZIP2), "Deflate"),
        (b"Rar!\x1a\x07", "only zip and tar"),
    ]:
        verdict, message = hand_in({"w.zip": data}).problem
        assert (verdict, cause in message) == (Verdict.REFUSED, True), message


def test_a_corrupt_archive_beside_the_work_costs_nothing(hand_in):
    submission = hand_in(WORK | {"old.zip": b"PK"})
    assert (submission.problem, submission.files) == (None, WORK)
    assert "old.zip could not be unpacked" in submission.repairs[0]


def test_code_that_the_machine_cannot_read_is_not_the_students_zero(tmp_path, monkeypatch):
    write_tree(tmp_path, WORK)

    def fail(*_):
        raise OSError(errno.EIO, "Input/output error")

    with monkeypatch.context() as patch:
        patch.setattr(os, "open", fail)
        problem = read_submission(tmp_path).problem
    assert problem == (Verdict.ERROR, "a.py could not be read: Input/output error.")
