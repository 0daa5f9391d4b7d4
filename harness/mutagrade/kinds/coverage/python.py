"""Python's coverage, by coverage.py, and its assertions."""

import json
import re
import tempfile
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import coverage
from tree_sitter import Node

from mutagrade.grading.grader import Grader
from mutagrade.kinds.coverage.assertions import Function
from mutagrade.kinds.coverage.languages import Line, Lines
from mutagrade.languages.protocol import Reached
from mutagrade.languages.python.source.tree import parse
from mutagrade.languages.runtime import Build
from mutagrade.languages.source.parsing import Tree

# These fail unless the code does something, whatever their arguments are. The second are a mock's.
_EXPECTATION = re.compile(
    r"raises|warns|assert(?:Raises|Warns|Logs|NoLogs)\w*|assert_(?:\w+_)?(?:call|await)\w*"
)
_CONSTANTS = {
    "true",
    "false",
    "none",
    "integer",
    "float",
    "string",
    "string_start",
    "string_content",
    "string_end",
}
_COMBINATIONS = {
    "binary_operator",
    "comparison_operator",
    "not_operator",
    "unary_operator",
    "boolean_operator",
}
_COMBINATIONS |= {"parenthesized_expression", "list", "tuple", "argument_list", "comment"}


class PythonMeter:
    def __init__(self, grader: Grader) -> None:
        """The driver measures, and the rest needs no process."""

    def instrumented(self, code: Build, sources: Mapping[str, str]) -> Build:
        return code

    def equipped(self, tests: Build) -> Build:
        return replace(tests, libraries=(*tests.libraries, "coverage"), preload=(*tests.preload, "coverage"))

    def lines(self, code: Build, sources: Mapping[str, str], reached: Sequence[Reached]) -> Lines:
        steps: defaultdict[str, set[tuple[int, int]]] = defaultdict(set)
        for file, numbers in (pair for test in reached for pair in test.items()):
            # A module of the reference lies where it is imported from, which may leave out folders.
            if path := min(
                (each for each in sources if f"/{each}".endswith(f"/{file}")), key=len, default=""
            ):
                steps[path].update(zip(numbers[::2], numbers[1::2], strict=False))
        return {
            (path, number): line
            for path, report in _reports(sources, steps).items()
            for number, line in _in_functions(report)
        }

    def functions(self, path: str, source: str) -> list[Function] | None:
        if (tree := parse(source)) is None:
            return None
        asserting: set[Node] = set()
        calls: defaultdict[Node, set[str]] = defaultdict(set)
        for node in tree.find("call", "assert_statement", "raise_statement"):
            for function in _functions_around(node):
                calls[function].add(_callee(tree, node))
                if _is_assertion(tree, node):
                    asserting.add(function)
        return [
            Function(_owner(tree, path, node), tree.name_of(node), node in asserting, frozenset(calls[node]))
            for node in tree.find("function_definition")
        ]

    def function_of(self, test: str) -> tuple[str, str]:
        file, _, rest = test.partition("::")
        *classes, name = rest.partition("[")[0].split("::")
        return "::".join((file, *classes)), name

    def close(self) -> None:
        pass


def _reports(sources: Mapping[str, str], steps: Mapping[str, set[tuple[int, int]]]) -> dict[str, Any]:
    """coverage.py's report on each file. The sandbox has compiled them, so they are safe to parse."""
    if not sources:
        return {}
    measure = coverage.Coverage(data_file=None, config_file=False, branch=True)
    # No comment may excuse a line.
    measure.set_option("report:exclude_lines", [r"^\s*(?:async )?def main\("])
    measure.set_option("report:partial_branches", [])
    # What Python warns of as it parses is no news for whoever is grading.
    with (
        tempfile.TemporaryDirectory(prefix="mutagrade-coverage-") as name,
        warnings.catch_warnings(action="ignore"),
    ):
        folder = Path(name).resolve()
        files = {path: folder / f"file{number}.py" for number, path in enumerate(sources)}
        for path, file in files.items():
            file.write_bytes(b"\xef\xbb\xbf" + _without_coding(sources[path]).encode("utf-8", "replace"))
        measure.get_data().add_arcs({str(file): steps.get(path) or {(0, 0)} for path, file in files.items()})
        measure.json_report(outfile=str(folder / "report.json"))
        reports = json.loads((folder / "report.json").read_bytes())["files"]
    by_name = {Path(file).name: report for file, report in reports.items()}
    return {path: by_name[file.name] for path, file in files.items()}


def _without_coding(source: str) -> str:
    """The text is decoded already, so a line that names its encoding would now mislead."""
    return re.sub(r"\A((?:.*\n)?[ \t]*#).*coding[:=].*", r"\1", source)


def _in_functions(report: Mapping[str, Any]) -> Iterator[tuple[int, Line]]:
    for name, function in report["functions"].items():
        if name:
            taken = Counter(line for line, _ in function["executed_branches"])
            branches = taken + Counter(line for line, _ in function["missing_branches"])
            for line in (*function["executed_lines"], *function["missing_lines"]):
                yield line, Line(line in function["executed_lines"], branches[line], taken[line])


def _functions_around(node: Node) -> Iterator[Node]:
    while node.parent:
        node = node.parent
        if node.type == "function_definition":
            yield node


def _owner(tree: Tree, path: str, node: Node) -> str:
    classes: list[str] = []
    while node.parent:
        node = node.parent
        if node.type == "class_definition":
            classes.insert(0, tree.name_of(node))
    return "::".join((path, *classes))


def _callee(tree: Tree, node: Node) -> str:
    function = node.child_by_field_name("function")
    return tree.text_of(function and (function.child_by_field_name("attribute") or function))


def _is_assertion(tree: Tree, node: Node) -> bool:
    if node.type == "assert_statement":
        return _can_fail(tree, node.named_children[0])
    if node.type == "raise_statement":
        return "AssertionError" in tree.text_of(node) and not _is_in_handler(node)
    name, arguments = _callee(tree, node), node.child_by_field_name("arguments")
    if name == "fail":
        return not _is_in_handler(node)
    if _EXPECTATION.fullmatch(name):
        return True
    return name.startswith("assert") and arguments is not None and _can_fail(tree, arguments)


def _is_in_handler(node: Node) -> bool:
    """To fail on an exception asks no more than the call itself does."""
    while node.parent and node.type not in ("except_clause", "if_statement", "function_definition"):
        node = node.parent
    return node.type == "except_clause"


def _can_fail(tree: Tree, node: Node) -> bool:
    """False for `True`, `1 == 1`, `x == x` and `x or True`."""
    parts = [tree.text_of(child) for child in node.named_children]
    if node.type in ("comparison_operator", "argument_list") and len(parts) == 2 and parts[0] == parts[1]:
        # Two calls may give different results.
        return "(" in parts[0]
    if tree.text_of(node.child_by_field_name("operator")) == "or" and "True" in parts:
        return False
    waiting = [node]
    for each in waiting:
        if each.type not in _CONSTANTS and each.type not in _COMBINATIONS:
            return True
        waiting += each.named_children
    return False
