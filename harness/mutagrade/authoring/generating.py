"""Choose the candidates that are hardest to expose, and write them as mutant files."""

import math
from dataclasses import asdict, dataclass
from pathlib import Path

import tomlkit

from mutagrade.authoring.candidates import Candidate
from mutagrade.authoring.screening import Screen, Screening
from mutagrade.authoring.survivors import Tally
from mutagrade.course.model import Assignment
from mutagrade.results import Verdict


@dataclass(frozen=True)
class Find:
    """A candidate, with every check that it fails."""

    candidate: Candidate
    outcome: Screening

    @property
    def ease(self) -> tuple[int, int]:
        """Harder means that fewer checks fail, and then that more calls come before the first failure."""
        examples = [result.counterexample for result in self.outcome.failures.values()]
        return len(examples), -min(len(example.calls) if example else 0 for example in examples)


class Shortlist:
    """The hardest candidates so far, of which no two behave alike, nor any like one of the course's bugs."""

    def __init__(self, assignment: Assignment, screen: Screen, size: int) -> None:
        self.tally = Tally()
        self.merged = 0
        self.finds: list[Find] = []
        self._assignment = assignment
        self._screen = screen
        self._size = size
        self._known = {
            _behaviour(screen.run(assignment.sources(screen.language, bug), enough=math.inf))
            for bug in assignment.select(screen.language, "bug")
        }

    def consider(self, candidate: Candidate) -> None:
        # Once a candidate has failed more checks than the last on a full list, the rest need not run.
        enough = self.finds[-1].ease[0] + 1 if len(self.finds) == self._size else math.inf
        outcome = self._screen.judge(candidate, enough=enough)
        self.tally.add(candidate, outcome)
        if outcome.hangs or outcome.broke or not 0 < len(outcome.failures) < enough:
            return
        if any(result.verdict is Verdict.CRASHED for result in outcome.failures.values()):
            return
        if (behaviour := _behaviour(outcome)) in self._known:
            self.merged += 1
            return
        self._known.add(behaviour)
        if not mutant_path(self._assignment, candidate).exists():
            ranked = sorted([*self.finds, Find(candidate, outcome)], key=lambda find: find.ease)
            self.finds = ranked[: self._size]


def _behaviour(outcome: Screening) -> frozenset[str]:
    """Two versions behave alike if they fail the same checks, at the same calls, with the same values."""
    return frozenset(
        repr((key, example.calls, example.actual) if (example := result.counterexample) else key)
        for key, result in outcome.failures.items()
    )


def mutant_path(assignment: Assignment, candidate: Candidate) -> Path:
    return assignment.course / "mutants" / assignment.name / f"generated-{candidate.id}.toml"


def generated_set(assignment: Assignment) -> str:
    """A graded bug must cover every language, and these cover only one."""
    return "graded" if len(assignment.languages) == 1 else "challenge"


def write_mutant(assignment: Assignment, find: Find) -> None:
    candidate = find.candidate
    hints = [f"The fault is in the code for {candidate.function.strip('_').replace('_', ' ')}."]
    visible = [result.name for _, result in sorted(find.outcome.failures.items()) if not result.hidden]
    hints += [f"Test this rule: {name}" for name in visible[:1]]
    title = f"In {candidate.function}, `{candidate.before}` becomes `{candidate.after}`"
    table = {"format": 1, "title": title, "kind": "bug", "set": generated_set(assignment), "hints": hints}
    text = tomlkit.dumps(table | {"edit": [asdict(candidate.edit)]})
    path = mutant_path(assignment, candidate)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8", newline="\n") as file:
        file.write(text)
