"""Helpers that many tests share."""

import atexit
import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from importlib import metadata
from pathlib import Path

from mutagrade.checks import Code
from mutagrade.checks.sides import Running
from mutagrade.course.load import load_assignment
from mutagrade.course.parts import Limits
from mutagrade.grading import grade as grading
from mutagrade.grading.grader import Grader
from mutagrade.grading.versions import version_build, with_adapter
from mutagrade.sandbox.level import confinement

ROOT = Path(__file__).resolve().parent.parent


def mutagrade(*args, env=None, cwd=None, stdin="", timeout=300):
    """Run the real command, and return the finished process with its output as text."""
    return subprocess.run(
        [sys.executable, "-m", "mutagrade", *map(str, args)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"MUTAGRADE_DEBUG": "1"} | (env or {}),
        cwd=cwd,
        timeout=timeout,
        check=False,
    )


def write_tree(folder, files):
    """Write text or bytes to paths under `folder`, and return the folder."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def lend_to_system_python(packages):
    """Make a folder of our packages serve /usr/bin/python3 too. Three are built for each Python."""
    ask = ["/usr/bin/python3", "-c", "import sys; print(*sys.version_info[:2], sep='.', end='')"]
    version = subprocess.run(ask, capture_output=True, text=True, check=True).stdout
    if sys.version.startswith(f"{version}."):
        return
    with tempfile.TemporaryDirectory() as fetched:
        pip = [sys.executable, "-m", "pip", "install", "-q", "--only-binary=:all:", "--target", fetched]
        wanted = [f"{name}=={metadata.version(name)}" for name in ("chardet", "rpds-py", "tree-sitter")]
        subprocess.run([*pip, "--python-version", version, *wanted], check=True)
        shutil.copytree(fetched, packages, dirs_exist_ok=True)


@cache
def bundled(name):
    """A bundled assignment. One object serves all tests, so that its builds and checks stay warm."""
    return load_assignment(ROOT, name)


def reference_code(name, language):
    """A live proxy for a bundled reference, in a process of its own."""
    grader = grader_for(bundled(name))
    build = with_adapter(version_build(grader, language), grader)
    return Code(Running(grader.session(build, Limits(seconds=60), role="test")))


def grader_for(assignment):
    """The assignment's grader. All of them share runtimes, so that the compilers stay warm between tests."""
    return _grader(assignment, confinement().level)


@cache
def _grader(assignment, level):
    return _first_grader(level).sibling(assignment)


@cache
def _first_grader(level):
    grader = Grader(bundled("backgammon"), level)
    atexit.register(grader.close)
    return grader


def grade(assignment, submission, **options):
    return grading.grade(grader_for(assignment), submission, **options)
