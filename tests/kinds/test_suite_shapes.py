"""Sound suites keep their marks, whichever of their framework's features they are written with."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from counter import assignment, code, mark
from mutagrade.course.load import load_assignment
from mutagrade.intake.read import submission_from
from support import grade

COURSE = Path(__file__).parents[2]
JUNIT = {
    4: "import org.junit.*; import org.junit.runner.*; import org.junit.runners.*;"
    "import org.junit.experimental.runners.*; import static org.junit.Assert.*;",
    5: "import org.junit.jupiter.api.*; import org.junit.jupiter.params.*;"
    "import org.junit.jupiter.params.provider.*; import static org.junit.jupiter.api.Assertions.*;",
}
# Both give "5 0" on a correct counter, and something else on every bug.
JAVA_SEEN = """
public static String seen() throws Exception {
    Counter c = new Counter(); c.add(2); c.add(3); c.add(-1); int sum = c.value(); c.reset();
    return sum + " " + c.value();
}
"""
PYTHON_SEEN = """
import pytest, sys, unittest
from counter import Counter
def seen():
    c = Counter(); c.add(2); c.add(3); c.add(-1); total = c.value(); c.reset()
    return f"{total} {c.value()}"
"""
CHECK = '() throws Exception { assertEquals("5 0", seen()); }'
IDLE = "@Test public void idle() { }"
CASES = "@RunWith(Parameterized.class)"


def junit(version, body, runner=""):
    head = f"{JUNIT[version]} import java.util.*; {runner}"
    return {"Checks.java": f"{head} public class Checks {{ {JAVA_SEEN} {body} }}"}


def python(body):
    return {"counter_test.py": PYTHON_SEEN + body}


def cases(label, rows):
    return f"""
    @Parameterized.Parameters(name = "{label}") public static Object[] rows() throws Exception {{ {rows} }}
    @Parameterized.Parameter public String got;
    @Test public void same() {{ assertEquals("5 0", got); }}"""


SOUND = {
    "before-class": (junit(4, f"@BeforeClass public static void first{CHECK} {IDLE}"), "Checks"),
    "after-class": (junit(4, f"@AfterClass public static void last{CHECK} {IDLE}"), "Checks"),
    "before-all": (junit(5, f"@BeforeAll static void first{CHECK} {IDLE}"), "Checks"),
    "after-all": (junit(5, f"@AfterAll static void last{CHECK} {IDLE}"), "Checks"),
    "source-4": (
        junit(4, cases("{index}", 'assertEquals("5 0", seen()); return new Object[] {"5 0"};'), CASES),
        "Checks",
    ),
    "source-5": (
        junit(
            5,
            'static int[] rows() throws Exception { assertEquals("5 0", seen()); return new int[] {1}; }'
            '@ParameterizedTest @MethodSource("rows") void each(int row) { }',
        ),
        "Checks.each(int)",
    ),
    "nested-4": (junit(4, f"public static class In {{ @Test public void a{CHECK} }}"), "Checks$In.a"),
    "nested-5": (
        junit(5, f"static class In {{ static class Deep {{ @Test void a{CHECK} }} }}"),
        "Checks$In$Deep.a",
    ),
    "enclosed": (
        junit(4, f"public static class In {{ @Test public void a{CHECK} }}", "@RunWith(Enclosed.class)"),
        "Checks$In.a",
    ),
    "one-label": (junit(4, cases("x", 'return new Object[] {"5 0", seen()};'), CASES), "Checks.same[x] #2"),
    "changing-label": (junit(4, cases("{0}", "return new Object[] {seen()};"), CASES), "Checks.same"),
    "more-dynamic-tests": (
        junit(
            5,
            "@TestFactory java.util.stream.Stream<DynamicTest> all() throws Exception {"
            'return new LinkedHashSet<>(List.of("5 0", seen())).stream()'
            '.map(got -> DynamicTest.dynamicTest(got, () -> assertEquals("5 0", got))); }',
        ),
        "Checks.all",
    ),
    "changing-id": (
        python("@pytest.mark.parametrize('got', [seen()])\ndef test_a(got): assert got == '5 0'"),
        "counter_test.py::test_a",
    ),
    "set-up-class": (
        python(
            "class TestIt(unittest.TestCase):\n    @classmethod\n"
            "    def setUpClass(cls): assert seen() == '5 0'\n    def test_a(self): pass"
        ),
        "counter_test.py::TestIt::test_a",
    ),
    "module-teardown": (
        python("def teardown_module(): assert seen() == '5 0'\ndef test_a(): pass"),
        "counter_test.py::test_a",
    ),
    "verdict-words": (
        python("def test_a(): assert ('CORRECT' if seen() == '5 0' else 'BUG') == 'CORRECT'"),
        "counter_test.py::test_a",
    ),
    **{
        ending: (python(f"def test_a(): assert seen() == '5 0'\n{ending}"), "counter_test.py::test_a")
        for ending in ("unittest.main()", "sys.exit(pytest.main([__file__]))", "input('Press Enter')")
    },
}


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_suite_catches_every_bug(name):
    files, catcher = SOUND[name]
    part = mark(files, "tests")
    assert (part.score, {result.caught_by for result in part.results}) == (3, {catcher})


@pytest.mark.parametrize(
    ("files", "alarm"),
    [
        (junit(4, f"@BeforeClass public static void first() {{ fail(); }} {IDLE}"), "Checks"),
        (junit(5, f"@AfterAll static void last() {{ fail(); }} @Test void a{CHECK}"), "Checks"),
        (junit(4, cases("x", 'return new Object[] {seen(), "wrong"};'), CASES), "Checks.same[x] #2"),
        (
            python("@pytest.mark.parametrize('n', [1, 0])\ndef test_a(n): assert n"),
            "counter_test.py::test_a[0]",
        ),
    ],
)
def test_a_failure_on_a_correct_version_is_one_false_alarm(files, alarm):
    part = mark(files, "tests")
    assert (part.verdict, [result.name for result in part.results]) == ("false_alarm", [alarm])


def test_a_class_that_junit_refuses_to_run_is_no_false_alarm():
    part = mark(
        junit(5, f"@Test void a{CHECK} static class In {{ @BeforeAll void b() {{ }} {IDLE} }}"), "tests"
    )
    assert part.score == 3
    assert "could not be run" in part.warnings[0]


def test_every_fixture_that_pytest_lists_works(tmp_path):
    command = [sys.executable, "-m", "pytest", "--fixtures", "--disable-plugin-autoload"]
    listing = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    names = re.findall(r"^(\w+)(?: \[.*\])? -- ", listing, re.MULTILINE)
    assert {"record_property", "cache", "capfd", "doctest_namespace"} <= set(names)
    body = "".join(f"def test_{name}({name}): pass\n" for name in [*names, "request"])
    body += """
def test_uses(cache, capfd, record_property, record_testsuite_property, subtests):
    cache.set("a/b", 1); record_property("a", 1); record_testsuite_property("a", 1); print("said")
    assert (cache.get("a/b", 0), capfd.readouterr().out) == (1, "said\\n")
    with subtests.test():
        assert seen() == "5 0"
"""
    part = mark(python(body), "tests")
    assert (part.score, part.warnings) == (3, ()), [result.message for result in part.results]


def marked(course, files, part):
    submission = submission_from("s001", {name: text.encode() for name, text in files.items()})
    return grade(course, submission, parts=(part,))


@pytest.mark.parametrize(
    "files",
    [
        code("python", top="def helper(): pass")
        | python("from counter import helper\ndef test_a(): helper()"),
        code("java", top="void helper() { }") | junit(4, "@Test public void a() { new Counter().helper(); }"),
    ],
)
def test_a_test_that_uses_a_helper_of_the_replaced_code_is_told_of_the_swap(files):
    report = marked(assignment(), files, "tests")
    assert report.parts[0].score == 0
    assert [note for note in report.repairs if "in place of yours. Only yours has helper," in note]


def test_a_test_that_keeps_to_the_handout_hears_of_no_swap():
    files = code("python", top="got = 1") | python("def test_a():\n    got = seen()\n    assert got")
    assert marked(assignment(), files, "tests").repairs == ()


GAME = '{"board": ["Z", "Z"], "guesses": [{"guess": ["1", "2"], "score": -1}]}'
PYTHON_LAUNCHES = f"""
import subprocess, sys
def test_game(tmp_path):
    (tmp_path / "game.json").write_text({GAME!r})
    command = [sys.executable, "concentration.py", tmp_path / "game.json"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=20, check=True)
    assert done.stdout.strip() == "The game data is correct"
def test_shell():
    assert b"an error" in subprocess.check_output("python3 -m concentration absent.json", shell=True)
"""
JAVA_LAUNCHES = f"""{JUNIT[5]} import java.nio.file.*;
class GameTest {{
    @Test void game() throws Exception {{
        Files.writeString(Path.of("game.json"), "{GAME.replace('"', "'")}".replace('\\'', '"'));
        int wide = 0;
        switch (wide += 300) {{ case 1: case 2: case 3: fail(); default: }}
        switch (wide) {{ case 1: case 1000: fail(); default: }}
        Process process = new ProcessBuilder("java", "-cp", "out", "Concentration", "game.json").start();
        assertEquals("The game data is correct", new String(process.getInputStream().readAllBytes()).trim());
        assertEquals(0, process.waitFor());
    }}
    @Test void exits() throws Exception {{
        assertEquals(4, Runtime.getRuntime().exec("java GameTest").waitFor());
        assertEquals(4, Runtime.getRuntime().exec(new String[] {{"java", "GameTest"}}).waitFor());
    }}
    static int runs;
    public static void main(String[] args) {{ System.exit(4 + runs++); }}
}}"""


@pytest.mark.parametrize(
    ("language", "tests"),
    [("python", {"test_game.py": PYTHON_LAUNCHES}), ("java", {"src/test/GameTest.java": JAVA_LAUNCHES})],
)
def test_tests_may_run_the_program_as_a_process(language, tests):
    concentration = load_assignment(COURSE, "concentration")
    files = {**concentration.sources(language), **tests}
    assert marked(concentration, files, "own-tests").parts[0].score == 1
    tester = marked(concentration, files, "tester").parts[0]
    assert {result.verdict for result in tester.results} == {"passed", "failed"}


def test_a_program_that_tests_start_has_its_own_input_output_and_status():
    echo = "import sys\nif __name__ == '__main__':\n    print(input(), *sys.argv[1:])\n    sys.exit('sorry')"
    tests = """
import subprocess
def test_pipes():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(["python3", "-u", "counter.py", "b"], text=True, **pipes) as process:
        process.stdin.write("a\\n")
        process.stdin.close()
        assert (process.stdout.readline(), process.stderr.read(), process.wait()) == ("a b\\n", "sorry\\n", 1)
"""
    part = mark(code("python", top=echo) | python(tests), "tests", tests_keys='own_code = "code"')
    assert part.score == 3, part.results
