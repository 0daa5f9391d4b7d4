"""Read Maven's XML files as leniently as Maven does, and fill in their `${properties}`."""

import re
from collections.abc import Callable
from html.entities import name2codepoint
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from mutagrade.errors import UsageError
from mutagrade.text import decode

_PROPERTY = re.compile(r"\$\{([^{}]+)\}")
# Properties may name each other in a loop, or double at each step.
_MOST_STEPS = 20
_LONGEST = 20_000


def parse(data: bytes, name: str) -> Element:
    """The root element, with no namespaces. `name` is the file's, for the UsageError."""
    # Maven knows HTML's entities, and published POMs use them in people's names.
    text = re.sub(
        r"&(\w+);",
        lambda at: f"&#{name2codepoint[at[1]]};" if at[1] in name2codepoint else at[0],
        decode(data),
    )
    try:
        root = ElementTree.fromstring(text.strip())
    except ElementTree.ParseError as error:
        raise UsageError(f"{name}: is not well-formed XML: {error}") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def text_at(element: Element, path: str = ".") -> str:
    return (element.findtext(path) or "").strip()


def expand(text: str, value_of: Callable[[str], str | None]) -> str:
    """Replace each `${name}` by its value. One that has none stays as it is."""
    for _ in range(_MOST_STEPS):
        filled = _PROPERTY.sub(lambda at: at[0] if (value := value_of(at[1])) is None else value, text)
        if filled == text or len(filled) > _LONGEST:
            break
        text = filled
    return text
