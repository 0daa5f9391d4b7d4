"""Which lines of two works stand opposite each other, and which are shaded."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mutagrade.similarity.alignment import side_by_side

STARTER = "def given(items):\n    return sorted(items)[0] + len(items) * 7\n"
TOTAL = "def total(items):\n    s = 0\n    for item in items:\n        s += item * 31\n    return s\n"
LAST = "def last(items):\n    while len(items) > 1:\n        items.pop(0)\n    return items[0]\n"


def rows(first, second, language="python", starter=STARTER):
    return side_by_side(language, {"a": first}, {"b": second}, {"a": starter})


def shaded(found):
    return [tuple(line.text.strip() for line in row) for row in found if all(x and x.matches for x in row)]


def test_copied_lines_stand_opposite_each_other_whatever_is_added_or_moved():
    commented = TOTAL.replace("item", "thing").replace("\n", "\n" + "# A remark.\n" * 20)
    found = rows(STARTER + TOTAL + LAST, LAST + STARTER + commented)
    wanted = [(line.strip(), line.strip().replace("item", "thing")) for line in TOTAL.splitlines()]
    assert shaded(found) == wanted + [(line.strip(),) * 2 for line in LAST.splitlines()]
    assert sum(line.matches for row in found for line in row if line) == 2 * 9


def test_a_copied_line_between_two_edits_is_shaded():
    first, second = (f"{TOTAL}{edit}\nx = 1\n{edit}\n{LAST}" for edit in ("print('a', 2)", "del y[3:]"))
    found = shaded(rows(first, second))
    assert ("x = 1", "x = 1") in found
    assert len(found) == 10


def test_a_line_that_was_broken_in_two_is_still_shaded():
    code = "class A {\nint f(int a) {\nint b = a * 3 + Math.max(a, 17);\nreturn b - 4;\n}\n}\n"
    found = rows(code, code.replace(" + ", "\n+ "), "java", "")
    assert [row[1].text for row in found if row[1] and not row[1].matches] == ["", "}", "}"]


@pytest.mark.parametrize("language", ["python", "java"])
@settings(derandomize=True, deadline=None, max_examples=40)
@given(*[st.lists(st.sampled_from([*(TOTAL + LAST).splitlines(), "", "# c", "x = (", "1)", TOTAL]))] * 2)
def test_every_line_is_shown_once_and_the_first_work_keeps_its_order(language, first, second):
    texts = ["\n".join(lines).rstrip() for lines in (first, second)]
    found = rows(*texts, language)
    numbers = [[row[side].number for row in found if row[side]] for side in (0, 1)]
    assert [numbers[0], sorted(numbers[1])] == [list(range(text.count("\n") + 2)) for text in texts]
