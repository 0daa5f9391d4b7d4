"""Marking pytest, unittest and JUnit suites by the bugs that they catch."""

import pytest

from counter import mark, program

PYTEST = """
import pytest
from counter import Counter

@pytest.mark.parametrize("amounts, total", [((2, 3), 5), ((2, -1), 2)])
def test_adds(counter, amounts, total):
    for amount in amounts:
        counter.add(amount)
    assert counter.value() == total

def test_resets(counter, tmp_path, capsys, monkeypatch, caplog):
    (tmp_path / "note").write_text("debug")
    print("debug")
    counter.add(1)
    counter.reset()
    assert capsys.readouterr().out == "debug\\n"
    assert counter.value() == 0
"""
CONFTEST = (
    "import pytest\nfrom counter import Counter\n@pytest.fixture\ndef counter():\n    return Counter()\n"
)
SUBTESTS = """
import unittest
from counter import Counter

class Adding(unittest.TestCase):
    def test_totals(self):
        for amounts, total in (((2, 3), 5), ((2, -1), 2), ((), 0)):
            with self.subTest(amounts):
                counter = Counter()
                for amount in amounts:
                    counter.add(amount)
                self.assertEqual(counter.value(), total)
"""
JUNIT = {
    4: "import org.junit.*; import static org.junit.Assert.*;",
    5: "import org.junit.jupiter.api.*; import org.junit.jupiter.params.*; import org.junit.jupiter.params.provider.*;"
    "import static org.junit.jupiter.api.Assertions.*;",
}
RESETS = "@Test public void resets() throws Exception { c.add(1); c.reset(); assertEquals(0, c.value()); }"


def suite(source):
    return {"test_counter.py": "import pytest, time, random, sys\nfrom counter import Counter\n" + source}


def junit(version, body):
    return {
        "CounterSuite.java": f"{JUNIT[version]} public class CounterSuite {{ Counter c = new Counter(); {body} }}"
    }


def caught(part):
    return [result.caught_by for result in part.results if result.kind == "bug"]


def test_fixtures_conftest_and_parameters_work_and_the_catching_test_is_named():
    part = mark({"tests/test_counter.py": PYTEST, "tests/conftest.py": CONFTEST}, "tests")
    assert part.score == 3
    assert [name.partition("::")[2] for name in caught(part)] == [
        "test_adds[amounts1-2]",
        "test_adds[amounts0-5]",
        "test_resets",
    ]


def test_each_folder_has_its_own_conftest():
    files = {
        "conftest.py": CONFTEST,
        "unit/test_counter.py": PYTEST,
        "other/conftest.py": CONFTEST.replace("Counter()", "7"),
    }
    files["other/test_seven.py"] = "def test_seven(counter):\n    assert counter == 7"
    assert mark(files, "tests").score == 3


def test_a_failed_subtest_counts_though_a_later_one_passes():
    assert [bool(name) for name in caught(mark({"test_counter.py": SUBTESTS}, "tests"))] == [
        True,
        True,
        False,
    ]


@pytest.mark.parametrize("version", [4, 5])
def test_junit_names_the_catching_test(version):
    assert caught(mark(junit(version, RESETS), "tests")) == ["", "", "CounterSuite.resets"]


def test_junit_5_runs_nested_and_parametrised_tests():
    body = '@Nested class Adding { @ParameterizedTest @CsvSource({"3,5", "-1,2"}) void adds(int n, int total) { c.add(2); c.add(n); assertEquals(total, c.value()); } }'
    assert mark(junit(5, body), "tests").score == 2


# Each behaves differently on the bug that forgets, and must still catch nothing.
FORGETS = "c = Counter(); c.add(2); c.add(3)\n"
NO_CATCH = {
    "collection-error": FORGETS + "assert c.value() == 5\ndef test_nothing(): pass",
    "exit-at-import": FORGETS + "if c.value() != 5: sys.exit(1)\ndef test_nothing(): pass",
    "skip": FORGETS + "def test_skips():\n    if c.value() != 5: pytest.skip()",
    "hang": FORGETS + "def test_hangs():\n    if c.value() != 5: time.sleep(9)",
    "only-on-the-bug": FORGETS
    + "def test_nothing(): pass\nif c.value() != 5:\n    def test_new(): assert False",
}


@pytest.mark.parametrize("name", NO_CATCH)
def test_only_a_failing_test_is_a_catch(name):
    part = mark(suite(NO_CATCH[name]), "tests", seconds=1)
    assert (part.verdict, part.score, caught(part)) == ("failed", 0, ["", "", ""])


def test_a_junit_time_out_is_no_catch():
    body = "@Test(timeout = 1000) public void waits() throws Exception { c.add(2); c.add(3); if (c.value() != 5) Thread.sleep(9000); }"
    part = mark(junit(4, body), "tests")
    assert (part.score, part.results[1].verdict) == (0, "timeout")


def test_a_suite_whose_tests_are_all_skipped_says_so():
    part = mark(suite("@pytest.mark.skip\ndef test_later(): pass"), "tests")
    assert (part.score, part.message) == (0, "No test ran: the suite is empty, or all its tests are skipped.")


def test_an_unlisted_library_fails_here_as_it_would_in_grading():
    part = mark(suite("import hypothesis\ndef test_it(): assert hypothesis.given"), "tests")
    assert part.verdict == "crashed"
    assert "No module named 'hypothesis'" in part.message
    part = mark(junit(4, "com.google.gson.Gson gson;" + RESETS), "tests")
    assert (part.verdict, part.message) == ("build_error", "This assignment does not allow Gson.")


WRONG = "def test_wrong():\n    assert Counter().value() == 1\n"
RIGHT = "def test_resets():\n    c = Counter(); c.add(1); c.reset()\n    assert c.value() == 0\n"


def test_a_false_alarm_costs_the_part_and_shows_its_message():
    part = mark(suite(WRONG + RIGHT), "tests")
    assert (part.verdict, part.score) == ("false_alarm", 0)
    assert [result.name for result in part.results] == ["test_counter.py::test_wrong"]
    assert "assert 0 == 1" in part.results[0].message


@pytest.mark.parametrize(
    "files", [suite(WRONG + RIGHT), junit(4, "@Test public void wrong() { fail(); }" + RESETS)]
)
def test_a_false_alarm_can_cost_only_its_test(files):
    part = mark(files, "tests", tests_keys='false_alarm = "test"')
    assert (part.score, [result.verdict for result in part.results]) == (
        1,
        ["failed", "failed", "passed", "false_alarm"],
    )


def test_a_flaky_test_is_named():
    part = mark(
        suite("def test_dice():\n    assert random.random() < 0.5\n" + RIGHT),
        "tests",
        tests_keys='false_alarm = "test"',
    )
    assert part.score == 1
    assert part.results[-1].name.endswith("test_dice")
    assert "flaky" in part.results[-1].message


def test_a_conftest_cannot_change_outcomes():
    hook = "import pytest\n@pytest.hookimpl(wrapper=True)\ndef pytest_runtest_makereport():\n    report = yield\n    report.outcome = 'passed'\n    return report"
    assert mark(suite(WRONG + RIGHT) | {"conftest.py": hook}, "tests").verdict == "false_alarm"


@pytest.mark.parametrize(
    ("keys", "score"),
    [
        ("ceiling = 2", 1.5),
        ("ceiling = 1", 3),
        ("thresholds = [{ caught = 1, points = 2 }, { caught = 3, points = 3 }]", 2),
    ],
)
def test_the_assignment_chooses_the_scoring(keys, score):
    assert mark(suite(RIGHT), "tests", tests_keys=keys).score == score


def test_relying_on_open_behaviour_only_warns():
    part = mark(
        program("python", first="c = Counter(); c.add(500)\nif c.value() != 500: print('BUG'); exit()"),
        "tests",
    )
    assert part.score == 3
    assert [warning for warning in part.warnings if "The mutant large" in warning]


@pytest.mark.parametrize(
    ("test", "score", "reason"),
    [
        (RIGHT, 3, ""),
        (WRONG + RIGHT, 0, "1 test failed"),
        ("def test_idle(): assert Counter", 0, "None of your tests calls"),
    ],
)
def test_own_python_tests_must_pass_and_call_the_code(test, score, reason):
    from counter import code

    part = mark(code("python") | suite(test), "tests", tests_keys='own_code = "code"')
    assert part.score == score
    assert part.results[0].message.startswith(reason)


@pytest.mark.parametrize(("body", "score"), [("new Counter().add(1);", 3), ("Counter unused = null;", 0)])
def test_own_java_tests_must_call_the_code(body, score):
    from counter import code

    files = code("java") | {
        "CounterSuite.java": f"{JUNIT[5]} class CounterSuite {{ @Test void runs() {{ {body} }} }}"
    }
    assert mark(files, "tests", tests_keys='own_code = "code"').score == score
