"""What a kit that has no mark for a part still finds out about it."""

import dataclasses
from xml.etree import ElementTree

import pytest

from counter import code, program
from mutagrade.cli.check import exit_status
from mutagrade.cli.kits import open_kit
from mutagrade.course.load import load_assignment
from mutagrade.intake.model import as_submission
from mutagrade.kits.student import pack_student
from support import bundled, grade, grader_for, mutagrade, write_tree

JUNIT = """\
import {annotation}.Test;
import static {assertions}.assertEquals;
public class AddTest {{{{
    @Test public void adds() {{{{
        Counter counter = new Counter();
        counter.add(2);
        assertEquals({{}}, counter.value());
    }}}}
}}}}
"""
SUITES = {
    "pytest": "from counter import Counter\ndef test_adds():\n    counter = Counter()\n"
    "    counter.add(2)\n    assert counter.value() == {}\n",
    "unittest": "import unittest\nfrom counter import Counter\nclass Adding(unittest.TestCase):\n"
    "    def test_adds(self):\n        counter = Counter()\n        counter.add(2)\n"
    "        self.assertEqual(counter.value(), {})\n",
    "junit4": JUNIT.format(annotation="org.junit", assertions="org.junit.Assert"),
    "junit5": JUNIT.format(annotation="org.junit.jupiter.api", assertions="org.junit.jupiter.api.Assertions"),
}
FORMS = [*SUITES, "python-program", "java-program"]


def language_of(form):
    return "java" if form.startswith("j") else "python"


def written(form, expected="2"):
    """Tests that are right only if `expected` is 2."""
    if form in SUITES:
        return {"AddTest.java" if form.startswith("j") else "test_add.py": SUITES[form].format(expected)}
    files = program(language_of(form))
    return {name: text.replace("== 5", f"== 3 + {expected}") for name, text in files.items()}


def tried(kit, files, part="tests"):
    report = grade(kit, as_submission("s001", files), parts=(part,))
    part = report.parts[0]
    assert (part.verdict, part.score, part.final) == ("pending", None, False), part.message
    assert exit_status(report, None) == int(part.fails_unmarked)
    return part


def fault(part):
    assert part.fails_unmarked, part.message
    return part.results[0].verdict, part.results[0].message


def packed_from(course, name, out):
    pack_student(grader_for(load_assignment(course, name)), out)
    return open_kit(out)


@pytest.fixture(scope="module")
def counter(packed):
    return open_kit(packed(False))


@pytest.mark.parametrize("form", FORMS)
def test_sound_tests_pass_and_are_told_what_is_still_to_come(counter, form):
    part = tried(counter, code(language_of(form)) | written(form))
    assert (part.fails_unmarked, part.results) == (False, ())
    for words in ("on your own code", "real mark comes after you hand in", "costs the whole part"):
        assert words in part.message


@pytest.mark.parametrize("form", FORMS)
def test_a_failure_on_the_students_own_code_fails_the_check(counter, form):
    part = tried(counter, code(language_of(form)) | written(form, "3"))
    verdict, message = fault(part)
    assert (verdict, "your own code" in message) == ("failed", True)
    assert ["adds" in result.name for result in part.results[1:]] == ([True] if form in SUITES else [])


@pytest.mark.parametrize("form", ["pytest", "junit5", "python-program", "java-program"])
def test_the_starter_excuses_a_failure_but_not_a_build_error(counter, form):
    starter = counter.tree(f"starter/{language_of(form)}")
    part = tried(counter, starter | written(form))
    assert (part.fails_unmarked, "still the starter's" in part.message) == (False, True)
    part = tried(counter, starter | written(form, "2 +* 2"))
    assert fault(part) == ("build_error", "Your tests do not compile.")
    assert {diagnostic.file for diagnostic in part.diagnostics} == written(form).keys()


@pytest.mark.parametrize("form", ["pytest", "python-program"])
@pytest.mark.parametrize("is_written", [True, False])
def test_a_failed_import_fails_the_check(counter, form, is_written):
    files = {name: f"from countr import x\nx()\n{text}" for name, text in written(form).items()}
    own = code("python") if is_written else counter.tree("starter/python")
    assert "countr" in fault(tried(counter, own | files))[1]


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({}, "Nothing was found"),
        ({"counter_test.py": "# Later.\n"}, "no tests of your own"),
        ({"test_a.py": "import counter, pytest\n@pytest.mark.skip\ndef test_a(): pass\n"}, "No test ran"),
        ({"test_a.py": "import counter\ndef test_a(): assert counter\n"}, "None of your tests calls"),
        (written("pytest") | {"test_b.py": "from counter import X\ndef test_b(): X()\n"}, "could not be run"),
        (program("python", first="print('hello')"), "BUG or CORRECT"),
        (written("pytest") | {"counter.py": "class Counter(:\n"}, "until counter.py compiles"),
    ],
)
def test_other_ways_to_be_broken(counter, files, said):
    assert said in fault(tried(counter, code("python") | files))[1]


def test_a_kit_that_does_not_say_what_it_lacks_tries_nothing(counter):
    earlier = dataclasses.replace(counter, kit=dataclasses.replace(counter.kit, lacking=None))
    assert tried(earlier, code("python")).message == counter.kit.withheld["tests"]


def test_the_exit_status_junit_and_annotations_all_tell(kit):
    write_tree(kit / "python", code("python") | written("pytest", "3"))
    done = mutagrade("check", "--also=junit=junit.xml", cwd=kit, env={"GITHUB_ACTIONS": "true"})
    assert (done.returncode, "1 test failed on your own code" in done.stdout) == (1, True)
    assert "test_add.py%3A%3Atest_adds,file=python/test_add.py::" in done.stderr.split("::error title=")[2]
    suite = ElementTree.parse(kit / "junit.xml").find("testsuite[@name='counter.tests']")
    assert [case.get("name") for case in suite.iterfind("testcase[failure]")][-1].endswith("test_adds")


@pytest.mark.parametrize("has_starter", [True, False])
def test_an_assignment_that_marks_only_tests(make_course, tmp_path, has_starter):
    folder = make_course(checks="", tests_keys='false_alarm = "test"') / "reference/counter"
    head, _, tests = (folder / "assignment.toml").read_text().split("[[part]]")
    (folder / "assignment.toml").write_text(f"{head}[[part]]{tests}")
    for path in [] if has_starter else list(folder.glob("starter/*/*")):
        path.unlink()
    kit = packed_from(folder.parent.parent, "counter", tmp_path / "kit")
    said = "no correct version to run them on" if has_starter else "code that is not in the kit"
    for form in ("pytest", "junit4", "python-program"):
        starter = kit.tree(f"starter/{language_of(form)}")
        part = tried(kit, starter | written(form))
        assert (part.fails_unmarked, said in part.message) == (False, True), part
        assert "costs all that its test would catch" in part.message or form not in SUITES
        assert fault(tried(kit, starter | written(form, "2 +* 2")))[0] == "build_error"
    misspelt = {"test_add.py": "def test_adds():\n    import countr\n    assert countr.Counter()\n"}
    assert "countr" in tried(kit, kit.tree("starter/python") | misspelt).results[1].message


def test_masterminds_solver_is_tried_without_giving_anything_away(tmp_path):
    course = bundled("mastermind")
    kit = packed_from(course.course, "mastermind", tmp_path)
    for answer, said in (("'oops'", "guess returned 'oops'"), ("'BBBB'", "BWRG was never found")):
        part = tried(kit, {"mastermind.py": f"def guess(history):\n    return {answer}\n"}, "solver")
        assert said in fault(part)[1]
    assert fault(tried(kit, {"mastermind.py": "def guess(:\n"}, "solver"))[0] == "build_error"
    for language in course.languages:
        part = tried(kit, course.tree(language), "solver")
        assert [result.verdict for result in part.results] == ["passed"]
    checks = (kit.folder / "checks_solver.py").read_text()
    assert [word for word in ("draw_secrets", "wasted_guess", "get_score") if word in checks] == []
    assert "secrets" not in (kit.folder / "assignment.toml").read_text()
