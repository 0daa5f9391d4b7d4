"""Whose an upload is, where names and numbers could mislead, and the sheets that say so."""

from datetime import datetime

import pytest

from mutagrade.classroom.handins.layouts import discover
from mutagrade.classroom.handins.matching import match
from mutagrade.classroom.handins.misread_class import misreading_warnings
from mutagrade.classroom.sheets import enrolment
from mutagrade.classroom.sheets.gradebooks import Grade, open_gradebook
from mutagrade.classroom.sheets.month_names import read_stamp
from mutagrade.classroom.sheets.roster import read_roster
from mutagrade.errors import UsageError
from support import mutagrade, write_tree

WORKSHEET = "Identifier,Full name,Group,Grade,Last modified (grade)\n"
BLACKBOARD = "Last Name,First Name,Username,Student ID,Last Access,Availability"


def matched(room, names, roster, teams=None):
    """The label of each student's work, and what matched nobody."""
    people = read_roster(room.write("roster.csv", roster))
    accounts = {student.account or student.id: student.name for student in people.students}
    layout = discover(room.download({name: name for name in names}), accounts=accounts)
    if people.kind == "Moodle":
        people = enrolment.with_groups(people, [hand_in.upload.owners[0] for hand_in in layout.hand_ins])
    if teams:
        people = enrolment.with_teams(people, room.write("teams.csv", teams), print)
    cohort = match(layout, people)
    return {s.id: e.label for e in cohort.entries for s in e.students if e.label}, cohort.unmatched


def moodle(*folders):
    return [f"{folder}_assignsubmission_file/sums.py" for folder in folders]


@pytest.mark.parametrize(
    "roster",
    [
        "Identifier,Full name,Grade,Last modified (grade)\nParticipant 1,Student A,,-\n",
        WORKSHEET + "Participant 1,Student A,Blue,,-\n",
        "id\n1\n",
        "id,name,team\n1,Student A,Blue\n",
    ],
)
def test_a_groups_id_is_never_a_participants(room, roster):
    owners, unmatched = matched(room, moodle("Red_1"), roster)
    assert not owners and unmatched[0].startswith("Red_1")


def test_moodle_teams_by_a_plain_roster(room):
    roster = "id,name,team\n1,Student A,R&D\n2,Student B,Team 1.1\n3,Student C,Team 11\n4,Student D,Old\n"
    folders = ["Ramp;D_2", "Team 1.1_3", "Team 11_1", "Old-Student D_1"]
    assert matched(room, moodle(*folders), roster) == (dict(zip("1234", folders, strict=True)), [])


def test_two_groups_of_one_name_get_nothing(room):
    owners, unmatched = matched(
        room, moodle("Red_7", "Red_8"), WORKSHEET + "Participant 1,Student A,Red,,-\n"
    )
    assert not owners and unmatched == [f"Red_{n} (one of several with this name, for 1)" for n in (7, 8)]


def test_a_stale_teams_sheet_does_not_overrule_the_worksheet_silently(room):
    roster = WORKSHEET + "Participant 1,Student A,Red,,-\nParticipant 2,Student B,Blue,,-\n"
    owners, unmatched = matched(room, moodle("Red_7"), roster, "student,team\n1,Blue\n2,Red\n")
    assert not owners and "different members" in unmatched[0]


def test_the_default_group_waits_for_its_authors(room):
    roster = "ID,Nimi,Tila,Ryhmä,Arvosana,Maksimi,Muokattu (palautus),Muokattu (arvosana)\n"
    roster += "Osallistuja 1,Student A,-,Oletusryhmä,,10,-,-\nOsallistuja 2,Student B,-,Oletusryhmä,,10,-,-\n"
    owners, unmatched = matched(room, moodle("Oletusryhmä"), roster)
    assert not owners and "shared by all who have no group" in unmatched[0]
    assert matched(room, moodle("Oletusryhmä"), roster, "id,team\n2,Oletusryhmä\n") == (
        {"2": "Oletusryhmä"},
        [],
    )


def test_anonymous_marking_in_moodle_goes_by_participant(room):
    roster = "Identifier,Status,Grade,Last modified (grade)\nParticipant 1,,,-\nParticipant 2,,,-\n"
    assert matched(room, moodle("Participant_2"), roster) == ({"2": "Participant_2"}, [])


def test_a_canvas_group_whose_member_is_in_another_team_is_not_given(room):
    roster = "Student,ID,Section,Group\nStudent A,101,1,Red\nStudent B,102,1,Blue\n"
    reason = "blue_101 (handed in by 101, who is not in team Blue)"
    assert matched(room, ["blue_101_9001_sums.py"], roster) == ({}, [reason])


def test_two_accounts_with_one_name_are_not_one_student(room):
    names = [f"{user}-77 - Student A - May 18, 2030 930 AM/sums.py" for user in (15, 16)]
    assert matched(room, names, "id,name\ns1,Student A\n")[0] == {}
    roster = "id,name,folder\ns1,Student A,16-77\ns2,Student A,15-77\n"
    assert matched(room, names, roster) == ({"s1": "Student A_16", "s2": "Student A_15"}, [])


def test_blackboard_usernames_are_found_without_receipts(room):
    names = [f"Lab_2_{user}_attempt_2030-03-14-09-00-00_sums.py" for user in ("s_1", "s_2")]
    roster = f"{BLACKBOARD}\nA,Student,s_1,2,,Yes\nB,Student,s_2,1,,Yes\n"
    assert matched(room, names, roster) == ({"2": "s_1", "1": "s_2"}, [])


def test_a_comment_in_a_receipt_cannot_claim_anothers_file(room):
    mine, theirs = (f"Lab_{user}_attempt_2030-03-14-09-00-00" for user in ("copies", "works"))
    receipt = (
        f"Name: Student A (copies)\nComments:\n\tOriginal filename: sums.py\n\tFilename: {theirs}_sums.py\n"
    )
    layout = discover(room.download({f"{mine}.txt": receipt, f"{theirs}_sums.py": "a"}))
    assert {h.upload.label: list(h.upload.files) for h in layout.hand_ins} == {
        "copies": [],
        "works": ["sums.py"],
    }


@pytest.mark.parametrize(
    ("name", "system"),
    [
        ("15-77 - Student A - B - May 18, 2030 930 AM/src/a - b.py", "Brightspace"),
        ("15-77 - Student A - 18 May 2030 0930 - sums.py", "Brightspace"),
        ("Lab_s1_attempt_2030-05-18-09-30-00_sums.py", "Blackboard"),
    ],
)
def test_a_download_of_one_attempt_reads_alike_zipped_or_not(room, name, system):
    for path in (room.download({name: "a"}), write_tree(room.work, {name: "a"})):
        layout = discover(path)
        (hand_in,) = layout.hand_ins
        assert (layout.system, hand_in.upload.stamp) == (system, datetime(2030, 5, 18, 9, 30))
        assert all(name.endswith(file) for file in hand_in.source.load("x").files)


@pytest.mark.parametrize(
    "names",
    [
        ["hw_4_20301001_lee.zip", "hw_4_20301002_kim.zip", "hw_4_20301003_roe.zip"],
        ["hw_4_20301001_lee.py", "hw_4_20301001_kim.py", "hw_4_20301001_roe.py"],
        ["lee_101_2030_hw.zip", "kim_101_2030_hw.zip", "roe_101_2030_hw.zip"],
    ],
)
def test_ordinary_names_are_not_taken_for_canvas_unless_the_user_says_so(room, names):
    path = room.download(dict.fromkeys(names, "a"))
    assert (discover(path).system, len(discover(path).hand_ins)) == ("folder", 3)
    assert discover(path, layout="canvas").system == "Canvas"
    for layout in ("moodle", "git"):
        with pytest.raises(UsageError, match=f"nothing in it fits --layout {layout}"):
            discover(path, layout=layout)


def test_the_layout_settles_whether_clones_are_read_as_git(room):
    room.commit(room.work / "s1", "2030-01-01T00:00:00Z", {"sums.py": "a"})
    assert [discover(room.work, layout=layout).system for layout in (None, "plain")] == ["git", "folder"]
    room.hand_in(s2="a", s3="a")
    assert [discover(room.work, layout=layout).system for layout in (None, "git")] == ["folder", "git"]


@pytest.mark.parametrize(
    ("names", "roster", "cause"),
    [
        (moodle("Red_1", "Blue_2"), "id\n1\n2\n", "the roster has no teams"),
        (["a_101_9001_a.py", "b_102_9002_a.py"], "Student,ID,Section\nC,103,1\n", "another course"),
        (["hw_4_20301001_a.zip", "hw_5_20301002_b.zip"], "id\n20301001\n", "add --layout plain"),
        (["a/a.py", "b/a.py", "s1/a.py"], "id\ns1\n", "2 of 3 submissions match nobody. Names such as a "),
        (["1-2 - A B - May 1, 2030 930 AM/a.py"], "Username,End-of-Line Indicator\n#a,#\n", "has no names"),
        ([f"{n}/a.py" for n in "abcd"], "id,team\na,red\nb,red\nc,blue\nd,blue\n", "add --individual"),
    ],
)
def test_a_misread_class_gets_its_likely_cause(room, names, roster, cause):
    layout, people = (
        discover(room.download(dict.fromkeys(names, "a"))),
        read_roster(room.write("r.csv", roster)),
    )
    (doubt,) = misreading_warnings(layout, people, match(layout, people))
    assert cause in doubt


@pytest.mark.parametrize(
    "text",
    [
        "Mar 14, 2030 501 PM",
        "14 March, 2030 1701",
        "Donnerstag, 14. März 2030, 17:01",
        "jeudi 14 mars 2030, 17:01",
        "jueves, 14 de marzo de 2030, 17:01",
        "quinta, 14 mar. 2030, 5:01 p.m.",
        "2030年 03月 14日(木曜日) 17:01",
    ],
)
def test_a_systems_time_in_the_users_language(text):
    assert read_stamp(text) == datetime(2030, 3, 14, 17, 1)


@pytest.mark.parametrize(
    "text",
    ["14 jui 2030 17:01", "14 maaliskuuta 2030, 17.01", "2030年03月14日 下午 05:01", "1/2/2030 17:01", "-"],
)
def test_a_systems_time_is_never_guessed(text):
    assert read_stamp(text) is None


def test_a_teams_sheet_replaces_the_rosters_teams(room):
    roster, notices = read_roster(room.write("roster.csv", "id,team\n007,red\n8,red\n9,red\n")), []
    sheet = room.write("teams.csv", "Teams\n\nTEAM;Student\nblue;7\nblue;9\nblue;left\n")
    assert [s.team for s in enrolment.with_teams(roster, sheet, notices.append).students] == [
        "blue",
        "",
        "blue",
    ]
    assert "row 6: no student or team is called left" in notices[0]
    with pytest.raises(UsageError, match="row 3: row 2 puts 8 in another team"):
        enrolment.with_teams(roster, room.write("teams.csv", "id,team\n8,a\n8,b\n"), print)


def test_a_gradebook_is_joined_by_lasting_ids_and_never_between_namesakes(room):
    roster = read_roster(room.write("term.csv", "id,name\n101,Same Name\n102,Same Name\n7,Twin\n8,Twin\n"))
    text = "Student,ID,SIS User ID,Section\nSame Name,101,102,1\nSame Name,102,101,1\nTwin,103,,1\n"
    people = enrolment.joined(roster, read_roster(room.write("book.csv", text)), print)
    assert {s.id: s.sheet_id for s in people.students} == {"101": "102", "102": "101", "7": "", "8": ""}


@pytest.mark.parametrize(
    ("head", "cell"),
    [
        (f'{BLACKBOARD},"Sums [Total Pts: 1,000 Score] |3"', "725"),
        (
            'Apellidos,Nombre,Usuario,Número,Acceso,Disponible,"Sums [Puntos totales: 2,5 Puntuación] |3"',
            '"1,81"',
        ),
    ],
)
def test_blackboards_maximum_is_read_from_the_heading(room, head, cell):
    roster = read_roster(room.write("book.csv", f"{head}\nA,Student,a,007,,Yes,\n"))
    (text,) = open_gradebook(roster, room.configure(""), None).files({"007": Grade(7.25, "")}, 10).values()
    assert text.splitlines()[1] == f"A,Student,a,007,{cell}"


@pytest.mark.parametrize(
    ("heading", "cause"),
    [
        ("Sums [Total Pts: 20 Percentage] |3", "does not hold points"),
        ("Sums [Pkt.: 1.000 Note] |3", "thousands"),
    ],
)
def test_a_column_that_points_would_be_misread_in_is_refused(room, heading, cause):
    roster = read_roster(room.write("book.csv", f"{BLACKBOARD},{heading}\nA,Student,a,007,,Yes,\n"))
    with pytest.raises(UsageError, match=cause):
        open_gradebook(roster, room.configure(""), None)


def test_extra_credit_is_cut_only_for_moodle(room):
    sheets = {
        "Identifier,Grade,Maximum Grade,Last modified (grade)\nParticipant 1,,20.00,-\n": ",20,20.00",
        "Student,ID,Section,Sums (2)\nPoints Possible,,,20.00\nA,1,1,\n": "A,1,1,24",
    }
    for text, filled in sheets.items():
        book = open_gradebook(read_roster(room.write("book.csv", text)), room.configure(""), None)
        assert all(filled in sheet for sheet in book.files({"1": Grade(12, "")}, 10).values())
        assert bool(book.above_maximum(["1"])) == (book.file == "moodle.csv")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Username,End-of-Line Indicator\n#a,#\nTotal,\n", "row 3: does not end with #"),
        ("Username,Sums Points Grade <Numérique Max:20>,End-of-Line Indicator\n#a,,#\n", "cannot be read"),
        (
            "Bewertung,Geändert (Abgabe),Geändert (Bewertung),ID\n,-,-,Teilnehmer/in1\n",
            "as it was downloaded",
        ),
    ],
)
def test_an_altered_gradebook_is_refused(room, text, cause):
    with pytest.raises(UsageError, match=cause):
        open_gradebook(read_roster(room.write("book.csv", text)), room.configure(""), None)


def test_an_id_that_a_spreadsheet_gave_decimals_is_uploaded_whole(room):
    roster = read_roster(room.write("book.csv", f"{BLACKBOARD}\nA,Student,12.0,34.0,,Yes\n"))
    (text,) = open_gradebook(roster, room.configure(""), None).files({"34": Grade(6, "")}, 10).values()
    assert text.splitlines()[1] == "A,Student,12,34,6"


def test_collect_divides_the_class_as_grade_does(room):
    for name in ("s1", "s2", "blue"):
        room.commit(room.top / "remote" / name, "2030-01-01T00:00:00Z", {"sums.py": name})
    roster = room.write("roster.csv", "id,team\ns1,red\ns2,red\n")
    teams = room.write("teams.csv", "student,team\ns1,blue\ns2,blue\n")
    for field, option, cloned in (
        ("id", "--individual", ["s1", "s2"]),
        ("group", f"--teams={teams}", ["blue"]),
    ):
        url = f"{room.top.as_posix()}/remote/{{{field}}}"
        done = mutagrade("collect", roster, "--url", url, "--out", room.top / field, option)
        assert done.returncode == 0, done.stdout + done.stderr
        assert sorted(path.read_text() for path in (room.top / field).glob("*/sums.py")) == cloned
