"""The rules of docs/architecture.md that an import contract cannot state."""

import ast
import os
import re
from collections import Counter

from counter import assignment, code
from mutagrade.grading.grade import grade
from mutagrade.grading.grader import Grader
from mutagrade.intake.read import submission_from
from mutagrade.languages.registry import LANGUAGES
from support import ROOT

PACKAGE = ROOT / "harness/mutagrade"
MODULES = [path for path in PACKAGE.rglob("*.py") if "driver" not in path.parts]


def is_help(assignment):
    return ast.unparse(assignment.targets[0]).endswith("_DETAILS")


def test_only_a_language_names_itself():
    names = "|".join(LANGUAGES)
    # mutagrade is itself written in Python, and may say so.
    naming = re.compile(rf"^({names})(/|$)|/({names})(/|$)|(?i:\bjava\b|\.class$)")
    found = []
    for path in MODULES:
        if {"languages", *LANGUAGES} & {*path.relative_to(PACKAGE).with_suffix("").parts}:
            continue
        nodes = list(ast.walk(ast.parse(path.read_text())))
        prose = {node.value for node in nodes if isinstance(node, ast.Expr)}
        prose |= {node.value for node in nodes if isinstance(node, ast.Assign) and is_help(node)}
        prose |= {node.value for node in nodes if isinstance(node, ast.keyword) and node.arg == "help"}
        texts = (node for node in nodes if isinstance(node, ast.Constant) and node not in prose)
        found += [f"{path}:{node.lineno}" for node in texts if naming.search(str(node.value))]
    assert found == []


def test_only_the_commands_crowd_one_folder():
    sizes = Counter(path.parent for path in MODULES if path.name != "__init__.py")
    assert {folder for folder, size in sizes.items() if size > 16} <= {PACKAGE / "cli"}


def test_two_graders_share_nothing():
    """One is closed while the other works on, at another level, and neither touches the environment."""
    work = submission_from("s", {name: text.encode() for name, text in code("python").items()})
    before = dict(os.environ)
    with Grader(assignment(), "none") as first:
        with Grader(assignment(), "landlock") as second:
            reports = [grade(grader, work, parts=("code",)) for grader in (first, second)]
            assert first.runtime("python") is not second.runtime("python")
        reports.append(grade(first, work, parts=("code",)))
    assert [(report.confinement, report.score) for report in reports] == [
        ("none", 3),
        ("landlock", 3),
        ("none", 3),
    ]
    assert dict(os.environ) == before
