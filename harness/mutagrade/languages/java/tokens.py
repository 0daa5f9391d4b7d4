"""Tell Java's comments, literals and names apart in linear time. None of it needs the text to parse."""

import re

from mutagrade.languages.source.model import blank

# Every alternative ends in something optional, so none backtracks on an unclosed comment or string.
COMMENT_OR_LITERAL = re.compile(
    r"//[^\n]*|/\*.*?(?:\*/|\Z)"
    r'|"""(?:[^"\\]+|\\.|"(?!""))*(?:""")?'
    r'|"(?:[^"\\\n]+|\\[^\n])*"?'
    r"|'(?:[^'\\\n]+|\\[^\n])*'?",
    re.DOTALL,
)
WORD = re.compile(r"[\w$]+")
DOTTED_NAME = re.compile(r"(?<![\w$])[\w$]+(?:\s*\.\s*[\w$]+){0,30}")
# A word that follows a dot or `::`, or that is called.
USED_MEMBER = re.compile(r"(?<=[.:])[\w$]+|(?<![\w$])[\w$]+(?=\()")


def only_code(text: str) -> str:
    """The text with spaces for its comments, strings and characters. No position moves."""
    return COMMENT_OR_LITERAL.sub(lambda found: blank(found[0]), text)


def hollow_literals(text: str) -> str:
    """Like `only_code`, but each literal keeps its quotes. One that is never closed begins with `#`."""
    return COMMENT_OR_LITERAL.sub(lambda found: _hollow(found[0]), text)


def _hollow(token: str) -> str:
    if token[0] == "/":
        return blank(token)
    quote = '"""' if token.startswith('"""') else token[0]
    if len(token) < 2 * len(quote) or not token.endswith(quote):
        return "#" + blank(token[1:])
    return quote + blank(token[len(quote) : -len(quote)]) + quote


def drop_comments(text: str) -> str:
    """The text with one space for each comment, however long."""
    return COMMENT_OR_LITERAL.sub(lambda found: " " if found[0][0] == "/" else found[0], text)
