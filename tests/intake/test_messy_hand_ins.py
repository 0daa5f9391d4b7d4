"""Each kind of messy hand-in gets the clean submission's marks, with the repair listed."""

import json
from dataclasses import dataclass

import pytest

from mutagrade.intake.read import read_submission
from support import ROOT, bundled, grade, mutagrade, write_tree


@dataclass
class Work:
    """The file names and texts of a board and a tester that earn full marks."""

    java: bool
    board_name: str
    board: str
    tester_name: str
    tester: str
    bugged: str

    def files(self, name="{}", text="{}", encoding="utf-8", newline="\n"):
        pairs = {self.board_name: self.board, self.tester_name: self.tester}
        return {
            name.format(file): text.replace("{}", code).replace("\n", newline).encode(encoding)
            for file, code in pairs.items()
        }

    def remark(self, words):
        return f"{'//' if self.java else '#'} {words}\n{{}}"

    def renamed(self, rename):
        return {rename(name): data for name, data in self.files().items()}


@pytest.fixture(params=["python", "java"])
def work(request):
    assignment, language = bundled("backgammon"), request.param
    folder = ROOT / f"submissions/backgammon/perfect-{language}"
    board, tester = (assignment.part(part).languages[language].files[0] for part in ("board", "tester"))
    bugged = assignment.sources(language, assignment.select(language, "bug", "graded")[0])[board]
    texts = [(folder / name).read_text(encoding="utf-8") for name in (board, tester)]
    return Work(language == "java", board, texts[0], tester, texts[1], bugged)


def two_tasks(work):
    """Each part in a package of its own, and a bugged board beside the tester."""
    one, two = ("package task1; import java.util.*;\n", "package task2;\n") if work.java else ("", "")
    return {
        f"Task1/{work.tester_name}": one
        + work.tester.replace("from backgammon_board", "from .backgammon_board"),
        f"Task1/{work.board_name}": one + work.bugged,
        f"Task2/{work.board_name}": two + work.board,
        "Task2/package-info.java": "package task2;",
    }


def helpers(work):
    """The whole board lives in a helper, and an unrelated file is broken."""
    if work.java:
        engine = "package core;\n" + work.board.replace("BackgammonBoard", "Engine")
        board = "import core.Engine; import gui.*;\npublic class BackgammonBoard extends Engine { }"
        return work.files() | {work.board_name: board, "core/Engine.java": engine, "Gui.java": "class Gui {"}
    board = "from .engine import BackgammonBoard\n"
    return work.files() | {work.board_name: board, "engine.py": work.board, "gui.py": "def gui("}


def clutter(work):
    stale = ("out/", "target/classes/", "__MACOSX/", "._", ".git/", ".idea/", ".venv/lib/", ".mutagrade/")
    binaries = {"BackgammonBoard.class": b"\xca\xfe\xba\xbe", "lib/course.jar": b"PK"}
    return work.files() | binaries | {start + work.board_name: work.bugged for start in stale}


MESSES = {
    "maven layout": (lambda w: w.files("lab 4é/src/main/java/{}"), "in lab 4é/src/main/java/"),
    "wrong case": (lambda w: w.renamed(str.upper), "Read BACKGAMMON"),
    "download marks": (lambda w: w.renamed(lambda name: name.replace(".", " (1).")), " (1)."),
    "resubmitted as text": (lambda w: w.renamed(lambda name: name.replace(".", "-1.") + ".txt"), ".txt as"),
    "bom and crlf": (lambda w: w.files(encoding="utf-8-sig", newline="\r\n"), "byte-order mark"),
    "utf-16": (lambda w: w.files(encoding="utf-16"), "UTF-16"),
    "windows-1252 and cr": (lambda w: w.files("{}", w.remark("élève"), "cp1252", "\r"), "Windows-1252"),
    "gbk": (lambda w: w.files("{}", w.remark("棋盘 乗user"), "gbk"), "GBK"),
    "helpers": (helpers, "Adjusted the imports"),
    "clutter": (clutter, "Ignored"),
    "starters": (lambda w: bundled("backgammon").tree("starter") | w.files("mine/{}"), "from the starter"),
}


def assert_full_marks(path, repair):
    report = grade(bundled("backgammon"), read_submission(path))
    assert [(part.id, part.score, part.max_score) for part in report.parts] == [
        ("tester", 10, 10),
        ("board", 10, 10),
    ], report
    assert repair in "\n".join(report.repairs) if repair else not report.repairs


def test_the_clean_submission_needs_no_repair(work, tmp_path):
    assert_full_marks(write_tree(tmp_path, work.files()), "")


@pytest.mark.parametrize("mess", MESSES)
def test_a_messy_folder(mess, work, tmp_path):
    make, repair = MESSES[mess]
    assert_full_marks(write_tree(tmp_path, make(work)), repair)


def test_a_person_chooses_between_copies_that_earn_different_marks(work, tmp_path):
    files = two_tasks(work)
    tester, board = grade(bundled("backgammon"), read_submission(write_tree(tmp_path / "a", files))).parts
    assert (tester.score, board.verdict) == (10, "pending")
    assert (board.alternatives[0].label, board.alternatives[0].score) == (f"Mark Task2/{work.board_name}", 10)
    # A folder's name can say that its copy is a spare.
    files = {path.replace("Task1", "buggy"): text for path, text in files.items()}
    assert_full_marks(write_tree(tmp_path / "b", files), "not the copy beside your tests")


def test_archives(work, tmp_path, zipped, tarred):
    windows = zipped(work.files("cafX\\src\\{}")).replace(b"cafX", b"caf\x82")
    write_tree(
        tmp_path, {"a.zip": zipped({"s001/inner.zip": windows}), "b.tar.gz": tarred(work.files("./w/{}"))}
    )
    assert_full_marks(tmp_path / "a.zip", "Windows separators")
    assert_full_marks(tmp_path / "b.tar.gz", "Unpacked b.tar.gz")


def test_a_single_file(work, tmp_path):
    path = write_tree(tmp_path, work.files()) / work.board_name
    report = grade(bundled("backgammon"), read_submission(path))
    assert [(part.verdict, part.score) for part in report.parts] == [("missing", 0), ("passed", 10)]


def test_a_build_error_points_at_the_students_own_file_and_line(work, tmp_path):
    head = "package\n  lab;\n" if work.java else "from . import (\n    aide)\n"
    path = f"lab/{work.board_name}.txt"
    write_tree(tmp_path, {path: f"{head}?\n{work.board}".replace("\n", "\r"), "lab/aide.py": ""})
    (part,) = grade(bundled("backgammon"), read_submission(tmp_path), parts=("board",)).parts
    assert (part.verdict, part.diagnostics[0].file, part.diagnostics[0].line) == ("build_error", path, 3)


@pytest.mark.parametrize("work", ["python"], indirect=True)
def test_use_settles_a_tie_on_the_command_line(work, tmp_path):
    write_tree(tmp_path, {f"v1/{work.board_name}": work.bugged, f"v2/{work.board_name}": work.board})

    def board(*options):
        done = mutagrade("check", "backgammon", tmp_path, "--part", "board", "--format", "json", *options)
        (part,) = json.loads(done.stdout)["parts"]
        return part["verdict"], part["score"]

    assert board() == ("pending", None)
    assert board("--use", f"board=v2/{work.board_name}") == ("passed", 10)
