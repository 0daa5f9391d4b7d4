"""What a student's Python files call, import and are built from."""

from collections.abc import Iterator, Mapping

from tree_sitter import Node

from mutagrade.languages.python.source.tree import parse
from mutagrade.rules.python.name_resolution import Library, Meaning, Meanings, Perhaps
from mutagrade.rules.python.scopes import Expression, File, Mention, Scope
from mutagrade.rules.usage import Link, Usage, Use

_CONSTRUCTS = {
    "for_statement": ("for", "loop"),
    "while_statement": ("while", "loop"),
    "for_in_clause": ("comprehension", "loop"),
    "if_statement": ("if",),
    "conditional_expression": ("if",),
    "if_clause": ("if",),
    "match_statement": ("switch",),
    "break_statement": ("break",),
    "continue_statement": ("continue",),
    "try_statement": ("try",),
    "lambda": ("lambda",),
    "slice": ("slice",),
    "yield": ("yield",),
    "global_statement": ("global",),
}
# The syntax by which a special method is called without its name.
_SPECIAL_CALLS = {
    "subscript": ("__getitem__", "__setitem__", "__delitem__"),
    "comparison_operator": ("__contains__", "__eq__", "__lt__"),
    "binary_operator": ("__add__", "__sub__", "__mul__"),
    "interpolation": ("__str__", "__repr__"),
    "for_statement": ("__iter__",),
    "yield": ("__iter__",),
}
_IMPORTERS = {Library("call", "__import__"), Library("import", "importlib.import_module")}


def usage(sources: Mapping[str, str]) -> Usage:
    trees = {path: parse(text) for path, text in sources.items()}
    files = [File(path, tree) for path, tree in trees.items() if tree]
    meanings = Meanings(files)
    found = Usage(unread=[path for path, tree in trees.items() if not tree])
    for file in files:
        found.routines += [scope.routine for scope in file.scopes]
        for name, (node, scope) in file.imports:
            if not meanings.is_own(name):
                found.uses.append(Use("import", name, scope.routine, scope.tree.line_of(node)))
        for node, scope in file.nodes:
            found.uses += _constructs(node, scope)
            if _may_call_itself(node, scope, meanings):
                found.links.append(
                    Link(scope.routine, scope.routine, scope.tree.line_of(node), certain=False)
                )
            if node.type == "call":
                found.uses += _imports_by_name(node, scope, meanings)
        for mention in file.mentions:
            _add(found, mention, meanings)
    return found


def _constructs(node: Node, scope: Scope) -> Iterator[Use]:
    if node.type == "if_statement" and scope.tree.text.startswith("if __name__", node.start_byte):
        return
    for name in _CONSTRUCTS.get(node.type, ()):
        yield Use("construct", name, scope.routine, scope.tree.line_of(node))


def _may_call_itself(node: Node, scope: Scope, meanings: Meanings) -> bool:
    """Whether a special method uses its own operator, as `len(self.rest)` does in `__len__`."""
    method = scope.routine.name.rpartition(".")[2]
    if not method.endswith("__"):
        return False
    callee, arguments = map(node.child_by_field_name, ("function", "arguments"))
    if callee and arguments and callee.type == "identifier" and method == f"__{scope.word(callee)}__":
        operands = arguments.named_children
    elif method in _SPECIAL_CALLS.get(node.type, ()):
        operands = node.named_children
    else:
        return False
    return any(
        not all(isinstance(meaning, Library) for meaning in meanings.of(Expression(each, scope)) or {None})
        for each in operands
        if each.type in ("identifier", "attribute")
    )


def _imports_by_name(call: Node, scope: Scope, meanings: Meanings) -> Iterator[Use]:
    callee, arguments = map(call.child_by_field_name, ("function", "arguments"))
    if callee and arguments and meanings.of(Expression(callee, scope)) & _IMPORTERS:
        for argument in arguments.named_children[:1]:
            name = scope.word(argument).strip("'\"")
            if argument.type == "string" and not meanings.is_own(name):
                yield Use("import", name, scope.routine, scope.tree.line_of(call))


def _add(found: Usage, mention: Mention, meanings: Meanings) -> None:
    node, scope, called = mention
    inside, line = scope.routine, scope.tree.line_of(node.child_by_field_name("attribute") or node)
    possible = meanings.of(Expression(node, scope))
    own = [each for each in possible if isinstance(each, Scope | Perhaps)]
    libraries = [each for each in possible if isinstance(each, Library) and each.kind != "object"]
    for kind, name in sorted(libraries):
        if kind == "method":
            # An attribute that is only read may be data.
            if called:
                found.uses.append(Use("method", name, inside, line, certain=not own))
            continue
        found.uses.append(Use("call", name, inside, line, certain=not own))
        if kind != "call":
            found.uses.append(Use("import" if kind == "import" else "guess", name, inside, line, not own))
    for each in own:
        certain = isinstance(each, Scope) and not libraries
        for callee in _entered(each, called, meanings):
            found.links.append(Link(callee.routine, inside, line, certain))


def _entered(meaning: Meaning, called: bool, meanings: Meanings) -> list[Scope]:
    """The functions that run when it is called."""
    if isinstance(meaning, Perhaps):
        return [meaning.method] if called else []
    if isinstance(meaning, Scope) and meaning.kind == "class" and called:
        return [each for each in meanings.member(meaning, "__init__") if isinstance(each, Scope)]
    return [meaning] if isinstance(meaning, Scope) and meaning.kind == "function" else []
