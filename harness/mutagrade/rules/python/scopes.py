"""Walk a Python file's tree once, for its scopes, what each name is bound to, and where names are used."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tree_sitter import Node

from mutagrade.languages.source.parsing import Tree
from mutagrade.rules.usage import Routine

_COMPREHENSIONS = (
    *("list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression"),
)
_PATTERNS = (
    *("pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern", "dictionary_splat_pattern"),
    *("as_pattern_target", "tuple", "list", "typed_parameter"),
)
# A name in one of these is compared or described, and cannot be called from there.
_INERT = ("comparison_operator", "except_clause", "dotted_name", "global_statement", "nonlocal_statement")
_TYPE_TESTS = ("isinstance", "issubclass")
_NOT_VALUES = ("name", "attribute", "type", "return_type", "type_parameters", "alias")


@dataclass(eq=False)
class Scope:
    """A module, class, function or comprehension. `routine` is what the code in it belongs to."""

    kind: Literal["module", "class", "function", "block"]
    routine: Routine
    tree: Tree
    parent: Scope | None = None
    names: dict[str, list[Binding]] = field(default_factory=dict)
    # The names that `global` and `nonlocal` send to another scope.
    outer: dict[str, Scope] = field(default_factory=dict)
    # The modules from which it imports `*`.
    stars: list[str] = field(default_factory=list)
    bases: list[Node] = field(default_factory=list)

    def word(self, node: Node | None) -> str:
        """A name as Python reads it."""
        return unicodedata.normalize("NFKC", "".join(self.tree.text_of(node).split()))

    def bind(self, name: str, value: Value, start: int = 0) -> None:
        home = self.outer.get(name)
        (home or self).names.setdefault(name, []).append(Binding(value, 0 if home else start))


class Expression(NamedTuple):
    node: Node
    scope: Scope


class Instance(NamedTuple):
    """An object of one of the student's classes."""

    of: Scope


# What a name is given: a text is an imported name, and None is something unknown.
Value = Scope | Instance | Expression | str | None


class Binding(NamedTuple):
    value: Value
    # Where in the file it takes effect.
    start: int


class Mention(NamedTuple):
    """A name or attribute that is called, or that is handed on and so may be."""

    node: Node
    scope: Scope
    called: bool


class File:
    """What one walk finds. It does not recurse, so any depth is safe."""

    def __init__(self, path: str, tree: Tree) -> None:
        self.top = Scope("module", Routine(path, "", 0), tree)
        self.scopes = [self.top]
        self.nodes: list[Expression] = []
        self.mentions: list[Mention] = []
        self.imports: list[tuple[str, Expression]] = []
        # What is assigned to an attribute of any object, by the attribute's name.
        self.attributes: list[tuple[str, Value]] = []
        self._lambda_names: dict[int, str] = {}
        waiting = [(tree.root, self.top, False)]
        while waiting:
            node, scope, inert = waiting.pop()
            self.nodes.append(Expression(node, scope))
            waiting += reversed([*self._visit(node, scope, inert)])

    def _visit(self, node: Node, scope: Scope, inert: bool) -> Iterator[tuple[Node, Scope, bool]]:
        """Note what the node binds or mentions. Yields each part to visit, and whether it is inert."""
        part, inner, skipped = node.child_by_field_name, scope, None
        match node.type:
            case "identifier" | "attribute" if not inert:
                self.mentions.append(Mention(node, scope, called=False))
            case "call" if callee := part("function"):
                self.mentions.append(Mention(callee, scope, called=True))
            case "import_statement" | "import_from_statement":
                self._import(node, scope)
                return
            case "function_definition" | "class_definition" | "lambda":
                yield from self._define(node, scope)
                return
            case "assignment" | "named_expression":
                skipped = part("left") or part("name")
                self._assign(skipped, part("right") or part("value"), scope, node.end_byte)
            case "for_statement" | "for_in_clause" | "as_pattern":
                skipped = part("left") or part("alias")
                self._assign(skipped, None, scope, node.start_byte)
            case "case_pattern" | "keyword_pattern" | "splat_pattern":
                for name in node.named_children:
                    if scope.tree.text[name.start_byte : name.end_byte].isidentifier():
                        scope.bind(scope.word(name), None)
            case "global_statement" | "nonlocal_statement":
                home = self.top if node.type == "global_statement" else scope.parent or self.top
                scope.outer |= {scope.word(name): home for name in node.named_children}
            case kind if kind in _COMPREHENSIONS:
                inner = Scope("block", scope.routine, scope.tree, scope)
        is_type_test = node.type == "call" and _is_type_test(part("function"), scope)
        ignored = {child.id for name in _NOT_VALUES if (child := part(name))}
        passes_on = inert and node.type in ("argument_list", "tuple", "list", "binary_operator", "as_pattern")
        for child in node.named_children:
            if child.id not in ignored and not (child == skipped and child.type in _PATTERNS):
                is_head = child in (skipped, part("function"), part("object"))
                yield child, inner, is_head or is_type_test or passes_on or node.type in _INERT

    def _define(self, node: Node, scope: Scope) -> Iterator[tuple[Node, Scope, bool]]:
        part = node.child_by_field_name
        name = scope.word(part("name")) or self._lambda_names.get(node.id, "")
        inner = Scope("block", scope.routine, scope.tree, scope)
        if name:
            inner.kind = "class" if node.type == "class_definition" else "function"
            inner.routine = scope.routine.inner(name, node.start_byte)
            scope.bind(name, inner, node.start_byte)
            self.scopes.append(inner)
        inner.bases = bases.named_children if (bases := part("superclasses")) else []
        for index, parameter in enumerate(given.named_children if (given := part("parameters")) else ()):
            default = parameter.child_by_field_name("value")
            if index == 0 and scope.kind == "class" and scope.word(parameter) in ("self", "cls"):
                inner.bind(scope.word(parameter), Instance(scope))
            elif default:
                name = scope.word(parameter.child_by_field_name("name"))
                inner.bind(name, Expression(default, scope))
                inner.bind(name, None)
                yield default, scope, False
            else:
                self._assign(parameter, None, inner, 0)
        if body := part("body"):
            yield body, inner, False

    def _assign(self, target: Node | None, value: Node | None, scope: Scope, start: int) -> None:
        meaning = Expression(value, scope) if value else None
        if target and value and (target.type, value.type) == ("identifier", "lambda"):
            self._lambda_names[value.id] = scope.word(target)
            return
        waiting = [(target, meaning)] if target else []
        while waiting:
            target, meaning = waiting.pop()
            if target.type == "identifier":
                scope.bind(scope.word(target), meaning, start)
            elif target.type == "attribute":
                self.attributes.append((scope.word(target.child_by_field_name("attribute")), meaning))
            elif target.type in _PATTERNS:
                waiting += [(item, None) for item in target.named_children]

    def _import(self, node: Node, scope: Scope) -> None:
        module = scope.word(node.child_by_field_name("module_name")).lstrip(".")
        if any(child.type == "wildcard_import" for child in node.children):
            scope.stars.append(module)
            self.imports.append((module, Expression(node, scope)))
        for item in node.children_by_field_name("name"):
            name = scope.word(item.child_by_field_name("name") or item)
            full = f"{module}.{name}".lstrip(".")
            self.imports.append((full, Expression(node, scope)))
            if alias := scope.word(item.child_by_field_name("alias")):
                scope.bind(alias, full)
            else:
                first = name.partition(".")[0]
                scope.bind(first, full if module else first)


def _is_type_test(callee: Node | None, scope: Scope) -> bool:
    return callee is not None and callee.type == "identifier" and scope.word(callee) in _TYPE_TESTS
