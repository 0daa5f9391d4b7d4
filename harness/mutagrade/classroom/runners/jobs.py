"""One grading to be done, and what all of a run's gradings share."""

from collections.abc import Generator, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Protocol

from mutagrade.classroom.handins.sources import SubmissionSource
from mutagrade.course.model import Assignment
from mutagrade.grading.scoring import stopped
from mutagrade.results import Report, Verdict


@dataclass(frozen=True, kw_only=True)
class Job:
    """One submission to grade on some parts.

    `key` changes whenever the result may. `inputs` is what the report records of the submission.
    """

    key: str
    name: str
    source: SubmissionSource
    parts: tuple[str, ...]
    seed: int
    challenge: bool = False
    use: Mapping[str, str] = field(default_factory=dict)
    inputs: Mapping[str, str] = field(default_factory=dict)


class Runner(Protocol):
    """Somewhere to grade: this machine, or a cluster."""

    def inputs(self) -> dict[str, str]:
        """What results from here depend on, beside the submission."""

    def run(self, jobs: Iterable[Job]) -> Generator[tuple[Job, Report], None, None]:
        """Each job once, with its report, in the order in which they end."""


def failed(assignment: Assignment, job: Job, cause: str) -> Report:
    """The report for a job that a fault of ours kept from being graded."""
    message = f"This was not graded, through no fault of the submission: {cause}"
    parts = tuple(stopped(part, Verdict.ERROR, message) for part in assignment.choose_parts(job.parts))
    return Report(
        assignment=assignment.name, student=job.name, parts=parts, seed=job.seed, inputs=dict(job.inputs)
    )
