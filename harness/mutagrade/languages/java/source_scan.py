"""Outline Java text in linear time, whether or not it compiles."""

import re
from dataclasses import dataclass
from functools import cached_property

from mutagrade.languages.source_model import blank, edited

# Every alternative ends in something optional, so none backtracks on an unclosed comment or string.
_NOT_CODE = re.compile(
    r"//[^\n]*|/\*.*?(?:\*/|\Z)"
    r'|"""(?:[^"\\]+|\\.|"(?!""))*(?:""")?'
    r'|"(?:[^"\\\n]+|\\[^\n])*"?'
    r"|'(?:[^'\\\n]+|\\[^\n])*'?",
    re.DOTALL,
)
_DOTTED = r"[\w$]+(?:\s*\.\s*[\w$]+){0,30}"
CHAIN = re.compile(rf"(?<![\w$]){_DOTTED}")
_PACKAGE = re.compile(r"(?<![\w$.])package\s([\w$.\s-]{1,200});")
_IMPORT = re.compile(r"(?<![\w$.])import\s([\w$.\s*]{1,300});")
_STRUCTURE = re.compile(
    r"[{}]|(?<![\w$.])(?:(class|interface|enum)\s+([\w$]+)|(record)\s+([\w$]+)(?=\s*[(<]))",
)
_PUBLIC = re.compile(r"\bpublic\b")
_MAIN = re.compile(r"\bvoid\s+main\s*\(([^(){};]{0,200})\)")
_WORD = re.compile(r"[\w$]+")
_TEST = re.compile(
    r"@(?:[\w.]{0,60}\.)?(?:Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory)\b"
    r"|\bextends\s+(?:junit\.framework\.)?TestCase\b"
)
_MEMBER = re.compile(r"(?<=[\w$>\]])\s{1,40}([\w$]+)\s{0,40}[(=;]")
_MENTION = re.compile(r"(?<=[.:])[\w$]+|(?<![\w$])[\w$]+(?=\()")
_PARENT = re.compile(r"\b(?:extends|implements)\s+([\w$]+)")


@dataclass(frozen=True)
class Import:
    """`steps` is the dotted name, and may end in `*`."""

    start: int
    end: int
    steps: tuple[str, ...]
    static: bool


@dataclass
class Type:
    """A top-level class, interface, enum or record, from its first annotation to its closing brace."""

    name: str
    start: int
    end: int
    # Where the word `public` stands, if it does.
    public: int | None


class Outline:
    """What a file declares and mentions. Positions hold for both `text` and `code`."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.code = _NOT_CODE.sub(lambda found: blank(found.group()), text)
        self.types: list[Type] = []
        # Every declared name, nested ones too, with its keyword.
        self.kinds: dict[str, str] = {}
        self._find_types()
        self.statement = _PACKAGE.search(self.code)
        self.package = "".join(self.statement.group(1).split()) if self.statement else ""

    def _find_types(self) -> None:
        depth = since = 0
        current: Type | None = None
        for token in _STRUCTURE.finditer(self.code):
            if token.group() == "{":
                depth += 1
            elif token.group() == "}":
                depth = max(0, depth - 1)
                if current and not depth:
                    since = current.end = token.end()
                    current = None
            else:
                name = token.group(2) or token.group(4)
                self.kinds.setdefault(name, token.group(1) or "record")
                if not depth and not current:
                    start = max(since, self.code.rfind(";", since, token.start()) + 1)
                    public = _PUBLIC.search(self.code, start, token.start())
                    current = Type(name, start, len(self.code), public.start() if public else None)
                    self.types.append(current)

    @cached_property
    def imports(self) -> list[Import]:
        found = []
        for match in _IMPORT.finditer(self.code):
            words = match.group(1).split()
            static = words[:1] == ["static"]
            found.append(Import(*match.span(), tuple("".join(words[static:]).split(".")), static))
        return found

    @cached_property
    def body(self) -> str:
        """`code` without its package and import statements."""
        spans = [(item.start, item.end) for item in self.imports]
        spans += [self.statement.span()] if self.statement else []
        return edited(self.code, ((start, end, blank(self.code[start:end])) for start, end in spans))

    @cached_property
    def chains(self) -> dict[str, tuple[str, ...]]:
        """Each name in the body, such as `a.b.C`, with its steps."""
        return {chain: tuple(_WORD.findall(chain)) for chain in dict.fromkeys(CHAIN.findall(self.body))}

    @cached_property
    def interiors(self) -> dict[str, str]:
        """For each type, the code between its braces, with every block inside cut down to `{}`."""
        pieces: dict[str, list[str]] = {}
        open_blocks: list[list[str]] = [[]]
        name, done = "", 0
        for token in _STRUCTURE.finditer(self.code):
            if token.group() not in ("{", "}"):
                name = token.group(2) or token.group(4)
                continue
            open_blocks[-1].append(self.code[done : token.start()])
            if token.group() == "{":
                open_blocks[-1].append("{}")
                open_blocks.append(pieces.setdefault(name, []) if name else [])
            elif len(open_blocks) > 1:
                open_blocks.pop()
            name, done = "", token.end()
        return {name: "".join(texts) for name, texts in pieces.items()}

    @cached_property
    def members(self) -> frozenset[str]:
        return frozenset([*self.kinds, *_MEMBER.findall("\n".join(self.interiors.values()))])

    @cached_property
    def mentions(self) -> frozenset[str]:
        return frozenset(_MENTION.findall(self.code))

    @cached_property
    def gist(self) -> str:
        text = edited(self.text, [(*self.statement.span(), "")]) if self.statement else self.text
        bare = _NOT_CODE.sub(lambda found: " " if found.group()[0] == "/" else found.group(), text)
        return "\n".join(filter(None, map(str.strip, bare.split("\n"))))

    @cached_property
    def main(self) -> re.Match[str] | None:
        return _MAIN.search(self.code)

    @cached_property
    def reads_arguments(self) -> bool:
        words = _WORD.findall(self.main.group(1)) if self.main else []
        return bool(words) and _WORD.findall(self.code).count(words[-1]) > 1

    @cached_property
    def has_tests(self) -> bool:
        return bool(_TEST.search(self.code))

    @cached_property
    def parents(self) -> frozenset[str]:
        return frozenset(_PARENT.findall(self.code))
