"""The names that a Java file declares inside its types and methods.

As in `declarations`, the file need not compile, `code` has no comments or literals, and the time is linear.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mutagrade.languages.java.source.declarations import BRACE_OR_TYPE, without_type_arguments
from mutagrade.languages.java.tokens import WORD

_ANNOTATION = re.compile(r"@(?!interface\b)[\w$.]+(?:\s{0,40}\(\))?")
_NEXT_VARIABLE = re.compile(r",\s*([\w$]+)[\s\[\]]*(?=[=,]|\Z)")
_LABEL = re.compile(r"\bcase\s[\w$\s,]{1,300}")
# A type and then a name.
_DECLARATION = re.compile(r"(?<![\w$@])([\w$]+)(?:(?:\s{0,9}(?:\[\]|\.\.\.)){1,9}\s*|\s+)(?=([\w$]+))")
_BEFORE_A_USE = frozenset(
    {"return", "new", "case", "else", "throw", "assert", "yield", "do", "instanceof", "extends", "when"}
    | {"implements", "throws", "permits", "final", "static", "public", "protected", "private", "default"}
    | {"abstract", "synchronized", "volatile", "transient", "native", "sealed", "import", "package"}
)


@dataclass(frozen=True)
class Member:
    name: str
    # Whether `import static Type.*` brings it in, as it does static members, constants and nested types.
    is_importable: bool
    is_enum_constant: bool = False


def read_members(code: str, kinds: dict[str, str]) -> dict[str, list[Member]]:
    """The members of each named type. Those of a compact source file's own class are under ""."""
    return {
        name: [member for interior in interiors for member in _members(interior, name, kinds.get(name, ""))]
        for name, interiors in _interiors(code).items()
    }


def declared_names(code: str) -> set[str]:
    """The file's types, methods, fields, parameters and variables, any of which can hide an import."""
    plain = without_type_arguments(code)
    names = {name for word, name in _DECLARATION.findall(plain) if word not in _BEFORE_A_USE}
    for statement in re.split(r"[;{}]|\bfor\s*\(", re.sub(r"(?<=[=\]])\s{0,9}\{[^{};]*\}", "", plain)):
        if "," in statement:
            head = (statement := _without_arguments(statement)).partition(",")[0].partition("=")[0]
            words = WORD.findall(head)
            if "(" not in head and len(words) > 1 and words[-2] not in _BEFORE_A_USE:
                names.update(_NEXT_VARIABLE.findall(statement))
    return names - (_BEFORE_A_USE - {"when"})


def case_label_starts(code: str) -> set[int]:
    """Where each constant of each `case` begins."""
    return {word.start() for label in _LABEL.finditer(code) for word in WORD.finditer(code, *label.span())}


def _interiors(code: str) -> dict[str, list[str]]:
    """For each type, the code between its braces, with every block inside cut down to `{}`."""
    top: list[str] = []
    bodies: list[tuple[str, list[str]]] = [("", top)]
    open_blocks = [top]
    name, done = "", 0
    for token in BRACE_OR_TYPE.finditer(code):
        if token[0] not in ("{", "}"):
            name = token[2] or token[4]
            continue
        open_blocks[-1].append(code[done : token.start()])
        if token[0] == "{":
            open_blocks[-1].append("{}")
            open_blocks.append([])
            bodies += [(name, open_blocks[-1])] if name else []
        elif len(open_blocks) > 1:
            open_blocks.pop()
        name, done = "", token.end()
    open_blocks[-1].append(code[done:])
    found: dict[str, list[str]] = {}
    for name, pieces in bodies:
        found.setdefault(name, []).append("".join(pieces))
    return found


def _members(interior: str, owner: str, kind: str) -> Iterator[Member]:
    plain = without_type_arguments(_ANNOTATION.sub(" ", _without_arguments(interior)))
    statements = plain.split(";")
    if kind == "enum":
        yield from (Member(name, True, is_enum_constant=True) for name in WORD.findall(statements.pop(0)))
    for statement in statements:
        # Braces end a method or a type, and are only a part of a field's value.
        before, equals, value = statement.partition("=")
        *closed, last = before.split("{}")
        for declaration in closed:
            yield from _declared(declaration, "", owner, kind)
        yield from _declared(last, equals + value, owner, kind)


def _declared(heading: str, value: str, owner: str, kind: str) -> Iterator[Member]:
    if nested := BRACE_OR_TYPE.search(heading):
        yield from [Member(nested[2] or nested[4], True)] if nested[0] not in ("{", "}") else []
        return
    first, bracket, _ = heading.partition("(")
    words = WORD.findall(first.partition(",")[0])
    if (
        len(words) < 2
        or words[0] in ("import", "package")
        or (words[-1] == owner and words[-2] in _BEFORE_A_USE)
    ):
        return
    is_static = ("static" in words and "private" not in words) or (kind == "interface" and not bracket)
    further = [] if bracket else _NEXT_VARIABLE.findall(heading + value)
    yield from (Member(name, is_static) for name in (words[-1], *further))


def _without_arguments(code: str) -> str:
    """Every pair of round brackets is emptied. One that is left open ends with its statement."""
    kept, depth = [], 0
    for piece in re.split(r"([();])", code):
        depth = {"(": depth + 1, ")": max(0, depth - 1), ";": 0}.get(piece, depth)
        if not depth or (depth, piece) == (1, "("):
            kept.append(piece)
    return "".join(kept)
