"""Lay out a whole project's classes and resources as its own build would, where its code cannot change them.

A class that the work could add to the class path as it ran would escape `reach`. So the folders lie outside
the scratch folder, and appear in it only as links. Beside them lies the driver's plan, in JSON:

- `classes`, `work` and `entries`: all the classes, those that are marked, and those to run.
- `frameworks`: the driver's classes that run them. `tags`, `excluded_tags`: which of their tests.
- `links`: the folders of classes, by their paths in the working folder.
- `properties`, `stack`: system properties, and the size of the tests' stack in bytes, or 0 for the JVM's.
- `plain`: whether the framework is left as it is. `probing`: null, or what `equality` adds.
"""

import base64
import os
import re
import shlex
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from mutagrade.errors import MachineError
from mutagrade.languages.java.classfile import INVOKE_STATIC, ClassFile, Patch, Symbol
from mutagrade.languages.java.toolchain import Jdk
from mutagrade.languages.runtime import Build
from mutagrade.sandbox.process import as_json

HOOKS = "mutagrade/driver/Hooks"
# The resources by which a framework is told to load more code.
SETTINGS = re.compile(
    r"META-INF/.*|mockito-extensions/.*|junit-platform\.properties|jqwik\.properties|.*\.class"
)

_HOOKED = {
    ("java/lang/System", "exit"): "exit",
    ("java/lang/Runtime", "exit"): "exit",
    ("java/lang/Runtime", "halt"): "exit",
    ("java/lang/Process", "destroy"): "destroy",
    ("java/lang/Process", "destroyForcibly"): "destroyForcibly",
}
# Where each build tool puts the tests' classes and resources, and then the others'.
_MAVEN = ("target/test-classes", "target/test-classes", "target/classes", "target/classes")
_GRADLE = (
    "build/classes/java/test",
    "build/resources/test",
    "build/classes/java/main",
    "build/resources/main",
)
# By itself a JVM claims a share of the machine's memory, which the sandbox refuses. The variables that could
# say otherwise make it print a notice. Its class path is extended, as tests may name an IDE's folder.
_TOOL = """#!/bin/sh
for word do
    shift
    case $last in -cp|-classpath|--class-path) word=$word:$CLASSPATH ;; esac
    set -- "$@" "$word"
    last=$word
done
exec {command} "$@"
"""


class Layout:
    """A folder that only the processes of one slot may read. It holds one build at a time."""

    def __init__(self, scratch: Path) -> None:
        try:
            self.folder = Path(tempfile.mkdtemp(prefix="mutagrade-classes-")).resolve()
        except OSError as error:
            raise MachineError(f"No temporary folder can be made: {error}") from None
        self.scratch = scratch
        if (owner := scratch.stat()).st_uid != self.folder.stat().st_uid:
            # The slot's processes run as a user of their own.
            os.chown(self.folder, -1, owner.st_gid)
            self.folder.chmod(0o750)
        self.plan = self.folder / "plan.json"
        self.class_path: dict[str, Path] = {}
        self._build: Build | None = None

    def fill(self, build: Build, hooks: bytes | None) -> None:
        """Write the classes and resources. With `hooks`, the driver's class of that name, they call it."""
        if build is self._build:
            return
        is_gradle = "pom.xml" not in build.data and {"build.gradle", "build.gradle.kts"} & set(build.data)
        folders = _GRADLE if is_gradle else _MAVEN
        self._build = None
        try:
            for old in self.class_path.values():
                shutil.rmtree(old, ignore_errors=True)
            self.class_path = {name: self.folder / name for name in folders}
            for folder in self.class_path.values():
                self._make(folder)
            self._write_classes(build, hooks, tests=self.folder / folders[0], others=self.folder / folders[2])
            self._write_resources(build, tests=self.folder / folders[1], others=self.folder / folders[3])
        except OSError as error:
            raise MachineError(f"Cannot put the classes in {self.folder}: {error.strerror}") from None
        self._build = build

    def write_plan(self, plan: Mapping[str, Any]) -> None:
        links = {name: str(folder) for name, folder in self.class_path.items()}
        self._write(self.plan, as_json({**plan, "links": links}).encode())

    def java_home(self, jdk: Jdk, flags: list[str]) -> Path:
        """A stand-in for the JDK's home, whose `java` and `javac` start within the sandbox's limits."""
        home = self.folder / "jdk"
        if os.name != "posix":
            return jdk.home
        if not home.exists():
            self._make(home / "bin")
            for entry in (*jdk.home.iterdir(), *(jdk.home / "bin").iterdir()):
                if entry.name not in ("bin", "java", "javac"):
                    (home / entry.relative_to(jdk.home)).symlink_to(entry)
        for tool, prefix in (("java", ""), ("javac", "-J")):
            command = shlex.join([jdk.tool(tool), *(prefix + flag for flag in flags)])
            self._write(home / "bin" / tool, _TOOL.format(command=command).encode(), mode=0o755)
        # Some machines run nothing from their temporary folder.
        return home if os.access(home / "bin/java", os.X_OK) else jdk.home

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _write_classes(self, build: Build, hooks: bytes | None, *, tests: Path, others: Path) -> None:
        suite = {build.origins[entry] for entry in build.entries}
        for name, code in build.code.items():
            folder = tests if build.origins.get(name) in suite else others
            compiled = base64.b64decode(code)
            hooked = _with_hooks(compiled) if hooks else compiled
            if hooks and hooked != compiled:
                self._write(folder / f"{HOOKS}.class", hooks)
            self._write(folder / f"{name.replace('.', '/')}.class", hooked)

    def _write_resources(self, build: Build, *, tests: Path, others: Path) -> None:
        compiled = {f"{name.replace('.', '/')}.class" for name in build.code}
        for name, path in resources(build):
            if name in compiled:
                continue
            file = (tests if "test" in path.removesuffix(name).split("/") else others) / name
            try:
                self._make(file.parent)
                if os.name == "posix" and not SETTINGS.fullmatch(name):
                    # Tests may write to a resource, as they could in their own build.
                    file.symlink_to(self.scratch / path)
                else:
                    self._write(file, build.data[path])
            except (FileExistsError, NotADirectoryError, IsADirectoryError):
                # A package or an earlier root has a folder where this has a file, or the reverse.
                continue

    def _write(self, file: Path, content: bytes, mode: int = 0o644) -> None:
        self._make(file.parent)
        file.write_bytes(content)
        file.chmod(mode)

    def _make(self, folder: Path) -> None:
        """Make a folder that another user can read, whatever the umask."""
        if not folder.is_dir():
            self._make(folder.parent)
            folder.mkdir()
            folder.chmod(0o755)


def resources(build: Build) -> Iterator[tuple[str, str]]:
    """Each resource's name, and its path in the project. Of two with one name, the earlier root wins."""
    seen = set()
    for root in build.roots:
        prefix = f"{root}/" if root else ""
        for path in build.data:
            name = path.removeprefix(prefix)
            if path.startswith(prefix) and name not in seen and not name.endswith(".java"):
                seen.add(name)
                yield name, path


def _with_hooks(compiled: bytes) -> bytes:
    """The class with its calls of exit and destroy sent to the driver."""
    if not any(name.encode() in compiled for _, name in _HOOKED):
        return compiled
    file = ClassFile(compiled)
    patch = Patch(file)
    for use in (use for method in file.methods for use in file.uses(method)):
        if (hook := _HOOKED.get((use.symbol.owner, use.symbol.name))) and patch.has_room:
            receiver = "" if use.opcode == INVOKE_STATIC else f"L{use.symbol.owner};"
            patch.redirect(use, Symbol(HOOKS, hook, f"({receiver}{use.symbol.descriptor[1:]}"))
    return patch.apply()
