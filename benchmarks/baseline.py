"""The unprotected loop: one javac for each part, and a new process for each version and for the board."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.marks import Marks
from benchmarks.meter import BenchmarkError, Command, run
from benchmarks.students import Form, Student
from mutagrade.course.model import Assignment, Mutant
from mutagrade.languages.java.toolchain import find_jdk

ROOT = Path(__file__).resolve().parent.parent
PLAIN = ROOT / "benchmarks" / "plain"
_PYTEST = (sys.executable, "-m", "pytest", "-q", "--tb=no", "-p", "no:cacheprovider")
# Whatever plug-ins happen to be installed would slow the baseline, and so flatter us.
NO_PLUGINS = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
CONSOLE = Path("/usr/share/java/junit-platform-console-standalone.jar")
# Enough for a compiler or a test framework to start on a busy machine.
_SECONDS = 60.0


class Baseline:
    """Making one compiles the course into `folder`. Only `grade` is to be timed."""

    def __init__(self, assignment: Assignment, language: str, folder: Path) -> None:
        self._assignment, self._language, self._folder = assignment, language, folder
        self.correct = [
            self._version(twin) for twin in (None, *assignment.select(language, "twin", "graded"))
        ]
        self.bugs = [self._version(bug) for bug in assignment.select(language, "bug", "graded")]
        self.calls = folder / "calls.txt"
        recording: Command = [sys.executable, "-m", "benchmarks.recording", assignment.folder]
        self.calls.write_text(run(recording, cwd=ROOT))
        self.checks = folder / "checks"
        self.checks.mkdir()
        if language == "java":
            shutil.copy(PLAIN / "BoardChecks.java", self.checks)
            shutil.copy(self.correct[0] / "BackgammonBoard.java", self.checks)
            run([find_jdk().tool("java"), PLAIN / "CompileEach.java", self.checks, *self.correct, *self.bugs])
            for file in self.checks.glob("BackgammonBoard*"):
                file.unlink()
        else:
            shutil.copy(PLAIN / "board_checks.py", self.checks)
            run([sys.executable, "-m", "compileall", "-q", folder])
        if not self._board_passes(self.correct[0]):
            raise BenchmarkError(f"The {language} reference fails the baseline's checks.")

    def grade(self, student: Student) -> Marks:
        form = student.form
        with tempfile.TemporaryDirectory(dir=self._folder) as tests, tempfile.TemporaryDirectory() as board:
            caught = None
            if self._build(student.folder / form.tests, Path(tests), form):
                caught = self._catches(Path(tests), form)
            if form.is_suite:
                return Marks(caught, None)
            built = self._build(student.folder / form.board, Path(board), form)
            return Marks(caught, built and self._board_passes(Path(board)))

    def _version(self, mutant: Mutant | None) -> Path:
        folder = self._folder / (mutant.id if mutant else "reference")
        folder.mkdir(parents=True)
        for name, text in self._assignment.sources(self._language, mutant).items():
            (folder / name).write_text(text)
        return folder

    def _build(self, source: Path, folder: Path, form: Form) -> bool:
        shutil.copy(source, folder)
        if form.language == "python":
            return True
        path = [self.correct[0], *([CONSOLE] if form.is_suite else [])]
        javac = [find_jdk().tool("javac"), "-proc:none", source.name]
        return self._run(javac, folder, path).returncode == 0

    def _catches(self, folder: Path, form: Form) -> frozenset[str] | None:
        if any(self._verdict(folder, form, version) != "CORRECT" for version in self.correct):
            return None
        return frozenset(bug.name for bug in self.bugs if self._verdict(folder, form, bug) == "BUG")

    def _verdict(self, folder: Path, form: Form, version: Path) -> str:
        name = Path(form.tests).stem
        if form.is_suite:
            command = [*_PYTEST, "-x", form.tests] if form.language == "python" else _console(name)
            status = self._run(command, folder, [version, folder, CONSOLE]).returncode
            return {0: "CORRECT", 1: "BUG"}.get(status, "")
        # With -m, the tester's own bytecode is cached too.
        command = [sys.executable, "-m", name] if form.language == "python" else _java(name)
        seconds = self._assignment.part("tester").limits.seconds
        try:
            return self._run(command, folder, [version, folder], seconds).stdout.strip()
        except subprocess.TimeoutExpired:
            return ""

    def _board_passes(self, folder: Path) -> bool:
        command = [*_PYTEST, "board_checks.py"] if self._language == "python" else _java("BoardChecks")
        return self._run(command, self.checks, [folder, self.checks]).returncode == 0

    def _run(
        self, command: Command, folder: Path, path: Sequence[Path], seconds: float = _SECONDS
    ) -> subprocess.CompletedProcess[str]:
        search = {"CLASSPATH": os.pathsep.join(map(str, path))}
        search = (
            search if self._language == "java" else {"PYTHONPATH": os.pathsep.join(map(str, (path[0], ROOT)))}
        )
        environment = os.environ | NO_PLUGINS | search | {"BOARD_CALLS": str(self.calls)}
        return subprocess.run(
            command, cwd=folder, env=environment, timeout=seconds, capture_output=True, text=True, check=False
        )


def _java(*arguments: str) -> list[str]:
    return [find_jdk().tool("java"), *arguments]


def _console(name: str) -> list[str]:
    if not CONSOLE.is_file():
        raise BenchmarkError(f"{CONSOLE} is missing. Run: apt-get install junit5")
    options = ("--disable-banner", "--details=none", "--select-class", name)
    return _java("org.junit.platform.console.ConsoleLauncher", *options)
