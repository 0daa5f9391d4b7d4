"""Rewrite the course's own Python. It is trusted, so the real parser may read it."""

from collections.abc import Sequence
from functools import partial

from mutagrade.course.model import Dialect
from mutagrade.languages.python.rewriting.assertions import without_assertions
from mutagrade.languages.python.rewriting.lazy import lazy_files
from mutagrade.languages.python.rewriting.twins import STYLES, restyled
from mutagrade.languages.rewriting import LazyTest, Rewrite, Rewriter


class PythonRewriter(Rewriter):
    def rewrites(self) -> Sequence[Rewrite]:
        return [Rewrite(style.title, partial(restyled, style)) for style in STYLES]

    def without_assertions(self, source: str) -> str:
        return without_assertions(source)

    def lazy_files(self, test: LazyTest, dialect: Dialect, program: str) -> dict[str, str]:
        return lazy_files(test)
