"""Java's candidates, and what screening makes of candidates in both languages."""

import math
import re

import pytest

from mutagrade.authoring.scaffold import scaffold
from mutagrade.course.load import load_assignment
from mutagrade.errors import CourseError
from mutagrade.mutants.candidates import candidates
from mutagrade.mutants.screening import Screen
from support import grader_for, mutagrade, write_tree


def changed(member):
    source = f"class A {{\n{member}\n}}\n"
    return {each.after for each in candidates("java", "A.java", source)}


@pytest.mark.parametrize(
    ("form", "old", "news"),
    [
        ("boolean b = x {} y;", "<", ["<=", ">="]),
        ("boolean b = x {} y;", "<=", ["<", ">"]),
        ("boolean b = x {} y;", ">", [">=", "<="]),
        ("boolean b = x {} y;", ">=", [">", "<"]),
        ("boolean b = x {} y;", "==", ["!="]),
        ("boolean b = x {} y;", "!=", ["=="]),
        *[("int n = x {} y;", old, [new]) for old, new in zip("+-*/%&|^", "-+/**|&&", strict=True)],
        *[("int n = x {} y;", old, [new]) for old, new in [("<<", ">>"), (">>", "<<"), (">>>", "<<")]],
        ("int n = x {} y;", "+=", ["-=", "="]),
        ("int n = x{};", "++", ["--"]),
        ("int n = {}x;", "--", ["++"]),
        ("int n = {};", "-x", ["x"]),
        ("boolean b = {};", "x && y", ["x || y", "!x && y", "x && !y"]),
        ("int n = {} ? x : y;", "o instanceof A", ["!(o instanceof A)", "false"]),
        ("void f() {{ if (x) {} }}", "g();", ["{ }"]),
        ("boolean f() {{ return {}; }}", "x", ["true", "false"]),
        ("long f() {{ return {}; }}", "x", ["0"]),
        ("Long f() {{ return {}; }}", "x", ["0L"]),
        ("String f() {{ return {}; }}", "x", ['""']),
        ("java.util.Optional<A> f() {{ return {}; }}", "x", ["java.util.Optional.empty()"]),
        ("List<A>[] f() {{ return {}; }}", "x", ["null"]),
        ("int f() {{ return{}; }}", "(x)", [" 0"]),
        ("Object o = s.removeIf(x -> {});", "x.ok()", ["true", "false"]),
        ("Object o = {};", "s.toLowerCase()", ["s.toUpperCase()", "s"]),
        ("long n = {};", "1_999L", ["2000L"]),
        ("double d = {};", ".5f", ["1.5f"]),
        ("char c = {};", "'z'", ["'{'"]),
        ("char c = {};", "'['", ["'X'"]),
        ("String s = /* é < 1 */ {};", '"é < 1"', ['""']),
    ],
)
def test_each_operator(form, old, news):
    found = changed(form.format(old))
    wanted = {form.format(new) for new in news}
    assert found == wanted or (form.startswith("void") and found > wanted)


@pytest.mark.parametrize(
    "member",
    [
        'void f() { throw new Error("a" + (x + 1)); }',
        "@Size(max = 1 + 2) int n;",
        "void f() { assert x > 0; }",
        "static final long serialVersionUID = 1L;",
        "int n = 1 + 2; // pragma: no mutate",
    ],
)
def test_what_is_not_behaviour_is_left_alone(member):
    assert not changed(member)


def test_a_file_that_cannot_be_parsed_is_named():
    with pytest.raises(CourseError, match=r"A\.java: cannot be mutated"):
        changed("int n = ;")


# Each loop ends by itself within seconds, whatever the limits do.
JAVA = """\
public class Steps {
    public static int count(int[] values) {
        long end = System.nanoTime() + 5_000_000_000L; // pragma: no mutate
        int done = 0;
        while (done != values.length) {
            done += Size.STRIDE;
            if (System.nanoTime() > end) break; // pragma: no mutate
        }
        assert done >= 0;
        return done;
    }

    public static int last(int[] values) {
        int index;
        index = values.length - 1;
        return values[index];
    }
}
"""
PYTHON = """\
import time
from size import STRIDE

def count(values):
    end = time.process_time() + 5  # pragma: no mutate
    done = 0
    while done != len(values) and time.process_time() < end:  # pragma: no mutate
        done += STRIDE
    assert done >= 0  # pragma: no mutate
    return done

def last(values):
    index = len(values) - 1
    return values[index]
"""
FILES = {
    "java/Steps.java": JAVA,
    "java/Size.java": "class Size {\n    static final int STRIDE = 1;\n}\n",
    "python/steps.py": PYTHON,
    "python/size.py": "STRIDE = 1\n",
    "suite/java/StepsSuite.java": """\
import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
class StepsSuite {
    @Test void test_count() { assertEquals(3, Steps.count(new int[3])); }
    @Test void test_last() { assertEquals(7, Steps.last(new int[] {5, 7})); }
    @Test void test_only() { assertEquals(5, Steps.last(new int[] {5})); }
}
""",
    "suite/python/test_steps.py": """\
from steps import count, last
def test_count(): assert count([0, 0, 0]) == 3
def test_last(): assert last([5, 7]) == 7
def test_only(): assert last([5]) == 5
""",
}
CHECKS = """\
from mutagrade.checks import check, expect

@check("code")
def test_count(student): expect(student.call("count", [0, 0, 0]), 3)
@check("code")
def test_last(student): expect(student.call("last", [5, 7]), 7)
@check("code", hidden=True)
def test_only(student): expect(student.call("last", [5]), 5)
"""
ASSIGNMENT = """\
format = 1
title = "Steps"
languages = ["java", "python"]
java.libraries = ["junit5"]
limits.seconds = 1
[[part]]
id = "code"
kind = "implementation"
points = 1
python.files = ["steps.py"]
java.files = ["Steps.java"]
"""
BY_SUITE = """\
shared_process = true
python.suite = ["suite/python/test_steps.py"]
java.suite = ["suite/java/StepsSuite.java"]
tests.test_only.hidden = true
"""


@pytest.fixture(scope="module", params=["java checks", "java suite", "python checks", "python suite"])
def screened(request, tmp_path_factory):
    language, judge = request.param.split()
    course = tmp_path_factory.mktemp("course")
    files = {"assignment.toml": ASSIGNMENT + BY_SUITE}
    if judge == "checks":
        files = {"assignment.toml": ASSIGNMENT, "checks.py": CHECKS}
    write_tree(course / "reference/steps", FILES | files)
    assignment = load_assignment(course, "steps")
    return Screen(grader_for(assignment), language), assignment.sources(language)


def judged(screen, pattern):
    (candidate,) = [each for each in screen.candidates() if re.search(pattern, each.after)]
    return screen.judge(candidate, enough=math.inf)


def names(keys):
    return sorted(re.search("count|last|only", key)[0] for key in keys)


def test_every_failure_is_found_with_its_kind(screened):
    screen, _ = screened
    outcome = judged(screen, r"index = .* \+ 1")
    assert names(outcome.failures) == names(outcome.raised) == ["last", "only"]
    assert names(key for key, result in outcome.failures.items() if result.hidden) == ["only"]
    assert outcome.failures.keys() < set(screen.tests)
    outcome = judged(screen, "index = .* - 2")
    assert "last" in names(outcome.failures.keys() - outcome.raised)


def test_a_constant_reaches_other_files_and_a_hang_harms_no_later_version(screened):
    screen, sources = screened
    assert judged(screen, "STRIDE = 2").hangs
    assert judged(screen, "done = 1").survives
    assert screen.run(sources).survives


def test_an_assert_in_the_code_is_not_the_tests_own(screened):
    screen, sources = screened
    outcome = screen.run({path: text.replace("done >= 0", "done < 0") for path, text in sources.items()})
    assert names(outcome.raised) == ["count"]


def test_a_version_may_add_a_file_and_must_compile(screened):
    screen, sources = screened
    path, helper = {
        "java": ("Other.java", "class Other { static int STRIDE = 3; }"),
        "python": ("other.py", "STRIDE = 3"),
    }[screen.language]
    moved = {
        name: text.replace("Size.", "Other.").replace("from size", "from other")
        for name, text in sources.items()
    }
    assert screen.run(moved | {path: helper}).survives
    assert not screen.run(moved).loads


def test_a_java_only_assignment_is_scored(tmp_path):
    scaffold(tmp_path, "lab", "java")
    done = mutagrade("verify", "lab", "--deep", "--course", tmp_path)
    assert done.returncode == 0
    exposed, total = map(
        int, re.search(r"Mutation score: the checks expose (\d+) of (\d+)", done.stdout).groups()
    )
    assert total >= exposed > 10
    refused = mutagrade("verify", "lab", "--language", "java", "--course", tmp_path)
    assert (refused.returncode, "needs --deep" in refused.stderr) == (2, True)


def test_the_suite_and_its_bare_copy_take_turns(tmp_path):
    write_tree(tmp_path / "reference/steps", FILES | {"assignment.toml": ASSIGNMENT + BY_SUITE})
    screen = Screen(grader_for(load_assignment(tmp_path, "steps")), "python")
    wrong, crashing = (
        next(c for c in screen.candidates() if re.search(p, c.after))
        for p in ("index = .* - 2", r"index = .* \+ 1")
    )
    assert [screen.fails_without_assertions(each) for each in (wrong, crashing)] == [False, True]
    assert not screen.judge(wrong, enough=1).survives
