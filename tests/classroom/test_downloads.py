"""From each system's download to what is uploaded. No two students earn the same, so a swap would show."""

import csv
import io
import json
import tarfile
import zipfile

import pytest

from mutagrade.classroom.output import summary
from mutagrade.classroom.request import Request
from mutagrade.classroom.run import grade_class
from mutagrade.classroom.stored_run import resettle
from mutagrade.course.load import load_assignment
from mutagrade.errors import UsageError

LATE = """
[policy]
deadline = "2030-03-14 17:00 America/New_York"
late = { percent_per_day = 10, window_days = 3 }
"""
TERM = (
    "id,name,email\ns1,All Right,right@example.invalid\ns2,No Negate,negate@example.invalid\ns3,No Double,\n"
)
WORKSHEET = "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Last modified (grade)\n"


class Quiet(list):
    notice = list.append

    def track(self, items, total, label):
        return items


def grade(room, files, **options):
    """Grade in this process, and return the summary and then the notices. Sheets are given as text."""
    for name in options.keys() & {"roster", "gradebook", "teams", "extensions"}:
        options[name] = room.write(f"{name}.csv", options[name])
    request, notices = Request(submissions=room.download(files), out=room.out, jobs=1, **options), Quiet()
    return [*summary.lines(grade_class(load_assignment(room.course, "sums"), request, notices)), *notices]


def table(room, name):
    return list(csv.reader(io.StringIO((room.out / name).read_text("utf-8-sig"))))


def column(room, name, index):
    return [row[index] for row in table(room, name)[1:]]


def feedback(room):
    with zipfile.ZipFile(room.out / "feedback.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(source):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("sums.py", source)
    return stream.getvalue()


def correct(room, rows):
    """Decide something after grading, and export as the desk does."""
    room.write("out/marks.csv", f"student,part,mark,comment\n{rows}")
    return [path.name for path in resettle(room.out, print)[1]]


def test_moodle_teams_whose_ids_are_each_others_participants(room):
    people = ["1,First Red,,,Red_team", "2,First Blue,,,Blue", "3,Second Red,,,Red_team"]
    people += ["4,Second Blue,,,Blue", "5,Works Alone,,,Default group"]
    sheet = WORKSHEET + "".join(f"Participant {person},,100.00,-\n" for person in people)
    work = {"Red team_2": room.right, "Blue_1": room.no_negate, "Default group": room.no_double}
    printed = grade(room, {f"{k}_assignsubmission_file/sums.py": v for k, v in work.items()}, roster=sheet)
    assert column(room, "moodle.csv", 5) == ["100", "60", "100", "60", "40"]
    assert any("a fresh worksheet" in line for line in printed)
    correct(room, "Blue,,,Well laid out\n2,code,9,Illness was taken into account\n4,,,Come and see us\n")
    assert column(room, "moodle.csv", 5) == ["100", "90", "100", "60", "40"]
    files = feedback(room)
    assert list(files) == [
        *(f"{name}_assignsubmission_file/feedback.html" for name in list(work)[:2]),
        "5.html",
    ]
    page = files["Blue_1_assignsubmission_file/feedback.html"].decode()
    assert "Well laid out" in page and '"total">6/10' in page
    assert not any(private in page for private in ("Illness", "see us", "9/10", "First Blue", "Second Blue"))
    assert "Illness" in (room.out / "pages/2.html").read_text()


def test_a_german_worksheet_gives_its_groups_and_times(room):
    room.configure(LATE)
    sheet = (
        "ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung,Geändert (Abgabe),Geändert (Bewertung)\n"
        'Teilnehmer/in1,Zu Spät,Abgegeben,Grün,,"20,00","Freitag, 15. März 2030, 17:01",-\n'
        'Teilnehmer/in2,Auch Spät,Abgegeben,Grün,,"20,00","Freitag, 15. März 2030, 17:01",-\n'
        'Teilnehmer/in3,Ganz Pünktlich,Abgegeben,Rot,,"20,00","Donnerstag, 14. März 2030, 17:00",-\n'
    )
    work = {"Grün_3": room.no_negate, "Rot_1": room.right}
    grade(room, {f"{k}_assignsubmission_file_sums.py": v for k, v in work.items()}, roster=sheet)
    assert column(room, "moodle.csv", 4) == ["9,6", "9,6", "20"]


def test_older_moodle_gives_each_member_a_copy(room):
    people = ["1,First Red,,,Red", "2,Only Blue,,,Blue", "3,Second Red,,,Red"]
    sheet = WORKSHEET + "".join(f"Participant {person},,10.00,-\n" for person in people)
    work = {"Red-First Red_1": room.right, "Blue-Only Blue_2": room.no_negate, "Red-Second Red_3": room.right}
    grade(room, {f"{k}_assignsubmission_file_/sums.py": v for k, v in work.items()}, roster=sheet)
    assert column(room, "moodle.csv", 5) == ["10", "6", "10"]
    assert not any(row["notes"] for row in room.rows().values())
    assert b"Second Red" in feedback(room)["Red-Second Red_3_assignsubmission_file_/feedback.html"]


def test_canvas_groups_with_split_names(room):
    book = (
        "LastName,FirstName,ID,SIS User ID,Section,Quiz (1),Sums (2),Current Score\n"
        "    Points Possible,,,,,5.00,20.00,(read only)\n"
        "Red,First,101,007,A,4.00,,80\nRed,Second,102,008,A,3.00,,60\n"
        "Blue,First,103,009,A,,,\nBlue,Second,104,010,A,,,\nAway,Stays,105,011,A,,2.00,\n"
    )
    files = {"red_102_9001_sums.py": room.right, "blue_103_9002_sums.py": room.no_negate}
    room.write("out/marks.csv", "student,comment\n103,Come and see us\n")
    assert grade(room, files, roster=book)[0].startswith("Warning: Most files bear a group's name")
    assert room.scores() == {"101": "", "102": "10", "103": "6", "104": "", "105": ""}
    assert b"see us" not in feedback(room)["blue_103_9002_sums.py"]
    teams = "name,canvas_user_id,user_id,group_name\n,101,,Red\n,102,008,Red\n,103,009,Blue\n,104,010,Blue\n"
    assert not grade(room, files, roster=book, teams=teams)[0].startswith("Warning")
    assert correct(room, "104,total,5,Did not take part\n")[1:3] == ["canvas.csv", "canvas-upload.csv"]
    assert table(room, "canvas-upload.csv") == [
        ["Student", "ID", "SIS User ID", "Section", "Sums (2)"],
        ["    Points Possible", "", "", "", "20"],
        ["Red, First", "101", "007", "A", "20"],
        ["Red, Second", "102", "008", "A", "20"],
        ["Blue, First", "103", "009", "A", "12"],
        ["Blue, Second", "104", "010", "A", "10"],
    ]
    assert column(room, "canvas.csv", 6) == ["20.00", "20", "20", "12", "10", "2.00"]
    sent = feedback(room)
    assert list(sent) == list(files)
    assert (
        b"code: 6/10" in sent["blue_103_9002_sums.py"] and b"take part" not in sent["blue_103_9002_sums.py"]
    )


def test_feedback_opens_under_the_name_that_canvas_gives_it(room):
    tarred, member = io.BytesIO(), tarfile.TarInfo("sums.py")
    member.size = len(room.no_double)
    with tarfile.open(fileobj=tarred, mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(room.no_double.encode()))
    files = {
        "code_101_9000_essay.pdf": "%PDF",
        "code_101_9001_sums.py": room.right,
        "zip_102_9002_work.zip": zipped(room.no_negate),
        "tar_103_9003_work.tar.gz": tarred.getvalue(),
        "essay_104_9004_essay.pdf": "%PDF",
        "notebook_105_9005_other.ipynb": '{"cells": [], "nbformat": 4}',
    }
    room.write("out/marks.csv", 'student,comment\ncode_101,"Neat\nprint(1)"\n')
    grade(room, files)
    sent = feedback(room)
    assert set(sent) == {name for name in files if not name.endswith(".pdf")} | {"essay_104.html"}
    lines = sent["code_101_9001_sums.py"].decode().splitlines()
    assert {"# code: 10/10", "# print(1)"} <= set(lines) and all(line.startswith("#") for line in lines)
    with zipfile.ZipFile(io.BytesIO(sent["zip_102_9002_work.zip"])) as archive:
        assert b'"total">6/10' in archive.read("feedback.html")
    with tarfile.open(fileobj=io.BytesIO(sent["tar_103_9003_work.tar.gz"]), mode="r:gz") as archive:
        assert b'"total">4/10' in archive.extractfile("feedback.html").read()
    assert "code: 0/10" in json.loads(sent["notebook_105_9005_other.ipynb"])["cells"][0]["source"]


def test_canvas_quiz_uploads(room):
    book = 'Student,ID,Section,Sums (2)\n"Number, 1",101,A,\n"Négate, No",1101,A,\n"Question, The",55,A,\n'
    files = {
        "number_1101_question_55_9001_sums.py": room.right,
        "ngate_no1101_question_55_9002_sums.py": room.no_negate,
    }
    grade(room, files, roster=book)
    assert [row[1::2] for row in table(room, "canvas-upload.csv")[2:]] == [["101", "10"], ["1101", "6"]]


def test_an_anonymous_id_is_never_taken_for_a_canvas_id(room):
    files = {"anon_12345_9001_sums.py": room.right, "LATE_anon_Xy12z_9002_sums.py": room.no_negate}
    book = "Student,ID,Section,Sums (2),folder\nNo Negate,12345,A,,{}\nAll Right,102,A,,{}\n"
    first = grade(room, files, roster=book.format("", ""))[0]
    assert first.startswith("Warning: 2 of 2 submissions match nobody. The download is anonymous")
    assert room.scores() == {"102": "", "12345": ""}
    grade(room, files, roster=book.format("anon_Xy12z", "anon_12345"))
    assert [row[1::2] for row in table(room, "canvas-upload.csv")[2:]] == [["12345", "6"], ["102", "10"]]
    assert b"code: 6/10" in feedback(room)["LATE_anon_Xy12z_9002_sums.py"]


def attempt(user, time, source, zone="EDT"):
    prefix = f"Lab_2_{user}_attempt_2030-03-{time}"
    receipt = (
        f"Name: Some Body ({user})\nAssignment: Lab_2\nDate Submitted: March 14, 2030 4:00:00 PM {zone}\n\n"
        f"Files:\n\tOriginal filename: sums.py\n\tFilename: {prefix}_73756d73.py\n"
    )
    return {f"{prefix}.txt": receipt} | ({f"{prefix}_73756d73.py": source} if source else {})


def test_blackboard_with_attempts_and_its_tabbed_gradebook(room):
    room.configure(LATE)
    users = ["mends_late", "late", "breaks_late", "too_late", "extended", "cut_off", "away"]
    head = ["Last Name", "First Name", "Username", "Student ID", "Last Access", "Availability"]
    head += [
        "Total [Total Pts: up to 20 Score] |1",
        "Quiz [Total Pts: 5 Score] |2",
        "Sums [Total Pts: 20 Score] |3",
    ]
    rows = [
        ["Body", "Some", user, f"00{n}", "", "Yes", "", "4", "Needs Grading"] for n, user in enumerate(users)
    ]
    book = "".join("\t".join(f'"{cell}"' for cell in row) + "\n" for row in [head, *rows]).encode("utf-16")
    files = attempt("mends_late", "14-16-00-00", room.no_double) | attempt(
        "mends_late", "14-17-00-01", room.right
    )
    files |= attempt("late", "16-12-00-00", room.no_negate, zone="PDT")
    files |= attempt("breaks_late", "13-09-00-00", room.right) | attempt(
        "breaks_late", "14-17-00-00", room.no_negate
    )
    files |= attempt("breaks_late", "15-09-00-00", room.no_double)
    files |= attempt("too_late", "14-09-00-00", room.no_double) | attempt(
        "too_late", "20-09-00-00", room.right
    )
    files |= attempt("extended", "14-09-00-00", room.no_double) | attempt(
        "extended", "20-09-00-00", room.right
    )
    files |= attempt("cut_off", "14-09-00-00", "")
    printed = grade(room, files, roster=book, extensions="student,days\nextended,6\n")
    assert "Matches nobody:" not in printed
    assert table(room, "blackboard.csv")[0] == [*head[:4], head[-1]]
    marks = {row[2]: row[4] for row in table(room, "blackboard.csv")[1:]}
    assert marks == {
        "mends_late": "18",
        "late": "9.6",
        "breaks_late": "12",
        "too_late": "8",
        "extended": "20",
    }
    rows = room.rows()
    assert "in PDT, but was read in EDT" in rows["001"]["notes"] and "PDT" not in rows["000"]["notes"]
    assert rows["005"]["status"] == "pending" and "the download lacks" in rows["005"]["notes"]
    correct(room, "cut_off,total,1,\n")
    assert table(room, "blackboard.csv")[-1][2:] == ["cut_off", "005", "2"]


def test_brightspace_with_attempts_and_namesakes(room):
    room.configure(LATE)
    head = "OrgDefinedId,Username,Last Name,First Name,Quiz Points Grade <Numeric MaxPoints:5>"
    ours = "Lab 2: Sums Points Grade <Numeric MaxPoints:20 Weight:10>"
    names = ["Noon,Mends At", "Late,Day", "Name,Same", "Name,Same", "File,Adds A"]
    rows = "".join(f"#00{n},#u{n},{name},4,,#\n" for n, name in enumerate(names))
    files = {
        "index.html": "<html>",
        "1-77 - Mends At Noon - Mar 14, 2030 930 AM/sums.py": room.no_double,
        "1-77 - Mends At Noon - Mar 14, 2030 1224 PM/sums.py": room.right,
        "0-77 - Day Late - Mar 14, 2030 501 PM/sums.py": room.no_negate,
        "7-77 - Same Name - Mar 14, 2030 100 PM/sums.py": room.right,
        "9-77 - Adds A File - Mar 13, 2030 100 PM/sums.py": room.right,
        "9-77 - Adds A File - Mar 14, 2030 100 PM/plan.txt": "plan",
    }
    roster = f"{head},{ours},End-of-Line Indicator\n{rows}"
    printed = grade(room, files, roster=roster)
    assert printed[printed.index("Matches nobody:") + 1 :][:2] == ["  Same Name_7 (could be 002 or 003)", ""]
    assert table(room, "brightspace.csv") == [
        ["OrgDefinedId", "Username", ours, "End-of-Line Indicator"],
        ["#000", "#u0", "20", "#"],
        ["#001", "#u1", "10.8", "#"],
    ]
    assert (
        room.rows()["004"]["status"] == "pending"
        and "an earlier one had sums.py" in room.rows()["004"]["notes"]
    )


def test_gradescope_with_a_gradebook_from_elsewhere(room):
    record = "submission_{}:\n  :submitters:\n  - :name: Same Name\n    :sid: '{}'\n"
    files = {"submission_metadata.yml": record.format(101, "008") + record.format(102, "007")}
    files |= {"submission_101/sums.py": room.right, "submission_102/sums.py": room.no_negate}
    grade(room, files, gradebook="Student,ID,SIS User ID,Section\nSame Name,101,007,A\nSame Name,102,008,A\n")
    assert [row[1::3] for row in table(room, "canvas-upload.csv")[2:]] == [["101", "6"], ["102", "10"]]


def test_one_roster_serves_a_term(room):
    sheet = WORKSHEET + "Participant 1,Negate N.,negate@example.invalid,,,,10.00,-\n"
    sheet += "Participant 2,All Right,,,,,10.00,-\nParticipant 3,Not Enrolled,,,,,10.00,-\n"
    roster = "id,name,email,team\n1,All Right,,red\n2,No Negate,negate@example.invalid,red\n3,No Double,,\n"
    work = {"Negate N._1": room.no_negate, "All Right_2": room.right}
    files = {f"{k}_assignsubmission_file/sums.py": v for k, v in work.items()}
    printed = "\n".join(grade(room, files, roster=roster, gradebook=sheet, individual=True))
    assert "fits 3 (Not Enrolled)" in printed and "no row for 3 (No Double)" in printed
    assert room.scores() == {"1": "10", "2": "6", "3": ""}
    correct(room, "2,total,7,\n3,total,1,\n")
    assert column(room, "moodle.csv", 5) == ["7", "10", ""]


def test_a_folder_keeps_its_ids_when_the_kind_of_roster_changes(room):
    sheet = WORKSHEET + "Participant 1,No Negate,,,,,10.00,-\nParticipant 2,All Right,,,,,10.00,-\n"
    work = {"No Negate_1": room.no_negate, "All Right_2": room.right}
    files = {f"{k}_assignsubmission_file/sums.py": v for k, v in work.items()}
    room.write("out/marks.csv", "student,mark\n1,7\n")
    grade(room, files, roster=sheet)
    with pytest.raises(UsageError, match="1 was No Negate in the last run, but may be All Right"):
        grade(room, files, roster="id,name\n1,All Right\n2,No Negate\n")
    for options in ({}, {"gradebook": sheet}):
        assert "Marks that moved:" not in grade(room, files, roster=TERM, **options)
        assert room.scores() == {"1": "7", "2": "10", "s3": ""}
    assert column(room, "moodle.csv", 5) == ["7", "10"]


def test_a_part_that_most_lack_is_said_first(room):
    first = grade(room, {f"s{n}/essay.txt": "text" for n in (1, 2)} | {"s3/sums.py": room.right})[0]
    assert first.startswith("Warning: 2 of 3 submissions have nothing for code.") and "sums.py" in first


def test_the_command_takes_a_layout_and_only_recalls_the_class(room):
    work = room.download(
        {"hw_4_20301001_lee.zip": zipped(room.right), "hw_5_20301002_kim.zip": zipped(room.no_negate)}
    )
    roster = room.write("roster.csv", "id,team\n20301001,red\n20301002,red\n")
    room.grade("--roster", roster, "--individual", "--layout", "plain", work=work)
    room.grade("--only", "20301002", work=work)
    assert room.scores() == {"20301001": "10", "20301002": "6"}


def test_a_manual_part_follows_the_attempt_that_counts(room):
    room.configure(LATE)
    files = attempt("s1", "14-09-00-00", room.right) | attempt("s1", "15-09-00-00", room.no_double)
    files |= attempt("s2", "14-09-00-00", room.no_double) | attempt("s2", "25-09-00-00", room.no_negate)
    room.write("out/marks.csv", "student,part,mark,days late\ns1,style,3,\ns2,style,1,\ns2,,,0\n")
    grade(room, files, parts=("code", "style"))
    assert room.scores() == {"s1": "13", "s2": "7"}
    assert "attempt of 2030-03-14 09:00:00" in (room.out / "pages/s1.html").read_text()
