"""The languages whose source can be compared."""

from collections.abc import Mapping

from mutagrade.languages.base import unsupported
from mutagrade.similarity.tokens import Tokens


def tokens_of(language: str, sources: Mapping[str, str]) -> dict[str, Tokens]:
    """The tokens of each of one author's files, which renaming, comments and layout do not change."""
    if language == "java":
        from mutagrade.similarity import java

        return java.tokens(sources)
    if language == "python":
        from mutagrade.similarity import python

        return python.tokens(sources)
    raise unsupported(language, "compare work")
