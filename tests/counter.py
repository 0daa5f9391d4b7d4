"""A tiny assignment in both languages, for tests of the harness itself."""

import tempfile
from functools import cache
from pathlib import Path

from mutagrade.course.load import load_assignment
from mutagrade.intake.read import submission_from
from support import grade, write_tree

PYTHON = """\
{top}
class Counter:
    def __init__(self):
        self.total = 0

    def add(self, amount: int) -> None:
        if amount > 0:
            self.total += amount

    def reset(self) -> None:
        {reset}
        self.total = 0

    def value(self):
        return self.total
"""
JAVA = """\
import java.io.*;
import java.nio.file.*;
import java.util.*;
public class Counter {{
    private int total;
    {top}
    public void add(int amount) {{
        if (amount > 0) total += amount;
    }}
    public void reset() throws Exception {{
        {reset}
        total = 0;
    }}
    public int value() {{ return total; }}
}}
"""
TESTERS = {
    "python": """\
from counter import Counter
{first}
counter = Counter()
counter.add(2)
counter.add(3)
counter.add(-1)
good = counter.value() == 5
counter.reset()
print("CORRECT" if good and counter.value() == 0 else "BUG")
{last}
""",
    "java": """\
import java.io.*;
import java.nio.file.*;
import java.util.*;
public class CounterTest {{
    static int deep(int n) {{ return deep(n + 1) + 1; }}
    public static void main(String[] args) throws Exception {{
        {first}
        Counter counter = new Counter();
        counter.add(2);
        counter.add(3);
        counter.add(-1);
        boolean good = counter.value() == 5;
        counter.reset();
        System.out.println(good && counter.value() == 0 ? "CORRECT" : "BUG");
        {last}
    }}
}}
""",
}
ASSIGNMENT = """\
format = 1
title = "Counter"
languages = ["python", "java"]
java.libraries = ["junit4", "junit5"]
limits = {{ seconds = {seconds}, hang_budget = {budget}, memory_mb = 64, output_mb = 8, disk_mb = 4 }}

[[part]]
id = "code"
kind = "implementation"
points = 3
python.files = ["counter.py"]
java.files = ["Counter.java"]
{code}

[[part]]
id = "tests"
kind = "tests"
points = 3
python.files = ["counter_test.py"]
java.files = ["CounterTest.java"]
{tests}
"""
CHECKS = '''\
from mutagrade.checks import *


@check("code")
def test_reset(compare):
    """reset goes back to zero"""
    script = Script()
    counter = script.new("Counter")
    counter.add(4)
    counter.reset()
    counter.value()
    compare(script)


@check("code")
def test_add(compare):
    """Amounts add up"""
    script = Script()
    counter = script.new("Counter")
    for amount in (1, 2, 3, 4):
        counter.add(amount)
        counter.value()
    compare(script)


@check("code")
def test_negative(student):
    """A negative amount is ignored"""
    counter = student.new("Counter")
    counter.add(2)
    counter.add(-1)
    expect(counter.value(), 2)
'''
# Each is a kind, a Python edit and a Java edit.
MUTANTS = {
    "1-subtracts": ("bug", ("amount > 0", "amount != 0"), ("amount > 0", "amount != 0")),
    "2-forgets": ("bug", ("+= amount", "= amount"), ("+= amount", "= amount")),
    "3-no-reset": ("bug", ("pass", "return"), (";;", "if (total > 0) return;")),
    "twin-a": ("twin", ("amount > 0", "amount >= 1"), ("amount > 0", "amount >= 1")),
    "twin-b": ("twin", ("+= amount", "-= -amount"), ("+= amount", "-= -amount")),
    "large": ("latitude", ("amount > 0", "0 < amount < 99"), ("amount > 0", "amount > 0 && amount < 99")),
}


def code(language, *, top="", reset=""):
    """A correct counter, with extra code at its top level or in `reset`."""
    if language == "python":
        return {"counter.py": PYTHON.format(top=top, reset=(reset or "pass").replace("\n", "\n        "))}
    return {"Counter.java": JAVA.format(top=top, reset=reset or ";;")}


def program(language, *, first="", last=""):
    """A tester that catches every bug, with extra code before or after its work."""
    name = "counter_test.py" if language == "python" else "CounterTest.java"
    return {name: TESTERS[language].format(first=first, last=last)}


def write_course(folder, *, checks=CHECKS, seconds=3, budget=15, code_keys="", tests_keys=""):
    toml = ASSIGNMENT.format(seconds=seconds, budget=budget, code=code_keys, tests=tests_keys)
    files = {"reference/counter/assignment.toml": toml, "reference/counter/checks.py": checks}
    for language in ("python", "java"):
        files |= {f"reference/counter/{language}/{name}": text for name, text in code(language).items()}
    for name, (kind, *edits) in MUTANTS.items():
        text = f'title = "The mutant {name}"\nkind = "{kind}"\n'
        text += 'hints = ["First hint.", "Second hint."]\n' * (kind == "bug")
        for file, (find, replace) in zip(("python/counter.py", "java/Counter.java"), edits, strict=True):
            text += f'[[edit]]\nfile = "{file}"\nfind = "{find}"\nreplace = "{replace}"\n'
        files[f"mutants/counter/{name}.toml"] = text
    return write_tree(folder, files)


@cache
def _home():
    return tempfile.TemporaryDirectory(prefix="counter-course-")


@cache
def assignment(**settings):
    folder = Path(tempfile.mkdtemp(dir=_home().name))
    return load_assignment(write_course(folder, **settings), "counter")


def mark(files, part, *, seed=0, **settings):
    """One part's report for these files."""
    submission = submission_from("s001", {name: text.encode() for name, text in files.items()})
    return grade(assignment(**settings), submission, parts=(part,), seed=seed).parts[0]
