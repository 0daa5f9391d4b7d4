"""Turn the way that a check failed into a reason, a few lines of code and a picture."""

import json
import traceback
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mutagrade.checks.differential import Standard
from mutagrade.checks.outcomes import Interrupted, Mismatch, Raised, alike
from mutagrade.checks.proxy import Code, stop_for
from mutagrade.checks.script import Step
from mutagrade.checks.sides import Running, Side
from mutagrade.checks.transcript import MOST_LINES, Transcript, as_calls, leading_to_last
from mutagrade.errors import Stopped
from mutagrade.grading.grader import Grader
from mutagrade.languages.faults import Fault
from mutagrade.languages.values import Absent, Remote, as_data
from mutagrade.results import Counterexample, Picture, Result, Verdict
from mutagrade.text import shorten

_LARGEST_VALUE = 20_000
_LARGEST_PICTURE = 200_000


class Failures:
    """Describes the failures of one part of one submission."""

    def __init__(self, grader: Grader, code: Running, standard: Standard, *, draw: bool) -> None:
        self._grader = grader
        self._code = code
        self._standard = standard
        self._draws = draw

    def describe(self, failure: BaseException, student: Code, result: Result) -> Result:
        """The result with this failure's verdict, message and counterexample."""
        if isinstance(failure, Mismatch) and failure.steps:
            return self._compared(failure, failure.steps, result)
        stop = _as_stop(failure)
        result = replace(result, verdict=stop.verdict, message=shorten(stop.message, 2000))
        if isinstance(failure, Interrupted):
            return replace(result, counterexample=self._suspects(failure.steps))
        steps, values = self._live_calls(failure, student)
        if not steps:
            if isinstance(failure, Mismatch):
                contrast = self._transcript({}).contrast(failure.expected, failure.actual, returned=False)
                return replace(result, message=f"{result.message} We {contrast}.".strip())
            return result
        types = {number: value.type for number, value in enumerate(values) if isinstance(value, Remote)}
        transcript = self._transcript(types)
        steps = leading_to_last(steps, failure.omit if isinstance(failure, Mismatch) else ())
        if not isinstance(failure, Mismatch):
            example = Counterexample(calls=as_calls(steps[-MOST_LINES:]), code=transcript.lines(steps, ""))
            return replace(result, counterexample=example)
        returned = alike(values[-1], failure.actual)
        remark = transcript.contrast(failure.expected, failure.actual, returned=returned)
        example = self._example(steps, transcript.lines(steps, remark, about_last_call=returned), failure)
        return replace(result, counterexample=example)

    def _suspects(self, steps: Sequence[Step]) -> Counterexample | None:
        """A script that never answered, if it is short enough to read. Time-outs are never shrunk."""
        if len(steps) > MOST_LINES:
            return None
        lines = self._transcript({}).lines(steps, "it happened in one of these calls", about_last_call=False)
        return Counterexample(calls=as_calls(steps), code=lines)

    def _live_calls(self, failure: BaseException, student: Code) -> tuple[list[Step], list[Any]]:
        """The calls that led to the failure, if it is known which those are."""
        end = None if student._fault_at is None else student._fault_at + 1
        steps, values = student._steps[:end], student._values[:end]
        if student._epoch != self._code.epoch or len(steps) > len(values) + 1:
            return [], []
        # A plain assertion may be about any of many calls, and its own message says which.
        is_plain = not isinstance(failure, Mismatch | Raised | Stopped)
        return ([], []) if is_plain and len(steps) > 1 and str(failure) else (steps, values)

    def _compared(self, failure: Mismatch, steps: Sequence[Step], result: Result) -> Result:
        transcript = self._transcript(failure.types)
        stop = Stopped(Verdict.FAILED, "")
        if isinstance(failure.actual, Fault | Absent):
            stop = stop_for(failure.actual, steps[-1], self._code.language)
        remark = transcript.contrast(failure.expected, failure.actual, returned=True)
        lines = transcript.lines(steps, "" if stop.verdict is Verdict.MISSING else remark)
        example = self._example(steps, lines, failure, draw=stop.verdict is Verdict.FAILED)
        return replace(result, verdict=stop.verdict, message=stop.message, counterexample=example)

    def _transcript(self, types: dict[int, str]) -> Transcript:
        language = self._code.language
        return Transcript(language, self._grader.assignment.languages[language], types)

    def _example(
        self, steps: Sequence[Step], lines: tuple[str, ...], failure: Mismatch, *, draw: bool = True
    ) -> Counterexample:
        example = Counterexample(
            calls=as_calls(steps[-4 * MOST_LINES :]),
            code=lines,
            expected=_storable(as_data(failure.expected), _LARGEST_VALUE),
            actual=_storable(as_data(failure.actual), _LARGEST_VALUE),
        )
        if not (draw and self._draws):
            return example
        live = failure.steps is not None
        expected = self._draw(steps, failure.expected, self._standard.reference if live else None)
        actual = expected and self._draw(steps, failure.actual, self._code if live else None)
        return replace(example, expected_picture=expected, actual_picture=actual) if actual else example

    def _draw(self, steps: Sequence[Step], value: Any, side: Side | None) -> Picture | None:
        draw = getattr(self._grader.game, "draw", None)
        if draw is None:
            return None
        try:
            objects = Code(side)._replay(steps) if side else []
            picture = _storable(draw(list(as_calls(steps)), as_data(value), objects), _LARGEST_PICTURE)
        except Exception:
            # The student's getters may be what is broken, and a picture is only ever an extra.
            return None
        return picture if isinstance(picture, dict) else None


def _as_stop(failure: BaseException) -> Stopped:
    if isinstance(failure, Stopped):
        return failure
    if isinstance(failure, Raised):
        return failure._fault.stop(ordinary=Verdict.FAILED)
    if isinstance(failure, Mismatch):
        return Stopped(Verdict.FAILED, failure.message)
    line = traceback.extract_tb(failure.__traceback__)[-1].line or ""
    return Stopped(Verdict.FAILED, str(failure) or f"This does not hold: {line.removeprefix('assert ')}")


def _storable(value: Any, limit: int) -> Any:
    """The value as plain JSON, or the two ends of its text if it is too large to keep."""
    try:
        text = json.dumps(value, default=repr, allow_nan=False)
    except (TypeError, ValueError):
        return shorten(repr(value), 400)
    return json.loads(text) if len(text) <= limit else shorten(text, 400)
