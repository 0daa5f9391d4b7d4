"""Give the doctests that a suite runs parts of their own, as the suite would read a student's copy."""

import re
from collections.abc import Sequence
from dataclasses import replace

from mutagrade.course.patterns import matching
from mutagrade.grading.suites.catalogue import SuiteTest
from mutagrade.importing.classroom.parts import Plan
from mutagrade.importing.draft import PART, Draft
from mutagrade.importing.folders import under
from mutagrade.importing.languages import Examples
from mutagrade.importing.survey import Tree
from mutagrade.importing.without_suite import Parts
from mutagrade.languages.registry import LANGUAGES


def with_examples_apart(draft: Draft, passed: Sequence[SuiteTest]) -> tuple[Draft, list[SuiteTest]]:
    """The draft, and the tests that are left in its suite."""
    tree = Tree(under(draft.files, draft.language), LANGUAGES[draft.language])
    written = set(matching(tree.files, draft.part_files["write"]))
    found = tree.importer.find_examples([each for each in tree.sources if each.path in written], {})
    moved = [test for test in passed if any(_runs(test, examples) for examples in found)]
    kept = [test for test in passed if test not in moved]
    if not (moved and kept):
        return draft, list(passed)
    parts = Parts(tree, under(draft.files, f"starter/{draft.language}"), draft.notes)
    chosen = [each for each in found if any(_runs(test, each) for test in moved)]
    parts.add_examples([replace(each, is_hidden=not parts.shows(each)) for each in chosen], Plan(), [PART])
    return replace(
        draft,
        files=draft.files | parts.files,
        leave_out=(*draft.leave_out, *(test.id for test in moved)),
        other_parts=[*draft.other_parts, *parts.tables],
    ), kept


def _runs(test: SuiteTest, examples: Examples) -> bool:
    """A runner names a docstring's test after what it documents. A test that runs them all says so."""
    stem = examples.source.stem
    name = stem if examples.name == stem else f"{stem}.{examples.name}"
    is_named = re.search(rf"(?:^|[.: ]){re.escape(name)}$", test.id)
    return bool(is_named) or "doctest" in test.function.lower()
