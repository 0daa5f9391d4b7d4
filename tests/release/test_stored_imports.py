"""Assignments that 9dc44f1 imported give the same marks, under the same ids, which waivers name."""

import json
import shutil
from pathlib import Path

import pytest

from mutagrade.course.load import load_assignment
from mutagrade.intake.read import read_submission
from support import grade, mutagrade

STORED = Path(__file__).parent / "9dc44f1/imported"


def stored(work):
    (part,) = json.loads((STORED / "reports" / f"{work}.json").read_text())["parts"]
    return part["score"], [(result["id"], result["verdict"]) for result in part["results"]]


@pytest.mark.parametrize(
    "work", sorted(f"{each.parent.name}/{each.name}" for each in STORED.glob("work/*/*"))
)
def test_an_imported_assignment_gives_the_same_marks(work):
    assignment = load_assignment(STORED / "course", work.partition("/")[0])
    (part,) = grade(assignment, read_submission(STORED / "work" / work, name="s")).parts
    assert (part.score, [(result.id, result.verdict) for result in part.results]) == stored(work)


def test_its_kit_gives_the_same_marks(tmp_path):
    work = "python-till/lacks-a-function"
    for folder in ("kit", f"work/{work}"):
        shutil.copytree(STORED / folder, tmp_path, dirs_exist_ok=True)
    (part,) = json.loads(mutagrade("check", "--format=json", cwd=tmp_path).stdout)["parts"]
    assert (part["score"], [(result["id"], result["verdict"]) for result in part["results"]]) == stored(work)
