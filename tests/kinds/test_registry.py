"""The kinds that the schemas name are those that can be marked."""

import json

import pytest

from mutagrade.errors import CourseError
from mutagrade.kinds.registry import KINDS, kind_of_table
from support import ROOT


def test_an_unknown_kind_is_a_course_error():
    with pytest.raises(
        CourseError, match=r"part\[0\]\.kind: there is no kind .* manuel\. Did you mean manual"
    ):
        kind_of_table({"kind": "manuel"}, "part[0]")


def test_the_schema_names_every_kind_and_no_other():
    schema = json.loads((ROOT / "schemas/assignment.schema.json").read_text())
    assert set(schema["$defs"]["part"]["properties"]["kind"]["enum"]) == {k.part_type.kind for k in KINDS}
