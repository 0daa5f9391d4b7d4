"""Programs in Java 25's short forms are marked as any other."""

import os
from pathlib import Path

import pytest

from mutagrade.course.load import load_assignment
from mutagrade.grading.grade import grade
from mutagrade.grading.grader import Grader
from mutagrade.intake.read import submission_from
from support import write_tree

JDKS = sorted(home for home in Path("/usr/lib/jvm").glob("*-25-*") if (home / "bin/javac").exists())
COMPACT = """record Sum(int total) {}
void main() {
    var words = new ArrayList<>(List.of(IO.readln("Numbers: ").split(" ")));
    IO.println(new Sum(words.stream().mapToInt(Integer::parseInt).sum()).total());
}"""
INSTANCE = """import module java.base;
class Main {
    int total;
    void main() {
        System.out.print("Numbers: ");
        new Scanner(System.in).tokens().forEach(word -> total += Integer.parseInt(word));
        System.out.println(total);
    }
}"""
SETTINGS = """format = 1
title = "Adder"
languages = ["java"]
java.release = 25
[[part]]
id = "adder"
kind = "implementation"
points = 2
cases.folder = "cases"
"""


@pytest.mark.skipif(not JDKS and not os.environ.get("CI"), reason="it needs JDK 25 in /usr/lib/jvm")
def test_compact_files_and_instance_mains_read_each_cases_own_input(tmp_path, monkeypatch):
    monkeypatch.setenv("JAVA_HOME", str(JDKS[0]))
    files = {
        "assignment.toml": SETTINGS,
        "java/Adder.java": COMPACT,
        "cases/a.in": "1 2\n",
        "cases/b.in": "4 5\n",
    }
    write_tree(tmp_path / "reference/adder", files)
    works = {
        "Homework.java": COMPACT.replace("Sum", "Box"),
        "my adder-2.java": COMPACT.replace("Sum", "Box"),
        "Main.java": INSTANCE,
        "Three.java": 'void main() { IO.println("Numbers: 3"); }',
        "Empty.java": "void main() { }",
    }
    with Grader(load_assignment(tmp_path, "adder"), "landlock") as grader:
        scores = [
            grade(grader, submission_from("s", {name: text.encode()})).score for name, text in works.items()
        ]
    assert scores == [2, 2, 2, 1, 0]
