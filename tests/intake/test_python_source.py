"""Repaired Python is run for real, to show that its imports reach the right files."""

import subprocess
import sys

import pytest

from support import write_tree

HELPER = "def word():\n    return 'ok'\n"
USES = "def count():\n    return word()\n"


def run(project, folder, code, supplied=None):
    write_tree(folder, {**project.sources, **(supplied or {})})
    roots = [str(folder / root) for root in project.roots]
    command = [sys.executable, "-IS", "-c", f"import sys; sys.path[:0] = {roots!r}; {code}"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    return done.stdout.strip() or done.stderr


@pytest.mark.parametrize(
    ("imports", "others"),
    [
        ("from helper import word", {"a/b/helper.py": HELPER, "a/helper.py": "broken("}),
        ("from helper import word", {"a/b/Helper (1).py.txt": HELPER}),
        ("from helper import word", {"lib/helper.py": HELPER}),
        ("from .helper import word", {"a/b/helper.py": HELPER, "a/b/__init__.py": "broken("}),
        ("from . import helper; word = helper.word", {"a/b/helper.py": HELPER}),
        ("from ..c.helper import (\n    word,  # one\n); x = 1", {"a/c/helper.py": HELPER}),
        ("from .types import word", {"a/b/types.py": HELPER}),
        ("from . import word", {"a/b/__init__.py": HELPER}),
        ("from b.helper import word", {"a/b/helper.py": HELPER}),
        ("from gone.helper \\\n    import word", {"a/b/helper.py": HELPER}),
        ("from c import word", {"a/b/c/__init__.py": "from .d import word", "a/b/c/d.py": HELPER}),
        ("import c.d; word = c.d.word", {"a/b/c/__init__.py": "", "a/b/c/d.py": HELPER}),
        ("from c.d import word", {"a/c/d.py": "from ..e import word", "a/e.py": HELPER}),
        ("from tally_counter.helper import word", {"a/tally_counter/helper.py": HELPER}),
        ("import importlib; word = importlib.import_module('helper').word", {"a/b/helper.py": HELPER}),
        ("# coding: utf-16\nimport random; word = lambda: 'ok'", {"gui/random.py": "broken("}),
        ("'''\nimport gui\n'''  # import gui\nword = lambda: 'ok'", {"a/b/gui.py": "broken("}),
    ],
)
def test_the_entry_is_importable_with_its_helpers_and_nothing_else(imports, others, take, tmp_path):
    text = f"{imports}\n{USES}"
    project = take("counter", others | {"a/b/tally_counter.py": text}).project
    code = "from tally_counter import count; print(count(), count.__code__.co_firstlineno)"
    assert run(project, tmp_path, code) == f"ok {imports.count(chr(10)) + 2}"
    assert "broken(" not in project.sources.values()


@pytest.mark.parametrize(
    "use",
    [
        "from tally_counter import count",
        "from task1.tally_counter import *",
        "from .tally_counter import count",
        "from ..task1.tally_counter import count",
        "from . import tally_counter as t; count = t.count",
        "from task1 import (extra,\n tally_counter); count = tally_counter.count",
        "import os, task1.tally_counter\ntally_counter = 0; count = task1.tally_counter.count",
        "import TallyCounter; count = TallyCounter.count",
        "from task1 import count",
        "from wrapper import count",
        "if True: from elsewhere.tally_counter import count",
    ],
)
def test_a_tester_always_meets_the_reference_and_never_its_own_copy(use, take, counter, tmp_path):
    own = "def count():\n    return 'own'\n"
    files = {
        "task2/counter_test.py": f"{use}\nprint(count())\n",
        "task2/tally_counter.py": own,
        "task2/wrapper.py": "from task1.tally_counter import count",
        "task1/tally_counter.py": own,
        "task1/extra.py": "",
        "task1/__init__.py": "from .tally_counter import count",
    }
    project = take("tester", files).project
    assert own not in project.sources.values()
    assert run(project, tmp_path, "import counter_test", counter.tree("python")) == "reference"


def test_own_tests_keep_the_imports_that_already_work(take):
    files = {"p/src/app.py": "import sys", "p/tests/test_a.py": "from src.app import *\ndef test_a(): pass"}
    project = take("own", files).project
    assert project.sources == {path.removeprefix("p/"): text for path, text in files.items()}
    assert project.roots == ("tests", "src", "")
