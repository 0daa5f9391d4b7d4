"""Find a project's language, and tell its solution and its starter from the rest of it."""

import posixpath
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from mutagrade.errors import UsageError
from mutagrade.importing.folders import Files, read_files, under
from mutagrade.importing.languages import Notes, importer_for
from mutagrade.intake.names import listed
from mutagrade.languages.base import Language
from mutagrade.languages.registry import LANGUAGES
from mutagrade.languages.source.model import Source, is_inside
from mutagrade.text import decode

AUTOGRADER = "run_autograder"

_SOLUTION = r"(?:.*[-_ ])?(?:solutions?|soln?|reference|answers?)(?:[-_ ](?:code|files))?"
_STARTER = r"(?:.*[-_ ])?(?:starter|skeleton|scaffold|template|stubs?|handout)(?:[-_ ](?:code|files))?"
_OTHER_VERSIONS = r"(?:incorrect|incomplete|wrong|broken|bugs?|buggy|mutants?|submissions?)(?:[-_ \d].*)?"


@dataclass(frozen=True)
class Tree:
    """The files of one folder, by their paths inside it."""

    files: Files
    language: Language

    @cached_property
    def sources(self) -> list[Source]:
        """The shallowest come first."""
        importer, suffix = importer_for(self.language.name), self.language.syntax.suffix
        paths = [path for path in self.files if path.endswith(suffix) and not importer.is_tooling(path)]
        return [
            Source(path=path, name=posixpath.basename(path), text=decode(self.files[path]))
            for path in sorted(paths, key=lambda path: path.count("/"))
        ]

    @cached_property
    def tests(self) -> list[Source]:
        return importer_for(self.language.name).tests(self.sources)

    def without(self, folders: list[str]) -> "Tree":
        kept = {
            path: data for path, data in self.files.items() if not any(is_inside(path, f) for f in folders)
        }
        return Tree(kept, self.language) if folders else self


@dataclass(frozen=True, kw_only=True)
class Survey:
    """`solution` is None when the project's own code is the solution."""

    project: Tree
    solution: Tree | None
    starter: Tree | None

    @property
    def is_autograder(self) -> bool:
        return AUTOGRADER in self.project.files

    @cached_property
    def collected(self) -> set[str]:
        """The names of the files that an autograder takes from a submission, if it names them all."""
        script = decode(self.project.files.get(AUTOGRADER, b""))
        paths = re.findall(r"^[^#\n]*?\b(?:cp|mv)\b([^#\n]*)", script, re.MULTILINE)
        taken = [path for line in paths for path in re.findall(r"""submission[^\s;]*""", line)]
        names = {posixpath.basename(path).strip("\"'") for path in taken}
        return names if all(re.fullmatch(r"[\w-]+\.\w+", name) for name in names) else set()


def survey(
    project: Path, solution: Path | None, starter: Path | None, skipped: list[Path | None], notes: Notes
) -> Survey:
    """`skipped` are folders that may lie in the project, and are no part of it."""
    named = tuple(path for path in (solution, starter, *skipped) if path)
    files = read_files(project, named)
    scripts = [path for path in files if posixpath.basename(path) == AUTOGRADER]
    if len(scripts) > 1 and AUTOGRADER not in scripts:
        raise UsageError(f"{project} holds several autograders: {listed(scripts)}. Name the folder of one.")
    apart = [read_files(path, named) if path else None for path in (solution, starter)]
    whole = Tree(files, _language(project, files, apart[0] or {}))
    trees, taken = [], []
    for given, role, pattern in zip(apart, ("solution", "starter"), (_SOLUTION, _STARTER), strict=True):
        folders = _folders_called(whole, pattern)
        taken += folders
        if given is None and len(folders) > 1:
            raise UsageError(f"{listed(folders)} could each be the {role}. Choose with --{role} DIR.")
        if given is None and folders:
            notes.guessed.append(f"{folders[0]}/ is the {role}.")
            given = under(files, folders[0])
        trees.append(None if given is None else Tree(given, whole.language))
    for path, tree in zip((solution, starter), trees, strict=True):
        if tree and not tree.sources:
            raise UsageError(f"{path}: holds no {whole.language.syntax.suffix} file.")
    if others := _folders_called(whole, _OTHER_VERSIONS):
        notes.left_out.append(f"Other versions of the code: {listed([f'{each}/' for each in others])}.")
    rest = whole.without([*taken, *others])
    if scripts and AUTOGRADER not in scripts:
        inner = Tree(under(rest.files, posixpath.dirname(scripts[0])), whole.language)
        rest = inner if inner.tests else rest
    return Survey(project=rest, solution=trees[0], starter=trees[1])


def _language(project: Path, *folders: Files) -> Language:
    """The one with the most files of tests. A Java autograder is often driven by a script in Python."""
    counts = {each: sum(len(Tree(files, each).tests) for files in folders) for each in LANGUAGES.values()}
    best = max(counts, key=lambda language: counts[language])
    if not counts[best]:
        hints = ", or ".join(language.syntax.suite_hint for language in LANGUAGES.values())
        raise UsageError(f"{project}: holds no tests. A suite is {hints}.")
    return best


def _folders_called(tree: Tree, pattern: str) -> list[str]:
    """The outermost folders of such a name that hold code. A package of that name is not one of them."""
    found = []
    for source, place in importer_for(tree.language.name).places(tree.sources, tree.sources).items():
        steps = source.path.split("/")
        # A file need not lie in the folders of its package.
        outside = steps[: -len(place.split("/"))] if f"/{source.path}".endswith(f"/{place}") else steps[:-1]
        depths = [
            depth for depth, step in enumerate(outside, 1) if re.fullmatch(pattern, step, re.IGNORECASE)
        ]
        found += ["/".join(steps[:depth]) for depth in depths[:1]]
    if not found and pattern == _SOLUTION:
        # A solution whose file has another name than the tests import shows no such sign.
        tops = {source.folder for source in tree.sources if re.fullmatch("(?i)solutions?", source.folder)}
        used = {
            other.folder
            for test in tree.tests
            for other in importer_for(tree.language.name).uses(test, tree.sources)
        }
        found += tops - used
    return sorted(set(found))
