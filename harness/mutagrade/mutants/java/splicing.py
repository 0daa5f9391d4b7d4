"""Find the parts of a Java file, and put other text in their place."""

from collections.abc import Iterable

from tree_sitter import Node

from mutagrade.languages.java.source.tree import parse
from mutagrade.languages.source.model import Edit
from mutagrade.languages.source.parsing import Tree


def parsed(source: str) -> Tree:
    """Raises ValueError if the source cannot be parsed."""
    tree = parse(source)
    if tree is None:
        raise ValueError("a Java file is too long to parse, or newer than our grammar")
    return tree


def enclosing(node: Node, *kinds: str) -> Node | None:
    """The nearest node above this one that is of one of these kinds."""
    above = node.parent
    while above and above.type not in kinds:
        above = above.parent
    return above


def instead(node: Node, text: str) -> Edit:
    return node.start_byte, node.end_byte, text


def inserted(offset: int, text: str) -> Edit:
    return offset, offset, text


def spliced(source: str, edits: Iterable[Edit]) -> str:
    """Apply edits that do not overlap. Insertions at one place keep their order."""
    pieces, done = [], 0
    for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
        pieces += [source[done:start], text]
        done = end
    return "".join(pieces) + source[done:]
