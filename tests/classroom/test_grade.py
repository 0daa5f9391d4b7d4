"""The `grade` command, from a download to the files for upload, and what a second run does."""

import json
import zipfile

from support import write_tree

LATE = '[policy]\ntime_zone = "UTC"\ndeadline = "2030-03-14 17:00"\nlate = { percent_per_day = 10 }'


def ages(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


def test_a_class_is_graded_and_then_only_what_changes(room):
    room.hand_in(s1=room.right, s2=room.no_negate, s3=room.no_double)
    write_tree(room.work, {"s4.zip": "not a zip"})
    first = room.grade("--jobs", 2)
    assert room.scores() == {"s1": "10", "s2": "6", "s3": "4", "s4": "0"}
    assert first.stdout.splitlines()[-1] == f"Dashboard: {room.out / 'index.html'}"
    assert "Grading" in first.stderr and "code: refused" in first.stdout
    report = json.loads((room.out / "reports/s2.json").read_text())
    assert (report["student"], report["score"]) == ("s2", 6) and report["inputs"]["submission"]

    before = ages(room.out)
    (room.work / "s1/sums.py").touch()
    second = room.grade(env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "Graded 0, unchanged 4." in second.stdout and ages(room.out) == before
    imported = {line.split("|")[-1].strip() for line in second.stderr.splitlines()}
    assert "mutagrade.classroom.run" in imported
    assert not imported & {"pytest", "jinja2", "rich", "mutagrade.grading.grade"}

    room.hand_in(s2=room.right, s3=room.no_double, s1=room.no_double)
    (room.work / "s4.zip").unlink()
    (room.out / "pages/s3.html").unlink()
    third = room.grade("--remove=s4").stdout
    assert "Graded 2, unchanged 1." in third
    assert third.partition("Marks that moved:\n")[2].splitlines()[:3] == [
        "  lowered  s1: 10 -> 4 (code 10 -> 4)",
        "  raised   s2: 6 -> 10 (code 6 -> 10)",
        "  removed  s4: 0",
    ]
    assert sorted(path.name for path in (room.out / "pages").iterdir()) == ["s1.html", "s2.html", "s3.html"]
    assert json.loads((room.out / "reports/s1.json").read_text())["seed"] == report["seed"]
    assert "Graded 3," in room.grade("--seed", report["seed"] + 1).stdout


def test_marks_waivers_and_penalties_run_no_student_code(room):
    room.hand_in(s1=room.right, s2=room.no_negate)
    parts = ("--part", "code", "--part", "style")
    room.grade(*parts)
    assert room.scores() == {"s1": "", "s2": ""} and room.rows()["s1"]["status"] == "pending"
    sheet = room.out / "marks.csv"
    text = (
        sheet.read_text().replace("s1,,style,,", "s1,,style,2.5,").replace("s2,,style,,3,", "s2,,style,1,3,1")
    )
    text += "all,,,,,,test_negate,The handout was unclear,\ns1,,,,,,test_typo,Appeal,\n"
    sheet.write_text(text)
    room.configure(LATE)
    done = room.grade(*parts)
    assert "Graded 0," in done.stdout and "row 5: nobody has a check or a bug called test_typo" in done.stderr
    assert room.scores() == {"s1": "12.5", "s2": "9.9"} and sheet.read_text() == text
    assert "time of submission is not known" in room.rows()["s1"]["notes"]
    assert "The handout was unclear" in (room.out / "pages/s2.html").read_text()
    assert json.loads((room.out / "reports/s2.json").read_text())["auto_score"] == 6


def test_from_a_canvas_download_to_its_gradebook(room):
    room.configure('[disclosure.release]\nhidden_checks = "names"')
    lines = [
        "Student,ID,SIS User ID,Section,Quiz (1),Lab 2: Sums (2),Current Score",
        ",,,,,Manual Posting,",
        "    Points Possible,,,,5.00,20.00,(read only)",
        '"A, Student",101,007,1,4.00,,80',
        '"A, Student",102,008,1,,,',
        '"B, Student",103,009,1,,,',
        '"C, Student",104,010,1,,EX,',
    ]
    names = ["astudent_101_9001", "astudent_LATE_102_9002", "cstudent_104_9003", "nobody_999_9004"]
    files = {f"{name}_sums.py": room.right for name in names} | {f"{names[1]}_sums.py": room.no_negate}
    done = room.grade("--roster", room.write("book.csv", "\n".join(lines)), work=room.download(files))
    lines[3:5] = ['"A, Student",101,007,1,4.00,20,80', '"A, Student",102,008,1,,12,']
    assert (room.out / "canvas.csv").read_text().splitlines() == lines
    assert "Handed in nothing:\n  103 (B, Student)" in done.stdout
    assert "Matches nobody:\n  nobody_999" in done.stdout and "102: Marked LATE" in done.stdout
    with zipfile.ZipFile(room.out / "feedback.zip") as archive:
        assert archive.namelist() == [f"{name}_sums.py" for name in names[:3]]
        assert "The secret reason" not in archive.read(archive.namelist()[1]).decode()
    assert "The secret reason" in (room.out / "staff/102.html").read_text()


def test_from_a_moodle_download_to_its_worksheet(room):
    room.configure(LATE)
    lines = [
        "Identifier,Full name,Grade,Maximum Grade,"
        "Last modified (submission),Last modified (grade),Feedback comments",
        'Participant 5,Student A,,100.00,"Friday, 15 March 2030, 5:01 PM",-,',
        'Participant 6,Student A,,100.00,"Friday, 15 March 2030, 5:01 PM",-,',
        "Participant 7,Student B,,100.00,-,-,",
    ]
    files = {f"Student A_{n}_assignsubmission_file_/sums.py": room.right for n in (5, 6)}
    sheets = ["--roster", room.write("sheet.csv", "\n".join(lines))]
    sheets += ["--extensions", room.write("more.csv", "student,days\n6,2\n")]
    room.grade(*sheets, work=room.download(files))
    filled = (room.out / "moodle.csv").read_text().splitlines()
    assert (
        filled[1] == lines[1].replace(",,", ",80,") + "<p>code: 10/10</p><p>Late by 2 days: 2 taken off</p>"
    )
    assert filled[2].startswith("Participant 6,Student A,100,") and filled[3] == lines[3]


def test_a_team_shares_one_grading_and_only_settles_a_tie(room):
    write_tree(room.work, {"s1/sums.py": room.right, "s2/sums.py": room.no_double, "s3/sums.py": room.right})
    roster = room.write("roster.csv", "id,group\ns1,red\ns2,red\ns3,\n")
    assert "Graded 2," in room.grade("--roster", roster).stdout
    assert room.scores() == {"s1": "", "s2": "", "s3": "10"}
    room.hand_in(s3=room.no_negate)
    done = room.grade("--only", "s2", "--use", "code=s2/sums.py")
    assert "double doubles" in done.stdout and room.scores() == {"s1": "4", "s2": "4", "s3": "10"}
    assert "Graded 1," in room.grade("--roster", roster).stdout
    assert room.scores() == {"s1": "4", "s2": "4", "s3": "6"}


def test_an_error_is_no_zero_and_is_never_cached(room):
    outage = room.write("outage", "")
    checks = room.course / "reference/sums/checks.py"
    checks.write_text(
        f"{checks.read_text()}    if __import__('os').path.exists({str(outage)!r}):\n        1 / 0\n"
    )
    room.hand_in(s1=room.right)
    room.grade(status=3)
    assert (room.rows()["s1"]["score"], room.rows()["s1"]["status"]) == ("", "error")
    outage.unlink()
    room.grade()
    assert room.scores() == {"s1": "10"}


def test_names_stay_text(room):
    names = ["=1+1", "../../escape", "<img src=x>\x1b[31m", "::error::x"]
    files = {f"submission_{n}/sums.py": room.right for n in range(4)}
    people = (
        f"submission_{n}:\n  :submitters:\n  - :sid: {json.dumps(name)}\n" for n, name in enumerate(names)
    )
    done = room.grade(work=room.download(files | {"submission_metadata.yml": "".join(people)}))
    assert "\x1b" not in done.stdout and "\n::" not in done.stdout
    assert "'=1+1" in room.scores() and len(list((room.out / "reports").iterdir())) == 4
    assert not list(room.top.glob("escape*"))
    assert not any("<img src=x" in page.read_text() for page in room.out.rglob("*.html"))


def test_grade_refuses_to_run_unconfined_unless_told_to(room):
    room.hand_in(s1=room.right)
    none = {"MUTAGRADE_CONFINEMENT": "none"}
    assert "--unconfined" in room.grade(env=none, status=3).stderr and not (room.out / "grades.csv").exists()
    room.grade("--unconfined", env=none)
    assert json.loads((room.out / "reports/s1.json").read_text())["confinement"] == "none"
    assert "Graded 1," in room.grade().stdout


def test_wrong_usage(room):
    room.hand_in(s1=room.right)
    assert "Name them with --only" in room.grade("--use", "code=a.py", status=2).stderr
    assert "Did you mean s1?" in room.grade("--only", "s11", status=2).stderr
    assert "--deadline: " in room.grade("--deadline", "soon", status=2).stderr
    room.write("out/.run/run.json", '{"format": 1, "assignment": "other"}')
    assert "holds the marks of other" in room.grade(status=2).stderr


def test_a_link_to_the_answers_or_to_a_classmate_earns_nothing(room):
    room.hand_in(honest=room.right)
    links = {
        "kept-elsewhere": room.write("elsewhere/sums.py", room.no_negate).parent,
        "reference": room.course / "reference/sums/python",
        "one-file.py": room.course / "reference/sums/python/sums.py",
        "example": write_tree(room.course / "submissions/sums/right", {"sums.py": room.right}),
        "classmate": "honest",
        "everything": room.top,
    }
    for name, target in links.items():
        (room.work / name).symlink_to(target)
    assert "It is a link" in room.grade().stdout
    unmarked = dict.fromkeys(("reference", "one-file", "example", "classmate", "everything"), "")
    assert room.scores() == {"honest": "10", "kept-elsewhere": "6"} | unmarked
