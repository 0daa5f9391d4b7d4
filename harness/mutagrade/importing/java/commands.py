"""Read a command that runs Java: a program, or tests under Maven, Gradle or JUnit's own launchers."""

import posixpath
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from mutagrade.grading.suites.catalogue import SuiteTest
from mutagrade.importing.commands import Command, Prepares, RunsProgram, RunsTests, source_at
from mutagrade.languages.java.source.syntax import JavaSyntax
from mutagrade.languages.source.model import Source

_BUILDERS = ("mvn", "mvnw", "gradle", "gradlew")
_RUN_TESTS = ("test", "check", "build", "verify", "package", "install")
_TAKE_A_VALUE = ("-cp", "-classpath", "--class-path", "--source")
_SELECTORS = ("--tests", "-c", "--select-class", "-m", "--select-method")


def read_command(words: Sequence[str], sources: Sequence[Source], tests: Sequence[Source]) -> Command | None:
    tool, rest = posixpath.basename(words[0]), list(words[1:])
    if tool in ("javac", "jar"):
        return Prepares()
    programs = [source for source in JavaSyntax().programs(sources) if source not in tests]
    only_program = programs[0] if len(programs) == 1 else None
    if tool in _BUILDERS:
        goals = {word.rpartition(":")[2] for word in rest if not word.startswith("-")}
        if goals & {"run", "java"}:
            named = [word.partition("=")[2] for word in rest if "mainClass=" in word]
            source = _class(named[0], sources) if named else only_program
            return RunsProgram(source, []) if source and not any("args" in word for word in rest) else None
        is_skipped = "-x" in rest or any(
            word.startswith(("-DskipTests", "-Dmaven.test.skip")) for word in rest
        )
        return _tests(rest) if goals.intersection(_RUN_TESTS) and tests and not is_skipped else Prepares()
    if tool != "java":
        return None
    while rest and rest[0].startswith("-") and rest[0] != "-jar":
        del rest[: 2 if rest[0] in _TAKE_A_VALUE else 1]
    if rest[:1] == ["org.junit.runner.JUnitCore"]:
        return _tests([f"--tests={name}" for name in rest[1:]])
    if re.search(r"(?i)junit\S*console", " ".join(rest[:2])):
        return _tests(rest)
    if rest[:1] == ["-jar"]:
        return RunsProgram(only_program, rest[2:]) if only_program else None
    source = _class(rest[0], sources) if rest else None
    return RunsProgram(source, rest[1:]) if source else None


def _class(name: str, sources: Sequence[Source]) -> Source | None:
    path = name if name.endswith(".java") else f"{name.replace('.', '/')}.java"
    return source_at(path, sources) or source_at(posixpath.basename(path), sources)


def _tests(words: Sequence[str]) -> RunsTests | None:
    patterns = []
    for word, following in zip(words, [*words[1:], ""], strict=True):
        option, has_value, value = word.partition("=")
        if option in ("-Dgroups", "-t", "--include-tag") or (option == "-Dtest" and "!" in value):
            return None
        if option in (*_SELECTORS, "-Dtest"):
            for pattern in (value if has_value else following).split(","):
                owner, has_methods, methods = pattern.strip().removesuffix(".java").partition("#")
                patterns += [f"{owner}.{each}" for each in methods.split("+")] if has_methods else [owner]
    return RunsTests(lambda test: any(_covers(pattern, test) for pattern in patterns or ["*"]))


def _covers(pattern: str, test: SuiteTest) -> bool:
    """A pattern names a class or a method, with or without its package."""
    pattern = pattern.removeprefix("**/").replace("/", ".").partition("(")[0]
    names = (test.owner, test.owner.partition("$")[0], f"{test.owner}.{test.function}")
    return any(fnmatchcase(name, pattern) or fnmatchcase(name, f"*.{pattern}") for name in names)
