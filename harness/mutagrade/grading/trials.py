"""One run of a student's tests, whether they are a BUG/CORRECT program or a suite."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from mutagrade.errors import Stopped
from mutagrade.languages.faults import Fault
from mutagrade.languages.programs import run_program
from mutagrade.languages.session import Session
from mutagrade.results import Verdict
from mutagrade.text import shorten

# The one "test" that a BUG/CORRECT program amounts to.
PROGRAM = ""
_EXCERPT = 400
_TIME_OUTS = ("TimeoutException", "TestTimedOutException")


@dataclass(frozen=True, kw_only=True)
class Trial:
    """What one run showed. A test that was skipped, or never reached, is neither passed nor failed."""

    passed: frozenset[str] = frozenset()
    # Each failed test, in order, with its message.
    failed: Mapping[str, str] = field(default_factory=dict)
    # Failed tests that only ran out of the time that they gave themselves.
    timed_out: frozenset[str] = frozenset()
    # What could not be collected or set up.
    errors: tuple[Fault, ...] = ()
    accident: Stopped | None = None
    output: str = ""
    reply: Mapping[str, Any] = field(default_factory=dict)


def run_trial(session: Session, extra: Mapping[str, Any], *, stop: bool = False) -> Trial:
    """Run the session's tests afresh. `extra` is added to the driver's request."""
    try:
        if not session.build.suite:
            return _program_trial(session, extra)
        request = {"op": "suite", "stop": stop, "libraries": session.build.libraries, **extra}
        return _suite_trial(session.ask(request, fresh=True), session)
    except Stopped as accident:
        return Trial(accident=accident, output=_printed(session))


def _printed(session: Session) -> str:
    return shorten(session.stdout + session.stderr, _EXCERPT)


def _program_trial(session: Session, extra: Mapping[str, Any]) -> Trial:
    ending = run_program(session, extra=extra)
    if ending.fault:
        raise ending.fault.stop("Your tester")
    said = session.stdout.rstrip()
    if said == "CORRECT":
        return Trial(passed=frozenset([PROGRAM]), reply=ending.reply)
    if said == "BUG":
        return Trial(failed={PROGRAM: ""}, output=shorten(session.stderr, _EXCERPT), reply=ending.reply)
    if not said and ending.status:
        raise Stopped(Verdict.CRASHED, f"Your tester exited with status {ending.status} and printed nothing.")
    advice = " Send anything else to standard error." if said else " It printed nothing."
    raise Stopped(
        Verdict.BAD_OUTPUT, f"Your tester must print one line, BUG or CORRECT, and no more.{advice}"
    )


def _suite_trial(reply: dict[str, Any], session: Session) -> Trial:
    tests, errors = reply.get("tests"), reply.get("errors")
    if not (isinstance(tests, list) and isinstance(errors, list)) or any(
        not isinstance(test, list) or len(test) != 3 for test in tests
    ):
        raise Stopped(
            Verdict.BAD_OUTPUT, "Your tests could not be marked: they garbled the grader's messages."
        )
    outcomes = {shorten(str(name), 300): (outcome, error) for name, outcome, error in tests}
    faults = {name: Fault.read(error) for name, (outcome, error) in outcomes.items() if outcome == "failed"}
    return Trial(
        passed=frozenset(name for name, (outcome, _) in outcomes.items() if outcome == "passed"),
        failed={
            name: f"It {fault}." if fault.is_accident else fault.summary() for name, fault in faults.items()
        },
        timed_out=frozenset(name for name, fault in faults.items() if _is_time_out(fault)),
        errors=tuple(map(Fault.read, errors[:10])),
        output=_printed(session),
        reply=reply,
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
