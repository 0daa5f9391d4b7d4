"""Take the force out of a JUnit suite's assertions, and keep its calls.

An assertion stays where it is, and its failure is swallowed. That suits every library's overloads and
lambdas, with no need to know their types.
"""

import re
from collections.abc import Iterator

from tree_sitter import Node

from mutagrade.languages.source.model import Edit
from mutagrade.languages.source.parsing import Tree
from mutagrade.mutants.java.splicing import enclosing, inserted, instead, parsed, spliced
from mutagrade.mutants.twin_styles import fresh_name

# Those that are left out ask only that a call ends.
_ASSERTION = re.compile(r"assert(?!DoesNotThrow|Timeout|All$)\w*|fail|verify\w*")
# The methods of JUnit 4's ExpectedException.
_EXPECTATIONS = ("expect", "expectMessage", "expectCause")
_STATEMENTS = ("expression_statement", "local_variable_declaration", "return_statement")


def without_assertions(source: str) -> str:
    tree = parsed(source)
    tree = parsed(spliced(source, _without_expectations(tree)))
    statements = {
        statement
        for call in tree.find("method_invocation")
        if _ASSERTION.fullmatch(tree.name_of(call)) and (statement := enclosing(call, *_STATEMENTS))
    }
    edits: list[Edit] = []
    for node in sorted({*statements, *tree.find("assert_statement")}, key=lambda node: node.start_byte):
        if node.type == "local_variable_declaration" and node.parent and node.parent.type == "block":
            # The rest of the block may look at the exception that this caught.
            edits += _swallowing(tree, node.start_byte, node.parent.end_byte - 1, "AssertionError")
        elif node.type in ("expression_statement", "assert_statement"):
            edits += _swallowing(tree, node.start_byte, node.end_byte, "AssertionError")
    return spliced(tree.text, edits)


def _without_expectations(tree: Tree) -> Iterator[Edit]:
    """JUnit 4 can expect an exception of a whole test, which then swallows any."""
    tests = set()
    for pair in tree.find("element_value_pair"):
        if tree.text_of(pair.child_by_field_name("key")) == "expected" and pair.parent:
            tests.add(enclosing(pair, "method_declaration"))
            yield instead(pair.parent, "")
    for call in tree.find("method_invocation") if "ExpectedException" in tree.text else ():
        if tree.name_of(call) in _EXPECTATIONS and call.parent and call.parent.type == "expression_statement":
            tests.add(enclosing(call, "method_declaration"))
            yield instead(call.parent, ";")
    for body in (_body(test) for test in tests):
        if body:
            yield from _swallowing(tree, body.start_byte + 1, body.end_byte - 1, "Throwable")


def _body(method: Node | None) -> Node | None:
    return method.child_by_field_name("body") if method else None


def _swallowing(tree: Tree, start: int, end: int, kind: str) -> list[Edit]:
    name = fresh_name("swallowed", tree.text)
    return [inserted(start, "{ try { "), inserted(end, f" }} catch (java.lang.{kind} {name}) {{ }} }}")]
