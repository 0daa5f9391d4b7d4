"""Run the checks or a suite on many versions of the reference, in processes that they all share."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import NamedTuple

from mutagrade.checks.collection import Check
from mutagrade.checks.sides import Running
from mutagrade.course.parts import ImplementationPart, Limits, SuitePart
from mutagrade.grading.grader import Grader
from mutagrade.grading.runs.trials import is_time_out
from mutagrade.grading.suites.catalogue import Expected
from mutagrade.grading.suites.marking import result_of
from mutagrade.grading.suites.outcomes import NOT_RUN
from mutagrade.grading.suites.reference import expected
from mutagrade.grading.suites.running import Clock, run_suite, suite_limits
from mutagrade.grading.suites.tree import project_tree, solution_of, with_work
from mutagrade.grading.versions import with_adapter
from mutagrade.grading.workbench import Workbench
from mutagrade.intake.select import select
from mutagrade.kinds.checks.marking import CheckMarker
from mutagrade.languages.faults import Fault
from mutagrade.languages.project import Project
from mutagrade.languages.runtime import Build
from mutagrade.languages.session import Session
from mutagrade.mutants.probing import as_submission
from mutagrade.results import Result, Verdict

# A version may take this many times a limit within which the reference passes.
SLACK = 4
_SHORTEST_SUITE_LIMIT = 1
# JUnit's and unittest's failures extend the first. pytest.raises and pytest.fail raise the second.
_ASSERTIONS = {"AssertionError", "Failed"}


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
                tree, sources = project_tree(assignment, part.id, language), assignment.sources(language)
                whole = with_work(tree, solution_of(tree))
                # A version may change given files too.
                whole = replace(whole, origins={path: path for path in sources if path in whole.sources})
                stage = self._stage(grader, whole, replace(part, limits=suite_limits(part.limits)))
                known = warm.suites[part.id].expected if warm else expected(grader, part.id, language)
                self.suites[part.id] = _SuiteJudge(stage, part, known, sources)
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

    def __init__(self, stage: _Stage, part: SuitePart, known: Expected, reference: Mapping[str, str]) -> None:
        self.expected = known
        self.tests = {test.id: test for test in known.tests}
        self._stage = stage
        self._clock = Clock(part.limits, known.pace)
        self._code_files = {PurePosixPath(path).name for path in reference}

    def hurry(self) -> None:
        """Give each test little more than it takes on the reference."""
        seconds = min(_SHORTEST_SUITE_LIMIT, self._clock.limits.seconds)
        self._clock = replace(
            self._clock, limits=replace(self._clock.limits, seconds=seconds, hang_budget=seconds)
        )

    def findings(self, variant: Variant, *, stop: bool) -> Iterator[Finding]:
        """Each test that did not pass. Raises Stopped if the version does not compile or load."""
        run = run_suite(self._stage.session(variant), self._clock, skip=self.expected.skip, stop=stop)
        if run.load_faults and not run.tests and not run.load_faults[0].is_accident:
            raise run.load_faults[0].stop()
        lost = [(test, run.of(test.key)) for test in self.tests.values() if not run.of(test.key).passed]
        reached = [(test, outcome) for test, outcome in lost if outcome is not NOT_RUN]
        if stop and lost and not reached:
            # The run ended at a test that does not count.
            yield from self.findings(variant, stop=False)
            return
        # A limit that was passed comes first, as it settles what becomes of the version.
        for test, outcome in sorted(
            reached if stop else lost, key=lambda pair: pair[1].verdict is Verdict.FAILED
        ):
            fault = outcome.fault
            verdict = Verdict.TIMEOUT if fault and is_time_out(fault) else outcome.verdict
            yield Finding(result_of(test, verdict, outcome.message), fault is None or self._raised(fault))

    def _raised(self, fault: Fault) -> bool:
        """An `assert` in the code itself fails even a test that asserts nothing, so it counts as raising."""
        file = PurePosixPath(fault.place.partition(",")[0]).name
        return _ASSERTIONS.isdisjoint(fault.types) or file in self._code_files
