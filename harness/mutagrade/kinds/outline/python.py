"""The names and signatures that a Python suite needs, from its source. In doubt, work has them."""

import ast
import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence

from mutagrade.kinds.outline.languages import Need
from mutagrade.languages.project import Project
from mutagrade.languages.runtime import Build

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_DEFINITIONS = (*_FUNCTIONS, ast.ClassDef)
_PLAIN_DECORATORS = {"staticmethod", "classmethod"}

Function = ast.FunctionDef | ast.AsyncFunctionDef


def needs(project: Project, build: Build, required: Sequence[str]) -> list[Need]:
    nodes = [node for path in project.entries for node in ast.walk(ast.parse(project.sources[path]))]
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    imported = {node.name for node in nodes if isinstance(node, ast.alias)}
    bare = {node.id for node in nodes if isinstance(node, ast.Name)} if "*" in imported else set()
    calls: defaultdict[str, set[str]] = defaultdict(set)
    for call in nodes:
        if isinstance(call, ast.Call) and (shape := _shape(call)):
            calls[ast.unparse(call.func).rpartition(".")[2]].add(shape)
    found = []
    for path in filter(project.sources.__contains__, required):
        for name, node in _defined(ast.parse(project.sources[path]).body).items():
            if name in attributes | imported | bare:
                found.append(_need(path, name, node, calls[name]))
                members = _defined(node.body) if isinstance(node, ast.ClassDef) else {}
                found += [
                    _need(path, f"{name}.{inner}", member, calls[inner])
                    for inner, member in members.items()
                    if inner in attributes and inner != "__init__"
                ]
    return found


def _shape(call: ast.Call) -> str:
    """The number of positional arguments, and then the names of the others. Empty if a `*` hides them."""
    keywords = [keyword.arg or "" for keyword in call.keywords]
    is_starred = "" in keywords or any(isinstance(argument, ast.Starred) for argument in call.args)
    return "" if is_starred else " ".join([str(len(call.args)), *sorted(keywords)])


def _defined(body: list[ast.stmt]) -> dict[str, ast.stmt]:
    """The definitions and plain assignments of a module or a class."""
    found: dict[str, ast.stmt] = {}
    for node in body:
        if isinstance(node, _DEFINITIONS):
            found[node.name] = node
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            found |= {target.id: node for target in targets if isinstance(target, ast.Name)}
    return found


def _need(path: str, name: str, node: ast.stmt, shapes: set[str]) -> Need:
    """A call that the solution would refuse is one to a namesake, and is left out."""
    if not (signature := _signature(node, is_member="." in name)):
        return Need(name, path, name)
    function, bound = signature
    parameters = [
        each.arg for each in (*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs)
    ]
    calls = sorted(shape for shape in shapes if _takes(function, bound, shape))
    return Need(f"{name}({', '.join(parameters[bound:])})", path, name, calls)


def _signature(node: ast.stmt, *, is_member: bool) -> tuple[Function, int] | None:
    """The function that a call runs, and how many arguments it is given unseen. None if that is not plain."""
    if isinstance(node, ast.ClassDef):
        start = _defined(node.body).get("__init__")
        return _signature(start, is_member=True) if start and not node.decorator_list else None
    if not isinstance(node, _FUNCTIONS):
        return None
    decorators = set(map(ast.unparse, node.decorator_list))
    is_bound = is_member and "staticmethod" not in decorators
    return (node, int(is_bound)) if decorators <= _PLAIN_DECORATORS else None


def _takes(function: Function, bound: int, shape: str) -> bool:
    count, *keywords = shape.split()
    given, args = int(count) + bound, function.args
    positional = [each.arg for each in (*args.posonlyargs, *args.args)]
    by_name = {each.arg for each in (*args.args, *args.kwonlyargs)}.difference(positional[:given])
    wanted = positional[given : len(positional) - len(args.defaults)]
    wanted += [
        each.arg for each, default in zip(args.kwonlyargs, args.kw_defaults, strict=True) if not default
    ]
    is_room = (given <= len(positional) or args.vararg) and (by_name.issuperset(keywords) or args.kwarg)
    return bool(is_room) and set(wanted) <= set(keywords)


def fault(need: Need, project: Project, build: Build) -> str:
    name = posixpath.basename(need.owner)
    namesakes = [path for path in project.origins if posixpath.basename(path) == name]
    path = next((path for path in namesakes if need.owner.endswith(path)), next(iter(namesakes), None))
    if path is None:
        return f"You did not hand in {need.owner}."
    module = ast.parse(project.sources[path])
    top, _, inner = need.name.partition(".")
    node = _defined(module.body).get(top)
    if node is None:
        is_possible = not {top, "*", "__getattr__"}.isdisjoint(_bound(module, inside_functions=False))
        return "" if is_possible else f"{project.origins[path]} has no {top}."
    if inner:
        if not isinstance(node, ast.ClassDef):
            return ""
        owner, node = node, _defined(node.body).get(inner)
        is_open = owner.bases or owner.decorator_list or {inner, "__getattr__"} & {*_bound(module)}
        if node is None:
            return "" if is_open else f"The class {top} has no {inner}."
    signature = _signature(node, is_member=bool(inner))
    refused = [shape for shape in need.calls if signature and not _takes(*signature, shape)]
    if not refused:
        return ""
    count, *keywords = refused[0].split()
    arguments = ", ".join([*["..."] * int(count), *(f"{keyword}=..." for keyword in keywords)])
    where = f"{project.origins[path]}, line {node.lineno}"
    return f"The tests call {need.name}({arguments}), and yours cannot be called so ({where})."


def _bound(node: ast.AST, *, inside_functions: bool = True) -> Iterator[str]:
    """The names that may be given a value otherwise than by a method's `def`."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.alias):
            yield child.asname or child.name
        elif isinstance(child, ast.Name | ast.Attribute) and isinstance(child.ctx, ast.Store):
            yield child.id if isinstance(child, ast.Name) else child.attr
        elif isinstance(child, _DEFINITIONS) and (not inside_functions or child.name == "__getattr__"):
            yield child.name
        else:
            yield from _bound(child, inside_functions=inside_functions)
