"""Put a suite's sources and data beside the code that it tests."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from posixpath import basename, dirname, join

from mutagrade.course.model import Assignment
from mutagrade.course.parts import Part
from mutagrade.intake.clutter import is_clutter
from mutagrade.languages.project import Project
from mutagrade.languages.registry import LANGUAGES, SUFFIXES
from mutagrade.languages.source.model import is_inside, upwards

_FOLDER = "suite/"


def suite_sources(assignment: Assignment, part: Part, language: str) -> dict[str, str]:
    """The listed files that are source, by their paths in the assignment's folder."""
    suffix = LANGUAGES[language].syntax.suffix
    return {path: assignment.texts[path] for path in part.languages[language].suite if path.endswith(suffix)}


@lru_cache(maxsize=32)
def suite_data(assignment: Assignment, part_id: str, language: str) -> Mapping[str, bytes]:
    """The listed files that are not source, and the data that lies in suite/, by their paths likewise."""
    listed = assignment.part(part_id).languages[language].suite
    suffix = LANGUAGES[language].syntax.suffix
    return {
        path: content
        for path, content in assignment.files.items()
        if (not path.endswith(suffix) if path in listed else _is_loose_data(path))
    }


def _is_loose_data(path: str) -> bool:
    """Students' code can read data, so source, its backups and what is compiled from it are kept back."""
    name = basename(path).lower()
    is_code = any(f"{suffix}." in f"{name}." for suffix in SUFFIXES) or name.endswith(".jar")
    is_compiled = any(name.endswith(language.compiled_endings) for language in LANGUAGES.values())
    return path.startswith(_FOLDER) and not (is_code or is_compiled or is_clutter(path))


def with_suite(
    project: Project, assignment: Assignment, part: Part, sources: Mapping[str, str] | None = None
) -> Project:
    """The project with the suite as its entries. `sources` stands in for the suite's own, to run a piece."""
    if sources is None:
        sources = suite_sources(assignment, part, project.language)
    ours = {}
    for path, content in suite_data(assignment, part.id, project.language).items():
        # Tests look in the working folder, or beside themselves.
        ours[path] = ours[path.removeprefix(_FOLDER)] = content
    usual = (*LANGUAGES[project.language].syntax.resource_folders, "resources")
    roots = [root for root in usual if any(is_inside(path, root) for path in ours)]
    return replace(
        project,
        sources={**project.sources, **sources},
        entries=tuple(sources),
        data=_not_in_the_way(project.data, ours, project.roots) | ours,
        roots=tuple(dict.fromkeys([*roots, *project.roots, ""])) if ours else project.roots,
    )


def _not_in_the_way(
    theirs: Mapping[str, bytes], ours: Mapping[str, bytes], roots: Sequence[str]
) -> dict[str, bytes]:
    """The project's data, less what would be found before the suite's, or would block its folders."""
    taken = {join(root, path) for path in ours for root in ("", *roots)}
    folders = {folder for path in ours for folder in upwards(dirname(path))}
    return {
        path: content
        for path, content in theirs.items()
        if path not in folders and taken.isdisjoint(upwards(path))
    }
