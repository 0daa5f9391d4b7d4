"""Rewrites of Java that keep every value, every exception and the order of evaluation.

None needs to know a type that the text does not spell out.
"""

from collections.abc import Callable, Iterator

from tree_sitter import Node

from mutagrade.languages.java.source.tree import leaves
from mutagrade.languages.source.model import Edit
from mutagrade.languages.source.parsing import Tree
from mutagrade.mutants.java.splicing import enclosing, inserted, instead, parsed, spliced
from mutagrade.mutants.twin_styles import Style, fresh_name, styles

# Gives edits that do not overlap.
_Rule = Callable[[Tree], Iterator[Edit]]

_FUNCTIONS = ("method_declaration", "constructor_declaration", "compact_constructor_declaration")
# What goes before a function's statements, and what after them.
_PADDINGS = {
    "loop": ("for (int {0} = 0; {0} < 1; {0}++) {{ }}", ""),
    "flag": ("boolean {0} = true; if (!{0}) throw new java.lang.AssertionError();", ""),
    "finally": ("boolean {0} = false; try {{", "}} finally {{ {0} = true; }} "),
}


def _swap_branches(tree: Tree) -> Iterator[Edit]:
    """Of two that are nested, the inner one is swapped."""
    taken = len(tree.text)
    for node in reversed(tree.find("if_statement", "ternary_expression")):
        test, first, second = map(node.child_by_field_name, ("condition", "consequence", "alternative"))
        if not (test and first and second) or node.end_byte > taken:
            continue
        taken = node.start_byte
        if node.type == "if_statement":
            yield instead(test, f"(!{tree.text_of(test)})")
            yield from (instead(first, _braced(tree, second)), instead(second, _braced(tree, first)))
        else:
            yield instead(test, f"!({tree.text_of(test)})")
            yield from (instead(first, tree.text_of(second)), instead(second, tree.text_of(first)))


def _braced(tree: Tree, statement: Node) -> str:
    text = tree.text_of(statement)
    return text if statement.type == "block" else f"{{ {text} }}"


def _name_results(tree: Tree) -> Iterator[Edit]:
    name = fresh_name("outcome", tree.text)
    for node in tree.find("return_statement"):
        # A lambda does not say what type it returns.
        method = enclosing(node, "lambda_expression", *_FUNCTIONS)
        if method and method.type == "method_declaration" and node.named_children:
            kind = "".join(tree.text_of(method.child_by_field_name(part)) for part in ("type", "dimensions"))
            opening, closing = ("", "") if _is_in_block(node) else ("{ ", " }")
            gap = "" if tree.text[node.children[0].end_byte].isspace() else " "
            yield instead(node.children[0], f"{opening}{kind} {name} ={gap}")
            yield inserted(node.end_byte, f"{_next_line(tree, node)}return {name};{closing}")


def _break_out(tree: Tree) -> Iterator[Edit]:
    for node in tree.find("while_statement", "for_statement"):
        test, body = node.child_by_field_name("condition"), node.child_by_field_name("body")
        if test and body and body.type == "block" and body.named_children and _is_movable(test):
            text = tree.text_of(test) if node.type == "while_statement" else f"({tree.text_of(test)})"
            yield instead(test, "(true)" if node.type == "while_statement" else "")
            first = body.named_children[0]
            yield inserted(first.start_byte, f"if (!{text}) break;{_next_line(tree, first)}")


def _name_conditions(tree: Tree) -> Iterator[Edit]:
    name = fresh_name("holds", tree.text)
    for number, node in enumerate(tree.find("if_statement"), 1):
        test = node.child_by_field_name("condition")
        if test and _is_in_block(node) and _is_movable(test):
            declaration = f"boolean {name}{number} = {tree.text_of(test.named_children[0])};"
            yield inserted(node.start_byte, declaration + _next_line(tree, node))
            yield instead(test, f"({name}{number})")


def _is_movable(test: Node) -> bool:
    """Not if it binds or assigns a variable, holds statements, or is a constant that the compiler heeds."""
    tokens = {leaf.type for leaf in leaves(test)}
    return "identifier" in tokens and not tokens & {"instanceof", "=", "{"}


def _is_in_block(statement: Node) -> bool:
    return statement.parent is not None and statement.parent.type in ("block", "constructor_body")


def _next_line(tree: Tree, statement: Node) -> str:
    """What parts this statement from one beside it: a new line if it begins its own."""
    before = tree.text[tree.text.rfind("\n", 0, statement.start_byte) + 1 : statement.start_byte]
    return " " if before.strip() else f"\n{before}"


STYLES: tuple[Style[_Rule], ...] = tuple(
    styles(
        ("Results are named before they are returned", (_name_results,)),
        ("Branches are swapped, and loops end by `break`", (_swap_branches, _break_out)),
        ("Conditions are named before they are tested", (_name_conditions,)),
    )
)


def restyled(style: Style[_Rule], source: str) -> str:
    """Every method and constructor in this style."""
    tree = parsed(source)
    originals = {tree.text_of(body) for body in _bodies(tree)}
    for rule in style.rules:
        tree = parsed(spliced(tree.text, rule(tree)))
    plain = [body for body in _bodies(tree) if tree.text_of(body) in originals]
    return spliced(
        tree.text, [edit for body in plain for each in style.paddings for edit in _pad(tree, body, each)]
    )


def _bodies(tree: Tree) -> list[Node]:
    return [body for node in tree.find(*_FUNCTIONS) if (body := node.child_by_field_name("body"))]


def _pad(tree: Tree, body: Node, padding: str) -> Iterator[Edit]:
    name = fresh_name(f"{padding}Step", tree.text)
    before, after = (text.format(name) for text in _PADDINGS[padding])
    # Nothing may come before `this(...)` or `super(...)`.
    calls = [child for child in body.children if child.type == "explicit_constructor_invocation"]
    gap = _next_line(tree, body.named_children[0]) if body.named_children else " "
    yield inserted((calls or body.children)[0].end_byte, gap + before)
    yield inserted(body.end_byte - 1, after)
