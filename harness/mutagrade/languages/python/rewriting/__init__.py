"""Rewrite the course's own Python. It is trusted, so the real parser may read it."""

from collections.abc import Sequence
from functools import partial

from mutagrade.languages.python.rewriting.assertions import without_assertions
from mutagrade.languages.python.rewriting.twins import STYLES, restyled
from mutagrade.languages.rewriting import Rewrite, Rewriter


class PythonRewriter(Rewriter):
    def rewrites(self) -> Sequence[Rewrite]:
        return [Rewrite(style.title, partial(restyled, style)) for style in STYLES]

    def without_assertions(self, source: str) -> str:
        return without_assertions(source)
