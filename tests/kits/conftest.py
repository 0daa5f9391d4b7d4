"""A small private course, its kits, and a wheel to install as a user would."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path

import pytest
from ruff import find_ruff_bin

from counter import CHECKS, write_course
from mutagrade.course.load import load_assignment
from mutagrade.kits.student import pack_student
from support import ROOT, grader_for, lend_to_system_python, write_tree

HIDDEN = '''

# The secret number is large.
SECRET = 77


def secret_script():
    script = Script()
    counter = script.new("Counter")
    counter.add(SECRET)
    counter.value()
    return script


@check("code", hidden=True)
def test_secret_amount(compare):
    """A secret amount is added"""
    compare(secret_script())
'''
MORE = """
[[part]]
id = "style"
kind = "manual"
points = 2

[policy]
late = { percent_per_day = 10, window_days = 3 }
"""
STARTERS = {
    "starter/python/counter.py": "class Counter:\n    def add(self, amount): ...\n    def reset(self): ...\n"
    "    def value(self):\n        return -1\n",
    "starter/java/Counter.java": "public class Counter {\n    public void add(int amount) { }\n"
    "    public void reset() { }\n    public int value() { return -1; }\n}\n",
    "README.md": "# Counter\n\nRun `mutagrade check counter .` often.\n\n![A counter](counter.svg)\n",
    "counter.svg": "<svg/>",
    "notes-for-staff.txt": "The secret number is large.",
}
PRACTICE = {
    "practice-twin": ("twin", "amount > 0", "0 < amount"),
    "practice-doubles": ("bug", "+= amount", "+= 2 * amount"),
}


def private_course(folder, **settings):
    write_course(folder, **{"checks": CHECKS + HIDDEN, "tests_keys": MORE} | settings)
    write_tree(folder / "reference/counter", STARTERS)
    for name, (kind, find, replace) in PRACTICE.items():
        text = f'title = "{name}"\nkind = "{kind}"\nset = "practice"\n'
        text += 'hints = ["Hint one.", "Hint two.", "Hint three."]\n' * (kind == "bug")
        for file in ("python/counter.py", "java/Counter.java"):
            text += f'[[edit]]\nfile = "{file}"\nfind = "{find}"\nreplace = "{replace}"\n'
        write_tree(folder, {f"mutants/counter/{name}.toml": text})
    return folder


@pytest.fixture
def make_course(tmp_path):
    """Write the course with other settings, or with `files` added to the assignment's folder."""

    def make(files=None, **settings):
        course = private_course(tmp_path / "course", **settings)
        write_tree(course / "reference/counter", files or {})
        return course

    return make


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    return private_course(tmp_path_factory.mktemp("course"))


@pytest.fixture(scope="session")
def packed(course, tmp_path_factory):
    kits = {}

    def pack(with_practice):
        if with_practice not in kits:
            out = tmp_path_factory.mktemp("kit")
            pack_student(grader_for(load_assignment(course, "counter")), out, with_practice=with_practice)
            kits[with_practice] = out
        return kits[with_practice]

    return pack


@pytest.fixture
def kit(packed, tmp_path):
    return Path(shutil.copytree(packed(False), tmp_path / "kit"))


@pytest.fixture
def practice_kit(packed, tmp_path):
    return Path(shutil.copytree(packed(True), tmp_path / "kit"))


class Installer:
    """Installs our wheel with pip, offline. Its dependencies are those of the tests, found by PYTHONPATH."""

    def __init__(self, home):
        self.home = home
        packages = home / "packages"
        packages.mkdir()
        for entry in Path(sysconfig.get_path("purelib")).iterdir():
            if entry.name == "rpds":
                shutil.copytree(entry, packages / entry.name)
            elif not any(word in entry.name for word in ("mutagrade", "hypothesis", "xdist", ".pth")):
                (packages / entry.name).symlink_to(entry)
        # `pip install --target` puts a package's programs here.
        (packages / "bin").mkdir(exist_ok=True)
        (packages / "bin/ruff").symlink_to(find_ruff_bin())
        lend_to_system_python(packages)
        build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", home]
        subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
        self.wheel = next(home.glob("*.whl"))
        self.environment = os.environ | {
            "PYTHONPATH": str(packages),
            "PIP_NO_INDEX": "1",
            "PIP_NO_COMPILE": "0",
            "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        }

    def fresh_python(self, folder):
        """The environment of a machine that has Python and pip, but not mutagrade."""
        venv.create(folder, symlinks=True)
        return self.environment | {"PATH": f"{folder / 'bin'}{os.pathsep}{os.defpath}"}


@pytest.fixture(scope="session")
def installer():
    with tempfile.TemporaryDirectory(prefix="mutagrade-wheel-") as name:
        # Student code that runs as another user imports pytest from here.
        Path(name).chmod(0o755)
        yield Installer(Path(name))


@pytest.fixture(scope="session")
def installed(installer):
    """Runs a command on a machine that has the wheel, and no checkout."""
    environment = installer.fresh_python(installer.home / "user")

    def run(*command, cwd=installer.home):
        return subprocess.run(
            list(map(str, command)), env=environment, cwd=cwd, capture_output=True, text=True, check=False
        )

    done = run("python", "-m", "pip", "install", installer.wheel)
    assert done.returncode == 0, done.stderr
    return run
