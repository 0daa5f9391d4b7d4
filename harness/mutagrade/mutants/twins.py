"""Make twins of the reference, and prove them.

A twin rewrites every function, so it has other code wherever a bug is, or may be put later. That is what
stops a test from recognising the reference.
"""

import difflib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from mutagrade.course.model import Edit, Mutant
from mutagrade.errors import CourseError
from mutagrade.grading.grader import Grader
from mutagrade.grading.versions import version_build, version_project
from mutagrade.mutants.candidates import unique_edit
from mutagrade.mutants.judges import mutant_results
from mutagrade.mutants.languages import Rewrite, rewriter_for
from mutagrade.results import Verdict


@dataclass(frozen=True)
class Twin:
    """A correct version, as edits to the reference in one language."""

    title: str
    edits: tuple[Edit, ...]


def proved_twins(grader: Grader, language: str, count: int = 3) -> list[Twin]:
    """Up to `count` twins that pass every check, or the instructor's suite. With neither there are none.

    Each compiles to other code than the reference, the course's twins and the rest.
    """
    assignment = grader.assignment
    known = [
        version_build(grader, language, each).code for each in (None, *assignment.select(language, "twin"))
    ]
    twins: list[Twin] = []
    for rewrite in rewriter_for(language).rewrites():
        if len(twins) >= count:
            break
        edits = tuple(_rewritten(grader, language, rewrite))
        mutant = Mutant(id="twin", path=assignment.folder, title=rewrite.title, kind="twin", edits=edits)
        try:
            code = version_build(grader, language, mutant).code
        except CourseError:
            continue
        if code not in known and _passes(grader, language, mutant):
            known.append(code)
            twins.append(Twin(rewrite.title, edits))
    return twins


def _passes(grader: Grader, language: str, mutant: Mutant) -> bool:
    return {result.verdict for _, result in mutant_results(grader, language, mutant)} == {Verdict.PASSED}


def _rewritten(grader: Grader, language: str, rewrite: Rewrite) -> Iterator[Edit]:
    for path, source in version_project(grader.assignment, language).sources.items():
        # A file that we cannot parse stays as it is.
        with suppress(ValueError):
            yield from edits_between(f"{language}/{path}", source, rewrite.apply(source))


def edits_between(file: str, old: str, new: str) -> Iterator[Edit]:
    """Edits that turn one text into the other, each of which matches exactly once in its turn."""
    lines, wanted = old.splitlines(keepends=True), new.splitlines(keepends=True)
    hunks = list(difflib.SequenceMatcher(None, lines, wanted).get_grouped_opcodes(1))
    # From the last to the first, so that no edit moves the lines of one that is still to come.
    for hunk in reversed(hunks):
        start, end, replacement = hunk[0][1], hunk[-1][2], wanted[hunk[0][3] : hunk[-1][4]]
        yield unique_edit(file, lines, range(start, end), "".join(replacement))
        lines[start:end] = replacement
