"""A small course, and the means to grade a class on it."""

import csv
import os
import subprocess
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pytest

from mutagrade.classroom.output import summary
from mutagrade.classroom.request import Request
from mutagrade.classroom.run import grade_class
from mutagrade.course.load import load_assignment
from support import mutagrade, write_tree

RIGHT = "def double(n):\n    return 2 * n\n\n\ndef negate(n):\n    return -n\n"

ASSIGNMENT = """
format = 1
title = "Sums"
languages = ["python"]

[[part]]
id = "code"
kind = "implementation"
points = 10
python.files = ["sums.py"]

[[part]]
id = "plan"
kind = "files"
points = 2
require = ["plan.txt"]
optional = true

[[part]]
id = "style"
kind = "manual"
points = 3
optional = true
"""

CHECKS = '''
from mutagrade.checks import check, expect


@check("code", weight=3)
def test_double(student):
    """double doubles"""
    expect(student.call("double", 4), 8)


@check("code", weight=2, hidden=True)
def test_negate(student):
    """negate changes the sign"""
    expect(student.call("negate", 4), -4, "The secret reason")
'''


class Notices(list):
    """Stands in for the terminal."""

    notice = list.append

    def track(self, items, total, label):
        return items


@dataclass
class Room:
    """A course, a folder for submissions and one for the output."""

    top: Path

    right = RIGHT
    # These earn 6 and 4 of the 10 points.
    no_negate = RIGHT.replace("-n", "n")
    no_double = RIGHT.replace("2 * n", "n")

    def __post_init__(self):
        self.course, self.work, self.out = self.top / "course", self.top / "work", self.top / "out"
        write_tree(self.course / "reference/sums", {"checks.py": CHECKS, "python/sums.py": RIGHT})
        (self.course / "mutants/sums").mkdir(parents=True)
        self.work.mkdir()
        self.configure("")

    def configure(self, tables):
        (self.course / "reference/sums/assignment.toml").write_text(f"{ASSIGNMENT}\n{tables}")
        return load_assignment(self.course, "sums")

    def hand_in(self, **sources):
        write_tree(self.work, {f"{student}/sums.py": source for student, source in sources.items()})

    def write(self, name, content):
        return write_tree(self.top, {name: content}) / name

    def download(self, files):
        path = self.top / "download.zip"
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return path

    def arguments(self, *options, work=None):
        place = ["grade", "sums", work or self.work, "--out", self.out, "--course", self.course]
        return [str(word) for word in (*place, *options)]

    def grade(self, *options, work=None, status=0, env=None):
        jobs = () if "--scheduler" in options else ("--jobs", 1)
        done = mutagrade(*self.arguments(*jobs, *options, work=work), env=env)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def run(self, work=None, **options):
        """Grade in this process, which is quicker than the command. Returns all that it would print."""
        request, notices = Request(submissions=work, out=self.out, jobs=1, **options), Notices()
        done = grade_class(load_assignment(self.course, "sums"), request, notices)
        return "\n".join([*notices, *summary.lines(done)])

    def rows(self):
        with (self.out / "grades.csv").open(encoding="utf-8-sig", newline="") as stream:
            return {row["student"]: row for row in csv.DictReader(stream)}

    def scores(self):
        return {student: row["score"] for student, row in self.rows().items()}

    def git(self, folder, *arguments, when="2030-01-01T00:00:00Z"):
        who = {"NAME": "Student A", "EMAIL": "a@example.invalid", "DATE": when}
        env = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in who.items()}
        env |= {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull}
        command = ["git", "-C", folder, *arguments]
        return subprocess.run(command, env=env, check=True, capture_output=True, text=True).stdout.strip()

    def commit(self, folder, when, files):
        """Commit files, in a new repository if need be, and return the commit's hash."""
        write_tree(folder, files)
        if not (folder / ".git").exists():
            self.git(folder, "init", "--quiet", "--template=", "--initial-branch=main")
        self.git(folder, "add", ".")
        self.git(folder, "commit", "--quiet", "--message=Work", when=when)
        return self.git(folder, "rev-parse", "HEAD")


@pytest.fixture
def room(tmp_path):
    return Room(tmp_path)
