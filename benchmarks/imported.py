"""The sections that import a project, and grade a class with its tests.

The baseline is what its instructor would run for each student: javac and JUnit's console launcher, or pytest.
"""

import json
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.baseline import CONSOLE, NO_PLUGINS
from benchmarks.bench import Bench, note
from benchmarks.meter import BenchmarkError, Cost, metered, mutagrade, run
from benchmarks.table import Row, faster, seconds
from mutagrade.languages.java.toolchain import find_jdk

_PROJECTS = Path(__file__).parent / "projects"
_JARS = os.pathsep.join((str(CONSOLE), "/usr/share/java/assertj-core.jar"))
# Ten students in turn, each with a change to the solution or none. The texts are the same in both languages.
_SLIPS = (
    *[None] * 5,
    ("amount <= 0", "amount < 0"),
    (" + size - 1", ""),
    ("< limit", "<= limit"),
    ("left < 0", "left < -1"),
    ("left == 0", "left == -1"),
)
# No test takes all but one of an item.
_MISSED_SLIP = ("left == 0", "left <= 1")


@dataclass(frozen=True, kw_only=True)
class Imported:
    language: str
    solution: str
    tests: str
    comment: str
    # More options for `mutagrade import`.
    options: tuple[str, ...] = ()

    @property
    def project(self) -> Path:
        return _PROJECTS / f"stock-{self.language}"


IMPORTED = {
    "imported-java": Imported(
        language="java",
        solution="src/main/java/shop/Stock.java",
        tests="src/test/java/shop/StockTest.java",
        comment="//",
        options=("--repository", "/usr/share/maven-repo"),
    ),
    "imported-python": Imported(language="python", solution="stock.py", tests="test_stock.py", comment="#"),
}


def against_plain_tests(name: str, bench: Bench) -> Iterator[Row]:
    kind, folder, sizes = IMPORTED[name], bench.folder / name, bench.sizes
    run(mutagrade("import", kind.project, "--name", "stock", "--course", folder / "course", *kind.options))
    students = make_class(kind, folder / "class", sizes.students)
    sample = students[: len(_SLIPS)] if sizes.sample else []
    note(f"The first run, which fills the cache, took {grade_class(folder).cpu:.1f} CPU s")
    ours, plain = Cost(), Cost()
    for _ in range(sizes.rounds):
        ours.add(grade_class(folder), 1 / len(students) / sizes.rounds)
        with metered() as cost, ThreadPoolExecutor(sizes.cores) as threads:
            counts = list(threads.map(partial(passed_plainly, kind), sample))
        plain.add(cost, 1 / max(len(sample), 1) / sizes.rounds)
        for student, count in zip(students, counts * len(students), strict=False):
            if (reported := passed_in_report(folder, student)) != count:
                raise BenchmarkError(
                    f"{student}: {reported} tests passed for us, and {count} for the baseline"
                )
    measure = f"An imported {kind.language.title()} project, each of {len(students)}"
    if sample:
        yield faster(measure, (ours.cpu, plain.cpu), "CPU s")
    else:
        yield Row(measure, seconds(ours.cpu, "CPU s"))


def audit(bench: Bench) -> Iterator[Row]:
    """Everybody has full marks, which is the most that an audit can cost. One in twenty is wrong."""
    slips = (*[None] * 19, _MISSED_SLIP)
    for name, kind in IMPORTED.items():
        folder, size = bench.folder / f"audit-{name}", bench.sizes.mixed
        run(
            mutagrade("import", kind.project, "--name", "stock", "--course", folder / "course", *kind.options)
        )
        students = make_class(kind, folder / "class", size, slips)
        grading = grade_class(folder)
        with metered() as auditing:
            run(mutagrade("audit", folder / "marks", "--seed", str(bench.sizes.seed), "--seconds", "7200"))
        holes = json.loads((folder / "marks" / "audit.json").read_text())["holes"]
        wrong = {student.name for student in students[len(slips) - 1 :: len(slips)]}
        if (named := {student for hole in holes for student in hole["students"]}) != wrong:
            raise BenchmarkError(f"The audit named {sorted(named)}, and the wrong ones are {sorted(wrong)}")
        ratios = (
            f"{auditing.cpu / grading.cpu:.1f} times as long; {auditing.wall / grading.wall:.1f} by the clock"
        )
        measure = f"`audit` of {size} {kind.language.title()} students, against their grading"
        yield Row(measure, seconds(auditing.cpu, "CPU s"), seconds(grading.cpu, "CPU s"), ratios)


def make_class(
    kind: Imported, folder: Path, size: int, slips: Sequence[tuple[str, str] | None] = _SLIPS
) -> list[Path]:
    """No two submissions are the same, so none gets another's stored result."""
    solution = (kind.project / kind.solution).read_text()
    students = [folder / f"s{number:04}" for number in range(size)]
    for number, student in enumerate(students):
        slip = slips[number % len(slips)]
        (file := student / kind.solution).parent.mkdir(parents=True)
        file.write_text(f"{solution.replace(*slip) if slip else solution}{kind.comment} {student.name}\n")
    return students


def grade_class(folder: Path) -> Cost:
    """Run the real command, with no stored result."""
    shutil.rmtree(folder / "marks", ignore_errors=True)
    with metered() as cost:
        run(
            mutagrade(
                "grade", "stock", folder / "class", "--course", folder / "course", "--out", folder / "marks"
            )
        )
    return cost


def passed_in_report(folder: Path, student: Path) -> int:
    report = json.loads((folder / "marks" / "reports" / f"{student.name}.json").read_text())
    return sum(result["verdict"] == "passed" for part in report["parts"] for result in part["results"])


def passed_plainly(kind: Imported, student: Path) -> int:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = [shutil.copy(file, folder) for file in (student / kind.solution, kind.project / kind.tests)]
        command: list[str | Path] = [
            sys.executable,
            "-m",
            "pytest",
            "-q",
            "--tb=line",
            "-p",
            "no:cacheprovider",
        ]
        if kind.language == "java":
            run([find_jdk().tool("javac"), "-proc:none", "-cp", _JARS, "-d", folder, *files])
            command = [find_jdk().tool("java"), "-cp", f"{_JARS}{os.pathsep}{folder}"]
            command += [
                "org.junit.platform.console.ConsoleLauncher",
                "--details=summary",
                "-c",
                "shop.StockTest",
            ]
        printed = run(command, cwd=folder, allowed=(0, 1), settings=NO_PLUGINS)
    if not (count := re.search(r"(\d+) (passed|tests successful)", printed)):
        raise BenchmarkError(f"{student}: the baseline ran no test:\n{printed[-2000:]}")
    return int(count[1])
