"""`mutagrade term`: weights, dropped marks, late days and what it writes."""

import csv
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classroom.conftest import Room
from mutagrade.classroom.publishing.publish import publish
from mutagrade.classroom.sheets.roster import Student
from mutagrade.classroom.term.build import build_term
from mutagrade.classroom.term.settings import Group, Term, read_term
from mutagrade.classroom.term.totals import Column, Mark, term_result
from mutagrade.errors import UsageError
from reports.conftest import browser
from support import ROOT, mutagrade

__all__ = ["browser"]

ROSTER = """Student,ID,SIS Login ID,Section,Lab 1 (1),Lab 2 (2),Final exam (3),Quiz (4)
Points Possible,,,,10,20,50,5
On Time,1,punctual,A,,,,5
Twice Late,2,twice,A,,,,4
No Marks Late,3,hopeless,A,,,,
<b>Missed</b> One,4,misses,A,,,,
"""
TERM = """format = 1
roster = "roster.csv"
late_days = 2
letters = { A = 85, B = 60 }

[groups.labs]
weight = 40

[groups.exam]
weight = 60

[[assignment]]
run = "marks/lab2"
group = "labs"

[[assignment]]
run = "marks/lab1"
group = "labs"

[[assignment]]
sheet = "exam.csv"
group = "exam"
out_of = 50
"""
EXAM = "Student ID;Mark (/50)\npunctual;50\ntwice;25,5\nhopeless;EX\nmisses;absent\n"
AFTER = datetime(2031, 1, 1, tzinfo=UTC).timestamp()
BROKEN = "def double(n):\n    pass\n"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """Two labs, due on the 10th of March and of April, with the day of the month of each student's work."""
    room = Room(tmp_path_factory.mktemp("term"))
    for name, text in {"roster.csv": ROSTER, "term.toml": TERM, "exam.csv": EXAM}.items():
        room.write(name, text)
    labs = {
        3: {"1": (9, room.right), "2": (11, room.right), "3": (12, BROKEN), "4": (9, room.no_negate)},
        4: {"1": (9, room.no_negate), "2": (13, room.right), "3": (12, room.right)},
    }
    for month, students in labs.items():
        room.work, room.out = room.top / f"work{month}", room.top / f"marks/lab{month - 2}"
        room.hand_in(**{student: code for student, (_, code) in students.items()})
        rows = "".join(f"{student},2030-0{month}-{day:02} 09:00\n" for student, (day, _) in students.items())
        roster = room.write(f"times{month}.csv", f"id,submitted\n{rows}{'' if '4' in students else '4,'}")
        room.run(
            room.work, roster=roster, deadlines=(f"2030-0{month}-10 17:00 UTC",), late="percent_per_day=10"
        )
    return room.top


class Copy:
    """A term to change, and the means to build it."""

    def __init__(self, top):
        self.top, self.out, self.notices = top, top / "term", []

    def edit(self, name, old, new):
        path = self.top / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new, 1))

    def build(self, now=AFTER):
        build_term(read_term(self.top / "term.toml"), self.out, now, self.notices.append)
        return self.rows("term/grades.csv")

    def rows(self, name):
        with (self.top / name).open(encoding="utf-8-sig", newline="") as stream:
            return {row["student"]: row for row in csv.DictReader(stream)}


@pytest.fixture
def term(graded, tmp_path):
    return Copy(shutil.copytree(graded, tmp_path / "copy"))


def cells(rows, *columns):
    return {student: tuple(row[column] for column in columns) for student, row in rows.items()}


def ages(folder):
    return {
        path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file() and path.name != ".lock"
    }


def test_weights_late_days_and_the_upload(term):
    assert cells(term.build(), "lab1", "lab2", "exam", "labs", "total", "letter", "late_days_used") == {
        "1": ("10", "6", "50", "80", "92", "A", "0"),
        # One day for the first deadline, though the file lists it second, and the other for the next.
        "2": ("10", "8", "25.5", "90", "66.6", "B", "2"),
        # Nothing is spent on work that earns nothing. With no exam, the labs are the whole total.
        "3": ("0", "10", "EX", "50", "50", "Below B", "2"),
        "4": ("6", "0", "0", "30", "12", "Below B", "0"),
    }
    assert (term.out / "canvas-upload.csv").read_text().splitlines() == [
        "Student,ID,SIS Login ID,Section,Lab 1 (1),Lab 2 (2),Final exam (3),Term total",
        "    Points Possible,,,,10,20,50,100",
        "On Time,1,punctual,A,10,12,50,92",
        "Twice Late,2,twice,A,10,16,25.5,66.6",
        "No Marks Late,3,hopeless,A,0,20,EX,50",
        "<b>Missed</b> One,4,misses,A,6,0,0,12",
    ]
    before = ages(term.top)
    term.build()
    assert ages(term.top) == before


def test_a_roster_of_ones_own_goes_with_a_gradebook_and_with_runs_under_other_ids(term):
    (term.top / "own.csv").write_text("id,name,login\ntwice,Twice Late,2\nnew,Not Enrolled,\n")
    term.edit("term.toml", 'roster = "roster.csv"', 'roster = "own.csv"\ngradebook = "roster.csv"')
    assert cells(term.build(), "lab2", "total") == {"twice": ("8", "66.6"), "new": ("", "")}
    upload = (term.out / "canvas-upload.csv").read_text().splitlines()
    assert upload[2:] == ["Twice Late,2,twice,A,10,16,25.5,66.6"]


def test_the_assignments_own_files_agree_and_follow_a_change(term):
    term.build()
    lab2 = term.top / "marks/lab2"
    assert cells(term.rows("marks/lab2/grades.csv"), "score", "late_penalty")["2"] == ("8", "2")
    publish(lab2, push=False, release=False, ledger=None, now=0, notice=print)
    for page in (lab2 / "pages/2.html", lab2 / "markdown/2.md", term.out / "pages/2.html"):
        assert "3 days late, with 1 late day used" in page.read_text()
    assert mutagrade("grade", "sums", "--out", lab2).returncode == 0
    assert term.rows("marks/lab2/grades.csv")["2"]["score"] == "8"

    (term.top / "marks/lab1/marks.csv").write_text("student,days late\n2,0\n")
    assert cells(term.build(), "lab1", "lab2", "late_days_used")["2"] == ("10", "9", "2")
    assert not (lab2 / "markdown/2.md").exists()
    term.edit("term.toml", 'lab2"', 'lab2"\nlate_days = false')
    assert cells(term.build(), "lab2", "late_days_used")["2"] == ("7", "0")
    assert term.rows("marks/lab2/grades.csv")["2"]["score"] == "7"


def test_missing_work_counts_only_after_its_deadline_and_when_no_file_could_be_it(term):
    term.edit("term.toml", "weight = 40", "weight = 40\ndrop_lowest = 1")
    early = datetime(2030, 4, 10, 16, tzinfo=UTC).timestamp()
    assert cells(term.build(early), "lab2", "total", "total_so_far")["4"] == ("", "", "24")
    assert cells(term.build(), "lab2", "total", "notes")["4"][:2] == ("0", "24")

    room = Room(term.top / "again")
    room.course, room.out = term.top / "course", term.top / "marks/lab2"
    room.hand_in(unknown=room.right)
    room.run(shutil.copytree(term.top / "work4", room.work, dirs_exist_ok=True))
    row = term.build()["4"]
    assert (row["lab2"], row["total"], row["letter"]) == ("", "", "") and "may be theirs: unknown" in row[
        "notes"
    ]
    term.edit("term.toml", 'lab2"', 'lab2"\nexcused = ["misses"]')
    assert cells(term.build(), "lab2", "total")["4"] == ("EX", "24")


def test_a_pending_mark_or_an_empty_group_leaves_the_total_pending(term):
    term.edit("exam.csv", "punctual;50", "punctual;")
    assert cells(term.build(), "exam", "total", "total_so_far")["1"] == ("", "", "80")
    assert "Total so far</dt><dd>80%" in (term.out / "pages/1.html").read_text()
    assert "On Time,1,punctual,A,10,12,,\n" in (term.out / "canvas-upload.csv").read_text()
    (term.top / "term.toml").write_text(TERM.rpartition("[[assignment]]")[0])
    assert cells(term.build(), "total", "total_so_far")["2"] == ("", "90")
    assert "The group exam has no assignment yet, so no total is final." in term.notices


def test_a_student_who_leaves_loses_their_page_and_a_file_of_the_users_stays(term):
    term.build()
    (term.out / "pages/notes.txt").write_text("Mine")
    (term.top / "roster.csv").write_text("id,name\n1,On Time\n")
    term.edit("exam.csv", "punctual", "1")
    assert list(term.build()) == ["1"]
    assert sorted(path.name for path in term.out.rglob("[!.]*.*") if ".term" not in path.parts) == [
        "1.html",
        "grades.csv",
        "index.html",
        "notes.txt",
    ]
    (term.top / "grades.csv").write_text("Mine")
    for folder, cause in (
        ("marks/lab1", "is one of the term's run folders"),
        (".", r"grades\.csv: is not ours"),
    ):
        term.out = term.top / folder
        with pytest.raises(UsageError, match=cause):
            term.build()


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("term.toml", "marks/lab1", "marks/lab9", "line 17: run: there is no folder"),
        ("term.toml", "marks/lab1", "work3", "line 17: run: .* is no run folder"),
        ("term.toml", "marks/lab1", "marks/lab2/", "line 17: run: marks/lab2/ is in the term already"),
        ("term.toml", "weight = 60", "weight = 50", r"line 10: weight: .*40 \(labs\) \+ 50 \(exam\) is 90"),
        ("term.toml", "weight = 40", "weight = -40", "line 7: weight: -40 is less than"),
        ("term.toml", "weight = 40", "wieght = 40", "line 7: wieght: unknown key. Did you mean weight"),
        ("term.toml", "weight = 40", "", "line 6: weight: this key is required"),
        ("term.toml", "late_days = 2", "late_days = 1.5", "line 3: late_days: 1.5 is not of type 'integer'"),
        ("term.toml", 'group = "exam"', 'group = "exams"', "line 22: group: .*Did you mean exam"),
        (
            "term.toml",
            "out_of = 50",
            'out_of = 50\nexcused = [\n"nobody",\n]',
            "line 24: excused: no student",
        ),
        ("term.toml", "out_of = 50", "out_of = 60", "line 21: sheet: .*row 2: .*out of 60"),
        ("term.toml", "out_of = 50", 'out_of = 50\nname = "total"', "line 24: name: grades.csv has a column"),
        (
            "term.toml",
            "out_of = 50",
            'out_of = 50\ndeadline = "2030-06-01"',
            "line 24: deadline: .*no time zone",
        ),
        ("term.toml", "roster.csv", "class.csv", "line 2: roster: .*No such file"),
        ("exam.csv", "25,5", "51", "line 21: sheet: .*row 3: mark: 51 is not between 0 and 50"),
    ],
)
def test_a_fault_names_its_line_and_nothing_is_written(term, name, old, new, message):
    term.edit(name, old, new)
    before = ages(term.top)
    with pytest.raises(UsageError, match=f"term.toml: {message}"):
        term.build()
    assert ages(term.top) == before and not term.out.exists()


def test_one_command_collects_grades_and_lets_late_days_reach_past_the_window(room):
    origin = room.top / "origins/s1"
    room.commit(origin, "2020-03-10T09:00:00Z", {"sums.py": room.no_double})
    roster = room.write("roster.csv", "id\ns1\n")
    assert mutagrade("collect", roster, "--url=origins/{id}", "--out=clones", cwd=room.top).returncode == 0
    # Lists bear the real time, so the deadline is set just after it.
    due = datetime.now(UTC).timestamp() + 3600
    day = {n: f"{datetime.fromtimestamp(due + n * 86400, UTC):%Y-%m-%dT%H:%M:%S}Z" for n in (0, 2.5)}
    room.run(room.top / "clones", roster=roster, deadlines=(day[0],), late="percent_per_day=10,window_days=1")
    room.commit(origin, day[2.5], {"sums.py": room.right})
    text = 'format = 1\nlate_days = 2\ngroups.all.weight = 1\n[[assignment]]\nrun = "out"\ngroup = "all"\n'
    done = mutagrade(
        "term", room.write("term.toml", text), "--out", room.top / "term", "--collect", "--jobs=1"
    )
    assert done.returncode == 0 and "the mark has changed for s1" in done.stderr, done.stdout + done.stderr
    assert cells(Copy(room.top).rows("term/grades.csv"), "sums", "total", "late_days_used") == {
        "s1": ("9", "90", "2")
    }


def test_run_folders_of_both_releases_make_a_term(tmp_path):
    shutil.copytree(ROOT / "tests/release/1.0.0/run", tmp_path / "first")
    shutil.copytree(ROOT / "tests/release/9dc44f1/class/run", tmp_path / "second")
    for name in ("first", "second"):
        settings = tmp_path / name / ".run/run.json"
        place = ROOT / "tests/release" / ("1.0.0" if name == "first" else "9dc44f1/class")
        settings.write_text(settings.read_text().replace("{HERE}", place.as_posix()))
    runs = "".join(f'[[assignment]]\nrun = "{name}"\ngroup = "all"\n' for name in ("first", "second"))
    (tmp_path / "term.toml").write_text(f"format = 1\nlate_days = 1\ngroups.all.weight = 100\n{runs}")
    rows = Copy(tmp_path).build()
    assert (rows["java-flawed"]["shelf"], rows["2"]["sums"], rows["2"]["late_days_used"]) == (
        "22.5",
        "10.35",
        "1",
    )


def test_the_staff_page_plots_everybody_and_lists_who_is_behind(term, browser):
    term.build()
    view = browser.new_page()
    view.goto((term.out / "index.html").as_uri())
    behind = view.locator("#behind tbody tr").all_inner_texts()
    assert len(behind) == 2 and "<b>Missed</b> One" in behind[0] and "Missed lab2 and exam" in behind[0]
    assert "Twice Late" in behind[1] and "Fell from 100% to 66%" in behind[1]
    lines = view.locator("#students .spark polyline:first-child")
    assert lines.count() == 4 and lines.first.get_attribute("points") == "16.7,0 50,40 83.3,0"
    view.fill("#students input", "twice")
    view.locator("#students tbody tr:visible a").click()
    text = view.inner_text("body")
    assert "66.6%" in text and "On Time" not in text
    view.close()


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.lists(st.integers(0, 10), min_size=1, max_size=6), st.integers(0, 7), st.data())
def test_a_better_mark_or_a_drop_never_lowers_a_total(points, drop, data):
    columns = [Column(name=str(n), title="", group="g", weight=1, out_of=10) for n in range(len(points))]

    def total(points, drop):
        term = Term(file=Path(), groups={"g": Group(weight=100, drop_lowest=drop)}, assignment=())
        marks = {str(n): Mark("marked", each) for n, each in enumerate(points)}
        return term_result(term, columns, Student(id="s"), marks).total.final

    kept = sorted(points)[min(drop, len(points) - 1) :]
    assert total(points, drop) == pytest.approx(10 * sum(kept) / len(kept), abs=0.0051)
    better = list(points)
    better[data.draw(st.integers(0, len(points) - 1))] = 10
    assert total(better, drop) >= total(points, drop) >= total(points, 0)
