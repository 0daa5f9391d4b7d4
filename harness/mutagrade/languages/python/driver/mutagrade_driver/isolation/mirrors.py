"""Stand-ins for the classes, objects and modules that live in the other process.

A class is mirrored by a real class with the same bases, so `isinstance`, `except` and `type(x) is C` are
decided here, and an object has only the operators that its original has.
"""

import collections.abc
import numbers
from types import ModuleType
from typing import Any, ClassVar, Protocol

from . import names

_ARITHMETIC = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and xor or"
_OTHERS = """eq ne lt le gt ge hash bool repr str bytes format fspath dir sizeof call len length_hint iter
next reversed contains getitem setitem delitem missing neg pos abs invert int float complex index round trunc
floor ceil enter exit await aiter anext aenter aexit get set delete set_name"""
OPERATORS = frozenset(
    [f"__{side}{name}__" for name in _ARITHMETIC.split() for side in ("", "r", "i")]
    + [f"__{name}__" for name in _OTHERS.split()]
)
# What a class gains by inheritance or registration, and not by the methods that it has.
_ABSTRACT: dict[str, Any] = {
    **{
        name: getattr(collections.abc, name)
        for base in ("Mapping", "Sequence", "Set")
        for name in (base, f"Mutable{base}")
    },
    **{name: getattr(numbers, name) for name in numbers.__all__},
}
_OF_EXCEPTIONS = frozenset(
    ("__traceback__", "__context__", "__cause__", "__suppress_context__", "__notes__", "with_traceback")
)
_OF_CLASSES = frozenset(
    (
        "__name__",
        "__qualname__",
        "__module__",
        "__class__",
        "__mro__",
        "__bases__",
        "__base__",
        "__subclasses__",
    )
)
_OF_MODULES = frozenset(
    ("__name__", "__spec__", "__loader__", "__path__", "__package__", "__file__", "__cached__", "__class__")
)


class Link(Protocol):
    """What a stand-in needs from the bridge."""

    def ask(self, operation: str, *values: Any) -> Any: ...

    def call(self, target: Any, args: tuple[Any, ...], keys: dict[str, Any]) -> Any: ...

    def operate(self, owner: type, name: str, target: Any, args: tuple[Any, ...]) -> Any: ...

    def module_attribute(self, module: ModuleType, name: str) -> Any: ...


def is_dunder(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


class MirrorClass(type):
    """The class of every mirrored class. A process has one bridge, which sets `link`."""

    link: ClassVar[Link]

    def __new__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any]) -> Any:
        """A class that extends a mirrored one is made beside its base, and is mirrored in turn."""
        members = dict(namespace)
        cell = members.pop("__classcell__", None)
        made = MirrorClass.link.ask("extend", name, bases, tuple(members.items()))
        if cell is not None:
            cell.cell_contents = made
        return made

    def __call__(cls, /, *args: Any, **keys: Any) -> Any:
        return MirrorClass.link.call(cls, args, keys)

    def __getattribute__(cls, name: str) -> Any:
        if name in _OF_CLASSES:
            return type.__getattribute__(cls, name)
        return MirrorClass.link.ask("get", cls, name)

    def __setattr__(cls, name: str, value: Any) -> None:
        MirrorClass.link.ask("set", cls, name, value)

    def __delattr__(cls, name: str) -> None:
        MirrorClass.link.ask("delete", cls, name)

    def __dir__(cls) -> Any:
        return MirrorClass.link.ask("enumerate", cls, "__dir__")

    def __bool__(cls) -> bool:
        return True

    def __len__(cls) -> Any:
        return MirrorClass.link.ask("enumerate", cls, "__len__")

    def __iter__(cls) -> Any:
        return MirrorClass.link.ask("enumerate", cls, "__iter__")

    def __getitem__(cls, key: Any) -> Any:
        return MirrorClass.link.ask("enumerate", cls, "__getitem__", key)


def is_mirrored(value: Any) -> bool:
    return type(type(value)) is MirrorClass or type(value) in (MirrorClass, MirrorModule)


def outline(kind: type) -> list[Any]:
    """What `mirror_class` needs, but for the bases."""
    members = type.__getattribute__(kind, "__dict__")
    known = [name for name in members if isinstance(name, str) and _is_mirrored_name(name)]
    absent = [name for name in known if name in OPERATORS and members[name] is None]
    abstract = [name for name, base in _ABSTRACT.items() if issubclass(kind, base)]
    return [str(kind.__module__), kind.__name__, kind.__qualname__, known, absent, abstract]


def _is_mirrored_name(name: str) -> bool:
    return name in OPERATORS or name in ("__init__", "__post_init__") or not is_dunder(name)


def mirror_class(bases: tuple[type, ...], outlined: list[Any]) -> type:
    module, name, qualified, known, absent, abstract = outlined
    owner: list[type] = []
    members: dict[str, Any] = {
        member: _operator(owner, member) if member in OPERATORS else _Inherited(owner, member)
        for member in known
        if _is_mirrored_name(member)
    }
    members |= {member: None for member in absent if member in OPERATORS}
    members |= {"__module__": str(module), "__qualname__": qualified, "__getattribute__": _get}
    members |= {"__setattr__": _set, "__delattr__": _delete}
    owner.append(type.__new__(MirrorClass, name, bases, members))
    for base in abstract:
        _ABSTRACT[base].register(owner[0])
    return owner[0]


class _Inherited:
    """A member as `super()` finds it. Any other look-up is made by the original."""

    def __init__(self, owner: list[type], name: str) -> None:
        self._owner, self._name = owner, name

    def __get__(self, target: Any, kind: type | None = None) -> Any:
        return MirrorClass.link.ask("inherit", self._owner[0], self._name, target, kind)


def _operator(owner: list[type], name: str) -> Any:
    def call(self: Any, /, *args: Any, **keys: Any) -> Any:
        return MirrorClass.link.call(self, args, keys)

    def operate(self: Any, *args: Any) -> Any:
        return MirrorClass.link.operate(owner[0], name, self, args)

    def wait(self: Any) -> Any:
        return awaited(self).__await__()

    return {"__call__": call, "__await__": wait}.get(name, operate)


async def awaited(target: Any) -> Any:
    """A coroutine runs to its end in the process where it lives."""
    return MirrorClass.link.ask("await", target)


def _get(self: Any, name: str) -> Any:
    kind = type(self)
    if name == "__class__":
        # `isinstance` falls back on this, and so knows a generator or a file for what it is.
        twin = names.find(f"{kind.__module__}:{kind.__qualname__}", load=False)
        is_twin = type(twin) is not MirrorClass and isinstance(twin, type) and not issubclass(twin, type)
        return twin if is_twin and not names.is_framework(twin) else kind
    if name in _OF_EXCEPTIONS and issubclass(kind, BaseException):
        return BaseException.__getattribute__(self, name)
    if name == "__deepcopy__":
        return lambda memo: MirrorClass.link.ask("copy", self, True)
    if name == "__reduce_ex__":
        # Only `copy.copy` can use this answer.
        return lambda protocol: (MirrorClass.link.ask, ("copy", self, False))
    return MirrorClass.link.ask("get", self, name)


def _set(self: Any, name: str, value: Any) -> None:
    if name in _OF_EXCEPTIONS and issubclass(type(self), BaseException):
        BaseException.__setattr__(self, name, value)
    else:
        MirrorClass.link.ask("set", self, name, value)


def _delete(self: Any, name: str) -> None:
    MirrorClass.link.ask("delete", self, name)


class MirrorModule(ModuleType):
    """A module of the work. The import system's attributes stay here, and so do tests inside a package."""

    def __getattribute__(self, name: str) -> Any:
        own = ModuleType.__getattribute__(self, "__dict__")
        if name in _OF_MODULES or isinstance(own.get(name), ModuleType):
            return ModuleType.__getattribute__(self, name)
        return MirrorClass.link.module_attribute(self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        is_inside = type(value) is ModuleType and value.__name__ == f"{self.__name__}.{name}"
        if name in _OF_MODULES or is_inside:
            ModuleType.__setattr__(self, name, value)
        else:
            MirrorClass.link.ask("set", self, name, value)

    def __delattr__(self, name: str) -> None:
        MirrorClass.link.ask("delete", self, name)
