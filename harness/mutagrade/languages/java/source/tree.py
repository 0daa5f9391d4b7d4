"""Parse Java with tree-sitter, at a bounded cost.

A node's `start_byte` and `end_byte` count the characters of the text, so they serve for slices and edits.
Read a node with `Tree.text_of`, never with `Node.text`. A literal has no parts, and a comment no node.

Only sound text gets a tree. The parser's recovery from errors takes quadratic time and memory: 20 kB of `a<`
costs it 900 MB when it meets the end of the text. So it is stopped at the first error, before that end.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from mutagrade.languages.java.tokens import hollow_literals

if TYPE_CHECKING:
    from tree_sitter import Language, Node, Query

# The limits count work and not seconds, so a text gets the same answer on a busy machine.
MAX_CHARACTERS = 250_000
# The lines that the parser may log for each character. Only code built to be ambiguous needs more.
_STEPS_PER_CHARACTER = 10
_CHUNK = 1024
# Empty statements, put after the text so that an unfinished one is an error well before the end.
_PADDING = b"\n" + b";" * 4
# What a parser that must stop is given to read. It ends any token that was begun.
_FILLER = b'";\n'
# What the parser logs when no reading of the text can go on. It has no other way to tell of every error.
_RECOVERING = "resume version"

_WIDE_LETTER = re.compile(r"[^\W\x00-\x7f]")
_UNREADABLE = re.compile(r"[^\x01-\x7f]")


@dataclass(frozen=True)
class Tree:
    """A text and its syntax tree, which has no errors. The root ends in a few `;` that are past the text."""

    text: str
    root: Node

    def text_of(self, node: Node | None) -> str:
        """The node as it is written, or "" for a part that is absent."""
        return self.text[node.start_byte : node.end_byte] if node else ""

    def name_of(self, node: Node) -> str:
        """The name that a declaration declares, or that an annotation or a call uses."""
        return self.text_of(node.child_by_field_name("name"))

    def find(self, *kinds: str) -> list[Node]:
        """Every node of these kinds in the grammar, in the order of the text."""
        from tree_sitter import QueryCursor

        found = QueryCursor(_query(kinds)).captures(self.root).get("found", [])
        return sorted(found, key=lambda node: (node.start_byte, -node.end_byte))


def parse(text: str) -> Tree | None:
    """The text's tree, or None if the grammar rejects it or it is past the limits."""
    if len(text) > MAX_CHARACTERS:
        return None
    code = hollow_literals(text)
    # An open bracket would take in the padding.
    if any(code.count(opening) != code.count(closing) for opening, closing in ("{}", "()")):
        return None
    root = _parse_until_error(_one_byte_each(code) + _PADDING)
    if root is None or root.has_error:
        return None
    # The padding must not have finished the text's last statement.
    return Tree(text, root) if code.rstrip()[-1:] in ("", ";", "}") else None


def _parse_until_error(data: bytes) -> Node | None:
    from tree_sitter import Parser

    failed = False
    steps_left = _STEPS_PER_CHARACTER * (len(data) + 100)

    def watch(_kind: object, message: str) -> None:
        nonlocal failed, steps_left
        steps_left -= 1
        if steps_left < 0 or message.startswith(_RECOVERING):
            failed = True

    def read(offset: int, _point: object) -> bytes:
        # The parser asks only now and then whether to stop. Until it does, it must not meet the end.
        return _FILLER if failed else data[offset : offset + _CHUNK]

    try:
        return Parser(_grammar(), logger=watch).parse(read, progress_callback=lambda *_: failed).root_node
    except ValueError:  # It was stopped.
        return None


def leaves(node: Node) -> Iterator[Node]:
    """The tokens under a node, in order. It does not recurse, so any depth is safe."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        if node.child_count:
            waiting += reversed(node.children)
        else:
            yield node


def _one_byte_each(text: str) -> bytes:
    """Beyond ASCII, a letter becomes `$`, which suits a name. The rest become `#`, which is an error."""
    return _UNREADABLE.sub("#", _WIDE_LETTER.sub("$", text)).encode("ascii")


@cache
def _grammar() -> Language:
    import tree_sitter_java
    from tree_sitter import Language

    return Language(tree_sitter_java.language())


@cache
def _query(kinds: tuple[str, ...]) -> Query:
    from tree_sitter import Query

    return Query(_grammar(), "[" + " ".join(f"({kind})" for kind in kinds) + "] @found")
