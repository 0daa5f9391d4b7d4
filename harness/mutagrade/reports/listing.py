"""A student's file as lines of highlighted HTML. Whatever the file holds, it stays text."""

import time
from collections.abc import Iterator
from functools import cache, lru_cache
from html import escape
from pathlib import PurePosixPath

from markupsafe import Markup
from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class_for_filename
from pygments.token import Token, _TokenType

from mutagrade.text import printable

# Some text takes a lexer quadratic time. Whatever is left of a file after this long has no colours.
_MOST_CPU_SECONDS = 0.3
_MOST_COLOURED = 100_000
# The classes of listing.css. The first that holds a token is used.
_CLASSES = (
    (Token.Comment, "c"),
    (Token.Keyword, "k"),
    (Token.Operator.Word, "k"),
    (Token.String, "s"),
    (Token.Number, "m"),
    (Token.Name.Function, "f"),
    (Token.Name.Class, "f"),
    (Token.Name.Decorator, "f"),
)


def highlighted(name: str, text: str) -> tuple[Markup, ...]:
    """Each line of the file called `name`, without its line end, and with no tag left open."""
    return _lines(PurePosixPath(name).suffix.lower(), text)


# Teammates, and everyone who leaves a supplied file alone, have the same text.
@lru_cache(maxsize=32)
def _lines(suffix: str, text: str) -> tuple[Markup, ...]:
    text = printable(text).removesuffix("\n") + "\n"
    pieces = []
    for style, value in _tokens(_lexer(suffix), text):
        piece = escape(value, quote=False)
        if style:
            start = f"<span class={style}>"
            piece = start + piece.replace("\n", f"</span>\n{start}") + "</span>"
        pieces.append(piece)
    return tuple(map(Markup, "".join(pieces).split("\n")[:-1]))


def _tokens(lexer: Lexer | None, text: str) -> Iterator[tuple[str, str]]:
    """All of `text` in pieces, each with its class."""
    done, deadline = 0, time.thread_time() + _MOST_CPU_SECONDS
    tokens = lexer.get_tokens_unprocessed(text[:_MOST_COLOURED]) if lexer else ()
    for count, (_, kind, value) in enumerate(tokens):
        # A lexer that drops or rewrites text must not change what staff read.
        if not text.startswith(value, done) or (count % 32 == 0 and time.thread_time() > deadline):
            break
        yield _style(kind), value
        done += len(value)
    yield "", text[done:]


@lru_cache(maxsize=64)
def _lexer(suffix: str) -> Lexer | None:
    found = find_lexer_class_for_filename(f"file{suffix}") if suffix else None
    return found() if found else None


@cache
def _style(kind: _TokenType) -> str:
    return next((style for family, style in _CLASSES if kind[: len(family)] == family), "")
