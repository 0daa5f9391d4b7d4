"""The languages that we can mark, by the names that assignment.toml uses."""

from collections.abc import Mapping
from types import MappingProxyType

from mutagrade.languages.base import Language
from mutagrade.languages.java.language import Java
from mutagrade.languages.python.language import Python

LANGUAGES: Mapping[str, Language] = MappingProxyType({each.name: each for each in (Python(), Java())})
SUFFIXES = tuple(language.syntax.suffix for language in LANGUAGES.values())
