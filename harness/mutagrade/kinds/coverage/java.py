"""Java's coverage, by JaCoCo, and its assertions."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from tree_sitter import Node

from mutagrade.grading.grader import Grader
from mutagrade.kinds.coverage.assertions import Function
from mutagrade.kinds.coverage.languages import Line, Lines
from mutagrade.kinds.java import Tool, ToolProcess
from mutagrade.languages.java.source.scan import Outline
from mutagrade.languages.java.source.tree import parse
from mutagrade.languages.protocol import Reached
from mutagrade.languages.runtime import Build
from mutagrade.languages.source.parsing import Tree

JACOCO = Tool(
    title="JaCoCo",
    coordinate="org.jacoco:org.jacoco.core:0.8.14",
    main=Path(__file__).with_name("Jacoco.java"),
)

# Those that are left out ask only that a call ends.
_ASSERTION = re.compile(
    r"assert(?!DoesNotThrow|Timeout|All$)\w*|verify\w*|then|thenThrownBy|expect(?:Message|Cause)?"
)
# AssertJ's subjects, which assert nothing until something is asked of them.
_SUBJECT = re.compile(r"assertThat(?!ThrownBy)\w*|then")
_ONLY_ENDS = ("doesNotThrowAnyException", "assertThatNoException")
_CONSTANT = re.compile(
    r"true|false|\w+_literal|\w+_expression|argument_list|string_fragment|escape_sequence|\w+_comment"
)
_CLASSES = ("class_declaration", "interface_declaration", "enum_declaration", "record_declaration")


class JavaMeter:
    def __init__(self, grader: Grader) -> None:
        self._jacoco = ToolProcess(JACOCO, grader.level, grader.assignment.languages["java"])

    def instrumented(self, code: Build, sources: Mapping[str, str]) -> Build:
        reply = self._jacoco.ask({"classes": dict(code.code), "files": list(_by_package(sources))})
        return replace(code, code={**code.code, **reply["classes"]})

    def equipped(self, tests: Build) -> Build:
        return tests

    def lines(self, code: Build, sources: Mapping[str, str], reached: Sequence[Reached]) -> Lines:
        paths = _by_package(sources)
        probes: defaultdict[str, set[int]] = defaultdict(set)
        for name, numbers in (pair for test in reached for pair in test.items()):
            probes[name].update(numbers)
        flags = {name: sorted(numbers) for name, numbers in probes.items()}
        reply = self._jacoco.ask({"classes": dict(code.code), "files": list(paths), "probes": flags})
        lines: dict[tuple[str, int], Line] = {}
        # A line that holds a lambda is in two methods.
        for file, number, was_run, branches, taken in reply["lines"]:
            old = lines.get((paths[file], number), Line(False))
            lines[paths[file], number] = Line(
                old.was_run or was_run, old.branches + branches, old.branches_taken + taken
            )
        return lines

    def functions(self, path: str, source: str) -> list[Function] | None:
        if (tree := parse(source)) is None:
            return None
        asserting: set[Node] = set()
        calls: defaultdict[Node, set[str]] = defaultdict(set)
        for node in tree.find("method_invocation", "method_reference", "assert_statement", "throw_statement"):
            for method in _around(node, "method_declaration"):
                calls[method].add(tree.name_of(node) or tree.text_of(node.children[-1]))
                if _is_assertion(tree, node):
                    asserting.add(method)
        return [
            Function(
                next(map(tree.name_of, _around(method, *_CLASSES)), ""),
                tree.name_of(method),
                method in asserting or _asserts_by_annotation(tree, method),
                frozenset(calls[method]),
            )
            for method in tree.find("method_declaration")
        ]

    def function_of(self, test: str) -> tuple[str, str]:
        owner, _, name = re.split(r"[(\[ ]", test)[0].rpartition(".")
        return re.split(r"[.$]", owner)[-1], name

    def close(self) -> None:
        self._jacoco.close()


def _by_package(sources: Mapping[str, str]) -> dict[str, str]:
    """Each path, by what its classes record of it, as `shop/Till.java`."""
    return {
        posixpath.join(Outline(text).package.replace(".", "/"), posixpath.basename(path)): path
        for path, text in sources.items()
    }


def _around(node: Node, *kinds: str) -> Iterator[Node]:
    while node.parent:
        node = node.parent
        if node.type in kinds:
            yield node


def _asserts_by_annotation(tree: Tree, method: Node) -> bool:
    """JUnit 4's `expected`, and a property of jqwik's that fails by returning false."""
    head = tree.text_of(method.children[0]) if method.children[0].type == "modifiers" else ""
    returns_truth = tree.text_of(method.child_by_field_name("type")).lower() == "boolean"
    if returns_truth and re.search(r"@(?:Property|Example)\b", head):
        return bool(re.search(r"\breturn\b(?!\s*true\s*;)", tree.text_of(method)))
    return bool(re.search(r"@Test\s*\([^)]*\bexpected\s*=", head))


def _is_assertion(tree: Tree, node: Node) -> bool:
    if node.type == "assert_statement":
        return _can_fail(tree, node.named_children[0])
    name, arguments = tree.name_of(node), node.child_by_field_name("arguments")
    if name == "fail" or (node.type == "throw_statement" and "Assertion" in tree.text_of(node)):
        # To fail on an exception asks no more than the call itself does.
        return next(_around(node, "catch_clause", "if_statement"), node).type != "catch_clause"
    if arguments is None or not _ASSERTION.fullmatch(name):
        return False
    if _SUBJECT.fullmatch(name) and arguments.named_child_count < 2:
        return _is_questioned(tree, node)
    return _can_fail(tree, arguments)


def _is_questioned(tree: Tree, subject: Node) -> bool:
    """Whether a chain such as `assertThat(x).isEqualTo(3)` asks something that could be false."""
    chain = [subject]
    while (link := chain[-1].parent) and link.child_by_field_name("object") == chain[-1]:
        chain.append(link)
    if len(chain) == 1 or any(tree.name_of(each) in _ONLY_ENDS for each in chain):
        return False
    # Mockito's `when(...).then(...)` only stubs.
    if tree.name_of(subject) == "then" and "(" in tree.text_of(subject.child_by_field_name("object")):
        return False
    return any(_can_fail(tree, each) for link in chain if (each := link.child_by_field_name("arguments")))


def _can_fail(tree: Tree, node: Node) -> bool:
    """False for `true`, `(1, 1)` and `(x, x)`."""
    parts = [tree.text_of(child) for child in node.named_children]
    if node.type == "argument_list" and len(parts) == 2 and parts[0] == parts[1]:
        # Two calls may give different results.
        return "(" in parts[0]
    waiting = [node]
    for each in waiting:
        if each.type == "class_literal" or not _CONSTANT.fullmatch(each.type):
            return True
        waiting += each.named_children
    return False
