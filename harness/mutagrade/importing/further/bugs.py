"""Write the bugs and twins of an imported assignment."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from mutagrade.errors import UsageError
from mutagrade.grading.grader import Grader
from mutagrade.grading.versions import version_project
from mutagrade.importing.further.versions import faulty_versions
from mutagrade.importing.languages import Notes
from mutagrade.languages.registry import LANGUAGES
from mutagrade.mutants.candidates import Candidate
from mutagrade.mutants.choosing.files import bug_table, mutants_folder, write_whole_files
from mutagrade.mutants.choosing.pool import Pool, sample
from mutagrade.mutants.generating import Bug, chosen_bugs, worded, write_bug, write_twins
from mutagrade.mutants.screening import Screen
from mutagrade.text import counted

_BUGS = 10
_FEW = 3
# So many candidates are tried, and then more if those give too few bugs. `mutants generate` tries them all.
_CANDIDATES = (100, 500)

Progress = Callable[[Sequence[Candidate]], Iterable[Candidate]]


def write_mutants(grader: Grader, faulty: Path | None, notes: Notes, progress: Progress) -> None:
    """The graded bugs are the versions in the folder `faulty`, or else generated ones."""
    assignment = grader.assignment
    (language,) = assignment.languages
    reference = version_project(assignment, language).sources
    versions = faulty_versions(faulty, LANGUAGES[language], reference) if faulty else {}
    screen = Screen(grader, for_students=True)
    pool = Pool(grader, screen, max(_BUGS, len(versions)))
    given = [pool.add_existing_bug(name, {**reference, **files}) for name, files in versions.items()]
    bugs: list[Bug] = []
    tried: set[str] = set()
    for batch in _batches(screen):
        if fresh := [each for each in batch if each.source not in tried]:
            tried.update(each.source for each in fresh)
            for candidate in progress(fresh):
                pool.consider(candidate)
        if versions:
            bugs = list(worded(pool, given, "graded", list(pool.candidates)))
            break
        bugs = chosen_bugs(pool, assignment, {}, _BUGS)
        if sum(bug.group == "graded" for bug in bugs) == _BUGS:
            break
    if not bugs:
        raise UsageError(_why_none(pool, len(tried)))
    _write(grader, pool, bugs, versions)
    twins = write_twins(grader, language)
    practice = sum(bug.group == "practice" for bug in bugs)
    notes.guessed.append(
        f"{mutants_folder(assignment)} has {counted(len(bugs) - practice, 'graded bug')}, "
        f"{counted(practice, 'practice bug')} and {counted(len(twins), 'twin')}."
    )
    if not versions and len(bugs) - practice < _FEW:
        notes.guessed.append(
            "So few bugs make a coarse mark, and your tests tell no more apart. Add tests and run "
            "`mutagrade mutants generate`, or write bugs of your own."
        )
    notes.left_out.append("The handout must ask for tests, and state every rule that the suite tests.")


def _batches(screen: Screen) -> Iterator[list[Candidate]]:
    """Each is tried only if those before it gave too few bugs."""
    usual = screen.candidates()
    yield from (sample(usual, most) for most in _CANDIDATES)
    yield sample(screen.candidates(further=True), _CANDIDATES[0])


def _why_none(pool: Pool, tried: int) -> str:
    tally = pool.tally
    unloaded = (
        f" The first that did not build or load: {tally.why_unloaded}"
        if tally.unloadable == tried > 0
        else ""
    )
    return (
        f"No bug is worth marking. Of {counted(tried, 'change')} to the solution, "
        f"{len(tally.survivors)} pass the suite, {tally.unloadable} do not load, {tally.hung} hang, "
        f"and the rest need no assertion to be caught.{unloaded} "
        "Add tests, or give your own faulty versions with --bugs DIR."
    )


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
            raising = {"raises": True} if bug.find in pool.raising else {}
            write_whole_files(path, bug_table(bug.words, bug.group) | raising, files)
