"""The languages in which a starter can be made."""

from mutagrade.languages.base import unsupported


def stub_bodies(language: str, source: str) -> str:
    """Replace each function's body with a stub that builds.

    Signatures, docs and constants stay. Raises ValueError if the file cannot be parsed.
    """
    if language == "java":
        from mutagrade.starters import java

        return java.stub_bodies(source)
    if language == "python":
        from mutagrade.starters import python

        return python.stub_bodies(source)
    raise unsupported(language, "make a starter")
