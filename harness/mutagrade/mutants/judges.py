"""Run the checks or a suite on many versions of the reference, in processes that they all share."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import NamedTuple

from mutagrade.checks.collection import Check
from mutagrade.checks.sides import Running
from mutagrade.course.parts import ImplementationPart, Limits, SuitePart
from mutagrade.errors import Stopped
from mutagrade.grading.grader import Grader
from mutagrade.grading.runs.time_limits import longest_run, paced
from mutagrade.grading.runs.trials import is_time_out
from mutagrade.grading.suites.catalogue import SuiteTest
from mutagrade.grading.suites.files import with_suite
from mutagrade.grading.suites.reference import suite_tests
from mutagrade.grading.versions import with_adapter
from mutagrade.grading.workbench import Workbench
from mutagrade.intake.select import select
from mutagrade.kinds.check_marking import CheckMarker
from mutagrade.kinds.suite import result_of
from mutagrade.languages.faults import Fault
from mutagrade.languages.project import Project
from mutagrade.languages.protocol import RunOptions, SuiteRun
from mutagrade.languages.runtime import Build
from mutagrade.languages.session import Session
from mutagrade.mutants.probing import as_submission
from mutagrade.results import Result, Verdict

# A version may take this many times a limit within which the reference passes.
SLACK = 4
_SHORTEST_SUITE_LIMIT = 1
# JUnit's and unittest's failures extend the first. pytest.raises and pytest.fail raise the second.
_ASSERTIONS = {"AssertionError", "Failed"}
_UNFINISHED = Fault(("Skipped",), "This test did not run to its end.", "", "")


@dataclass(frozen=True, eq=False)
class Variant:
    """The files of a version that differ from the reference. If `local`, no other need be built again."""

    changed: Mapping[str, str]
    local: bool = False
    added: Mapping[str, str] = field(default_factory=dict)


class Finding(NamedTuple):
    """A check's or a test's result, and whether an exception out of the code caused it."""

    result: Result
    raised: bool


class Bench:
    """A judge for each implementation part. Parts that mark the same files share their builds.

    It takes turns on the processes of `warm`, whose parts and tests must be the same.
    """

    def __init__(self, grader: Grader, language: str, warm: "Bench | None") -> None:
        assignment = grader.assignment
        submission = as_submission("reference", assignment.sources(language))
        self.projects: dict[str, Project] = {}
        self.checks: dict[str, _ChecksJudge] = {}
        self.suites: dict[str, _SuiteJudge] = {}
        self._builders: list[_Builder] = []
        self._stages: list[_Stage] = []
        for part in assignment.parts_of(ImplementationPart):
            project = self.projects[part.id] = select(submission, assignment, part).project
            if isinstance(part, SuitePart):
                stage = self._stage(grader, with_suite(project, assignment, part), part)
                tests = (
                    warm.suites[part.id].tests.values() if warm else suite_tests(grader, part.id, language)
                )
                self.suites[part.id] = _SuiteJudge(stage, part, tests, assignment.sources(language))
            else:
                self.checks[part.id] = _ChecksJudge(grader, self._stage(grader, project, part), part)
        for mine, theirs in zip(self._stages, warm._stages if warm else (), strict=False):
            mine.shared = theirs.shared

    def prepare(self, reference: Mapping[str, str], seconds: float) -> None:
        """Take these files for the reference's, and give each call of a check this long at most."""
        for builder in self._builders:
            builder.rebase(reference)
        for stage in self._stages:
            stage.hurry(seconds)

    def _stage(self, grader: Grader, project: Project, part: ImplementationPart) -> "_Stage":
        builder = next((each for each in self._builders if each.project == project), None)
        if builder is None:
            builder = _Builder(grader, project, suite=isinstance(part, SuitePart))
            self._builders.append(builder)
        for stage in self._stages:
            if (stage.builder, stage.limits, stage.program) == (builder, part.limits, part.program):
                return stage
        self._stages.append(_Stage(grader, builder, part, f"screen {len(self._stages)}"))
        return self._stages[-1]


class _Builder:
    """Builds the versions of one project, and keeps the last."""

    def __init__(self, grader: Grader, project: Project, *, suite: bool) -> None:
        self.project = project
        self._grader = grader
        self._suite = suite
        self._base: Mapping[str, str] = project.sources
        self._reference: Build | None = None
        self._last: tuple[Variant, Build] | None = None

    def rebase(self, reference: Mapping[str, str]) -> None:
        base = {**self.project.sources, **self._placed(reference)}
        if base != self._base:
            self._base, self._reference, self._last = base, None, None

    def build(self, variant: Variant) -> Build:
        """Raises Stopped if it does not compile."""
        if self._last is None or self._last[0] is not variant:
            edited = {**variant.added, **self._placed(variant.changed)}
            self._last = variant, self._build(edited, local=variant.local)
        return self._last[1]

    def _build(self, edited: Mapping[str, str], *, local: bool) -> Build:
        if edited and not local:
            return self._whole(edited)
        reference = self._reference = self._reference or self._whole({})
        if not edited:
            return reference
        alone = replace(self.project, sources=edited, entries=(), data={})
        built = self._grader.build(alone, against=reference)
        return replace(
            reference, code={**reference.code, **built.code}, data={**reference.data, **built.data}
        )

    def _whole(self, edited: Mapping[str, str]) -> Build:
        built = self._grader.build(replace(self.project, sources={**self._base, **edited}), suite=self._suite)
        return built if self._suite else with_adapter(built, self._grader)

    def _placed(self, files: Mapping[str, str]) -> dict[str, str]:
        """Files of the reference, by their paths in the project."""
        return {path: files[origin] for path, origin in self.project.origins.items() if origin in files}


class _Stage:
    """One process, in which each version of a project is loaded afresh."""

    def __init__(self, grader: Grader, builder: _Builder, part: ImplementationPart, role: str) -> None:
        self.builder = builder
        self.limits = part.limits
        self.program = part.program
        self._grader = grader
        self._role = role
        self._hurried: Limits = part.limits
        self.shared: Session | None = None
        self._loaded: tuple[Variant, Running] | None = None

    def hurry(self, seconds: float) -> None:
        seconds = min(seconds, self.limits.seconds)
        self._hurried = replace(self.limits, seconds=seconds, hang_budget=seconds)

    def session(self, variant: Variant) -> Session:
        """Raises Stopped if the version does not compile."""
        build = self.builder.build(variant)
        self.shared = self.shared or self._grader.session(build, self._hurried, role=self._role)
        self.shared.limits = self._hurried
        self.shared.use(build)
        return self.shared

    def running(self, variant: Variant) -> Running:
        """Raises Stopped if the version does not compile or load."""
        if self._loaded is None or self._loaded[0] is not variant:
            code = Running(self.session(variant))
            if not self.program:
                code.load()
            self._loaded = variant, code
        return self._loaded[1]


class _ChecksJudge:
    """Runs one part's checks."""

    def __init__(self, grader: Grader, stage: _Stage, part: ImplementationPart) -> None:
        self._workbench = Workbench(grader, seed=0)
        self._stage = stage
        self._part = part

    def finding(self, variant: Variant, check: Check) -> Finding:
        # A marker for each check skips none, so that the order changes no result.
        marker = CheckMarker(self._workbench, self._part, self._stage.running(variant), explain=False)
        result = marker.mark(check)
        return Finding(
            result, result.verdict is Verdict.CRASHED or result.message.startswith("Your code raised")
        )


class _SuiteJudge:
    """Runs an instructor's suite. Only the tests that pass on the reference count."""

    def __init__(
        self, stage: _Stage, part: SuitePart, tests: Iterable[SuiteTest], reference: Mapping[str, str]
    ) -> None:
        self.tests = {test.id: test for test in tests}
        self._stage = stage
        self._limits = part.limits
        self._options = RunOptions(guard=(), processes=part.limits.processes > 0)
        self._code_files = {PurePosixPath(path).name for path in reference}
        self._seconds = longest_run(part.limits)

    def hurry(self) -> None:
        """Set the limit by the pace of the reference, once a run has loaded the framework."""
        session = self._stage.session(Variant({}))
        session.run_suite(self._options, seconds=self._seconds)
        pace = session.seconds_used
        self._seconds = min(max(SLACK * pace, _SHORTEST_SUITE_LIMIT), paced(self._limits, pace))

    def findings(self, variant: Variant, *, stop: bool) -> Iterator[Finding]:
        """Each test that did not pass. Raises Stopped if the version does not compile or load."""
        session = self._stage.session(variant)
        try:
            run = session.run_suite(replace(self._options, stop=stop), seconds=self._seconds)
        except Stopped as accident:
            for test in self.tests.values():
                yield Finding(result_of(test, accident.verdict, accident.message), True)
            return
        if run.errors and not run.tests and not run.errors[0].is_accident:
            raise run.errors[0].stop()
        faults = self._faults(run, stop=stop)
        # A limit that was passed comes first, as it settles what becomes of the version.
        for name, fault in sorted(faults.items(), key=lambda pair: not pair[1].is_accident):
            verdict = Verdict.TIMEOUT if is_time_out(fault) else Verdict.FAILED
            ending = fault.stop() if fault.is_accident else Stopped(verdict, fault.summary())
            yield Finding(result_of(self.tests[name], ending.verdict, ending.message), self._raised(fault))

    def _faults(self, run: SuiteRun, *, stop: bool) -> dict[str, Fault]:
        faults = {name: each.fault for name, each in run.tests.items() if each.fault and name in self.tests}
        if stop and faults:
            return faults
        # A test that was skipped, or never reached, would earn a student nothing either.
        cause = run.errors[0] if run.errors else _UNFINISHED
        passed = {name for name, outcome in run.tests.items() if outcome.passed}
        return {name: faults.get(name, cause) for name in self.tests if name not in passed}

    def _raised(self, fault: Fault) -> bool:
        """An `assert` in the code itself fails even a test that asserts nothing, so it counts as raising."""
        file = PurePosixPath(fault.place.partition(",")[0]).name
        return _ASSERTIONS.isdisjoint(fault.types) or file in self._code_files
