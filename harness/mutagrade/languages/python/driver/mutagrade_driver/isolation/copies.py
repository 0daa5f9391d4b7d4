"""The types whose values are copied to the other process. No other code builds a value from what was sent."""

import collections
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable, Iterable
from importlib import import_module
from operator import attrgetter, is_
from typing import Any, NamedTuple


def _text(data: Any) -> str:
    return b2a_base64(data, newline=False).decode()


class Fixed(NamedTuple):
    """A type whose values never change: how to take one apart, and how to build one of a given class."""

    parts: Callable[[Any], Iterable[Any]]
    build: Callable[..., Any] = lambda kind, *parts: kind(*parts)


def _with_fold(kind: Any, *parts: Any) -> Any:
    return kind(*parts[:-1], fold=parts[-1])


_DAY, _CLOCK = ("year", "month", "day"), ("hour", "minute", "second", "microsecond", "tzinfo", "fold")
_AS_TEXT = Fixed(lambda value: [str(value)])
_ZONE = Fixed(lambda zone: zone.__getinitargs__())

# The work may extend these, so each uses only the methods of the built-in class.
FIXED_BASES: dict[type, Fixed] = {
    int: Fixed(lambda value: [int.__int__(value)], int.__new__),
    float: Fixed(lambda value: [float.__float__(value)], float.__new__),
    complex: Fixed(vars(complex)["__getnewargs__"], complex.__new__),
    str: Fixed(lambda value: [str.__str__(value)], str.__new__),
    bytes: Fixed(lambda value: [_text(value)], lambda kind, text: bytes.__new__(kind, a2b_base64(text))),
    tuple: Fixed(tuple.__iter__, lambda kind, *items: tuple.__new__(kind, items)),
    frozenset: Fixed(frozenset.__iter__, lambda kind, *items: frozenset.__new__(kind, items)),
}
FIXED = {f"builtins:{kind.__name__}": fixed for kind, fixed in FIXED_BASES.items()} | {
    "builtins:range": Fixed(attrgetter("start", "stop", "step")),
    "builtins:slice": Fixed(attrgetter("start", "stop", "step")),
    "builtins:ellipsis": Fixed(lambda value: ()),
    "builtins:NotImplementedType": Fixed(lambda value: ()),
    "datetime:date": Fixed(attrgetter(*_DAY)),
    "datetime:time": Fixed(attrgetter(*_CLOCK), _with_fold),
    "datetime:datetime": Fixed(attrgetter(*_DAY, *_CLOCK), _with_fold),
    "datetime:timedelta": Fixed(attrgetter("days", "seconds", "microseconds")),
    "datetime:timezone": _ZONE,
    "zoneinfo:ZoneInfo": Fixed(lambda zone: [zone.key]),
    "decimal:Decimal": _AS_TEXT,
    "fractions:Fraction": Fixed(attrgetter("numerator", "denominator")),
    "uuid:UUID": _AS_TEXT,
    "re:Pattern": Fixed(
        attrgetter("pattern", "flags"), lambda kind, *parts: import_module("re").compile(*parts)
    ),
    **{
        f"{module}:{name}": _AS_TEXT
        for module in ("pathlib", "pathlib._local")
        for name in ("PosixPath", "PurePosixPath", "PureWindowsPath")
    },
    **{
        f"numpy:{name}": Fixed(lambda number: [number.item()])
        for name in (
            *("bool", "bool_", "str_", "float16", "float32", "float64", "complex64", "complex128"),
            *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)),
        )
    },
}


def _same_objects(one: list[Any], other: list[Any]) -> bool:
    return len(one) == len(other) and all(map(is_, one, other))


class Container(NamedTuple):
    """A type whose values can change, so that the two copies of one must be kept alike."""

    items: Callable[[Any], list[Any]]
    fill: Callable[[Any, list[Any]], object]
    # Makes an empty one of a given class, from its `settings`.
    new: Callable[..., Any]
    settings: Callable[[Any], Iterable[Any]] = lambda value: ()
    is_same: Callable[[list[Any], list[Any]], bool] = _same_objects


def _entries(items: list[Any]) -> Iterable[tuple[Any, Any]]:
    return zip(items[: len(items) // 2], items[len(items) // 2 :], strict=True)


def _dict_items(value: Any) -> list[Any]:
    return [*dict.keys(value), *dict.values(value)]


def _fill_dict(value: Any, items: list[Any]) -> None:
    dict.clear(value)
    dict.update(value, _entries(items))


def _ordered_items(value: Any) -> list[Any]:
    keys = list(collections.OrderedDict.__iter__(value))
    return [*keys, *(dict.__getitem__(value, key) for key in keys)]


def _fill_ordered(value: Any, items: list[Any]) -> None:
    collections.OrderedDict.clear(value)
    for key, item in _entries(items):
        collections.OrderedDict.__setitem__(value, key, item)


def _collection(base: Any, add: str, *settings: str) -> Container:
    def fill(value: Any, items: list[Any]) -> None:
        base.clear(value)
        getattr(base, add)(value, items)

    def new(kind: type, *given: Any) -> Any:
        value = base.__new__(kind)
        base.__init__(value, (), *given)
        return value

    fields = [getattr(base, name).__get__ for name in settings]
    return Container(
        lambda value: list(base.__iter__(value)), fill, new, lambda value: [get(value) for get in fields]
    )


def _new_defaultdict(kind: Any, factory: Any) -> Any:
    value = collections.defaultdict.__new__(kind)
    collections.defaultdict.__init__(value, factory)
    return value


def _fill_array(array: Any, items: list[Any]) -> None:
    array[...] = import_module("numpy").frombuffer(a2b_base64(items[0]), array.dtype).reshape(array.shape)


def _new_array(kind: type, element: str, shape: tuple[int, ...]) -> Any:
    array = import_module("numpy").zeros(shape, str(element))
    if not is_plain_array(array):
        raise ValueError("an array of objects cannot be copied")
    return array


def is_plain_array(array: Any) -> bool:
    return bool(array.dtype.kind in "biufcUSmM")


# A subclass comes before its base.
CONTAINER_BASES: dict[type, Container] = {
    list: _collection(list, "extend"),
    set: _collection(set, "update"),
    bytearray: _collection(bytearray, "extend"),
    collections.deque: _collection(collections.deque, "extend", "maxlen"),
    collections.OrderedDict: Container(_ordered_items, _fill_ordered, collections.OrderedDict.__new__),
    collections.defaultdict: Container(
        _dict_items, _fill_dict, _new_defaultdict, lambda value: [value.default_factory]
    ),
    collections.Counter: Container(_dict_items, _fill_dict, dict.__new__),
    dict: Container(_dict_items, _fill_dict, dict.__new__),
}
ARRAY = "numpy:ndarray"
CONTAINERS = {f"{kind.__module__}:{kind.__name__}": each for kind, each in CONTAINER_BASES.items()} | {
    ARRAY: Container(
        lambda array: [_text(array.tobytes())],
        _fill_array,
        _new_array,
        lambda array: [array.dtype.str, array.shape],
        list.__eq__,
    )
}


def copied_base(kind: type) -> Fixed | Container | None:
    """How to copy the built-in value inside an instance of a class that extends one."""
    for base in kind.__mro__:
        if found := FIXED_BASES.get(base) or CONTAINER_BASES.get(base):
            return found
    return None
