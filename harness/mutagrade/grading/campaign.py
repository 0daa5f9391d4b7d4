"""Run a student's tests on versions of the reference, in an order and a form that give nothing away."""

import random
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mutagrade.course.model import Mutant, Part
from mutagrade.errors import Stopped
from mutagrade.grading.trials import Trial, run_trial
from mutagrade.grading.versions import version_build
from mutagrade.grading.workbench import Workbench
from mutagrade.intake.model import Selection
from mutagrade.languages.runtimes import runtime
from mutagrade.languages.session import Session
from mutagrade.results import Verdict
from mutagrade.storage import digest, digest_tree

# Tests that may behave differently from run to run get more runs on the correct versions. Otherwise a
# tester that tosses a coin would pass three of them once in eight times.
_CHANCY = re.compile(
    r"(?i)random|uuid|secrets\b|nanoTime|currentTimeMillis|\btime\b|datetime|getpid|identityHash"
)
_EXTRA_RUNS = 2


@dataclass(frozen=True)
class Run:
    """A version to run the tests on, where None is the reference. Repeats have other seeds."""

    version: Mutant | None
    repeat: int = 0

    @property
    def is_correct(self) -> bool:
        return self.version is None or self.version.kind == "twin"


class Campaign:
    """The runs of one tests part of one submission."""

    def __init__(self, workbench: Workbench, part: Part, selection: Selection) -> None:
        self.assignment, project = workbench.assignment, selection.project
        self.language = project.language
        self.is_suite = selection.form == "suite"
        reference = version_build(self.assignment, self.language)
        build = runtime(self.language).build(project, self.assignment, suite=self.is_suite, against=reference)
        self._session = workbench.keep(Session(build, part.limits))
        self._seed = workbench.seed
        self._rng = random.Random(digest(str(workbench.seed), digest_tree(project.sources)))
        self._salt = f"{self._rng.getrandbits(64):x}"
        self._hung = 0.0
        self._limits = part.limits
        chancy = any(_CHANCY.search(text) for text in project.sources.values())
        versions = (None, *self.assignment.select(self.language, "twin", "graded"))
        self.correct = [
            Run(version, repeat) for version in versions for repeat in range(1 + _EXTRA_RUNS * chancy)
        ]

    def run_all(self, runs: Sequence[Run], *, stop: bool) -> dict[Run, Trial]:
        """Run in a shuffled order. It ends early where a correct version settles the part's mark as zero."""
        trials = {}
        for run in self._rng.sample(runs, len(runs)):
            trial = trials[run] = self.run(run, stop=stop)
            if run.is_correct and (trial.accident or (trial.failed and not self.is_suite)):
                break
        return trials

    def run(self, run: Run, *, stop: bool = False, trace: Mapping[str, Any] | None = None) -> Trial:
        # Correct versions are run whatever the cost, since no catch counts without them.
        if self._hung >= self._limits.hang_budget and not run.is_correct:
            return Trial(accident=Stopped(Verdict.SKIPPED, ""))
        build = version_build(self.assignment, self.language, run.version, traced=bool(trace))
        request: dict[str, Any] = {"version": {"": self._salt, **build.code}, "seed": self._seed + run.repeat}
        request |= {"trace": trace} if trace else {}
        request["unmarked"] = bool(trace) or (run.version is not None and run.version.kind == "latitude")
        trial = run_trial(self._session, request, stop=stop)
        if trial.accident and trial.accident.verdict is Verdict.TIMEOUT:
            self._hung += self._limits.seconds
        return trial
