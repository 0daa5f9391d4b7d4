"""Put many probes to one program, in as few requests as it takes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from mutagrade.audit.inputs import programs
from mutagrade.audit.inputs.probes import Probe
from mutagrade.checks.proxy import Code
from mutagrade.checks.script import Batch, Step, renumber
from mutagrade.checks.sides import Running
from mutagrade.checks.values import reading
from mutagrade.course.parts import ImplementationPart
from mutagrade.errors import Stopped
from mutagrade.grading.grader import Grader
from mutagrade.languages.runtime import Build
from mutagrade.languages.values import Absent
from mutagrade.results import Verdict

_CALLS_IN_A_BATCH = 600
_MOST_ITEMS = 200
# A hang costs this long while the search is on. It is confirmed under the part's own limit.
_SHORT_SECONDS = 0.25
# The value of a call that was not made, or that found nothing to call. It is evidence of nothing.
UNKNOWN = Absent("")


@dataclass(frozen=True)
class Halted:
    """In place of a probe's last value: the program hung, died or passed a limit."""

    reason: str


@dataclass(frozen=True, eq=False)
class Question:
    """A probe with the reference's values. `read` has the ids of the results that must be spelt out."""

    probe: Probe
    wanted: Sequence[Any] = ()
    read: frozenset[int] = frozenset()

    def up_to(self, count: int) -> "Question":
        return Question(self.probe.up_to(count), self.wanted[:count], self.read & {*range(count)})


@dataclass(frozen=True, eq=False)
class Page:
    """Questions that go in one request. A whole class is sent the same text."""

    questions: Sequence[Question]

    @cached_property
    def _starts(self) -> list[int]:
        starts = [0]
        for question in self.questions:
            starts.append(starts[-1] + len(question.probe.calls))
        return starts

    @cached_property
    def steps(self) -> Batch:
        return Batch(
            Step(
                start + number, kind, name, renumber(args, start), None if target is None else start + target
            )
            for start, question in zip(self._starts, self.questions, strict=False)
            for number, kind, name, args, target in (call.step() for call in question.probe.calls)
        )

    @cached_property
    def read(self) -> set[int]:
        pairs = zip(self._starts, self.questions, strict=False)
        return {start + number for start, question in pairs for number in question.read}

    def apart(self, values: list[Any]) -> list[list[Any]]:
        return [values[start:end] for start, end in zip(self._starts, self._starts[1:], strict=False)]


def pages_of(questions: Iterable[Question]) -> list[Page]:
    """Calls on the same files share a page. A program's run has one to itself."""
    pages: defaultdict[object, list[list[Question]]] = defaultdict(lambda: [[]])
    for question in questions:
        alike = pages[question.probe if question.probe.case else question.probe.homes]
        if len(alike[-1]) * len(question.probe.calls) >= _CALLS_IN_A_BATCH:
            alike.append([])
        alike[-1].append(question)
    return [Page(page) for alike in pages.values() for page in alike]


class Answerer:
    """One program, running. It may halt `patience` times in a call of `answers` before it is left alone."""

    def __init__(self, grader: Grader, part: ImplementationPart, build: Build, role: str) -> None:
        self._build, self._part = build, part
        self._session = grader.session(build, part.limits, role=role)
        self._code = Running(self._session, load_seconds=part.limits.seconds)
        self._short = _SHORT_SECONDS + grader.runtime(build.language).cold_seconds / 4
        self._load_seconds = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._session.close()

    def answers(self, pages: Iterable[Page], *, patience: int = 2) -> dict[Question, list[Any]]:
        """The values of each question that it got to. Raises Stopped if the code does not load."""
        found: dict[Question, list[Any]] = {}
        for page in pages:
            if len(page.questions) > 1 and not isinstance(values := self._ask(page, self._short), Halted):
                found.update(zip(page.questions, page.apart(values), strict=True))
                continue
            for question in page.questions:
                if patience > 0:
                    found[question] = self.alone(question)
                    patience -= isinstance(found[question][-1], Halted)
        return found

    def alone(self, question: Question, *, patiently: bool = False) -> list[Any]:
        """Its values from a fresh start, and under the part's own time limit if it is asked `patiently`."""
        values = self._ask(Page([question]), self._part.limits.seconds if patiently else self._short)
        unknown = [UNKNOWN] * (len(question.probe.calls) - 1)
        return [*unknown, values] if isinstance(values, Halted) else values

    def _ask(self, page: Page, seconds: float) -> list[Any] | Halted:
        probe, session, limits = page.questions[0].probe, self._session, self._part.limits
        self._prepare(probe)
        session.limits = replace(limits, seconds=min(limits.seconds, seconds + 2 * self._load_seconds))
        try:
            if probe.case:
                return [programs.run(Code(self._code), probe)]
            return reading.evaluate(self._code, page.steps, page.read, _MOST_ITEMS, {})
        except Stopped as stop:
            is_slow = stop.verdict is Verdict.TIMEOUT
            return Halted("does not end in time" if is_slow else stop.message.removeprefix("Your code "))
        finally:
            session.limits = limits

    def _prepare(self, probe: Probe) -> None:
        """Load the files that the probe calls, so that a function is not found in another of them."""
        build, session = self._build, self._session
        named = tuple(name for name in build.entries if build.origins.get(name, name) in probe.homes)
        is_other = session.build.entries != (named or build.entries)
        if is_other:
            session.use(replace(build, entries=named or build.entries))
        if not probe.case and (is_other or not session.usable):
            self._code.load()
            self._load_seconds = session.seconds_used
