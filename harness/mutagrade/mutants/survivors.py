"""The mutation score of an assignment's checks, and the course's reasons for the candidates that survive."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from mutagrade.course.documents import read_toml, validate
from mutagrade.course.model import Assignment
from mutagrade.errors import CourseError
from mutagrade.mutants.candidates import Candidate
from mutagrade.mutants.screening import Screening
from mutagrade.text import counted

SURVIVORS_SUFFIX = ".survivors.toml"


def survivors_path(assignment: Assignment) -> Path:
    return assignment.course / "mutants" / f"{assignment.name}{SURVIVORS_SUFFIX}"


def accepted(assignment: Assignment) -> dict[str, str]:
    """The kind of each accepted survivor, by its id."""
    path = survivors_path(assignment)
    if not path.exists():
        return {}
    document = read_toml(path)
    validate({path: document}, "survivors")
    kinds: dict[str, str] = {}
    for index, group in enumerate(document.get("accepted", ())):
        for name in group["ids"]:
            if name in kinds:
                raise CourseError(f"{path}: accepted[{index}].ids: {name} is listed twice")
            kinds[name] = group["kind"]
    return kinds


@dataclass
class Tally:
    """What became of the candidates so far."""

    unloadable: int = 0
    why_unloaded: str = ""
    hung: int = 0
    exposed: int = 0
    survivors: list[tuple[Candidate, Screening]] = field(default_factory=list)

    def add(self, candidate: Candidate, outcome: Screening) -> None:
        if not outcome.loads:
            self.unloadable += 1
            self.why_unloaded = self.why_unloaded or outcome.why_unloaded
        elif outcome.hangs:
            self.hung += 1
        elif outcome.failures:
            self.exposed += 1
        else:
            self.survivors.append((candidate, outcome))

    def score(self, language: str = "") -> str:
        judged = self.exposed + len(self.survivors)
        # Rounded down, so that 100% means all.
        share = f" ({1000 * self.exposed // judged / 10:g}%)" if judged else ""
        where = f" in {language.title()}" if language else ""
        total = counted(judged, "candidate")
        return f"Mutation score{where}: the checks expose {self.exposed} of {total}{share}"

    def unexplained(self, kinds: dict[str, str]) -> list[tuple[Candidate, Screening]]:
        return [each for each in self.survivors if each[0].id not in kinds or each[1].broke]

    def lines(self, kinds: dict[str, str], path: Path) -> Iterator[str]:
        """The rest of the story, in which each survivor without a reason is shown."""
        yield f"Left out: {self.unloadable} that do not load, and {self.hung} that hang or pass a limit."
        alive = {candidate.id for candidate, _ in self.survivors}
        if known := Counter(kind for name, kind in kinds.items() if name in alive):
            groups = ", ".join(f"{count} {kind}" for kind, count in sorted(known.items()))
            yield f"Survivors with a reason: {groups}."
        if unexplained := self.unexplained(kinds):
            yield (
                f"{counted(len(unexplained), 'survivor')} without a reason: each is either equivalent or "
                f"a hole in the checks. Add a check, or give the reason in {path}."
            )
            yield from _described(unexplained)


def stale(kinds: dict[str, str], tallies: Iterable[Tally]) -> list[str]:
    """The accepted ids that survive in none of the tallies, which must cover every language."""
    return sorted(kinds.keys() - {candidate.id for tally in tallies for candidate, _ in tally.survivors})


def _described(survivors: Iterable[tuple[Candidate, Screening]]) -> Iterator[str]:
    for candidate, outcome in survivors:
        yield f"{candidate.id}  {candidate.edit.file}:{candidate.line}"
        yield f"  - {candidate.before}"
        yield f"  + {candidate.after}"
        if outcome.broke:
            yield f"  {outcome.broke}"
