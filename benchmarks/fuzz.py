"""Fuzz the readers of untrusted bytes with atheris: python benchmarks/fuzz.py TARGET [libFuzzer options]."""

import importlib
import io
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

# atheris has no type stubs, and is not among the development requirements.
atheris = importlib.import_module("atheris")

with atheris.instrument_imports(include=["mutagrade"]):
    from mutagrade.course.load import find_course, load_assignment
    from mutagrade.errors import Stopped
    from mutagrade.intake.limits import IntakeLimits
    from mutagrade.intake.read import submission_from
    from mutagrade.intake.select import select
    from mutagrade.sandbox.frames import BadReply, Frames, parse_reply
    from mutagrade.text import decode_source

Target = tuple[Callable[[bytes], None], list[bytes]]

SMALL = IntakeLimits(unpacked_mb=4, tar_mb=8, entries=2000)
SOURCES = [
    b"a/BackgammonBoard.java\0package a; import static b.Aid.*; public class BackgammonBoard { int n = N; }\0"
    b'b/Aid.java\0package b; /* x */ public class Aid { static int N = 1; enum E { A } String s = "}"; }\0'
    b"a/BackgammonTest.java\0import a.*; class BackgammonTest { @Test void t() { new a.X(); } }",
    b"a/backgammon_board.py\0from . import (aid,\n b as c)\nimport a.aid\nx = '''y'''\0"
    b"a/aid.py\0# coding: gbk\0"
    b"a/__init__.py\0from .aid import *\0test_a.py\0from a.backgammon_board import B\ndef test_a(): pass",
    b"src/x/Main.java\0package x; import y.*; class Main { static void main(String[] a) { new Aid(a); } }\0"
    b"src/y/Aid.java\0package y; public record Aid(String[] a) { }\0src/x/T.java\0class T { @Test Main m; }",
]


def assert_safe(path: str) -> None:
    assert not {"", ".", ".."} & set(path.split("/")), path
    path.encode()


def archive() -> Target:
    def run(data: bytes) -> None:
        submission = submission_from("s001", {"work.zip": data}, limits=SMALL)
        assert bool(submission.files) != bool(submission.problem)
        for path in submission.files:
            assert_safe(path)

    seeds = [b"x = 1\n"]
    for name in ("é/" + "a" * 120 + ".py", "a\\inner.zip"):
        plain, packed, zipped = io.BytesIO(), io.BytesIO(), io.BytesIO()
        info = tarfile.TarInfo(name)
        info.size = len(seeds[-1])
        with (
            tarfile.open(fileobj=plain, mode="w") as first,
            tarfile.open(fileobj=packed, mode="w:gz") as second,
        ):
            first.addfile(info, io.BytesIO(seeds[-1]))
            second.addfile(info, io.BytesIO(seeds[-1]))
        with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED) as third:
            third.writestr(name, seeds[-1])
        seeds += [plain.getvalue()[:3072], packed.getvalue(), zipped.getvalue()]
    return run, seeds


def source() -> Target:
    """An input is paths and texts in turn, with a zero byte between them."""
    assignments = [load_assignment(find_course(), name) for name in ("backgammon", "concentration")]
    parts = [(a, part) for a in assignments for part in a.parts if part.kind in ("implementation", "tests")]

    def run(data: bytes) -> None:
        pieces = data.split(b"\0")
        names = (name.decode("utf-8", "surrogateescape") for name in pieces[::2])
        submission = submission_from("s001", dict(zip(names, pieces[1::2], strict=False)), limits=SMALL)
        for assignment, part in parts:
            with suppress(Stopped):
                project = select(submission, assignment, part).project
                assert set(project.entries) <= set(project.sources)
                for path, origin in project.origins.items():
                    assert_safe(path)
                    before, _ = decode_source(submission.files[origin])
                    assert project.sources[path].count("\n") == before.count("\n")

    return run, SOURCES


def protocol() -> Target:
    """However the bytes are cut on their way, the same replies and the same output must come of them."""
    mark = b"\x1eM4RK"

    def read(data: bytes, step: int) -> tuple[list[bytes], str] | None:
        frames = Frames(mark)
        try:
            for start in range(0, len(data), step):
                frames.feed(data[start : start + step])
        except BadReply:
            return None
        return list(frames.replies), frames.output.take()

    def run(data: bytes) -> None:
        whole = read(data, len(data) + 1)
        assert whole == read(data, 1 + sum(data[:1]) % 16)
        for reply in (data, *(whole[0] if whole else ())):
            with suppress(BadReply):
                assert isinstance(parse_reply(reply), dict)

    return run, [b'hi%s+{"a": [1.5e3, {"b": NaN},\n%s."\\ud800"]}\nbye' % (mark, mark), b"[" * 70 + b"]" * 70]


def main() -> None:
    targets = {"archive": archive, "source": source, "protocol": protocol}
    if len(sys.argv) < 2 or sys.argv[1] not in targets:
        sys.exit(f"Usage: fuzz.py {'|'.join(targets)} [-max_total_time=40]")
    run, seeds = targets[sys.argv[1]]()
    # libFuzzer ends the process itself, so the corpus is left for the next run to build on.
    corpus = Path(tempfile.gettempdir(), f"mutagrade-fuzz-{sys.argv[1]}")
    corpus.mkdir(exist_ok=True)
    for index, seed in enumerate(seeds):
        (corpus / f"seed-{index}").write_bytes(seed)
    defaults = ["-max_total_time=40", "-timeout=10", "-seed=1", f"-artifact_prefix={corpus}-"]
    atheris.Setup([sys.argv[0], *defaults, *sys.argv[2:], str(corpus)], run)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
