"""Find the declarations of a Java file that does not parse, by its keywords and braces.

A broken file must still be found and repaired, so that the student reads the compiler's message about it,
and not that it is missing. A file may also be sound, but too long to parse or newer than the grammar.
Each function stands in for its like in `declarations`. It takes `code`, which is free of comments
and literals, and runs in linear time.
"""

import re
from collections.abc import Iterator

from mutagrade.languages.java.source.declarations import (
    TEST_ANNOTATIONS,
    Declarations,
    Import,
    Main,
    Package,
    Type,
)
from mutagrade.languages.java.tokens import WORD

_PACKAGE = re.compile(r"(?<![\w$.])package\s([\w$.\s-]{1,200});")
_IMPORT = re.compile(r"(?<![\w$.])import\s([\w$.\s*]{1,300});")
_BRACE_OR_TYPE = re.compile(
    r"[{}]|(?<![\w$.])(?:(class|interface|enum)\s+([\w$]+)|(record)\s+([\w$]+)(?=\s*[(<]))",
)
_PUBLIC = re.compile(r"\bpublic\b")
_MAIN = re.compile(r"\bvoid\s+main\s*\(([^(){};]{0,200})\)")
_TEST = re.compile(
    rf"@(?:[\w.]{{0,60}}\.)?(?:{'|'.join(TEST_ANNOTATIONS)})\b|\bextends\s+(?:junit\.framework\.)?TestCase\b"
)
_PARENT = re.compile(r"\b(?:extends|implements)\s+([\w$]+)")
_MEMBER = re.compile(r"(?<=[\w$>\]])\s{1,40}([\w$]+)\s{0,40}[(=;]")
_STATIC = re.compile(r"(?<!private )\bstatic\b([^;={(]{0,200})([;={(])")
_NEXT_FIELD = re.compile(r",\s*([\w$]+)\s*(?=[=,]|\Z)")
_NESTED = re.compile(r"\b(?:class|interface|enum|record)\s+([\w$]+)")
_ASSIGNED = re.compile(r"(?<![\w$])([\w$]+)\s*=")
_ARGUMENTS = re.compile(r"\([^)]*\)?")
_LABEL = re.compile(r"\bcase\s[\w$\s,]{1,300}")
_DECLARATION = re.compile(r"(?<![\w$])([\w$]+)(?:<[\w$\s,<>?]{0,80}[\w$?>]>|<\w>|\[\])?\s+(?=([\w$]+))")
_BEFORE_A_USE = frozenset(
    {"return", "new", "case", "else", "throw", "assert", "yield", "do", "instanceof", "extends"}
    | {"implements", "throws", "final", "static", "public", "protected", "private"}
)


def declarations(code: str) -> Declarations:
    found = Declarations(
        imports=list(_imports(code)), parents=set(_PARENT.findall(code)), has_tests=bool(_TEST.search(code))
    )
    if package := _PACKAGE.search(code):
        found.package = Package(*package.span(), "".join(package[1].split()))
    if main := _MAIN.search(code):
        words = WORD.findall(main[1])
        found.main = Main(main.start(), words[-1] if words else "")
    _add_types(code, found)
    return found


def member_names(code: str) -> set[str]:
    return set(_MEMBER.findall("\n".join(_interiors(code).values())))


def declared_names(code: str) -> set[str]:
    return {name for word, name in _DECLARATION.findall(code) if word not in _BEFORE_A_USE}


def importable_names(code: str, kinds: dict[str, str]) -> dict[str, set[str]]:
    return {name: _importable(interior, kinds[name]) for name, interior in _interiors(code).items()}


def case_label_starts(code: str) -> set[int]:
    return {word.start() for label in _LABEL.finditer(code) for word in WORD.finditer(code, *label.span())}


def _interiors(code: str) -> dict[str, str]:
    """For each type, the code between its braces, with every block inside cut down to `{}`."""
    pieces: dict[str, list[str]] = {}
    open_blocks: list[list[str]] = [[]]
    name, done = "", 0
    for token in _BRACE_OR_TYPE.finditer(code):
        if token[0] not in ("{", "}"):
            name = token[2] or token[4]
            continue
        open_blocks[-1].append(code[done : token.start()])
        if token[0] == "{":
            open_blocks[-1].append("{}")
            open_blocks.append(pieces.setdefault(name, []) if name else [])
        elif len(open_blocks) > 1:
            open_blocks.pop()
        name, done = "", token.end()
    return {name: "".join(texts) for name, texts in pieces.items()}


def _importable(interior: str, kind: str) -> set[str]:
    names = set(_NESTED.findall(interior))
    if kind == "enum":
        names.update(WORD.findall(_ARGUMENTS.sub("", interior.partition(";")[0])))
    if kind == "interface":
        names.update(_ASSIGNED.findall(interior))
    for found in _STATIC.finditer(interior):
        names.update(WORD.findall(found[1])[-1:])
        if found[2] in "=;":
            statement = interior[found.start() : found.start() + 300].partition(";")[0]
            names.update(_NEXT_FIELD.findall(_ARGUMENTS.sub("", statement)))
    return {name for name in names if not name[0].isdigit()}


def _imports(code: str) -> Iterator[Import]:
    for match in _IMPORT.finditer(code):
        words = match[1].split()
        static = words[:1] == ["static"]
        name = "".join(words[1:] if static else words)
        yield Import(*match.span(), tuple(name.split(".")), static)


def _add_types(code: str, found: Declarations) -> None:
    depth = previous_end = 0
    current: Type | None = None
    for token in _BRACE_OR_TYPE.finditer(code):
        if token[0] == "{":
            depth += 1
        elif token[0] == "}":
            depth = max(0, depth - 1)
            if current and not depth:
                previous_end = current.end = token.end()
                current = None
        else:
            name = token[2] or token[4]
            found.kinds.setdefault(name, token[1] or "record")
            if not depth and not current:
                start = max(previous_end, code.rfind(";", previous_end, token.start()) + 1)
                public = _PUBLIC.search(code, start, token.start())
                current = Type(name, start, len(code), public.start() if public else None)
                found.types.append(current)
