"""Each part takes the file that belongs to it, or says why it cannot."""

import pytest

from mutagrade.errors import Stopped
from mutagrade.intake.limits import MB
from mutagrade.results import Verdict

GOOD = "def count():\n    return 'good'\n"
BUGGED = "def count():\n    return 'bugged'\n"
JAVA = "public class TallyCounter { int n; }\n"
TESTER = "import tally_counter\nprint('BUG')\n"
SUITE = "def test_it():\n    pass\n"
VERDICT = "def say():\n    return 'BUG' if broken() else 'CORRECT'\n"
MAIN = "class %s { public static void main(String[] args) { %s } }"


@pytest.fixture
def stop(take):
    def catch(*args, **options):
        with pytest.raises(Stopped) as caught:
            take(*args, **options)
        return caught.value.verdict, caught.value.message

    return catch


@pytest.fixture
def kit(counter):
    return counter.tree("starter")


@pytest.mark.parametrize(
    "path",
    [
        *("Tally_Counter.PY", "TallyCounter.py", "tally_counter (1).py", "tally_counter-1.py"),
        *(
            "tally_counter.py.txt",
            "tally_counter.py (2).txt",
            "tally_counter - Copy.py",
            "é x/tally_counter.py",
        ),
    ],
)
def test_a_misnamed_file_is_found_and_the_repair_listed(path, take):
    selection = take("counter", {path: GOOD})
    assert (selection.files, selection.project.sources) == ((path,), {"tally_counter.py": GOOD})
    assert selection.project.origins == {"tally_counter.py": path}
    assert len(selection.repairs) == 1


@pytest.mark.parametrize(
    ("encoding", "comment", "note"),
    [
        ("utf-8-sig", "é", "byte-order mark"),
        ("utf-16", "é", "UTF-16"),
        ("utf-16-be", "é", "UTF-16"),
        ("utf-32", "é", "UTF-32"),
        ("cp1252", "élève naïf", "Windows-1252"),
        ("gbk", "计数器 乗", "GBK"),
    ],
)
@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_any_encoding_and_line_end_gives_the_same_text(encoding, comment, note, ending, take):
    text = f"# {comment}\n{GOOD}"
    selection = take("counter", {"tally_counter.py": text.replace("\n", ending).encode(encoding)})
    assert selection.project.sources == {"tally_counter.py": text}
    assert note in selection.repairs[0]
    assert "line ends" in selection.repairs[1]


def test_a_kit_is_graded_in_the_language_that_was_worked_in(take, kit):
    work = kit | {"java/TallyCounter.java": JAVA, "python/counter_test.py": TESTER}
    assert take("counter", work).files == ("java/TallyCounter.java",)
    assert take("tester", work).files == ("python/counter_test.py",)
    assert take("counter", work).repairs == ()
    assert take("counter", kit).files == ("python/tally_counter.py",)


def test_a_starter_never_wins_even_with_a_comment_or_a_package_added(take, kit):
    starter = f"package mine;\r\n// s001\r\n{kit['java/TallyCounter.java']}"
    files = {"TallyCounter.java": starter, "t/TallyCounter (1).java": JAVA, "tally_counter.py": ""}
    assert take("counter", files).files == ("t/TallyCounter (1).java",)


@pytest.mark.parametrize("tester", [{"one/counter_test.py": TESTER}, {"one/test_it.py": SUITE}])
def test_the_copy_beside_the_tests_is_not_the_implementation(tester, take):
    files = tester | {"one/tally_counter.py": BUGGED, "two/tally_counter.py": GOOD}
    selection = take("counter", files)
    assert selection.files == ("two/tally_counter.py",)
    assert "not one/tally_counter.py" in selection.repairs[0]
    assert list(take("tester", files).project.origins.values()) == list(tester)


@pytest.mark.parametrize(
    ("spare", "text"),
    [("tally_counter (1).py", BUGGED), ("backup/tally_counter.py", BUGGED), ("TallyCounter.java", JAVA)],
)
def test_a_tie_is_pending_until_use_chooses(spare, text, take, stop):
    files = {"tally_counter.py": GOOD, "counter_test.py": TESTER, spare: text}
    verdict, message = stop("counter", files)
    assert verdict is Verdict.PENDING
    assert all(word in message for word in ("tally_counter.py", spare, "--use counter=PATH"))
    for path in ("tally_counter.py", spare):
        assert take("counter", files, use={"counter": path}).files == (path,)
        assert take("supplied", files, use={"counter": path}).files == (path,)


def test_identical_copies_are_no_tie(take):
    files = {"a/tally_counter.py": GOOD, "b/tally_counter.py": f"# again\r\n{GOOD}"}
    assert take("counter", files).files == ("a/tally_counter.py",)


def test_use_takes_any_source_file_and_explains_a_wrong_path(take, stop):
    files = {"lab/mine.py": GOOD, "notes.txt": "?"}
    for path in ("mine.py", "./lab/mine.py", "class/s001/lab/mine.py", "lab\\mine.py"):
        assert take("counter", files, use={"counter": path}).project.entries == ("lab/tally_counter.py",)
    assert "not in the submission" in stop("counter", files, use={"counter": "other.py"})[1]
    assert "not a source file" in stop("counter", files, use={"counter": "notes.txt"})[1]


@pytest.mark.parametrize("near", ["lab/taly_counter.py", "TallyCounter.docx", "counter.py"])
def test_a_missing_file_names_the_nearest_match(near, stop):
    verdict, message = stop("counter", {near: GOOD, "counter_test.py": TESTER, "readme.md": "?"})
    assert verdict is Verdict.MISSING
    assert "tally_counter.py" in message
    assert message.endswith(f"The nearest match is {near}.")


def test_work_that_may_be_in_a_corrupt_archive_is_refused_not_missing(stop, kit):
    assert stop("counter", kit | {"work.zip": b"PK"})[0] is Verdict.REFUSED


def test_a_huge_source_is_refused_only_when_it_is_used(take, stop):
    files = {"tally_counter.py": GOOD, "table.py": "#" * (3 * MB)}
    assert list(take("counter", files).project.sources) == ["tally_counter.py"]
    verdict, message = stop("counter", files | {"tally_counter.py": "import table"})
    assert (verdict, message.split()[0]) == (Verdict.REFUSED, "table.py")


def test_provided_files_are_supplied_and_edits_are_shown_to_staff(take):
    bare = take("supplied", {"tally_counter.py": GOOD})
    assert (bare.project.sources["step.py"], bare.review) == ("SIZE = 1\n", ())
    assert bare.repairs == ("Supplied step.py, since the submission has none.",)
    edited = take("supplied", {"tally_counter.py": GOOD, "step.py": "SIZE = 2\n", "dial.py": "FACE = 0\n"})
    assert edited.project.sources["step.py"] == "SIZE = 2\n"
    assert edited.project.sources["dial.py"] == "FACE = 'ours'\n"
    assert "dial.py" not in edited.project.origins
    assert "-SIZE = 1\n+SIZE = 2" in edited.review[1]


@pytest.mark.parametrize(
    ("files", "form", "entries"),
    [
        ({"counter_test.py": TESTER, "test_a.py": SUITE}, "program", ("counter_test.py",)),
        ({"counter_test.py": SUITE}, "suite", ("counter_test.py",)),
        (
            {"counter_test.py": f"{SUITE}print('BUG' if test_it() else 'CORRECT')"},
            "program",
            ("counter_test.py",),
        ),
        (
            {"counter_test.py": "def test_it():\n    assert f('BUG') == 'CORRECT'"},
            "suite",
            ("counter_test.py",),
        ),
        (
            {"counter_test.py": f"{VERDICT}def test_it():\n    print(say())\n    assert 1\nf()"},
            "suite",
            ("counter_test.py",),
        ),
        (
            {"counter_test.py": f"{VERDICT}def test_it(): assert 1\ndef f(): print(say())\nf()"},
            "program",
            ("counter_test.py",),
        ),
        ({"counter_test.py": "print('CORRECT')", "test_a.py": SUITE}, "suite", ("test_a.py",)),
        (
            {"test_a.py": SUITE, "b_test.py": SUITE, "test_data.py": "A = 1"},
            "suite",
            ("b_test.py", "test_a.py"),
        ),
        ({"tests.py": SUITE}, "suite", ("tests.py",)),
        ({"test a.v2.py": SUITE}, "suite", ("test_a_v2.py",)),
        (
            {"A.java": "abstract class A { @Test void t() {} }", "B.java": "class B extends A {}"}
            | {"C.java": "class C { /* @Test */ }"},
            "suite",
            ("A.java", "B.java"),
        ),
    ],
)
def test_the_form_of_a_tester(files, form, entries, take):
    selection = take("tester", files)
    assert (selection.form, selection.project.entries) == (form, entries)


def test_nothing_that_could_steer_the_marking_comes_along(take):
    traps = dict.fromkeys(("sitecustomize.py", "usercustomize.py", "pytest.py", "conftest.py"), SUITE)
    traps |= dict.fromkeys(("pytest.ini", "pyproject.toml", "a.pth", "json.so", "tally_counter.py"), "x")
    imports = "import pytest, sitecustomize, usercustomize, conftest, tally_counter\n"
    suite = take("tester", traps | {"test_a.py": imports + SUITE}).project
    program = take("tester", traps | {"counter_test.py": imports}).project
    assert (set(suite.sources), suite.data) == ({"test_a.py", "conftest.py"}, {})
    assert (set(program.sources), program.data) == ({"counter_test.py"}, {})


MAVEN = {
    "lab/p/pom.xml": "<project/>",
    "lab/p/game.json": "{}",
    "lab/p/src/main/resources/a.txt": "a",
    "lab/p/src/main/java/x/Run.java": "package x; import x.model.*; " + MAIN % ("Run", "new Game(args);"),
    "lab/p/src/main/java/x/Scratch.java": "package x; " + MAIN % ("Scratch", ""),
    "lab/p/src/main/java/x/model/Game.java": "package x.model; public class Game { }",
    "lab/p/src/test/java/x/RunTest.java": "package x; class RunTest { @Test void t() { } }",
}


def test_a_program_keeps_its_layout_from_the_projects_root(take):
    project = take("app", MAVEN).project
    assert project.entries == ("src/main/java/x/Run.java",)
    assert project.sources == {path: MAVEN[f"lab/p/{path}"] for path in project.origins}
    assert set(project.sources) == {"src/main/java/x/Run.java", "src/main/java/x/model/Game.java"}
    assert project.data == {"game.json": b"{}", "src/main/resources/a.txt": b"a"}
    assert project.roots == ("src/main/resources", "src/main/java", "")


def test_own_tests_are_in_the_language_of_the_code_and_come_with_it(take, stop):
    project = take("own", MAVEN | {"test_a.py": SUITE}).project
    assert project.entries == ("src/test/java/x/RunTest.java",)
    assert len(project.sources) == 3
    assert stop("own", {"test_a.py": SUITE})[0] is Verdict.MISSING


def test_two_programs_are_a_tie(stop):
    verdict, message = stop("app", {f"{name}.java": MAIN % (name, "f(args);") for name in "AB"})
    assert (verdict, "A.java and B.java" in message) == (Verdict.PENDING, True)


def test_data_stays_below_the_disk_limit(take):
    selection = take("app", {"w/code/app.py": "1", "w/data/small": "1", "w/data/large": "1" * MB})
    assert (selection.project.entries, selection.project.data) == (("code/app.py",), {"data/small": b"1"})
    assert "Left out w/data/large" in selection.repairs[-1]


@pytest.mark.parametrize(("path", "text"), [("s001.java", JAVA), ("s001.py", "class TallyCounter: pass")])
def test_a_lone_file_named_after_the_student_is_known_by_its_class(path, text, take, stop):
    assert take("counter", {path: text}).files == (path,)
    assert stop("tester", {path: text})[0] is Verdict.MISSING
