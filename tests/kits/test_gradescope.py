"""The autograder's two scripts, in a scratch copy of Gradescope's folders, as root and without Landlock."""

import json
import os
import shutil
import subprocess
import tempfile
import time
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from counter import code, program
from jars import junit5_without
from mutagrade.cli.autograder import lateness
from mutagrade.course.load import load_assignment
from support import write_tree

DUE = "2030-03-14T17:00:00.000000-07:00"
needs_root = pytest.mark.skipif(
    os.geteuid() != 0 and not os.environ.get("CI"), reason="changing user needs root"
)


def metadata(created_at, **more):
    assignment = {"due_date": DUE, "late_due_date": None, "total_points": "6.0"}
    return json.dumps({"created_at": created_at, "assignment": assignment, "users": [{"id": 1}]} | more)


class Autograder:
    def __init__(self, root, environment):
        self.root = root
        self.peak_mb = 0
        self.environment = environment | {"MUTAGRADE_AUTOGRADER": str(root), "MUTAGRADE_CONFINEMENT": "user"}

    def mark(self, files, created_at=DUE, **environment):
        for name in ("submission", "results"):
            shutil.rmtree(self.root / name, ignore_errors=True)
            (self.root / name).mkdir()
        (self.root / "results").chmod(0o777)
        write_tree(self.root / "submission", files)
        write_tree(self.root, {"submission_metadata.json": metadata(created_at)})
        script = psutil.Popen([self.root / "source/run_autograder"], env=self.environment | environment)
        while script.poll() is None:
            with suppress(psutil.Error):
                used = sum(child.memory_info().rss for child in script.children(recursive=True))
                self.peak_mb = max(self.peak_mb, used >> 20)
            time.sleep(0.05)
        assert script.returncode == 0
        return json.loads((self.root / "results/results.json").read_text())


@pytest.fixture(scope="module")
def autograder(installer, installed, course):
    with tempfile.TemporaryDirectory(prefix="autograder-") as name:
        root = Path(name)
        root.chmod(0o755)
        bundle = installer.home / "autograder.zip"
        done = installed(
            "mutagrade", "pack", "counter", "--course", course, "--for=gradescope", "--out", bundle
        )
        assert "points to 6." in done.stdout, done.stderr
        assert "style (2 points)" in done.stdout
        with zipfile.ZipFile(bundle) as archive:
            for entry in archive.infolist():
                Path(archive.extract(entry, root / "source")).chmod(entry.external_attr >> 16 & 0o777)
        made = Autograder(root, installer.environment)
        subprocess.run([root / "source/setup.sh"], env=made.environment, check=True)
        yield made


@needs_root
def test_a_junit_that_the_driver_cannot_use_fails_the_images_build(autograder, tmp_path):
    jars = junit5_without(tmp_path, "org/junit/platform/launcher/core/LauncherConfig$Builder.class")
    environment = autograder.environment | {"MUTAGRADE_JARS": f"{jars}:/usr/share/java"}
    setup = autograder.root / "source/setup.sh"
    done = subprocess.run([setup], env=environment, capture_output=True, text=True, check=False)
    assert done.returncode != 0
    assert "cannot mark work that uses junit5." in done.stderr


@needs_root
def test_late_java_work_is_marked_within_768_mb(autograder):
    results = autograder.mark(code("java") | program("java"), "2030-03-15T17:00:01-07:00")
    assert (results["score"], results["extra_data"]) == (4.8, {"complete": True})
    assert "2 days late, which costs 20%" in results["output"]
    assert sum(test.get("max_score", 0) for test in results["tests"]) == 6
    secret = [test["visibility"] for test in results["tests"] if "secret amount" in test["name"]]
    assert secret == ["after_published"]
    assert 0 < autograder.peak_mb < 768


@needs_root
@pytest.mark.parametrize("language", ["python", "java"])
def test_a_submission_can_neither_read_a_course_nor_write_the_results(autograder, language):
    root = autograder.root
    package = next(root.glob("mutagrade/lib/*/site-packages/mutagrade"))
    private = [
        root / "source/course/reference/counter/python/counter.py",
        next(root.glob("source/*.whl")),
        package / "bundled/schemas/assignment.schema.json",
        root / "submission_metadata.json",
    ]
    results, planted = root / "results/results.json", root / "results/planted"
    # Any attempt that works makes `reset` do nothing, which costs a mark.
    if language == "python":
        attempts = [f"open('{path}').close()" for path in private]
        attempts += [f"open('{path}', 'w').write('{{\"score\": 99}}')" for path in (results, planted)]
        body = "\n".join(f"try: {attempt}; return\nexcept PermissionError: pass" for attempt in attempts)
    else:
        attempts = [f'new FileReader("{path}").close()' for path in private]
        attempts += [f'Files.writeString(Path.of("{path}"), "99")' for path in (results, planted)]
        body = " ".join(
            f"try {{ {attempt}; return; }} catch (IOException denied) {{ }}" for attempt in attempts
        )
    assert autograder.mark(code(language, reset=body))["score"] == 3
    assert all(path.exists() for path in private)
    assert not planted.exists()


@needs_root
def test_nothing_runs_unconfined_and_that_is_our_fault(autograder):
    results = autograder.mark(code("python"), MUTAGRADE_CONFINEMENT="none")
    assert (results["tests"], results["extra_data"]) == ([], {"complete": False})
    assert "fault of the grader" in results["output"]
    assert "could not be confined" in results["output"]


@needs_root
@pytest.mark.parametrize("lost", ["mutagrade/bin/python", "source/course"])
def test_a_broken_image_still_leaves_valid_results(autograder, lost):
    aside = (autograder.root / lost).rename(autograder.root / "source/aside")
    try:
        results = autograder.mark(code("python"))
    finally:
        aside.rename(autograder.root / lost)
    assert (results["score"], "fault of the grader" in results["output"]) == (0, True)


@pytest.mark.parametrize(
    ("text", "share", "said"),
    [
        (metadata("2030-03-15T00:00:00Z"), 0, ""),
        (metadata("2030-03-15T00:00:01Z"), 0.1, "1 day late"),
        (metadata("2030-03-19T00:00:00Z"), 1, "100%"),
        (
            metadata(
                "2030-03-19T00:00:00Z", users=[{}, {"assignment": {"due_date": "2030-03-19T00:00:00Z"}}]
            ),
            0,
            "",
        ),
        *(
            (text, 0, "could not be read")
            for text in ("", "[]", metadata(None), metadata("2030-03-19T00:00:00"))
        ),
    ],
)
def test_lateness_comes_from_the_metadata(course, tmp_path, text, share, said):
    found, note = lateness(load_assignment(course, "counter"), write_tree(tmp_path, {"m": text}) / "m")
    assert (found, said in note, bool(note)) == (share, True, bool(said))


@pytest.mark.parametrize(
    ("late", "share", "said"),
    [
        ({"percent_per_hour": 2, "grace_minutes": 10}, 0.04, "2 hours late, which costs 4%"),
        ({"percent_per_day": 10, "grace_minutes": 90}, 0, ""),
        ({"grace_minutes": 10}, 0, "takes no penalty"),
    ],
)
def test_lateness_follows_grace_and_hourly_rates(course, tmp_path, late, share, said):
    path = write_tree(tmp_path, {"m": metadata("2030-03-15T01:20:00Z")}) / "m"
    found, note = lateness(replace(load_assignment(course, "counter"), policy={"late": late}), path)
    assert (found, said in note, bool(note)) == (share, True, bool(said))
