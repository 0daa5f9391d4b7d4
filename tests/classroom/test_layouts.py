"""Recognising downloads, and pairing them with a roster."""

import zipfile

import pytest

from mutagrade.classroom.handins.layouts import discover
from mutagrade.classroom.handins.matching import match
from mutagrade.classroom.sheets.gradebooks import Grade, open_gradebook
from mutagrade.classroom.sheets.roster import read_roster
from mutagrade.errors import UsageError
from mutagrade.results import Verdict
from support import write_tree

GRADESCOPE = """---
submission_11:
  :submitters:
  - :name: Student A
    :sid: 007
    :email: a@example.invalid
  - :name: Student B
    :sid:
    :email: b@example.invalid
  :created_at: &1 2030-03-14 16:00:00.500000000 Z
  :score: 0.0
  :results:
    output: |+
      text

...
submission_12:
  :submitters:
  - :name: Student A
    :sid: '008'
  :created_at: 2030-03-14 09:00:00.000000000 -08:00
  :history:
  - :created_at: *1
"""


@pytest.fixture(params=["zip", "unpacked"])
def download(request, room):
    return room.download if request.param == "zip" else lambda files: write_tree(room.work, files)


def contents(layout):
    return {h.upload.label: sorted(h.source.load("x").files) for h in layout.hand_ins}


def owners(cohort):
    return {s.id: entry.label for entry in cohort.entries for s in entry.students}


def test_canvas(download):
    layout = discover(
        download(
            {
                "astudent_101_90001_sums.py": "a",
                "astudent_101_90002_notes_2030_03_14.txt": "a",
                "astudent_LATE_102_90003_sums-1.py": "b",
                "équipe_2_103_90004_sums-0a1b2c3d-0000-4000-8000-0123456789ab.py": "c",
                "bstudent_104_link.html": "d",
                "LATE_anon_Xy12z_90005_sums.py": "e",
                "loose.py": "f",
            }
        )
    )
    assert (layout.system, layout.strays) == ("Canvas", ["loose.py"])
    assert contents(layout) == {
        "astudent_101": ["notes_2030_03_14.txt", "sums.py"],
        "astudent_102": ["sums-1.py"],
        "équipe_2_103": ["sums.py"],
        "bstudent_104": ["link.html"],
        "anon_Xy12z": ["sums.py"],
    }
    assert {h.upload.label for h in layout.hand_ins if h.upload.late} == {"astudent_102", "anon_Xy12z"}
    assert [h.upload.label for h in layout.hand_ins if h.upload.flags] == ["bstudent_104"]


@pytest.mark.parametrize("joint", ["_/", "/", "_"])
def test_moodle(download, joint):
    files = {f"Student A_{n}_assignsubmission_file{joint}sums.py": "a" for n in (5, 6)}
    layout = discover(download(files))
    assert contents(layout) == {"Student A_5": ["sums.py"], "Student A_6": ["sums.py"]}
    assert layout.hand_ins[0].upload.feedback == f"Student A_5_assignsubmission_file{joint}feedback.html"


def test_gradescope(download):
    files = {
        "submission_metadata.yml": GRADESCOPE,
        "submission_11/sums.py": "a",
        "submission_12/a/sums.py": "b",
    }
    layout = discover(download({f"assignment_1_export/{name}": text for name, text in files.items()}))
    assert contents(layout) == {"submission_11": ["sums.py"], "submission_12": ["a/sums.py"]}
    assert layout.hand_ins[1].upload.time - layout.hand_ins[0].upload.time == 3600
    expected = {"007": "submission_11", "b@example.invalid": "submission_11", "008": "submission_12"}
    assert owners(match(layout, None)) == expected


def test_a_plain_folder(download):
    names = [
        "s1/sums.py",
        "s2.py",
        "s.3/a/sums.py",
        "lab_1_2_s4.py",
        "expected.toml",
        "notes.md",
        "__MACOSX/x",
    ]
    layout = discover(download(dict.fromkeys(names, "a")))
    assert (layout.system, layout.strays) == ("folder", ["notes.md"])
    assert sorted(owners(match(layout, None))) == ["lab_1_2_s4", "s.3", "s1", "s2"]


def test_a_roster_claims_folders_and_leaves_the_doubtful(room):
    text = "id,name,group\ns001,Student A,\ns002,Student A,\n007,Student B,\ns004,,red\ns005,,red\ns006,,\n"
    names = ["lab-S001", "Student A", "7", "red", "stranger", "s002-s006"]
    write_tree(room.work, {f"{name}/sums.py": "a" for name in names})
    cohort = match(discover(room.work), read_roster(room.write("roster.csv", text)))
    assert owners(cohort) == {
        "s001": "lab-S001",
        "s002": "",
        "007": "7",
        "s004": "red",
        "s005": "red",
        "s006": "",
    }
    assert cohort.unmatched == [
        "Student A (could be s001 or s002)",
        "s002-s006 (could be s002 or s006)",
        "stranger",
    ]


def test_a_download_is_matched_to_its_own_gradebook_by_id_alone(room):
    roster = read_roster(room.write("canvas.csv", 'Student,ID,Section\n"A, Student",101,1\n'))
    cohort = match(discover(room.download({"astudent_999_90001_sums.py": "a"})), roster)
    assert (owners(cohort), cohort.unmatched) == ({"101": ""}, ["astudent_999"])


def test_a_student_keeps_the_id_that_they_had_without_a_roster(room):
    roster = read_roster(room.write("canvas.csv", 'Student,ID,Section\n"A, Student",101,1\n'))
    cohort = match(discover(room.download({"astudent_101_90001_sums.py": "a"})), roster)
    assert cohort.directory.find("astudent_101")[0].id == "101"


def test_a_page_goes_back_only_with_the_students_own_upload(room):
    roster = read_roster(room.write("roster.csv", "id,name,team\ns1,Student A,red\ns2,Student B,red\n"))
    (team,) = match(discover(room.download({"Student B_5_assignsubmission_file/a.py": "a"})), roster).entries
    names = [team.feedback(student)[0] for student in team.students]
    assert names == ["s1.html", "Student B_5_assignsubmission_file/feedback.html"]


def test_a_participant_number_is_not_taken_for_another_students_id(room):
    roster = read_roster(room.write("roster.csv", "id,name\n5,Student A\n6,Student B\n"))
    files = {"Student B_5_assignsubmission_file/a.py": "a", "Student A_9_assignsubmission_file/a.py": "a"}
    assert owners(match(discover(room.download(files)), roster)) == {"5": "Student A_9", "6": ""}


def test_damage_to_the_download_is_an_error_for_that_student_alone(room):
    path = room.download({"s1/sums.py": "first text", "s2/sums.py": "second text"})
    path.write_bytes(path.read_bytes().replace(b"first text", b"FIRST TEXT"))
    first, second = (hand_in.source for hand_in in discover(path).hand_ins)
    assert first.digest() != second.digest()
    assert (first.load("s1").problem[0], second.load("s2").problem) == (Verdict.ERROR, None)


def test_what_is_no_class_is_refused(room):
    empty = room.top / "empty.zip"
    zipfile.ZipFile(empty, "w").close()
    for path in (room.work, empty, room.write("class.zip", "text"), room.top / "nowhere"):
        with pytest.raises(UsageError, match=path.name):
            discover(path)


def test_a_worksheet_in_another_language_is_filled_in_its_own_way(room):
    lines = [
        "ID;Vollständiger Name;Status;Bewertung;Bestwertung;Änderbar;"
        "Geändert (Abgabe);Geändert (Bewertung);Feedback",
        "Teilnehmer/in5;Student A;Abgegeben;;20,00;Ja;-;-;",
        "Teilnehmer/in6;Student B;Abgegeben;3,00;20,00;Ja;-;-;alt",
    ]
    book = open_gradebook(read_roster(room.write("w.csv", "\n".join(lines))), room.configure(""), None)
    filled = book.filled({"5": Grade(7.25, "<b>\nzwei"), "6": Grade(None, "neu")}, 10)
    lines[1] = 'Teilnehmer/in5;Student A;Abgegeben;14,5;20,00;Ja;-;-;"<p>&lt;b&gt;</p><p>zwei</p>"'
    assert filled.lstrip("\ufeff").splitlines() == lines


def test_a_canvas_column_is_never_guessed(room):
    assignment = room.configure("")
    text = "Student,ID,Section,Quiz (1),Lab (2)\nPoints Possible,,,5.00,10.00\nA,101,1,4,\n"
    roster = read_roster(room.write("canvas.csv", text))
    with pytest.raises(UsageError, match=r"--column. It has: Quiz \(1\), Lab \(2\)"):
        open_gradebook(roster, assignment, None)
    assert (
        open_gradebook(roster, assignment, "lab")
        .filled({"101": Grade(6, "")}, 10)
        .endswith("A,101,1,4,6\r\n")
    )
    bare = read_roster(room.write("canvas.csv", "Student,ID,Section\nPoints Possible,,\nA,101,1\n"))
    filled = open_gradebook(bare, assignment, None).filled({"101": Grade(6, "")}, 10)
    assert filled.splitlines() == ["Student,ID,Section,Sums", "Points Possible,,,10", "A,101,1,6"]
