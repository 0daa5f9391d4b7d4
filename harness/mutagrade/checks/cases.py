"""Run one case of a console program."""

from mutagrade.checks.matching import first_difference
from mutagrade.checks.proxy import Code, Output
from mutagrade.checks.showing.difference import TextMismatch
from mutagrade.course.parts import Case, Tolerance
from mutagrade.errors import CourseError, Stopped
from mutagrade.results import Verdict


def run_case(case: Case, tolerance: Tolerance, student: Code, reference: Code) -> None:
    """Raise as a check does, unless the student's program prints what the case expects."""
    expected = _from_reference(case, reference) if case.expected is None else case.expected
    output = _run(case, student)
    if output.error:
        raise Stopped(Verdict.FAILED, f"Your program stopped with {output.error}")
    actual = _printed(output)
    if offsets := first_difference(actual, expected, tolerance):
        raise TextMismatch(actual, expected, at=offsets)


def _run(case: Case, code: Code) -> Output:
    return code.program(*case.args, files=case.files, stdin=case.stdin)


def _printed(output: Output) -> str:
    """Which line end a program prints depends on the system, and so is never marked."""
    return output.stdout.replace("\r\n", "\n")


def _from_reference(case: Case, reference: Code) -> str:
    output = _run(case, reference)
    if output.error:
        raise CourseError(f"In the case {case.name}, the reference stopped with {output.error}")
    if not output.stdout.strip():
        raise CourseError(
            f"In the case {case.name}, the reference prints nothing, so an empty program would pass. "
            f"If that is right, add an empty {case.name}.out."
        )
    return _printed(output)
