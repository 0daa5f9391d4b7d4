"""A time-out names the student's line. Every hang here ends by itself, in case its guard fails."""

import pytest

from counter import code, mark, program
from mutagrade.reports import json_format
from mutagrade.results import Report

LIMITS = {"seconds": 0.5, "budget": 0.5}
LOOPS = {
    "python": "import time\nend = time.time() + 20\nwhile time.time() < end:  # here\n    end += 0\n    end -= 0",
    "java": "long end = System.currentTimeMillis() + 20000;\nwhile (System.currentTimeMillis() < end) { } // here\n",
}
SLEEPS = {"python": "import time\ntime.sleep(20)  # here", "java": "\nThread.sleep(20000); // here\n"}


def here(files):
    ((name, text),) = files.items()
    line = next(number for number, line in enumerate(text.splitlines(), 1) if line.endswith(" here"))
    return f"did not finish in 0.5 seconds. It was still running {name}, line {line}."


@pytest.mark.parametrize("language", LOOPS)
@pytest.mark.parametrize("hangs", [LOOPS, SLEEPS], ids=["loop", "sleep"])
def test_a_call(language, hangs):
    files = code(language, reset=hangs[language])
    assert here(files) in mark(files, "code", **LIMITS).results[0].message


@pytest.mark.parametrize("language", LOOPS)
def test_loading(language):
    files = code(language, top=LOOPS[language] if language == "python" else f"static {{ {LOOPS[language]} }}")
    assert here(files) in mark(files, "code", **LIMITS).message


@pytest.mark.parametrize(
    "files",
    [
        program("python", first=LOOPS["python"]),
        program("java", first=LOOPS["java"]),
        {
            "counter_test.py": "import time\nfrom counter import Counter\ndef test_long():\n"
            "    end = time.time() + 20\n    while time.time() < end:  # here\n        Counter().add(1)\n"
        },
        {
            "CounterTest.java": "public class CounterTest { @org.junit.Test public void test() {\n"
            "long end = System.currentTimeMillis() + 20000;\n"
            "while (System.currentTimeMillis() < end) new Counter().add(1); // here\n} }"
        },
    ],
    ids=["python-program", "java-program", "pytest", "junit"],
)
def test_tests_on_a_correct_version(files):
    assert here(files) in mark(files, "tests", **LIMITS).message


def test_the_loop_is_named_and_not_what_it_calls():
    helper = "def step():\n    for _ in range(50):\n        pass"
    files = code("python", top=helper, reset=LOOPS["python"] + "\n    step()")
    assert here(files) in mark(files, "code", **LIMITS).results[0].message


@pytest.mark.parametrize(
    ("language", "last"),
    [("python", "import time\nif not good: time.sleep(20)"), ("java", "if (!good) Thread.sleep(20000);")],
)
def test_no_line_comes_from_a_run_on_a_bug(language, last):
    part = mark(program(language, last=last), "tests", **LIMITS)
    assert "timeout" in [result.verdict for result in part.results]
    assert ", line" not in json_format.render(Report(assignment="counter", student="s", parts=(part,)))
