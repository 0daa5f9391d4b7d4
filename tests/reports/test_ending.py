"""The brief text report: its length, its ending, and what `--watch` adds."""

import json
import re
from dataclasses import replace

import pytest

from mutagrade.cli.check import exit_status
from mutagrade.reports import json_format, terminal
from mutagrade.reports.terminal.changes import Changes
from mutagrade.results import Counterexample, Diagnostic, Verdict
from reports.samples import BROKEN, ESSAY, HOSTILE, ORDINARY, check, part, report, saying
from support import ROOT, mutagrade

FAILED, PASSED = Verdict.FAILED, Verdict.PASSED
ERRORS = (Diagnostic(file="Stack.java", line=3, message="';' expected"),)
UNBUILT = part("code", Verdict.BUILD_ERROR, 0, message="It does not compile.", diagnostics=ERRORS)


def run(**verdicts):
    results = tuple(check(name, verdict) for name, verdict in verdicts.items())
    return report(part("code", Verdict.PARTIAL, sum(result.credit for result in results), results=results))


def news(*reports):
    changes = Changes()
    return [text for _, text in [changes.since_last(each) for each in reports][-1]]


def test_the_quoridor_starter_fits_in_100_lines_and_counts_the_rest(tmp_path):
    stored = tmp_path / "report.json"
    starter = ROOT / "reference/quoridor/starter/python"
    done = mutagrade("check", "quoridor", str(starter), f"--also=json={stored}", cwd=ROOT)
    graded = json_format.from_data(json.loads(stored.read_text()))
    failed = [r for p in graded.parts for r in p.results if r.verdict is not PASSED]
    assert (done.returncode, done.stdout.count("\n") <= 100) == (1, True)
    assert terminal.render(graded, width=80, brief=True).count("\n") <= 100
    assert "NotImplementedError: move " in done.stdout.partition("Fix this first")[2]
    more = int(re.search(r"Add --all to see (\d+) more", done.stdout)[1])
    assert done.stdout.count("Your code raised") + more == len(failed)
    everything = terminal.render(graded, width=1000)
    assert all(result.name in everything for result in failed)


def test_the_ending_has_the_marks_and_then_the_first_thing_to_fix():
    assert terminal.render(ORDINARY, brief=True).splitlines()[-9:] == [
        "stack  total 11/20",
        "  ~ code   6/10",
        "  ~ tests  5/10",
        "",
        "Fix this first, in tests:",
        "  x Bug 2 went unnoticed. Your tests set it off, but never looked at what changed.",
        "      The bug: Secret title 2",
        "      Hint: First hint",
        "      Hint: Second hint",
    ]


@pytest.mark.parametrize("brief", [True, False])
def test_a_compile_error_is_printed_once_and_every_part_has_its_mark(brief):
    parts = [replace(UNBUILT, id=f"part-{n}", warnings=("Mind this.",)) for n in range(13)]
    text = terminal.render(report(*parts), width=80, brief=brief)
    assert (text.count("';' expected"), text.count("Mind this.")) == (1, 1)
    assert len(re.findall(r"x part-\d+ +0/10", text)) == 13


def test_causes_that_do_not_fit_are_counted_but_a_fault_of_ours_is_always_shown():
    results = tuple(check(f"Rule {n}", FAILED, message=f"Reason {n}.") for n in range(200))
    text = terminal.render(report(part("many", FAILED, 0, results=results), BROKEN), brief=True)
    assert f"Add --all to see {200 - text.count('Reason ')} more failures, in many." in text
    assert text.count("\n") < 100
    assert "No JDK was found." in text


def test_among_many_parts_a_star_shows_which_marks_are_not_final():
    parts = [part(f"p{n}", PASSED, 10, final=n != 3) for n in range(5)]
    text = terminal.render(report(*parts), brief=True)
    assert re.findall(r"(p\d)  10/10\*", text) == ["p3"]
    assert "A mark with * is not final" in text


def test_extra_credit_is_named_comes_last_and_is_not_needed_to_succeed():
    extra = replace(UNBUILT, id="bonus", extra_credit=True)
    flawed = report(extra, part("code", Verdict.PARTIAL, 9, results=(check("size", FAILED),)))
    text = terminal.render(flawed, brief=True)
    assert all(said in text for said in ("total 9/10", "Extra credit: bonus.", "Fix this first, in code:"))
    assert exit_status(report(extra, part("code", PASSED, 10)), None) == 0
    made_up = report(part("bonus", PASSED, 10, extra_credit=True), flawed.parts[1])
    assert (exit_status(made_up, None), exit_status(made_up, 100)) == (1, 0)
    assert "with 10 points not marked" in terminal.render(
        report(replace(ESSAY, extra_credit=True), flawed.parts[1])
    )


def test_a_long_reason_is_cut_so_that_the_ending_stays_on_the_screen():
    code = (
        *(f"stack.push({n})" for n in range(40)),
        f"stack.pop()  # expected {'9' * 300}, yours returned 1",
    )
    failure = check("Long", FAILED, counterexample=Counterexample(calls=(), code=code))
    graded = report(
        part("code", FAILED, 0, results=(failure,)), *(part(f"p{n}", PASSED, 10) for n in range(12))
    )
    text = terminal.render(graded, width=80, brief=True, rows=22, news=[(PASSED, "Fixed: Short")])
    ending = text[text.index("stack  total") :]
    assert sum(max(1, -(-len(line) // 80)) for line in ending.splitlines()) <= 22
    assert all(kept in ending for kept in ("Fixed: Short", "stack.push(0)", "yours returned 1", "Cut to fit"))


def test_a_students_text_stays_text_in_the_ending():
    text = terminal.render(saying(HOSTILE), brief=True, rows=10, news=[(PASSED, HOSTILE)])
    assert not re.search(r"[\x00-\x08\x0b-\x1f\u202e]|##\[|^\s*::", text, re.MULTILINE)


def test_the_news_is_what_was_fixed_what_broke_and_the_marks():
    before = run(a=FAILED, b=FAILED, c=PASSED, d=FAILED)
    assert news(before) == []
    assert news(before, before) == ["No mark has changed, and nothing is fixed or newly broken."]
    assert news(before, run(a=PASSED, b=PASSED, c=FAILED, d=FAILED)) == [
        "Marks: from 1 to 2 (code +1)",
        "Fixed: a, and 1 more",
        "Newly broken: c",
    ]


def test_a_typing_slip_neither_fixes_nor_breaks_a_check():
    before, slip = run(a=FAILED, b=PASSED, c=FAILED), report(UNBUILT)
    assert news(before, slip) == ["Marks: from 1 to 0 (code -1)", "Newly stopped: code (did not build)"]
    after = run(a=PASSED, b=PASSED, c=FAILED)
    assert news(before, slip, after) == ["Marks: from 0 to 2 (code +2)", "Can be run now: code", "Fixed: a"]


def test_a_false_alarm_is_news_when_it_comes_and_when_it_goes():
    alarm = replace(check("test_pop", Verdict.FALSE_ALARM, weight=0), kind="test")
    quiet, noisy = run(a=PASSED), report(part("code", Verdict.FALSE_ALARM, 0, results=(alarm,)))
    assert news(quiet, noisy)[1:] == ["Newly broken: test_pop"]
    assert news(noisy, quiet)[1:] == ["Fixed: test_pop"]
