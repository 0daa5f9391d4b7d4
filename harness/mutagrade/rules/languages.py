"""The languages whose source can be held to rules."""

from collections.abc import Mapping

from mutagrade.languages.base import unsupported
from mutagrade.rules.usage import Usage


def usage_of(language: str, sources: Mapping[str, str]) -> Usage:
    """What these files of a student's use. Whatever they do not define is taken for a library's."""
    if language == "java":
        from mutagrade.rules.java.usage import usage as java_usage

        return java_usage(sources)
    if language == "python":
        from mutagrade.rules.python.usage import usage as python_usage

        return python_usage(sources)
    raise unsupported(language, "judge rules about source")
