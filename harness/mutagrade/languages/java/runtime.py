"""Build and run Java: one warm compiler, and a JVM for each part of each submission."""

import os
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from mutagrade.course.model import Assignment, Limits
from mutagrade.errors import MachineError, Stopped
from mutagrade.languages.java import libraries
from mutagrade.languages.java.source_scan import Outline
from mutagrade.languages.java.toolchain import Jdk, driver_jar, find_jdk
from mutagrade.languages.project import Project
from mutagrade.languages.runtime import Build, trusted_build
from mutagrade.results import Diagnostic, Verdict
from mutagrade.sandbox.child import Recipe
from mutagrade.sandbox.process import Process, as_json
from mutagrade.sandbox.slot import Slot

_COMPILER = Limits(seconds=20, memory_mb=384)
# What a JVM needs beside its heap: classes, compiled code and the stacks of its threads.
_OVERHEAD_MB = 640
_FLAGS = (
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:-UsePerfData",
    # Moving the JDK's shared classes to a random address would copy them all, at every start.
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:ArchiveRelocationMode=0",
    "-XX:-UseContainerSupport",
    # Code must see the same machine wherever it is marked, even in a worker that keeps to one core.
    "-XX:ActiveProcessorCount=2",
    "-XX:+DisableAttachMechanism",
    "-XX:-OmitStackTraceInFastThrow",
    "-XX:MaxMetaspaceSize=192m",
    "-Xlog:disable",
    "-Xms16m",
    "-ea",
    # JDK 17 would generate a class for each much-used method, anew in every class loader.
    "-Dsun.reflect.inflationThreshold=2147483647",
    "-Dfile.encoding=UTF-8",
    "-Duser.language=en",
    "-Duser.country=US",
    "-Djava.awt.headless=true",
)
_LOMBOK_FLAGS = tuple(
    f"--add-opens=jdk.compiler/com.sun.tools.javac.{name}=ALL-UNNAMED"
    for name in ("code", "comp", "file", "jvm", "main", "model", "parser", "processing", "tree", "util")
)


class JavaRuntime:
    def __init__(self, level: str) -> None:
        self._level = level
        self._jdk: Jdk = find_jdk()
        self._slots: dict[str, Slot] = {}
        self._compiler: Process | None = None
        self._copies: Path | None = None

    def build(
        self, project: Project, assignment: Assignment, *, suite: bool = False, against: Build | None = None
    ) -> Build:
        dialect = assignment.languages["java"]
        self._jdk.require(dialect.release)
        used = libraries.used(Outline(text).code for text in project.sources.values())
        if forbidden := [libraries.LIBRARIES[name].title for name in used if name not in dialect.libraries]:
            raise Stopped(Verdict.BUILD_ERROR, f"This assignment does not allow {' or '.join(forbidden)}.")
        # A suite with nothing to compile against holds the code that it tests, which must then be watched.
        watch = [path for path in project.sources if path not in project.entries and suite and not against]
        request = {
            "sources": dict(project.sources),
            "classes": against.code if against else {},
            "watch": list(project.sources) if project.traced else watch,
            "traced": project.traced,
        }
        try:
            reply = self._compile(request, used, dialect.release)
            if reply["faults"]:
                faults = tuple(
                    Diagnostic(file=project.origins.get(path, path), line=line, message=message)
                    for path, line, message in reply["faults"]
                )
                raise Stopped(
                    Verdict.BUILD_ERROR, f"Your code does not compile as Java {dialect.release}.", faults
                )
        except Stopped:
            for name in used:
                self.try_library(name)
            raise
        entries = [
            name for path in project.entries for name, origin in reply["declares"].items() if origin == path
        ]
        return Build(
            language="java",
            code=reply["code"],
            entries=tuple(entries),
            roots=project.roots,
            data=project.data,
            libraries=tuple(name for name in used if name != "lombok"),
            suite=suite,
        )

    def try_library(self, name: str) -> None:
        """Raise MachineError unless a sample that uses the library compiles."""
        library = libraries.LIBRARIES[name]
        request = {"sources": {"Sample.java": library.sample}, "classes": {}, "watch": []}
        with suppress(Stopped):
            if not self._compile(request, (name,), self._jdk.feature)["faults"]:
                return
        raise MachineError(
            f"{libraries.jars(name)[0]} does not work with Java {self._jdk.feature}. Put a newer "
            f"{library.title} in a folder and name it in MUTAGRADE_JARS, or set JAVA_HOME to an older JDK."
        )

    def adapter(self, assignment: Assignment) -> Mapping[str, str]:
        sources = assignment.tree("adapter/java")
        return (
            trusted_build(self, Project(language="java", sources=sources), assignment).code if sources else {}
        )

    def identity(self) -> str:
        return driver_jar(self._jdk).name

    def start(self, build: Build, limits: Limits, *, role: str) -> Process:
        jars = [driver_jar(self._jdk, name) for name in build.libraries if build.suite and "junit" in name]
        jars += [jar for name in build.libraries for jar in libraries.jars(name)]
        return self._launch(role, ("mutagrade.driver.Driver",), jars, limits)

    def warm_up(self, assignment: Assignment, roles: Sequence[str]) -> None:
        for role in roles:
            self._slot(role)

    def close(self) -> None:
        for slot in self._slots.values():
            slot.close()
        if self._copies:
            shutil.rmtree(self._copies)

    def _compile(self, request: dict[str, Any], used: Sequence[str], release: int) -> dict[str, Any]:
        jars = [jar for name in used for jar in libraries.jars(name)]
        jars += [driver_jar(self._jdk)] if request["watch"] else []
        options = ["-g:lines,source", "-XDstringConcat=inline", "-implicit:none", "-Xlint:none"]
        # javac opens its table of older releases anew for each task, so it is asked only when it must be.
        options += ["--release", str(release)] if release != self._jdk.feature else []
        if "lombok" in used:
            # An annotation processor acts on the student's code, so it gets a compiler of its own.
            compiler = self._launch("lombok", (*_LOMBOK_FLAGS, "mutagrade.driver.Compiler"), jars, _COMPILER)
            options += ["-processor", "lombok.launch.AnnotationProcessorHider$AnnotationProcessor"]
        else:
            if self._compiler is None or not self._compiler.alive:
                arguments = ("-Xss16m", "-Xms128m", "mutagrade.driver.Compiler")
                self._compiler = self._launch("compiler", arguments, [], _COMPILER)
            compiler = self._compiler
            options.append("-proc:none")
        request = request | {"options": options, "jars": [self._readable(jar) for jar in jars]}
        try:
            return compiler.ask(as_json(request), seconds=_COMPILER.seconds)
        except Stopped as stop:
            verdict = Verdict.TIMEOUT if stop.verdict is Verdict.TIMEOUT else Verdict.BUILD_ERROR
            raise Stopped(verdict, "Your code stalled the compiler. Look for a huge expression.") from None
        finally:
            if compiler is not self._compiler:
                compiler.end()

    def _slot(self, role: str) -> Slot:
        if role not in self._slots:
            self._slots[role] = Slot(self._level)
        return self._slots[role]

    def _launch(self, role: str, arguments: Sequence[str], jars: Sequence[Path], limits: Limits) -> Process:
        slot = self._slot(role)
        path = [self._readable(jar) for jar in (driver_jar(self._jdk), *jars)]
        # The warm compiler may later be asked to compile against any library.
        later = (
            [jar for name in libraries.LIBRARIES for jar in libraries.find(name)]
            if role == "compiler"
            else []
        )
        command = [self._jdk.tool("java"), *_FLAGS, f"-Xmx{limits.memory_mb}m", "-cp", os.pathsep.join(path)]
        command += [f"-Djava.io.tmpdir={slot.folder}", f"-Duser.home={slot.folder}", *arguments]
        recipe = Recipe(
            command=tuple(command),
            environment=slot.environment,
            read=(*path, *map(str, later), *self._linked_files),
            run=(str(self._jdk.home),),
            memory_mb=limits.memory_mb + _OVERHEAD_MB,
            disk_mb=limits.disk_mb,
            processes=limits.processes,
        )
        return slot.start(recipe)

    @cached_property
    def _linked_files(self) -> list[str]:
        return self._jdk.linked_files()

    def _readable(self, jar: Path) -> str:
        """Another user cannot read our cache or ~/.m2, and so gets a copy."""
        if self._level != "user":
            return str(jar)
        if self._copies is None:
            self._copies = Path(tempfile.mkdtemp(prefix="mutagrade-jars-"))
            self._copies.chmod(0o755)
        copy = self._copies / jar.name
        if not copy.exists():
            shutil.copyfile(jar, copy)
            copy.chmod(0o644)
        return str(copy)


create = JavaRuntime
