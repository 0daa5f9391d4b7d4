"""The autograder for Classroom 50, run as its runner does: in a checkout, on a Python with no mutagrade."""

import json
import shutil
import subprocess

import pytest

from mutagrade.course.load import load_assignment, read_tree
from mutagrade.errors import UsageError
from mutagrade.kits.classroom50 import pack_classroom50
from support import grader_for, mutagrade, write_tree

VARIABLES = {
    "CLASSROOM": "intro",
    "ASSIGNMENT": "half",
    "OWNER": "s001",
    "ASSIGNMENT_TYPE": "individual",
    "SUBMISSION_TAG": "submit/2030-01-01T00-00-00Z-abc",
    "COMMIT_URL": "https://git.example/commit",
    "RELEASE_URL": "https://git.example/release",
}
SETTINGS = """format = 1
title = "Half"
languages = ["python"]
[[part]]
id = "half"
kind = "implementation"
points = {}
python.files = ["half.py"]
cases.folder = "cases"
[[part]]
id = "style"
kind = "manual"
points = 5
"""
RIGHT = "number = int(input())\nprint(number / 2)  # the solution\n"


def course(folder, points, cases=("even", "odd", "secret/large")):
    files = {f"cases/{name}.in": text for name, text in zip(cases, ("4", "3", "98765"), strict=False)}
    files |= {"assignment.toml": SETTINGS.format(points), "python/half.py": RIGHT, "README.md": "# Half\n"}
    write_tree(folder / "course/reference/half", files)
    return folder / "course"


def test_a_push_gets_its_score_and_the_folder_holds_no_secret(installer, tmp_path):
    out = tmp_path / "autograders/half"
    done = mutagrade("pack", "half", "--for=classroom50", "--course", course(tmp_path, 3), "--out", out)
    assert (done.returncode, "in hundredths" in done.stdout) == (0, True), done.stderr
    assert not [path for path, data in read_tree(out).items() if b"98765" in data or b"/ 2)  #" in data]
    # Nothing that a student commits stands in for the result, or for a module that the script imports.
    work = {"half.py": "print(float(int(input()) // 2))", "result.json": "{}", "json.py": "", "pip.py": ""}
    checkout = write_tree(tmp_path / "checkout", work)
    environment = installer.fresh_python(tmp_path / "runner") | VARIABLES

    def run():
        command = ["python", out / "autograder.py"]
        return subprocess.run(command, cwd=checkout, env=environment, capture_output=True, check=False)

    done = run()
    assert done.returncode == 0, done.stderr
    result = json.loads((checkout / "result.json").read_text())
    assert result.pop("datetime").endswith("Z")
    assert result == {
        "schema": "classroom50/result/v1",
        "classroom": "intro",
        "assignment": "half",
        "assignment_type": "individual",
        "owner": "s001",
        "submission": VARIABLES["SUBMISSION_TAG"],
        "commit": VARIABLES["COMMIT_URL"],
        "release": VARIABLES["RELEASE_URL"],
        "review": VARIABLES["COMMIT_URL"],
        "score": 150,
        "max-score": 300,
        "tests": [{"test-name": "half (not final)", "passed": False, "score": 150, "max-score": 300}],
    }
    assert "1.5" in (checkout / "release-body.md").read_text()

    shutil.rmtree(out / "kit/reference")
    done = run()
    assert (done.returncode, b"not a zero" in done.stderr) == (1, True)
    assert not (checkout / "result.json").exists()


def test_whole_marks_stay_as_they_are_and_packing_again_replaces_the_kit(tmp_path):
    grader, out = grader_for(load_assignment(course(tmp_path, 4), "half")), tmp_path / "out"
    pack_classroom50(grader, out)
    write_tree(out, {"kit/stale.whl": ""})
    pack_classroom50(grader, out)
    assert json.loads((out / "autograder.json").read_text())["scale"] == 1
    assert not (out / "kit/stale.whl").exists()
    with pytest.raises(UsageError, match="is in the way"):
        pack_classroom50(grader, tmp_path / "course")


def test_an_assignment_with_nothing_visible_is_refused(tmp_path):
    assignment = load_assignment(course(tmp_path, 4, ["secret/even"]), "half")
    with pytest.raises(UsageError, match="no part can be marked"):
        pack_classroom50(grader_for(assignment), tmp_path / "out")
