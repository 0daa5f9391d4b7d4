"""Give an imported assignment a part that marks students' tests, with its bugs and twins."""

import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from mutagrade.course.load import find_course, load_assignment
from mutagrade.errors import CourseError, UsageError
from mutagrade.grading.grader import Grader
from mutagrade.grading.versions import version_project
from mutagrade.importing.languages import Notes
from mutagrade.importing.versions import faulty_versions
from mutagrade.languages.registry import LANGUAGES
from mutagrade.mutants.candidates import Candidate
from mutagrade.mutants.choosing.files import bug_table, mutants_folder, write_whole_files
from mutagrade.mutants.choosing.pool import Pool, sample
from mutagrade.mutants.generating import Bug, chosen_bugs, worded, write_bug, write_twins
from mutagrade.mutants.screening import Screen
from mutagrade.text import counted

_BUGS = 10
_FEW = 3
# This many candidates are tried, which keeps an import short. `mutants generate` tries them all.
_CANDIDATES = 150
_PART = """
# The student's tests, marked by the bugs in mutants/{name}/ that they catch.
[[part]]
id = "tests"
kind = "tests"
points = {points:g}
"""

Progress = Callable[[Sequence[Candidate]], Iterable[Candidate]]


@contextmanager
def with_tests_part(
    grader: Grader, faulty: Path | None, notes: Notes, progress: Progress
) -> Iterator[Grader]:
    """A grader for the assignment with the part. The mutants are taken away again if the import is cut short.

    The graded bugs are the versions in the folder `faulty`, or else generated ones.
    """
    assignment, folder = grader.assignment, mutants_folder(grader.assignment)
    try:
        _add_part(grader, faulty, notes, progress)
        yield grader.sibling(load_assignment(find_course(assignment.course), assignment.name))
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def _add_part(grader: Grader, faulty: Path | None, notes: Notes, progress: Progress) -> None:
    assignment = grader.assignment
    (language,) = assignment.languages
    reference = version_project(assignment, language).sources
    versions = faulty_versions(faulty, LANGUAGES[language], reference) if faulty else {}
    try:
        screen = Screen(grader)
    except CourseError:
        notes.left_out.append("There is no part `tests`, as the suite must first pass on the solution.")
        return
    pool = Pool(grader, screen, max(_BUGS, len(versions)))
    given = [pool.add_existing_bug(name, {**reference, **files}) for name, files in versions.items()]
    candidates = screen.candidates()
    for candidate in progress(sample(candidates, _CANDIDATES)):
        pool.consider(candidate)
    if versions:
        bugs = list(worded(pool, given, "graded", list(pool.candidates)))
    else:
        bugs = chosen_bugs(pool, assignment, {}, _BUGS)
    if not bugs:
        raise UsageError(
            f"No bug is worth marking: of {counted(len(candidates), 'change')} to the solution, the suite "
            "catches none by an assertion alone. Add tests, or give your own faulty versions with --bugs DIR."
        )
    _write(grader, pool, bugs, versions)
    twins = write_twins(grader, language)
    points = sum(part.points for part in assignment.parts)
    with (assignment.folder / "assignment.toml").open("a", encoding="utf-8", newline="\n") as settings:
        settings.write(_PART.format(name=assignment.name, points=points))
    practice = sum(bug.group == "practice" for bug in bugs)
    notes.guessed.append(
        f"The part `tests` is worth as much as the code. {mutants_folder(assignment)} has "
        f"{counted(len(bugs) - practice, 'graded bug')}, {counted(practice, 'practice bug')} and "
        f"{counted(len(twins), 'twin')}."
    )
    if not versions and len(bugs) - practice < _FEW:
        notes.guessed.append(
            "So few bugs make a coarse mark. Each needs a test of yours that catches no other, so add narrow "
            "tests and run `mutagrade mutants generate`, or write bugs of your own."
        )
    notes.left_out.append("The handout must ask for tests, and state every rule that the suite tests.")


def _write(
    grader: Grader, pool: Pool, bugs: Sequence[Bug], versions: Mapping[str, Mapping[str, str]]
) -> None:
    assignment = grader.assignment
    (language,) = assignment.languages
    for bug in bugs:
        if bug.find in pool.candidates:
            write_bug(assignment, pool, bug)
        else:
            files = {f"{language}/{path}": text for path, text in versions[bug.find.id].items()}
            path = mutants_folder(assignment) / f"{bug.find.id}.toml"
            write_whole_files(path, bug_table(bug.words, bug.group), files)
