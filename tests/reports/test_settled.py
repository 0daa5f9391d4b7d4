"""What staff have marked or waived is no longer pending, failed or to review."""

from dataclasses import replace

from mutagrade.course.model import Disclosure
from mutagrade.reports import mistakes, page, terminal
from mutagrade.reports.dashboard import insights
from mutagrade.reports.settled import as_settled
from mutagrade.reports.standing import Adjustment, Standing
from mutagrade.results import Verdict
from reports.samples import BROKEN, CODE, ESSAY, TESTS, check, part, report, row

OPEN_WORDS = ("not marked yet", "grader error", "For staff", "A person", "did not build", "unnoticed")
PLAN = part(
    "plan",
    Verdict.PENDING,
    None,
    kind="files",
    message="A person decides.",
    results=(check("Plan.pdf", Verdict.PENDING, message="A person decides."),),
    review=("A person decides.",),
)
UNBUILT = part("port", Verdict.BUILD_ERROR, 0, review=("No check could be run.",))


def given(**marks):
    changes = tuple(Adjustment(kind="manual", target=target, points=mark) for target, mark in marks.items())
    return {"marks": marks, "adjustments": changes}


def still_open(parts, **fields):
    """What the staff's page, the terminal and the dashboard still ask a person to look at."""
    graded, standing = report(*parts), Standing(student="a", **fields)
    text = page.render(graded, standing=standing, staff=True)
    text += terminal.render(as_settled(graded, standing), total=standing.total)
    rows = [row(student, *parts, **fields) for student in "ab"]
    groups = (
        insights.needs_a_person(rows)
        + insights.hardest_bugs(rows)
        + mistakes.ranked([as_settled(graded, standing)])
    )
    return [word for word in OPEN_WORDS if word in text], len(groups), insights.pending_marks(rows)


def test_marked_parts_leave_every_list_and_count():
    parts = (ESSAY, PLAN, BROKEN, UNBUILT, TESTS)
    assert still_open(parts) == (list(OPEN_WORDS), 7, 4)
    assert still_open(parts, total=26, **given(essay=7, plan=0, code=5, port=4, tests=10)) == ([], 0, 0)


def test_confirming_the_automatic_mark_ends_the_review():
    assert still_open([UNBUILT], total=0, **given(port=0)) == (["did not build"], 1, 0)


def test_a_total_settles_the_parts_that_were_open():
    change = Adjustment(kind="override", target="total", points=12)
    assert still_open([ESSAY, PLAN, BROKEN], total=12, adjustments=(change,)) == ([], 0, 0)


def test_a_waived_result_leaves_and_the_others_stay():
    waived = {"waived": (("tests", "secret-id-2"), ("code", "Long runs")), "marks": {"code": 8, "tests": 10}}
    reports = [as_settled(report(CODE, TESTS), Standing(student="a", **waived)), report(CODE, TESTS)]
    assert [one.students for one in mistakes.ranked(reports)] == [[0, 1], [1]]
    standing = Standing(student="a", waived=waived["waived"], marks={"tests": 9})
    html = page.render(report(TESTS), standing=standing, disclosure=Disclosure(bugs="hints"))
    assert "Bug 2" not in html
    assert "Bug 3 (no marks) went unnoticed" in html
    assert still_open([PLAN], total=10, marks={"plan": 10}, waived=(("plan", "Plan.pdf"),)) == ([], 0, 0)


def test_a_disputed_mark_is_pending():
    assert insights.pending_marks([row("a", CODE, marks={"code": None}, total=None)]) == 1


def test_one_cause_in_13_parts_is_one_entry():
    parts = [replace(UNBUILT, id=f"p{n}", message="It does not compile.") for n in range(13)]
    rows = [row(student, *parts) for student in "ab"]
    (review,), (failure,) = insights.needs_a_person(rows), mistakes.ranked([report(*parts)] * 2)
    assert review.details == ("p0, p1 and 11 more parts: No check could be run.",)
    assert (failure.title, failure.about) == ("It does not compile.", "in p0, p1 and 11 more parts")
    html = page.render(report(*parts))
    assert html.count("It does not compile.") == 1
    assert all(f'id="part-{n}"' in html for n in range(1, 14))
