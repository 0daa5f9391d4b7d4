"""A probe is one input to try: a few calls from a fresh start, or one run of a program."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from mutagrade.checks.script import Step
from mutagrade.course.parts import Case
from mutagrade.languages.values import Keywords, MapOf, Record, Ref, SetOf, as_data, within
from mutagrade.results import CallKind

COLLECTIONS = (list, tuple, dict, SetOf, MapOf)
COMPOUNDS = (*COLLECTIONS, Record, Keywords)


class Operation(NamedTuple):
    """A function or method, by a name that is the same in checks and in either language."""

    owner: str
    name: str
    arguments: int
    keywords: tuple[str, ...]


@dataclass(frozen=True)
class Declaration:
    """What a recorder saw of the code that was called. A test is written from it."""

    # The path of the source, and what a test imports for the call: a module, or a class's full name.
    home: str = ""
    source: str = ""
    # The declared types, in a language that has them.
    parameters: tuple[str, ...] = ()
    returns: str = ""
    is_attribute: bool = False


@dataclass(frozen=True)
class Call:
    """A call whose arguments are values of `languages.values`. `owner` is the class of a method's target."""

    id: int
    kind: CallKind
    name: str
    args: tuple[Any, ...]
    target: int | None = None
    owner: str = ""
    declaration: Declaration = field(default_factory=Declaration)

    @cached_property
    def operation(self) -> Operation:
        last = self.args[-1] if self.args else None
        keywords = tuple(last.named) if isinstance(last, Keywords) else ()
        name = self.name.rpartition(".")[2].replace("_", "").lower() if self.kind != "write" else ""
        owner = self.owner if self.kind == "method" else self.kind
        return Operation(owner, name, len(self.args), keywords)

    @cached_property
    def uses(self) -> frozenset[int]:
        """The ids of the results that it needs."""
        ids = {part.id for part in within(self.args) if type(part) is Ref}
        return frozenset(ids if self.target is None else {*ids, self.target})

    def renumbered(self, number: Callable[[int], int]) -> "Call":
        target = None if self.target is None else number(self.target)
        args = _with_references(self.args, number) if self.uses else self.args
        return replace(self, id=number(self.id), target=target, args=args)

    def step(self) -> Step:
        return Step(self.id, self.kind, self.name, as_data(list(self.args)), self.target)


@dataclass(frozen=True, eq=False)
class Probe:
    """Calls whose ids count from 0. A program is one call, and `case` has all of it but its input."""

    calls: tuple[Call, ...]
    case: Case | None = None

    @cached_property
    def key(self) -> str:
        steps = json.dumps([call.step() for call in self.calls])
        return repr((steps, self.case.files if self.case else self.homes))

    @cached_property
    def homes(self) -> tuple[str, ...]:
        return tuple(sorted({call.declaration.home for call in self.calls} - {""}))

    @cached_property
    def size(self) -> tuple[int, int, float]:
        """What `smaller` means: fewer calls, then fewer values and characters, then numbers nearer to 0."""
        parts = [part for call in self.calls for part in within(call.args)]
        length = sum(len(part) + 1 if isinstance(part, str) else 1 for part in parts)
        numbers = (part for part in parts if type(part) in (int, float) and abs(part) < 1e300)
        return len(self.calls), length, sum(abs(number) + (number < 0) for number in numbers)

    def up_to(self, count: int) -> "Probe":
        return self if count >= len(self.calls) else replace(self, calls=self.calls[:count])

    def with_calls(self, calls: Iterable[Call]) -> "Probe":
        return replace(self, calls=numbered(calls))


def numbered(calls: Iterable[Call]) -> tuple[Call, ...]:
    """The calls with ids from 0, and without any that needs a result which is not there."""
    numbers: dict[int, int] = {}
    kept: list[Call] = []
    for call in calls:
        if call.uses <= numbers.keys() and call.id not in call.uses:
            numbers[call.id] = len(kept)
            is_same = all(numbers[each] == each for each in (call.id, *call.uses))
            kept.append(call if is_same else call.renumbered(numbers.__getitem__))
    return tuple(kept)


def split(calls: Sequence[Call], longest: int) -> list[Probe]:
    """A probe for each group of calls that share objects. Calls that share files stay together.

    An object that is constructed and then only passed to others is like a value: each probe makes its own.
    """
    if any(call.kind in ("write", "read") for call in calls):
        return [Probe(numbered(calls[:longest]))]
    by_id = {call.id: call for call in calls}
    passed = {number for call in calls for number in call.uses} - {call.target for call in calls}
    # For each such object, the calls that make it.
    makers: dict[int, set[int]] = {}
    groups: dict[int, set[int]] = {}
    for call in calls:
        own = {call.id}.union(*(makers.get(number, ()) for number in call.uses))
        if call.kind == "new" and call.id in passed and call.uses <= makers.keys():
            makers[call.id] = own
            continue
        joined = {id(group): group for number in call.uses if (group := groups.get(number))}
        members, *others = sorted([*joined.values(), own], key=len, reverse=True)
        members.update(*others)
        groups.update((number, members) for number in {call.id}.union(*others) - makers.keys())
    ordered = (sorted(group)[:longest] for group in {id(group): group for group in groups.values()}.values())
    return [Probe(kept) for group in ordered if (kept := numbered(map(by_id.__getitem__, group)))]


def distinct(probes: Iterable[Probe]) -> list[Probe]:
    return list({probe.key: probe for probe in probes if probe.calls}.values())


def parts_of(value: Any) -> list[Any]:
    """The items of a compound value. A map's are its pairs."""
    match value:
        case dict():
            return list(value.items())
        case MapOf():
            return list(map(tuple, value.pairs))
        case SetOf():
            return list(value.items)
        case Record():
            return list(value.fields.values())
        case Keywords():
            return list(value.named.values())
    return list(value)


def with_parts(value: Any, parts: Sequence[Any]) -> Any:
    """A value of the same kind that has these items."""
    match value:
        case dict():
            return dict(parts)
        case MapOf():
            return MapOf(list(parts))
        case SetOf():
            return replace(value, items=list(parts))
        case Record():
            return replace(value, fields=dict(zip(value.fields, parts, strict=True)))
        case Keywords():
            return Keywords(dict(zip(value.named, parts, strict=True)))
    return type(value)(parts)


def with_part(value: Any, at: int, part: Any) -> Any:
    parts = parts_of(value)
    parts[at] = part
    return with_parts(value, parts)


def _with_references(value: Any, number: Callable[[int], int]) -> Any:
    if isinstance(value, Ref):
        return Ref(number(value.id))
    if isinstance(value, COMPOUNDS):
        return with_parts(value, [_with_references(part, number) for part in parts_of(value)])
    return value
