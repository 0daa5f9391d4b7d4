"""A Jupyter notebook is marked as the Python file that it stands for."""

import ast
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mutagrade.course.load import load_assignment
from mutagrade.intake.read import submission_from
from mutagrade.kinds.files import file_state
from mutagrade.languages.python.cells import join_cells
from mutagrade.results import Verdict
from support import grade, write_tree

RIGHT = "def double(x):\n    return 2 * x"
COURSE = {
    "assignment.toml": 'format = 1\ntitle = "Lab"\nlanguages = ["python"]\n[[part]]\nid = "code"\n'
    'kind = "implementation"\npoints = 10\npython.files = ["lab.py"]',
    "checks.py": "from mutagrade.checks import check, expect\n@check('code')\ndef test_double(student):\n"
    "    'Doubles'\n    expect(student.call('double', 3), 6)",
    "python/lab.py": RIGHT,
    "starter/python/lab.py": "# Write here",
}


def notebook(*cells, outputs=()):
    """Its first cell is Markdown."""
    code = [{"cell_type": "code", "source": cell.splitlines(True), "outputs": outputs} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# It's a lab"}, *code]}, indent=1)


@pytest.fixture(scope="module")
def mark(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    write_tree(folder / "reference/lab", COURSE)
    assignment = load_assignment(folder, "lab")
    return lambda files: grade(
        assignment, submission_from("work", {path: text.encode() for path, text in files.items()})
    ).parts[0]


@pytest.mark.parametrize(
    "files",
    [
        {"Lab (1).ipynb": notebook(RIGHT), "lab.py": "# Write here"},
        {"Untitled3.ipynb": notebook(RIGHT)},
        {"my work/Copy of week 1.ipynb": notebook(RIGHT), "lab.py": "# Write here", "a.ipynb": notebook()},
        {"lab.ipynb.json": "\ufeff" + notebook(RIGHT.replace("\n", "\r\n"))},
        {"lab.ipynb": notebook(RIGHT, outputs=["x" * 3_000_000])},
        {"old/lab.ipynb": notebook("def double(x): pass"), "lab.py": RIGHT},
        {"lab.py": f"import statistics\n{RIGHT}", "statistics.ipynb": notebook("not Python at all")},
        {"lab.ipynb": "{", "lab.py": RIGHT},
        {"lab.ipynb": notebook("%matplotlib inline\n!echo it's \\\n here\nlen?\npip install x", RIGHT)},
        {"lab.ipynb": notebook("%%bash\nls -l $HOME", f"%%time\n{RIGHT}", "if 1:\n  !ls\nnames = !ls")},
        {"lab.ipynb": notebook("%time k = 2", "def double(x):\n  display(x)\n  return (k * x\n% 7)")},
        {"lab.ipynb": notebook("x = 1", "from __future__ import annotations\ndef f(a: Absent): ...", RIGHT)},
        {"lab.ipynb": notebook("from google.colab import drive", "n = input()", RIGHT, "double()")},
        {"lab.ipynb": notebook(f"%%writefile lab.py\n{RIGHT}")},
    ],
)
def test_right_work_gets_everything(mark, files):
    assert mark(files).score == 10


def test_of_two_notebooks_under_other_names_neither_is_guessed(mark):
    assert mark({"a.ipynb": notebook(RIGHT), "b.ipynb": notebook("x = 1")}).verdict is Verdict.MISSING


def test_an_empty_notebook_gets_nothing(mark):
    assert mark({"lab.ipynb": notebook()}).score == 0


@pytest.mark.parametrize(("cell", "state"), [(RIGHT, "changed"), ("# Write here", "missing")])
def test_a_notebook_with_code_is_the_required_file(tmp_path, cell, state):
    write_tree(tmp_path / "reference/lab", COURSE)
    work = submission_from("work", {"lab.ipynb": notebook(cell).encode()})
    assert file_state(work, load_assignment(tmp_path, "lab"), "lab.py")[0] == state


def test_an_exception_and_a_failed_script_line_are_placed_by_cell(mark):
    part = mark({"lab.ipynb": notebook("!ls\n\n1 / 0", "def double(x):\n    return y")})
    assert part.score == 0
    assert "lab.ipynb, cell 3, line 2" in repr(part.results)
    assert "ine 3 of cell 2 of lab.ipynb" in part.warnings[0]


def test_a_syntax_error_is_placed_by_cell(mark):
    (fault,) = mark({"lab.ipynb": notebook(RIGHT, "x = 1\nx = = 2")}).diagnostics
    assert (fault.file, fault.line) == ("lab.ipynb", 2)
    assert fault.message.startswith("In cell 3, line 2: SyntaxError")


@pytest.mark.parametrize(
    "text", [notebook(RIGHT)[:-40], "", "[]", '{"cells": [1]}', '{"cells": [{}]}', "[" * 9999]
)
def test_a_damaged_notebook_is_refused_by_name(mark, text):
    part = mark({"lab.ipynb": text})
    assert part.verdict is Verdict.REFUSED
    assert part.message.startswith("lab.ipynb is not a whole notebook")


STATEMENTS = ["a = (1\n% 2)", "b = [1\n!= 2]", 's = """\n!ls\n%x"""', "c = 1 \\\n% 2", "t = '(\\''  # (why?"]


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.lists(st.sampled_from([*STATEMENTS, "!echo (it's", "%pwd"]), min_size=1).map(tuple)))
def test_python_is_kept_and_only_commands_go(cells):
    text, starts = join_cells(["\n".join(cell) for cell in cells], "lab.py")
    python = "\n".join(line for cell in cells for line in cell if line in STATEMENTS)
    assert ast.dump(ast.parse(text)) == ast.dump(ast.parse(python))
    assert len(starts) == len(cells)
