"""Run the work's code only in the work's process, by whatever road a test sets out to run it."""

import ast
import dis
import importlib
import os
import re
import runpy
import subprocess
import sys
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from types import FrameType, GenericAlias, ModuleType
from typing import Any, NoReturn

from . import names
from .bridge import Bridge
from .files import Files
from .mirrors import MirrorModule, is_mirrored
from .plan import Plan, in_project

_STARTS = frozenset(("os.fork", "os.forkpty", "os.exec", "os.posix_spawn", "os.spawn", "subprocess.Popen"))
# The instruction of `from module import *`, before and from Python 3.12.
_STAR = {dis.opmap.get(name) for name in ("IMPORT_STAR", "CALL_INTRINSIC_1")}
_INERT = (
    *(ast.Expression, ast.Constant, ast.List, ast.Tuple, ast.Set, ast.Dict, ast.Call, ast.keyword, ast.Name),
    *(ast.Attribute, ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop, ast.Load),
)
_CONSTRUCTORS = frozenset(("set", "frozenset", "list", "tuple", "dict", "float", "complex", "range"))


class Refused(BaseException):
    """A test wants something that cannot be done with the work kept apart."""


class Imports:
    """Takes over the suite's imports of the work, and its ways of starting it as a program."""

    def __init__(self, bridge: Bridge, plan: Plan, files: Files, doubt: Callable[[str], None]) -> None:
        self._bridge, self._plan, self._files, self._doubt = bridge, plan, files, doubt
        self._loaded: set[str] = set()
        self._suite_text = ""
        self._take_over_loading()
        self._take_over_programs()

    def refuse(self, reason: str) -> NoReturn:
        self._doubt(reason)
        raise Refused(reason)

    def _is_remote(self, file: str) -> bool:
        """Any file in the scratch folder is the work's, unless it is known to be the instructor's."""
        path, plan = "" if file.startswith("<") else self._files.relative(file), self._plan
        is_moved = plan.moves_shared_modules and path in plan.shared
        return bool(path) and (is_moved or not plan.is_instructors(path))

    def _take_over_loading(self) -> None:
        execute = SourceFileLoader.exec_module

        def exec_module(loader: SourceFileLoader, module: ModuleType) -> None:
            if type(module) is MirrorModule:
                self._bridge.ask("reload", module, loader.path)
            elif self._is_remote(loader.path):
                self._bridge.table.adopt(module, self._load(module, loader.path))
            else:
                execute(loader, module)
                if self._files.relative(loader.path) in self._plan.shared:
                    self._share_classes(module, loader.path)

        SourceFileLoader.exec_module = exec_module  # type: ignore[method-assign,assignment]

    def _load(self, module: ModuleType, file: str) -> Any:
        name = module.__name__
        is_registered = sys.modules.get(name) is module
        is_first = name not in self._loaded
        if is_registered:
            self._loaded.add(name)
        mirror = self._bridge.ask("load", name, os.path.abspath(file), is_registered, is_first)  # noqa: PTH100
        if type(mirror) is not MirrorModule:
            self.refuse("a file of the work was loaded as something other than a module")
        return mirror

    def _share_classes(self, module: ModuleType, file: str) -> None:
        """A given module's functions run here, where they can be trusted. Its objects live with the work."""
        if classes := names.classes_of(module):
            mirror = self._load(module, file)
            vars(module).update({name: self._bridge.ask("get", mirror, name) for name in classes})

    def attribute(self, module: ModuleType, name: str, caller: FrameType) -> Any:
        if name == "__all__" and caller.f_code.co_code[caller.f_lasti] in _STAR:
            return self._import_star(module, caller)
        for folder in ModuleType.__getattribute__(module, "__dict__").get("__path__", ()):
            path = self._files.relative(f"{folder}/{name}.py")
            if self._plan.is_instructors(path) and not self._is_remote(f"{folder}/{name}.py"):
                inner = importlib.import_module(f"{module.__name__}.{name}")
                return vars(inner).get(name, inner)
        return self._bridge.ask("get", module, name)

    def _import_star(self, module: ModuleType, caller: FrameType) -> list[str]:
        """Only names that the solution has, or the work could put its own `sorted` or `pytest` among them."""
        public = {str(name): str(origin) for name, origin in self._bridge.ask("public", module)}
        if self._plan.is_learning:
            self._plan.stars[module.__name__] = public
        allowed = self._plan.stars.get(module.__name__, {})
        ours = {name: names.find(origin, load=True) for name, origin in allowed.items() if origin}
        caller.f_globals.update(ours)
        return [name for name in public if name in allowed and name not in ours]

    def _take_over_programs(self) -> None:
        ask, run_path, run_module = self._bridge.ask, runpy.run_path, runpy.run_module

        def path_there(path_name: Any, init_globals: Any = None, run_name: Any = None) -> Any:
            if self._is_remote(os.fspath(path_name)):
                return ask("run", "run_path", os.fspath(path_name), init_globals, run_name)
            return run_path(path_name, init_globals, run_name)

        def module_there(
            mod_name: str, init_globals: Any = None, run_name: Any = None, alter_sys: bool = False
        ) -> Any:
            arguments = mod_name, init_globals, run_name, alter_sys
            return (
                ask("run", "run_module", *arguments) if self._names_code(mod_name) else run_module(*arguments)
            )

        def started(kind: type, *args: Any, **keys: Any) -> Any:
            self._require_the_works(args[0] if args else keys.get("args"))
            return ask("popen", args, tuple(keys.items()))

        def system(command: str) -> Any:
            self._require_the_works(command)
            return ask("system", command)

        members = {"__new__": started, "__class_getitem__": classmethod(GenericAlias)}
        vars(subprocess)["Popen"] = type("Popen", (), members)
        vars(runpy).update(run_path=path_there, run_module=module_there)
        vars(os)["system"] = system

    def _names_code(self, text: str) -> bool:
        """Whether it names a module that the work's side has."""
        paths = (
            path for path in self._files.original if path.endswith(".py") and path not in self._plan.suite
        )
        known = {step for path in in_project(paths) for step in path.removesuffix(".py").split("/")}
        return not known.isdisjoint(re.findall(r"[\w-]+", text))

    def _require_the_works(self, command: Any) -> None:
        """The work's side could answer for any other program too, such as `diff`."""
        text = " ".join(map(str, command)) if isinstance(command, list | tuple) else str(command)
        if "python" not in text or not self._names_code(text):
            self.refuse("the test starts a program other than the work")

    def notice(self, event: str, args: tuple[Any, ...]) -> None:
        """An audit hook, called by one that the interpreter calls."""
        if event == "exec":
            file = getattr(args[0], "co_filename", "<")
            if self._is_remote(file) and os.path.exists(file):  # noqa: PTH110
                self.refuse("the test runs the work's source itself")
        elif event in _STARTS:
            self.refuse("the test starts a process of its own")
        elif event in ("compile", "pickle.find_class"):
            caller = sys._getframe(2)
            is_doctest = caller.f_globals.get("__name__") == "doctest"
            is_suite = is_doctest or self._plan.is_instructors(
                self._files.relative(caller.f_code.co_filename)
            )
            if is_suite and not (event == "compile" and self._is_safe(args[0], caller, by_line=is_doctest)):
                self.refuse("the test runs code or a pickle that the work may have written")

    def _is_safe(self, source: Any, caller: FrameType, *, by_line: bool) -> bool:
        """Whether text for `eval` is the suite's own, or only builds values, as a `repr` does."""
        text = source.decode(errors="replace") if isinstance(source, bytes) else source
        if not isinstance(text, str):
            return False
        if not self._suite_text:
            ours = (path for path in self._files.original if path in self._plan.suite | self._plan.private)
            self._suite_text = "\n".join(self._files.read(path).decode(errors="replace") for path in ours)
        if all(piece.strip() in self._suite_text for piece in (text.splitlines() if by_line else [text])):
            return True
        try:
            nodes = list(ast.walk(ast.parse(text.strip(), mode="eval")))
        except SyntaxError:
            return False
        scope = caller.f_globals | dict(caller.f_locals)
        return all(isinstance(node, _INERT) and _is_inert(node, scope) for node in nodes)


def _is_inert(node: ast.AST, scope: dict[str, Any]) -> bool:
    if isinstance(node, ast.Name):
        return is_mirrored(scope[node.id]) if node.id in scope else node.id in _CONSTRUCTORS
    if isinstance(node, ast.Attribute):
        return isinstance(node.value, ast.Name) and node.value.id in scope and not node.attr.startswith("_")
    return True
