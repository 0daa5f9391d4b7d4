"""Run a student's tests on versions of the reference, in an order and a form that give nothing away."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mutagrade.course.model import Mutant, Part
from mutagrade.errors import Stopped
from mutagrade.grading.chance import may_vary
from mutagrade.grading.patience import Patience, longest_run, paced
from mutagrade.grading.trials import Trial
from mutagrade.grading.versions import version_build
from mutagrade.grading.workbench import Workbench
from mutagrade.intake.model import Selection
from mutagrade.languages.runtimes import runtime
from mutagrade.languages.session import Session
from mutagrade.results import Verdict
from mutagrade.storage import digest, digest_tree

# Tests that may behave differently from run to run get this many runs on each correct version.
_VARIED_RUNS = 3


@dataclass(frozen=True)
class Run:
    """A version to run the tests on, where None is the reference, and the seed of Python's `random`."""

    version: Mutant | None
    seed: int = 0

    @property
    def is_correct(self) -> bool:
        return self.version is None or self.version.kind == "twin"


class Campaign:
    """The runs of one tests part of one submission."""

    def __init__(self, workbench: Workbench, part: Part, selection: Selection) -> None:
        self.assignment, project = workbench.assignment, selection.project
        self.language = project.language
        self.is_suite = selection.form == "suite"
        self.limits = part.limits
        self.may_vary = may_vary(self.language, project.sources.values())
        reference = version_build(self.assignment, self.language)
        build = runtime(self.language).build(project, self.assignment, suite=self.is_suite, against=reference)
        self._patience = Patience(workbench.keep(Session(build, part.limits)))
        # Tests can see their salt, and in a JVM the order of their runs. Anything drawn from the run's seed
        # would let them search for it, so both come from the mutants, which are as secret and far longer.
        edits = repr([mutant.edits for mutant in self.assignment.mutants])
        self._secret = digest(edits, digest_tree(project.sources))
        self._rng = random.Random(self._secret)
        self._runs = 0
        self._hung = 0.0
        # The longest that the tests took on a correct version, once they have been run on one.
        self._pace: float | None = None
        versions = (None, *self.assignment.select(self.language, "twin", "graded"))
        seeds = range(_VARIED_RUNS if self.may_vary else 1)
        self.correct = [Run(version, seed) for version in versions for seed in seeds]

    def shuffled(self, runs: Sequence[Run]) -> list[Run]:
        return self._rng.sample(runs, len(runs))

    def run_all(self, runs: Sequence[Run], *, stop: bool) -> dict[Run, Trial]:
        """Run in a shuffled order. It ends early where a correct version settles the part's mark as zero."""
        trials = {}
        for run in self.shuffled(runs):
            trial = trials[run] = self.run(run, stop=stop)
            if run.is_correct and (trial.accident or (trial.failed and not self.is_suite)):
                break
        return trials

    def run(self, run: Run, *, stop: bool = False, trace: Mapping[str, Any] | None = None) -> Trial:
        """One run, unless the budget for hangs is spent. No catch counts without the correct versions."""
        if self._hung >= self.limits.hang_budget and not run.is_correct:
            return Trial(accident=Stopped(Verdict.SKIPPED, ""))
        unmarked = bool(trace) or (run.version is not None and run.version.kind == "latitude")
        request = {"unmarked": unmarked} | ({"trace": trace} if trace else {})
        seconds = self._seconds()
        if run.is_correct and not trace:
            trial = self._trial(run, request, longest_run(self.limits), stop=stop)
            self._pace = max(self._pace or 0, 0 if trial.accident else trial.seconds)
        else:
            trial = self._trial(run, request, seconds, stop=stop)
        if trial.hung and self._pace is None:
            # The shuffle put this bug first, so its limit did not yet follow the reference's time.
            self.run(Run(None), stop=stop)
            if self._seconds() > seconds:
                return self.run(run, stop=stop)
        if trial.hung:
            self._hung += self.limits.seconds
        return trial

    def repeat(self, run: Run, *, stop: bool, shared: bool = False) -> Trial:
        """A run that finished before, again, whatever has hung since. If `shared` it may share a process."""
        return self._trial(run, {"unmarked": shared}, self._seconds(), stop=stop)

    def _seconds(self) -> float:
        return paced(self.limits, self._pace or 0)

    def _trial(self, run: Run, request: Mapping[str, Any], seconds: float, *, stop: bool) -> Trial:
        build = version_build(self.assignment, self.language, run.version, traced="trace" in request)
        self._runs += 1
        salt = digest(self._secret, str(self._runs))[:16]
        whole = {**request, "version": {"": salt, **build.code}, "seed": run.seed}
        return self._patience.run(whole, seconds=seconds, stop=stop, should_pass=run.is_correct)
