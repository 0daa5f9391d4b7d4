"""What the sections of one benchmark run share."""

import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from benchmarks.baseline import Baseline
from benchmarks.marks import Marks, require_intended, require_same
from benchmarks.meter import Cost, metered, mutagrade, run
from benchmarks.students import FEEBLE, Form, Quality, Student, make_class, make_student
from mutagrade.course.model import Assignment


@dataclass(frozen=True, kw_only=True)
class Sizes:
    students: int
    sample: int
    mixed: int
    growth: int
    repeats: int
    seed: int
    cores: int


@dataclass(frozen=True)
class Graded:
    """A class after its cold run."""

    students: list[Student]
    command: list[str | Path]
    out: Path
    cost: Cost


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


@dataclass
class Bench:
    assignment: Assignment
    folder: Path
    sizes: Sizes
    _warm: set[Form] = field(default_factory=set)
    _baselines: dict[str, Baseline] = field(default_factory=dict)
    _graded: dict[tuple[tuple[Form, ...], int], Graded] = field(default_factory=dict)

    def baseline(self, language: str) -> Baseline:
        if language not in self._baselines:
            self._baselines[language] = Baseline(self.assignment, language, self.folder / f"plain-{language}")
        return self._baselines[language]

    def command(self, students: Sequence[Student]) -> tuple[list[str | Path], Path]:
        """The `grade` command for a class, and the folder that it writes."""
        folder = students[0].folder.parent
        out = folder.with_name(f"{folder.name}-marks")
        parts = ["--part", "tester"] if students[0].form.is_suite else []
        seed = str(self.sizes.seed)
        return mutagrade("grade", self.assignment.name, folder, "--out", out, "--seed", seed, *parts), out

    def warm(self, form: Form) -> None:
        """Have the course's own builds cached, by grading a student who misses most bugs."""
        if form in self._warm:
            return
        self._warm.add(form)
        student = make_student(self.folder / f"warm-{form.tests}" / "s0", form, FEEBLE, self.sizes.seed)
        with metered() as cost:
            run(self.command([student])[0])
        note(f"{form.title}: the first student, with the course's builds, took {cost.cpu:.1f} CPU s")

    def new_class(self, name: str, forms: Sequence[Form], size: int) -> list[Student]:
        for form in forms:
            self.warm(form)
        return make_class(self.folder / f"{name}-{size}", forms, size, self.sizes.seed)

    def graded(self, forms: tuple[Form, ...], size: int) -> Graded:
        """A class that the real command has graded, with no stored result. Sections share it."""
        if (forms, size) not in self._graded:
            students = self.new_class("+".join(form.tests for form in forms), forms, size)
            command, out = self.command(students)
            with metered() as cost:
                run(command)
            note(
                f"{size} students: {cost.wall:.1f} s, {cost.cpu:.1f} CPU s; "
                f"the whole machine used {cost.machine:.1f} CPU s"
            )
            require_intended(out, students)
            self._graded[forms, size] = Graded(students, command, out, cost)
        return self._graded[forms, size]

    def sampled(self, graded: Graded, grade: Callable[[Student], Marks]) -> Cost:
        """What `grade` costs for each student: the mean for each quality, weighted by its share of the class.

        It is timed on a sample, as many at once as there are cores, and must agree with mutagrade on it.
        """
        rng, mean = Random(self.sizes.seed), Cost()
        groups: dict[Quality | str, list[Student]] = {}
        for student in graded.students:
            quality = student.quality.tester if student.form.is_suite else student.quality
            groups.setdefault(quality, []).append(student)
        for group in groups.values():
            sample = rng.sample(group, min(len(group), self.sizes.sample))
            with metered() as cost, ThreadPoolExecutor(self.sizes.cores) as threads:
                marks = dict(zip(sample, threads.map(grade, sample), strict=True))
            require_same(graded.out, marks)
            weight = len(group) / len(graded.students) / len(sample)
            mean.cpu += cost.cpu * weight
            mean.wall += cost.wall * weight
        return mean
