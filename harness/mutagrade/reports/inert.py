"""Keep a student's text from acting as a command to the CI runner that reads our log."""

import re

# Runners obey `::name::` at the start of a line, after any white space, and `##[name]` anywhere in it.
_AT_START = re.compile(r"^((?:[^\S\n]|\x1b\[\d+m)*):(?=:)", re.MULTILINE)
_ANYWHERE = re.compile(r"##(?=(?:vso)?\[)", re.IGNORECASE)


def plain(text: str) -> str:
    """Break each command with a backslash."""
    return _ANYWHERE.sub(r"##\\", _AT_START.sub(r"\1\\:", text))


def markup(text: str) -> str:
    """Spell each command with a character reference, which an XML or HTML parser reads back as it was."""
    return _ANYWHERE.sub("#&#35;", _AT_START.sub(r"\1&#58;", text))


def json(text: str) -> str:
    """The same JSON value. No line of JSON can start with a colon, and a `#` can only be in a string."""
    return _ANYWHERE.sub(r"#\\u0023", text)
