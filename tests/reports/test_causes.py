"""Which failures share a cause, which is simplest, and which comes first."""

import re
from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from counter import assignment, code, mark
from mutagrade.course.model import Disclosure
from mutagrade.kinds.registry import kind_of
from mutagrade.reports import causes, terminal
from mutagrade.reports.disclosure import disclose
from mutagrade.results import Call, Counterexample, Diagnostic, Verdict
from reports.samples import BROKEN, ESSAY, TESTS, bug, check, part, report

FAILED = Verdict.FAILED


def wrong(name, *calls, actual=1, kind="method", diff=(), **fields):
    made = tuple(Call(id=number, kind=kind, name=call) for number, call in enumerate(calls))
    example = Counterexample(calls=made, code=tuple(f"{call}()" for call in calls), actual=actual, diff=diff)
    return check(name, FAILED, counterexample=example, **fields)


def in_suite(name, message):
    return replace(check(name, FAILED, message=message), kind="test")


def names(groups):
    return [[f.result.name if f.result else f.part.id for f in group] for group in groups]


def grouping(*results):
    return names(causes.by_cause(report(part("code", FAILED, 0, results=results))))


def first(*parts):
    return names([causes.fix_first(report(*parts))])[0]


def test_one_line_that_raises_is_one_cause_whatever_the_call_and_the_value():
    said = "Your code raised KeyError: {} (stack.py, line {})."
    assert grouping(
        wrong("long", "new", "push", "pop", message=said.format("'a'", 7)),
        wrong("elsewhere", "new", "pop", message=said.format("'a'", 9)),
        wrong("short", "new", "peek", message=said.format("'b'", 7)),
    ) == [["short", "long"], ["elsewhere"]]


def test_a_wrong_value_joins_a_simpler_case_that_uses_nothing_else():
    assert grouping(
        wrong("after a pop", "new", "push", "pop", "size", actual=5),
        wrong("after a push", "new", "push", "size", actual=2),
        wrong("after a clear", "new", "clear", "size", actual=9),
        wrong("another call", "new", "push", "peek", actual=2),
    ) == [["after a push", "after a pop"], ["after a clear"], ["another call"]]


def test_runs_of_a_program_are_alike_by_their_first_wrong_line():
    def run(name, line, expected, actual):
        rows = (f"- {line:3} | {expected}", f"+ {line:3} | {actual}")
        return wrong(name, "main", kind="program", actual=actual, diff=rows)

    assert grouping(
        run("one", 2, "Total: 5", "total: 5"),
        run("empty", 1, "No numbers", "Total: 0"),
        run("two", 12, "Total: 71", "total: 71"),
    ) == [["one", "two"], ["empty"]]


def test_a_suites_assertions_are_alike_but_for_their_values_and_the_first_written_leads():
    said = "AssertionError: assert {} == 7\n + where {} = {}('fig') (test_stock.py, line {})"
    assert grouping(
        in_suite("adds up", said.format(-7, -7, "count", 23)),
        in_suite("boxes", said.format(1, 1, "boxes", 60)),
        in_suite("counted", said.format(5, 5, "count", 18)),
        in_suite("less", "Failed: DID NOT RAISE ValueError (test_stock.py, line 32)"),
        in_suite("nothing", "Failed: DID NOT RAISE ValueError (test_stock.py, line 27)"),
    ) == [["counted", "adds up"], ["boxes"], ["nothing", "less"]]


def test_a_skipped_check_goes_with_what_held_it_up():
    assert grouping(
        check("made", FAILED, message="Wrong."),
        check("pushed", Verdict.SKIPPED, message='Not run until "made" passes.'),
        check("popped", Verdict.SKIPPED, message='Not run until "pushed" passes.'),
        check("hangs", Verdict.TIMEOUT, message="It took too long."),
        check("late", Verdict.SKIPPED, message="The time for hangs is spent."),
    ) == [["made", "pushed", "popped"], ["hangs", "late"]]


def test_the_costliest_cause_comes_first_but_after_code_that_does_not_build():
    results = (wrong("small", "a"), wrong("big", "b", weight=4), check("fine", weight=5))
    partly = part("code", Verdict.PARTIAL, 5, results=results)
    assert first(partly) == ["big"]
    assert first(partly, TESTS) == ["Bug 2"]
    unbuilt = replace(part("extra", Verdict.BUILD_ERROR, 0, message="It does not compile."), max_score=1)
    assert first(partly, TESTS, unbuilt) == ["extra"]


def test_nothing_is_to_be_fixed_that_is_not_the_students_or_that_cost_nothing():
    enough = part("tests", Verdict.PASSED, 10, kind="tests", results=(bug(1, True), bug(2, False, weight=0)))
    withheld = part("held", Verdict.PENDING, None, kind="tests", final=False)
    assert causes.fix_first(report(enough, BROKEN, ESSAY, withheld)) is None
    assert first(part("tie", Verdict.PENDING, None, message="Two files fit.")) == ["tie"]


@pytest.mark.parametrize(("verdict", "name"), [(FAILED, "size"), (Verdict.BUILD_ERROR, "tried")])
def test_in_a_kit_wrong_code_comes_before_tests_that_fail_on_it(verdict, name):
    tried = (check("tried", verdict, weight=0, message="They are broken."),)
    tests = part("tests", Verdict.PENDING, None, kind="tests", final=False, results=tried)
    work = part("code", Verdict.PARTIAL, 9, results=(wrong("size", "size"),))
    assert (first(tests, work), first(tests)) == ([name], ["tried"])
    assert "  x tests  ?/10  not ready" in terminal.render(report(tests, work), brief=True)


@pytest.mark.parametrize("language", ["python", "java"])
def test_an_exception_in_a_scripts_answers_is_told_as_one(language):
    checks = (
        "from mutagrade.checks import Script, check, expect\n"
        "@check('code')\n"
        "def test_reset(student):\n"
        "    script = Script()\n"
        "    script.new('Counter').reset()\n"
        "    expect(student.run(script)[-1], None)\n"
    )
    throws = {"python": "raise KeyError(1)", "java": "if (total == 0) throw new IllegalStateException();"}
    (result,) = mark(code(language, reset=throws[language]), "code", checks=checks).results
    assert re.fullmatch(r"Your code raised \w+.* \(\w+\.\w+, line \d+\)\.", result.message)
    assert "yours raised" in result.counterexample.code[-1]


@pytest.mark.parametrize("setting", ["names", "count"])
def test_what_is_hidden_changes_nothing_that_is_shown(setting):
    def shown(*secrets):
        hidden = [wrong(f"Hidden {n}", call, hidden=True, weight=3) for n, call in enumerate(secrets)]
        graded = report(part("code", FAILED, 0, results=(*hidden, wrong("Visible", "size"))))
        return terminal.render(disclose(graded, Disclosure(hidden_checks=setting)), brief=True)

    assert shown("size", "size") == shown("peek", "pop")
    assert "Fix this first, in code:\n  x Visible\n" in shown("size", "size")


def test_marks_lost_only_to_hidden_checks_are_still_explained():
    lossy = part("code", Verdict.PARTIAL, 5, results=(check("seen"), wrong("unseen", "a", hidden=True)))
    text = terminal.render(disclose(report(lossy), Disclosure(hidden_checks="count")), brief=True)
    assert text.endswith("Fix this first, in code:\n  ~ You passed 0 of 1 hidden check.\n")


def test_a_kits_note_does_not_keep_stopped_parts_apart():
    errors = (Diagnostic(file="Stack.java", line=3, message="';' expected"),)
    unbuilt = part("code", Verdict.BUILD_ERROR, 0, message="It does not compile.", diagnostics=errors)
    kits = (SimpleNamespace(withheld={}, outlines={}, lacking=None, hidden={"code": n}) for n in range(3))
    marked = assignment().part("code")
    parts = [kind_of(marked).mark_in_kit(kit, marked, lambda: unbuilt) for kit in kits]
    assert len({each.message for each in parts}) == 3
    assert [len(group) for group in causes.by_cause(report(*parts))] == [3]


RESULTS = st.builds(
    lambda name, verdict, calls, needs: replace(
        wrong(name, *calls), verdict=verdict, message=f'Not run until "{needs}" passes.' if needs else ""
    ),
    st.sampled_from("abc"),
    st.sampled_from(Verdict),
    st.lists(st.sampled_from("xyz"), max_size=3),
    st.sampled_from(["", *"abc"]),
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.lists(RESULTS, max_size=6), min_size=1, max_size=6))
def test_every_failure_is_in_one_group_and_is_shown_or_counted(lists):
    graded = report(*(part(f"p{n}", FAILED, 0, results=tuple(results)) for n, results in enumerate(lists)))
    failed = [id(r) for results in lists for r in results if r.verdict is not Verdict.PASSED]
    groups = causes.by_cause(graded)
    assert sorted(id(f.result) for group in groups for f in group if f.result) == sorted(failed)
    if any(len(group) > 1 and group[0].result for group in groups):
        assert "Add --all to see" in terminal.render(graded, brief=True)
