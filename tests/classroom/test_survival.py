"""A run that is killed, meets another run, loses a worker or fills its disk loses nothing."""

import json
import os
import resource
import signal
import subprocess
import sys
import time

import pytest

EXPECTED = {f"s{n}": ("10", "6", "4")[n % 3] for n in range(9)}


@pytest.fixture
def room(room):
    room.hand_in(**{f"s{n}": (room.right, room.no_negate, room.no_double)[n % 3] for n in range(9)})
    return room


def start(room, **options):
    command = [sys.executable, "-m", "mutagrade", *room.arguments("--jobs", 1, "--seed", 5)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, text=True, start_new_session=True, **pipes, **options)


def wait_for(run, folder, pattern, count=1):
    while len(list(folder.glob(pattern))) < count and run.poll() is None:
        time.sleep(0.001)


def published(out):
    files = [out / "grades.csv", out / "index.html", *out.glob("reports/*"), *out.glob("pages/*")]
    return {file.relative_to(out): file.read_bytes() for file in files}


def test_a_run_killed_at_any_point_resumes_to_the_same_marks(room):
    room.grade("--seed", 5)
    unbroken, room.out = published(room.out), room.top / "broken"
    points = [
        (".lock", 1),
        (".run/results/*.json", 2),
        (".run/results/*.json", 5),
        ("pages/*", 3),
        ("*.csv", 1),
    ]
    stored = {}
    for pattern, count in points:
        with start(room) as run:
            wait_for(run, room.out, pattern, count)
            run.kill()
            run.communicate()
        now = {path: path.stat().st_mtime_ns for path in room.out.glob(".run/results/*.json")}
        assert stored.items() <= now.items()
        stored = now
        assert all(json.loads(path.read_text()) for path in room.out.rglob("*.json"))
    assert "Graded 0," in room.grade().stdout
    assert published(room.out) == unbroken and not list(room.out.rglob("*.tmp"))


def test_ctrl_c_ends_the_run_quietly(room):
    with start(room) as run:
        wait_for(run, room.out, ".run/results/*.json")
        os.killpg(run.pid, signal.SIGINT)
        _, errors = run.communicate(timeout=60)
    assert run.returncode == 130 and "Traceback" not in errors


def test_two_runs_on_one_folder_take_turns(room):
    with start(room) as first, start(room) as second:
        outputs = [run.communicate(timeout=120)[0] for run in (first, second)]
    assert (first.returncode, second.returncode) == (0, 0) and room.scores() == EXPECTED
    assert sorted(output.partition("Graded ")[2][:1] for output in outputs) == ["0", "9"]


def test_a_workers_death_costs_nothing_unless_it_repeats(room):
    # Checks run in the worker, so this one ends it: once for anybody, and always for one submission.
    once = room.write("once", "")
    checks = room.course / "reference/sums/checks.py"
    ending = f"""    import os
    if os.path.exists({str(once)!r}):
        os.unlink({str(once)!r})
        os._exit(9)
    if student.call("double", 0) == 99:
        os._exit(9)
"""
    checks.write_text(checks.read_text() + ending)
    room.hand_in(s5x=room.right.replace("2 * n", "2 * n or 99"))
    room.grade(status=3)
    assert room.scores() == EXPECTED | {"s5x": ""} and not once.exists()
    assert "the worker process ended twice" in room.rows()["s5x"]["notes"]


def test_a_full_disk_gives_a_clear_message_and_keeps_the_old_marks(room):
    room.grade("--seed", 5)
    (room.out / "marks.csv").write_text("student,mark\ns1,9\n")
    with start(room, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))) as run:
        _, errors = run.communicate(timeout=120)
    assert run.returncode == 3 and "s1.html: the disk is full" in errors and "Traceback" not in errors
    assert room.scores() == EXPECTED and not list(room.out.rglob("*.tmp"))
    assert "raised   s1: 6 -> 9" in room.grade().stdout


def test_a_result_cut_short_by_a_power_cut_is_graded_again(room):
    room.grade()
    next(room.out.glob(".run/results/*.json")).write_text("")
    (room.out / ".run/class.jsonl").write_text("")
    assert "Graded 1," in room.grade().stdout and room.scores() == EXPECTED
