"""What the sections of one benchmark run share."""

import shutil
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from benchmarks.baseline import Baseline
from benchmarks.marks import Marks, require_intended, require_same
from benchmarks.meter import Command, Cost, metered, mutagrade, run
from benchmarks.students import FEEBLE, Form, Quality, Student, make_class, make_student
from mutagrade.course.model import Assignment


@dataclass(frozen=True, kw_only=True)
class Sizes:
    students: int
    sample: int
    mixed: int
    growth: int
    repeats: int
    rounds: int
    seed: int
    cores: int


@dataclass(frozen=True)
class Cohort:
    """A class, the command that grades it, and the folder that this writes."""

    students: list[Student]
    command: list[str | Path]
    out: Path

    def cold(self, launch: Callable[[Command], object] = run) -> Cost:
        """Run the real command, with no stored result."""
        shutil.rmtree(self.out, ignore_errors=True)
        with metered() as cost:
            launch(self.command)
        note(
            f"{len(self.students)} students: {cost.wall:.1f} s, {cost.cpu:.1f} CPU s; "
            f"the whole machine used {cost.machine:.1f} CPU s"
        )
        require_intended(self.out, self.students)
        return cost


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


@dataclass
class Bench:
    assignment: Assignment
    folder: Path
    sizes: Sizes
    _warm: set[Form] = field(default_factory=set)
    _baselines: dict[str, Baseline] = field(default_factory=dict)
    _cohorts: dict[tuple[tuple[Form, ...], int], Cohort] = field(default_factory=dict)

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

    def cohort(self, forms: tuple[Form, ...], size: int) -> Cohort:
        """Sections share each class."""
        if (forms, size) not in self._cohorts:
            students = self.new_class("+".join(form.tests for form in forms), forms, size)
            self._cohorts[forms, size] = Cohort(students, *self.command(students))
        return self._cohorts[forms, size]

    def race(self, form: Form, rival: Callable[[Student], Marks]) -> tuple[Cost, Cost]:
        """Our mean cost for each student, and the rival's. They take turns, as a machine's speed drifts."""
        cohort, ours, theirs = self.cohort((form,), self.sizes.students), Cost(), Cost()
        # A suite's baseline is slow enough for one round to even out.
        rounds = 1 if form.is_suite else self.sizes.rounds
        for _ in range(rounds):
            ours.add(cohort.cold(), 1 / len(cohort.students) / rounds)
            theirs.add(self._sampled(cohort, rival), 1 / rounds)
        return ours, theirs

    def _sampled(self, cohort: Cohort, grade: Callable[[Student], Marks]) -> Cost:
        """What `grade` costs for each student: the mean for each quality, weighted by its share of the class.

        It is timed on a sample, as many at once as there are cores, and must agree with mutagrade on it.
        """
        rng, mean = Random(self.sizes.seed), Cost()
        groups: dict[Quality | str, list[Student]] = {}
        for student in cohort.students:
            quality = student.quality.tester if student.form.is_suite else student.quality
            groups.setdefault(quality, []).append(student)
        for group in groups.values() if self.sizes.sample else ():
            sample = rng.sample(group, min(len(group), self.sizes.sample))
            with metered() as cost, ThreadPoolExecutor(self.sizes.cores) as threads:
                marks = dict(zip(sample, threads.map(grade, sample), strict=True))
            require_same(cohort.out, marks)
            mean.add(cost, len(group) / len(cohort.students) / len(sample))
        return mean
