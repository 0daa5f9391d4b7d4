"""Java text as tokens, without its comments, imports, modifiers, braces and layout."""

import re
from collections.abc import Mapping

from mutagrade.languages.java.tokens import COMMENT_OR_LITERAL
from mutagrade.similarity.tokens import COMMON_TOKENS, Tokens, anonymous

_TOKEN = re.compile(
    rf"{COMMENT_OR_LITERAL.pattern}|(?:import|package)\s[\w$.\s*]{{1,300}};|this\s*\.|{COMMON_TOKENS}",
    re.DOTALL,
)
_SKIPPED = re.compile(r"/[/*]|(?:import|package)\s|this\s*\.")
# These can be put in or taken out without a thought.
_OPTIONAL = frozenset({"\n", "{", "}", "public", "protected", "private", "static", "final"})
_KEYWORDS = frozenset(
    """abstract assert boolean break byte case catch char class continue default do double else enum extends
    false finally float for if implements instanceof int interface long new null return short super switch
    synchronized this throw throws true try void while
    ArrayList Boolean Character Double HashMap HashSet Integer List Map Math Object Scanner Set String
    StringBuilder System""".split()  # noqa: SIM905 (easier to read)
)
_ASSERTIONS = frozenset(
    f"assert{what}" for what in ("Equals", "NotEquals", "ArrayEquals", "True", "False", "Null", "Throws")
)


def tokens(sources: Mapping[str, str]) -> dict[str, Tokens]:
    return anonymous(sources, _read, _KEYWORDS, _ASSERTIONS)


def _read(text: str) -> Tokens:
    words, lines, line = [], [], 1
    for token in _TOKEN.findall(text):
        if token not in _OPTIONAL and (len(token) == 1 or token.isalnum() or not _SKIPPED.match(token)):
            words.append(token)
            lines.append(line)
        if "\n" in token:
            line += token.count("\n")
    return Tokens(words, lines)
