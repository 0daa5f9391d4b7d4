"""What a Java file declares, read from its syntax tree."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from mutagrade.languages.java.source.tree import leaves
from mutagrade.languages.java.tokens import WORD
from mutagrade.languages.source.parsing import Tree

if TYPE_CHECKING:
    from tree_sitter import Node

TEST_ANNOTATIONS = ("Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory")
_TEST_PARENTS = ("TestCase", "junit.framework.TestCase")
# The grammar's name for each kind of type, and its keyword.
_KEYWORDS = {
    "class_declaration": "class",
    "interface_declaration": "interface",
    "annotation_type_declaration": "interface",
    "enum_declaration": "enum",
    "record_declaration": "record",
}
_PARENT_CLAUSES = ("superclass", "super_interfaces", "extends_interfaces")
_ANNOTATIONS = ("annotation", "marker_annotation")
_METHODS = ("method_declaration", "annotation_type_element_declaration")
_FIELDS = ("field_declaration", "constant_declaration")
_VARIABLES = (
    *("variable_declarator", "formal_parameter", "catch_formal_parameter"),
    *("enhanced_for_statement", "resource", "instanceof_expression"),
)
_PATTERNS = ("type_pattern", "record_pattern_component")


@dataclass(frozen=True)
class Package:
    """A package statement, and where it stands."""

    start: int
    end: int
    name: str


@dataclass(frozen=True)
class Import:
    """An import statement. `steps` is the dotted name, and may end in `*`."""

    start: int
    end: int
    steps: tuple[str, ...]
    static: bool


@dataclass
class Type:
    """A top-level class, interface, enum or record, with the comments and annotations above it."""

    name: str
    start: int
    end: int
    # Where the word `public` stands, if it does.
    public: int | None


@dataclass(frozen=True)
class Main:
    """A `main` method: where it stands, and the name of its parameter, or "" if it has none."""

    start: int
    parameter: str


@dataclass
class Declarations:
    """The facts by which a file is found, named and moved."""

    package: Package | None = None
    imports: list[Import] = field(default_factory=list)
    types: list[Type] = field(default_factory=list)
    # The name of every type, nested ones too, with its keyword.
    kinds: dict[str, str] = field(default_factory=dict)
    # The first name after each `extends` and `implements`.
    parents: set[str] = field(default_factory=set)
    main: Main | None = None
    has_tests: bool = False


def read_declarations(tree: Tree) -> Declarations:
    """What the parsed file declares."""
    found = Declarations(types=list(_top_types(tree)))
    statements = ("package_declaration", "import_declaration", "method_declaration")
    for node in tree.find(*statements, *_KEYWORDS, *_PARENT_CLAUSES, *_ANNOTATIONS):
        if node.type == "package_declaration":
            found.package = found.package or _package(tree, node)
        elif node.type == "import_declaration":
            found.imports.append(_import(tree, node))
        elif node.type == "method_declaration":
            found.main = found.main or _main(tree, node)
        elif node.type in _KEYWORDS:
            found.kinds.setdefault(tree.name_of(node), _KEYWORDS[node.type])
        elif node.type in _ANNOTATIONS:
            found.has_tests |= tree.name_of(node).rpartition(".")[2] in TEST_ANNOTATIONS
        else:
            parent = node.children[-1]
            found.parents.add(tree.text_of(next(leaves(parent))))
            found.has_tests |= node.type == "superclass" and tree.text_of(parent) in _TEST_PARENTS
    return found


def member_names(tree: Tree) -> set[str]:
    """The methods and fields of the file's types, other than anonymous ones."""
    members = (member for node in tree.find(*_KEYWORDS) for member in _members(node))
    return {name for node in members if node.type in (*_METHODS, *_FIELDS) for name in _names(tree, node)}


def declared_names(tree: Tree) -> set[str]:
    """The file's types, methods, fields, parameters and variables, any of which can hide an import."""
    names = {tree.name_of(node) for node in tree.find(*_KEYWORDS, *_METHODS, *_VARIABLES)}
    return names | {tree.text_of(node.children[-1]) for node in tree.find(*_PATTERNS)}


def importable_names(tree: Tree) -> dict[str, set[str]]:
    """For each type, what `import static Type.*` brings in: static members, constants and nested types."""
    found: dict[str, set[str]] = {}
    for node in tree.find(*_KEYWORDS):
        names = found.setdefault(tree.name_of(node), set())
        for member in _members(node):
            is_static = _modifier(member, "static") and not _modifier(member, "private")
            if is_static or member.type in (*_KEYWORDS, "enum_constant", "constant_declaration"):
                names.update(_names(tree, member))
    return found


def case_label_starts(tree: Tree) -> set[int]:
    """Where each constant of each `case` begins."""
    return {child.start_byte for label in tree.find("switch_label") for child in label.named_children}


def _top_types(tree: Tree) -> Iterator[Type]:
    start = 0
    for node in tree.root.children:
        if node.type in _KEYWORDS:
            public = _modifier(node, "public")
            yield Type(tree.name_of(node), start, node.end_byte, public.start_byte if public else None)
        start = node.end_byte


def _package(tree: Tree, node: Node) -> Package:
    keyword, name, _semicolon = node.children[-3:]
    return Package(keyword.start_byte, node.end_byte, "".join(map(tree.text_of, leaves(name))))


def _import(tree: Tree, node: Node) -> Import:
    steps = tuple(tree.text_of(leaf) for part in node.named_children for leaf in leaves(part))
    static = node.children[1].type == "static"
    return Import(node.start_byte, node.end_byte, tuple(step for step in steps if step != "."), static)


def _main(tree: Tree, method: Node) -> Main | None:
    result, parameters = method.child_by_field_name("type"), method.child_by_field_name("parameters")
    if not (tree.name_of(method) == "main" and result and result.type == "void_type" and parameters):
        return None
    words = [word for word in map(tree.text_of, leaves(parameters)) if WORD.fullmatch(word)]
    return Main(result.start_byte, words[-1] if words else "")


def _modifier(declaration: Node, keyword: str) -> Node | None:
    modifiers = [child for child in declaration.children[:1] if child.type == "modifiers"]
    return next((word for child in modifiers for word in child.children if word.type == keyword), None)


def _members(declaration: Node) -> Iterator[Node]:
    body = declaration.child_by_field_name("body")
    for child in body.named_children if body else ():
        yield from child.named_children if child.type == "enum_body_declarations" else [child]


def _names(tree: Tree, member: Node) -> list[str]:
    """One declaration may name several fields."""
    return [tree.name_of(node) for node in member.children_by_field_name("declarator") or [member]]
