"""Cut a set of Python modules down to the top-level statements that some of their tests reach."""

import ast
import copy
import symtable
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass

# A module's name, and a name at its top level.
Place = tuple[str, str]
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
# pytest looks for these by name.
_IMPLICIT = ("pytestmark", "pytest_generate_tests")


@dataclass(eq=False)
class _Statement:
    node: ast.stmt
    text: str
    # The names that it binds or may change, and those that it reads.
    gives: frozenset[str]
    uses: frozenset[str]


def strip(
    modules: Mapping[str, str], roots: Iterable[Place], methods: Collection[tuple[str, str, str]] = ()
) -> dict[str, str]:
    """The modules that the roots need, with nothing else in them. `methods` are cut from their classes."""
    statements = {
        name: list(
            _statements(text, {(owner, method) for module, owner, method in methods if module == name})
        )
        for name, text in modules.items()
    }
    needed: set[Place] = set()
    waiting = list(roots)
    while waiting:
        if (place := waiting.pop()) not in needed and place[0] in modules:
            needed.add(place)
            waiting += _reached(place, statements)
    kept = {module for module, _ in needed}
    return {
        module: _text(statements[module], {name for owner, name in needed if owner == module}, modules, kept)
        for module in modules
        if module in kept
    }


def _statements(text: str, methods: set[tuple[str, str]]) -> Iterator[_Statement]:
    lines = text.split("\n")
    body = ast.parse(text).body
    for index, node in enumerate(body):
        above = body[index - 1].end_lineno or 0 if index else 0
        start = min([node.lineno, *(item.lineno for item in getattr(node, "decorator_list", ()))]) - 1
        shares_line = above > start or any(other.lineno == node.end_lineno for other in body[index + 1 :])
        while start > above and lines[start - 1].startswith("#"):
            start -= 1
        cut = isinstance(node, ast.ClassDef) and _cut_methods(node, methods)
        source = ast.unparse(node) if shares_line or cut else "\n".join(lines[start : node.end_lineno])
        yield _Statement(node, source, *names_in(node))


def _cut_methods(owner: ast.ClassDef, methods: set[tuple[str, str]]) -> bool:
    before = len(owner.body)
    kept = [item for item in owner.body if (owner.name, getattr(item, "name", "")) not in methods]
    owner.body = kept or [ast.Pass()]
    return len(kept) < before


def names_in(node: ast.stmt) -> tuple[frozenset[str], frozenset[str]]:
    """The top-level names that a statement binds or may change, and those that it reads."""
    table = symtable.symtable(ast.unparse(node), "checks", "exec")
    uses = frozenset(_globals_read(table))
    gives = {item.get_name() for item in table.get_symbols() if item.is_assigned() or item.is_imported()}
    if not isinstance(node, (*_DEFINITIONS, *_IMPORTS)):
        gives.update(_changed(node))
    return frozenset(gives), uses


def _globals_read(table: symtable.SymbolTable) -> Iterator[str]:
    for symbol in table.get_symbols():
        if symbol.is_referenced() and (symbol.is_global() or table.get_name() == "top"):
            yield symbol.get_name()
    for child in table.get_children():
        yield from _globals_read(child)


def _changed(node: ast.stmt) -> Iterator[str]:
    """The names whose values a statement may change in place, as `CASES.append(x)` or `fill(CASES)` do."""
    for inner in ast.walk(node):
        targets: list[ast.expr] = []
        if isinstance(inner, ast.Expr) and isinstance(call := inner.value, ast.Call):
            targets = [call.func] if isinstance(call.func, ast.Attribute) else call.args
        elif isinstance(inner, ast.Attribute | ast.Subscript) and not isinstance(inner.ctx, ast.Load):
            targets = [inner]
        for target in targets:
            while isinstance(target, ast.Attribute | ast.Subscript):
                target = target.value
            if isinstance(target, ast.Name):
                yield target.id


def _reached(place: Place, statements: Mapping[str, list[_Statement]]) -> Iterator[Place]:
    module, name = place
    yield from ((module, implicit) for implicit in _IMPLICIT)
    for statement in statements[module]:
        node = statement.node
        if isinstance(node, ast.ImportFrom):
            origins = [alias.name for alias in node.names if bound(alias) == name]
            source = _last(node.module or "")
            if node.names[0].name == "*" and any(name in other.gives for other in statements.get(source, ())):
                origins = [name]
            yield from ((source, origin) for origin in origins)
            yield from ((origin, "") for origin in origins if source not in statements)
        elif isinstance(node, ast.Import):
            yield from ((alias.name, "") for alias in node.names if bound(alias) == name)
        elif name in statement.gives:
            yield from ((module, used) for used in statement.uses)
            yield from _through_imports(node, statements[module])


def _through_imports(node: ast.stmt, siblings: list[_Statement]) -> Iterator[Place]:
    """What a statement takes as `module.name`, or by an import of its own."""
    nodes = list(ast.walk(node))
    imports = [item for item in (*nodes, *(other.node for other in siblings)) if isinstance(item, _IMPORTS)]
    modules = {bound(alias): _last(alias.name) for item in imports for alias in item.names}
    for item in nodes:
        if isinstance(item, ast.ImportFrom):
            yield from ((_last(item.module or ""), alias.name) for alias in item.names)
        elif isinstance(item, ast.Attribute) and isinstance(item.value, ast.Name):
            yield modules.get(item.value.id, ""), item.attr


def _last(module: str) -> str:
    """A module in a package is known by its own name."""
    return module.rpartition(".")[2]


def bound(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _text(statements: list[_Statement], names: set[str], ours: Collection[str], kept: set[str]) -> str:
    """The module's own docstring goes too, as it describes all that was there."""
    pieces: list[str] = []
    previous: ast.stmt | None = None
    for statement in statements:
        node, text = statement.node, statement.text if statement.gives & names else ""
        if isinstance(node, _IMPORTS):
            text = _import(node, names, ours, kept)
        if text:
            apart = isinstance(node, _DEFINITIONS) or isinstance(previous, _DEFINITIONS)
            new_group = isinstance(node, _IMPORTS) != isinstance(previous, _IMPORTS)
            pieces += ["\n\n" if apart else "\n" * new_group, text, "\n"]
            previous = node
    return "".join(pieces[1:])


def _import(node: ast.Import | ast.ImportFrom, names: set[str], ours: Collection[str], kept: set[str]) -> str:
    source = _last(getattr(node, "module", None) or "")
    whole = source == "__future__" or (node.names[0].name == "*" and (source in kept or source not in ours))
    pruned = copy.copy(node)
    pruned.names = [alias for alias in node.names if whole or bound(alias) in names]
    return ast.unparse(pruned) if pruned.names else ""


def strings_in(sources: Iterable[str]) -> set[str]:
    """Every string constant, by which code names its data files and settings."""
    nodes = (node for text in sources for node in ast.walk(ast.parse(text)))
    return {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
