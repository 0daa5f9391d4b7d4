"""Rewrite the course's own Python. It is trusted, so the real parser may read it."""

from collections.abc import Sequence
from functools import partial

from mutagrade.course.model import Dialect
from mutagrade.mutants.languages import Rewrite, Rewriter, WeakTest
from mutagrade.mutants.python.assertions import without_assertions
from mutagrade.mutants.python.twins import STYLES, restyled
from mutagrade.mutants.python.weak_tests import weak_test_files


class PythonRewriter(Rewriter):
    def rewrites(self) -> Sequence[Rewrite]:
        return [Rewrite(style.title, partial(restyled, style)) for style in STYLES]

    def without_assertions(self, source: str) -> str:
        return without_assertions(source)

    def weak_test_files(self, test: WeakTest, dialect: Dialect, program: str) -> dict[str, str]:
        return weak_test_files(test)
