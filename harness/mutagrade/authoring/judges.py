"""Run the checks or a suite on many versions of the reference, in processes that they all share."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import NamedTuple

from mutagrade.authoring.probing import as_submission
from mutagrade.checks.collection import Check
from mutagrade.checks.sides import Running
from mutagrade.course.parts import ImplementationPart, Limits, SuitePart
from mutagrade.errors import Stopped
from mutagrade.grading.grader import Grader
from mutagrade.grading.parts.checks import CheckMarker
from mutagrade.grading.runs.patience import longest_run, paced
from mutagrade.grading.runs.trials import is_time_out
from mutagrade.grading.versions import with_adapter
from mutagrade.grading.workbench import Workbench
from mutagrade.intake.select import select
from mutagrade.languages.faults import Fault
from mutagrade.languages.project import Project
from mutagrade.languages.protocol import RunOptions, SuiteRun
from mutagrade.languages.runtime import Build
from mutagrade.languages.session import Session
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
    """A judge for each implementation part. Parts that mark the same files share their builds."""

    def __init__(self, grader: Grader, language: str) -> None:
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
                suite = part.languages[language].suite
                sources = {**project.sources, **{path: assignment.texts[path] for path in suite}}
                stage = self._stage(grader, replace(project, sources=sources, entries=suite), part)
                self.suites[part.id] = _SuiteJudge(stage, part, assignment.sources(language))
            else:
                self.checks[part.id] = _ChecksJudge(grader, self._stage(grader, project, part), part)

    def share(self, other: "Bench") -> None:
        """Take turns on the processes of a bench whose parts need the same libraries and limits."""
        for mine, theirs in zip(self._stages, other._stages, strict=True):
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
    """Runs an instructor's suite. After `learn`, only the tests that pass on the reference count."""

    def __init__(self, stage: _Stage, part: SuitePart, reference: Mapping[str, str]) -> None:
        self.tests: list[str] = []
        self._stage = stage
        self._part = part
        self._code_files = {PurePosixPath(path).name for path in reference}
        self._seconds = longest_run(part.limits)

    def learn(self) -> bool:
        """Find the tests and their pace, now that the framework is loaded. False if no test passes."""
        session = self._stage.session(Variant({}))
        run = session.run_suite(seconds=self._seconds)
        pace = session.seconds_used
        self._seconds = min(max(SLACK * pace, _SHORTEST_SUITE_LIMIT), paced(self._part.limits, pace))
        self.tests = sorted(name for name, outcome in run.tests.items() if outcome.passed)
        return bool(self.tests)

    def findings(self, variant: Variant, *, stop: bool) -> Iterator[Finding]:
        """Each test that did not pass. Raises Stopped if the version does not compile or load."""
        session = self._stage.session(variant)
        try:
            run = session.run_suite(RunOptions(stop=stop), seconds=self._seconds)
        except Stopped as accident:
            yield from (Finding(self._result(name, accident), True) for name in self.tests or [""])
            return
        if run.errors and not run.tests and not run.errors[0].is_accident:
            raise run.errors[0].stop()
        # A limit that was passed comes first, as it settles what becomes of the version.
        for name, fault in sorted(
            self._faults(run, stop=stop).items(), key=lambda pair: not pair[1].is_accident
        ):
            verdict = Verdict.TIMEOUT if is_time_out(fault) else Verdict.FAILED
            ending = fault.stop() if fault.is_accident else Stopped(verdict, fault.summary())
            yield Finding(self._result(name, ending), not self._is_assertion(fault))

    def _faults(self, run: SuiteRun, *, stop: bool) -> dict[str, Fault]:
        faults = {name: outcome.fault for name, outcome in run.tests.items() if outcome.fault}
        if not self.tests:
            return faults | ({"": run.errors[0]} if run.errors else {})
        if stop and not faults.keys().isdisjoint(self.tests):
            return {name: faults[name] for name in self.tests if name in faults}
        # A test that was skipped, or never reached, would earn a student nothing either.
        cause = run.errors[0] if run.errors else _UNFINISHED
        passed = {name for name, outcome in run.tests.items() if outcome.passed}
        return {name: faults.get(name, cause) for name in self.tests if name not in passed}

    def _result(self, name: str, ending: Stopped) -> Result:
        return Result(id=name, kind="test", name=name, verdict=ending.verdict, message=ending.message)

    def _is_assertion(self, fault: Fault) -> bool:
        """An `assert` in the code itself fails even a test that asserts nothing, so it is not one."""
        file = PurePosixPath(fault.place.partition(",")[0]).name
        return not _ASSERTIONS.isdisjoint(fault.types) and file not in self._code_files
