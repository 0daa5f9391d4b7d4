"""Parts that are marked by an instructor's own suite."""

import pytest

from counter import code
from mutagrade.authoring.verify import verify
from mutagrade.course.load import load_assignment
from mutagrade.intake.read import submission_from
from mutagrade.mutants.screening import Screen
from support import grade, grader_for, write_tree

PYTEST = """\
import pytest
from counter import Counter

@pytest.mark.parametrize("resets", [0, 1])
def test_resets(resets):
    counter = Counter()
    for _ in range(resets):
        counter.reset()
    assert counter.value() == 0

def test_sums():
    counter = Counter()
    counter.add(2)
    assert counter.value() == 2

@pytest.mark.skip
def test_unused():
    assert Counter().value() == 1
"""
JUNIT4 = """\
import static org.junit.Assert.*;
import org.junit.*;
public class CounterSuite {
    Counter counter = new Counter();
    @Test public void resetsNever() { assertEquals(0, counter.value()); }
    @Test public void resetsOnce() throws Exception { counter.reset(); assertEquals(0, counter.value()); }
    @Test public void sums() { counter.add(2); assertEquals(2, counter.value()); }
    @Ignore @Test public void unused() { fail(); }
}
"""
JUNIT5 = """\
import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
class CounterSuite {
    Counter counter = new Counter();
    @ParameterizedTest @ValueSource(ints = {1, 0})
    void resets(int times) throws Exception {
        if (times > 0) counter.reset();
        assertEquals(0, counter.value());
    }
    @Nested class Adding { @Test void sums() { counter.add(2); assertEquals(2, counter.value()); } }
    @Disabled @Test void unused() { fail(); }
}
"""
SUITES = {"pytest": ("python", PYTEST), "junit4": ("java", JUNIT4), "junit5": ("java", JUNIT5)}
ASSIGNMENT = """\
format = 1
title = "Counter"
languages = ["{language}"]
{libraries}
limits = {{ seconds = {seconds}, hang_budget = {budget} }}
[[part]]
id = "code"
kind = "implementation"
points = 3
shared_process = true
{language}.files = ["{file}"]
{language}.suite = ["{suite}"]
"""
# What `reset` does in each language. A hang ends by itself, should the limit fail.
FAULTS = {
    "failed": {"python": "self.total = 1\nreturn", "java": "if (++total > 0) return;"},
    "timeout": {"python": "import time\ntime.sleep(20)", "java": "Thread.sleep(20000);"},
    "crashed": {"python": "import os\nos._exit(0)", "java": "System.exit(0);"},
}


def course(folder, framework, *, text=None, budget=15):
    language, usual = SUITES[framework]
    is_java = language == "java"
    suite = "suite/CounterSuite.java" if is_java else "suite/test_counter.py"
    ((file, reference),) = code(language).items()
    settings = ASSIGNMENT.format(
        language=language,
        libraries=f'java.libraries = ["{framework}"]' * is_java,
        seconds={"pytest": 0.7, "junit4": 1.5, "junit5": 2.5}[framework],
        budget=budget,
        file=file,
        suite=suite,
    )
    files = {"assignment.toml": settings, f"{language}/{file}": reference, suite: text or usual}
    write_tree(folder / "reference/counter", files)
    return load_assignment(folder, "counter")


def mark(assignment, files):
    return grade(assignment, submission_from("s001", {k: v.encode() for k, v in files.items()})).parts[0]


@pytest.fixture(scope="module", params=SUITES)
def assignment(request, tmp_path_factory):
    return course(tmp_path_factory.mktemp("course"), request.param)


def test_correct_code_passes_the_tests_that_the_reference_passes(assignment):
    part = mark(assignment, code(*assignment.languages))
    assert (part.score, len(part.results)) == (3, 3)


@pytest.mark.parametrize("verdict", FAULTS)
def test_a_fault_costs_only_the_test_that_met_it(assignment, verdict):
    (language,) = assignment.languages
    part = mark(assignment, code(language, reset=FAULTS[verdict][language]))
    (lost,) = (result for result in part.results if not result.credit)
    assert (part.score, lost.verdict) == (2, verdict)
    assert "resets" in lost.name
    assert lost.message


def test_code_that_does_not_load_gets_the_reason(tmp_path):
    part = mark(course(tmp_path, "pytest"), code("python", top="LIMIT = 1 / 0"))
    assert part.score == 0
    assert "ZeroDivisionError" in part.message


def test_unittest_cases_and_a_conftest_serve(tmp_path):
    cases = """\
import unittest
from counter import Counter

def test_fixture(counter):
    assert counter.value() == 0

class Resets(unittest.TestCase):
    def test_reset(self):
        counter = Counter()
        counter.reset()
        self.assertEqual(counter.value(), 0)
"""
    folder = course(tmp_path, "pytest", text=cases).folder
    conftest = "import pytest, counter as c\n@pytest.fixture\ndef counter():\n    return c.Counter()\n"
    settings = (folder / "assignment.toml").read_text().replace("suite = [", 'suite = ["suite/conftest.py", ')
    write_tree(folder, {"suite/conftest.py": conftest, "assignment.toml": settings})
    part = mark(load_assignment(tmp_path, "counter"), code("python", reset=FAULTS["crashed"]["python"]))
    assert [result.verdict for result in part.results] == ["crashed", "passed"]


def test_a_suite_gets_a_mutation_score(tmp_path):
    screen = Screen(grader_for(course(tmp_path, "pytest")))
    survives = {each.after: screen.judge(each, enough=1).survives for each in screen.candidates()}
    assert not survives["self.total -= amount"]
    assert survives["self.total = amount"]


def test_a_hang_as_the_code_loads_is_told_once(tmp_path):
    part = mark(course(tmp_path, "pytest"), code("python", top=FAULTS["timeout"]["python"]))
    assert (part.score, part.verdict, part.results) == (0, "timeout", ())
    assert "counter.py, line 2" in part.message


def test_a_suite_that_fails_on_the_reference_is_never_a_zero(tmp_path):
    assignment = course(tmp_path, "pytest", text=PYTEST.replace("== 2", "== 3"))
    part = mark(assignment, code("python"))
    assert (part.verdict, part.score) == ("error", None)
    (fault,) = (fault for proof in verify(grader_for(assignment)) for fault in proof.faults)
    assert "suite/test_counter.py: does not pass on the reference" in fault
    assert "test_sums" in fault
