"""Build and run Java: one warm compiler, and a JVM for each part of each submission."""

import base64
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from mutagrade.course.jars import Jar
from mutagrade.course.model import Assignment, Packed
from mutagrade.course.parts import Limits
from mutagrade.errors import CourseError, MachineError, Stopped
from mutagrade.languages.events import Broken, Done, Ended, Signal
from mutagrade.languages.java.compiling import Compiler, Job
from mutagrade.languages.java.equality import probing
from mutagrade.languages.java.jars import libraries
from mutagrade.languages.java.jars.course_jars import CourseJars, course_jars, survey
from mutagrade.languages.java.jars.fetching import blame_stand_ins
from mutagrade.languages.java.jars.sharing import Archives
from mutagrade.languages.java.jars.warming import has_parameterized_tests, warming_sources
from mutagrade.languages.java.jvms import Jvms
from mutagrade.languages.java.newer import Faults, needed_release, too_new
from mutagrade.languages.java.projects import PLAIN, Projects
from mutagrade.languages.java.reach import reach
from mutagrade.languages.java.settings import JavaSettings, java_settings, settings_from
from mutagrade.languages.java.tokens import only_code
from mutagrade.languages.java.toolchain import DRIVER_PARTS, Jdk, driver_jar, find_jdk
from mutagrade.languages.project import Project, Runner
from mutagrade.languages.proof import prove_framework
from mutagrade.languages.protocol import Compiled
from mutagrade.languages.runtime import Build, trusted_build
from mutagrade.languages.session import Session
from mutagrade.results import Diagnostic, Verdict
from mutagrade.sandbox.process import Process, TimedOut
from mutagrade.storage import digest

_SAMPLE = Limits(seconds=30)
# Most of a framework's methods run too few times in one JVM to repay compiling them.
_SUITE_FLAGS = (
    "-XX:Tier3InvocationThreshold=2000",
    "-XX:Tier3MinInvocationThreshold=1000",
    "-XX:Tier3CompileThreshold=15000",
)


class JavaRuntime:
    cold_seconds = 3.0
    isolates = False

    def __init__(self, level: str) -> None:
        self._level = level
        self._jdk: Jdk = find_jdk()
        self._jvms = Jvms(level, self._jdk)
        self._shelf = self._jvms.shelf
        self._compiler = Compiler(self._jvms)
        self._projects = Projects(self._jvms)
        self._archives = Archives(self._shelf)
        self._proved: set[tuple[str, CourseJars]] = set()

    def build(
        self, project: Project, assignment: Assignment, *, suite: bool = False, against: Build | None = None
    ) -> Build:
        dialect = assignment.languages["java"]
        settings, own = java_settings(dialect), course_jars(dialect)
        self._jdk.require(settings.release, exactly=settings.preview)
        has_hamcrest = bool(own.holder("org.hamcrest.Matcher"))
        used = libraries.used(map(only_code, project.sources.values()), has_hamcrest=has_hamcrest)
        allowed = (*dialect.libraries, *own.libraries)
        # The compiler names the file of a whole project that needs a library, and the others still count.
        used = tuple(name for name in used if name in allowed or not project.runner)
        if forbidden := [libraries.LIBRARIES[name].title for name in used if name not in allowed]:
            raise Stopped(Verdict.BUILD_ERROR, f"This assignment does not allow {' or '.join(forbidden)}.")
        for name in used:
            if suite and libraries.LIBRARIES[name].is_framework:
                self._prove(name, own)
        watch = [path for path in project.sources if project.watched and path not in project.entries]
        job = Job(
            sources=dict(project.sources),
            libraries=used,
            own=own,
            settings=settings,
            classes=against.code if against else {},
            watch=list(project.sources) if project.traced else watch,
            traced=project.traced,
            debug=project.runner is not None,
        )
        try:
            compiled = self._compile(job, project)
        except Stopped:
            for name in used:
                self._prove(name, own)
            raise
        top_level = {name: origin for name, origin in compiled.declares.items() if "$" not in name}
        if suite and "junit5" not in used and own.holder("org.junit.platform.launcher.Launcher"):
            # Other engines, such as jqwik, run on JUnit's platform without the rest of JUnit 5.
            used += ("platform",)
        sources = {path: text.encode(errors="replace") for path, text in project.sources.items()}
        return Build(
            language="java",
            code=compiled.code,
            origins=compiled.declares,
            entries=tuple(name for path in project.entries for name in top_level if top_level[name] == path),
            roots=project.roots,
            data={**project.data, **sources} if project.runner else project.data,
            libraries=tuple(name for name in used if name != "lombok"),
            jars=own.jars,
            options=dialect.options,
            suite=suite,
            runner=project.runner,
        )

    def _compile(self, job: Job, project: Project) -> Compiled:
        """Raises Stopped if there is a fault, and says so if it is only that the code is too new."""
        reply, release = self._compiler.compile(job), job.settings.release
        compiled = Compiled.parse(reply, project)
        if not compiled.faults:
            return compiled
        listed = [name for name in job.libraries if name not in job.own.libraries]
        blame_stand_ins(listed, project.sources, compiled.faults)

        def in_work(faults: Faults) -> Faults:
            return [fault for fault in faults if not project.runner or fault[0] in project.runner.work]

        def faults_at(newer: int) -> Faults:
            settings = replace(job.settings, release=newer)
            return in_work(self._compiler.compile(replace(job, settings=settings))["faults"])

        faults, newer = in_work(reply["faults"]), range(release + 1, self._jdk.feature + 1)
        if not (faults and (need := needed_release(faults, job.sources, newer, faults_at))):
            raise Stopped(
                Verdict.BUILD_ERROR, f"Your code does not compile as Java {release}.", compiled.faults
            )
        needed, path, line = need
        cause = Diagnostic(file=project.origins.get(path, path), line=line, message=too_new(needed, release))
        raise Stopped(Verdict.BUILD_ERROR, cause.message, (cause, *compiled.faults))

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
        dialect = assignment.languages["java"]
        return Build(language="java", code=code, jars=dialect.jars, options=dialect.options)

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
                self._jvms.release("proof")
        else:
            self._build_sample(name, own)
        self._proved.add((name, own))

    def _build_sample(self, name: str, own: CourseJars) -> Build:
        library, is_own = libraries.LIBRARIES[name], name in own.libraries
        is_plain = name == "junit5" and not has_parameterized_tests(own)
        source = libraries.PLAIN_JUNIT5 if is_plain else library.sample
        with suppress(Stopped):
            reply = self._compiler.compile(self._sample_job({"Sample.java": source}, (name,), own))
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
        limits = build.with_room(limits)
        if build.runner:
            return self._projects.start(build, limits, role, partial(self._quick_start, build, role))
        own = survey(build.jars)
        path = [self._shelf.driver()]
        path += [
            self._shelf.framework(name, own)
            for name in build.libraries
            if build.suite and name in DRIVER_PARTS
        ]
        # An agent would let students' tests read the classes of the version that they run on.
        path += [self._shelf.mockito_settings()] if own.holder("org.mockito.Mockito") else []
        path += self._shelf.libraries(build.libraries, own)
        flags = self._quick_start(build, role, path) if build.suite else []
        flags += ["--enable-preview"] if settings_from(build.options).preview else []
        return self._jvms.launch(role, path, (*flags, "mutagrade.driver.Driver"), limits)

    def plain_run(self, build: Build, limits: Limits) -> dict[str, str]:
        with closing(Session(lambda: self, build, limits, role=PLAIN)) as session:
            return _outcomes(session, limits.seconds + self.cold_seconds)

    def start_linked(self, build: Build, limits: Limits, *, role: str, link: int) -> Process:
        raise NotImplementedError("the JVM itself keeps the work from the tests")

    def reach(self, build: Build) -> dict[str, str]:
        return reach(build)

    def probing(self, build: Build) -> Build | None:
        return probing(build)

    def _quick_start(self, build: Build, role: str, path: Sequence[Path]) -> list[str]:
        """The flags that spare work to a JVM that runs tests, and whose class path begins with `path`."""
        flags = list(_SUITE_FLAGS)
        if role == "sample":
            flags.append("-XX:DumpLoadedClassList=classes")
        elif role != "proof" and not DRIVER_PARTS.keys().isdisjoint(build.libraries):
            sources = warming_sources(build.libraries, survey(build.jars))
            sample = digest("project" if build.runner else "suite", *sources.values())
            java = self._jvms.command(role, path)
            if archive := self._archives.find(sample, path, java, partial(self._loaded_classes, build)):
                # The cache has checked its seal, so the JVM need not read it all again.
                flags += [
                    f"-XX:SharedArchiveFile={self._jvms.argument(role, archive)}",
                    "-XX:-VerifySharedSpaces",
                ]
        return flags

    def _loaded_classes(self, like: Build) -> bytes:
        """The classes that our own tests load, on the class path of a build. None of its code is used."""
        own = survey(like.jars)
        sources = warming_sources(like.libraries, own)
        known = [name for name in like.libraries if name in libraries.LIBRARIES]
        compiled = self._compiler.compile(self._sample_job(sources, known, own))
        sample = Build(
            language="java",
            code=compiled["code"],
            origins=compiled["declares"],
            entries=tuple(path.removesuffix(".java") for path in sources),
            data={path: text.encode() for path, text in sources.items()},
            libraries=like.libraries,
            jars=like.jars,
            suite=True,
            runner=Runner() if like.runner else None,
        )
        session = Session(lambda: self, sample, _SAMPLE, role="sample")
        try:
            # The driver empties its folder, so the list is opened before the JVM writes to it.
            with (path := self._jvms.slot("sample").folder / "classes").open("w+b") as file:
                path.chmod(0o666)
                if like.runner:
                    _outcomes(session, _SAMPLE.seconds)
                else:
                    session.run_suite()
                listed = file.read()
        finally:
            self._jvms.release("sample")
        # The JVM may be in the middle of a line.
        return listed[: listed.rfind(b"\n") + 1]

    def _sample_job(self, sources: Mapping[str, str], used: Sequence[str], own: CourseJars) -> Job:
        return Job(sources=sources, libraries=used, own=own, settings=JavaSettings(release=self._jdk.feature))

    def warm_up(self, assignment: Assignment, roles: Sequence[str]) -> None:
        for role in roles:
            self._jvms.slot(role)

    def close(self) -> None:
        try:
            self._jvms.close()
        finally:
            self._projects.close()


def _outcomes(session: Session, seconds: float) -> dict[str, str]:
    """Run a project's tests once, with one time limit for them all. Raises Stopped."""
    outcomes, left = {}, seconds
    session.begin_tests()
    while not isinstance(event := session.next_event(left), Done):
        left -= session.seconds_used
        if event is None:
            raise TimedOut(seconds)
        if isinstance(event, Signal):
            session.send_signal(event.pid, event.number)
        if isinstance(event, Ended):
            outcomes[event.key] = "passed" if event.passed else "failed" if event.fault else "skipped"
        if isinstance(event, Ended | Broken) and event.spent:
            break
    return outcomes


def _class_files(build: Build) -> dict[str, bytes]:
    return {f"{name.replace('.', '/')}.class": base64.b64decode(code) for name, code in build.code.items()}
