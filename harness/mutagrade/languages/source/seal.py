"""The seal on tests that a kit adds, by which marking tells them from the student's own."""

import re

from mutagrade.languages.source.model import Source
from mutagrade.languages.source.syntax import Syntax
from mutagrade.storage import digest

# Work that was begun in any kit is marked by every later release, so this wording and digest never change.
_SEAL = "Came with the kit ({}). Until its code is changed, it does not count as your work."
_SEALED = re.compile(r"Came with the kit \(([0-9a-f]{12})\)")


def sealed(text: str, syntax: Syntax, comment: str) -> bytes:
    """A test that the kit adds to the starter, with a last line by which `is_sealed` knows it.

    The course that marks the work has no copy of such a file: visible tests are cut from its suite.
    """
    source = Source(path="", name="", text=f"{text.rstrip()}\n")
    return f"{source.text}\n{comment} {_SEAL.format(_stamp(source, syntax))}\n".encode()


def is_sealed(source: Source, syntax: Syntax) -> bool:
    """Whether the file came with a kit, and has changed in nothing but comments and layout.

    Anyone can make a seal, so it may only ever keep a file from earning marks.
    """
    stamps = _SEALED.findall(source.text)
    return bool(stamps) and _stamp(source, syntax) in stamps


def _stamp(source: Source, syntax: Syntax) -> str:
    # Editors also sort imports and change quotes on saving, so neither order nor punctuation counts.
    return digest(*sorted(re.findall(r"\w+", syntax.gist(source))))[:12]
