"""`import` with tests alone, coverage, style, and faulty classes of other names."""

import json
import subprocess
import sys

import pytest

import till
from mutagrade.course.load import load_assignment
from mutagrade.importing.further.versions import faulty_versions
from mutagrade.languages.registry import LANGUAGES
from support import mutagrade, write_tree

STUB = {"tests/test_till.py": "from till import fee\n\ndef test_todo():\n    pass\n"}
MODEL = {"solution/test_till.py": till.model("python")["tests/test_till.py"]}


def imported(folder, files, *flags):
    write_tree(folder / "project", files)
    done = mutagrade("import", folder / "project", "--name", "lab", "--course", folder / "course", *flags)
    assert done.returncode == 0, done.stdout + done.stderr
    return load_assignment(folder / "course", "lab")


def marks(folder, *arguments):
    report = json.loads(mutagrade("check", "--format", "json", *arguments, cwd=folder).stdout)
    return {part["id"]: part for part in report["parts"]}


def test_model_tests_in_a_solution_folder_make_an_assignment_on_tests_alone(tmp_path):
    ruff = {".ruff.toml": 'lint.select = ["E701", "F841"]\n'}
    course = imported(tmp_path, till.code("python") | STUB | MODEL | ruff, "--tests", "--coverage", "--style")
    assert [part.id for part in course.parts] == ["tests", "coverage", "style"]
    assert course.part("style").ignore == ("E701",)
    assert len(course.select("python", "bug", "graded")) == 10
    for part in course.parts:
        assert till.mark(course, till.model("python"), part.id).score == part.points
        assert till.mark(course, till.code("python") | STUB, part.id).score == 0
    alarm = till.mark(course, till.suite("python", *till.CHECKS["python"], "assert fee(1) == 0"), "tests")
    assert (alarm.score, alarm.results[-1].verdict) == (10, "false_alarm")

    kit = tmp_path / "kit"
    assert (
        mutagrade("pack", "lab", "--for", "student", "--out", kit, "--course", course.course).returncode == 0
    )
    assert (kit / "tests/test_till.py").read_text() == STUB["tests/test_till.py"]
    assert not [path for path in kit.rglob("*.py") if "fee(11)" in path.read_text()]
    write_tree(kit, till.suite("python", *till.CHECKS["python"][:2]))
    parts = marks(kit)
    assert [part["score"] for part in parts.values()] == [None, 4, 2]
    assert "Your 2 tests passed" in parts["tests"]["message"]
    assert {finding["file"] for finding in parts["coverage"]["findings"]} == {"till.py"}


def test_a_kit_measures_the_students_own_code_and_calls_no_method_only_theirs(tmp_path):
    files = {f"solution/{path}": text for path, text in (till.code("python") | till.model("python")).items()}
    course = imported(tmp_path, files | {"till.py": "# Write fee here.\n"} | STUB, "--tests", "--coverage")
    assert [part.id for part in course.parts] == ["code", "tests", "coverage"]
    kit = tmp_path / "kit"
    mutagrade("pack", "lab", "--for", "student", "--with-practice", "--out", kit, "--course", course.course)
    assert (kit / "tests/test_till.py").read_text() == STUB["tests/test_till.py"]
    write_tree(kit, till.code("python") | till.model("python"))
    assert marks(kit)["coverage"]["score"] == 1.5
    assert "Only yours" not in mutagrade("check", cwd=kit).stdout


ORDER = {
    "src/Basket.java": "public interface Basket { void add(int pence); int total(); }",
    "src/Order.java": "public class Order implements Basket {\n int sum;\n public void add(int pence) { sum += pence; }\n"
    " public int total() { return sum + new Tag().price(); }\n}\n",
    "src/Tag.java": "public class Tag {\n int price() { return 2; }\n}\n",
    "test/OrderTest.java": "import org.junit.jupiter.api.*;\nclass OrderTest {\n Basket order = new Order();\n"
    " @Test void twoItems() { order.add(3); order.add(4); Assertions.assertEquals(9, order.total()); }\n}\n",
}
FAULTY = {
    "bugs/Forgetful.java": "package bugs;\npublic class Forgetful implements Basket {\n int sum;\n public Forgetful() { }\n"
    " public void add(int pence) { sum = pence; }\n public int total() { return sum + 2; }\n}\n",
    "bugs/Throwing.java": "public class Throwing extends Order {\n"
    " public int total() { throw new IllegalStateException(); }\n}\n",
}


def test_faulty_java_classes_may_have_other_names_and_may_throw(tmp_path):
    course = imported(tmp_path, ORDER | FAULTY, "--bugs", tmp_path / "project/bugs")
    graded = course.select("java", "bug", "graded")
    assert [(bug.id, bug.raises) for bug in graded] == [("forgetful", False), ("throwing", True)]
    # JUnit has an Order and a Tag too.
    assert course.select("java", "bug", "practice")
    part = till.mark(course, {"OrderTest.java": ORDER["test/OrderTest.java"]}, "tests")
    assert part.score == part.max_score


@pytest.mark.parametrize("parent", ["Base", "Stack"])
def test_a_faulty_python_class_takes_the_place_of_ours(tmp_path, parent):
    reference = {
        "base.py": "class Base:\n    def size(self): ...\n",
        "stack.py": "from base import Base\nLIMIT = 5\nclass Stack(Base):\n    def size(self):\n        return 0\n",
    }
    faulty = f"from {parent.lower()} import {parent}\nclass Broken({parent}):\n    def size(self):\n        return 7\n"
    write_tree(tmp_path / "bugs", {"broken.py": faulty})
    version = faulty_versions(tmp_path / "bugs", LANGUAGES["python"], reference)["broken"]
    folder = write_tree(tmp_path / "run", reference | version)
    script = "import stack; print(stack.Stack().size(), hasattr(stack, 'LIMIT'))"
    done = subprocess.run([sys.executable, "-c", script], cwd=folder, capture_output=True, text=True)
    assert done.stdout == f"7 {parent == 'Stack'}\n", done.stderr


def test_a_java_kit_measures_the_students_tests_and_not_the_starters_stub(tmp_path):
    stub = {"tests/TillTest.java": "public class TillTest {\n    // Write your tests here.\n}\n"}
    model = {"solution/TillTest.java": till.model("java")["tests/TillTest.java"]}
    till.fetch_tools()
    course = imported(tmp_path, {"src/Till.java": till.CODE["java"]} | stub | model, "--coverage")
    kit = tmp_path / "kit"
    assert (
        mutagrade("pack", "lab", "--for", "student", "--out", kit, "--course", course.course).returncode == 0
    )
    (path,) = (path for path in kit.rglob("TillTest.java") if ".mutagrade" not in path.parts)
    path.write_text(model["solution/TillTest.java"])
    assert marks(kit)["coverage"]["score"] == 10
