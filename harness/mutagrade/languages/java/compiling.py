"""Compile Java in one warm, confined javac."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from mutagrade.course.parts import Limits
from mutagrade.errors import Stopped
from mutagrade.languages.java.jars import libraries
from mutagrade.languages.java.jars.course_jars import CourseJars
from mutagrade.languages.java.jvms import Jvms
from mutagrade.languages.java.settings import JavaSettings
from mutagrade.results import Verdict
from mutagrade.sandbox.process import Process, as_json

_LIMITS = Limits(seconds=20, memory_mb=384)
_MAIN = "mutagrade.driver.Compiler"
_LOMBOK_FLAGS = tuple(
    f"--add-opens=jdk.compiler/com.sun.tools.javac.{name}=ALL-UNNAMED"
    for name in ("code", "comp", "file", "jvm", "main", "model", "parser", "processing", "tree", "util")
)


@dataclass(frozen=True, kw_only=True)
class Job:
    """What to compile, and against what."""

    sources: Mapping[str, str]
    libraries: Sequence[str]
    own: CourseJars
    settings: JavaSettings
    classes: Mapping[str, str] = field(default_factory=dict)
    # The sources whose methods are to report their calls, in full if `traced`.
    watch: Sequence[str] = ()
    traced: bool = False
    # Whether the classes keep the names of their variables, as Maven's and Gradle's do.
    debug: bool = False


class Compiler:
    def __init__(self, jvms: Jvms) -> None:
        self._jvms = jvms
        self._warm: Process | None = None

    def compile(self, job: Job) -> dict[str, Any]:
        """The reply of the driver's Compiler. Raises Stopped if the code stalls it."""
        shelf = self._jvms.shelf
        jars = shelf.libraries(job.libraries, job.own) + ([shelf.driver()] if job.watch else [])
        options = ["-g" if job.debug else "-g:lines,source", "-XDstringConcat=inline", "-implicit:none"]
        options += ["-Xlint:none", *job.settings.compiler_options(self._jvms.jdk.feature)]
        if "lombok" in job.libraries:
            # An annotation processor acts on the student's code, so it gets a compiler of its own.
            process = self._jvms.launch("lombok", [shelf.driver(), *jars], (*_LOMBOK_FLAGS, _MAIN), _LIMITS)
            options += ["-processor", "lombok.launch.AnnotationProcessorHider$AnnotationProcessor"]
        else:
            process = self._warm_process()
            options.append("-proc:none")
        request = {
            # Tests run on the class path, as they do in a project with no module.
            "sources": {path: text for path, text in job.sources.items() if not _is_module(path)},
            "classes": job.classes,
            "watch": job.watch,
            "traced": job.traced,
            "options": options,
            "jars": [str(jar) for jar in jars],
        }
        if not request["sources"]:
            return {"code": {}, "declares": {}, "faults": []}
        try:
            return process.ask(as_json(request), seconds=_LIMITS.seconds)
        except Stopped as stop:
            verdict = Verdict.TIMEOUT if stop.verdict is Verdict.TIMEOUT else Verdict.BUILD_ERROR
            raise Stopped(verdict, "Your code stalled the compiler. Look for a huge expression.") from None
        finally:
            if process is not self._warm:
                process.end()

    def _warm_process(self) -> Process:
        if self._warm is None or not self._warm.works():
            # It may be asked to compile against any library, and javac fails if it cannot read the jars that
            # a manifest leads to, as Debian's do.
            jars = [jar for name in libraries.LIBRARIES for jar in libraries.find(name)]
            self._warm = self._jvms.launch(
                "compiler",
                [self._jvms.shelf.driver()],
                ("-Xss16m", "-Xms128m", _MAIN),
                _LIMITS,
                read=(*jars, *libraries.SYSTEM_FOLDERS),
            )
        return self._warm


def _is_module(path: str) -> bool:
    return path.rpartition("/")[2] == "module-info.java"
