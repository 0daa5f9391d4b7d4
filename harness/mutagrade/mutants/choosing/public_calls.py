"""The reference as a student knows it: the methods that tests call, and the cases that they try."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from mutagrade.course.parts import SuitePart
from mutagrade.grading.grader import Grader
from mutagrade.grading.suites.reference import suite_tests
from mutagrade.grading.versions import version_project
from mutagrade.languages.registry import LANGUAGES
from mutagrade.languages.source.model import Source
from mutagrade.mutants.languages import mutator_for
from mutagrade.results import Result

_STRING = re.compile(r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""")
# A name that is called, or that is reached through a dot or passed on.
_USE = re.compile(r"(\w+)\s*\(|(?:\.|::)(\w+)|(\w+)\s*[,)]")
_CAMEL_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
# How a test of pytest, unittest or JUnit asks for an exception.
_CATCHERS = ("raises", "assertRaises", "assertThrows", "catchThrowable", "getMessage")
_DERIVING = re.compile(
    r"\b(len|size|length|count|isEmpty|isPresent|contains(?:Key|All)?(?=\(.*\)\))|equals|starts[wW]ith|ends[wW]ith"
    r"|sum|sorted|set|str|toString|isinstance|type|all|any|bool|abs)\b(?=\s*\()|\.(?=length\b)"
)
# A truth that the test itself works out.
_RELATION = re.compile(r"\bassert\b.*\sin\s|\bassert(?:True|False)\(.*(?:\s[<>]=?\s|[=!]=|\sin\s)")
_CONSTRUCTORS = ("__new__", "__init__", "__post_init__")
_FILLER = {"test", "tests", "case", "check", "example", "basic", "simple", "works", "part", "q", "question"}


@dataclass(frozen=True)
class Case:
    """What may be said of one test. `words` is empty if it is hidden, or if its name says nothing."""

    words: str
    # The reference's methods and classes that it uses, line by line.
    lines: tuple[tuple[str, ...], ...]
    # Its place among the functions of its file.
    position: int = 0
    expects_error: bool = False
    # It compares something worked out from a result, such as its length, and not the result itself.
    is_indirect: bool = False


class PublicCalls:
    """Works from names alone, so two methods of one name count as one."""

    def __init__(self, grader: Grader, language: str) -> None:
        assignment = grader.assignment
        self._language = LANGUAGES[language]
        self._uses: defaultdict[str, set[str]] = defaultdict(set)
        self.classes: set[str] = set()
        self._reference = version_project(assignment, language).sources
        for path, text in self._reference.items():
            self.classes.update(self._language.syntax.classes(Source(path=path, name=path, text=text)))
            for name, lines in self._bodies(text).items():
                self._uses[name].update(used for line in lines for used in line)
        for name in self.classes:
            self._uses[name].update(_CONSTRUCTORS)
        self._cases: dict[str, Case] = {}
        for part in assignment.with_model(SuitePart):
            bodies = {
                path: self._bodies(assignment.texts.get(path, "")) for path in part.languages[language].suite
            }
            code = {path: self._code(assignment.texts.get(path, "")) for path in bodies}
            helpers = {name: lines for each in bodies.values() for name, lines in each.items()}
            for test in suite_tests(grader, part.id, language):
                own = helpers | bodies.get(test.file, {})
                positions = {name: number for number, name in enumerate(bodies.get(test.file, ()))}
                # A name that is not the test's id is one that the instructor wrote.
                words = spelt_out(test.function) if test.name == test.id else test.name
                self._cases[f"{part.id}/{test.id}"] = Case(
                    "" if test.hidden else self._telling(words),
                    tuple(self._followed(test.function, own)),
                    positions.get(test.function, 0),
                    any(used.startswith(_CATCHERS) for line in own.get(test.function, ()) for used in line),
                    self._is_indirect(code.get(test.file, {}).get(test.function, ())),
                )

    def case(self, key: str, failure: Result) -> Case:
        if key in self._cases:
            return self._cases[key]
        calls = failure.counterexample.calls if failure.counterexample else ()
        names = [
            call.name if call.kind == "new" else self._language.speller.name(call.name)
            for call in calls
            if call.kind in ("new", "function", "method")
        ]
        return Case("" if failure.hidden else self._telling(failure.name), tuple((name,) for name in names))

    def methods(self, function: str, case: Case) -> tuple[str, str]:
        """The method that a test calls to set off a fault in `function`, and the one that then shows it.

        Both are empty if the test calls none. Neither is ever a helper that only the reference calls.
        """
        names = [name for line in case.lines for name in line]
        if not names:
            return "", ""
        methods = [name for name in names if name not in self.classes] or names
        # An operator's method is called without its name. A constructor goes by its class's.
        if function.startswith("__") and function.endswith("__") and function not in _CONSTRUCTORS:
            return function, function if methods[-1] in self.classes else methods[-1]
        leading = [name for name in names if function in self._reached(name)]
        culprit = function if function in names else (leading or methods)[-1]
        last = next(line for line in reversed(case.lines) if methods[-1] in line)
        return culprit, culprit if culprit in last and culprit in methods else methods[-1]

    def share_failing(self, method: str, failing: Collection[str]) -> float:
        """How many of the suite's tests that use a method are among these, from 0 to 1."""
        users = [key for key, case in self._cases.items() if any(method in line for line in case.lines)]
        return sum(key in failing for key in users) / len(users) if users else 0

    def changed_function(self, sources: Mapping[str, str]) -> tuple[str, tuple[str, str]]:
        """The first function that a version changes, with its code before and after."""
        for path, text in self._reference.items():
            theirs = self._code(sources[path]) if sources[path] != text else {}
            for name, ours in self._code(text).items():
                before, after = " ".join(ours), " ".join(theirs.get(name, ours))
                if "".join(before.split()) != "".join(after.split()):
                    return name, (before, after)
        return "", ("", "")

    def _is_indirect(self, lines: Sequence[str]) -> bool:
        text = "\n".join(lines)
        return any(name not in self._uses for name in _DERIVING.findall(text)) or bool(_RELATION.search(text))

    def _reached(self, name: str) -> set[str]:
        reached, waiting = set(), [name]
        while waiting:
            if (each := waiting.pop()) not in reached:
                reached.add(each)
                waiting += self._uses.get(each, ())
        return reached

    def _code(self, source: str) -> dict[str, list[str]]:
        """The lines of each function, without strings' contents and without comments that end a line."""
        mutator, comment = mutator_for(self._language.name), self._language.speller.comment
        lines = [_STRING.sub("''", line).partition(comment)[0] for line in source.split("\n")]
        code: defaultdict[str, list[str]] = defaultdict(list)
        # A version that cannot be parsed is for `verify` to report.
        with suppress(SyntaxError):
            for function in mutator.functions(source) if mutator else ():
                code[function.name] += lines[function.first_line - 1 : function.last_line]
        return code

    def _bodies(self, source: str) -> dict[str, list[list[str]]]:
        """The names that each function uses, line by line."""
        return {
            name: [["".join(groups) for groups in _USE.findall(line)] for line in lines]
            for name, lines in self._code(source).items()
        }

    def _followed(self, name: str, bodies: Mapping[str, list[list[str]]]) -> Iterator[tuple[str, ...]]:
        """A test's uses of the reference, with those of the suite's own helpers in their places."""
        rest = {other: lines for other, lines in bodies.items() if other != name}
        is_declared = False
        for line in bodies.get(name, ()):
            # A test may have the name of the method that it calls. Its first mention only declares it.
            ours = [used for used in line if used in self._uses and (is_declared or used != name)]
            is_declared |= name in line
            for used in line:
                if used not in ours:
                    yield from self._followed(used, rest) if used in rest else ()
            if ours:
                yield tuple(ours)

    def _telling(self, words: str) -> str:
        """The words, unless they only number the test or name a method, as in `test_push_2`."""
        rest = [
            word for word in spelt_out(words).lower().split() if word not in _FILLER and not word.isdigit()
        ]
        names = {name.replace("_", "").lower() for name in self._uses}
        return "" if "".join(rest) in ("", *names) else " ".join(words.split()).rstrip(".")


def spelt_out(name: str) -> str:
    """A test's name as words: `testPopOnEmptyStack` is `pop on empty stack`."""
    words = [word if len(word) > 1 and word.isupper() else word.lower() for word in _CAMEL_WORD.findall(name)]
    return " ".join(words[1:] if words[:1] == ["test"] else words)
