"""Java, as the rest of the harness sees it."""

import re
from collections.abc import Mapping, Sequence

from mutagrade.course.model import Dialect
from mutagrade.languages.base import Language, Needs
from mutagrade.languages.java.jars.course_jars import from_the_machine
from mutagrade.languages.java.jars.libraries import LIBRARIES
from mutagrade.languages.java.settings import java_settings
from mutagrade.languages.java.source.scan import Outline
from mutagrade.languages.java.source.syntax import JavaSyntax
from mutagrade.languages.java.spelling import JavaSpeller
from mutagrade.languages.java.toolchain import OLDEST_JDK, versions
from mutagrade.languages.runtime import Runtime
from mutagrade.languages.source.cutting import Cutter

# The releases that Debian and Ubuntu package for longer than a few months.
_LONG_TERM = (17, 21, 25)
_GITHUB_STEP = """\
      - uses: actions/setup-java@v6
        with:
          distribution: temurin
          java-version: "{}"
"""
# Sources of chance, and the ways to reach one without naming it.
_SIGNS: Mapping[str, str] = {
    "chance": r"(?i:random|uuid)|nanoTime|currentTimeMillis|identityHashCode|new Object\s*\(\)|\bshuffle\b",
    "reflection": r"\b(?:reflect|invoke|management)\b|ClassLoader|StackWalker|\\u00[4-7]"
    r"|\bget(?:Declared\w+|Methods?|Fields?|Constructors?|Resource\w*|StackTrace|Nest\w+)\s*\(",
}
_CHANCE = (
    r"(?i:random|uuid|\btime\b|datetime|thread|concurrent)"
    r"|nanoTime|currentTimeMillis|[hH]ashCode|new Object\s*\(\)|Temp(?:File|Dir)|/dev/|\\u00"
    r"|\b(?:shuffle|Date|Calendar|Runtime|ProcessHandle|parallel\w*|security|management|reflect|invoke"
    r"|FileInputStream)\b"
)


class Java(Language):
    name = "java"
    syntax = JavaSyntax()
    speller = JavaSpeller()
    known_libraries = tuple(LIBRARIES)
    project_files = ("pom.xml", "build.gradle", "build.gradle.kts", "build.xml", ".project", ".classpath")
    source_folders = ("src/main/java", "src/test/java")
    runner_files = ("junit-platform.properties",)
    signs = _SIGNS
    compiled_endings = (".class", ".jar")

    def runtime(self, level: str) -> Runtime:
        from mutagrade.languages.java.runtime import JavaRuntime

        return JavaRuntime(level)

    def runner_of_files(self, suite: Sequence[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
        return (), ()

    def cutter(self) -> Cutter:
        from mutagrade.languages.java.cutting import JavaCutter

        return JavaCutter()

    def versions(self, dialect: Dialect) -> dict[str, str]:
        return versions(from_the_machine(dialect))

    def needs(self, dialect: Dialect) -> Needs:
        java = java_settings(dialect)
        release = java.release
        # Preview features belong to one release, and no later JDK has them.
        jdk = release if java.preview else next((each for each in _LONG_TERM if each >= release), release)
        test = (
            f"javac -version | grep 'javac {release}'"
            if java.preview
            else f"javac --release {release} -version"
        )
        wanted = release if java.preview else f"{max(release, OLDEST_JDK)} or newer"
        return Needs(
            compiler_package=f"openjdk-{jdk}-jdk-headless",
            conda_package=f"openjdk={jdk}",
            compiler_test=test,
            github_step=_GITHUB_STEP.format(jdk),
            advice=f"For Java you also need JDK {wanted}.",
            needs_newer_debian=jdk != _LONG_TERM[0],
        )

    def fetchable(self, dialect: Dialect) -> tuple[str, ...]:
        return from_the_machine(dialect)

    def fetch(self, library: str, repository: str) -> None:
        from mutagrade.languages.java.jars.fetching import fetch

        fetch(library, repository)

    def package(self, dialect: Dialect) -> str:
        return str(dialect.options.get("package", ""))

    def may_vary(self, source: str) -> bool:
        return bool(re.search(_CHANCE, source))

    def outline(self, source: str) -> str:
        outline = Outline(source)
        package = f"package {outline.package};\n" if outline.package else ""
        main = " public static void main(String[] args) { args.clone(); } " if outline.main else ""
        return package + "".join(f"class {item.name} {{{main}}}\n" for item in outline.types)
