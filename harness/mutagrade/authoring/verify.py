"""Prove that an assignment is sound: its reference, starters, mutants, checks and examples agree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mutagrade.authoring.examples import examples, surprises
from mutagrade.authoring.probing import as_submission, probe_mutant
from mutagrade.checks.collection import collect
from mutagrade.checks.outcomes import alike
from mutagrade.course.model import Assignment, Mutant
from mutagrade.errors import CourseError, MachineError
from mutagrade.grading.grade import grade
from mutagrade.grading.shared_suite import suite_tests
from mutagrade.grading.versions import adapter_code, version_build
from mutagrade.intake.read import read_submission
from mutagrade.results import Report, Result, Verdict
from mutagrade.text import counted

_TWINS = 2

# A version's failed checks, by `part/check`.
Failed = dict[str, Result]


@dataclass(frozen=True)
class Proof:
    """A claim about the assignment, which holds if it has no faults."""

    claim: str
    faults: Sequence[str]


def verify(assignment: Assignment) -> Iterator[Proof]:
    """Each proof, as it is made. Raises MachineError where the machine cannot make one."""
    collect(assignment)
    expected = examples(assignment)
    built = Proof(
        f"The reference and {counted(len(assignment.mutants), 'mutant')} build", [*_unbuilt(assignment)]
    )
    yield built
    if built.faults:
        return
    sound = Proof("The reference gets full marks", [*_reference_faults(assignment)])
    yield sound
    if sound.faults:
        return
    yield Proof("The starter earns nothing", [*_starter_faults(assignment)])
    if any(part.kind == "tests" and not part.own_code for part in assignment.parts):
        yield Proof("There are graded bugs with hints, and twins", [*_library_faults(assignment)])
    if any(part.kind == "implementation" for part in assignment.parts):
        yield from _mutant_proofs(assignment)
    reports = {
        path: grade(assignment, read_submission(path, name=path.name), parts=tuple(table))
        for path, table in expected.items()
    }
    faults = [
        fault for path, report in reports.items() for fault in surprises(_judged(report), expected[path])
    ]
    yield Proof(f"{counted(len(reports), 'example submission')} get the marks in expected.toml", faults)


def _judged(report: Report) -> Report:
    """A fault of the machine proves nothing about the assignment, one way or the other."""
    for part in report.parts:
        if part.verdict is Verdict.ERROR and not part.results:
            raise MachineError(f"{report.student}: {part.id}: {part.message}")
    return report


def _unbuilt(assignment: Assignment) -> Iterator[str]:
    for language in assignment.languages:
        for mutant in (None, *(mutant for mutant in assignment.mutants if mutant.covers(language))):
            try:
                version_build(assignment, language, mutant)
                adapter_code(assignment, language)
            except CourseError as error:
                yield str(error)
                if mutant is None:
                    break


def _implementation_report(assignment: Assignment, folder: str) -> Report | None:
    parts = tuple(part.id for part in assignment.parts if part.kind == "implementation")
    files = assignment.tree(folder)
    if not (parts and files):
        return None
    return _judged(grade(assignment, as_submission(folder, files), parts=parts, confirm=False))


def _reference_faults(assignment: Assignment) -> Iterator[str]:
    for language in assignment.languages:
        if not assignment.tree(language):
            yield f"{assignment.folder / language}: holds no reference"
        if faults := [*_unmarkable(assignment, language)]:
            yield from faults
            continue
        report = _implementation_report(assignment, language)
        for part in report.parts if report else ():
            reasons = [_reason(result) for result in part.results if result.verdict is not Verdict.PASSED]
            if reasons or part.verdict is not Verdict.PASSED:
                yield f"{language}: {part.id} is {part.verdict}: {'; '.join(reasons[:3]) or part.message}"


def _unmarkable(assignment: Assignment, language: str) -> Iterator[str]:
    """Faults of the course that grading would report only as `error`, like those of the machine."""
    weighted = {check.marking.part for check in collect(assignment) if check.marking.weight}
    for part in assignment.parts:
        if part.shared_process:
            try:
                suite_tests(assignment, part.id, language)
            except CourseError as error:
                yield str(error)
        elif part.kind == "implementation" and part.id not in weighted:
            yield f"{language}: no check has a weight in the part {part.id}"


def _starter_faults(assignment: Assignment) -> Iterator[str]:
    for language in assignment.languages:
        report = _implementation_report(assignment, f"starter/{language}")
        for part in report.parts if report else ():
            if part.score != 0 or part.verdict is Verdict.BUILD_ERROR:
                reasons = part.message or ", ".join(result.id for result in part.results if result.credit)
                yield f"starter/{language}: {part.id} got {part.score} ({part.verdict}): {reasons}"


def _library_faults(assignment: Assignment) -> Iterator[str]:
    for language in assignment.languages:
        if not assignment.select(language, "bug", "graded"):
            yield f"{language}: a tests part needs at least one graded bug"
        if len(assignment.select(language, "twin", "graded")) < _TWINS:
            yield f"{language}: a tests part needs at least {_TWINS} graded twins"
        reference = version_build(assignment, language).code
        for mutant in assignment.mutants:
            if mutant.covers(language) and version_build(assignment, language, mutant).code == reference:
                yield f"{mutant.id}: compiles to the same {language} code as the reference"
    for mutant in assignment.mutants:
        if mutant.kind == "bug" and not mutant.hints:
            yield f"{mutant.id}: has no hint, so a student who misses it gets no reason"


def _mutant_proofs(assignment: Assignment) -> Iterator[Proof]:
    failed = {
        mutant: {
            lang: _failed(assignment, lang, mutant) for lang in assignment.languages if mutant.covers(lang)
        }
        for mutant in assignment.mutants
    }
    bugs = {mutant: sides for mutant, sides in failed.items() if mutant.kind == "bug"}
    yield Proof(
        f"The checks catch all {counted(len(bugs), 'bug')}",
        [
            f"{mutant.id} ({language}): {fault}"
            for mutant, sides in bugs.items()
            for language, results in sides.items()
            if (fault := _catch_fault(results))
        ],
    )
    yield Proof(
        f"The checks pass all {len(failed) - len(bugs)} twins and latitude variants",
        [
            f"{mutant.id} ({language}) fails {_reason(next(iter(results.values())))}"
            for mutant, sides in failed.items()
            for language, results in sides.items()
            if results and mutant not in bugs
        ],
    )
    if len(assignment.languages) > 1:
        unlike = [f"{mutant.id}: {fault}" for mutant, sides in bugs.items() for fault in _differences(sides)]
        yield Proof("Each bug behaves alike in every language", unlike)


def _failed(assignment: Assignment, language: str, mutant: Mutant) -> Failed:
    results = probe_mutant(assignment, language, mutant)
    return {
        f"{part.id}/{result.id}": result for part, result in results if result.verdict is not Verdict.PASSED
    }


def _catch_fault(results: Failed) -> str:
    broken = [result for result in results.values() if result.verdict is Verdict.ERROR or not result.id]
    return _reason(broken[0]) if broken else "" if results else "passes every check"


def _differences(sides: dict[str, Failed]) -> Iterator[str]:
    # Each language has a shared suite of its own, whose tests have other names.
    checks = {lang: {k: r for k, r in failed.items() if r.kind == "check"} for lang, failed in sides.items()}
    (language, ours), *others = checks.items()
    for other, theirs in others:
        for key in sorted(ours.keys() ^ theirs.keys()):
            yield f"fails {key} in {language if key in ours else other} only"
        for key in sorted(ours.keys() & theirs.keys()):
            first, second = ours[key].counterexample, theirs[key].counterexample
            # Where the expected values differ, the check is steered by chance, and values say nothing.
            if first and second and first.calls == second.calls and first.expected == second.expected:
                raised = bool(ours[key].message) and bool(theirs[key].message)
                if not raised and not alike(first.actual, second.actual):
                    yield f"{key} gets {first.actual!r} in {language}, but {second.actual!r} in {other}"


def _reason(result: Result) -> str:
    example = result.counterexample.code[-1] if result.counterexample else ""
    return " ".join(filter(None, (f"{result.id or 'to load'} ({result.verdict}):", result.message, example)))
