"""Python text as tokens, without its comments, docstrings, imports and layout."""

import keyword
import re
from collections.abc import Mapping

from mutagrade.languages.python.source.scan import STRING_PATTERN
from mutagrade.similarity.tokens import COMMON_TOKENS, Tokens, anonymous

_TOKEN = re.compile(
    r"#[^\n]*|^(?:from[ \t][\w. \t]{1,200})?import\b[ \t]*(?:\([\w\s,]*\)?|[\w., \t*]*)"
    rf"|[rRbBfFuU]{{0,2}}(?:{STRING_PATTERN})|\\\n|{COMMON_TOKENS}",
    re.DOTALL | re.MULTILINE,
)
_STRING = re.compile(r"""([rRbBfFuU]{0,2})["']""")
_IMPORT = re.compile(r"(?:from|import)\W")
_FIELD = re.compile(r"\{[^{}]*\}")
_KEYWORDS = frozenset(keyword.kwlist)
_BUILT_IN = frozenset(
    """abs all any bool dict divmod enumerate filter float input int isinstance len list map max min open
    print range reversed round set sorted str sum super tuple zip""".split()  # noqa: SIM905 (easier to read)
)


def tokens(sources: Mapping[str, str]) -> dict[str, Tokens]:
    return anonymous(sources, _read, _KEYWORDS, _BUILT_IN)


def _read(text: str) -> Tokens:
    words: list[str] = []
    lines: list[int] = []
    line, depth, starts_statement = 1, 0, True
    for token in _TOKEN.findall(text):
        word = token
        if token.isalnum():
            pass
        elif token in ("\n", ";"):
            word, starts_statement = "", depth <= 0
        elif token in "([{":
            depth += 1
        elif token in ")]}":
            depth -= 1
            if words[-1:] == [","]:
                del words[-1], lines[-1]
        elif token[0] in "#\\" or _IMPORT.match(token):
            word = ""
        elif string := _STRING.match(token):
            word = "" if starts_statement else _literal(token, string[1])
        if word:
            words.append(word)
            lines.append(line)
            starts_statement = False
        if "\n" in token:
            line += token.count("\n")
    return Tokens(words, lines)


def _literal(token: str, prefix: str) -> str:
    """A string's text, whatever its quotes, and without the names in an f-string's fields."""
    text = token[len(prefix) :].strip("\"'")
    return '"' + (_FIELD.sub("{}", text) if "f" in prefix.lower() else text)
