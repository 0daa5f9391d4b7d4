"""Only the tests of this assignment are run, and one file that cannot be built costs only itself."""

import pytest

from till import CODE, NAME, assignment, code, mark, model, suite

PART = '[[part]]\nid = "coverage"\nkind = "coverage"\npoints = 10\n'
MAIN = {
    "python": {"main.py": "import till\ndef main(): till.fee(1)\n"},
    "java": {"Main.java": "class Main { public static void main(String[] a) { Till.fee(1); } }"},
}
OTHER_LAB = {
    "python": {
        "main.py": "def hours(): return 0\ndef main(): pass\nif __name__ == '__main__': main()\n",
        "till.py": "class Drawer: pass\n",
        "test_clock.py": "import main\ndef test_it(): assert main.hours() == 1\n",
        "test_drawer.py": "import till\ndef test_it(): assert not till.Drawer()\n",
    },
    "java": {
        "Main.java": "class Main { static int hours() { return 0; } public static void main(String[] a) { } }",
        "Clock.java": "class Clock { public static void main(String[] a) { } }",
        "ClockTest.java": "public class ClockTest { @org.junit.Test public void t() { new Clock(); assert Main.hours() == 1; } }",
    },
}
both = pytest.mark.parametrize("language", ["python", "java"])


def under(folder, files):
    return {f"{folder}/{path}": text for path, text in files.items()}


@both
def test_another_labs_tests_are_not_run(language):
    course, other = assignment(language, PART), under("lab2", OTHER_LAB[language])
    part = mark(course, under("lab1", code(language) | model(language) | MAIN[language]) | other, "coverage")
    assert (part.score, part.warnings, part.files) == (10, (), tuple(under("lab1", model(language))))
    assert (
        mark(course, under("lab1", code(language) | MAIN[language]) | other, "coverage").verdict == "missing"
    )


def test_the_assignment_can_name_the_files_that_count():
    work = under("lab1", model("python")) | under("lab2", suite("python", "assert fee(1) == 0", name="Later"))
    part = mark(assignment("python", PART + 'tests_in = ["lab1/tests"]'), work, "coverage")
    assert (part.score, part.files) == (10, ("lab1/tests/test_till.py",))


def test_a_java_file_that_needs_the_students_own_helper_is_left_out_and_named():
    own = {NAME["java"]: CODE["java"].replace("{", "{ static int mine() { return 1; }", 1)}
    extra = suite("java", "assertEquals(1, Till.mine());", name="Extra")
    part = mark(assignment("java", PART), own | model("java") | extra, "coverage")
    assert part.score == 10
    assert part.warnings[0].startswith(
        "tests/ExtraTest.java does not compile with the code that it must test"
    )
    assert mark(assignment("java", PART), own | extra, "coverage").verdict == "build_error"


@both
def test_tests_are_run_from_the_top_of_the_project(language):
    reads = {
        "python": 'assert fee(int(open("ages/child.txt").read())) == 3',
        "java": 'assertTrue(new java.io.File("ages/child.txt").exists()); assertEquals(3, Till.fee(11));',
    }
    work = suite(language, reads[language]) | {"ages/child.txt": "11", "tests/other.txt": ""}
    part = mark(assignment(language, PART), under("lab", work), "coverage")
    assert (part.score, part.warnings) == (4, ())
