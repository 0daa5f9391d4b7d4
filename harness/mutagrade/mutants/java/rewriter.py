"""Rewrite the course's own Java."""

from collections.abc import Sequence
from functools import partial

from mutagrade.course.model import Dialect
from mutagrade.mutants.java.assertions import without_assertions
from mutagrade.mutants.java.twins import STYLES, restyled
from mutagrade.mutants.java.weak_tests import weak_test_files
from mutagrade.mutants.languages import Rewrite, Rewriter, WeakTest


class JavaRewriter(Rewriter):
    def rewrites(self) -> Sequence[Rewrite]:
        return [Rewrite(style.title, partial(restyled, style)) for style in STYLES]

    def without_assertions(self, source: str) -> str:
        return without_assertions(source)

    def weak_test_files(self, test: WeakTest, dialect: Dialect, program: str) -> dict[str, str]:
        return weak_test_files(test, dialect, program)
