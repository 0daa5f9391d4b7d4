"""Kits of whole projects: with the visible tests where that is asked for, and otherwise with none."""

import pytest

from java_project import JUNIT5, MAIN, TEST, JavaProject
from mutagrade.cli.kits import open_kit
from mutagrade.course.load import read_tree
from mutagrade.intake.read import read_submission
from mutagrade.kits.student import pack_student
from mutagrade.kits.suites import with_suites_offered
from python_project import PythonProject
from support import grade, grader_for, write_tree

RIGHT = """class Till:
    def __init__(self, start): self.total = start
    def add(self, amount, times=1):
        self.total += amount * times
        return self.total
def unused_helper(): pass
"""
SUITE = """import glob
from lab import Till
def test_adds():
    for path in glob.glob("tests/early/*"):
        assert Till(1).add(int(open(path).read()), times=2) == 5
def test_secret():
    assert Till(0).add(int(open("tests/late.txt").read())) == 987001
"""
TILL = "package shop; public class Till { public Till(int start) { } %s }"
JAVA_FILE = f"{MAIN}/shop/Till.java"


def python_project():
    data = {
        "tests/early/a.txt": "2",
        "tests/late.txt": "987001",
        "pytest.ini": "[pytest]\n",
        ".env": "KEY=987001",
    }
    files = {"lab.py": RIGHT, "tests/test_lab.py": SUITE} | data
    return PythonProject(files, "tests.test_secret.hidden = true", starter={"lab.py": "class Till: ...\n"})


def java_project():
    suite = f"""package shop; {JUNIT5} class TillTest {{
        @Test void adds() {{ assertEquals(4, new Till(1).twice(2)); }}
        @Test void secret() {{ assertEquals(1974002, new Till(1).twice(987001)); }} }}"""
    files = {
        JAVA_FILE: TILL % "public int twice(int x) { return 2 * x; }",
        f"{TEST}/shop/TillTest.java": suite,
    }
    starter = {JAVA_FILE: TILL % "", "pom.xml": "<project/>"}
    return JavaProject(files, 'libraries = ["junit5"]', "tests.secret.hidden = true", starter)


def packed(assignment, folder):
    lines = pack_student(grader_for(assignment), folder)
    files = {path: data for path, data in read_tree(folder).items() if not path.endswith(".whl")}
    assert not [path for path, data in files.items() if b"987001" in data or b"unused_helper" in data]
    return lines[0], files


def checked(folder, files):
    write_tree(folder, files)
    return grade(open_kit(folder), read_submission(folder, name="s001")).parts[0]


def faults(part):
    return {result.name: result.message for result in part.results if not result.credit}


def test_a_python_kit_with_no_tests_tries_the_build_the_names_and_the_students_tests(tmp_path):
    line, files = packed(python_project().assignment, tmp_path)
    assert "add --with-tests" in line
    assert not [path for path, data in files.items() if b"test_adds" in data]
    assert faults(checked(tmp_path, {})) == {
        "Your code has Till.add(amount, times)": "The class Till has no add."
    }
    assert checked(tmp_path, {"lab.py": "class Till(:"}).diagnostics[0].line == 1
    assert faults(checked(tmp_path, {"lab.py": RIGHT.replace("times", "count")})) == {
        "Your code has Till.add(amount, times)": "The tests call Till.add(..., times=...), and yours "
        "cannot be called so (lab.py, line 3)."
    }
    part = checked(tmp_path, {"lab.py": RIGHT})
    assert (part.score, part.fails_unmarked, faults(part)) == (None, False, {})
    own = "from lab import Till\ndef test_mine():\n    assert Till(1).add(1) == 3\n"
    assert list(faults(checked(tmp_path, {"test_mine.py": own}))) == ["Your own test test_mine.py::test_mine"]


def test_a_java_kit_with_no_tests_tries_the_signatures(tmp_path):
    packed(java_project().assignment, tmp_path)
    assert faults(checked(tmp_path, {JAVA_FILE: TILL % "static long twice(int x) { return 0; }"})) == {
        "Your code has int Till.twice(int)": "Yours is static long Till.twice(int)."
    }
    assert not checked(tmp_path, {JAVA_FILE: TILL % "int twice(int x) { return 0; }"}).fails_unmarked


@pytest.mark.parametrize(
    ("project", "test", "work"),
    [
        (python_project, "tests/test_lab.py", {"lab.py": RIGHT}),
        (
            java_project,
            f"{TEST}/shop/TillTest.java",
            {JAVA_FILE: TILL % "int twice(int x) { return x + x; }"},
        ),
    ],
    ids=["python", "java"],
)
def test_the_visible_tests_go_in_when_asked_for(tmp_path, project, test, work):
    line, files = packed(with_suites_offered(project().assignment), tmp_path)
    assert "1 visible test here and 1 hidden" in line
    assert b"adds" in files[test]
    assert checked(tmp_path, {}).score == 0
    assert checked(tmp_path, work).score == 10
