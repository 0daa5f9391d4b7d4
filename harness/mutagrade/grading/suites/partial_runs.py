"""Run as much of a suite as a student's code allows, so that a missing method costs only its tests."""

from collections.abc import Callable
from dataclasses import replace

from mutagrade.errors import Stopped
from mutagrade.grading.grader import Grader
from mutagrade.grading.runs.trials import Trial
from mutagrade.grading.suites.catalogue import SuiteTest
from mutagrade.languages.project import Project
from mutagrade.languages.registry import LANGUAGES
from mutagrade.languages.runtime import Build
from mutagrade.languages.session import Session
from mutagrade.languages.source.cutting import Cut


class Sieve:
    """One student's code, with the suite as its entries. Nothing is cut for work that lacks nothing."""

    def __init__(self, grader: Grader, project: Project) -> None:
        self._grader = grader
        self._project = project
        self._language = LANGUAGES[project.language]
        ours = {path: project.sources[path] for path in project.entries}
        self._suite = Cut(ours)

    @property
    def has_cut(self) -> bool:
        return bool(self._suite.lost)

    def reason(self, test: SuiteTest) -> str:
        """Why the test was taken out, or "" if it was not."""
        if not self.has_cut:
            return ""
        place = self._language.cutter().member(test.file, test.owner, test.function)
        return next((reason for member, reason in self._suite.lost.items() if member.holds(place)), "")

    def build(self) -> Build:
        """Raises Stopped for a fault in the student's own files, and then tells of no other."""
        while True:
            sources = {**self._project.sources, **self._suite.sources}
            try:
                return self._grader.build(replace(self._project, sources=sources), suite=True)
            except Stopped as stop:
                theirs = tuple(fault for fault in stop.diagnostics if fault.file not in self._suite.sources)
                if theirs or not stop.diagnostics:
                    raise Stopped(stop.verdict, stop.message, theirs) from None
                if not self._take(self._language.cutter().after_build(self._suite, stop.diagnostics)):
                    raise

    def run(self, session: Session, run: Callable[[], Trial]) -> Trial:
        """The session's run, made again without whatever kept a file of tests from loading."""
        trial = run()
        while trial.errors and self._take(self._language.cutter().after_run(self._suite, trial.errors)):
            session.use(self.build())
            trial = run()
        return trial

    def _take(self, cut: Cut) -> bool:
        """Whether the cut changes anything."""
        if cut.sources == self._suite.sources:
            return False
        self._suite = cut
        return True
