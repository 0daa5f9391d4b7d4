"""The languages in which a starter can be made."""

from collections.abc import Collection

from mutagrade.languages.base import unsupported


def stub_bodies(language: str, source: str, asked: Collection[str] = ()) -> str:
    """Replace each function's body with a stub that builds.

    Signatures and docs stay. So do plain constants, unless `asked`, the names that the tests use, has them.
    Any other value may be an answer, and goes. Raises ValueError if the file cannot be parsed.
    """
    if language == "java":
        from mutagrade.starters import java

        return java.stub_bodies(source, asked)
    if language == "python":
        from mutagrade.starters import python

        return python.stub_bodies(source, asked)
    raise unsupported(language, "make a starter")
