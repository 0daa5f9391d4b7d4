"""The desk through its addresses, on a small course of an instructor's own."""

import json
import re
import shutil
import time
from urllib.parse import urlsplit

import pytest

from mutagrade.errors import CourseError
from support import ROOT, mutagrade, write_tree

RUBRIC = """
[[part.rubric]]
id = "names"
title = "Good names"
points = 2

[[part.rubric]]
id = "short"
title = "Short functions"
points = 1
"""
BOTH = ("--part=code", "--part=style")


@pytest.fixture
def marked(room):
    """A graded class of two, whose code earns 10 and 6, and whose style is pending."""
    room.configure(RUBRIC)
    room.hand_in(right=room.right, half=room.no_negate)
    room.grade(*BOTH)
    return room


def test_copies_combine_and_a_disagreement_is_left_open(marked, serve):
    copy = shutil.copytree(marked.out, marked.top / "copy")
    here, there = serve(marked.out), serve(copy)
    here.decide("first", "right", "mark", "style", ["names", "short"])
    here.decide("first", "half", "mark", "style", ["names"])
    there.decide("second", "right", "mark", "style", 3)
    there.decide("second", "half", "mark", "style", ["short"])
    there.end()
    assert "half,,,6,1,7," in (copy / "grades.csv").read_text()
    for name in ("second.jsonl", "second (1).jsonl"):
        shutil.copy(copy / "marking/second.jsonl", marked.out / "marking" / name)
    assert "first and second disagree on the mark for style" in marked.grade(*BOTH).stdout
    assert marked.scores() == {"right": "13", "half": ""}
    seen = here.seen("half", "mark", "style")
    assert here.decide("first", "half", "mark", "style", 1.5, seen=seen, status=400)["needs_reason"]
    here.decide("first", "half", "mark", "style", 1.5, seen=seen, reason="Met halfway")
    here.export()
    assert marked.scores() == {"right": "13", "half": "7.5"}
    exported = (marked.out / "grades.csv").read_bytes()
    assert "Marks that moved" not in marked.grade(*BOTH).stdout
    assert (marked.out / "grades.csv").read_bytes() == exported


def test_the_exports_catch_up_after_a_kill_and_with_a_file_that_is_copied_in(marked, serve):
    copy = shutil.copytree(marked.out, marked.top / "copy")
    there = serve(copy)
    there.decide("first", "right", "mark", "style", 3)
    there.decide("second", "half", "mark", "style", 1)
    there.kill()
    (marked.out / "marking").mkdir()
    shutil.copy(copy / "marking/first.jsonl", marked.out / "marking")
    desk = serve(marked.out)
    deadline = time.monotonic() + 60
    while not marked.scores()["right"] and time.monotonic() < deadline:
        time.sleep(0.1)
    assert marked.scores() == {"right": "13", "half": ""}
    shutil.copy(copy / "marking/second.jsonl", marked.out / "marking")
    desk.get("desk.css")
    desk.end()
    assert marked.scores() == {"right": "13", "half": "7"}


def test_similar_work_is_a_click_away_unless_names_are_hidden(room, serve):
    room.hand_in(original=room.right, copy=f"# Mine\n{room.right}")
    room.grade("--min-similarity=0.05")
    desk = serve(room.out)
    screen = desk.get("student", id=desk.handle("copy")).text
    assert "Similar to the work of: original, in code" in desk.screen("copy")
    assert "# Mine" in desk.text(re.search(r'href="(similar\?[^"]*)"', screen)[1])
    assert "original" not in desk.screen("copy", hide=1)


def test_a_request_for_review_is_listed_until_it_is_answered_and_any_student_is_found(room, serve):
    room.hand_in(s001="def (", s002=room.right)
    room.grade("--roster", room.write("class.csv", "id,name,tutor\ns001,,first\ns002,Łukasz,second\n"))
    desk = serve(room.out, "--as=first")
    assert "s001" in desk.text("class", state="review")
    assert "s002" not in desk.text("class")
    assert "s002" in desk.text("class", find="lukasz")
    desk.decide("first", "s001", "mark", "code", 0, reason="Nothing to credit")
    assert "s001" not in desk.text("class", state="review")


def test_an_edit_of_the_rubric_reaches_everybody_and_regrades_nobody(marked, serve):
    desk = serve(marked.out)
    desk.decide("first", "right", "mark", "style", ["names"])
    desk.decide("first", "half", "mark", "style", ["names", "short"])
    desk.decide("second", "", "points", "style", "1,5", key="names")
    desk.export()
    assert marked.scores() == {"right": "11.5", "half": "8.5"}
    marked.configure(RUBRIC.replace("points = 2", "points = 0.5"))
    assert "Graded 0" in marked.grade(*BOTH).stdout
    assert marked.scores() == {"right": "10.5", "half": "7.5"}
    marked.configure(RUBRIC.replace('"short"', '"brief"').replace("points = 2", "points = 0.5"))
    assert "has lost an item" in marked.grade(*BOTH).stdout
    assert marked.scores() == {"right": "10.5", "half": ""}
    assert "has lost an item" in desk.screen("half")


def test_the_marks_sheet_counts_until_it_is_replaced_and_other_sheets_get_a_notice(marked, serve):
    sheet = "student,part,mark,comment\nright,style,{},From the sheet\nhalf,style,1,\n"
    write_tree(marked.out, {"marks.csv": sheet.format(1), "marks (2).csv": sheet.format(3)})
    desk = serve(marked.out)
    assert "marks (2).csv is not read" in desk.screen("right")
    seen = desk.seen("right", "mark", "style")
    desk.decide("first", "right", "mark", "style", 2, seen=seen, reason="Appeal upheld")
    assert "marks (2).csv is not read" in marked.grade(*BOTH).stderr
    assert marked.scores() == {"right": "12", "half": "7"}
    assert "From the sheet" not in (marked.out / "pages/right.html").read_text()
    write_tree(marked.out, {"marks.csv": sheet.format(3)})
    assert "marks.csv and first disagree" in desk.screen("right")
    write_tree(marked.out, {"marks.csv": sheet.format(30)})
    assert "row 2: mark: 30 is not between 0 and 3" in desk.get("class").text


def test_waivers_overrides_and_bad_decisions(marked, serve):
    desk = serve(marked.out)
    shutil.rmtree(marked.work)
    shutil.rmtree(marked.course)
    for kind, part, value in [
        *(("mark", "style", value) for value in (3.5, -1, "nan", "two", True, ["nothing"], {})),
        ("mark", "plan", 1),
        ("waiver", "code", True),
        ("comment", "", {"text": "Where?", "line": 1, "file": 7}),
        ("praise", "", 1),
    ]:
        assert desk.decide("first", "half", kind, part, value, reason="So", status=400)["error"]
    desk.decide(" ", "half", "mark", "style", 1, status=400)
    assert not (marked.out / "marking").exists()
    desk.decide("first", "half", "mark", "style", [])
    desk.decide("first", "half", "waiver", "code", True, key="negate", reason="Unclear", everyone=True)
    desk.decide("first", "right", "mark", "", 12, reason="Agreed")
    desk.export()
    assert marked.scores() == {"right": "12", "half": "10"}
    desk.decide("first", "half", "waiver", "code", key="negate", everyone=True)
    desk.decide("first", "right", "mark", "")
    desk.export()
    assert marked.scores() == {"right": "", "half": "6"}


def test_choosing_between_two_files_grades_that_student_again(room, serve):
    write_tree(room.work, {"torn/a/sums.py": room.no_double, "torn/b/sums.py": room.no_negate})
    room.grade()
    desk = serve(room.out)
    assert "Grade a/sums.py Grade b/sums.py" in desk.screen("torn")
    assert desk.decide("first", "torn", "use", "code", 1) == {"said": "code: grade b/sums.py", "warning": ""}
    assert room.scores() == {"torn": "6"}
    assert "b/sums.py was graded. Choose another file Grade a/sums.py" in desk.screen("torn")
    away = room.work.rename(room.top / "away")
    assert "Your choice is saved" in desk.decide("first", "torn", "use", "code", 0)["warning"]
    room.grade(work=away)
    assert room.scores() == {"torn": "4"}
    room.grade("--only=torn", "--use=code=b/sums.py", work=away)
    room.grade(work=away)
    assert room.scores() == {"torn": "6"}


def test_a_repository_is_shown_at_its_graded_commit_and_names_can_be_hidden(room, serve):
    write_tree(room.course / "reference/sums", {"starter/python/sums.py": "def double(n):\n    pass\n"})
    room.commit(room.work / "s001", "2030-01-01T00:00:00Z", {"sums.py": f"# By Tidy Coder\n{room.right}"})
    room.commit(room.work / "s001", "2030-02-01T00:00:00Z", {"sums.py": "too_late = True\n"})
    room.grade("--deadline=2030-01-15 UTC", "--roster", room.write("class.csv", "id,name\ns001,Tidy Coder\n"))
    desk = serve(room.out)
    screen = desk.screen("s001")
    assert "return 2 * n" in screen
    assert "too_late" not in screen
    assert "pass return 2 * n" in desk.screen("s001", view="changes")
    assert re.search("Student A 1 commit .* not graded .* 2030-02-01", desk.screen("s001", view="commits"))
    for view in ("", "commits"):
        hidden = desk.get("student", id=desk.handle("s001"), hide=1, view=view).text
        assert not re.search("s001|Tidy|Coder|Student A", hidden + desk.get("class", hide=1).text)


def test_a_comment_follows_its_line_and_a_mark_on_older_work_waits(marked, serve):
    desk = serve(marked.out)
    work = re.search(r'data-work="(\w+)"', desk.get("student", id=desk.handle("half")).text)[1]
    desk.decide("first", "half", "comment", value={"work": work, "file": 0, "line": 2, "text": "Neat"})
    desk.decide("first", "half", "mark", "style", 2)
    marked.hand_in(half=f"# Mended\n{marked.right}")
    assert "The work has changed since first gave 2 for style" in marked.grade(*BOTH).stdout
    assert marked.scores()["half"] == ""
    desk.decide("first", "half", "mark", "style", 2)
    desk.export()
    assert marked.scores()["half"] == "12"
    assert "return 2 * n Neat" in desk.screen("half")


def test_work_is_shared_evenly_and_a_team_is_marked_once(room, serve):
    room.hand_in(**dict.fromkeys(("red", "s003", "s004", "s005", "s006"), room.right))
    roster = "id,team,tutor\ns001,red,\ns002,red,\ns003,,\ns004,,\ns005,,\ns006,,Third\n"
    room.grade(*BOTH, "--roster", room.write("class.csv", roster))
    desk = serve(room.out)
    desk.decide("first", "", "shares", value="second, first")
    shares = [
        re.findall(r"s00\d", desk.text("class", **{"as": name})) for name in ("first", "second", "third")
    ]
    assert sorted(student for share in shares for student in share) == [f"s00{n}" for n in range(1, 7)]
    assert [len(set(share) - {"s002"}) for share in shares] == [2, 2, 1]
    assert any({"s001", "s002"} <= set(share) for share in shares)
    desk.decide("first", "s001", "mark", "style", 3)
    desk.export()
    assert (room.scores()["s001"], room.scores()["s002"]) == ("13", "13")
    desk.decide("fourth", "s004", "mark", "style", 3)
    assert [desk.text("", **{"as": name})[:4] for name in ("fourth", "fifth")] == ["s005", "s003"]
    desk.decide("first", "s002", "mark", "style", 1, alone=True)
    desk.decide("first", "s001", "mark", "style", 2)
    desk.export()
    assert (room.scores()["s001"], room.scores()["s002"]) == ("12", "11")


def test_it_needs_its_token_and_refuses_other_hosts_and_origins(marked, serve):
    desk = serve(marked.out)
    address = urlsplit(desk.address)
    assert address.hostname == "127.0.0.1"
    for path in ("/", "/class", "/static/desk.js", f"{address.path[:-2]}/class", "/\u00e9/class"):
        assert desk.session.get(f"http://{address.netloc}{path}").status_code == 403
    decision = {"kind": "mark", "student": desk.handle("half"), "part": "style", "value": 3}
    for headers in (
        {"Host": f"other.invalid:{address.port}"},
        {"Origin": "http://other.invalid"},
        {"Origin": f"http://127.0.0.1:{address.port + 1}"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert desk.session.post(f"{desk.address}decision", json=decision, headers=headers).status_code in (
            400,
            403,
        )
        assert desk.session.get(f"{desk.address}class", headers=headers).status_code in (400, 403)
    assert not (marked.out / "marking").exists()
    assert desk.get("download", name="marks.csv").status_code == 404
    assert desk.get("similar", page=".run/run.json").status_code == 404
    assert desk.get("document", id=decision["student"], work="../run", file=0).status_code == 404
    taken = mutagrade("mark", marked.out, f"--port={address.port}")
    assert (taken.returncode, "Leave it out" in taken.stderr) == (2, True)


def test_a_line_that_was_cut_short_costs_no_other_decision(marked, serve):
    desk = serve(marked.out)
    desk.decide("first", "right", "mark", "style", 3)
    journal = marked.out / "marking/first.jsonl"
    line = journal.read_text()
    journal.write_text(line + line[:40])
    desk.decide("first", "half", "mark", "style", 1)
    desk.kill()
    assert "line 2 is cut short" in marked.grade(*BOTH).stderr
    assert marked.scores() == {"right": "13", "half": "7"}
    journal.write_text(json.dumps(json.loads(line) | {"format": 2}))
    assert "reads format 1, not 2" in marked.grade(*BOTH, status=2).stderr


def test_a_run_folder_of_the_release_opens_and_says_what_it_lacks(serve, tmp_path):
    here = shutil.copytree(ROOT / "tests/release/1.0.0", tmp_path / "stored")
    desk = serve(here / "run")
    screen = desk.screen("java-flawed")
    assert "does not hold the graded code" in screen
    assert "1.5/3" in screen
    seen = desk.seen("java-flawed", "mark", "design")
    desk.decide("first", "java-flawed", "mark", "design", 0.25, seen=seen, reason="Marked again")
    assert "0.25/3" in desk.screen("java-flawed")
    assert "Run `mutagrade grade` again" in desk.export()["error"]
    options = ["--course=course", "--out=run", "--roster=sheets/roster.csv", "--only=java-flawed"]
    settings = here / "run/.run/run.json"
    settings.write_text(settings.read_text().replace("{HERE}", here.as_posix()))
    assert (
        "design 1.5 -> 0.25"
        in mutagrade("grade", "shelf", "course/submissions/shelf", *options, cwd=here).stdout
    )
    assert "class Shelf" in desk.screen("java-flawed")
    assert "does not hold the graded code" in desk.screen("java-right")


def test_a_folder_that_is_no_run_is_refused(tmp_path):
    done = mutagrade("mark", tmp_path)
    assert (done.returncode, "is no run folder" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"short"', '"names"', r"rubric\[1\].id: an earlier item"),
        ("points = 2", "points = -4", r"rubric\[0\].points: the part has only 3"),
        ("title", "titel", "Did you mean title"),
    ],
)
def test_a_faulty_rubric_is_explained(room, old, new, message):
    with pytest.raises(CourseError, match=message):
        room.configure(RUBRIC.replace(old, new))


def test_extra_credit_is_no_part_of_full_marks_in_what_the_desk_exports(room, serve):
    room.configure("extra_credit = true")
    room.hand_in(right=room.right, half=room.no_negate)
    room.grade(*BOTH)
    desk = serve(room.out)
    desk.decide("first", "right", "mark", "style", 2)
    desk.decide("first", "half", "mark", "", 13, reason="Agreed")
    desk.export()
    assert room.scores() == {"right": "12", "half": "13"}
    assert room.rows()["right"]["max_score"] == "10"
    assert "Total /10" in desk.text("class")
