"""A small whole project in both languages, for the parts that mark students' tests and style."""

import os
import tempfile
from functools import cache
from pathlib import Path
from unittest import mock

from mutagrade.course.load import load_assignment
from mutagrade.course.model import Dialect
from mutagrade.intake.read import submission_from
from mutagrade.kinds.coverage.java import JACOCO
from mutagrade.kinds.style.java import CHECKSTYLE
from support import grade, write_tree

CODE = {
    "python": """\
def fee(age):
    if age < 0:
        raise ValueError(age)
    if age < 12:
        return 3
    if age > 150:
        return 0
    return 8
""",
    "java": """\
public class Till {
    public static int fee(int age) {
        if (age < 0) throw new IllegalArgumentException();
        if (age < 12) {
            return 3;
        }
        if (age > 150) return 0;
        return 8;
    }
}
""",
}
STARTER = {
    "python": "import os\ndef fee(age):\n    pass\n",
    "java": "import java.io.File;\npublic class Till {\n"
    "    public static int fee(int age) {\n        return -1;\n    }\n}\n",
}
NAME = {"python": "till.py", "java": "Till.java"}
# The model tests never try an age above 150.
CHECKS = {
    "python": ("assert fee(11) == 3", "assert fee(12) == 8", "with pytest.raises(ValueError): fee(-1)"),
    "java": (
        "assertEquals(3, Till.fee(11));",
        "assertEquals(8, Till.fee(12));",
        "assertThrows(IllegalArgumentException.class, () -> Till.fee(-1));",
    ),
}
ASSIGNMENT = """\
format = 1
title = "Till"
languages = ["{language}"]
{libraries}
{head}
{language}.write = ["{name}"]
{language}.suite = ["tests"]
{parts}
"""
CODE_PART = '[[part]]\nid = "code"\nkind = "implementation"\npoints = 6'


def suite(language, *bodies, name="Till", extra=""):
    if language == "python":
        tests = "".join(f"def test_{n}():\n    {body}\n" for n, body in enumerate(bodies))
        return {f"tests/test_{name.lower()}.py": f"import pytest\nfrom till import fee\n{extra}\n{tests}"}
    tests = "".join(f"    @Test public void t{n}() {{ {body} }}\n" for n, body in enumerate(bodies))
    head = "import org.junit.Test;\nimport static org.junit.Assert.*;\n"
    return {f"tests/{name}Test.java": f"{head}public class {name}Test {{\n{extra}\n{tests}}}\n"}


def model(language):
    return suite(language, *CHECKS[language])


def code(language, text=None):
    return {NAME[language]: text or CODE[language]}


@cache
def fetch_tools():
    """Debian's JaCoCo and Checkstyle are too old, so these two come from Maven Central, once."""
    with mock.patch.dict(os.environ):
        del os.environ["MAVEN_HOME"]
        for tool in (JACOCO, CHECKSTYLE):
            tool.jars(Dialect())


@cache
def _home():
    return tempfile.TemporaryDirectory(prefix="till-course-")


@cache
def assignment(language, parts, *, given=False, files=()):
    """If the code is `given`, the assignment is on tests alone."""
    if language == "java":
        fetch_tools()
    settings = ASSIGNMENT.format(
        language=language,
        libraries='java.libraries = ["junit4"]' if language == "java" else "",
        head="[model]" if given else CODE_PART,
        name=NAME[language],
        parts=parts,
    )
    tree = {f"{language}/{path}": text for path, text in (code(language) | model(language)).items()}
    tree |= {f"starter/{language}/{NAME[language]}": (CODE if given else STARTER)[language]}
    tree |= {"assignment.toml": settings, **dict(files)}
    course = write_tree(
        Path(tempfile.mkdtemp(dir=_home().name)), {f"reference/till/{p}": t for p, t in tree.items()}
    )
    return load_assignment(course, "till")


def mark(course, files, part):
    submission = submission_from("s001", {name: text.encode() for name, text in files.items()})
    return grade(course, submission, parts=(part,)).parts[0]
