"""An instructor's ordinary slips move no mark, and lose no file."""

import json
import shutil
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from mutagrade.classroom.handins.collect import Sighting, write_list
from mutagrade.classroom.output.folder import RunFolder
from mutagrade.classroom.policy.deadlines import read_deadlines, with_extensions
from mutagrade.classroom.policy.plan import Candidate, Plan
from mutagrade.classroom.policy.settle import settle
from mutagrade.classroom.policy.student import StudentInputs
from mutagrade.classroom.publishing.publish import publish
from mutagrade.classroom.sheets.decisions import Decision
from mutagrade.classroom.sheets.marks import read_marks
from mutagrade.classroom.sheets.roster import Directory, Student
from mutagrade.classroom.stored_run import resettle
from mutagrade.errors import UsageError
from mutagrade.grading.scoring import scored
from mutagrade.results import Alternative, Report, Result, Verdict
from support import mutagrade, write_tree

PEOPLE = Directory([Student(id="s1"), Student(id="s2")])
CANVAS = "Student,ID,SIS Login ID,Section,Sums (7)\nPoints Possible,,,,10\nOne,101,s1,A,\nTwo,102,s2,A,\n"
TIMED = "id,submitted\ns1,3/16/30 10:00\ns2,3/4/30 10:00\n"
DEADLINE = "2030-03-14 17:00 UTC"
LATE = {"deadlines": (DEADLINE,), "late": "percent_per_day=10"}


def notes(room, student):
    return room.rows()[student]["notes"]


def test_the_folder_remembers_every_option_until_it_is_named(room):
    room.hand_in(s1=room.right, s2=room.no_negate)
    sheets = {
        "roster": TIMED,
        "gradebook": CANVAS,
        "policy": '[policy]\nbands = [{ name = "P", min_percent = 70 }]',
    }
    room.run(room.work, **LATE, **{name: room.write(name, text) for name, text in sheets.items()})
    before = room.rows()
    assert room.scores() == {"s1": "8", "s2": "6"} and before["s1"]["band"] == "P"

    said = mutagrade("grade", "sums", "--out=out", cwd=room.top).stderr
    assert room.rows() == before
    assert (
        f"Using what out remembers: --roster roster --gradebook gradebook --deadline '{DEADLINE}' "
        "--policy policy --late percent_per_day=10"
    ) in said

    room.run(late="percent_per_day=20", deadlines=("plan=2030-01-01 UTC",))
    assert room.scores()["s1"] == "6" and "One,101,s1,A,6" in (room.out / "canvas-upload.csv").read_text()
    (room.top / "policy").unlink()
    with pytest.raises(UsageError, match=r"remembers --policy .* add --clear policy"):
        room.run()
    room.run(clear=("policy", "late", "gradebook"))
    assert room.scores()["s1"] == "10" and not list(room.out.glob("canvas*"))


def test_a_folder_that_moves_with_its_inputs_finds_them(room, tmp_path_factory):
    room.hand_in(s1=room.right)
    room.run(room.work, roster=room.write("class.csv", TIMED), **LATE)
    moved = room.top.rename(tmp_path_factory.mktemp("moved") / "here")
    assert mutagrade("grade", "sums", "--out", moved / "out").returncode == 0
    assert "s1,,,10,8," in (moved / "out/grades.csv").read_text()


@pytest.mark.parametrize("roster", ["", "id\ns1\ns2\ns3\n"], ids=["no roster", "roster"])
def test_latecomers_take_nothing_from_the_others_and_work_is_removed_only_by_name(room, roster):
    room.hand_in(s1=room.right, s2=room.no_double)
    room.run(room.work, **({"roster": room.write("class.csv", roster)} if roster else {}))
    late = write_tree(room.top / "late", {"s2/sums.py": room.no_negate, "s3/sums.py": room.right})
    assert "Graded 2, unchanged 1." in room.run(late)
    everybody = {"s1": "10", "s2": "6", "s3": "10"}
    assert room.scores() == everybody
    shutil.rmtree(room.work)
    assert "The work of s1 is no longer among the submissions" in room.run()
    assert room.scores() == everybody and (room.out / "pages/s1.html").exists()

    room.write("out/marks.csv", "student,part,mark\ns1,code,9\n")
    room.run(late)
    assert room.scores()["s1"] == "9"
    with pytest.raises(UsageError, match="s3 still has work in"):
        room.run(remove=("s3",))
    room.run(remove=("s1",))
    assert room.scores().get("s1", "") == ""


def test_kept_work_follows_a_new_extension(room):
    room.hand_in(s1=room.right, s2=room.right)
    room.run(room.work, roster=room.write("class.csv", TIMED), **LATE)
    shutil.rmtree(room.work / "s1")
    room.run(extensions=room.write("more.csv", "student,days\ns1,1\n"))
    assert room.scores()["s1"] == "9"
    room.run(room.work, replace_all=True)
    assert room.rows()["s1"]["status"] == "no submission"


def test_a_mark_in_the_sheet_waits_when_work_comes_in_or_changes(room):
    room.hand_in(s1=room.no_negate)
    room.run(room.work, roster=room.write("class.csv", "id\ns1\ns2\n"))
    sheet = "student,part,mark,comment\ns1,code,7,{}\ns2,total,0,\n"
    room.write("out/marks.csv", sheet.format(""))
    room.hand_in(s2=room.right)
    # Running a student's code leaves this behind, and changes none of their work.
    room.write("work/s1/__pycache__/sums.pyc", "x")
    for _ in range(2):
        assert "s2: Work has come in since marks.csv gave 0 for the total" in room.run()
        assert room.scores() == {"s1": "7", "s2": ""}
    room.hand_in(s1=room.no_double)
    room.run()
    resettle(room.out, print)
    assert room.scores()["s1"] == "" and "The work has changed since marks.csv gave 7" in notes(room, "s1")
    room.write("out/marks.csv", sheet.format("Looked again").replace("s2,total,0,\n", ""))
    room.run()
    assert room.scores() == {"s1": "7", "s2": "10"}


@pytest.mark.parametrize(
    "name", ["grades.csv", "index.html", "similarity.csv", "pages/s1.html", "canvas.csv"]
)
def test_a_file_that_we_did_not_write_is_never_replaced(room, name):
    room.hand_in(s1=room.right)
    own = room.write(f"out/{name}", CANVAS.replace("101", "s1"))
    with pytest.raises(UsageError, match=f"{name}: is not ours"):
        room.run(room.work, roster=own)
    assert own.read_text() == CANVAS.replace("101", "s1")


def test_nor_is_one_of_ours_that_was_edited(room):
    room.hand_in(s1=room.right)
    room.run(room.work)
    edited = room.write("out/grades.csv", "student,score\ns1,3\n")
    for again in (room.run, lambda: resettle(room.out, print)):
        with pytest.raises(UsageError, match=r"has been changed since.*marks\.csv"):
            again()
    assert edited.read_text() == "student,score\ns1,3\n"
    edited.unlink()
    room.run()
    assert room.scores() == {"s1": "10"}


def read(room, text, *parts):
    sums = room.configure("")
    sheet = read_marks([room.write("marks.csv", text)], sums, PEOPLE, sums.choose_parts(parts))
    return [(one.kind, one.part, one.key, one.value) for one in sheet.about("s1")]


@pytest.mark.parametrize(
    ("heading", "cell", "decision"),
    [
        ("Marks", "2", ("mark", "style", "", 2)),
        ("Mark (/3)", "2", ("mark", "style", "", 2)),
        ("score out of 3", "2", ("mark", "style", "", 2)),
        ("late days", "2", ("late", "style", "", 2)),
        ("Waiver", "test_x", ("waiver", "style", "test_x", True)),
    ],
)
def test_a_column_is_read_under_its_usual_names(room, heading, cell, decision):
    assert read(room, f"student,part,{heading},comment,notes to self\ns1,style,{cell},Why,Mine\n") == [
        decision
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("student,part,Mark (/5)\ns1,style,2\n", r"headed 'Mark \(/5\)', but style is out of 3"),
        ("student,part,mark,Marks\ns1,style,,2\n", "the column 'Marks' is not read"),
        ("student,part,mark,bonus\ns1,style,1,2\n", "the column 'bonus' is not read"),
        ("student,mark,style\ns1,,2\n", "the column 'style' is not read"),
        ("student,part,mark\ns1,,2\n", "row 2: part: say what the mark is for: code, style or total"),
    ],
)
def test_or_else_it_is_refused_by_name(room, text, cause):
    with pytest.raises(UsageError, match=cause):
        read(room, text, "code", "style")


def test_a_column_that_holds_no_marks_only_gets_a_notice(room):
    sums, sheet = room.configure(""), room.write("marks.csv", "student,part,mark,Remarks\ns1,code,2,Mine\n")
    found = read_marks([sheet], sums, PEOPLE, sums.parts)
    assert found.about("s1")[0].reason == "" and "the column 'Remarks' is not read" in found.notices[0]


def test_with_one_part_a_mark_needs_none(room):
    assert read(room, "student,mark\ns1,2\n") == [("mark", "", "", 2)]


def extended(room, text):
    sums, notices = room.configure(""), []
    usual = read_deadlines(sums, ("2026-03-01 UTC",))
    found = with_extensions(usual, room.write("more.csv", text), sums, PEOPLE, notices.append)
    return {student: f"{parts['code']:%m-%d %H:%M}" for student, parts in found.extended.items()}, notices


def test_one_sheet_of_extensions_serves_a_term(room):
    found, notices = extended(room, "student,assignment,days\ns1,Sums,1\ns1,lab2,5\ns2,lab2,2\ngone,lab2,1\n")
    assert found == {"s1": "03-02 23:59"} and "the rows for lab2 do not apply" in notices[0]


@pytest.mark.parametrize(("other", "day"), [("3/16/26", "04-05"), ("16/3/26", "05-04"), ("3/6/26", None)])
def test_a_time_from_excel_is_read_when_its_column_leaves_one_reading(room, other, day):
    text = f"student,deadline\ns1,4/5/26 10:00\ns2,{other} 10:00\n"
    if day is None:
        with pytest.raises(UsageError, match="day or the month first"):
            extended(room, text)
    else:
        assert extended(room, text)[0] == {"s1": f"{day} 10:00", "s2": "03-16 10:00"}


def test_the_lists_beside_the_clones_are_used_and_a_release_waits_for_the_deadline(room):
    seen = room.commit(room.work / "s1", "2030-03-01T00:00:00Z", {"sums.py": room.no_double})
    write_list([Sighting("s1", seen, seen="2030-03-14 17:05:00Z")], room.work)
    room.commit(room.work / "s1", "2030-03-02T00:00:00Z", {"sums.py": room.right})
    assert "Using 1 list of commits" in room.run(room.work, deadlines=(DEADLINE,))
    assert room.scores() == {"s1": "4"}

    room.git(room.top, "clone", "--quiet", "--bare", room.work / "s1", "origin.git")
    room.git(room.work / "s1", "remote", "add", "origin", room.top / "origin.git")
    early = {
        "push": True,
        "release": True,
        "ledger": None,
        "now": datetime(2030, 3, 14, tzinfo=UTC).timestamp(),
    }
    with pytest.raises(UsageError, match=r"has not passed yet.*--before-deadline"):
        publish(room.out, notice=print, **early)
    assert (
        "feedback" not in room.git(room.top / "origin.git", "branch") and not (room.out / "markdown").exists()
    )
    publish(room.out, notice=print, before_deadline=True, **early)
    assert "feedback" in room.git(room.top / "origin.git", "branch")


def test_lateness_is_that_of_the_earliest_commit_with_the_same_marked_work(room):
    reads = room.right.replace("-n", "__import__('sign').FACTOR * n")
    later = {
        "readme": (room.right, {"README.md": "How to run it"}),
        "scratch": (room.right, {"trial.py": "print(1)"}),
        "mends": (room.no_negate, {"sums.py": room.right}),
        # The marked file is the same, but it earns its marks only by what came later.
        "helper": ("import sign\n" + reads, {"sign.py": "FACTOR = -1\n"}),
    }
    for student, (first, files) in later.items():
        room.commit(room.work / student, "2030-03-14T18:00:00Z", {"sums.py": first})
        room.commit(room.work / student, "2030-03-19T12:00:00Z", files)
    printed = room.run(room.work, **LATE)
    assert room.scores() == {"readme": "9", "scratch": "9", "mends": "5", "helper": "5"}
    assert printed.count("Later commits were ignored") == 1 and "readme, scratch: Later" in printed


TESTS = (
    "suite/test_lab.py::test_neg[0]",
    "suite/test_lab.py::test_neg[1]",
    "suite/test_lab.py::A::test_zero",
)
TESTS += ("suite/test_lab.py::B::test_zero", "lab.LabTest#doubles(int)")


def waived(room, name, **more):
    """The standing of a student who fails five tests of 2 points each."""
    sums = room.configure("")
    results = [
        Result(id=test, kind="test", name=f"Test {n}", verdict=Verdict.FAILED) for n, test in enumerate(TESTS)
    ]
    report = Report(assignment="sums", student="s1", parts=(scored(sums.part("code"), results),))
    inputs = StudentInputs(
        student="s1", parts=("code",), plan=Plan(candidates={"code": (Candidate(key="k"),)})
    )
    waiver = Decision(id="1", by="first", student="s1", kind="waiver", key=name, value=True, **more)
    return settle(sums, inputs, [waiver], {"k": report}).standing


@pytest.mark.parametrize(
    ("name", "total"),
    [
        *((name, 4) for name in ("test_neg", "test_lab.py::test_neg", "test_lab.test_neg", "TEST_NEG()")),
        *((name, 2) for name in ("test_neg[1]", "A.test_zero", "doubles", "LabTest.doubles", TESTS[2])),
        ("neg", 0),
    ],
)
def test_any_name_that_fits_one_test_waives_it(room, name, total):
    assert waived(room, name).total == total


def test_a_name_that_fits_two_tests_waives_neither(room):
    standing = waived(room, "test_zero")
    assert standing.total is None and f"could be {TESTS[2]} or {TESTS[3]}" in standing.flags[0]


def test_a_renamed_test_leaves_its_waiver_named_and_the_part_waiting(room):
    room.hand_in(s1=room.no_negate, s2=room.right)
    room.run(room.work)
    line = {"format": 1, "assignment": "sums", "id": "1", "by": "first", "student": "", "kind": "waiver"}
    line |= {"part": "code", "key": "negate", "value": True}
    room.write("out/marking/first.jsonl", json.dumps(line) + "\n")
    checks = room.course / "reference/sums/checks.py"
    checks.write_text(checks.read_text().replace("test_negate", "test_sign"))
    for _ in range(2):
        assert "s1: first waived negate, and no test has that name now" in room.run()
        assert room.scores() == {"s1": "", "s2": "10"}
    room.write("out/marking/second.jsonl", json.dumps(line | {"id": "2", "value": None, "replaces": ["1"]}))
    room.run()
    assert room.scores()["s1"] == "6"


def test_a_dropped_students_rows_are_set_aside_and_their_pages_go(room):
    room.hand_in(s1=room.right, s2=room.right)
    roster, more = room.write("class.csv", "id\ns1\ns2\n"), room.write("more.csv", "student,days\ns2,1\n")
    room.write("out/marks.csv", "student,part,mark\ns2,code,3\n")
    room.run(room.work, roster=roster, extensions=more, deadlines=(DEADLINE,))
    publish(room.out, push=False, release=False, ledger=None, now=0, notice=print)
    roster.write_text("id\ns1\n")
    for _ in range(2):
        printed = room.run()
        assert printed.count("s2 is no longer in the class, so the row is set aside") == 2
    assert room.scores() == {"s1": "10"} and not list(room.out.rglob("s2*"))
    room.write("out/marks.csv", "student,part,mark\ns3,code,3\n")
    with pytest.raises(UsageError, match="no student or team is called s3"):
        room.run()


def test_a_moodle_scale_gets_its_labels_or_a_refusal(room):
    head = "Identifier,Full name,Grade,Scale,Last modified (grade)\n"
    rows = "".join(
        f'Participant {n},{name},,"Not yet\nSound\nExcellent",-\n' for n, name in enumerate("ABC", 1)
    )
    work = zip("ABC", (room.no_double, room.no_negate, room.right), strict=True)
    download = room.download(
        {f"{name}_{n}_assignsubmission_file/sums.py": c for n, (name, c) in enumerate(work, 1)}
    )
    sheet = room.write("worksheet.csv", head + rows)
    with pytest.raises(
        UsageError, match="takes the labels of a scale, and no points: Not yet, Sound, Excellent"
    ):
        room.run(download, roster=sheet)
    room.configure(
        '[policy]\nbands = [{ name = "sound", min_percent = 50 }, { name = "Excellent", min_percent = 90 }]'
    )
    room.run(download, roster=sheet)
    filled = (room.out / "moodle.csv").read_text()
    assert all(row in filled for row in ("1,A,Not yet,", "2,B,Sound,", "3,C,Excellent,"))


def test_a_part_whose_two_runs_disagree_is_shown_with_both_marks(room):
    room.hand_in(s1=room.right)
    room.run(room.work)
    (stored,) = room.out.glob(".run/results/*.json")
    folder = RunFolder(room.out)
    report, both = (
        folder.fetch(stored.stem),
        (Alternative(label="the passes count", score=10), Alternative(label="they do not", score=4)),
    )
    part = replace(
        report.parts[0], verdict=Verdict.PENDING, score=None, message="Two runs differ.", alternatives=both
    )
    folder.store(stored.stem, replace(report, parts=(part,)))
    (room.out / "pages/s1.html").unlink()
    printed = room.run()
    choice = "code: Give 10 (the passes count) or 4 (they do not)."
    assert f"s1: {choice}" in printed and "s1: code: Two runs differ." in printed
    assert room.rows()["s1"]["status"] == "pending" and choice in notes(room, "s1")
