"""Groups of tests that are all or nothing, and tests that must pass before others count."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mutagrade.course.parts import SuitePart
from mutagrade.grading.scoring import points
from mutagrade.results import Result, Verdict
from till import CODE, STARTER, assignment, code, mark

NAMES = {"python": ("test_0", "test_1", "test_2", "test_till.py"), "java": ("t0", "t1", "t2", "TillTest")}


@pytest.mark.parametrize("language", ["python", "java"])
@pytest.mark.parametrize(
    ("keys", "score", "reason"),
    [
        (
            'tests."{3}".all_or_nothing = true',
            0,
            "{3} is all or nothing, so the 2 tests that you passed in it earn",
        ),
        ('tests.{0}.group = "Fees"\ntests.{1}.group = "Fees"', 2, "Fees is all or nothing, so the 1 test"),
        ('needs = ["{0}"]', 0, "{0} must pass first, so 2 tests that you passed earn nothing yet."),
        ('tests.{2}.needs = ["{0}"]', 2, "{0} must pass first, so 1 test"),
        ('needs = ["{1}"]', 4, ""),
    ],
)
def test_a_failure_costs_the_tests_that_depend_on_it(language, keys, score, reason):
    course = assignment(language, keys.format(*NAMES[language]))
    part = mark(course, code(language, CODE[language].replace("return 3", "return 4")), "code")
    assert (part.score, bool(part.message)) == (score, bool(reason))
    assert part.message.startswith(reason.format(*NAMES[language]))
    # This is what a waiver does.
    assert points(course.part("code"), [replace(result, credit=1) for result in part.results]) == 6
    if language == "python":
        assert [mark(course, code(language, text[language]), "code").score for text in (CODE, STARTER)] == [
            6,
            0,
        ]


def test_a_prerequisite_that_names_no_test_is_a_course_error():
    part = mark(assignment("python", 'needs = ["test_9"]'), code("python"), "code")
    assert (part.verdict, "no test called test_9" in part.message) == (Verdict.ERROR, True)


GROUPS = st.lists(st.sampled_from("abc"), max_size=2).map(tuple)


@given(
    st.lists(st.tuples(st.sampled_from([0, 0.5, 1]), GROUPS, GROUPS), min_size=1, max_size=6),
    st.integers(0, 5),
)
def test_one_more_pass_never_lowers_a_mark(rows, index):
    part = SuitePart(id="code", points=10)
    blank = Result(id="t", kind="test", name="t", verdict=Verdict.FAILED)
    results = [replace(blank, credit=credit, groups=groups, needs=needs) for credit, groups, needs in rows]
    better = [replace(each, credit=1) if place == index else each for place, each in enumerate(results)]
    assert points(part, results) <= points(part, better) <= 10
