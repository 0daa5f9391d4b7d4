"""Whatever the bytes, intake never raises, stalls, moves a line or leaves the submission."""

import ast
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mutagrade.errors import Stopped
from mutagrade.intake.names import safe_path
from mutagrade.intake.select import select
from mutagrade.languages.python.source.scan import Outline
from mutagrade.results import Verdict
from mutagrade.text import decode_source, printable

seeded = settings(derandomize=True, deadline=None, max_examples=120, database=None)

WORDS = [
    *("package ", "import ", "from ", "static ", "public ", "class ", "enum ", " as ", "def test", "@Test "),
    *("void main(", "TallyCounter", "tally_counter", "Clicker", "helper", "Helper", "a", "b", "\\\n"),
    *('"""', "'''", "/*", "*/", "//", *"\n\r\"'\\#{}();,.* é"),
]
LINES = [
    *("package a;", "package a\n.b;", "import a.*;", "import a.Helper;", "import static a.Helper.*;"),
    *(
        "public class TallyCounter {",
        "class Helper { static int b; }",
        "a.Helper\n.b",
        "}",
        "import a.helper",
    ),
    *("from . import (helper,\n a)", "from ..a import tally_counter", "from a.helper import *"),
]
NAMES = [
    *(
        "TallyCounter.java",
        "Clicker.java",
        "CounterTest.java",
        "Helper.java",
        "Step.java",
        "tally_counter.py",
    ),
    *("counter_test.py", "helper.py", "app.py", "__init__.py", "test_a.py", "conftest.py", "dial.py"),
]
texts = st.lists(st.sampled_from([*WORDS, *(f"\n{line}\n" for line in LINES)]), max_size=20).map("".join)
paths = st.builds(str.__add__, st.sampled_from(["", "a/", "a/b/", "src/a/", "é 1/"]), st.sampled_from(NAMES))


def is_safe(path):
    return not {"", ".", ".."} & set(path.split("/")) and "\\" not in path and printable(path) == path


@seeded
@given(st.text(st.sampled_from("./\\:Ca \0\n\udce9\u202e")))
def test_a_safe_path_stays_inside(raw):
    path = safe_path(raw)
    assert not path or is_safe(path)


@seeded
@given(tar=st.booleans(), changes=st.lists(st.tuples(st.integers(0, 1600), st.integers(0, 255)), max_size=4))
def test_a_damaged_archive_gives_safe_files_or_a_problem(tar, changes, zipped, tarred, hand_in):
    files = {"a/b.py": b"x = 1\n", "é.py": b"y = 2\n"}
    data = bytearray(tarred(files, "w") if tar else zipped(files))
    for position, byte in changes:
        data[position % len(data)] = byte
    submission = hand_in({"w.zip": bytes(data)})
    assert bool(submission.files) != bool(submission.problem)
    assert all(map(is_safe, submission.files))
    assert changes or submission.files == files


@seeded
@given(files=st.dictionaries(paths, texts, min_size=1, max_size=5))
def test_repairs_keep_every_line(files, counter, hand_in):
    submission = hand_in(files)
    for part in counter.parts[:5]:
        with suppress(Stopped):
            project = select(submission, counter, part).project
            assert set(project.entries) <= set(project.sources)
            assert all(map(is_safe, project.sources))
            for path, origin in project.origins.items():
                assert project.sources[path].count("\n") == decode_source(submission.files[origin])[0].count(
                    "\n"
                )


STATEMENTS = [
    *(
        "import a",
        "import a.b as c, d",
        "from a import (b,  # c\n d as e,)",
        "from.a import*",
        "import \\\n f",
    ),
    *(
        "from .. import g",
        "x = 'import h'",
        'x = """\nimport i\n"""',
        "x = r'\\'' # import j",
        "important = 1",
    ),
    *("if x: import k; import l", "def f():\n    yield from m\n    import n", "x = '''\"'''"),
]


@seeded
@given(st.lists(st.sampled_from(STATEMENTS), max_size=6).map("\n".join))
def test_the_scanner_finds_the_imports_that_python_does(text):
    nodes = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Import | ast.ImportFrom)]
    expected = [
        (
            "." * node.level + (node.module or "") if isinstance(node, ast.ImportFrom) else None,
            tuple((name.name, name.asname or "") for name in node.names),
        )
        for node in sorted(nodes, key=lambda node: (node.lineno, node.col_offset))
    ]
    assert [(item.module, item.names) for item in Outline(text).imports] == expected


@pytest.mark.parametrize("name", ["tally_counter.py", "TallyCounter.java"])
@pytest.mark.parametrize("piece", ["(", "{", " ", "a", "a.", '"\\', "/* ", "from ", "import (", "class a "])
def test_a_pathological_source_is_passed_on_for_the_sandbox_to_judge(name, piece, take):
    text = "x\n" + piece * (100_000 // len(piece))
    assert list(take("counter", {name: text}).project.sources.values()) == [text]


def test_an_endless_chain_of_helpers_is_refused(take):
    chain = {f"m{index}.py": f"import m{index + 1}" for index in range(600)}
    with pytest.raises(Stopped, match="500 source files") as caught:
        take("counter", chain | {"tally_counter.py": "import m0"})
    assert caught.value.verdict is Verdict.REFUSED
