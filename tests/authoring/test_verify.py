"""`verify` fails for each kind of unsoundness, and a course's mistakes name their file and key."""

import re

import pytest

from counter import write_course
from mutagrade.authoring.scaffold import scaffold
from mutagrade.authoring.verify import verify
from mutagrade.course.load import load_assignment
from mutagrade.errors import CourseError
from mutagrade.mutants.survivors import accepted
from support import grader_for, mutagrade, write_tree

SETTINGS = "reference/lab/assignment.toml"
CHECKS = "reference/lab/checks.py"
STARTER = "reference/lab/starter/python/account.py"
BUG = "mutants/lab/bug-3-forgets.toml"
TWIN = "mutants/lab/twin-1-other-limits.toml"
EXPECTED = "submissions/lab/expected.toml"
EXTRA_PART = (
    '[[part]]\nid = "more"\nkind = "implementation"\npoints = 1\npython.files = ["account.py"]\n[[part]]'
)


def change(course, path, old, new):
    text = (course / path).read_text()
    assert old in text
    (course / path).write_text(text.replace(old, new, 1))


def first_failure(course, name="lab"):
    proof = next(proof for proof in verify(grader_for(load_assignment(course, name))) if proof.faults)
    return proof.claim, "\n".join(proof.faults)


@pytest.fixture
def course(tmp_path):
    scaffold(tmp_path, "lab", "python")
    return tmp_path


@pytest.mark.parametrize(
    ("path", "old", "new", "claim", "fault"),
    [
        (BUG, '"= amount"', '"= = amount"', "build", "bug-3-forgets.toml: does not build"),
        (CHECKS, "balance(), 6", "balance(), 7", "full marks", "deposit (failed)"),
        (CHECKS, "account.deposit(1)", "1 / 0", "full marks", "ZeroDivisionError"),
        (SETTINGS, "[[part]]", EXTRA_PART, "full marks", "no check has a weight in the part more"),
        (STARTER, "class Account:", "class Account(:", "starter", "build_error"),
        (TWIN, 'set = "graded"', 'set = "practice"', "twins", "at least 2 graded twins"),
        (BUG, "hints =", "# hints =", "hints", "bug-3-forgets: has no hint"),
        (BUG, '"= amount"', '"+= amount  # the same"', "twins", "compiles to the same python code"),
        (BUG, '"= amount"', '"+= amount + 0"', "catch all", "bug-3-forgets (python): passes every check"),
        (TWIN, "0 < amount", "1 < amount", "pass all", "twin-1-other-limits (python) fails"),
        (EXPECTED, "tests = 3", "tests = 2", "expected.toml", "full-marks: tests got 3"),
    ],
)
def test_unsoundness_is_found(course, path, old, new, claim, fault):
    change(course, path, old, new)
    found_claim, faults = first_failure(course)
    assert claim in found_claim
    assert fault in faults


def test_a_starter_must_earn_nothing(course):
    (course / STARTER).write_text((course / "submissions/lab/overdraws/account.py").read_text())
    assert "starter/python: code got 2" in first_failure(course)[1]


def test_a_tests_part_needs_a_graded_bug(course):
    for path in (course / "mutants/lab").glob("bug-*"):
        path.unlink()
    assert "at least one graded bug" in first_failure(course)[1]


def test_checks_may_not_mark_open_behaviour(course):
    change(course, BUG, 'kind = "bug"', 'kind = "latitude"')
    change(course, BUG, "hints =", "# hints =")
    assert "bug-3-forgets (python) fails deposit" in first_failure(course)[1]


def test_a_bug_must_be_alike_in_both_languages(tmp_path):
    write_course(tmp_path)
    change(tmp_path, "mutants/counter/2-forgets.toml", 'replace = "= amount"', 'replace = "-= amount"')
    claim, faults = first_failure(tmp_path, "counter")
    assert "alike" in claim
    assert "2-forgets" in faults


def test_the_exit_status_tells_unsound_from_wrong(course):
    change(course, EXPECTED, "tests = 3", "tests = 2")
    unsound = mutagrade("verify", "--deep", "--course", course)
    assert unsound.returncode == 1
    assert "FAILED" in unsound.stdout
    assert "No mutation score" in unsound.stdout
    change(course, SETTINGS, "points = 5", "pionts = 5")
    wrong = mutagrade("verify", "--course", course)
    assert wrong.returncode == 2
    assert "assignment.toml: part[0].pionts: unknown key. Did you mean points?" in wrong.stderr


@pytest.mark.parametrize(
    ("path", "old", "new", "message"),
    [
        (SETTINGS, "format = 1", "format = 2", ": format: this version"),
        (SETTINGS, 'id = "code"', 'id = "Code"', ": part[0].id: 'Code' may hold only a-z"),
        (
            SETTINGS,
            'kind = "tests"',
            'kind = "test"',
            ": part[1].kind: ",
        ),
        (SETTINGS, "title = ", "title ", ": not valid TOML"),
        (SETTINGS, "points = 5", 'points = "5"', ": part[0].points: "),
        (SETTINGS, "points = 5\n", "", ": part[0].points: this key is required"),
        (SETTINGS, 'id = "tests"', 'id = "code"', ": part[1].id: an earlier part"),
        (SETTINGS, "python.files", "java.files", ": part[0].java: java is not among"),
        (SETTINGS, "points = 5", "points = 5\nceiling = 2", ": part[0].ceiling: "),
        (SETTINGS, "points = 5", "points = 5\nshared_process = true", ": part[0].python.suite: "),
        (BUG, '"+= amount"', '"amount"', ": edit[0].find: must match python/account.py exactly once"),
        (BUG, "python/account.py", "python/acount.py", ": edit[0].file: the reference has no"),
        (BUG, 'kind = "bug"', 'kind = "bugs"', ": kind: "),
        (CHECKS, '@check("code")', '@check("cod")', ": test_deposit: cod is not an implementation part"),
        (CHECKS, '@check("code")\n', "", ": test_deposit: has no @check marker"),
        (CHECKS, "import random", "import randum", ":3: ModuleNotFoundError"),
        (EXPECTED, "[overdraws]", "[overdrawn]", ": overdrawn: there is no such submission"),
        (EXPECTED, "code = 5", "cod = 5", ": full-marks: lab has no part called cod"),
    ],
)
def test_a_mistake_names_its_file_and_key(course, path, old, new, message):
    change(course, path, old, new)
    with pytest.raises(CourseError, match=re.escape(path + message)):
        first_failure(course)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('kind = "open"\nids = ["a"]', "accepted[0].reason: this key is required"),
        ('kind = "open"\nreason = "Why"\nids = ["a", "a"]', "accepted[0].ids: a is listed twice"),
    ],
)
def test_a_mistake_among_the_survivors_is_named(course, table, message):
    write_tree(course, {"mutants/lab.survivors.toml": f"format = 1\n[[accepted]]\n{table}\n"})
    with pytest.raises(CourseError, match=re.escape(f"lab.survivors.toml: {message}")):
        accepted(load_assignment(course, "lab"))
