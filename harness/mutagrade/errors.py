"""The errors, split by whose fault they are."""

from mutagrade.results import Diagnostic, Verdict


class UsageError(Exception):
    """The command, a path or an input file is wrong. The message is for the user; the exit status is 2."""


class CourseError(UsageError):
    """A course is wrong. The message names the file and the key."""


class MachineError(Exception):
    """A fault of ours or of the machine. It is never a student's zero; the exit status is 3."""


class Stopped(Exception):
    """A submission cannot go on. The verdict and the message go into its report."""

    def __init__(self, verdict: Verdict, message: str, diagnostics: tuple[Diagnostic, ...] = ()) -> None:
        super().__init__(verdict, message, diagnostics)
        self.verdict = verdict
        self.message = message
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return self.message
