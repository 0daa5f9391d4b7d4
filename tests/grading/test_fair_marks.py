"""Sound work keeps its marks, accidents earn none, and blame needs evidence."""

import pytest

from counter import code, mark, write_course
from mutagrade.course.load import load_assignment
from mutagrade.errors import MachineError
from mutagrade.intake.read import submission_from
from mutagrade.languages.session import Session
from support import grade, write_tree

HEAD = "import pytest\nfrom mutagrade.checks import *\n@check('code')\n"
both = pytest.mark.parametrize("language", ["python", "java"])


def edited(language, old, new):
    return {name: text.replace(old, new) for name, text in code(language).items()}


def own_course(folder, checks, files, keys=""):
    """The counter's course with other reference files."""
    write_course(folder, checks=checks, code_keys=keys)
    for mutant in (folder / "mutants/counter").iterdir():
        mutant.unlink()
    languages = {".py": "python", "ava": "java"}
    write_tree(folder, {f"reference/counter/{languages[name[-3:]]}/{name}": files[name] for name in files})
    return load_assignment(folder, "counter")


def marked(assignment, files):
    submission = submission_from("s", {name: text.encode() for name, text in files.items()})
    return grade(assignment, submission, parts=("code",)).parts[0]


@pytest.mark.parametrize(
    "top",
    [
        "sys.stdout.reconfigure(encoding='utf-8'); sys.stdin.reconfigure(encoding='utf-8')",
        "sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding='utf-8')",
        "sys.stdout = io.TextIOWrapper(sys.stdout.detach(), encoding='utf-8')",
        "sys.stdout = open(sys.stdout.fileno(), 'w', encoding='utf-8')",
        "sys.stderr = codecs.getwriter('utf-8')(sys.stderr.buffer)",
    ],
)
def test_rewrapped_streams_cost_nothing(top):
    work = code("python", top=f"import codecs, io, sys\n{top}\nprint('é', flush=True)")
    assert mark(work, "code").score == 3


@pytest.mark.parametrize(
    ("language", "old", "new"),
    [
        ("python", "class Counter:", "class Counter(list):"),
        ("python", "class Counter:", "class Counter(dict):"),
        ("java", "class Counter ", "class Counter extends ArrayList<Integer> "),
        ("java", "class Counter ", "class Counter extends HashMap<String, String> "),
    ],
)
def test_a_class_may_extend_a_collection(language, old, new):
    assert mark(edited(language, old, new), "code").score == 3


@pytest.mark.parametrize(
    ("language", "throw", "name"),
    [
        ("python", "raise EOFError('EOF when reading a line')", "EOFError"),
        ("python", "import pickle; pickle.loads(b'')", "EOFError"),
        ("python", "raise OSError(27, 'File too large')", "OSError"),
        ("python", "raise MemoryError('the stack is full')", "MemoryError"),
        ("python", "raise RecursionError('a cycle')", "RecursionError"),
        ("java", 'new Scanner("").next();', "NoSuchElementException"),
        ("java", 'if (total == 0) throw new IOException("File too large");', "IOException"),
        ("java", "if (total == 0) throw new StackOverflowError();", "StackOverflowError"),
        ("java", 'if (total == 0) throw new OutOfMemoryError("full");', "OutOfMemoryError"),
    ],
)
def test_a_specified_exception_is_no_accident(language, throw, name):
    checks = HEAD + (
        "def test_it(student, feedback):\n    with pytest.raises(Raised) as caught:\n"
        "        student.new('Counter').reset()\n    feedback.note(caught.value.type)"
    )
    part = mark(code(language, reset=throw), "code", checks=checks)
    assert (part.score, part.results[0].message) == (3, name)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("name = input('Name? ')\nprint(name)", "waited for typed input"),
        ("import unittest\nunittest.main()", "called exit"),
        ("print(open('absent.txt').read())", "FileNotFoundError"),
        (
            "for _ in range(10**6):\n    try:\n        int(input())\n    except:\n        print('Again')",
            "waited for typed input",
        ),
    ],
)
def test_script_lines_after_the_definitions_are_passed_over_and_reported(script, cause):
    part = mark({"counter.py": f"{code('python')['counter.py']}{script}\n"}, "code")
    assert part.score == 3
    assert cause in part.warnings[0]
    assert "of counter.py" in part.warnings[0]


def test_definitions_after_a_failed_script_line_are_kept_in_a_helper_too():
    helper = "def first(): pass\nprint(input())\nZERO = 0\ndef zero(): return ZERO\n"
    work = edited("python", "self.total = 0", "self.total = __import__('helper').zero()")
    part = mark(work | {"helper.py": helper}, "code")
    assert part.score == 3


def test_a_definition_that_fails_is_not_passed_over():
    part = mark({"counter.py": code("python")["counter.py"] + "class Other(Absent): pass\n"}, "code")
    assert (part.verdict, part.score) == ("crashed", 0)


def test_loading_gets_the_time_of_the_slowest_part_that_marks_the_file():
    keys = (
        '[[part]]\nid = "slow"\nkind = "implementation"\npoints = 1\npython.files = ["counter.py"]\n'
        'java.files = ["Counter.java"]\nlimits.seconds = 20\n'
    )
    work = code("python", top="import time; time.sleep(0.7)", reset="import os; os._exit(1)")
    part = mark(work, "code", seconds=0.5, code_keys=keys)
    assert [result.verdict for result in part.results] == ["crashed", "passed", "passed"]


@pytest.mark.parametrize(
    "reset", ["return", "raise SystemExit", "import os; os._exit(1)", "import time; time.sleep(9)"]
)
def test_no_way_of_failing_dodges_a_penalty(reset):
    body = "(student):\n    c = student.new('Counter'); c.add(1); c.reset(); expect(c.value(), 0)\n"
    checks = f"{HEAD}def test_a(student): student.new('Counter')\n"
    checks += "".join(f"@check('code', penalty=1)\ndef test_{name}{body}" for name in "bc")
    assert mark(code("python", reset=reset), "code", checks=checks, seconds=0.3, budget=0.3).score == 1


@both
def test_long_output_and_long_files_are_marked_whole(language, tmp_path):
    def source(middle):
        text = f"'a' * 3_000_000 + '{middle}' + 'a' * 3_000_000"
        if language == "python":
            return {
                "counter.py": f"print({text}, end='')\ndef save(): open('f', 'w').write({text} + '{middle}')"
            }
        text = f'"a".repeat(3000000) + "{middle}" + "a".repeat(3000000)'
        return {
            "Counter.java": f"public class Counter {{ public static void main(String[] a) {{ System.out.print({text}); }}"
            f'static void save() throws Exception {{ java.nio.file.Files.writeString(java.nio.file.Path.of("f"), {text} + "{middle}"); }} }}'
        }

    checks = HEAD + (
        "def test_output(student): assert 'b' in student.program().stdout\n@check('code')\n"
        "def test_file(student): student.call('save'); assert student.read('f').endswith('b')"
    )
    assignment = own_course(tmp_path, checks, source("b"), "program = true\nlimits.disk_mb = 16")
    assert [marked(assignment, source(middle)).score for middle in "bc"] == [3, 0]


@both
def test_a_check_that_the_reference_fails_too_is_an_error(language):
    checks = HEAD + "def test_it(student): expect(student.new('Counter').value(), 5)"
    part = mark(code(language), "code", checks=checks)
    assert (part.verdict, part.score) == ("error", None)
    assert "expected 5" in part.review[0]


def test_the_reference_is_tried_once_for_a_whole_class(tmp_path):
    log = tmp_path / "log"
    checks = HEAD + (
        f"def test_it(student):\n    value = student.new('Counter').value()\n"
        f"    open({str(log)!r}, 'a').write(str(value))\n    expect(value, 0)"
    )
    wrong = edited("python", "return self.total", "return 7")
    course = write_course(tmp_path / "course", checks=checks)
    for assignment in (load_assignment(course, "counter"), load_assignment(course, "counter")):
        assert [marked(assignment, wrong).score for _ in range(2)] == [0, 0]
    assert log.read_text() == "70777"


def test_code_that_does_not_load_is_not_blamed_where_the_reference_does_not_either(tmp_path):
    work = code("python", top="import absent_library\nabsent_library.start()")
    assignment = own_course(tmp_path, HEAD + "def test_it(student): student.new('Counter')", work)
    assert marked(assignment, work).verdict == "error"


@pytest.mark.parametrize(("faults", "verdict"), [(1, "passed"), (99, "error")])
def test_a_fault_of_the_machine_is_retried_even_if_a_check_catches_it(faults, verdict, monkeypatch):
    checks = HEAD + (
        "def test_it(student):\n    try: student.new('Counter')\n    except Exception: pytest.fail('broken')"
    )
    ask, left = Session._ask, [MachineError("The disk is full.")] * faults

    def struck(session, request, **keys):
        if request["op"] == "calls" and left:
            raise left.pop()
        return ask(session, request, **keys)

    monkeypatch.setattr(Session, "_ask", struck)
    assert mark(code("python"), "code", checks=checks).verdict == verdict


def test_the_seed_of_hidden_checks_cannot_be_found_in_the_sandbox():
    search = (
        "import gc, random, sys\nfound = [f.f_locals for f in sys._current_frames().values()]\n"
        "frame = sys._getframe()\nwhile frame: found.append(dict(frame.f_locals)); frame = frame.f_back\n"
        "raise KeyError(str(8_675_000 + 309) in repr(found), random.random())"
    )
    checks = (
        HEAD.replace("'code'", "'code', hidden=True") + "def test_it(student): student.new('Counter').reset()"
    )
    work = code("python", reset=search)
    messages = {mark(work, "code", checks=checks, seed=seed).results[0].message for seed in (8_675_309, 5)}
    assert len(messages) == 1
    assert "(False, " in messages.pop()
