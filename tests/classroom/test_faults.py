"""What the machine cannot read or run is an error for one student, and a rerun notices every change."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from support import ROOT, write_tree

# Root reads everything, unless it gives up the power to.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []


def grade_without(room, modes):
    """Grade while each path has its mode, and return each student's status and score."""
    usual = {room.work / path: (room.work / path).stat().st_mode for path in modes}
    for path, mode in modes.items():
        (room.work / path).chmod(mode)
    try:
        command = [*AS_A_USER, sys.executable, "-m", "mutagrade", *room.arguments("--jobs", 1)]
        done = subprocess.run(command, capture_output=True, text=True)
    finally:
        for path, mode in usual.items():
            path.chmod(mode)
    assert done.returncode == 3 and "Traceback" not in done.stderr, done.stdout + done.stderr
    return {student: row["score"] or row["status"] for student, row in room.rows().items()}


@pytest.mark.parametrize("folder", ["{}", "{}_10{}_assignsubmission_file"], ids=["plain", "moodle"])
def test_what_cannot_be_read_is_an_error_for_its_owner_alone(room, folder):
    names = ["fine", "shut", "unlisted", "unentered", "inner", "file"]
    top = {name: folder.format(name, number) for number, name in enumerate(names)}
    write_tree(room.work, {f"{path}/v1.0/sums.py": room.right for path in top.values()})
    write_tree(room.work, {f"{path}/sums.py": "" for path in top.values()})
    modes = {top["shut"]: 0, top["unlisted"]: 0o100, top["unentered"]: 0o400}
    modes |= {f"{top['inner']}/v1.0": 0, f"{top['file']}/v1.0/sums.py": 0}
    outcomes = {student.partition("_")[0]: mark for student, mark in grade_without(room, modes).items()}
    assert outcomes == dict.fromkeys(names, "error") | {"fine": "10"}
    assert "Graded 5, unchanged 1" in room.grade().stdout and set(room.scores().values()) == {"10"}


def test_unreadable_data_is_an_error_only_where_marks_are_lost(room):
    room.hand_in(needs=room.right.replace("2 * n", "int(open('factor.txt').read()) * n"), spare=room.right)
    write_tree(room.work, {"needs/factor.txt": "2", "spare/factor.txt": "2"})
    modes = {"needs/factor.txt": 0, "spare/factor.txt": 0}
    assert grade_without(room, modes) == {"needs": "error", "spare": "10"}


def test_an_unreadable_repository_is_not_an_empty_one(room):
    shut = {"top": "", "git": ".git", "heads": ".git/refs/heads", "main": ".git/refs/heads/main"}
    shut["objects"] = ".git/objects"
    for name in (*shut, "fine"):
        room.commit(room.work / name, "2030-01-01T00:00:00Z", {"sums.py": room.no_negate})
        room.hand_in(**{name: room.right})
    modes = {f"{name}/{path}": 0 for name, path in shut.items()}
    assert grade_without(room, modes) == dict.fromkeys(shut, "error") | {"fine": "6"}
    room.grade()
    assert set(room.scores().values()) == {"6"}


def test_a_worker_that_has_gone_bad_is_replaced(room):
    # Checks run in the worker. This one breaks for good in any process that has marked another student.
    checks = room.course / "reference/sums/checks.py"
    ending = """    import os
    me = str(student.call("negate", 1000))
    if os.environ.setdefault("FIRST_STUDENT", me) != me:
        raise OSError("worn out")
"""
    checks.write_text(checks.read_text() + ending)
    room.hand_in(**{f"s{n}": room.right.replace("-n", f"-n if n < 9 else {n}") for n in range(3)})
    room.grade()
    assert set(room.scores().values()) == {"10"}


def test_a_killed_worker_is_an_error_that_the_next_run_mends(room):
    switch = room.write("switch", "")
    checks = room.course / "reference/sums/checks.py"
    ending = f"    import os\n    if os.path.exists({str(switch)!r}):\n        os.kill(os.getpid(), 9)\n"
    checks.write_text(checks.read_text() + ending)
    room.hand_in(s1=room.right)
    room.grade(status=3)
    assert room.rows()["s1"]["status"] == "error" and not list(room.out.glob(".run/results/*"))
    switch.unlink()
    room.grade()
    assert room.scores() == {"s1": "10"}


def test_a_change_to_mutagrade_itself_reaches_the_marks_and_the_pages(room):
    package = shutil.copytree(ROOT / "harness/mutagrade", room.top / "install/harness/mutagrade")
    (room.top / "install/schemas").symlink_to(ROOT / "schemas")
    env = {"PYTHONPATH": str(package.parent)}
    room.hand_in(s1=room.right)
    room.grade(env=env)
    assert "Graded 0," in room.grade(env=env).stdout
    with next(package.rglob("settle.py")).open("a") as policy:
        policy.write(
            "\nimport dataclasses\n_settle = settle\n"
            "def settle(*args):\n"
            "    settled = _settle(*args)\n"
            "    return settled._replace(standing=dataclasses.replace(settled.standing, total=7))\n"
        )
    assert "s1: 10 -> 7" in room.grade(env=env).stdout
    with next(package.rglob("page.css")).open("a") as style:
        style.write(".added { color: red }\n")
    assert "Graded 0," in room.grade(env=env).stdout
    assert ".added" in (room.out / "pages/s1.html").read_text()
    with (package / "grading/scoring.py").open("a") as scoring:
        scoring.write("# Edited\n")
    assert "Graded 1," in room.grade(env=env).stdout


def test_a_linked_folder_of_the_course_is_read_and_watched(room):
    assignment = room.course / "reference/sums"
    shared = write_tree(room.top / "shared", {"cases.json": "8"})
    (assignment / "data").symlink_to(shared)
    (assignment / "python").rename(room.top / "python")
    (assignment / "python").symlink_to(room.top / "python")
    for name, target in {"itself": shared, "back": assignment, "above": room.top, "knot": "knot"}.items():
        (shared / name).symlink_to(target)
    checks = assignment / "checks.py"
    expected = "int(open(__file__.replace('checks.py', 'data/cases.json')).read())"
    checks.write_text(checks.read_text().replace(", 8)", f", {expected})"))
    assert set(room.configure("").texts) == {"python/sums.py"}
    room.hand_in(s1=room.right)
    room.grade()
    before = json.loads((room.out / "reports/s1.json").read_text())["inputs"]["assignment"]
    assert "Graded 0," in room.grade().stdout
    (shared / "cases.json").write_text(" 8")
    assert "Graded 1," in room.grade().stdout
    assert json.loads((room.out / "reports/s1.json").read_text())["inputs"]["assignment"] != before
