"""The practice twin and bugs, in a form that runs without the reference."""

import base64
from contextlib import suppress
from typing import Any

from mutagrade.authoring.packing.archive import zipped
from mutagrade.authoring.packing.stripping import without_comments
from mutagrade.course.kit import TWIN
from mutagrade.course.model import Assignment, Mutant
from mutagrade.errors import CourseError, UsageError
from mutagrade.languages.java.source_scan import Outline
from mutagrade.languages.project import Project
from mutagrade.languages.runtime import Build, trusted_build
from mutagrade.languages.runtimes import runtime
from mutagrade.languages.source_model import Source
from mutagrade.languages.syntax import SYNTAXES


def practice(assignment: Assignment) -> tuple[dict[str, Any], bytes]:
    """The manifest's entry, and the archive."""
    if not any(part.kind == "tests" and not part.own_code for part in assignment.parts):
        raise UsageError(f"--with-practice: no part of {assignment.name} marks tests by the bugs they catch.")
    bugs = [mutant for mutant in assignment.mutants if mutant.kind == "bug" and mutant.set == "practice"]
    # A mutant's own id says what the bug is.
    ids = {f"bug-{number}": bug for number, bug in enumerate(bugs, 1)}
    files: dict[str, bytes] = {}
    for language in assignment.languages:
        twin = _twin(assignment, language)
        for name, mutant in {TWIN: twin, **ids}.items():
            if mutant.covers(language):
                _refuse_graded_copy(assignment, language, mutant)
                files |= _packed(assignment, language, mutant, f"{language}/{name}")
        for path, text in _code(assignment, language, twin).items():
            files[f"outline/{language}/{path}"] = _outline(language, text).encode()
    tables = [
        {
            "id": name,
            "title": bug.title,
            "weight": bug.weight,
            "hints": bug.hints,
            "languages": [language for language in assignment.languages if bug.covers(language)],
        }
        for name, bug in ids.items()
    ]
    return {"bugs": tables}, zipped(files)


def _twin(assignment: Assignment, language: str) -> Mutant:
    for kind in ("bug", "twin"):
        if not assignment.select(language, kind, "practice"):
            folder = assignment.course / "mutants" / assignment.name
            raise CourseError(f'{folder}: --with-practice needs a {language} {kind} with set = "practice"')
    return assignment.select(language, "twin", "practice")[0]


def _sources(assignment: Assignment, language: str, mutant: Mutant | None) -> list[Source]:
    return [
        Source(path=path, name=path.rpartition("/")[2], text=text, ours=True)
        for path, text in assignment.sources(language, mutant).items()
        if path.endswith(SYNTAXES[language].suffix)
    ]


def _code(assignment: Assignment, language: str, mutant: Mutant) -> dict[str, str]:
    """A version without the model tests that may lie beside the reference."""
    sources = _sources(assignment, language, mutant)
    testers = {name for p in assignment.parts if p.kind == "tests" for name in p.languages[language].files}
    suites = SYNTAXES[language].suites(sources)
    return {item.path: item.text for item in sources if item not in suites and item.name not in testers}


def _refuse_graded_copy(assignment: Assignment, language: str, mutant: Mutant) -> None:
    def gist(version: Mutant | None) -> list[str]:
        return [SYNTAXES[language].gist(source) for source in _sources(assignment, language, version)]

    graded = [other for other in assignment.mutants if other.set == "graded" and other.covers(language)]
    own = gist(mutant)
    for other in (None, *graded):
        if gist(other) == own:
            name = other.path.name if other else "the reference"
            raise CourseError(f"{mutant.path}: is the same {language} code as {name}, which grading uses")


def _packed(assignment: Assignment, language: str, mutant: Mutant, folder: str) -> dict[str, bytes]:
    sources = _code(assignment, language, mutant)

    def build(*, traced: bool) -> Build:
        project = Project(language=language, sources=sources, entries=tuple(sources), traced=traced)
        return trusted_build(runtime(language), project, assignment, str(mutant.path))

    plain = build(traced=False)
    if language == "python":
        # Bytecode would run on only one version of Python.
        return {f"{folder}/{path}": without_comments(text).encode() for path, text in sources.items()}
    files = _classes(folder, plain)
    # Some sources do not build once they are instrumented. A missed bug then has only its hints.
    with suppress(CourseError):
        files |= _classes(f"traced/{folder}", build(traced=True))
    return files


def _classes(folder: str, build: Build) -> dict[str, bytes]:
    return {
        f"{folder}/{name.replace('.', '/')}.class": base64.b64decode(code)
        for name, code in build.code.items()
    }


def _outline(language: str, text: str) -> str:
    """Just the names, by which intake leaves the student's own copy of this file out of their tests."""
    if language == "python":
        return without_comments(text)
    outline = Outline(text)
    package = f"package {outline.package};\n" if outline.package else ""
    main = " public static void main(String[] args) { args.clone(); } " if outline.main else ""
    return package + "".join(f"class {item.name} {{{main}}}\n" for item in outline.types)
