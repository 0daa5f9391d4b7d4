"""Parse students' text with tree-sitter, at a bounded cost.

The parser is given one byte for each character, so a node's `start_byte` and `end_byte` serve for slices and
edits of the text. Read a node with `Tree.text_of`, never with `Node.text`.

Only sound text gets a tree. The parser's recovery from errors takes quadratic time and memory: 20 kB of `a<`
costs it 900 MB when it meets the end of the text. A text of the usual length is too short for that to matter.
A longer one is stopped at its first error, by a watch on the parser's log that makes it 15 times slower.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import count
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Language, Node, Query

# The limits count work and not seconds, so a text gets the same answer on a busy machine.
MAX_CHARACTERS = 250_000
# The lines that the parser may log for each character. Only code built to be ambiguous needs more.
_STEPS_PER_CHARACTER = 10
# The most tokens that are parsed without the watch. The worst such text found takes under two seconds.
_FEW_TOKENS = 2_000
_TOKEN = re.compile(rb"[\w$]+|\S")
_STEPS_PER_REPORT = 100
_CHUNK = 1024
# What the parser logs when no reading of the text can go on. It has no other way to tell of every error.
_RECOVERING = "resume version"


@dataclass(frozen=True)
class Tree:
    """A text and its syntax tree, which has no errors. The root ends in padding that is past the text."""

    text: str
    root: Node
    grammar: Language

    def text_of(self, node: Node | None) -> str:
        """The node as it is written, or "" for a part that is absent."""
        return self.text[node.start_byte : node.end_byte] if node else ""

    def name_of(self, node: Node) -> str:
        """The name that a declaration declares, or that an annotation or a call uses."""
        return self.text_of(node.child_by_field_name("name"))

    def find(self, *kinds: str) -> list[Node]:
        """Every node of these kinds in the grammar, in the order of the text."""
        from tree_sitter import QueryCursor

        found = QueryCursor(_query(self.grammar, kinds)).captures(self.root).get("found", [])
        return sorted(found, key=lambda node: (node.start_byte, -node.end_byte))

    def line_of(self, node: Node) -> int:
        """The line on which the node begins, counted from 1."""
        return bisect_left(self._line_ends, node.start_byte) + 1

    @cached_property
    def _line_ends(self) -> list[int]:
        return [index for index, character in enumerate(self.text) if character == "\n"]


def parse_sound_text(grammar: Language, data: bytes, filler: bytes) -> Node | None:
    """The root, or None if the grammar rejects the data or it takes too many steps.

    `data` ends in padding, which makes an unfinished statement an error well before the end.
    `filler` is what a parser that must stop is given to read. It ends any token that was begun.
    """
    is_short = len(data) <= _FEW_TOKENS or len(_TOKEN.findall(data)) <= _FEW_TOKENS
    try:
        root = _parse_freely(grammar, data) if is_short else _parse_until_error(grammar, data, filler)
    except ValueError:  # It was stopped.
        return None
    return None if root.has_error else root


def _parse_freely(grammar: Language, data: bytes) -> Node:
    from tree_sitter import Parser

    reports = count()
    most_reports = _STEPS_PER_CHARACTER * (len(data) + 100) // _STEPS_PER_REPORT

    def must_stop(_offset: int, has_error: bool) -> bool:
        return has_error or next(reports) > most_reports

    def read(offset: int, _point: object) -> bytes:
        return data[offset : offset + _CHUNK]

    return Parser(grammar).parse(read, progress_callback=must_stop).root_node


def _parse_until_error(grammar: Language, data: bytes, filler: bytes) -> Node:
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
        return filler if failed else data[offset : offset + _CHUNK]

    return Parser(grammar, logger=watch).parse(read, progress_callback=lambda *_: failed).root_node


@cache
def _query(grammar: Language, kinds: tuple[str, ...]) -> Query:
    from tree_sitter import Query

    return Query(grammar, "[" + " ".join(f"({kind})" for kind in kinds) + "] @found")
