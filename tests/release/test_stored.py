"""What users stored with release 1.0.0 opens whole, and gives the marks that it gave then.

Release 1.0.0 wrote all of `1.0.0/` but the course, the sheets and the entries in the marks sheet. Never edit
it or write it again: when one of these tests fails, the product needs a migration. The tests use only the
command line, as those users do.
"""

import csv
import json
import shutil
import subprocess
import zipfile
from pathlib import Path

import jsonschema
import pytest

from support import ROOT, mutagrade

STORED = Path(__file__).with_name("1.0.0")
SHEETS = ("roster", "extensions", "exam")


@pytest.fixture
def here(tmp_path):
    """A copy to work in. A run folder names its sheets by their full paths, for which {HERE} stands."""
    copy = shutil.copytree(STORED, tmp_path / "stored")
    settings = copy / "run/.run/run.json"
    settings.write_text(settings.read_text().replace("{HERE}", copy.as_posix()))
    return copy


def succeed(*args, cwd):
    done = mutagrade(*args, cwd=cwd)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def grade(here, *options):
    return succeed(
        "grade", "shelf", "course/submissions/shelf", "--course=course", "--out=run", *options, cwd=here
    )


def load(path):
    return json.loads(path.read_bytes())


def grades(path, like):
    """The rows, in the columns of the stored sheet. Notes are prose, which may be reworded."""
    columns = [name for name in like.read_text().splitlines()[0].split(",") if name != "notes"]
    return [{name: row[name] for name in columns} for row in csv.DictReader(path.read_text().splitlines())]


def marks(report):
    return {
        part["id"]: (
            [part[key] for key in ("verdict", "score", "max_score", "final", "language", "files")],
            {result["id"]: (result["verdict"], result["credit"]) for result in part["results"]},
        )
        for part in report["parts"]
    }


def fields(report):
    parts = report["parts"]
    results = [result for part in parts for result in part["results"]]
    examples = [result["counterexample"] for result in results if result["counterexample"]]
    levels = {"report": [report], "part": parts, "result": results, "counterexample": examples}
    return {(level, key) for level, tables in levels.items() for table in tables for key in table}


def assert_same_report(new, old):
    assert marks(new) == marks(old)
    assert (new["score"], new["auto_score"]) == (old["score"], old["auto_score"])
    assert fields(new) >= fields(old)


def test_the_course_is_still_sound(here):
    succeed("verify", "shelf", "--course=course", cwd=here)


def test_a_run_folder_keeps_its_seed_choices_and_marks_sheet(here):
    printed = grade(here, *(f"--{sheet}=sheets/{sheet}.csv" for sheet in SHEETS))
    old = STORED / "run/grades.csv"
    assert grades(here / "run/grades.csv", old) == grades(old, old)
    assert "Marks that moved" not in printed
    assert (here / "run/marks.csv").read_bytes() == (STORED / "run/marks.csv").read_bytes()
    for stored in (STORED / "run/reports").iterdir():
        report = load(here / "run/reports" / stored.name)
        assert_same_report(report, load(stored))
        assert report["seed"] == load(stored)["seed"]
    assert "Appeal upheld" in (here / "run/pages/python-flawed.html").read_text()
    with (
        zipfile.ZipFile(here / "run/feedback.zip") as new,
        zipfile.ZipFile(STORED / "run/feedback.zip") as was,
    ):
        assert new.namelist() == was.namelist()


def test_regrading_one_student_recalls_the_sheets_and_keeps_everybody_else(here):
    grade(here, "--only=python-flawed")
    old = STORED / "run/grades.csv"
    assert grades(here / "run/grades.csv", old) == grades(old, old)
    dashboard = (here / "run/index.html").read_text()
    assert all(name in dashboard for name in ("Right Python", "Right Java", "Flawed Java", "No Work"))


@pytest.mark.parametrize("stored", sorted(STORED.glob("reports/*.json")), ids=lambda path: path.stem)
def test_a_kit_gives_the_marks_that_it_gave(stored, here):
    """Each report is named after a kit and the work that was put in it."""
    kit, work = stored.stem.split(".")
    code = here / kit / work.partition("-")[0]
    shutil.rmtree(code)
    shutil.copytree(here / "course/submissions/shelf" / work, code)
    (code / "DESIGN.md").replace(here / kit / "DESIGN.md")
    done = mutagrade("check", "--format=json", cwd=here / kit)
    assert done.returncode == (0 if work.endswith("right") else 1), done.stdout + done.stderr
    assert_same_report(json.loads(done.stdout), load(stored))


def test_a_list_of_commits_still_holds_back_what_was_pushed_later(here):
    for name in ("empty", "pushed-later"):
        subprocess.run(["git", "init", "-q", "--bare", "-b", "main", here / "clones" / name], check=True)
    history = (here / "git/pushed-later.fast-export").read_bytes()
    subprocess.run(["git", "fast-import", "--quiet"], input=history, cwd=here / "clones" / name, check=True)
    options = ["--course=course", "--commits=git/commits.csv", "--part=shelf", "--seed=7", "--out=marks"]
    assert "Later commits were ignored" in succeed("grade", "shelf", "clones", *options, cwd=here)
    old = STORED / "git/grades.csv"
    assert grades(here / "marks/grades.csv", old) == grades(old, old)


def test_reports_fit_the_schema():
    validator = jsonschema.Draft202012Validator(load(ROOT / "schemas/report.schema.json"))
    reports = [*STORED.glob("reports/*.json"), *STORED.glob("run/reports/*.json")]
    assert len(reports) == 11
    for report in reports:
        validator.validate(load(report))


@pytest.mark.parametrize("saved", sorted(STORED.glob("games/*")), ids=lambda path: path.name)
def test_a_saved_game_is_still_valid(saved):
    assert f"{saved.name}: valid" in succeed("validate", saved.stem, saved.name, cwd=saved.parent)
