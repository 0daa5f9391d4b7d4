"""A console program's input as a call's arguments, so that it is varied and shrunk as those are."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from mutagrade.audit.inputs.probes import Call, Probe
from mutagrade.checks.cases import printed_by
from mutagrade.checks.proxy import Code
from mutagrade.course.parts import Case, Expected, Tolerance


@dataclass(frozen=True)
class Printed:
    """How a run ended. `readings` are the ways in which its case reads the output, the likeliest first."""

    readings: tuple[str, ...]
    error: str
    status: int
    written: tuple[str | None, ...]


def plain_case(args: Sequence[str], files: dict[str, str], stdin: str) -> Case:
    """The case for a run that a check asked for."""
    return Case(
        name="",
        paths=(),
        title="",
        stdin=stdin,
        args=tuple(args),
        files=files,
        expected=(Expected("equals", None),),
        dialogue=(),
        status=None,
        writes={},
        with_stderr=False,
        tolerance=Tolerance(),
    )


def probes_of(cases: Sequence[Case]) -> list[Probe]:
    """The arguments are the command line and each line of input, as lists of words and numbers.

    Where the cases differ in length, the first and last lines stay apart from the others, since they often
    give a count or say when to stop.
    """
    inputs = [[_words(line.split(" ")) for line in case.stdin.splitlines()] for case in cases]
    is_fixed = len(set(map(len, inputs))) == 1 and len(inputs[0]) <= 12
    probes = []
    for case, lines in zip(cases, inputs, strict=True):
        rows: list[Any] = list(map(_single, lines))
        is_split = not is_fixed and len(rows) >= 2
        args = (rows[0], rows[1:-1], rows[-1]) if is_split else rows
        call = Call(0, "program", "lines" if is_split else "", (_words(case.args), *args))
        probes.append(Probe((call,), case))
    return probes


def _single(words: list[Any]) -> Any:
    return words[0] if len(words) == 1 else words


def _words(texts: Sequence[str]) -> list[Any]:
    return list(map(_word, texts))


def _word(text: str) -> Any:
    for kind in (int, float):
        with suppress(ValueError):
            if str(number := kind(text)) == text and text[-1].isdigit():
                return number
    return text


def case_of(probe: Probe) -> Case:
    """The probe's case with its own input. It has no dialogue, as that belongs to the old input."""
    assert probe.case
    args, *rows = probe.calls[0].args
    rows = [rows[0], *rows[1], rows[2]] if probe.calls[0].name == "lines" else rows
    lines = (" ".join(map(str, row)) if isinstance(row, list) else str(row) for row in rows)
    stdin = "".join(f"{line}\n" for line in lines)
    return replace(probe.case, args=tuple(map(str, args)), stdin=stdin, dialogue=())


def run(code: Code, probe: Probe) -> Printed:
    """Raises Stopped if the program hangs or passes a limit."""
    output, readings = printed_by(case_of(probe), code)
    return Printed(tuple(readings), output.error, output.status, tuple(output._written))
