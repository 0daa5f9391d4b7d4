"""Rewrite the reference so that its methods report to Recorder.java. Every line keeps its number."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from tree_sitter import Node

from mutagrade.languages.java.source.tree import parse
from mutagrade.languages.source.parsing import Tree

_RECORDER = "mutagrade_audit.Recorder"
_HOMES = "// The homes are put here."
_TYPES = ("class_declaration", "interface_declaration", "enum_declaration", "record_declaration")
_BODIES = ("class_body", "interface_body", "enum_body", "enum_body_declarations")


def recording(sources: Mapping[str, str]) -> dict[str, str]:
    """A file that cannot be parsed stays as it is, and so its calls are not seen."""
    rewritten, homes = dict(sources), []
    for path, text in sources.items():
        if tree := parse(text):
            package = "".join(
                f"{tree.text_of(each.named_children[-1])}." for each in tree.find("package_declaration")
            )
            names = (package + tree.name_of(node) for node in tree.root.children if node.type in _TYPES)
            homes += [f"HOMES.put({json.dumps(name)}, {json.dumps(path)});" for name in names]
            # Of two insertions at one place, the later must end up second.
            for place, inserted in sorted(_insertions(tree), key=lambda each: each[0])[::-1]:
                text = text[:place] + inserted + text[place:]
            rewritten[path] = text
    recorder = Path(__file__).with_name("Recorder.java").read_text("utf-8")
    return rewritten | {f"{_RECORDER.replace('.', '/')}.java": recorder.replace(_HOMES, " ".join(homes))}


def _insertions(tree: Tree) -> Iterator[tuple[int, str]]:
    for method in tree.find("method_declaration", "constructor_declaration"):
        body, owner = method.child_by_field_name("body"), _owner(method)
        modifiers = {
            each.type for child in method.children if child.type == "modifiers" for each in child.children
        }
        is_constructor = method.type == "constructor_declaration"
        if not (body and owner) or "private" in modifiers or (is_constructor and owner.type != _TYPES[0]):
            continue
        target, name = (
            "null" if "static" in modifiers else "this",
            "" if is_constructor else tree.name_of(method),
        )
        arguments = ", ".join(_parameters(tree, method))
        delegation = [child for child in body.children if child.type == "explicit_constructor_invocation"]
        yield (
            delegation[0].end_byte if delegation else body.start_byte + 1,
            f'{_RECORDER} $call = {_RECORDER}.enter({tree.name_of(owner)}.class, {target}, "{name}", '
            f"new Object[] {{{arguments}}}); try {{",
        )
        returned = method.child_by_field_name("type")
        if returned and returned.type in ("type_identifier", "scoped_type_identifier", "generic_type"):
            declared = " ".join(
                (tree.text_of(returned) + tree.text_of(method.child_by_field_name("dimensions"))).split()
            )
            for statement in _returns(body):
                # The keyword stays, and becomes the end of a variable's name.
                yield statement.start_byte, f"{{ {declared} $"
                yield statement.start_byte + len("return"), " ="
                yield statement.end_byte, f"{_RECORDER}.returns($call, $return); return $return; }}"
        yield (
            body.end_byte - 1,
            f"}} catch (Throwable $thrown) {{ {_RECORDER}.raises($call, $thrown); throw $thrown; }} "
            f"finally {{ {_RECORDER}.leave($call); }}",
        )


def _owner(method: Node) -> Node | None:
    """The type that declares a method, unless that lies inside another method, where no test can name it."""
    around, node = [], method.parent
    while node and node.parent:
        around.append(node)
        node = node.parent
    is_named = all(each.type in (*_TYPES, *_BODIES) for each in around)
    return next((each for each in around if each.type in _TYPES), None) if is_named else None


def _parameters(tree: Tree, method: Node) -> Iterator[str]:
    parameters = method.child_by_field_name("parameters")
    for each in parameters.named_children if parameters else ():
        if each.type in ("formal_parameter", "spread_parameter"):
            yield tree.name_of(each) or tree.name_of(each.named_children[-1])


def _returns(body: Node) -> Iterator[Node]:
    """The method's own return statements, and not those of a lambda or a class inside it."""
    waiting = [body]
    while waiting:
        node = waiting.pop()
        if node.type == "return_statement":
            yield node
        elif node.type not in ("lambda_expression", "class_body"):
            waiting += node.children
