"""The first difference reaches every format, from real code in both languages."""

import html
import json
from dataclasses import replace

import pytest

from mutagrade.course.load import load_assignment
from mutagrade.course.model import Disclosure
from mutagrade.intake.read import submission_from
from mutagrade.reports import gradescope, json_format, page, terminal
from mutagrade.reports.ci import junit, markdown
from mutagrade.reports.disclosure import disclose
from support import grade, write_tree

ASSIGNMENT = """\
format = 1
title = "Sums"
languages = ["python", "java"]
[[part]]
id = "code"
kind = "implementation"
points = 5
python.files = ["sums.py"]
java.files = ["Sums.java"]
"""
CHECKS = """\
from mutagrade.checks import *

def one(name, *args):
    script = Script()
    script.call(name, *args)
    return script

@check("code")
def test_long(compare):
    compare(one("items", 120))

@check("code")
def test_program(student):
    expect(student.program(stdin="2\\n3 \\n").stdout, "Adding\\nTotal: 5\\n<b>Bye\\n")

@check("code")
def test_twice(compare):
    compare(one("twice", 21), shrink=False)

@check("code")
def test_twice_live(student):
    expect(student.call("twice", 21), 42)

@check("code")
def test_debug(student):
    expect(student.call("half", 84), 42)

@check("code", hidden=True)
def test_hidden(student):
    expect(student.program().stdout, "Secret\\n")
"""
RIGHT = {
    "sums.py": """\
import sys
def items(n): return [1000 + i for i in range(n)]
def twice(n): return 2 * n
def half(n): return n // 2
if __name__ == "__main__": print("Adding\\nTotal: 5\\n<b>Bye" if sys.stdin.read() else "Secret")
""",
    "Sums.java": """\
public class Sums {
    public static int[] items(int n) {
        int[] all = new int[n];
        for (int i = 0; i < n; i++) all[i] = 1000 + i; return all; }
    public static int twice(int n) { return 2 * n; }
    public static int half(int n) { return n / 2; }
    public static void main(String[] a) throws Exception {
        System.out.println(System.in.read() > 0 ? "Adding\\nTotal: 5\\n<b>Bye" : "Secret"); }
}
""",
}
SLIPS = {
    "1000 + i for": "0 if i == 57 else 1000 + i for",
    "= 1000 + i;": "= i == 57 ? 0 : 1000 + i;",
    "Total: 5": "Total:  5 ",
    "Secret": "Other",
    ": return 2 * n": ": print('Twice is', 2 * n)",
    "int twice(int n) { return 2 * n;": 'void twice(int n) { System.out.println("Twice is " + 2 * n);',
    ": return n // 2": ": print(n, 420)",
    "return n / 2;": 'System.out.println(n + " 420"); return 0;',
}
FORMATS = {
    "text": terminal.render,
    "markdown": markdown.render,
    "html": lambda report: html.unescape(page.render(report)),
    "junit": lambda report: html.unescape(junit.render(report)),
    "json": lambda report: json.dumps(json.loads(json_format.render(report)), ensure_ascii=False),
    "gradescope": lambda report: str(json.loads(gradescope.render(report, Disclosure(), Disclosure()))),
}


@pytest.fixture(scope="module", params=RIGHT)
def report(request, tmp_path_factory):
    files = {"assignment.toml": ASSIGNMENT, "checks.py": CHECKS}
    files |= {"python/sums.py": RIGHT["sums.py"], "java/Sums.java": RIGHT["Sums.java"]}
    course = write_tree(
        tmp_path_factory.mktemp("course"), {f"reference/sums/{k}": v for k, v in files.items()}
    )
    text = RIGHT[request.param]
    for right, wrong in SLIPS.items():
        text = text.replace(right, wrong)
    return grade(load_assignment(course, "sums"), submission_from("s001", {request.param: text.encode()}))


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_shows_the_difference(report, name):
    text = FORMATS[name](report)
    for words in (
        "1056, 1057, 1058",
        "1056, 0, 1058",
        "first difference at [57]",
        "typed: 3·",
        "line 2, column 8",
        "-   2 | Total: 5",
        "+   2 | Total:··5·",
    ):
        assert words in text


def test_printing_in_place_of_returning(report):
    told = [result.id for result in report.parts[0].results if "should return it" in result.message]
    assert told == ["twice", "twice_live"]


def test_a_diff_is_stored_whole_and_stays_text(report):
    stored = json_format.from_data(json.loads(json_format.render(report)))
    assert terminal.render(stored) == terminal.render(report)
    assert "<b>Bye" not in page.render(report)


def test_a_hidden_checks_diff_is_held_back(report):
    assert "Secret" in terminal.render(report)
    assert "Secret" not in json_format.render(disclose(report, Disclosure(hidden_checks="names")))


def test_junit_cuts_a_long_body_elsewhere(report):
    part = report.parts[0]
    result = part.results[1]
    example = replace(result.counterexample, code=("x" * 1500,) * 50 + result.counterexample.code)
    long = replace(result, counterexample=example, hints=("y" * 6000,))
    text = junit.render(replace(report, parts=(replace(part, results=(long,)),)))
    assert "Total:··5·" in text
    assert "line 2, column 8" in text
    assert len(text) < 12_000
