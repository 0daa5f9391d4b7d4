"""The small changes that make a Java mutant: PIT's default operators, and some more, as edits to the text.

No types are known here, so a few changes will not compile. Screening drops those.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from mutagrade.languages.source.parsing import Tree

_BOUNDARY = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_NEGATED = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_LOGIC = {"&&": "||", "||": "&&"}
_MATH = {"+": "-", "-": "+", "*": "/", "/": "*", "%": "*"}
_MATH |= {"&": "|", "|": "&", "^": "&", "<<": ">>", ">>": "<<", ">>>": "<<"}
_RETURNED = {
    **dict.fromkeys(("boolean", "Boolean"), ("true", "false")),
    **dict.fromkeys(("byte", "short", "char", "int", "long", "float", "double"), ("0",)),
    **dict.fromkeys(("Byte", "Short", "Character", "Integer"), ("0",)),
    **dict.fromkeys(("List", "Collection", "Iterable"), ("java.util.Collections.emptyList()",)),
    "Long": ("0L",),
    "Float": ("0f",),
    "Double": ("0.0",),
    "String": ('""',),
    "Set": ("java.util.Collections.emptySet()",),
    "Map": ("java.util.Collections.emptyMap()",),
    "Optional": ("java.util.Optional.empty()",),
    "Stream": ("java.util.stream.Stream.empty()",),
}
# What a lambda returns, by the method that it is passed to.
_LAMBDA_TYPES = {
    **dict.fromkeys(("filter", "anyMatch", "allMatch", "noneMatch", "removeIf"), "boolean"),
    **dict.fromkeys(("takeWhile", "dropWhile"), "boolean"),
    **dict.fromkeys(("mapToInt", "mapToLong", "mapToDouble", "comparingInt", "sort", "sorted"), "int"),
    **dict.fromkeys(("forEach", "ifPresent"), "void"),
}
_OPPOSITES = {"min": "max", "floor": "ceil", "anyMatch": "allMatch", "range": "rangeClosed"}
_OPPOSITES |= {"toLowerCase": "toUpperCase", "startsWith": "endsWith", "indexOf": "lastIndexOf"}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}
# Methods that give the same type as they are called on, so a chain still compiles without them.
_LINKS = {"trim", "strip", "toLowerCase", "toUpperCase", "replace", "replaceAll", "substring", "reverse"}
_LINKS |= {"filter", "sorted", "distinct", "skip", "limit", "reversed", "thenComparing", "clone"}
_LINKS |= {"abs", "negate", "add", "subtract", "multiply", "divide", "mod"}
_VALUES = ("identifier", "field_access", "method_invocation", "array_access", "binary_expression")


class Change(NamedTuple):
    """The text that takes the place of the characters from `start` to `end`."""

    start: int
    end: int
    text: str


def changes(tree: Tree) -> Iterator[Change]:
    """Every change, in the order of the text."""
    for node in tree.find(*_OPERATORS):
        if not _is_exempt(tree, node):
            yield from _OPERATORS[node.type](tree, node)


def further_changes(tree: Tree) -> Iterator[Change]:
    """Wrong arguments, repeated calls, results that are one out, and conditions that always hold."""
    for node in tree.find("argument_list", "expression_statement", "return_statement", "if_statement"):
        if _is_exempt(tree, node) or _kind(node.parent and node.parent.parent) == "throw_statement":
            continue
        if node.type == "argument_list":
            yield from _arguments(tree, node)
        elif node.type == "if_statement":
            yield _replace(_bare(_field(node, "condition")), "true")
        elif node.type == "expression_statement":
            yield _replace(node, f"{{ {tree.text_of(node)} {tree.text_of(node)} }}")
        elif node.named_children:
            yield from _one_out(tree, node.named_children[0])


def _arguments(tree: Tree, node: Node) -> Iterator[Change]:
    values = [child for child in node.named_children if child.type in _VALUES]
    for value in values:
        yield _replace(value, "null")
        yield from _one_out(tree, value)
    for first, second in pairwise(values):
        between = tree.text[first.end_byte : second.start_byte]
        yield Change(first.start_byte, second.end_byte, tree.text_of(second) + between + tree.text_of(first))


def _one_out(tree: Tree, value: Node) -> Iterator[Change]:
    if value.type in _VALUES:
        yield from (_replace(value, f"{tree.text_of(value)} {sign} 1") for sign in "+-")


def _is_exempt(tree: Tree, node: Node) -> bool:
    """Annotations, assertions and an exception's arguments are not behaviour that checks can see."""
    for above in _ancestors(node):
        if above.type in ("annotation", "assert_statement") or tree.name_of(above) == "serialVersionUID":
            return True
        if above.type == "argument_list" and above.parent and _kind(above.parent.parent) == "throw_statement":
            return True
    return False


def _binary(tree: Tree, node: Node) -> Iterator[Change]:
    operator = _field(node, "operator")
    if operator.type == "+" and _is_text(node):
        return
    for table in (_BOUNDARY, _NEGATED, _MATH, _LOGIC):
        if operator.type in table:
            yield _replace(operator, table[operator.type])
    if operator.type in _LOGIC:
        yield from _negated(tree, _field(node, "left"))
        yield from _negated(tree, _field(node, "right"))


def _is_text(node: Node) -> bool:
    """Whether it is plainly a string, or a sum that has one in it."""
    while node.type == "binary_expression" and _field(node, "operator").type == "+":
        if _field(node, "right").type == "string_literal":
            return True
        node = _field(node, "left")
    return node.type == "string_literal"


def _assignment(tree: Tree, node: Node) -> Iterator[Change]:
    operator = _field(node, "operator")
    if operator.type[:-1] in _MATH and not _is_text(_field(node, "right")):
        yield _replace(operator, _MATH[operator.type[:-1]] + "=")
    if operator.type != "=":
        yield _replace(operator, "=")


def _update(tree: Tree, node: Node) -> Iterator[Change]:
    for child in node.children:
        if child.type in ("++", "--"):
            yield _replace(child, "--" if child.type == "++" else "++")


def _unary(tree: Tree, node: Node) -> Iterator[Change]:
    operator = _field(node, "operator")
    if operator.type != "+":
        yield _replace(node, _apart(tree, node, tree.text_of(_field(node, "operand"))))


def _branch(tree: Tree, node: Node) -> Iterator[Change]:
    """A condition is negated, and that of an `if` or a `?` is also made false, which drops its case."""
    if condition := node.child_by_field_name("condition"):
        yield from _negated(tree, condition)
        if node.type in ("if_statement", "ternary_expression"):
            yield _replace(_bare(condition), _apart(tree, _bare(condition), "false"))


def _negated(tree: Tree, condition: Node) -> Iterator[Change]:
    """The negation of a condition that has no operator of its own to change."""
    node = _bare(condition)
    if node.type == "instanceof_expression":
        yield _replace(node, f"!({tree.text_of(node)})")
    elif node.type in ("identifier", "method_invocation", "field_access", "array_access"):
        yield _replace(node, f"!{tree.text_of(node)}")


def _statement(tree: Tree, node: Node) -> Iterator[Change]:
    """A call is left out, and so is an assignment or a step."""
    if node.named_children[0].type == "switch_expression":
        return
    if _kind(node.parent) not in ("block", "constructor_body", "switch_block_statement_group"):
        yield _replace(node, "{ }")
        return
    start, end = tree.text.rfind("\n", 0, node.start_byte) + 1, tree.text.find("\n", node.end_byte) + 1
    is_alone = end and tree.text[start:end].strip() == tree.text_of(node)
    yield Change(start, end, "") if is_alone else _replace(node, "")


def _return(tree: Tree, node: Node) -> Iterator[Change]:
    owners = (each for each in _ancestors(node) if each.type in ("method_declaration", "lambda_expression"))
    if node.named_children and (owner := next(owners, None)):
        yield from _returned(tree, owner, node.named_children[0])


def _lambda(tree: Tree, node: Node) -> Iterator[Change]:
    if (body := _field(node, "body")).type != "block":
        yield from _returned(tree, node, body)


def _returned(tree: Tree, owner: Node, value: Node) -> Iterator[Change]:
    """The empty value of the type that `owner` returns, or else null."""
    if owner.type == "lambda_expression":
        call = owner.parent.parent if owner.parent else None
        name = _LAMBDA_TYPES.get(tree.name_of(call), "") if call else ""
    elif owner.child_by_field_name("dimensions") or _field(owner, "type").type == "array_type":
        name = ""
    else:
        name = tree.text_of(_field(owner, "type")).partition("<")[0].rpartition(".")[2].strip()
    for text in ("{ }",) if name == "void" else _RETURNED.get(name, ("null",)):
        yield _replace(value, _apart(tree, value, text))


def _call(tree: Tree, node: Node) -> Iterator[Change]:
    name, target = tree.name_of(node), node.child_by_field_name("object")
    if target and name in _OPPOSITES:
        yield _replace(_field(node, "name"), _OPPOSITES[name])
    if target and name in _LINKS and _kind(node.parent) != "expression_statement":
        is_static = tree.text_of(target) == "Math"
        kept = tree.text_of(_field(node, "arguments") if is_static else target)
        yield _replace(node, kept)


def _jump(tree: Tree, node: Node) -> Iterator[Change]:
    keyword = node.children[0]
    if _kind(node.parent) != "switch_block_statement_group":
        yield _replace(keyword, "continue" if keyword.type == "break" else "break")
    elif keyword.type == "break":
        yield _replace(node, "")


def _number(tree: Tree, node: Node) -> Iterator[Change]:
    text = tree.text_of(node).replace("_", "")
    digits = text.rstrip("lLfFdD")
    if digits.isdecimal():
        yield _replace(node, f"{int(digits) + 1}{text[len(digits) :]}")
    elif digits.replace(".", "").isdecimal():
        whole, _, fraction = digits.partition(".")
        yield _replace(node, f"{int(whole or 0) + 1}.{fraction}{text[len(digits) :]}")


def _truth(tree: Tree, node: Node) -> Iterator[Change]:
    yield _replace(node, "false" if node.type == "true" else "true")


def _string(tree: Tree, node: Node) -> Iterator[Change]:
    yield _replace(node, '"X"' if tree.text_of(node) == '""' else '""')


def _character(tree: Tree, node: Node) -> Iterator[Change]:
    """The next character, so that the end of a range moves by one."""
    inside = tree.text_of(node)[1:-1]
    following = chr(ord(inside) + 1) if len(inside) == 1 and " " <= inside < "~" else "X"
    yield _replace(node, "'X'" if following in "'\\" else f"'{following}'")


def _replace(node: Node, text: str) -> Change:
    return Change(node.start_byte, node.end_byte, text)


def _apart(tree: Tree, node: Node, text: str) -> str:
    """The text, kept from joining the word before it, as in `return(x)`."""
    return f" {text}" if tree.text[node.start_byte - 1].isalnum() else text


def _bare(node: Node) -> Node:
    while node.type == "parenthesized_expression":
        node = node.named_children[0]
    return node


def _field(node: Node, name: str) -> Node:
    child = node.child_by_field_name(name)
    assert child is not None, f"the grammar gives every {node.type} its {name}"
    return child


def _kind(node: Node | None) -> str:
    return node.type if node else ""


def _ancestors(node: Node) -> Iterator[Node]:
    while node.parent:
        node = node.parent
        yield node


_OPERATORS: dict[str, Callable[[Tree, Node], Iterator[Change]]] = {
    "binary_expression": _binary,
    "assignment_expression": _assignment,
    "update_expression": _update,
    "unary_expression": _unary,
    "if_statement": _branch,
    "ternary_expression": _branch,
    "while_statement": _branch,
    "do_statement": _branch,
    "for_statement": _branch,
    "expression_statement": _statement,
    "return_statement": _return,
    "lambda_expression": _lambda,
    "method_invocation": _call,
    "break_statement": _jump,
    "continue_statement": _jump,
    "decimal_integer_literal": _number,
    "decimal_floating_point_literal": _number,
    "true": _truth,
    "false": _truth,
    "string_literal": _string,
    "character_literal": _character,
}
