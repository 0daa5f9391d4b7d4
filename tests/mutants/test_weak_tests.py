"""`verify` hands in a lazy student's tests, and says nothing is ok that it did not try."""

import shutil

import pytest

import counter
from mutagrade.authoring.scaffold import scaffold
from mutagrade.authoring.verify import verify
from mutagrade.course.load import load_assignment
from mutagrade.mutants.languages import rewriter_for
from mutagrade.mutants.weak_tests import weak_test_attempts
from mutagrade.results import Call, Counterexample, Result, Verdict
from support import grader_for, mutagrade, write_tree

THROWS = """
title = "reset throws"
kind = "bug"
hints = ["Reset it."]
[[edit]]
file = "python/counter.py"
find = "pass"
replace = "raise KeyError"
[[edit]]
file = "java/Counter.java"
find = ";;"
replace = "if (total > 0) throw new IllegalStateException();"
"""
SUITES = {
    "suite/test_counter.py": """\
import unittest
from counter import Counter
class CounterTest(unittest.TestCase):
    def test_add(self):
        counter = Counter()
        for amount in (2, 3, -1):
            counter.add(amount)
        self.assertEqual(counter.value(), 5)
        with self.assertRaises(TypeError) as caught:
            counter.add(None)
        self.assertIn("NoneType", str(caught.exception))
    def test_reset(self):
        counter = Counter()
        counter.add(2)
        counter.reset()
        assert counter.value() == 0
""",
    "suite/CounterSuite.java": """\
import static org.junit.Assert.*;
import org.junit.Test;
public class CounterSuite {
    @Test public void add() {
        Counter counter = new Counter();
        for (int amount : new int[] {2, 3, -1}) counter.add(amount);
        assertEquals(5, counter.value());
        Exception caught = assertThrows(ArithmeticException.class,
            () -> counter.add(1 / (counter.value() - 5)));
        assertEquals("/ by zero", caught.getMessage());
    }
    @Test(expected = ArithmeticException.class) public void empty() {
        new Counter().add(1 / new Counter().value());
    }
    @Test public void reset() throws Exception {
        Counter counter = new Counter();
        counter.add(2);
        counter.reset();
        if (counter.value() != 0) fail(); else assert counter.value() == 0;
    }
}
""",
}
SUITE_KEYS = 'shared_process = true\npython.suite = ["suite/test_counter.py"]\n'
SUITE_KEYS += 'java.suite = ["suite/CounterSuite.java"]'


def lazy_proofs(course, name="counter"):
    proofs = verify(grader_for(load_assignment(course, name)))
    return {proof.claim.removeprefix("Tests that "): proof for proof in proofs if "Tests that" in proof.claim}


@pytest.mark.parametrize("judge", ["checks", "suite"])
def test_the_bug_that_a_mere_call_exposes_is_named_and_no_other(tmp_path, judge):
    files = {"mutants/counter/4-throws.toml": THROWS}
    counter.write_course(tmp_path, **({"checks": "", "code_keys": SUITE_KEYS} if judge == "suite" else {}))
    if judge == "suite":
        files |= {f"reference/counter/{path}": text for path, text in SUITES.items()}
    proofs = lazy_proofs(write_tree(tmp_path, files))
    assert [
        fault.partition(" is caught")[0] for fault in proofs.pop("assert nothing earn nothing").faults
    ] == [
        "python: tests: 4-throws",
        "java: tests: 4-throws",
    ]
    assert {claim: [*proof.faults, *proof.notes] for claim, proof in proofs.items()} == {
        "are empty earn nothing": [],
        "toss a coin earn nothing": [],
    }


def test_a_new_assignment_gives_a_lazy_student_nothing(tmp_path):
    scaffold(tmp_path, "lab", "python")
    outcomes = [
        (*proof.faults, *proof.notes, proof.is_vacuous) for proof in lazy_proofs(tmp_path, "lab").values()
    ]
    assert outcomes == [(False,)] * 3


def test_an_example_that_only_reads_a_file_is_not_borrowed(tmp_path):
    def failure(kind, *code):
        example = Counterexample(calls=(Call(id=1, kind=kind, name="x"),), code=code)
        return Result(id=kind, kind="check", name=kind, verdict=Verdict.FAILED, counterexample=example)

    scaffold(tmp_path, "lab", "python")
    assignment = load_assignment(tmp_path, "lab")
    failed = {
        "code/file": failure("read", "Path('saved.txt').read_text()"),
        "code/call": failure("new", "account = Account()", "account.balance()"),
    }
    attempts = weak_test_attempts(
        grader_for(assignment), {bug: {"python": failed} for bug in assignment.mutants}
    )
    assert [attempt.was_tried for attempt in attempts] == [True] * 3


def test_what_was_not_tried_is_not_ok(tmp_path):
    scaffold(tmp_path, "lab", "python")
    for folder in ("submissions", "reference/lab/starter"):
        shutil.rmtree(tmp_path / folder)
    done = mutagrade("verify", "--course", tmp_path)
    assert done.returncode == 0
    assert [
        line.split()[0] for line in done.stdout.splitlines() if "starter" in line or "example" in line
    ] == [
        "--",
        "--",
    ]


@pytest.mark.parametrize(
    "assertion",
    [
        "assert f() == 2, 1 / 0",
        "self.assertAlmostEqual(f(), second=None)",
        "self.assertRaisesRegex(KeyError, 'x', lambda n: f() / n, 0)",
        "with pytest.raises(KeyError) as info: f() / 0\n    text = str(info.value)\n    assert 'x' in text",
        "if f(): self.fail()",
        "if f(): raise AssertionError('no')",
    ],
)
def test_a_python_assertion_leaves_only_its_call(assertion):
    calls = []
    names = {"f": lambda: calls.append("f") or 1}
    exec(rewriter_for("python").without_assertions(f"def test(self):\n    {assertion}\n"), names)
    names["test"](None)
    assert calls == ["f"]
