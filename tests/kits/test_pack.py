"""What a kit holds, what it must not, and how it marks."""

import json
import struct
import zipfile

import pytest

from counter import CHECKS, code, program
from mutagrade import __version__
from mutagrade.checks.script import Script, steps_of
from mutagrade.checks.sides import answer_key
from mutagrade.cli.kits import open_kit
from mutagrade.course.load import load_assignment
from mutagrade.errors import CourseError, UsageError
from mutagrade.intake.read import read_submission, submission_from
from mutagrade.kits import student
from mutagrade.kits.archive import unzipped, zipped
from mutagrade.kits.student import pack_student
from support import ROOT, bundled, grade, grader_for, mutagrade, write_tree

INSIDE = ".mutagrade/reference/counter"
COUNTS = '''
@check("code"{marks})
def test_more({fixtures}):
    """More"""
    {body}
'''


def with_check(body, fixtures="student", marks=""):
    return CHECKS + COUNTS.format(body=body, fixtures=fixtures, marks=marks)


def pack(course, **options):
    out = course.parent / "out"
    return out, pack_student(grader_for(load_assignment(course, "counter")), out, **options)


def everything_in(folder):
    """But for the wheel, which is the same in every kit."""
    return "".join(path.read_text() for path in folder.rglob("*") if path.is_file() and path.suffix != ".whl")


def marks(kit, files, *parts):
    submission = submission_from("s001", {name: text.encode() for name, text in files.items()})
    return grade(open_kit(kit), submission, parts=parts).parts


def test_a_kit_holds_these_files_and_no_secret(kit):
    assert {path.relative_to(kit).as_posix() for path in kit.rglob("*") if path.is_file()} == {
        *("README.md", "CHECKING.md", "counter.svg", "pytest.toml", "java/pom.xml"),
        *("python/counter.py", "python/test_example.py"),
        *("java/src/main/java/Counter.java", "java/src/test/java/ExampleTest.java"),
        f".mutagrade/mutagrade-{__version__}-py3-none-any.whl",
        *(".gitignore", ".gitattributes", ".gitlab-ci.yml", ".github/workflows/mutagrade.yml"),
        *(f"{INSIDE}/{name}" for name in ("assignment.toml", "checks.py", "kit.json")),
        *(f"{INSIDE}/starter/{name}" for name in ("python/counter.py", "java/Counter.java")),
    }
    for secret in ("secret", "[77]", "+= amount", "first hint", "percent_per_day"):
        assert secret not in everything_in(kit).lower()
    assert "Run `mutagrade check` often" in (kit / "README.md").read_text()


@pytest.mark.parametrize("language", ["python", "java"])
def test_a_failure_shows_the_calls_up_to_the_first_difference(kit, language):
    files = {
        name: text.replace("amount > 0", "amount > 0 & amount != 3") for name, text in code(language).items()
    }
    if language == "python":
        files["counter.py"] = files["counter.py"].replace(" & ", " and ")
    part, tests, _ = marks(kit, files)
    failed = [result for result in part.results if result.verdict != "passed"]
    assert [call.name for call in failed[0].counterexample.calls] == ["Counter", *["add", "value"] * 3]
    assert (failed[0].counterexample.expected, failed[0].counterexample.actual) == (6, 3)
    assert (part.score, part.final, "1 hidden check" in part.message) == (2, False, True)
    assert (tests.verdict, tests.score, tests.final) == ("pending", None, False)


def test_recorded_keys_never_change():
    script = Script()
    counter = script.new("Counter")
    counter.add(4, "é", (1.5, None), {"a": [True]}, counter)
    first = answer_key("", steps_of(script))
    assert [first, answer_key(first, steps_of(script))] == [
        "b7964fb70feb2c18e5d7ec39b297f9dc",
        "c220f5d63ffecadedd568e073c386c7b",
    ]


def test_a_kit_of_format_1_still_works(tmp_path):
    manifest = {
        "format": 1,
        "hidden": {},
        "withheld": {},
        "answers": {"sum": {"650f090ec2414914242d2e2e2e5f4a4b": [3]}},
    }
    files = {
        "assignment.toml": 'format = 1\ntitle = "Sum"\nlanguages = ["python"]\n[[part]]\nid = "sum"\n'
        'kind = "implementation"\npoints = 1\npython.files = ["sums.py"]\n',
        "checks.py": "from mutagrade.checks import *\n@check('sum')\ndef test_add(compare):\n"
        "    script = Script()\n    script.call('add', 1, 2)\n    compare(script)\n",
        "kit.json": json.dumps(manifest),
    }
    write_tree(tmp_path / ".mutagrade/reference/sum", files)
    (part,) = marks(tmp_path, {"sums.py": "def add(a, b):\n    return a + b\n"})
    assert (part.score, part.final, part.message) == (1, True, "This mark is final: nothing in it is hidden.")


def test_a_missing_answer_is_pending_and_not_a_zero(kit):
    path = kit / INSIDE / "kit.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"answers": {}}))
    (part,) = marks(kit, code("python"), "code")
    assert (part.verdict, part.score, "no recorded answer" in part.message) == ("pending", None, True)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{"format": 3}', "reads formats 1 and 2, not 3"),
        *((text, "damaged") for text in ("", "[]", '{"format": 1}')),
    ],
)
def test_a_newer_or_damaged_kit_is_named(kit, text, said):
    (kit / INSIDE / "kit.json").write_text(text)
    with pytest.raises(CourseError, match=f"kit.json.*{said}"):
        open_kit(kit)


def test_a_kit_that_comes_back_is_never_trusted(kit, course):
    (kit / INSIDE / "checks.py").write_text(f"open({str(kit / 'ran')!r}, 'w')")
    write_tree(kit / INSIDE, code("python"))
    done = mutagrade("check", "counter", "--course", course, "--part=code", "--format=json", cwd=kit)
    assert json.loads(done.stdout)["score"] == 0
    assert not (kit / "ran").exists()


@pytest.mark.parametrize("language", ["python", "java"])
def test_practice_runs_the_tests_on_the_twin_and_the_practice_bugs(practice_kit, language):
    broken = {name: text.replace("+= amount", "-= amount") for name, text in code(language).items()}
    (part,) = marks(practice_kit, program(language) | broken, "tests")
    assert (part.score, part.final, "practice" in part.message) == (3, False, True)
    assert [result.name for result in part.results] == ["Practice bug 1"]
    careless = {name: text.replace("== 5", "!= 0") for name, text in program(language).items()}
    (part,) = marks(practice_kit, careless, "tests")
    assert (part.score, part.results[0].why_missed) == (0, "never_checked")


def test_practice_ships_classes_for_the_release_and_no_model_tester(make_course):
    course = make_course({f"python/{name}": text for name, text in program("python").items()})
    toml = course / "reference/counter/assignment.toml"
    toml.write_text(toml.read_text().replace("java.libraries", "java.release = 11\njava.libraries"))
    out, _ = pack(course, with_practice=True)
    with zipfile.ZipFile(out / INSIDE / "practice.zip") as archive:
        assert [name for name in archive.namelist() if "/twin/" in name] == [
            "python/twin/counter.py",
            "java/twin/Counter.class",
            "traced/java/twin/Counter.class",
        ]
        assert struct.unpack(">H", archive.read("java/twin/Counter.class")[6:8]) == (55,)
        assert b"total" not in archive.read("outline/java/Counter.java")


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"README.md": code("java")["Counter.java"]}, "README.md holds java/Counter.java"),
        ({"starter/python/counter.py": "# Mine\n" + code("python")["counter.py"]}, "is the reference's code"),
        ({"checks.py": with_check("import counter")}, "cannot import the reference"),
        (
            {"checks.py": with_check("assert student.new('Counter').value() == 1")},
            "does not pass on the python",
        ),
        (
            {"checks.py": with_check("reference.new('Counter').add(hash('a') % 10**9)", "reference")},
            "other things in each run",
        ),
        (
            {
                "checks.py": with_check("pass", marks=", needs='test_add'").replace(
                    '"code")\ndef test_add', '"code", hidden=True)\ndef test_add'
                )
            },
            "needs test_add, which is hidden",
        ),
    ],
)
def test_a_kit_that_leaks_or_does_not_work_is_not_written(make_course, tmp_path, files, said):
    with pytest.raises(CourseError, match=said):
        pack(make_course(files))
    assert not (tmp_path / "out").exists()


def test_the_audit_does_not_rely_on_the_stripping(make_course, monkeypatch):
    real = student._course
    monkeypatch.setattr(student, "_course", lambda *args: real(*args) | {"checks.py": args[2]["checks.py"]})
    with pytest.raises(CourseError, match="holds the hidden check test_secret_amount"):
        pack(make_course())


def test_the_wheel_holds_no_assignment(kit):
    members = unzipped(next(kit.glob(".mutagrade/*.whl")).read_bytes())
    assert {path.split("/")[2] for path in members if path.startswith("mutagrade/bundled/")} == {"schemas"}
    assert [path for path in members if {"reference", "submissions"} & set(path.split("/"))] == []
    hints = [hint.encode() for mutant in bundled("backgammon").mutants for hint in mutant.hints]
    assert [path for path, data in members.items() if any(hint in data for hint in hints)] == []


def test_the_audit_looks_inside_the_wheel(make_course, monkeypatch):
    wheel = zipped({"stray.txt": code("java")["Counter.java"].encode()})
    monkeypatch.setattr(student, "own_wheel", lambda: ("a.whl", wheel))
    with pytest.raises(CourseError, match=r"a\.whl/stray\.txt holds java/Counter\.java"):
        pack(make_course())


def test_a_source_takes_the_place_of_the_wheel(make_course):
    out, _ = pack(make_course(), source="git+https://example.org/m.git")
    assert list(out.rglob("*.whl")) == []
    for path in ("CHECKING.md", ".gitlab-ci.yml", ".github/workflows/mutagrade.yml"):
        assert "git+https://example.org/m.git" in (out / path).read_text()


def test_a_practice_bug_may_not_be_a_graded_one(make_course):
    course = make_course()
    graded = (course / "mutants/counter/2-forgets.toml").read_text()
    (course / "mutants/counter/practice-doubles.toml").write_text(f'set = "practice"\n{graded}')
    with pytest.raises(CourseError, match=r"same python code as 2-forgets\.toml"):
        pack(course, with_practice=True)


def test_files_fixtures_and_settings_come_along_only_for_visible_checks(make_course):
    checks = with_check("assert int(amount) == settings['shown']", "amount, settings") + (
        "import pathlib, pytest\nHERE = pathlib.Path(__file__).parent\n"
        "@pytest.fixture\ndef amount():\n    return (HERE / 'data/shown.txt').read_text()\n"
        "@check('code', hidden=True)\ndef test_b(settings):\n"
        "    settings['private'], HERE / 'data/private.txt'\n"
    )
    files = {"checks.py": checks, "data/shown.txt": "4", "data/private.txt": "private"}
    out, _ = pack(make_course(files, code_keys="settings = { shown = 4, private = 5 }"))
    assert (out / INSIDE / "data/shown.txt").read_text() == "4"
    assert "private" not in everything_in(out)


@pytest.mark.parametrize(
    ("keys", "files"),
    [
        ('python.provide = ["solved.py"]', {"python/solved.py": "private = 1"}),
        (
            'shared_process = true\npython.suite = ["suite/test_a.py"]\njava.suite = ["suite/A.java"]',
            {
                "suite/test_a.py": "from counter import Counter\ndef test_private():\n    Counter()\n",
                "suite/A.java": "class A { @org.junit.jupiter.api.Test void privately() { new Counter(); } }",
            },
        ),
        ("", {"checks.py": CHECKS.replace('"code")', '"code", hidden=True)')}),
    ],
)
def test_a_part_that_a_kit_cannot_mark_is_pending(make_course, keys, files):
    out, lines = pack(make_course(files, code_keys=keys))
    (part,) = marks(out, code("python"), "code")
    assert (part.verdict, part.final, "after you hand in" in part.message) == ("pending", False, True)
    assert lines[0].startswith("code: tried for its build" if "suite" in keys else "code: pending")
    assert "private" not in everything_in(out)


def test_a_hidden_hang_does_not_skip_a_visible_check(make_course):
    checks = CHECKS.replace('"code")\ndef test_reset', '"code", hidden=True)\ndef test_reset')
    assignment = load_assignment(make_course(checks=checks, seconds=0.5, budget=0.5), "counter")
    slow = code("python", reset="import time; time.sleep(5)")["counter.py"].encode()
    report = grade(assignment, submission_from("s001", {"counter.py": slow}), parts=("code",))
    assert [result.verdict for result in report.parts[0].results] == ["timeout", "passed", "passed"]


@pytest.mark.parametrize("source", ["mutagrade", "git+https://me:pw@example.org/a", "a/b\nc", "a/${{ x }}"])
def test_a_source_that_is_unsafe_is_refused(make_course, source):
    with pytest.raises(UsageError, match="--source"):
        pack(make_course(), source=source)


@pytest.mark.parametrize("target", ["student", "gradescope"])
def test_pack_overwrites_nothing(tmp_path, course, target):
    out = write_tree(tmp_path, {"mine.txt": "mine"}) / "mine.txt"
    done = mutagrade("pack", "counter", "--course", course, "--for", target, "--out", out)
    assert (done.returncode, "in the way" in done.stderr, out.read_text()) == (2, True, "mine")


@pytest.mark.parametrize(
    ("game", "example"),
    [
        ("backgammon", "moves-from-empty-point"),
        ("concentration", "python-stops-at-26-pairs"),
        ("mastermind", "counts-pegs-twice"),
        ("nestedgrid", "python-down-goes-left"),
        ("quoridor", "jumps-sideways-freely"),
    ],
)
def test_a_games_kit_agrees_with_the_course_on_every_visible_check(tmp_path, game, example):
    pack_student(grader_for(bundled(game)), tmp_path)
    kit, submission = open_kit(tmp_path), read_submission(ROOT / "submissions" / game / example)
    parts = tuple(part.id for part in kit.parts if part.id not in kit.kit.withheld)
    ours, full = (
        grade(each, submission, parts=parts, seed=seed) for each, seed in ((kit, 0), (bundled(game), 7))
    )

    def visible(report):
        return {
            (p.id, r.id): (r.name, r.verdict, r.credit)
            for p in report.parts
            for r in p.results
            if not r.hidden
        }

    assert visible(ours) == visible(full)
    assert {verdict for _, verdict, _ in visible(ours).values()} >= {"passed"}
    assert all(a.score == b.score for a, b in zip(ours.parts, full.parts, strict=True) if a.final)
    assert not any(result.hidden for part in ours.parts for result in part.results)
