"""Read a command that runs Python: a program, pytest, unittest or doctest."""

import posixpath
import re
from collections.abc import Callable, Sequence

from mutagrade.grading.suites.catalogue import SuiteTest
from mutagrade.importing.commands import Command, Prepares, RunsExamples, RunsProgram, RunsTests, source_at
from mutagrade.languages.source.model import Source

_INTERPRETER = re.compile(r"py(?:thon)?[\d.]*")
_INSTALLERS = re.compile(r"pip[\d.]*|venv|py_compile|compileall")
_TAKE_A_VALUE = ("-k", "-m", "-p", "-s", "-t", "-o", "-c", "-W", "--tb", "--maxfail", "--timeout", "--cov")


def read_command(words: Sequence[str], sources: Sequence[Source], tests: Sequence[Source]) -> Command | None:
    tool, *rest = posixpath.basename(words[0]), *words[1:]
    if _INTERPRETER.fullmatch(tool):
        while rest and re.fullmatch("-[uBO3]+", rest[0]):
            rest.pop(0)
        if not rest or rest[0] == "-c":
            return None
        tool, *rest = rest[1:] if rest[0] == "-m" and rest[1:] else rest
    elif tool.endswith(".py"):
        tool = words[0]
    elif not (_INSTALLERS.fullmatch(tool) or tool in ("pytest", "py.test")):
        return None
    if _INSTALLERS.fullmatch(tool):
        return Prepares()
    if tool in ("pytest", "py.test", "unittest"):
        return _tests(rest, is_pytest=tool != "unittest")
    if tool == "doctest":
        named = [source_at(word, sources) for word in rest if word.endswith(".py")]
        return RunsExamples([source for source in named if source]) if named and all(named) else None
    source = source_at(tool if tool.endswith(".py") else f"{tool.replace('.', '/')}.py", sources)
    if source and "TestCase" in source.text and source not in tests:
        # Its own tests were taken out into a file beside it.
        source = source_at(f"test_{source.name}", tests) or source
    if source and source in tests:
        stem = source.stem
        return _tests([f"{stem}.{word}" for word in rest if word[:1] != "-"] or [stem], is_pytest=False)
    return RunsProgram(source, rest) if source else None


def _tests(words: Sequence[str], *, is_pytest: bool) -> RunsTests | None:
    valued = [word for word in _TAKE_A_VALUE if not (is_pytest and word == "-s")]
    options, places, rest = {}, [], iter(words)
    for word in rest:
        if word in valued:
            options[word] = next(rest, "")
        elif word.startswith("-k"):
            options["-k"] = word[2:].removeprefix("=")
        elif not word.startswith("-") and word != "discover":
            places.append(word)
    if "-m" in options or not (has_words := _keywords(options.get("-k", ""))):
        return None
    return RunsTests(lambda test: has_words(test.id) and any(_covers(each, test) for each in places or ["."]))


def _covers(place: str, test: SuiteTest) -> bool:
    """Whether a path, a pytest id or a dotted name holds the test. Its steps are a run of the test's own."""

    def steps(text: str) -> str:
        return "".join(f"/{step}" for step in re.split(r"\.py\b|::|[./\[]", text) if step) + "/"

    own = f"{test.file}::{test.owner.rpartition('.')[2]}::{test.function}"
    pattern = re.escape(steps(place)).replace(r"\*", "[^/]*")
    return any(re.search(pattern, steps(text)) for text in (test.id, own))


def _keywords(expression: str) -> Callable[[str], bool] | None:
    """The test that `-k` makes of an id, or None if it has brackets."""
    if "(" in expression:
        return None

    def holds(term: str, name: str) -> bool:
        return (term.removeprefix("not ").strip().lower() in name.lower()) != term.startswith("not ")

    choices = [[term.strip() for term in choice.split(" and ")] for choice in expression.split(" or ")]
    return lambda name: any(all(holds(term, name) for term in terms) for terms in choices)
