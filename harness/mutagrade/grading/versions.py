"""The reference and its mutants, built once for each process."""

from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import PurePosixPath

from mutagrade.checks.differential import Standard
from mutagrade.checks.sides import Recorded, Remembered, Running
from mutagrade.course.kit import TWIN
from mutagrade.course.model import Assignment, Limits, Mutant
from mutagrade.errors import CourseError
from mutagrade.languages.project import Project
from mutagrade.languages.runtime import Build, trusted_build
from mutagrade.languages.runtimes import runtime
from mutagrade.languages.session import Session


@cache
def version_build(
    assignment: Assignment, language: str, mutant: Mutant | None = None, *, traced: bool = False
) -> Build:
    """The reference, or a mutant of it."""
    packed = (
        assignment.kit.versions.get((language, mutant.id if mutant else TWIN)) if assignment.kit else None
    )
    if packed and packed.classes:
        if traced and not packed.traced:
            raise CourseError(f"{assignment.folder}: the kit has no traced {language} classes")
        return Build(language=language, code=packed.traced if traced else packed.classes)
    sources = packed.sources if packed else assignment.sources(language, mutant)
    project = Project(language=language, sources=sources, entries=tuple(sources), traced=traced)
    name = str(mutant.path if mutant else assignment.folder / language)
    return trusted_build(runtime(language), project, assignment, name)


@cache
def latitude_groups(assignment: Assignment, language: str) -> list[tuple[Mutant, list[Mutant]]]:
    """The latitude variants in groups whose edits fit together, each with the version that has them all."""
    groups: list[tuple[Mutant, list[Mutant]]] = []
    for variant in assignment.select(language, "latitude"):
        for index, (together, members) in enumerate(groups):
            merged = replace(together, edits=together.edits + variant.edits)
            with suppress(CourseError):
                version_build(assignment, language, merged)
                groups[index] = merged, [*members, variant]
                break
        else:
            groups.append((variant, [variant]))
    return groups


@cache
def adapter_code(assignment: Assignment, language: str) -> dict[str, str]:
    return dict(runtime(language).adapter(assignment))


def with_adapter(build: Build, assignment: Assignment) -> Build:
    return replace(build, code={**build.code, **adapter_code(assignment, build.language)})


@cache
def standard(assignment: Assignment, part_id: str) -> Standard:
    """What the part's checks compare with: the reference in the assignment's first language."""
    language = next(iter(assignment.languages))
    exceptions = {name: dialect.exceptions for name, dialect in assignment.languages.items()}
    if assignment.kit:
        recorded = Recorded(language, assignment.kit.answers.get(part_id, {}))
        return Standard(reference=recorded, can_shrink=False, exceptions=exceptions)

    def side(mutant: Mutant | None) -> Remembered:
        return Remembered(language, partial(_open, assignment, part_id, mutant))

    return Standard(
        reference=side(None),
        latitude=[side(mutant) for mutant in assignment.select(language, "latitude")],
        exceptions=exceptions,
    )


def _open(assignment: Assignment, part_id: str, mutant: Mutant | None) -> tuple[Running, Build]:
    language = next(iter(assignment.languages))
    return _trusted_code(assignment), part_build(assignment, language, part_id, mutant)


@cache
def part_build(assignment: Assignment, language: str, part_id: str, mutant: Mutant | None) -> Build:
    """A version of the reference, ready for one part's checks."""
    build = version_build(assignment, language, mutant)
    # An entry is a path or a class's full name. A program with no named file may be in any of them.
    wanted = [PurePosixPath(name).stem for name in assignment.part(part_id).languages[language].files]
    entries = [
        entry for name in wanted for entry in build.entries if name in entry.replace("/", ".").split(".")
    ]
    return with_adapter(replace(build, entries=tuple(entries) or build.entries), assignment)


@cache
def _trusted_code(assignment: Assignment) -> Running:
    """One process serves the reference and the latitude variants, with time to spare."""
    language = next(iter(assignment.languages))
    limits = Limits(
        seconds=max(10, *(4 * part.limits.seconds for part in assignment.parts)),
        memory_mb=max(part.limits.memory_mb for part in assignment.parts),
        processes=max(part.limits.processes for part in assignment.parts),
    )
    return Running(Session(version_build(assignment, language), limits, role="reference"))
