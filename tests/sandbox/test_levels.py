"""Machines without Landlock: an unused user, the portable path, and no JDK."""

import json
import os
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest

from counter import code, program, write_course
from support import ROOT, lend_to_system_python, mutagrade, write_tree

# What Windows lacks, taken away before the harness starts.
WITHOUT_UNIX = """
import os, select, sys, pytest
for name in ("fork", "killpg"):
    delattr(os, name)
del select.poll
for name in ("resource", "pyseccomp", "mutagrade.sandbox.launcher", "mutagrade.sandbox.confined"):
    sys.modules[name] = None
from mutagrade.cli import main
main()
"""
needs_root = pytest.mark.skipif(
    os.geteuid() != 0 and not os.environ.get("CI"), reason="changing user needs root"
)


def check(python, course, work, level):
    """`python` is the start of the command."""
    path = os.pathsep.join([str(ROOT / "harness"), sysconfig.get_path("purelib")])
    environment = os.environ | {"MUTAGRADE_CONFINEMENT": level, "PYTHONPATH": path}
    command = [*python, "check", "counter", work, "--course", course, "--format", "json"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.stdout, done.stderr
    return json.loads(done.stdout), done.stderr


@pytest.mark.parametrize("language", ["python", "java"])
def test_the_portable_path_gives_the_same_marks_with_a_notice(tmp_path, language):
    hang = {"python": "import time; time.sleep(20)", "java": "Thread.sleep(20000);"}[language]
    work = write_tree(tmp_path / "work", code(language, reset=hang) | program(language))
    report, said = check(
        [sys.executable, "-c", WITHOUT_UNIX], write_course(tmp_path / "course", seconds=2), work, "none"
    )
    assert [part["score"] for part in report["parts"]] == [2, 3]
    assert report["parts"][0]["results"][0]["verdict"] == "timeout"
    assert report["confinement"] == "none"
    assert said.count("\n") == 1
    assert "unconfined" in said


@needs_root
@pytest.mark.parametrize("language", ["python", "java"])
def test_an_unused_user_cannot_read_a_private_course(tmp_path, language):
    course = write_course(tmp_path / "course")
    secret = course / "reference/counter/checks.py"
    peek = {
        "python": f"import os\nif os.getuid() == 0 or os.access('{secret}', os.R_OK): return",
        "java": f'if (new File("{secret}").canRead()) return;',
    }
    work = write_tree(tmp_path / "work", code(language, reset=peek[language]) | program(language))
    report, _ = check(["/usr/bin/python3", "-m", "mutagrade"], course, work, "user")
    assert (report["confinement"], report["score"]) == ("user", 6)


@needs_root
def test_a_course_that_anyone_can_read_is_named_and_left_as_it_is(tmp_path):
    work = write_tree(tmp_path / "work", code("python") | program("python"))
    with tempfile.TemporaryDirectory() as name:
        course = write_course(Path(name))
        course.chmod(0o755)
        report, said = check(["/usr/bin/python3", "-m", "mutagrade"], course, work, "user")
        assert course.stat().st_mode & 0o777 == 0o755
    assert report["confinement"] == "none"
    assert f"any user can read {course}" in said


@needs_root
def test_landlock_confines_an_ordinary_user_too():
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        needed = "pytest _pytest pluggy iniconfig packaging pygments py.py *chardet* *mypyc* click platformdirs pyseccomp.py jsonschema* attr* referencing rpds tree_sitter* typing_extensions.py"
        packages = [
            path for name in needed.split() for path in Path(sysconfig.get_path("purelib")).glob(name)
        ]
        (home / "packages").mkdir()
        subprocess.run(["cp", "-r", ROOT / "harness", ROOT / "schemas", home], check=True)
        subprocess.run(["cp", "-r", *packages, home / "packages"], check=True)
        lend_to_system_python(home / "packages")
        secret = write_course(home / "course") / "reference/counter/checks.py"
        peek = f"try: open('{secret}'); return\nexcept PermissionError: pass"
        write_tree(home / "work", code("python", reset=peek) | program("java"))
        home.chmod(0o777)
        done = subprocess.run(
            [
                "/usr/bin/python3",
                "-m",
                "mutagrade",
                "check",
                "counter",
                "work",
                "--course",
                "course",
                "--format",
                "json",
            ],
            env={
                "PYTHONPATH": f"{home}/harness:{home}/packages",
                "HOME": name,
                "PATH": os.defpath,
                "MUTAGRADE_JARS": os.environ["MUTAGRADE_JARS"],
            },
            cwd=home,
            user=64_001,
            group=64_001,
            capture_output=True,
            text=True,
            check=False,
        )
    assert done.returncode == 0, done.stdout + done.stderr
    assert json.loads(done.stdout)["confinement"] == "landlock"


def test_without_a_jdk_python_is_graded_and_java_is_our_error(tmp_path):
    work = write_tree(tmp_path / "work", code("python") | program("java"))
    arguments = ("counter", work, "--course", write_course(tmp_path / "course"), "--format", "json")
    done = mutagrade("check", *arguments, env={"PATH": str(tmp_path), "JAVA_HOME": ""})
    report = json.loads(done.stdout)
    assert [(part["verdict"], part["score"]) for part in report["parts"]] == [("passed", 3), ("error", None)]
    assert "apt-get install default-jdk" in report["parts"][1]["message"]
    assert (done.returncode, report["score"], report["auto_score"]) == (3, None, 3)


def test_a_jdk_older_than_the_release_is_our_error(tmp_path):
    course = write_course(tmp_path / "course")
    toml = course / "reference/counter/assignment.toml"
    toml.write_text(toml.read_text().replace("java.libraries", "java.release = 99\njava.libraries"))
    done = mutagrade("check", "counter", write_tree(tmp_path / "work", code("java")), "--course", course)
    assert done.returncode == 3
    assert "Java 99 or newer is needed" in done.stdout


@pytest.mark.parametrize(
    "jdk",
    sorted({javac.resolve().parents[1] for javac in Path("/usr/lib/jvm").glob("*/bin/javac")}),
    ids=lambda path: path.name,
)
def test_every_installed_jdk_grades_an_exiting_tester_and_a_package_private_board(jdk):
    work = ROOT / "submissions/backgammon/calls-system-exit"
    done = mutagrade("check", "backgammon", work, env={"JAVA_HOME": str(jdk)})
    assert done.returncode == 0, done.stdout
