"""Generated twins: the rewrites keep behaviour, and only what the checks pass is offered."""

import random
import subprocess
from dataclasses import replace

import pytest

import counter
from mutagrade.course.model import Mutant
from mutagrade.grading.versions import version_build
from mutagrade.mutants.languages import Rewrite, rewriter_for
from mutagrade.mutants.python.rewriter import PythonRewriter
from mutagrade.mutants.twins import edits_between, proved_twins
from support import grader_for, write_tree

FUNCTIONS = 40


class Programs:
    """Random functions of `x` in two spellings, which log each step. `t` raises now and then."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.serial = 0

    def value(self):
        self.serial += 1
        return f"t({self.serial}, x + {self.rng.randrange(9)})"

    def test(self, language):
        one, other = (f"{self.value()} % {self.rng.randint(2, 3)} == 0" for _ in range(2))
        joint = self.rng.choice({"python": ("and", "or"), "java": ("&&", "||")}[language])
        return self.rng.choice((one, f"{one} {joint} {other}"))

    def python(self, depth, *, looping=False):
        def block(**keys):
            return "".join(f"    {line}\n" for line in self.python(depth - 1, **keys).splitlines())

        test, value = self.test("python"), self.value()
        forms = [
            lambda: f"x = {value}\n",
            lambda: f"cells[{value} % 3] = {self.value()}\n",
            lambda: f"cells[{value} % 3] += {self.value()}\n",
            lambda: f"if {test}: return {value}\n",
            lambda: f"if {test}: {self.rng.choice(('break', 'continue')) if looping else 'pass'}\n",
            lambda: f"if {test}:\n{block(looping=looping)}else:\n{block(looping=looping)}",
            lambda: f"if {test}:\n{block()}elif {self.test('python')}:\n{block()}",
            lambda: f"while len(log) < 60 and ({test}):\n{block(looping=True)}",
            lambda: f"try:\n{block(looping=looping)}finally:\n    {value}\n",
            lambda: f"def inner(x):\n{block()}cells[0] = inner({value}) or 0\n",
        ]
        return "".join(
            self.rng.choice(forms if depth else forms[:5])() for _ in range(self.rng.randint(1, 3))
        )

    def java(self, depth, *, looping=False):
        def block(**keys):
            return f"{{\n{self.java(depth - 1, **keys)}}}"

        test, value = self.test("java"), self.value()
        forms = [
            lambda: f"x = {test} ? {value} : {self.value()};\n",
            lambda: f"cells[{value} % 3] += {self.value()};\n",
            lambda: f"if ({test}) return {value};\n",
            lambda: f"if ({test}) if ({self.test('java')}) x++; else return({value});\n",
            lambda: f"if ({test}) {self.rng.choice(('break', 'continue')) if looping else 'x++'};\n",
            lambda: f"if ({test}) {block(looping=looping)} else {block(looping=looping)}\n",
            lambda: f"if ({test}) {block()} else if ({self.test('java')}) {block()}\n",
            lambda: f"while (steps < 60 && ({test})) {block(looping=True)}\n",
            lambda: f"for (x++; steps < 60 && ({test}); {value}) {block(looping=True)}\n",
            lambda: f"try {block(looping=looping)} finally {{ {value}; }}\n",
        ]
        return "".join(
            self.rng.choice(forms if depth else forms[:5])() for _ in range(self.rng.randint(1, 3))
        )


PYTHON_STEP = """
def t(step, value):
    log.append((step, value))
    if (step + value) % 41 == 0:
        raise KeyError(step)
    return value
"""
JAVA_FRAME = """
class NAME {
    static int steps;
    static int[] cells;
    static int t(int step, int value) {
        steps++;
        System.out.print(step + ":" + value + " ");
        if ((step + value) % 41 == 0) throw new IllegalStateException("at " + step);
        return value;
    }
    static void run(java.util.function.IntUnaryOperator function) {
        for (int x = 0; x < 6; x++) {
            steps = 0;
            cells = new int[3];
            try { System.out.print(function.applyAsInt(x)); }
            catch (RuntimeException e) { System.out.print(e); }
            System.out.print(java.util.Arrays.toString(cells));
        }
    }
    MEMBERS
}
"""


def python_history(source):
    names = {}
    exec(source, names)
    history = []
    for number in range(FUNCTIONS):
        for x in range(6):
            names.update(log=[], cells=[0, 0, 0])
            try:
                outcome = names[f"f{number}"](x)
            except KeyError as error:
                outcome = repr(error)
            history.append((outcome, names["log"], names["cells"]))
    return history, [names[f"f{number}"].__code__.co_code for number in range(FUNCTIONS)]


def test_python_rewrites_keep_every_step_and_change_every_function():
    programs = Programs(15)
    source = PYTHON_STEP
    for number in range(FUNCTIONS):
        source += f"def f{number}(x):\n" + "".join(f"  {line}\n" for line in programs.python(2).splitlines())
    history, code = python_history(source)
    assert len({repr(each) for each in history}) > 4 * FUNCTIONS
    for rewrite in rewriter_for("python").rewrites():
        twin_history, twin_code = python_history(rewrite.apply(source))
        assert twin_history == history, rewrite.title
        assert not [ours for ours, theirs in zip(code, twin_code, strict=True) if ours == theirs]


def test_java_rewrites_keep_every_step(tmp_path):
    programs = Programs(15)
    numbers = range(FUNCTIONS // 2)
    members = "".join(f"static int f{n}(int x) {{\n{programs.java(2)}return x;\n}}\n" for n in numbers)
    members += "static void all() { " + "".join(f"run(NAME::f{n});" for n in numbers) + " }"
    source = JAVA_FRAME.replace("MEMBERS", members)
    versions = [source, *(each.apply(source) for each in rewriter_for("java").rewrites()[:4])]
    calls = "".join(f"V{n}.all(); System.out.println();" for n in range(len(versions)))
    text = f"class Main {{ public static void main(String[] args) {{ {calls} }} }}"
    text += "".join(version.replace("NAME", f"V{n}") for n, version in enumerate(versions))
    write_tree(tmp_path, {"Main.java": text})
    run = subprocess.run(["java", "Main.java"], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert run.stderr == ""
    first, *others = run.stdout.splitlines()
    assert "IllegalStateException" in first
    assert others == [first] * 4
    assert len(set(versions)) == 5


@pytest.mark.parametrize(
    "source",
    [
        "def f(): return 1\nanswer = f()\n",
        'class A:\n\t"""é"""\n\tdef f(self, é="é"): return 1  # é\nanswer = A().f()',
        "def f():\n    'Doc.'\n    @staticmethod\n    def g(): yield 1\n    return next(g())\nanswer = f()\n",
        "def f(outcome=1):\n    class E:\n        a = 1\n    return outcome * len(vars(E)) // len(vars(E))\n"
        "def g(): pass\nanswer = f()\n",
        '"""A script."""\nfrom __future__ import annotations\nanswer = 1\n',
    ],
)
def test_the_smallest_python_has_three_twins(source):
    twins = {each.apply(source) for each in rewriter_for("python").rewrites()[:3]}
    assert len(twins - {source}) == 3
    for twin in twins:
        names = {}
        exec(twin, names)
        assert names["answer"] == 1


def test_edits_between_two_texts_each_match_once():
    rng = random.Random(15)
    for _ in range(300):
        old, new = ("".join(rng.choices(["a\n", "b\n", "a", "\n"], k=rng.randint(1, 30))) for _ in range(2))
        for edit in edits_between("file", old, new):
            assert old.count(edit.find) == 1
            old = old.replace(edit.find, edit.replace)
        assert old == new


@pytest.mark.parametrize("language", ["python", "java"])
def test_twins_differ_from_the_reference_and_from_each_other(language):
    grader = grader_for(counter.assignment())
    twins = proved_twins(grader, language)
    mutants = [
        Mutant(id="t", path=grader.assignment.folder, title="", kind="twin", edits=t.edits) for t in twins
    ]
    assert len({repr(version_build(grader, language, each).code) for each in (None, *mutants)}) == 4

    again = grader.sibling(replace(grader.assignment, mutants=tuple(mutants)))
    assert not set(proved_twins(again, language, 2)) & set(twins)


def test_a_rewrite_that_fails_a_check_or_the_build_or_changes_nothing_is_not_offered(monkeypatch):
    rewrites = [
        Rewrite("wrong", lambda source: source.replace("+=", "-=")),
        Rewrite("broken", lambda source: source.replace("+=", "+ =")),
        Rewrite("the same", lambda source: source + "# Only a comment.\n"),
        Rewrite("right", lambda source: source.replace("amount > 0", "0 < amount")),
    ]
    monkeypatch.setattr(PythonRewriter, "rewrites", lambda self: rewrites)
    assert [twin.title for twin in proved_twins(grader_for(counter.assignment()), "python")] == ["right"]
