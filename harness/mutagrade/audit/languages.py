"""What the audit needs of a language, and which languages have it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from mutagrade.audit.agreement import Allowance
from mutagrade.audit.answers import Question
from mutagrade.audit.inputs.probes import Call
from mutagrade.languages.base import unsupported

# A recorder prints a line for each call that a test makes: this, and then a JSON object. It has the fields of
# `Call` and of `Declaration`, with `args` as in `languages.protocol`, and the full name of what it `raised`.
MARK = "mutagrade-call "


@dataclass(frozen=True, kw_only=True)
class Example:
    """What a new test is written from. It looks only at the last value."""

    id: str
    question: Question
    allowed: Allowance
    # Whether right work may give other values than the reference for the earlier calls.
    has_open_results: bool
    # The full name of each exception, by its bare one.
    exceptions: Mapping[str, str]


@dataclass(frozen=True)
class TestFile:
    """A file that holds one test. `path` is from the top of the project."""

    path: str
    text: str


class Auditor(Protocol):
    """Records the calls that tests make, and writes new tests."""

    # Whether its tests tell a list from a tuple that has the same items.
    exact_containers: bool

    def recording(self, sources: Mapping[str, str]) -> dict[str, str]:
        """The reference's sources, made to print each call that comes from outside them, and the recorder."""

    def lines(self, question: Question) -> list[str]:
        """The probe's calls, as a student would write them."""

    def literal(self, value: Any, call: Call) -> str:
        """What the call gave, for a person to read."""

    def test_file(self, example: Example, neighbour: TestFile) -> TestFile:
        """A test that lies beside one of the suite's files, and uses the same framework."""


def auditor_for(language: str) -> Auditor:
    if language == "java":
        from mutagrade.audit.java.auditor import JavaAuditor

        return JavaAuditor()
    if language == "python":
        from mutagrade.audit.python.auditor import PythonAuditor

        return PythonAuditor()
    raise unsupported(language, "audit an assignment")
