"""The pure step from raw reports to final marks, and the sheets that feed it."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mutagrade.classroom.policy.deadlines import read_deadlines, with_extensions
from mutagrade.classroom.policy.lateness import LateRule
from mutagrade.classroom.policy.plan import Candidate, Plan
from mutagrade.classroom.policy.settle import settle
from mutagrade.classroom.policy.student import StudentInputs
from mutagrade.classroom.sheets.decisions import EVERYONE, Decision
from mutagrade.classroom.sheets.marks import read_exam, read_marks
from mutagrade.classroom.sheets.roster import Directory, Student
from mutagrade.errors import CourseError, UsageError
from mutagrade.grading.scoring import scored, stopped
from mutagrade.results import Report, Result, Verdict

PEOPLE = Directory([Student(id="s001", team="red"), Student(id="s002", team="red"), Student(id="003")])
LATE = LateRule(percent_per_day=10, cap_percent=25, window_days=5)
DEADLINES = """
[policy]
time_zone = "Europe/Paris"
deadline = 2030-03-30T17:00:00
part_deadlines = { plan = "2030-03-20 17:00" }
"""


def report(assignment, passed):
    """A report with ten checks, of which the first `passed` pass. None gives an error."""
    code = assignment.part("code")
    results = [
        Result(id=f"test_{n}", kind="check", name=f"Rule {n}", verdict=verdict, credit=verdict == "passed")
        for n, verdict in enumerate(
            [Verdict.PASSED] * (passed or 0) + [Verdict.FAILED] * (10 - (passed or 0))
        )
    ]
    first = stopped(code, Verdict.ERROR, "No JDK") if passed is None else scored(code, results)
    return Report(
        assignment="sums", student="x", parts=(first, stopped(assignment.part("style"), Verdict.PENDING, ""))
    )


def decided(kind, value, part="", key="", student="s001"):
    return Decision(id="1", by="first", student=student, kind=kind, part=part, key=key, value=value)


def standing(assignment, *versions, parts=("code",), decisions=(), **more):
    """Each version is the number of checks passed, and the days late."""
    listed = tuple(
        Candidate(key=f"k{n}", commit=f"c{n}", days_late=days) for n, (_, days) in enumerate(versions)
    )
    reports = {
        version.key: report(assignment, passed) for version, (passed, _) in zip(listed, versions, strict=True)
    }
    plan = Plan(candidates=dict.fromkeys(parts, listed), absent=not versions)
    return settle(
        assignment, StudentInputs(student="s001", parts=parts, plan=plan, **more), decisions, reports
    ).standing


@pytest.fixture
def sums(room):
    return room.configure("")


@pytest.mark.parametrize(("days", "total"), [(0, 8), (1, 7.2), (2, 6.4), (3, 6), (5, 6), (6, 0)])
def test_the_penalty_grows_to_its_cap_and_the_window_closes(sums, days, total):
    assert standing(sums, (8, days), late=LATE).total == total


def test_an_unknown_time_is_flagged_until_a_person_gives_it(sums):
    unknown = standing(sums, (8, None), late=LATE)
    assert unknown.total == 8 and "not known" in unknown.flags[0]
    settled = standing(sums, (8, None), late=LATE, decisions=(decided("late", 2),))
    assert (settled.total, settled.flags) == (6.4, ())


def test_days_late_are_about_a_deadline_not_a_part(sums):
    row = {"late": LATE, "decisions": (decided("late", 1, "style"),)}
    assert standing(sums, (10, None), **row).total == 9
    assert standing(sums, (10, None), own_deadlines=("style",), **row).total == 10


def test_stated_days_reach_a_forged_commit_though_a_newer_one_exists(sums):
    versions = (Candidate(key="forged"), Candidate(key="newest", days_late=None, needs_excuse=True))
    reports = {"forged": report(sums, 10), "newest": report(sums, 5)}
    case = StudentInputs(student="s", parts=("code",), plan=Plan(candidates={"code": versions}), late=LATE)
    assert settle(sums, case, [decided("late", 2)], reports)[1].total == 8


def test_late_work_never_lowers_a_mark(sums):
    @settings(derandomize=True, deadline=None, max_examples=60)
    @given(st.integers(0, 10), st.integers(0, 10), st.integers(1, 5))
    def holds(early, late, days):
        found = standing(sums, (early, 0), (late, days), late=LATE)
        assert found.total == pytest.approx(max(early, late * (1 - min(days / 10, 0.25))))

    holds()


def test_an_error_in_a_version_that_could_win_leaves_no_mark(sums):
    assert standing(sums, (5, 0), (None, 1), late=LATE).total is None
    assert standing(sums, (None, 0), (10, 1), late=LATE).total is None
    assert standing(sums, (10, 0), (None, 1), late=LATE).total == 10


def test_a_manual_part_is_pending_and_then_follows_the_commit_that_counts(sums):
    both = {"parts": ("code", "style"), "late": LATE}
    assert standing(sums, (5, 0), **both).total is None
    marked = (decided("mark", 2, "style"),)
    assert standing(sums, (5, 0), (10, 1), decisions=marked, **both).total == 10.8
    assert standing(sums, (10, 0), (5, 1), decisions=marked, **both).total == 12


def test_overrides(sums):
    assert standing(sums, (None, 1), late=LATE, decisions=(decided("mark", 5, "code"),)).total == 4.5
    assert standing(sums, (None, 1), late=LATE, decisions=(decided("mark", 5),)).total == 5


@pytest.mark.parametrize(("name", "total"), [("test_9", 9), ("rule 9", 9), ("test_0", 8), ("test", 8)])
def test_a_waiver_gives_credit_and_never_takes_any(sums, name, total):
    assert standing(sums, (8, 0), decisions=(decided("waiver", True, key=name),)).total == total


def test_a_waiver_does_not_undo_a_false_alarm(sums):
    raw = report(sums, 8)
    raw = replace(raw, parts=(replace(raw.parts[0], verdict=Verdict.FALSE_ALARM, score=0),))
    plan = Plan(candidates={"code": (Candidate(key="k"),)})
    case = StudentInputs(student="s", parts=("code",), plan=plan)
    assert settle(sums, case, [decided("waiver", True, key="test_9")], {"k": raw})[1].total == 0


def test_handing_in_nothing_is_no_mark_until_a_person_gives_one(sums):
    assert standing(sums, decisions=(decided("mark", 10, "code", student=EVERYONE),)).total is None
    assert standing(sums, decisions=(decided("mark", 0),)).total == 0


def test_bands_and_redemption(room):
    sums = room.configure(
        '[policy]\nbands = [{ name = "Pass", min_percent = 50 }, { name = "Top", needs = ["code"] }]\n'
        "redeemable = { exam_out_of = 100 }"
    )
    assert [standing(sums, (n, 0)).band for n in (4, 5, 10, None)] == ["Below Pass", "Pass", "Top", ""]
    assert [standing(sums, (n, 0), exam_share=0.7).redeemed for n in (4, 9, None)] == [7, 9, None]
    assert standing(sums, exam_share=0.7).redeemed == 7
    notices = []
    exam = read_exam(room.write("exam.csv", "ID;Exam\n3;62,5\ns999;1\n"), sums, PEOPLE, notices.append)
    assert exam == {"003": 0.625} and "row 3: no student or team is called s999" in notices[0]


def test_extensions(room):
    sums = room.configure(DEADLINES)
    usual = read_deadlines(sums, ())
    sheet = room.write(
        "more.csv", "student,part,deadline,days\nred,,,1\ns002,plan,2030-03-25,\n3,,2030-04-02 17:00,\n"
    )
    moved = with_extensions(usual, sheet, sums, PEOPLE, print)
    hours = {
        student.id: [
            round((moved.due(student.id, p).cutoff - usual.due("", p).cutoff) / 3600)
            for p in ("code", "plan")
        ]
        for student in PEOPLE.students
    }
    # The clocks go forward on 31 March, and the deadline stays at five o'clock.
    assert hours == {"s001": [23, 24], "s002": [23, 127], "003": [71, 0]}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("s009,,,1", "no student or team"),
        ("s001,cod,,1", "Did you mean code"),
        ("s001,,2030-03-01,", "before the deadline"),
        ("s001,,04/05/2030,", "day or the month first"),
        ("s001,,2030-04-05,1", "not both"),
        ("003,,,2", "row 2 gives 003 another"),
    ],
)
def test_a_bad_extension_names_its_row(room, line, cause):
    sums = room.configure(DEADLINES)
    sheet = room.write("more.csv", f"student,part,deadline,days\n003,,,1\n{line}\n")
    with pytest.raises(UsageError, match=f"row 3: .*{cause}"):
        with_extensions(read_deadlines(sums, ()), sheet, sums, PEOPLE, print)


def test_an_assignment_can_forbid_extensions_and_must_name_its_zone(room):
    sums = room.configure("[policy]\nextensions = false")
    with pytest.raises(UsageError, match="allows no extensions"):
        with_extensions(
            read_deadlines(sums, ()), room.write("more.csv", "student,days\n003,1\n"), sums, PEOPLE, print
        )
    with pytest.raises(CourseError, match=r"assignment\.toml: policy\.deadline: .* no time zone"):
        read_deadlines(room.configure('[policy]\ndeadline = "2030-03-14 17:00"'), ())


def test_a_students_row_wins_over_the_teams_and_that_over_everyones(room, sums):
    sheet = room.write("marks.csv", "student,part,mark\ns002,style,1\nred,style,2\nALL,style,3\n")
    marks = read_marks([sheet], sums, PEOPLE, sums.parts)
    histories = [(*marks.about(EVERYONE), *marks.about(student.id)) for student in PEOPLE.students]
    given = [standing(sums, (10, 0), parts=("style",), decisions=each).total for each in histories]
    assert given == [2, 1, 3]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("s001,style,3.5,,,", "between 0 and 3"),
        ("s001,total,16,,,", "between 0 and 15"),
        ("s001,style,2,5,3,", "a waiver needs its reason"),
        ("s001,style,2,5,,", "style is out of 3, not 5"),
        ("s009,style,1,,,", "no student or team"),
        (",style,1,,,", "names no student"),
        ("003,style,2,,,", "row 2 gives 003 another"),
        ("*,total,5,,,", "cannot be given to everyone"),
    ],
)
def test_a_bad_decision_names_its_row(room, sums, line, cause):
    sheet = room.write("marks.csv", f"student,part,mark,out of,waive,comment\n003,style,1,3,,\n{line}\n")
    with pytest.raises(UsageError, match=f"row 3: .*{cause}"):
        read_marks([sheet], sums, PEOPLE, sums.parts)
