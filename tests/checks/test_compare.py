"""What `compare` and live calls make of each kind of value and effect, on an instructor's own function."""

import re
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mutagrade.course.load import load_assignment
from mutagrade.errors import Stopped
from mutagrade.intake.read import submission_from
from mutagrade.languages.values import parse_value
from support import ROOT, grade, write_tree

SETTINGS = """format = 1
title = "Lab"
{keys}
[[part]]
id = "lab"
kind = "implementation"
points = 1
{files}
"""
CALL = "s = Script(); s.call('f'{args}); compare(s{options})"


@pytest.fixture
def marks(tmp_path):
    """The part's reports for the reference itself, and then for each of the other sources."""

    def mark(check, reference, *others, keys=""):
        folder = Path(tempfile.mkdtemp(dir=tmp_path))
        settings = SETTINGS.format(keys=f'languages = ["python"]\n{keys}', files='python.files = ["lab.py"]')
        checks = (
            f"from mutagrade.checks import *\n@check('lab')\ndef test_f(compare, student):\n    {check}\n"
        )
        files = {"assignment.toml": settings, "checks.py": checks, "python/lab.py": reference}
        write_tree(folder / "reference/lab", files)
        assignment = load_assignment(folder, "lab")
        works = (submission_from("s", {"lab.py": source.encode()}) for source in (reference, *others))
        return [grade(assignment, work).parts[0] for work in works]

    return mark


@pytest.mark.parametrize(
    ("args", "options", "reference", "right", "wrong"),
    [
        ("", ", tolerance=0.01", "return 100.0", "return 100.5", "return 102.0"),
        ("", "", "return 0.3", "return 0.1 + 0.2", "return 0.3001"),
        ("", ", items=3", "yield from range(9)", "yield from (0, 1, 2, 7)", "yield from (0, 1, 7, 3)"),
        ("", "", "print('a')", "print('a', flush=True)", "pass"),
        ("", "", "return 1", "print('debug'); return 1", "print(1)"),
        ("", ", printed=True", "print('a'); return 1", "print('a'); return 1", "return 1"),
        ("", ", printed=False", "print('a')", "pass", "return 1"),
        (", [2, 1]", "", "a[0].sort()", "a[0].reverse()", "sorted(a[0])"),
        (", [2, 1]", ", arguments=True", "return sorted(a[0])", "return [1, 2]", "a[0].sort(); return a[0]"),
        (", [2, 1]", ", arguments=False", "a[0].sort()", "pass", "return 1"),
        (", Function('g')", "", "return a[0](3)", "return a[0](1) + 4", "return a[0](2)"),
        (", by=2", "", "return k['by']", "return 2 * len(k)", "return len(a)"),
        ("", ", objects=False", "return object()", "return Exception()", "return None"),
    ],
)
def test_right_work_passes_and_wrong_work_does_not(marks, args, options, reference, right, wrong):
    sources = [f"def g(x): return 2 * x\ndef f(*a, **k): {body}" for body in (reference, right, wrong)]
    assert [part.score for part in marks(CALL.format(args=args, options=options), *sources)] == [1, 1, 0]


@pytest.mark.parametrize(("keys", "score"), [("", 1), ("exact_types = true", 0)])
def test_a_tuple_stands_for_a_list_unless_types_are_exact(marks, keys, score):
    parts = marks(CALL.format(args="", options=""), "def f(): return [1]", "def f(): return (1,)", keys=keys)
    assert [part.score for part in parts] == [1, score]


@pytest.mark.parametrize(("args", "body"), [("", "return object()"), (", object()", "return 1")])
def test_what_cannot_be_compared_or_sent_is_an_error_of_that_check(marks, args, body):
    (part,) = marks(CALL.format(args=args, options=""), f"def f(*a): {body}")
    assert (part.score, part.results[0].id, part.results[0].verdict) == (None, "f", "error")
    assert "cannot be" in part.message


@pytest.mark.parametrize("line", ["s.call('f') == s.call('f')", "str(s.call('f'))"])
def test_a_line_that_sends_nothing_is_an_error(marks, line):
    (part,) = marks(f"s = Script(); {line}; compare(s)", "def f(): return 1")
    assert (part.verdict, "checks.py:4: this line sends nothing" in part.message) == ("error", True)


def test_a_live_result_is_read_with_value_of(marks):
    check = "import datetime; expect(value_of(student.call('f')), datetime.date(2030, 1, 31))"
    sources = (f"import datetime\ndef f(): return datetime.date(2030, 1, {day})" for day in (31, 30))
    assert [part.score for part in marks(check, *sources)] == [1, 0]


@pytest.mark.parametrize(
    "check", ["s = Script(); s.call('f').size(); compare(s)", "expect(student.call('f').size(), 2)"]
)
def test_a_returned_object_may_extend_a_collection(marks, check):
    source = "class Bag{}:\n    def size(self): return {}\ndef f(): return Bag()"
    parts = marks(check, source.format("", 2), source.format("(list)", 2), source.format("(list)", 3))
    assert [part.score for part in parts] == [1, 1, 0]


def test_a_flood_of_debugging_lines_costs_nothing_and_still_differs(marks):
    flood = "def f():\n    print('x' * 20_000_000 + '{}')\n    return {}"
    parts = marks(CALL.format(args="", options=""), "def f(): return 1", flood.format("a", 1))
    assert [part.score for part in parts] == [1, 1]
    parts = marks(CALL.format(args="", options=""), flood.format("a", None), flood.format("b", None))
    assert [part.score for part in parts] == [1, 0]


def test_arrays_and_frames_are_told_apart(marks):
    values = [
        "np.array([1, 2])",
        "np.array([1, 3])",
        "np.array([[1, 2]])",
        "np.float64(2.5)",
        "pd.Series([1, 2])",
        "pd.Series([1, 2], index=[1, 0])",
        "pd.DataFrame({'a': [1, 2]})",
        "pd.DataFrame({'b': [1, 2]})",
        "pd.DataFrame({'a': [1, None]})",
    ]
    source = "import numpy as np, pandas as pd\nALL = [" + ", ".join(values) + "]\ndef f(at): return ALL[{}]"
    check = (
        f"agree = 0\n    for at in range({len(values)}):\n        s = Script(); s.call('f', at)\n"
        "        try: compare(s)\n        except AssertionError: continue\n        agree += 1\n"
        f"    assert agree == {len(values)}, agree"
    )
    shifted = [source.replace("[{}]", f"[at - {shift}]") for shift in range(len(values))]
    parts = marks(check, *shifted, keys='python.libraries = ["numpy", "pandas"]')
    assert [part.score for part in parts] == [1] + [0] * (len(values) - 1)
    assert {part.results[0].message.split()[0] for part in parts[1:]} == {"0"}


TAGS = re.findall(r'"(\w+)"', (ROOT / "harness/mutagrade/languages/values.py").read_text())
forged = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.sampled_from(TAGS),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.builds(
            lambda tag, fields: {**fields, "$": tag},
            st.sampled_from(TAGS),
            st.dictionaries(st.sampled_from(TAGS) | st.just("v"), inner, max_size=4),
        )
    ),
)


@given(forged)
def test_a_forged_value_is_read_the_same_way_twice_or_refused(data):
    with suppress(Stopped):
        assert repr(parse_value(data)) == repr(parse_value(data))


def test_the_manuals_adapter_marks_both_languages(tmp_path):
    section = (
        (ROOT / "docs/author/assignments.md").read_text().partition("## Adapters")[2].partition("\n## ")[0]
    )
    python, java = re.findall(r"```\w+\n(.*?)```", section, re.DOTALL)
    checks = (
        '@check("lab")\ndef test_area(compare):\n    """The area is right"""\n'
        '    script = Script()\n    script.call("area", 3)\n    compare(script)\n'
    )
    sources = {
        "shapes.py": "class Square:\n    def __init__(self, side): self.side = side\n"
        "    def area(self): return self.side * self.side\n",
        "Square.java": "public class Square { int side; public Square(int side) { this.side = side; }"
        " public int area() { return side * side; } }",
    }
    named = 'python.files = ["shapes.py"]\njava.files = ["Square.java"]'
    files = {
        "assignment.toml": SETTINGS.format(keys='languages = ["python", "java"]', files=named),
        "checks.py": f"from mutagrade.checks import *\n{checks}",
        "adapter/python/adapter.py": python,
        "adapter/java/Adapter.java": java,
        "python/shapes.py": sources["shapes.py"],
        "java/Square.java": sources["Square.java"],
    }
    write_tree(tmp_path / "reference/lab", files)
    assignment = load_assignment(tmp_path, "lab")
    for name, text in sources.items():
        works = (submission_from("s", {name: text.replace("*", sign).encode()}) for sign in "*+")
        assert [grade(assignment, work).score for work in works] == [1, 0]
