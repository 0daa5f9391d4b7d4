"""Small helpers for text that people wrote or will read."""

import codecs
import difflib
import re
from collections.abc import Iterable

# Control characters, surrogates, and the marks that reorder or break the text around them.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]",
)
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode(data: bytes) -> str:
    """The text of a file as editors save it: UTF-8, UTF-16 or Windows-1252, with any line ends."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8-sig")
    if encoding == "utf-8-sig" and data[:2].count(0) == 1:
        encoding = "utf-16-le" if data[0] else "utf-16-be"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = data.decode("cp1252", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def printable(text: str) -> str:
    """Spell out every character that a terminal or an XML parser would act on. Tabs and newlines stay."""
    return _UNPRINTABLE.sub(lambda found: ascii(found.group())[1:-1], text.replace("\r\n", "\n"))


def shorten(text: str, limit: int) -> str:
    """Cut the middle out of a long text."""
    if len(text) <= limit:
        return text
    return f"{text[: limit // 2]} [...] {text[-(limit // 2) :]}"


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or else all of them."""
    names = list(choices)
    near = difflib.get_close_matches(word.lower(), names, n=1)
    if near:
        return f"Did you mean {near[0]}?"
    return f"Choose from: {', '.join(names)}." if names else "There are none."


def counted(number: float, noun: str, plural: str | None = None) -> str:
    """`1 bug`, `2 bugs`."""
    return f"{number:g} {noun if number == 1 else plural or noun + 's'}"


def natural_order(text: str) -> tuple[str, str]:
    """A sort key that puts `2-a` before `10-b`."""
    return re.sub(r"[0-9]+", lambda digits: digits.group().zfill(20), text.casefold()), text
