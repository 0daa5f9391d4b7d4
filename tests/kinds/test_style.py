"""Style costs only on the student's own lines, by the course's settings, and with a cap on each rule."""

import os
import re
import subprocess

import pytest

from mutagrade.course.model import Dialect
from mutagrade.kinds.coverage.java import JACOCO
from mutagrade.kinds.style.java import CHECKSTYLE
from mutagrade.languages.java.toolchain import driver_jar, find_jdk
from mutagrade.reports import page
from mutagrade.results import Report, Verdict
from till import CODE, NAME, STARTER, assignment, code, fetch_tools, mark

PART = '[[part]]\nid = "style"\nkind = "style"\npoints = 10\nfiles_of = "code"\n'
FAULT = {"python": "def Helper{0}(): return 1  {1}\n", "java": "class helper{0} {{ }} {1}\n"}
RULE = {"python": "N802", "java": "TypeName"}
CHECKER = """<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN" "https://checkstyle.org/dtds/configuration_1_3.dtd">
<module name="Checker">{}</module>
"""
OWN_SETTINGS = {
    "python": ("pyproject.toml", '[tool.ruff]\nfix = true\nlint.select = ["N802", "PLR2004", "I"]\n'),
    "java": (
        "checkstyle.xml",
        CHECKER.format(
            '<module name="SuppressWithPlainTextCommentFilter"/><module name="TreeWalker"><module name="TypeName"/>'
            '<module name="MagicNumber"/><module name="SuppressionCommentFilter"/></module>'
        ),
    ),
}
both = pytest.mark.parametrize("language", ["python", "java"])


def with_faults(language, count, comment=""):
    return CODE[language] + "".join(FAULT[language].format(n, comment) for n in range(count))


def own_settings(language, text=None):
    name, usual = OWN_SETTINGS[language]
    part = f'{PART}config.{language} = "style/{name}"\n'
    return assignment(language, part, files=((f"style/{name}", text or usual),))


@both
def test_clean_work_gets_everything_and_the_starter_nothing(language):
    course = assignment(language, PART)
    # The starter's unused import is not the student's.
    unused = STARTER[language].partition("\n")[0]
    assert mark(course, code(language, f"{unused}\n{CODE[language]}"), "style").score == 10
    for text in (STARTER[language], "\n", STARTER[language].replace("pass", "return 1").replace("-1", "1")):
        assert mark(course, code(language, text), "style").score == 0


@both
@pytest.mark.parametrize(("count", "score"), [(1, 9.5), (9, 8)])
def test_each_finding_costs_up_to_its_rules_cap(language, count, score):
    text = with_faults(language, count)
    part = mark(assignment(language, PART), {f"week 1/{NAME[language]}": text}, "style")
    assert (part.score, part.results[1].id) == (score, RULE[language])
    first = part.findings[0]
    assert (len(part.findings), first.file, first.line) == (
        count,
        f"week 1/{NAME[language]}",
        CODE[language].count("\n") + 1,
    )
    assert "elper0" in part.results[1].message


@both
def test_the_courses_settings_count_and_the_students_do_not(language):
    top = {"python": "# ruff: noqa\n# ruff: disable[N802]\n", "java": "// CHECKSTYLE:OFF\n"}[language]
    text = top + with_faults(language, 1, "# noqa" if language == "python" else "")
    theirs = {"ruff.toml": "lint.select = []", "pyproject.toml": "", "checkstyle.xml": CHECKER.format("")}
    part = mark(own_settings(language), code(language, text) | theirs, "style")
    assert {result.id for result in part.results[1:]} == {
        RULE[language],
        {"python": "PLR2004"}.get(language, "MagicNumber"),
    }


@both
def test_settings_that_the_linter_refuses_are_our_error(language):
    broken = (
        'tool.ruff.lint.select = ["NO1"]' if language == "python" else CHECKER.format('<module name="No"/>')
    )
    part = mark(own_settings(language, broken), code(language), "style")
    assert (part.verdict, OWN_SETTINGS[language][0] in part.message) == (Verdict.ERROR, True)


@both
def test_code_that_does_not_compile_earns_nothing(language):
    part = mark(assignment(language, PART), code(language, CODE[language] + "((("), "style")
    assert (part.verdict, part.score) == (Verdict.BUILD_ERROR, 0)


@pytest.mark.parametrize("tool", [JACOCO, CHECKSTYLE], ids=["java-jacoco", "java-checkstyle"])
def test_our_side_of_a_tool_compiles_without_a_warning(tool, tmp_path):
    fetch_tools()
    (driver := tmp_path / "driver.jar").write_bytes(driver_jar(find_jdk()))
    path = os.pathsep.join(map(str, [driver, *tool.jars(Dialect())]))
    options = ["-J-XX:TieredStopAtLevel=1", "-Xlint:all", "-Werror", "-proc:none", "-d", tmp_path]
    done = subprocess.run(["javac", *options, "-cp", path, tool.main], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_page_shows_each_finding_under_its_line():
    text = with_faults("python", 1, "# <b>")
    report = Report(
        assignment="till",
        student="s",
        parts=(mark(assignment("python", PART), code("python", text), "style"),),
    )
    listing = page.render(report, code=code("python", text)).partition('id="code"')[2]
    assert re.search(r"&lt;b&gt;.*</ol>\s*<p[^>]*>style: Function name `Helper0`", listing, re.DOTALL)


def test_given_code_does_not_make_the_students_look_small():
    given = (("starter/python/other.py", CODE["python"] * 2), ("python/other.py", CODE["python"] * 2))
    assert mark(assignment("python", PART, files=given), code("python"), "style").score == 10
