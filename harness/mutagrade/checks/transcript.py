"""Write calls and their values as a few lines in the student's language."""

import re
import shlex
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from mutagrade.checks.script import Step
from mutagrade.course.model import Dialect
from mutagrade.languages.faults import Fault
from mutagrade.languages.registry import LANGUAGES
from mutagrade.languages.values import VOID, Absent, Remote
from mutagrade.results import Call
from mutagrade.text import shorten

MOST_LINES = 60
_LONGEST_VALUE = 400


class _Verbatim:
    """Text that stands in a literal as it is."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __repr__(self) -> str:
        return self._text


def leading_to_last(steps: Sequence[Step], omit: Collection[str] = ()) -> list[Step]:
    """The last call, with the earlier ones that share an object with it, and any files that were written."""
    related = {steps[-1].id, *steps[-1].uses()}
    size = 0
    while size != len(related):
        size = len(related)
        for step in reversed(steps):
            if step.id in related or not related.isdisjoint(step.uses()):
                related |= {step.id, *step.uses()}
    earlier = [step for step in steps[:-1] if step.id in related or step.kind == "write"]
    return [*(step for step in earlier if step.name not in omit), steps[-1]]


def as_calls(steps: Sequence[Step]) -> tuple[Call, ...]:
    """The steps as a report stores them. A program's files become calls that write them."""
    calls = []
    for number, kind, name, args, target in steps:
        if kind == "program":
            calls += [
                Call(id=number, kind="write", name=path, args=(text,)) for path, text in args[1].items()
            ]
            calls.append(Call(id=number, kind="program", name=args[2], args=tuple(args[0])))
        else:
            calls.append(
                Call(id=number, kind=kind, name=name, args=tuple(map(_untupled, args)), target=target)
            )
    return tuple(calls)


def _untupled(value: Any) -> Any:
    if isinstance(value, dict):
        return (
            _untupled(value["$tuple"]) if "$tuple" in value else {k: _untupled(v) for k, v in value.items()}
        )
    return [_untupled(item) for item in value] if isinstance(value, list | tuple) else value


class Transcript:
    """Spells one list of steps."""

    def __init__(self, language: str, dialect: Dialect, types: Mapping[int, str]) -> None:
        self._speller = LANGUAGES[language].speller
        self._dialect = dialect
        self._types = types
        self._names: dict[int, str] = {}

    def lines(self, steps: Sequence[Step], remark: str, *, about_last_call: bool = True) -> tuple[str, ...]:
        used = set().union(*(step.uses() for step in steps))
        lines = [line for step in steps for line in self._step(step, step.id in used)]
        if len(lines) > MOST_LINES:
            cut = len(lines) - MOST_LINES
            lines[5 : 5 + cut] = [f"{self._speller.comment} ... {cut} more calls ..."]
        comment = f"{self._speller.comment} {remark}"
        if remark and about_last_call and len(lines[-1] + comment) < 120:
            lines[-1] += f"   {comment}"
        elif remark:
            lines.append(comment)
        return tuple(lines)

    def value(self, value: Any) -> str:
        return shorten(self._speller.literal(self._spelt(value)), _LONGEST_VALUE)

    def contrast(self, expected: Any, actual: Any, *, returned: bool) -> str:
        if isinstance(expected, Fault):
            wanted = expected.types[0]
        else:
            wanted = "no exception" if expected is VOID else self.value(expected)
        if isinstance(actual, Fault):
            return f"expected {wanted}, yours raised {actual.types[0]}"
        if actual is VOID:
            return f"expected {wanted}, yours returned nothing"
        return f"expected {wanted}, {'yours returned' if returned else 'but got'} {self.value(actual)}"

    def _step(self, step: Step, is_used: bool) -> list[str]:
        if step.kind == "program":
            *writes, run = as_calls([step])
            lines = [
                f"{self._speller.comment} {file.name} holds: {_one_line(file.args[0])}" for file in writes
            ]
            if run.name:
                lines.append(f"{self._speller.comment} standard input holds: {self.value(run.name)}")
            arguments = f"the arguments: {shlex.join(run.args)}" if run.args else "no arguments"
            return [*lines, f"{self._speller.comment} run with {arguments}"]
        args = [self._speller.literal(self._spelt(arg)) for arg in step.args]
        target = None if step.target is None else self._names.get(step.target, "item")
        if template := self._dialect.show.get(step.name):
            text = re.sub(r"\{(\d+)\}", lambda n: "".join(args[int(n.group(1)) :][:1]), template)
            text = f"{target}.{text}" if target else text
        else:
            text = self._speller.expression(as_calls([step])[0], target, args)
        type_name = step.name if step.kind == "new" else self._types.get(step.id, "")
        variable = (self._name(step.id, type_name), type_name) if is_used else None
        return [shorten(self._speller.statement(variable, text), 4 * _LONGEST_VALUE)]

    def _name(self, number: int, type_name: str) -> str:
        """A variable is named for the last word of its type."""
        word = (re.findall(r"[A-Z]?[a-z]+", type_name) or ["value"])[-1].lower()
        names = (word + (str(count) if count > 1 else "") for count in range(1, len(self._names) + 2))
        self._names[number] = next(name for name in names if name not in self._names.values())
        return self._names[number]

    def _spelt(self, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return (tuple if isinstance(value, tuple) else list)(self._spelt(item) for item in value)
        if isinstance(value, Remote | Absent):
            return _Verbatim(f"<{value.type if isinstance(value, Remote) else 'an'} object>")
        if not isinstance(value, dict):
            return value
        if "$ref" in value:
            return _Verbatim(self._names.get(value["$ref"], "item"))
        if "$tuple" in value:
            return self._spelt(tuple(value["$tuple"]))
        return {key: self._spelt(item) for key, item in value.items()}


def _one_line(text: str) -> str:
    return shorten(" ".join(text.split()), 2 * _LONGEST_VALUE) or "(nothing)"
