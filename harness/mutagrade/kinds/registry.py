"""The kinds of part that we can mark."""

from collections.abc import Mapping
from typing import Any

from mutagrade.course.parts import Part
from mutagrade.errors import CourseError
from mutagrade.kinds.base import Kind
from mutagrade.kinds.bugs.kind import Bugs
from mutagrade.kinds.checks.kind import Checks
from mutagrade.kinds.coverage.kind import Coverage
from mutagrade.kinds.files import Files
from mutagrade.kinds.manual import Manual
from mutagrade.kinds.own_tests import OwnTests
from mutagrade.kinds.style.kind import Style
from mutagrade.kinds.suite import Suite
from mutagrade.text import suggestion

# A table is of the first kind that takes it.
KINDS: tuple[Kind[Any], ...] = (Suite(), Checks(), Bugs(), OwnTests(), Coverage(), Style(), Files(), Manual())


def kind_of(part: Part) -> Kind[Part]:
    return next(kind for kind in KINDS if isinstance(part, kind.part_type))


def kind_of_table(table: Mapping[str, Any], where: str) -> Kind[Part]:
    """The kind of a `[[part]]`. `where` names the table in errors."""
    for kind in KINDS:
        if kind.takes(table):
            return kind
    hint = suggestion(table["kind"], dict.fromkeys(kind.part_type.kind for kind in KINDS))
    raise CourseError(f"{where}.kind: there is no kind of part called {table['kind']}. {hint}")


def reading_order(name: str) -> int:
    """Where a marker is shown the files of the kind that a report names. The lowest comes first."""
    return min((kind.reading_order for kind in KINDS if kind.part_type.kind == name), default=len(KINDS))
