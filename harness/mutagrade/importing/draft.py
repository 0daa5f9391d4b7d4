"""An imported assignment before it is on disk, and the text of its assignment.toml."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import tomlkit

from mutagrade.authoring.scaffold import title_of
from mutagrade.importing.data import data_files, handout
from mutagrade.importing.folders import Files, read_jars
from mutagrade.importing.languages import Notes, Supplies, importer_for
from mutagrade.importing.roles import Roles, assign_roles
from mutagrade.importing.survey import AUTOGRADER, Survey, survey

PART = "code"

_WIDTH = 100
# Enough for a shell, the program that it starts, and a small pool.
_PROCESSES = 8


@dataclass(frozen=True, kw_only=True)
class Request:
    """What `mutagrade import` was asked."""

    project: Path
    name: str
    course: Path
    solution: Path | None = None
    starter: Path | None = None
    jars: Path | None = None
    repository: str = ""
    bugs: Path | None = None


@dataclass(frozen=True, kw_only=True)
class Draft:
    """`files` are by their paths in the assignment's folder, and lack only assignment.toml."""

    title: str
    language: str
    files: Files
    # The language's table, and the part's keys for the language.
    dialect: Mapping[str, object]
    part_files: Mapping[str, list[str]]
    limits: Mapping[str, float] = field(default_factory=dict)
    # Whether students have the tests already, so that a kit may hold them.
    is_public: bool = False
    # These two are known only once the suite has run.
    points: float = 100
    starter_points: float | None = None

    def settings(self) -> str:
        lines = ["format = 1", _line("title", self.title), _line("languages", [self.language])]
        for header, table in ((self.language, self.dialect), ("limits", self.limits)):
            if table:
                lines += ["", f"[{header}]", *(_line(key, value) for key, value in table.items())]
        lines += ["", "[[part]]", _line("id", PART), 'kind = "implementation"', _line("points", self.points)]
        if self.starter_points is not None:
            lines.append(_line("starter_points", self.starter_points))
        lines += ["shared_process = true", _line("kit", self.is_public)]
        lines += [_line(f"{self.language}.{key}", names) for key, names in self.part_files.items() if names]
        return "\n".join([*lines, ""])


def draft(request: Request, notes: Notes) -> Draft:
    """Read the project. Raises UsageError if no assignment can be made of it."""
    skipped = [request.course, request.course / "reference", request.bugs]
    found = survey(request.project, request.solution, request.starter, skipped, notes)
    language = found.project.language
    roles = assign_roles(found, notes)
    folders = {
        language.name: roles.reference,
        f"starter/{language.name}": roles.starter,
        "suite": roles.suite,
    }
    files = {f"{top}/{each.path}": each.text.encode() for top, sources in folders.items() for each in sources}
    code = [*roles.reference, *roles.suite]
    supplies = Supplies(
        files=(found.solution.files if found.solution else {}) | found.project.files,
        jars=read_jars(request.jars) if request.jars else None,
        repository=request.repository,
        folder=request.project,
    )
    setup = importer_for(language.name).setup(supplies, code, notes)
    title = title_of(request.name)
    files |= {
        **data_files(found, roles, notes),
        **setup.files,
        "README.md": handout(found, title, roles, notes),
    }
    if found.is_autograder:
        notes.left_out.append(f"{AUTOGRADER} and setup.sh are not run, so whatever else they do is not done.")
    limits = {}
    if forking := [source.name for source in code if importer_for(language.name).starts_processes(source)]:
        limits["processes"] = _PROCESSES
        notes.guessed.append(f"{forking[0]} starts programs, so the code may have {_PROCESSES} processes.")
    return Draft(
        title=title,
        language=language.name,
        files=files,
        dialect=setup.table,
        part_files=_part_files(found, roles),
        limits=limits,
        is_public=_is_public(found, roles, notes),
    )


def _is_public(found: Survey, roles: Roles, notes: Notes) -> bool:
    handed = {source.text for source in found.starter.sources} if found.starter else set()
    if all(source.text in handed for source in roles.suite):
        notes.guessed.append("The starter has all the tests, so those that are not hidden go into kits.")
        return True
    notes.guessed.append("The tests are private. To put those that are not hidden into kits, set kit = true.")
    return False


def _part_files(found: Survey, roles: Roles) -> dict[str, list[str]]:
    names = [source.name for source in roles.reference]
    # A bare name means every file of that name, so namesakes go by their paths.
    keys = {each.path: each.name if names.count(each.name) == 1 else each.path for each in roles.reference}
    written = sorted(keys[source.path] for source in roles.written)
    given = [keys[source.path] for source in roles.given if found.project.language.syntax.gist(source)]
    # With the starter's copy in its place, one absent file of several costs only its own tests.
    stubs = [keys[each.path] for each in roles.starter if keys.get(each.path) in written and len(written) > 1]
    return {
        "files": written,
        "provide": sorted({*stubs, *([] if found.is_autograder else given)}),
        "replace": sorted(given) if found.is_autograder else [],
        "suite": [f"suite/{source.path}" for source in roles.suite],
    }


def _line(key: str, value: object) -> str:
    if isinstance(value, dict):
        return "\n".join(
            _line(f"{key}.{tomlkit.key(name).as_string()}", each) for name, each in value.items()
        )
    item = tomlkit.item(int(value) if isinstance(value, float) and value.is_integer() else value)
    if isinstance(item, tomlkit.items.Array):
        item.multiline(len(f"{key} = {item.as_string()}") > _WIDTH)
    return f"{key} = {item.as_string()}"
