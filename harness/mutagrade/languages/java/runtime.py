"""Build and run Java: one warm compiler, and a JVM for each part of each submission."""

import base64
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from mutagrade.course.jars import Jar
from mutagrade.course.model import Assignment, Packed
from mutagrade.course.parts import Limits
from mutagrade.errors import CourseError, MachineError, Stopped
from mutagrade.languages.java import libraries
from mutagrade.languages.java.course_jars import CourseJars, course_jars, survey
from mutagrade.languages.java.fetching import blame_stand_ins
from mutagrade.languages.java.sharing import Archives
from mutagrade.languages.java.shelf import Shelf
from mutagrade.languages.java.tokens import only_code
from mutagrade.languages.java.toolchain import Jdk, driver_jar, find_jdk, release_of
from mutagrade.languages.java.warming import has_parameterized_tests, warming_sources
from mutagrade.languages.project import Project
from mutagrade.languages.proof import prove_framework
from mutagrade.languages.protocol import Compiled
from mutagrade.languages.runtime import Build, trusted_build
from mutagrade.languages.session import Session
from mutagrade.results import Verdict
from mutagrade.sandbox.child import Recipe
from mutagrade.sandbox.process import Process, as_json
from mutagrade.sandbox.slot import Slot
from mutagrade.storage import digest

_COMPILER = Limits(seconds=20, memory_mb=384)
_SAMPLE = Limits(seconds=30)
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
    # `%n` and `println` end a line in the same way on Windows.
    "-Dline.separator=\n",
    "-Duser.language=en",
    "-Duser.country=US",
    "-Djava.awt.headless=true",
)
# Most of a framework's methods run too few times in one JVM to repay compiling them.
_SUITE_FLAGS = (
    "-XX:Tier3InvocationThreshold=2000",
    "-XX:Tier3MinInvocationThreshold=1000",
    "-XX:Tier3CompileThreshold=15000",
)
_LOMBOK_FLAGS = tuple(
    f"--add-opens=jdk.compiler/com.sun.tools.javac.{name}=ALL-UNNAMED"
    for name in ("code", "comp", "file", "jvm", "main", "model", "parser", "processing", "tree", "util")
)


class JavaRuntime:
    cold_seconds = 3.0

    def __init__(self, level: str) -> None:
        self._level = level
        self._jdk: Jdk = find_jdk()
        self._slots: dict[str, Slot] = {}
        self._compiler: Process | None = None
        # Another user cannot read ~/.m2.
        self._shelf = Shelf(self._jdk, copy_all=level == "user")
        self._archives = Archives(self._shelf)
        self._proved: set[tuple[str, CourseJars]] = set()

    def build(
        self, project: Project, assignment: Assignment, *, suite: bool = False, against: Build | None = None
    ) -> Build:
        dialect = assignment.languages["java"]
        release = release_of(dialect)
        self._jdk.require(release)
        own = course_jars(dialect)
        has_hamcrest = bool(own.holder("org.hamcrest.Matcher"))
        used = libraries.used(map(only_code, project.sources.values()), has_hamcrest=has_hamcrest)
        allowed = (*dialect.libraries, *own.libraries)
        if forbidden := [libraries.LIBRARIES[name].title for name in used if name not in allowed]:
            raise Stopped(Verdict.BUILD_ERROR, f"This assignment does not allow {' or '.join(forbidden)}.")
        for name in used:
            if suite and libraries.LIBRARIES[name].is_framework:
                self._prove(name, own)
        watch = [path for path in project.sources if project.watched and path not in project.entries]
        request = {
            "sources": dict(project.sources),
            "classes": against.code if against else {},
            "watch": list(project.sources) if project.traced else watch,
            "traced": project.traced,
        }
        try:
            compiled = Compiled.parse(self._compile(request, used, own, release), project)
            if compiled.faults:
                listed = [name for name in used if name not in own.libraries]
                blame_stand_ins(listed, project.sources, compiled.faults)
                raise Stopped(
                    Verdict.BUILD_ERROR, f"Your code does not compile as Java {release}.", compiled.faults
                )
        except Stopped:
            for name in used:
                self._prove(name, own)
            raise
        entries = [
            name for path in project.entries for name, origin in compiled.declares.items() if origin == path
        ]
        return Build(
            language="java",
            code=compiled.code,
            entries=tuple(entries),
            roots=project.roots,
            data=project.data,
            libraries=tuple(name for name in used if name != "lombok"),
            jars=own.jars,
            suite=suite,
        )

    def pack(self, project: Project, assignment: Assignment, name: str) -> Packed:
        plain = _class_files(trusted_build(self, project, assignment, name))
        try:
            traced = _class_files(trusted_build(self, replace(project, traced=True), assignment, name))
        except CourseError:
            # Some sources do not build once they are instrumented. A missed bug then has only its hints.
            traced = {}
        return Packed(files=plain, traced=traced)

    def unpack(self, packed: Packed, assignment: Assignment, *, traced: bool) -> Build:
        if traced and not packed.traced:
            raise CourseError(f"{assignment.folder}: the kit has no traced java classes")
        code = {
            path.removesuffix(".class").replace("/", "."): base64.b64encode(data).decode()
            for path, data in (packed.traced if traced else packed.files).items()
        }
        return Build(language="java", code=code, jars=assignment.languages["java"].jars)

    def describe(self) -> str:
        return f"{self._jdk.version} in {self._jdk.home}"

    def try_library(self, name: str, jars: tuple[Jar, ...] = ()) -> str:
        own = survey(jars)
        self._prove(name, own)
        holder = own.holder(next(iter(libraries.LIBRARIES[name].classes)))
        return holder.path if holder else str(libraries.jars(name)[0])

    def _prove(self, name: str, own: CourseJars) -> None:
        """Raise MachineError unless a sample that uses the library compiles, and a framework's also runs."""
        if (name, own) in self._proved:
            return
        library = libraries.LIBRARIES[name]
        if library.is_framework:
            jars = () if name in own.libraries else libraries.jars(name)
            stamps = [f"{jar} {jar.stat().st_size} {jar.stat().st_mtime_ns}" for jar in jars]
            stamps += [jar.digest for jar in own.jars]
            driver = driver_jar(self._jdk, name, own)
            key = digest(self._level, str(self._jdk), self.identity(), driver, *stamps)
            advice = (
                f"Its jars are {', '.join(map(str, jars))}. Put those of one release, or "
                "junit-platform-console-standalone, in a folder and name it in MUTAGRADE_JARS."
                if jars
                else "It comes from java.jars or java.dependencies, which must hold all of one release."
            )
            try:
                prove_framework(self, library.title, key, lambda: self._build_sample(name, own), advice)
            finally:
                if slot := self._slots.pop("proof", None):
                    slot.close()
        else:
            self._build_sample(name, own)
        self._proved.add((name, own))

    def _build_sample(self, name: str, own: CourseJars) -> Build:
        library, is_own = libraries.LIBRARIES[name], name in own.libraries
        is_plain = name == "junit5" and not has_parameterized_tests(own)
        source = libraries.PLAIN_JUNIT5 if is_plain else library.sample
        request = {"sources": {"Sample.java": source}, "classes": {}, "watch": []}
        with suppress(Stopped):
            reply = self._compile(request, (name,), own, self._jdk.feature)
            if not reply["faults"]:
                sample = Build(language="java", code=reply["code"], entries=("Sample",), suite=True)
                return replace(sample, libraries=(name,), jars=own.jars)
        culprit = f"The course's {library.title}" if is_own else libraries.jars(name)[0]
        place = "java.jars or java.dependencies" if is_own else "a folder and name it in MUTAGRADE_JARS"
        raise MachineError(
            f"{culprit} does not work with Java {self._jdk.feature}. Put a newer {library.title} in {place}, "
            "or set JAVA_HOME to an older JDK."
        )

    def adapter(self, assignment: Assignment) -> Mapping[str, str]:
        sources = assignment.tree("adapter/java")
        return (
            trusted_build(self, Project(language="java", sources=sources), assignment).code if sources else {}
        )

    def identity(self) -> str:
        return digest(self._jdk.version, driver_jar(self._jdk))

    def start(self, build: Build, limits: Limits, *, role: str) -> Process:
        frameworks = [name for name in build.libraries if libraries.LIBRARIES[name].is_framework]
        own = survey(build.jars)
        jars = [self._shelf.framework(name, own) for name in frameworks if build.suite]
        jars += self._shelf.libraries(build.libraries, own)
        flags = list(_SUITE_FLAGS) if build.suite else []
        if role == "sample":
            flags.append("-XX:DumpLoadedClassList=classes")
        elif build.suite and frameworks and role != "proof":
            path = [self._shelf.driver(), *jars]
            slot = self._slot(role)
            if archive := self._archives.find(
                path, self._java(path, slot), partial(self._loaded_classes, build)
            ):
                # The cache has checked its seal, so the JVM need not read it all again.
                flags += [f"-XX:SharedArchiveFile={_argument(archive, slot)}", "-XX:-VerifySharedSpaces"]
        return self._launch(role, (*flags, "mutagrade.driver.Driver"), jars, build.with_room(limits))

    def _loaded_classes(self, like: Build) -> bytes:
        """The classes that our own tests load, on the class path of a build. None of its code is used."""
        own = survey(like.jars)
        sources = warming_sources(like.libraries, own)
        request = {"sources": sources, "classes": {}, "watch": []}
        code = self._compile(request, like.libraries, own, self._jdk.feature)["code"]
        entries = tuple(path.removesuffix(".java") for path in sources)
        sample = Build(
            language="java", code=code, entries=entries, libraries=like.libraries, jars=like.jars, suite=True
        )
        try:
            # The driver empties its folder, so the list is opened before the JVM writes to it.
            with (path := self._slot("sample").folder / "classes").open("w+b") as file:
                path.chmod(0o666)
                Session(lambda: self, sample, _SAMPLE, role="sample").run_suite()
                listed = file.read()
        finally:
            if slot := self._slots.pop("sample", None):
                slot.close()
        # The JVM may be in the middle of a line.
        return listed[: listed.rfind(b"\n") + 1]

    def warm_up(self, assignment: Assignment, roles: Sequence[str]) -> None:
        for role in roles:
            self._slot(role)

    def close(self) -> None:
        while self._slots:
            self._slots.popitem()[1].close()
        self._shelf.remove()

    def _compile(
        self, request: dict[str, Any], used: Sequence[str], own: CourseJars, release: int
    ) -> dict[str, Any]:
        jars = self._shelf.libraries(used, own)
        jars += [self._shelf.driver()] if request["watch"] else []
        options = ["-g:lines,source", "-XDstringConcat=inline", "-implicit:none", "-Xlint:none"]
        # javac opens its table of older releases anew for each task, so it is asked only when it must be.
        options += ["--release", str(release)] if release != self._jdk.feature else []
        if "lombok" in used:
            # An annotation processor acts on the student's code, so it gets a compiler of its own.
            compiler = self._launch("lombok", (*_LOMBOK_FLAGS, "mutagrade.driver.Compiler"), jars, _COMPILER)
            options += ["-processor", "lombok.launch.AnnotationProcessorHider$AnnotationProcessor"]
        else:
            if self._compiler is None or not self._compiler.works():
                arguments = ("-Xss16m", "-Xms128m", "mutagrade.driver.Compiler")
                self._compiler = self._launch("compiler", arguments, [], _COMPILER)
            compiler = self._compiler
            options.append("-proc:none")
        request = request | {"options": options, "jars": [str(jar) for jar in jars]}
        try:
            return compiler.ask(as_json(request), seconds=_COMPILER.seconds)
        except Stopped as stop:
            verdict = Verdict.TIMEOUT if stop.verdict is Verdict.TIMEOUT else Verdict.BUILD_ERROR
            raise Stopped(verdict, "Your code stalled the compiler. Look for a huge expression.") from None
        finally:
            if compiler is not self._compiler:
                compiler.end()

    def _slot(self, role: str) -> Slot:
        if role in self._slots and not self._slots[role].works():
            self._slots.pop(role).close()
        if role not in self._slots:
            self._slots[role] = Slot(self._level)
        return self._slots[role]

    def _launch(self, role: str, arguments: Sequence[str], jars: Sequence[Path], limits: Limits) -> Process:
        slot = self._slot(role)
        path = [self._shelf.driver(), *jars]
        later: list[Path | str] = []
        if role == "compiler":
            # It may be asked to compile against any library, and javac fails if it cannot read the jars that
            # a manifest leads to, as Debian's do.
            later += [jar for name in libraries.LIBRARIES for jar in libraries.find(name)]
            later += libraries.SYSTEM_FOLDERS
        scratch = _argument(slot.folder, slot)
        command = [*self._java(path, slot), f"-Xmx{limits.memory_mb}m"]
        command += [f"-Djava.io.tmpdir={scratch}", f"-Duser.home={scratch}", *arguments]
        recipe = Recipe(
            command=tuple(command),
            environment=slot.environment,
            read=(*map(str, (self._shelf.folder, *path, *later)), *self._linked_files),
            run=(str(self._jdk.home),),
            memory_mb=limits.memory_mb + _OVERHEAD_MB,
            disk_mb=limits.disk_mb,
            processes=limits.processes,
        )
        return slot.start(recipe)

    def _java(self, path: Sequence[Path], slot: Slot) -> list[str]:
        return [self._jdk.tool("java"), *_FLAGS, "-cp", os.pathsep.join(_argument(jar, slot) for jar in path)]

    @cached_property
    def _linked_files(self) -> list[str]:
        return self._jdk.linked_files()


def _argument(path: Path, slot: Slot) -> str:
    """Java cannot read an argument outside the system's code page, and a user's name is in many paths."""
    return str(path) if str(path).isascii() else os.path.relpath(path, slot.folder)


def _class_files(build: Build) -> dict[str, bytes]:
    return {f"{name.replace('.', '/')}.class": base64.b64decode(code) for name, code in build.code.items()}
