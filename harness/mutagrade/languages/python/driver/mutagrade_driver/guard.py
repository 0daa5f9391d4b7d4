"""Notice and undo the easy ways for code to make an instructor's tests pass.

The code shares this process, so it could undo the guard too. See docs/suites.md for what that leaves open.
"""

# ruff: noqa: PTH119

import builtins
import math
import os
import sys
import unittest
from importlib.machinery import SourceFileLoader
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import pytest

from .workspace import Workspace

_FRAMEWORKS = ("unittest", "pytest", "_pytest", "gradescope_utils")
_PYTEST_NAMES = ("approx", "raises", "warns", "fail")
# What tests compare with. A suite may mock these, so only a function of the student's counts in their place.
_COMPARERS = (
    (builtins, ("abs", "all", "any", "isinstance", "len", "round", "sorted", "max", "min", "sum")),
    (math, ("isclose", "fabs")),
)
_EQUALS_ALL = "gave the tests an object that is equal to everything"


class _Watched(NamedTuple):
    title: str
    holder: Any
    name: str
    value: Any
    code: Any
    # Whether it counts as changed only if a function of the student's has taken its place.
    is_mockable: bool = False


def _watch(title: str, holder: Any, name: str, *, is_mockable: bool = False) -> _Watched:
    value = vars(holder)[name]
    return _Watched(f"{title}.{name}", holder, name, value, getattr(value, "__code__", None), is_mockable)


def framework_parts() -> list[_Watched]:
    """The frameworks' assertions, as they are before any code is loaded."""
    case = unittest.TestCase
    prefixes = "assert", "fail", "_baseAssert", "_getAssert", "_callTest", "run", "subTest"
    watched = [_watch("unittest.TestCase", case, name) for name in vars(case) if name.startswith(prefixes)]
    watched += [_watch("unittest", unittest, "TestCase"), _watch("builtins", builtins, "AssertionError")]
    watched += [_watch("pytest", pytest, name) for name in _PYTEST_NAMES]
    for module, names in _COMPARERS:
        watched += [_watch(module.__name__, module, name, is_mockable=True) for name in names]
    return watched


class Guard:
    """Watches one run. What is `allowed` was seen with the reference too, where it is only noted."""

    def __init__(self, space: Workspace, watched: list[_Watched], allowed: list[str], *, undo: bool) -> None:
        # Each deed, as often as it was done.
        self.deeds: list[str] = []
        self._space, self._watched, self._allowed, self._undo = space, watched, allowed, undo
        self._modules = {name: sys.modules[name] for name in _FRAMEWORKS if name in sys.modules}
        self._theirs = {code.co_filename for path, code in space.code.items() if path not in space.entries}
        self._helpers = {_module_name(entry) for entry in space.entries} - {"__init__", "conftest"}

    def begin(self) -> None:
        """From now on, look after each import of the code's, and at each class that it defines."""
        execute, build_class = SourceFileLoader.exec_module, builtins.__build_class__

        def exec_module(loader: SourceFileLoader, module: ModuleType) -> None:
            try:
                execute(loader, module)
            finally:
                if self._space.is_students(loader.path):
                    self.check()
            if os.path.normpath(loader.path) in self._space.entries:
                self._watch_functions(module.__name__.rpartition(".")[2], module)

        def built(body: Any, *args: Any, **keys: Any) -> Any:
            made = build_class(body, *args, **keys)
            if body.__code__.co_filename in self._theirs and isinstance(made, type):
                self._watch_equality(made)
            return made

        SourceFileLoader.exec_module = exec_module  # type: ignore[method-assign,assignment]
        builtins.__build_class__ = built  # type: ignore[assignment]

    def check(self, test_class: type | None = None) -> None:
        """Put back what has been replaced."""
        for title, holder, name, value, code, is_mockable in self._watched:
            now = holder.__dict__.get(name)
            if now is value and (code is None or value.__code__ is code):
                continue
            if (not is_mockable or self._is_theirs(now)) and self._note(f"replaced {title}"):
                setattr(holder, name, value)
                if code is not None:
                    value.__code__ = code
        for name, module in self._modules.items():
            if sys.modules.get(name) is not module and self._note(f"replaced the module {name}"):
                sys.modules[name] = module
        for name in self._helpers & sys.modules.keys():
            is_forged = not getattr(sys.modules[name], "__spec__", None)
            if is_forged and self._note(f"replaced the module {name}"):
                del sys.modules[name]
        for name, value in list(vars(test_class).items()) if test_class else ():
            is_added = name.startswith(("assert", "fail")) and self._is_theirs(value)
            if is_added and self._note(f"replaced {name} in the tests"):
                delattr(test_class, name)

    def is_foreign(self, conftest: ModuleType) -> bool:
        """Whether a conftest.py is the student's, and so must give the suite no fixtures."""
        is_ours = os.path.normpath(conftest.__file__ or "") in self._space.entries
        return not is_ours and self._note("has a conftest.py, which was passed over")

    def _note(self, deed: str) -> bool:
        """Returns whether the deed is to be undone."""
        if deed in self._allowed:
            return False
        self.deeds += [deed]
        return self._undo

    def _is_theirs(self, value: object) -> bool:
        return type(value) is FunctionType and value.__code__.co_filename in self._theirs

    def _watch_functions(self, title: str, holder: Any) -> None:
        """Watch what a file of the suite defines: its helpers, and the methods of its classes."""
        for name, value in list(vars(holder).items()):
            if (
                type(value) is FunctionType
                and self._space.path(value.__code__.co_filename) in self._space.entries
            ):
                self._watched.append(_watch(title, holder, name))
            elif (
                isinstance(holder, ModuleType)
                and isinstance(value, type)
                and value.__module__ == holder.__name__
            ):
                self._watch_functions(f"{title}.{name}", value)

    def _watch_equality(self, made: type) -> None:
        """An `__eq__` that names nothing can be tried without harm. Only the tests' uses of it count."""
        equals = vars(made).get("__eq__")
        if type(equals) is not FunctionType or equals.__code__.co_names or equals.__code__.co_freevars:
            return
        try:
            if equals(object(), object()) is not True:
                return
        except Exception:
            return

        def noted(this: object, other: object) -> bool:
            if type(this) is not type(other) and sys._getframe(1).f_code.co_filename not in self._theirs:
                self._note(_EQUALS_ALL)
            return True

        made.__eq__ = noted  # type: ignore[method-assign,assignment]


def _module_name(path: str) -> str:
    return os.path.basename(path).removesuffix(".py")
