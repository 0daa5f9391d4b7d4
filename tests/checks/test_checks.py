"""What authors of checks rely on, in both languages."""

import json

import jsonschema
import pytest

from counter import assignment, code, mark, program, write_course
from mutagrade.course.model import Disclosure
from mutagrade.intake.read import read_submission, submission_from
from mutagrade.reports import json_format
from mutagrade.reports.disclosure import disclose
from support import ROOT, bundled, grade, mutagrade, write_tree

HEAD = "import pytest\nfrom mutagrade.checks import *\n@check('code')\n"


@pytest.fixture(params=["python", "java"])
def language(request):
    return request.param


def edited(language, old, new):
    return {name: text.replace(old, new) for name, text in code(language).items()}


def test_a_failure_is_shrunk_and_spelt_in_the_students_language(language):
    part = mark(edited(language, "+= amount", "= amount"), "code")
    assert (
        part.results[1].counterexample.code
        == {
            "python": (
                "counter = Counter()",
                "counter.add(1)",
                "counter.add(2)",
                "counter.value()   # expected 3, yours returned 2",
            ),
            "java": (
                "Counter counter = new Counter();",
                "counter.add(1);",
                "counter.add(2);",
                "counter.value();   // expected 3, yours returned 2",
            ),
        }[language]
    )
    assert part.score == 2


def test_the_shrinker_stays_off_open_behaviour():
    """Without the first add, the script would fail only by an amount of 99, which a variant ignores."""
    checks = HEAD + (
        "def test_it(compare):\n    s = Script(); c = s.new('Counter')\n"
        "    c.add(99); c.reset(); c.add(1); c.value(); compare(s)"
    )
    source = edited("python", "return self.total", "return self.total + 1")
    lines = mark(source, "code", checks=checks).results[0].counterexample.code
    assert lines == ("counter = Counter()", "counter.value()   # expected 0, yours returned 1")
    source = edited("python", "return self.total", "return self.total and -1")
    lines = mark(source, "code", checks=checks).results[0].counterexample.code
    assert lines[1:] == ("counter.add(1)", "counter.value()   # expected 1, yours returned -1")


def test_a_missing_method_costs_only_the_checks_that_call_it(language):
    part = mark(edited(language, "reset", "clear"), "code")
    assert [result.verdict for result in part.results] == ["missing", "passed", "passed"]
    assert "no reset" in part.results[0].message


def test_what_a_void_method_returns_is_not_marked():
    assert (
        mark(edited("python", "self.total += amount", "self.total += amount; return True"), "code").score == 3
    )


def test_static_state_does_not_reach_the_next_check():
    assert mark(edited("java", "private int total", "private static int total"), "code").score == 3


def test_an_exception_is_named_with_the_students_line(language):
    throw = {"python": "raise KeyError(7)", "java": 'if (total > 0) throw new IllegalStateException("7");'}
    message = mark(code(language, reset=throw[language]), "code").results[0].message
    assert (
        message
        == {
            "python": "Your code raised KeyError: 7 (counter.py, line 11).",
            "java": "Your code raised IllegalStateException: 7 (Counter.java, line 11).",
        }[language]
    )


def test_values_arrive_as_the_same_plain_data(language):
    top = {
        "python": "import enum\nSuit = enum.Enum('Suit', 'CLUBS')\n"
        "def all_of(items, text): return [tuple(items), {2, 10}, {'k': 0.5}, Suit.CLUBS, None, text]",
        "java": "enum Suit { CLUBS } static Object[] allOf(int[] items, String text) {"
        'return new Object[] {items, Set.of(10, 2), Map.of("k", 0.5), Suit.CLUBS, null, text}; }',
    }
    text = repr('é"\\\n\t😀')
    checks = HEAD + (
        f"def test_it(student):\n    expect(student.call('all_of', [1, -2], {text}),"
        f" [[1, -2], [2, 10], {{'k': 0.5}}, 'CLUBS', None, {text}])"
    )
    assert mark(code(language, top=top[language]), "code", checks=checks).score == 3


@pytest.mark.parametrize(
    "body", ["1 / 0", "pytest.skip()", "compare(Script())", "s = Script(); s.call('absent'); compare(s)"]
)
def test_a_broken_check_is_our_error_and_never_a_zero(body):
    part = mark(code("python"), "code", checks=f"{HEAD}def test_it(compare):\n    {body}")
    assert (part.verdict, part.score) == ("error", None)


def test_a_check_is_skipped_until_what_it_needs_passes():
    checks = (
        f"{HEAD}def test_a(student):\n    if student.new('Counter').value(): pytest.fail('no')\n"
        "@check('code', needs=['test_a'])\ndef test_b(): pass"
    )
    part = mark(edited("python", "return self.total", "return 1"), "code", checks=checks)
    assert [(result.verdict, result.message) for result in part.results] == [
        ("failed", "no"),
        ("skipped", 'Not run until "a" passes.'),
    ]


def test_a_compile_error_points_at_the_students_own_path_and_line(language):
    files = {f"lab 4/{name}": text for name, text in code(language, reset="oops oops oops").items()}
    part = mark(files, "code")
    assert (part.verdict, part.diagnostics[0].file, part.diagnostics[0].line) == (
        "build_error",
        next(iter(files)),
        11,
    )


def test_the_same_seed_gives_the_same_report_and_it_survives_json():
    work = read_submission(ROOT / "submissions/backgammon/wrong-board")
    first, second, other = (grade(bundled("backgammon"), work, seed=seed) for seed in (5, 5, 6))
    assert first == second
    assert first.parts[1].results[:-1] == other.parts[1].results[:-1]
    data = json.loads(json_format.render(first))
    jsonschema.validate(data, json.loads((ROOT / "schemas/report.schema.json").read_text()))
    assert json_format.render(json_format.from_data(data)) == json_format.render(first)


@pytest.mark.parametrize(
    ("level", "shown", "hidden"),
    [
        ("count", ["caught 0"], ["First hint", "forgets", "never_"]),
        ("hints", ["First hint", "never_triggered"], ["Second hint", "forgets"]),
        ("titles", ["First hint", "The mutant 2-forgets"], ["Second hint"]),
    ],
)
def test_disclosure_of_missed_bugs(level, shown, hidden):
    report = grade(
        assignment(), submission_from("s", {"counter_test.py": b"print('CORRECT')"}), parts=("tests",)
    )
    text = json_format.render(disclose(report, Disclosure(bugs=level)))
    assert [word for word in shown + hidden if word in text] == shown


def test_the_exit_status_of_check(tmp_path):
    course = write_course(tmp_path / "course")
    work = write_tree(tmp_path / "work", code("python", reset="return") | program("python"))

    def status(*args):
        return mutagrade("check", "counter", *args, "--course", course).returncode

    assert [status(work), status(work, "--min-score", "83"), status(work, "--min-score", "84")] == [1, 0, 1]
    assert [status(work, "--part", "tests"), status(work, "--part", "test"), status(tmp_path / "none")] == [
        0,
        2,
        2,
    ]
