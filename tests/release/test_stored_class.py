"""A run folder of release 9dc44f1 opens whole, with its markers' files, similar pairs and ration.

That release wrote all of `9dc44f1/class/run` but the rows of the marks sheet. Never edit it: when one of
these tests fails, the product needs a migration.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from desk.conftest import serve
from mutagrade.classroom.publishing.publish import publish
from support import mutagrade

__all__ = ["serve"]

STORED = Path(__file__).with_name("9dc44f1") / "class"
SHEETS = ("grades.csv", "canvas.csv", "canvas-upload.csv", "marks.csv")


@pytest.fixture
def here(tmp_path):
    """A copy to work in. A run folder names its inputs by their full paths, for which {HERE} stands."""
    copy = shutil.copytree(STORED, tmp_path / "stored")
    settings = copy / "run/.run/run.json"
    settings.write_text(settings.read_text().replace("{HERE}", copy.as_posix()))
    return copy


def succeed(*args, cwd):
    done = mutagrade(*args, cwd=cwd)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def clone(here):
    for number, name in enumerate(("right", "copy", "half"), 1):
        origin = here / "origins" / name
        subprocess.run(["git", "init", "-q", "--bare", "-b", "main", origin], check=True)
        history = (here / f"git/{name}.fast-export").read_bytes()
        subprocess.run(["git", "fast-import", "--quiet"], input=history, cwd=origin, check=True)
        subprocess.run(["git", "clone", "-q", origin, here / f"clones/{number}"], check=True)


def assert_same_sheets(here):
    for name in SHEETS:
        assert (here / "run" / name).read_bytes() == (STORED / "run" / name).read_bytes()


def test_the_desk_shows_and_exports_the_same_marks_without_the_course(here, serve):
    shutil.rmtree(here / "course")
    desk = serve(here / "run")
    assert "12.5/13" in desk.screen("Right Work") and "Appeal upheld" in desk.screen("Right Work")
    assert "return n Multiply here" in desk.screen("Half")
    assert desk.get("student", id=desk.handle("Late Copy")).text.count('href="similar?') == 2
    assert "error" not in desk.export()
    assert_same_sheets(here)
    assert "Well done" in (here / "run/pages/2.html").read_text()
    assert json.loads((here / "run/.run/run.json").read_text())["format"] == 2
    assert not (here / "run/.run/desk.json").exists()


def test_grading_again_needs_no_option_and_moves_no_mark(here):
    clone(here)
    assert "Marks that moved" not in succeed("grade", "sums", "--out=run", "--jobs=1", cwd=here)
    assert_same_sheets(here)


def test_the_class_keeps_its_marks_when_only_a_latecomer_is_at_hand(here):
    (here / "late/absent").mkdir(parents=True)
    shutil.copy(here / "course/reference/sums/python/sums.py", here / "late/absent")
    printed = succeed("grade", "sums", "late", "--out=run", "--jobs=1", cwd=here)
    assert "4: Work has come in since marks.csv gave 0 for the total" in printed
    scores = [line.rpartition(",")[2] for line in (here / "run/canvas.csv").read_text().splitlines()[2:]]
    assert scores == ["12.5", "9.2", "10.8", ""]


def test_the_ration_is_still_counted(here):
    clone(here)
    given = json.loads((here / "run/.run/ledger.json").read_text())["repositories"]["1"]["times"][0]
    author = ("-c", "user.name=Student", "-c", "user.email=student@example.invalid")
    commit = ["git", "-C", here / "clones/1", *author, "commit", "-qm", "More", "--allow-empty"]
    subprocess.run(commit, env=os.environ | {"GIT_COMMITTER_DATE": "2024-03-05T00:00:00Z"}, check=True)
    subprocess.run(["git", "-C", here / "clones/1", "push", "-q"], check=True)
    succeed("grade", "sums", "--out=run", "--jobs=1", cwd=here)
    for hours, state in ((1, "waiting"), (25, "result")):
        done = publish(
            here / "run", push=False, release=False, ledger=None, now=given + hours * 3600, notice=print
        )
        assert done.deliveries[0].choice.state == state
