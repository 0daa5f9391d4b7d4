"""Give each source file its role: the student's to write, given to the student, or part of the suite."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from mutagrade.errors import Stopped, UsageError
from mutagrade.importing.languages import Notes, importer_for
from mutagrade.importing.survey import Survey, Tree
from mutagrade.intake.names import listed
from mutagrade.languages.source.model import Source, reach
from mutagrade.starters.languages import stub_bodies

_TEST_FOLDER = re.compile(r"(?:^|/)(?:\w+[-_])?(?:tests?|testing)/", re.IGNORECASE)
_TEST_HELPER = re.compile(r"conftest|test_\w+|\w*Tests?(?:Utils?|Helpers?|Base|Case|Support)?")


@dataclass(frozen=True, kw_only=True)
class Roles:
    """Each source's path is the one that it has in its folder of the assignment."""

    reference: list[Source]
    starter: list[Source]
    # The tests come first, and their helpers after them.
    suite: list[Source]
    # The reference's files that the tests use and the student writes.
    written: list[Source]
    # The reference's files that the starter has in full.
    given: list[Source]


def assign_roles(found: Survey, notes: Notes) -> Roles:
    try:
        return _Sorter(found, notes).roles()
    except Stopped as stop:
        raise UsageError(stop.message) from None


def is_beside_tests(path: str) -> bool:
    return bool(_TEST_FOLDER.search(path)) and "src/main/" not in path


class _Sorter:
    def __init__(self, found: Survey, notes: Notes) -> None:
        self.found, self.notes = found, notes
        self.language = found.project.language
        self.importer = importer_for(self.language.name)
        self.home = found.project if found.project.tests else found.solution or found.project
        if not self.home.tests:
            raise UsageError("The only tests are in the starter or in other versions of the code.")
        self.tests = self.home.tests
        self.helpers = [each for each in self.home.sources if each not in self.tests and _is_helper(each)]
        trees = (found.project, found.solution, found.starter)
        self.users = [source for tree in trees if tree for source in tree.sources]
        # From a file at its place in the assignment, to the file as it was read.
        self.origins: dict[Source, Source] = {}

    def roles(self) -> Roles:
        found = self.found
        own = self._code(found.project)
        handed = self._code(found.starter) if found.starter else []
        solution = self._solution([*handed, *own]) if found.solution else own
        collected = [source for source in solution if source.name in found.collected]
        # What the solution lacks is taken from the project, and then from the starter.
        code = _first_at_each_place([*solution, *own, *handed])
        solution = collected or solution
        reached = self._reach(self.tests, [*code, *self.tests, *self.helpers])
        reference = [source for source in code if source in reached]
        if not any(source in solution for source in reference):
            raise UsageError(self._no_solution())
        needed = self._reach([source for source in reference if source in solution], code)
        # An autograder is never handed out, so what only its tests use may well be secret.
        public = {source.path for source in (*needed, *handed)}
        secret = [source for source in reference if found.is_autograder and source.path not in public]
        reference = [source for source in reference if source not in secret]
        starter = self._starter(reference, solution, own, handed)
        gists = {source.path: self.language.syntax.gist(source) for source in starter}
        given = [
            source for source in reference if gists.get(source.path) == self.language.syntax.gist(source)
        ]
        helpers = [source for source in (*self.helpers, *secret) if source in reached]
        suite = [*self.tests, *helpers]
        # The tests may get to the student's files only through files that are given.
        direct = reach(
            suite, lambda each: self.importer.uses(each, reached) if each in (*suite, *given) else ()
        )
        written = [source for source in reference if source in direct and source not in given]
        if not written:
            written = [source for source in reference if source in direct and source in solution]
            self.notes.guessed.append("The starter is the same as the solution in all that the tests use.")
        self._note_unused([*reached, *starter])
        return Roles(
            reference=reference,
            starter=starter,
            suite=[replace(source, path=self.importer.suite_place(source)) for source in suite],
            written=written,
            given=[source for source in given if source not in written],
        )

    def _reach(self, seeds: Iterable[Source], among: Sequence[Source]) -> list[Source]:
        return reach(seeds, lambda source: self.importer.uses(source, among))

    def _code(self, tree: Tree) -> list[Source]:
        """The tree's sources but for tests and their helpers, each at its place."""
        tests = self.language.syntax.suites(tree.sources)
        sources = [source for source in tree.sources if source not in tests and not _is_helper(source)]
        placed = []
        for source, place in self.importer.places(sources, self.users).items():
            placed.append(replace(source, path=place, name=posixpath.basename(place)))
            self.origins[placed[-1]] = source
        kept = {source.path: source for source in _first_at_each_place(placed)}
        for source in placed:
            paths = [self.origins[each].path for each in (kept[source.path], source)]
            is_tie = paths[0].count("/") == paths[1].count("/") and source.text != kept[source.path].text
            if is_tie and tree is (self.found.solution or self.found.project):
                raise UsageError(f"{listed(paths)} could each be the solution. Choose with --solution DIR.")
        return list(kept.values())

    def _solution(self, others: list[Source]) -> list[Source]:
        """If the tests use none of its files, one may go by another name, such as `solution.py`."""
        assert self.found.solution
        solution = self._code(self.found.solution)
        beside = [*self.tests, *self.helpers]
        reached = self._reach(self.tests, [*_first_at_each_place([*solution, *others]), *beside])
        if any(source in reached for source in solution):
            return solution
        syntax = self.language.syntax
        mentioned = {name for test in self.tests for name in syntax.mentions(test)}
        stubs = {source.path: set(syntax.members(source)) for source in others if source in reached}
        scores = {
            (source, path): (len(stubs.get(path, set()) & members), len(mentioned & members))
            for source, members in ((source, set(syntax.members(source))) for source in solution)
            for path in self.importer.lacking(self.tests, [*solution, *beside])
        }
        best = [pair for pair, score in scores.items() if score == max(scores.values())]
        if len(best) != 1:
            return solution
        source, path = best[0]
        renamed = replace(source, path=path, name=posixpath.basename(path))
        self.origins[renamed] = self.origins[source]
        self.notes.guessed.append(f"The solution's {source.name} is the {path} that the tests import.")
        return [renamed if each is source else each for each in solution]

    def _no_solution(self) -> str:
        lacking = self.importer.lacking(self.tests, [*self.tests, *self.helpers])
        wanted = f" They import {listed(lacking)}." if lacking else ""
        if self.found.solution:
            return f"The tests use no file of the solution.{wanted}"
        return f"The project has tests, but not their code.{wanted} Name it with --solution DIR."

    def _starter(
        self, reference: list[Source], solution: list[Source], own: list[Source], handed: list[Source]
    ) -> list[Source]:
        supplied = [source for source in reference if source not in solution]
        if self.found.starter:
            return _first_at_each_place([*handed, *supplied])
        gist = self.language.syntax.gist
        solved = {source.path: gist(source) for source in reference if source in solution}
        stubs = [source for source in own if source.path in solved]
        if any(gist(stub) != solved[stub.path] for stub in stubs):
            self.notes.guessed.append(
                "The project's own code is the starter, as it differs from the solution."
            )
            public = [source for source in own if source.path not in solved and not self.found.is_autograder]
            return _first_at_each_place([*stubs, *supplied, *self._reach(stubs, [*stubs, *public])])
        self.notes.guessed.append(
            "There is no starter, so the solution was hollowed to make one. It still has the solution's "
            "signatures and constants: read it before you hand it out."
        )
        return [self._hollow(source) if source in solution else source for source in reference]

    def _hollow(self, source: Source) -> Source:
        try:
            text = stub_bodies(self.language.name, source.text)
        except ValueError as error:
            raise UsageError(f"{self.origins[source].path}: cannot be made into a starter: {error}") from None
        return Source(path=source.path, name=source.name, text=text)

    def _note_unused(self, used: list[Source]) -> None:
        taken = {self.origins.get(source, source) for source in used}
        places = {source.path for source in used}
        taken |= {origin for source, origin in self.origins.items() if source.path in places}
        texts = {source.text for source in taken}
        unused = [source for source in self.users if source not in taken and source.text not in texts]
        tests = self.language.syntax.suites(unused)
        for title, sources in (
            ("Tests that are no part of the project's own suite", tests),
            ("Code that the tests never use", [source for source in unused if source not in tests]),
        ):
            if sources:
                self.notes.left_out.append(f"{title}: {listed([source.name for source in sources])}.")


def _is_helper(source: Source) -> bool:
    is_named_so = _TEST_HELPER.fullmatch(source.stem) and "src/main/" not in source.path
    return bool(is_named_so) or is_beside_tests(source.path)


def _first_at_each_place(sources: Sequence[Source]) -> list[Source]:
    first: dict[str, Source] = {}
    for source in sources:
        first.setdefault(source.path, source)
    return list(first.values())
