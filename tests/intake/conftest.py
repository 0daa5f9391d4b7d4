"""A small course with one part of every shape, and ways to pack and select from a submission."""

import io
import tarfile
import zipfile
from dataclasses import replace

import pytest

from mutagrade.course.load import load_assignment
from mutagrade.intake.read import submission_from
from mutagrade.intake.select import select
from support import write_tree

SETTINGS = """
format = 1
title = "Counter"
languages = ["python", "java"]

[[part]]
id = "counter"
kind = "implementation"
points = 1
python.files = ["tally_counter.py"]
java.files = ["TallyCounter.java"]
java.aliases = { "Clicker.java" = "TallyCounter.java" }

[[part]]
id = "supplied"
kind = "implementation"
points = 1
python = { files = ["tally_counter.py"], provide = ["step.py"], replace = ["dial.py"] }
java = { files = ["TallyCounter.java"], provide = ["Step.java"], replace = ["Dial.java"] }

[[part]]
id = "tester"
kind = "tests"
points = 1
python.files = ["counter_test.py"]
java.files = ["CounterTest.java"]

[[part]]
id = "app"
kind = "implementation"
points = 1
program = true
python.files = ["app.py"]
limits.disk_mb = 1

[[part]]
id = "own"
kind = "tests"
points = 1
own_code = "app"

[[part]]
id = "papers"
kind = "files"
points = 2
require = ["Plan.pdf", "honesty.md"]
changed = true

[[part]]
id = "shape"
kind = "files"
points = 2
classes = ["GameRepository", "Guess"]

[[part]]
id = "style"
kind = "manual"
points = 1
require = ["honesty.md"]
"""
COURSE = {
    "python/tally_counter.py": "def count():\n    return 'reference'\n",
    "python/step.py": "SIZE = 1\n",
    "python/dial.py": "FACE = 'ours'\n",
    "java/TallyCounter.java": (
        "public class TallyCounter { public static final int MAX = 9;\n"
        '  public static String count() { return "reference"; } }\n'
    ),
    "java/Step.java": "public class Step { static int size = 1; }\n",
    "java/Dial.java": "public class Dial { }\n",
    "starter/python/tally_counter.py": "def count():\n    return 'starter'\n",
    "starter/python/counter_test.py": "print('CORRECT')\n",
    "starter/java/TallyCounter.java": "public class TallyCounter {\n}\n",
    "starter/java/CounterTest.java": "class CounterTest { public static void main(String[] a) { } }\n",
    "starter/honesty.md": "This is the work of:\n",
}


@pytest.fixture(scope="session")
def counter(tmp_path_factory):
    course = tmp_path_factory.mktemp("course")
    write_tree(course / "reference/counter", COURSE | {"assignment.toml": SETTINGS})
    return load_assignment(course, "counter")


@pytest.fixture(scope="session")
def hand_in():
    def make(files, use=None):
        data = {path: text if isinstance(text, bytes) else text.encode() for path, text in files.items()}
        return replace(submission_from("s001", data), use=use or {})

    return make


@pytest.fixture(scope="session")
def take(counter, hand_in):
    def choose(part, files, *, use=None, package=""):
        java = replace(counter.languages["java"], options={"package": package})
        assignment = replace(counter, languages={**counter.languages, "java": java}) if package else counter
        return select(hand_in(files, use), assignment, counter.part(part))

    return choose


@pytest.fixture(scope="session")
def zipped():
    def pack(files, method=zipfile.ZIP_DEFLATED):
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w", method) as archive:
            for name, data in files.items():
                archive.writestr(name, data)
        return stream.getvalue()

    return pack


@pytest.fixture(scope="session")
def tarred():
    def pack(files, mode="w:gz"):
        """A value that is a dict gives the header's fields, for a member with no contents."""
        stream = io.BytesIO()
        with tarfile.open(fileobj=stream, mode=mode) as archive:
            for name, content in files.items():
                data = content.encode() if isinstance(content, str) else content
                info = tarfile.TarInfo(name)
                for key, value in data.items() if isinstance(data, dict) else [("size", len(data))]:
                    setattr(info, key, value)
                archive.addfile(info, None if isinstance(data, dict) else io.BytesIO(data))
        return stream.getvalue()

    return pack
