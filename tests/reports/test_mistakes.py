"""What to teach again: the class's mistakes, by cause."""

from dataclasses import replace

import pytest

from mutagrade.reports import mistakes
from mutagrade.reports.mistakes.excerpts import excerpt
from mutagrade.results import Call, Verdict
from reports.samples import BROKEN, ESSAY, EXAMPLE, TESTS, check, part, report


def wrong(name, actual=1, **example):
    return check(name, Verdict.FAILED, counterexample=replace(EXAMPLE, actual=actual, **example))


def failed_test(name, message):
    return replace(check(name, Verdict.FAILED, message=message), kind="test")


def work(*results, part_id="code"):
    return part(part_id, Verdict.PARTIAL, 1, results=results, files=("stack.py",))


def ranking(*reports, known=None):
    return [(one.title, one.students, one.unwritten) for one in mistakes.ranked(reports, known)]


def test_one_cause_counts_once_across_checks_and_parts():
    many = report(work(*(wrong(f"Rule {n}") for n in range(37))), work(wrong("Other"), part_id="more"))
    crashes = [
        report(work(failed_test(f"t{n}", f"IndexError: list index out of range (stack.py, line {n})")))
        for n in (3, 9)
    ]
    assert ranking(many, *crashes, None, report(BROKEN, ESSAY, TESTS)) == [
        ("IndexError: list index out of range", [1, 2], False),
        ("Rule 0", [0], False),
    ]


def test_what_is_not_written_is_kept_apart_and_said_once():
    def missing(beside):
        said = "Nothing was found for {}. It needs game.py. The nearest match is {}."
        return report(
            *(part(f"p{n}", Verdict.MISSING, 0, message=said.format(f"p{n}", beside)) for n in range(13))
        )

    absent = [
        failed_test(f"t{n}", f"NameError: name 'pop' is not defined (test_a.py, line {n})") for n in (1, 2)
    ]
    typo = failed_test("t1", "NameError: name 'pop' is not defined (stack.py, line 4)")
    assert ranking(missing("a.py"), missing("b.py"), report(work(*absent)), report(work(typo))) == [
        ("Nothing was found. It needs game.py.", [0, 1], True),
        ("pop", [2], True),
        ("NameError: name 'pop' is not defined", [3], False),
    ]


def test_the_same_answer_is_said_only_where_it_is():
    one, other = report(work(wrong("Empty"))), report(work(wrong("Empty", None)))
    longer = report(work(wrong("Empty", calls=EXAMPLE.calls * 2, code=EXAMPLE.code * 2)))
    same, different = mistakes.ranked([one, other, one])
    assert (list(same.remarks), list(different.remarks)) == (["All gave the same answer."], [])
    (alike,) = mistakes.ranked([longer, one])
    assert "same answer" not in "".join(alike.remarks)
    assert alike.sample == 1


def test_a_group_has_a_bugs_title_only_if_it_behaves_just_as_the_bug_does():
    bug = report(work(wrong("Empty"), wrong("Full", 7)))
    known = mistakes.Known({"Counts from one": mistakes.behaviour(bug), "Unnoticed": {}}, {})
    partly = report(work(wrong("Empty")))
    assert ranking(bug, bug, known=known) == [("Counts from one", [0, 1], False)]
    (mixed,) = mistakes.ranked([bug, partly], known)
    assert mixed.title == "Empty"
    assert "1 of them behaves just as this bug does: Counts from one" in mixed.remarks


def test_a_tests_failure_is_shown_with_its_statement():
    failed = report(work(failed_test("test_pop", "AssertionError: 1 != 2 (test_a.py, line 2)")))
    known = mistakes.Known({}, {"suite/test_a.py": "def test_pop():\n  same(pop([2]),\n    2)\n  more()\n"})
    (found,) = mistakes.ranked([failed], known)
    assert (found.title, found.test) == ("test_pop: 1 != 2", "same(pop([2]),\n2)")


@pytest.mark.parametrize(
    ("code", "lines"),
    [
        ("def push(x):\n    return pop_all(x)\ndef pop_all(x):\n    a\n\n    b\n\nc\n", (3, 4)),
        (
            "class A {\n  int push() {\n    return popAll(\n1);\n  }\n  int popAll()\n  {\n    a;\n  }\n}",
            (6, 4),
        ),
    ],
)
def test_the_code_shown_is_the_function_that_failed(code, lines):
    called = wrong("Empty", calls=(Call(id=0, kind="method", name="pop_all"),))
    raised = failed_test("t", f"TypeError: no (stack.py, line {lines[0] + 1})")
    for result in (called, raised, failed_test("test_pop_all_twice", "1 != 2")):
        (mistake,) = mistakes.ranked([report(work(result))])
        found = excerpt(mistake.failure, {"stack.py": code})
        assert (found.start, len(found.lines)) == lines


@pytest.mark.parametrize(
    ("code", "title"),
    [
        ('def pop(x):\n    """Take one."""\n    return  # later\n\ndef push():\n    a()', "pop"),
        ("class A {\n  int pop() {\n    // TODO\n    return 0;\n  }\n}", "pop"),
        ("def pop(x):\n    x.pop()\n    return", "test_pop: None != 2"),
        ("def pop(x): x.pop()\n", "test_pop: None != 2"),
    ],
)
def test_a_stub_is_not_written_and_a_forgotten_return_is_wrong(code, title):
    failed = report(work(failed_test("a.py::test_pop", "AssertionError: None != 2 (test_a.py, line 2)")))
    (found,) = mistakes.ranked([failed], None, lambda student: {"stack.py": code})
    assert (found.title, found.unwritten) == (title, title == "pop")
