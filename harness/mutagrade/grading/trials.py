"""One run of a student's tests, whether they are a BUG/CORRECT program or a suite."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from mutagrade.errors import Stopped
from mutagrade.languages.faults import Fault, script_warnings
from mutagrade.languages.programs import Ending, run_program
from mutagrade.languages.session import Session
from mutagrade.results import Verdict
from mutagrade.text import shorten

# The one "test" that a BUG/CORRECT program amounts to.
PROGRAM = ""
_EXCERPT = 400
_TIME_OUTS = ("TimeoutException", "TestTimedOutException", "TimeoutExpired")


@dataclass(frozen=True, kw_only=True)
class Trial:
    """What one run showed. A test that was skipped, or never reached, is neither passed nor failed."""

    passed: frozenset[str] = frozenset()
    # Each failed test, in order, with its message.
    failed: Mapping[str, str] = field(default_factory=dict)
    # Failed tests that only ran out of the time that they gave themselves.
    timed_out: frozenset[str] = frozenset()
    # The groups that failed because a case of theirs did.
    groups_of_failed: frozenset[str] = frozenset()
    # What could not be collected or set up.
    errors: tuple[Fault, ...] = ()
    accident: Stopped | None = None
    output: str = ""
    reply: Mapping[str, Any] = field(default_factory=dict)
    seconds: float = 0

    @property
    def hung(self) -> bool:
        return self.accident is not None and self.accident.verdict is Verdict.TIMEOUT

    @property
    def warnings(self) -> tuple[str, ...]:
        return script_warnings(self.reply.get("skipped"))

    def catches(self, trusted: frozenset[str]) -> list[str]:
        """The trusted tests that failed, other than by running out of time."""
        return [test for test in self.failed if test in trusted and test not in self.timed_out]


def run_trial(session: Session, extra: Mapping[str, Any], *, seconds: float, stop: bool = False) -> Trial:
    """Run the session's tests afresh. `extra` is added to the driver's request."""
    reply: Mapping[str, Any] = {}
    try:
        if session.build.suite:
            request = {"op": "suite", "stop": stop, "libraries": session.build.libraries, **extra}
            reply = session.ask(request, fresh=True, seconds=seconds)
            trial = _suite_trial(reply, session, grouped="version" in extra)
        else:
            ending = run_program(session, extra=extra, seconds=seconds)
            reply = ending.reply
            trial = _program_trial(ending, session)
    except Stopped as accident:
        trial = Trial(accident=accident, output=_printed(session))
    return replace(trial, reply=reply, seconds=session.seconds_used)


def _printed(session: Session) -> str:
    return shorten(shorten(session.stdout, _EXCERPT) + shorten(session.stderr, _EXCERPT), _EXCERPT)


def _program_trial(ending: Ending, session: Session) -> Trial:
    if ending.fault:
        raise ending.fault.stop("Your tester")
    said = session.stdout.rstrip()
    if said == "CORRECT":
        return Trial(passed=frozenset([PROGRAM]))
    if said == "BUG":
        return Trial(failed={PROGRAM: ""}, output=shorten(session.stderr, _EXCERPT))
    if not said and ending.status:
        raise Stopped(Verdict.CRASHED, f"Your tester exited with status {ending.status} and printed nothing.")
    advice = " Send anything else to standard error." if said else " It printed nothing."
    raise Stopped(
        Verdict.BAD_OUTPUT, f"Your tester must print one line, BUG or CORRECT, and no more.{advice}"
    )


def _suite_trial(reply: Mapping[str, Any], session: Session, *, grouped: bool) -> Trial:
    """If `grouped`, a class, a file or a parametrised test as a whole counts as one more test."""
    tests, errors = reply.get("tests"), reply.get("errors")
    groups, families = (reply.get("groups", []), reply.get("families", {})) if grouped else ([], {})
    if not (
        isinstance(tests, list)
        and isinstance(errors, list)
        and isinstance(groups, list)
        and isinstance(families, dict)
        and all(isinstance(test, list) and len(test) == 3 for test in (*tests, *groups))
    ):
        raise Stopped(
            Verdict.BAD_OUTPUT, "Your tests could not be marked: they garbled the grader's messages."
        )
    outcomes = {shorten(str(name), 300): (outcome, error) for name, outcome, error in (*tests, *groups)}
    if grouped:
        # Such an error is also its group's failure.
        errors = [error for error in errors if not (isinstance(error, dict) and error.get("grouped"))]
    faults = {name: Fault.read(error) for name, (outcome, error) in outcomes.items() if outcome == "failed"}
    return Trial(
        passed=frozenset(name for name, (outcome, _) in outcomes.items() if outcome == "passed"),
        failed={
            name: f"It {fault}." if fault.is_accident else fault.summary() for name, fault in faults.items()
        },
        timed_out=frozenset(name for name, fault in faults.items() if _is_time_out(fault)),
        groups_of_failed=frozenset(
            shorten(str(group), 300) for case, group in families.items() if shorten(case, 300) in faults
        ),
        errors=tuple(map(Fault.read, errors[:10])),
        output=_printed(session),
    )


def _is_time_out(fault: Fault) -> bool:
    # The messages are those of JUnit 5's assertTimeout.
    said = "execution timed out" in fault.message or "execution exceeded timeout" in fault.message
    return said or fault.types[0] in _TIME_OUTS


def nothing_ran(trial: Trial) -> Stopped:
    """Why a suite has no test that passed or failed."""
    if trial.errors:
        return trial.errors[0].stop("Before any test could finish, your code")
    return Stopped(Verdict.FAILED, "No test ran: the suite is empty, or all its tests are skipped.")
