"""Small helpers for text that people wrote or will read."""

import difflib
import re
from collections.abc import Iterable
from contextlib import suppress

# Control characters, surrogates, and the marks that reorder or break the text around them.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]",
)
_USUAL_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_CODING_LINE = re.compile(
    rb"(?:[^\r\n]{0,200}(?:\r\n?|\n))??[ \t]{0,40}#[^\r\n]{0,200}?coding[:=][ \t]*([-\w.]+)"
)


def encoding_of(data: bytes, others: Iterable[str] = ()) -> str:
    """The encoding of a file: Unicode, Windows-1252, what its coding line names, or one of `others`.

    The choice is narrow, because a few accented words fit dozens of code pages equally well.
    """
    # Nearly every file is UTF-8, and is spared the 50 ms that chardet takes to import.
    if 0 not in data[:2]:
        with suppress(UnicodeDecodeError):
            data.decode("utf-8")
            return "utf-8"
    import chardet
    from chardet.registry import lookup_encoding

    line = _CODING_LINE.match(data)
    declared = lookup_encoding(line[1].decode()) if line else None
    choices = [*_USUAL_ENCODINGS, *others, *([declared] if declared else [])]
    found = chardet.detect(data, max_bytes=len(data), prefer_superset=True, include_encodings=choices)
    return found["encoding"] or "Windows-1252"


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text of a file as editors save it, with plain line ends and no byte-order mark."""
    text = data.decode(encoding or encoding_of(data), "replace")
    # Old Windows tools end a file with Ctrl-Z.
    return text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")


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


def duration(days: float) -> str:
    """`2 days`, `3 hours`, `1 day and 3 hours`: to the nearest hour."""
    whole, hours = divmod(round(days * 24), 24)
    words = [counted(number, unit) for number, unit in ((whole, "day"), (hours, "hour")) if number]
    return " and ".join(words) or counted(days, "day")


def natural_order(text: str) -> tuple[str, str]:
    """A sort key that puts `2-a` before `10-b`."""
    return re.sub(r"[0-9]+", lambda digits: digits.group().zfill(20), text.casefold()), text


def common_length(first: str, second: str) -> int:
    """How many characters two texts share at their start. Halving keeps this quick on megabytes."""
    low, high = 0, min(len(first), len(second))
    while low < high:
        middle = (low + high + 1) // 2
        if first[low:middle] == second[low:middle]:
            low = middle
        else:
            high = middle - 1
    return low


def around(text: str, at: int, limit: int) -> str:
    """Cut the ends off a long text, and keep what is near `at`. Texts that agree up to there stay aligned."""
    start = at - limit // 2 if at > 3 * limit // 4 else 0
    end = start + limit
    return f"{'[...]' if start else ''}{text[start:end]}{'[...]' if end < len(text) else ''}"
