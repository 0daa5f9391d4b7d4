"""A part with `bugs = "plain"` is marked by the plain bugs, and the other parts never see them."""

import pytest

from mutagrade.authoring.scaffold import scaffold
from mutagrade.course.load import load_assignment
from mutagrade.errors import CourseError
from mutagrade.grading.grade import grade
from mutagrade.intake.model import as_submission
from mutagrade.intake.read import read_submission
from mutagrade.kits.student import pack_student
from support import grader_for

PART = '\n[[part]]\nid = "easy"\nkind = "tests"\npoints = 2\nbugs = "plain"\n'
PROGRAM = {"java": 'java.files = ["AccountTest.java"]\n'}


def course_with_plain(folder, language, mutant="bug-3-forgets"):
    scaffold(folder, "lab", language)
    settings, path = folder / "reference/lab/assignment.toml", folder / f"mutants/lab/{mutant}.toml"
    settings.write_text(settings.read_text() + PART + PROGRAM.get(language, ""))
    path.with_name("a-plain.toml").write_text(path.read_text().replace('set = "graded"', 'set = "plain"'))
    return load_assignment(folder, "lab")


@pytest.mark.parametrize("language", ["python", "java"])
def test_each_part_has_its_own_bugs(tmp_path, language):
    grader = grader_for(course_with_plain(tmp_path, language))
    submission = read_submission(tmp_path / "submissions/lab/full-marks")
    graded, plain = grade(grader, submission, parts=("tests", "easy")).parts
    assert (graded.score, [result.name for result in graded.results]) == (3, ["Bug 1", "Bug 2", "Bug 3"])
    assert (plain.score, [result.name for result in plain.results]) == (2, ["Plain bug 1"])


def test_an_empty_test_earns_nothing(tmp_path):
    grader = grader_for(course_with_plain(tmp_path, "python"))
    submission = as_submission("empty", {"test_account.py": "def test_nothing():\n    pass\n"})
    assert grade(grader, submission, parts=("easy",)).parts[0].score == 0


def test_only_a_bug_can_be_plain(tmp_path):
    with pytest.raises(CourseError, match=r"a-plain\.toml: set: only a bug"):
        course_with_plain(tmp_path, "python", "twin-1-other-limits")


def test_a_kit_does_not_ask_for_the_plain_bugs(tmp_path):
    pack_student(grader_for(course_with_plain(tmp_path / "course", "python")), tmp_path / "kit")
    assert load_assignment(tmp_path / "kit/.mutagrade", "lab").part("easy").bugs == "graded"
