"""An assignment's data files and listed libraries reach the reference, its mutants and the student."""

import json

import pytest

from mutagrade.course.load import load_assignment
from mutagrade.intake.course_data import course_data
from mutagrade.intake.read import submission_from
from support import grade, mutagrade, write_tree

SETTINGS = """format = 1
title = "Rain"
languages = ["{language}"]
{more}
[[part]]
id = "code"
kind = "implementation"
points = 10
{language}.files = ["{file}"]
"""
CHECKS = """from mutagrade.checks import Script, check, expect

@check("code")
def test_wettest(compare, student):
    "The wettest town"
    script = Script()
    script.call("{call}")
    compare(script)
    expect(student.call("{call}"), {answer!r})
"""
TOWNS = "town,rain\nAyr,98\nEly,41\n"
RAIN = """import csv


def wettest():
    with open("towns.csv") as file:
        return max(csv.DictReader(file), key=lambda row: int(row["rain"]))["town"]
"""


def course(folder, files, *, language="python", answer="Ayr", more=""):
    file, call = ("rain.py", "wettest") if language == "python" else ("Rain.java", "Rain.wettest")
    usual = {
        "assignment.toml": SETTINGS.format(language=language, file=file, more=more),
        "checks.py": CHECKS.format(call=call, answer=answer),
        "README.md": "# Rain\n",
        f"starter/{language}/{file}": "",
    }
    write_tree(folder / "reference/rain", usual | files)
    return load_assignment(folder, "rain")


def mark(assignment, files, part="code"):
    work = submission_from("work", {path: text.encode() for path, text in files.items()})
    return grade(assignment, work, parts=(part,))


@pytest.mark.parametrize("place", ["starter", "starter/python", "python"])
def test_a_data_file_is_found_wherever_the_course_keeps_it(tmp_path, place):
    assignment = course(tmp_path, {"python/rain.py": RAIN, f"{place}/towns.csv": TOWNS})
    assert mark(assignment, {"rain.py": RAIN}).score == 10
    assert mark(assignment, {"rain.py": "def wettest(): return ''"}).score == 0


def test_the_copy_beside_the_reference_wins_even_beside_the_students_code(tmp_path):
    other = "town,rain\nEly,1\n"
    assignment = course(
        tmp_path, {"python/rain.py": RAIN, "python/towns.csv": TOWNS, "starter/towns.csv": other}
    )
    beside = RAIN.replace('"towns.csv"', '__file__.replace("rain.py", "towns.csv")')
    report = mark(assignment, {"src/rain.py": beside, "src/towns.csv": other})
    assert report.score == 10
    assert "Used the assignment's src/towns.csv, as your copy differs." in report.repairs


def test_what_may_hold_a_solution_is_not_data(tmp_path):
    secret = ["rain.py.bak", "rain.ipynb", "rain.pyc", "SOLUTION.md", "solution.zip", "answers.txt"]
    files = {f"python/{name}": "x" for name in [*secret, "poem.md"]} | {"python/rain.py": 'POEM = "poem.md"'}
    more = '[[part]]\nid = "essay"\nkind = "manual"\npoints = 1\nrequire = ["answers.txt"]'
    assert list(course_data(course(tmp_path, files, more=more), "python")) == ["poem.md"]


def test_data_takes_none_of_the_disk_limit(tmp_path):
    code = "def wettest(): return len(open('big.bin', 'rb').read())"
    files = {"python/rain.py": code, "starter/big.bin": bytes(3 << 20)}
    assignment = course(tmp_path, files, answer=3 << 20, more="[limits]\ndisk_mb = 1")
    assert mark(assignment, {"rain.py": code}).score == 10


def test_java_reads_binary_data_as_a_file_and_as_a_resource(tmp_path):
    code = """public class Rain { public static int wettest() throws Exception {
        return new java.io.FileInputStream("a.bin").read() + Rain.class.getResourceAsStream("/b.bin").read();
    } }"""
    data = {
        "starter/a.bin": b"\xff\0",
        "java/src/main/resources/b.bin": b"\r\n",
        "java/pom.xml": "<project/>",
    }
    assignment = course(tmp_path, {"java/Rain.java": code} | data, language="java", answer=255 + 13)
    assert mark(assignment, {"Rain.java": code}).score == 10


def test_mutants_read_the_data_under_a_students_tests(tmp_path):
    bug = 'title = "Driest"\nkind = "bug"\nhints = ["Which?"]\n'
    bug += '[[edit]]\nfile = "python/rain.py"\nfind = "max"\nreplace = "min"'
    write_tree(tmp_path, {"mutants/rain/driest.toml": bug})
    more = '[[part]]\nid = "tests"\nkind = "tests"\npoints = 5'
    assignment = course(tmp_path, {"python/rain.py": RAIN, "python/towns.csv": TOWNS}, more=more)
    tests = "import rain\ndef test_it(): assert rain.wettest() == 'Ayr'"
    assert mark(assignment, {"test_rain.py": tests}, "tests").score == 5
    cells = json.dumps({"cells": [{"cell_type": "code", "source": tests}]})
    assert mark(assignment, {"test_rain.ipynb": cells}, "tests").score == 5
    assert mark(assignment, {"test_rain.py": tests, "test_old.ipynb": "{"}, "tests").score == 5


def test_a_kit_has_the_starters_data_and_no_other(tmp_path):
    course(tmp_path, {"python/rain.py": RAIN, "starter/towns.csv": TOWNS, "python/hidden.csv": "Oban,170"})
    kit = tmp_path / "kit"
    packed = mutagrade("pack", "rain", "--for=student", "--course", tmp_path, "--out", kit)
    assert packed.returncode == 0, packed.stderr
    assert not list(kit.rglob("hidden.csv"))
    assert mark(load_assignment(kit / ".mutagrade", "rain"), {"rain.py": RAIN}).score == 10


def test_no_kit_is_written_whose_visible_check_needs_the_references_data(tmp_path):
    course(tmp_path, {"python/rain.py": RAIN, "python/towns.csv": TOWNS})
    packed = mutagrade("pack", "rain", "--for=student", "--course", tmp_path, "--out", tmp_path / "kit")
    assert "only the data files in starter/" in packed.stderr
    assert not (tmp_path / "kit").exists()


def test_libraries_with_native_code_are_loaded_outside_the_limits(tmp_path):
    code = """import sys
WARM = {"pandas", "matplotlib.pyplot"} <= set(sys.modules)
import matplotlib.pyplot as plt, numpy, pandas
from mpl_toolkits import mplot3d
from PIL import Image

def wettest():
    figures = plt.get_fignums()
    pandas.read_csv("towns.csv").plot(title="Rain", figsize=(2, 1))
    plt.savefig("rain.jpg", dpi=50)
    plt.close()
    return [WARM, figures, Image.open("rain.jpg").width, int((numpy.ones((99, 99)) @ numpy.ones(99))[0])]
"""
    more = '[python]\nlibraries = ["pandas", "matplotlib"]\n[limits]\nmemory_mb = 128'
    files = {"python/rain.py": code, "starter/towns.csv": TOWNS}
    report = mark(course(tmp_path, files, answer=[True, [], 100, 99], more=more), {"rain.py": code})
    assert report.score == 10, report.parts
