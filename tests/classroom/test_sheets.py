"""Sheets, times and rosters, as people and spreadsheets write them."""

import csv
import datetime
import io
from zoneinfo import ZoneInfo

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mutagrade.classroom.names import archive_path, file_name
from mutagrade.classroom.sheets.roster import Directory, Student, read_roster
from mutagrade.classroom.sheets.tables import read_sheet, safe_csv
from mutagrade.classroom.sheets.times import read_time
from mutagrade.errors import UsageError

HEADINGS = {"student": ("student",), "mark": ("mark",)}
PARIS = ZoneInfo("Europe/Paris")
quick = settings(derandomize=True, deadline=None, max_examples=60)


def marks(path):
    return [(row["student"], row.amount("mark", 10)) for row in read_sheet(path, HEADINGS).rows()]


@pytest.mark.parametrize(
    "content",
    [
        "student,mark\n007,7.5\né1,\n",
        "\ufeffSTUDENT;Mark\r\n007;7,5\r\n;\r\né1;\r\n",
        'Marks, first term\n\n Student , MARK \n007, "7,5"\n\né1\n',
        'sep=;\nmark;student\n7,50;="007"\n;é1\n',
        "student\tmark\n007\t7.5\né1\t\n".encode("utf-16"),
        "student,mark\r007,7.5\ré1,\r".encode("cp1252"),
    ],
)
def test_every_way_of_saving_reads_alike(room, content):
    assert marks(room.write("marks.csv", content)) == [("007", 7.5), ("é1", None)]


def test_a_workbook_keeps_padded_ids_and_is_found_behind_a_cover(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    table = book.create_sheet()
    for row in (["Marks"], [], ["Student", "Mark"], [7, 7.5], ["é1", None]):
        table.append(row)
    table["A4"].number_format = "000"
    book.save(tmp_path / "marks.xlsx")
    assert marks(tmp_path / "marks.xlsx") == [("007", 7.5), ("é1", None)]


@pytest.mark.parametrize(
    ("value", "style"), [("=1+1", "General"), (0.5, "0%"), (datetime.datetime(2030, 5, 7), "d-mmm")]
)
def test_a_cell_that_is_no_plain_number_is_never_read_as_one(tmp_path, value, style):
    book = openpyxl.Workbook()
    book.active.append(["student", "mark"])
    book.active.append(["s001", value])
    book.active["B2"].number_format = style
    book.save(tmp_path / "marks.xlsx")
    with pytest.raises(UsageError, match=r"row 2: mark: .* is not a plain number"):
        marks(tmp_path / "marks.xlsx")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('s2,"1,234"', "a decimal or thousands"),
        ("s2,11", "between 0 and 10"),
        ("s2,-1", "between 0 and 10"),
        ("s2,nan", "not a plain number"),
        ("s2,7/10", "not a plain number"),
        ("s2,7,5", "more cells than the header"),
        ('s2,"7\ns3,8', "never closed"),
    ],
)
def test_a_bad_mark_names_its_row(room, line, cause):
    with pytest.raises(UsageError, match=rf"marks\.csv: row 5: .*{cause}"):
        marks(room.write("marks.csv", f"Title\nstudent,mark\n\ns1,1\n{line}\n"))


@pytest.mark.parametrize("content", [b"", b"PK\x03\x04broken", b"\xd0\xcf\x11\xe0", b"mark,student,Mark\n"])
def test_what_is_no_sheet_names_its_file(room, content):
    with pytest.raises(UsageError, match=r"marks\.csv: "):
        marks(room.write("marks.csv", content))


@quick
@given(st.text('=+-@;", \t\r\n\x1ba1', max_size=8))
def test_written_text_is_never_a_formula(text):
    written = safe_csv([[text, text]])
    for separator in ",;":
        cells = [cell for row in csv.reader(io.StringIO(written), delimiter=separator) for cell in row]
        assert not any(cell.lstrip().startswith(("=", "+", "-", "@")) for cell in cells)
    assert "\x1b" not in written


@quick
@given(st.text(max_size=300), st.text("./\\a:", max_size=8))
def test_a_name_is_never_a_path(first, second):
    for text in (first, second):
        name = file_name(text)
        assert name[0] not in ".-" and not set(name) & set("/\\:\0") and len(name.encode()) < 200
        assert not {"", ".."} & set(archive_path(text).split("/"))
    assert (file_name(first) == file_name(second)) == (first == second)


@pytest.mark.parametrize(
    "text",
    [
        "2030-03-14 17:00",
        "2030-03-14T16:00:00Z",
        "2030-03-14T17:00:00+01:00",
        "2030-03-14 08:00:00.123456000 -08:00",
        "2030-03-14 12:00 America/New_York",
        "2030-03-14 16:00 UTC",
        "14/03/2030 17:00",
        "3/14/2030 5:00 PM",
        "14.03.2030 17:00",
        "Thursday, 14 March 2030, 5:00 PM",
        "March 14th, 2030 at 5:00pm",
    ],
)
def test_times(text):
    assert read_time(text, PARIS) == datetime.datetime(2030, 3, 14, 16, tzinfo=datetime.UTC)


@pytest.mark.parametrize("text", ["2030-03-14", "14-03-2030", "2030-03-14 Europe/Paris"])
def test_a_bare_date_lasts_all_day(text):
    assert read_time(text, PARIS) == datetime.datetime(2030, 3, 14, 23, 59, 59, tzinfo=PARIS)


@pytest.mark.parametrize(
    ("text", "zone", "cause"),
    [
        ("01/02/2030 17:00", PARIS, "day or the month first"),
        ("2030-10-27 02:30", PARIS, "clocks change"),
        ("2030-03-31 02:30", PARIS, "clocks change"),
        ("2030-03-14 17:00", None, "no time zone"),
        ("2030-03-14 17:00 Mars/Base", PARIS, "not a time zone"),
        ("2030-02-30", PARIS, "not a time"),
        ("2030-03-14 17:00 EST", PARIS, "not a time"),
        ("soon", PARIS, "not a time"),
    ],
)
def test_a_time_is_never_guessed(text, zone, cause):
    with pytest.raises(ValueError, match=cause):
        read_time(text, zone)


def test_a_classroom_roster_has_aliases_and_teams(room):
    text = (
        "identifier,github_username,github_id,name,group_name\n007,octo-a,1,Student A,red\n8,octo-b,2,,red\n"
    )
    people = Directory(read_roster(room.write("roster.csv", text)).students)
    assert [s.id for s in people.find("OCTO-A")] == [s.id for s in people.find("7")] == ["007"]
    assert [s.id for s in people.find("Red")] == ["007", "8"]


def test_ids_that_differ_only_in_zeros_stay_apart():
    people = Directory([Student(id="007"), Student(id="07")])
    assert people.find("07")[0].id == "07"
    with pytest.raises(ValueError, match="could be 007 or 07"):
        people.find("7")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id\ns1\nS1\n", "row 3: S1 is also in row 2"),
        ("id,name\n,Student A\n", "row 2: has no id"),
        ("id\n1.23457E+11\n", "row 2: a spreadsheet has rounded"),
        ("s1,Student A\n", "no column is headed"),
        ("id,name\n", "lists nobody"),
    ],
)
def test_a_bad_roster_is_refused(room, text, cause):
    with pytest.raises(UsageError, match=cause):
        read_roster(room.write("roster.csv", text))
