"""Draft the parts that no suite marks: console programs that GitHub Classroom ran, and doctests."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from mutagrade.authoring.scaffold import title_of
from mutagrade.course.patterns import matching
from mutagrade.errors import UsageError
from mutagrade.importing.classroom.parts import Plan, as_id, case_keys, leave, plan_of
from mutagrade.importing.classroom.steps import read_steps
from mutagrade.importing.data import handout, is_for_students
from mutagrade.importing.draft import Draft, Request
from mutagrade.importing.folders import Files, read_jars, read_project
from mutagrade.importing.languages import Examples, Notes, Supplies
from mutagrade.importing.survey import AUTOGRADER, Survey, Tree, with_named_folders
from mutagrade.intake.names import listed
from mutagrade.languages.registry import LANGUAGES
from mutagrade.languages.source.model import Source
from mutagrade.starters.languages import stub_bodies
from mutagrade.text import decode

_TESTER = re.compile(r"(?i)test|grad(?:e|ing)|driver")


@dataclass
class Parts:
    """Parts in the making. `tree` has the solution, and `handed` is what students were given, if known."""

    tree: Tree
    handed: Files
    notes: Notes
    tables: list[dict[str, Any]] = field(default_factory=list)
    # The files of the assignment's folder that they need, and the sources that they run or students write.
    files: Files = field(default_factory=dict)
    used: list[Source] = field(default_factory=list)
    written: list[Source] = field(default_factory=list)

    def add_programs(self, plan: Plan, taken: Iterable[str] = ()) -> None:
        for source, steps in plan.programs.items():
            part_id = self._new_id(source, taken)
            keys, files = case_keys(part_id, steps, self.notes)
            self.files |= files
            own = [each for each in self.tree.uses(source) if not self.is_given(each)]
            is_ours = self.is_given(source) or bool(_TESTER.search(source.stem))
            self._add(part_id, keys, own if is_ours and own else [source], source)

    def add_examples(self, found: Sequence[Examples], plan: Plan, taken: Iterable[str] = ()) -> None:
        by_source: dict[Source, list[Examples]] = defaultdict(list)
        for examples in found:
            by_source[examples.source].append(examples)
        points: dict[Source, float] = defaultdict(float)
        for step, command in plan.examples:
            if not (own := [source for source in command.sources if source in by_source]):
                leave(step, "the solution has no examples there", self.notes)
            for source in own:
                points[source] += step.points / len(own)
        parts = {}
        for source in points or by_source:
            parts[part_id := self._new_id(source, taken)] = own_examples = by_source[source]
            self._add(
                part_id, {"points": points.get(source, len(own_examples))}, [source], examples=own_examples
            )
        if parts:
            self.files |= self.tree.importer.example_checks(parts, self.tree.files)
            self.notes.guessed.append(
                "Each docstring's examples are one check. Students' own docstrings are not read."
            )

    def shows(self, examples: Examples) -> bool:
        """Whether students were handed these examples."""
        words = " ".join(decode(data) for data in self.handed.values() if b">>>" in data).split()
        return " ".join(examples.text.replace("\\", "").split()) in " ".join(words).replace("\\", "")

    def is_given(self, source: Source) -> bool:
        """Whether students were handed it as the solution has it."""
        theirs = replace(self.tree, files={source.path: self.handed.get(source.path, b"")}).sources
        gist = self.tree.language.syntax.gist
        return source.path in self.handed and gist(theirs[0]) == gist(source)

    def _new_id(self, source: Source, taken: Iterable[str] = ()) -> str:
        return as_id(source.stem, {*taken, "tests", *(table["id"] for table in self.tables)})

    def _add(
        self,
        part_id: str,
        keys: dict[str, Any],
        own: Sequence[Source],
        entry: Source | None = None,
        examples: Sequence[Examples] = (),
    ) -> None:
        """Students write `own`. A program starts at `entry`, which may be the instructor's."""
        tester = [entry] if entry and entry not in own else []
        needed = self.tree.reach(own)
        code = [each.code for each in examples]
        tools = [each for each in self.tree.reach([*tester, *code]) if each not in (*needed, *code)]
        given = [each for each in needed if each not in own and self.is_given(each)]
        names = {
            "files": [source.path for source in (*tester, *own)],
            "replace": [source.path for source in tools],
            "provide": [source.path for source in given],
        }
        language = {self.tree.language.name: {key: paths for key, paths in names.items() if paths}}
        # Tests that were written for another grader may pass on parts of a starter.
        table = {"id": part_id, "kind": "implementation", **keys, "starter_points": keys["points"]}
        self.tables.append(table | language)
        self.used += [*needed, *tools]
        self.written += [each for each in needed if each not in given]


def draft_without_suite(request: Request) -> Draft | None:
    """None if the project is marked by a suite, or has no tests of these kinds either."""
    skipped = tuple(path for path in (request.starter, request.course, request.bugs) if path)
    files = read_project(request.project, (*skipped, request.course / "reference"))
    solved, handed = (
        read_project(path, skipped) if path else {} for path in (request.solution, request.starter)
    )
    if AUTOGRADER in map(posixpath.basename, files):
        return None
    notes, steps = Notes(), read_steps(files) or read_steps(solved) or read_steps(handed)
    whole = max(
        (Tree(files | solved, each) for each in LANGUAGES.values()), key=lambda tree: len(tree.sources)
    )
    if whole.tests and not steps:
        return None
    found = _survey(request, replace(whole, files=files), solved, handed, notes)
    tree = replace(whole, files=found.project.files | _placed(found.solution, found.project))
    plan = plan_of(steps, tree, request.leave_out, notes)
    if tree.tests and (plan.tests or not (plan.programs or plan.examples)):
        return None
    for step, _ in plan.tests:
        leave(step, "the project has no such tests", notes)
    parts = Parts(tree, _handed(found, tree), notes)
    parts.add_programs(plan)
    if plan.examples or not plan.programs:
        parts.add_examples(_examples(parts, request), plan)
    if steps and not parts.tables:
        raise UsageError("\n  ".join(["No test of GitHub Classroom can be taken over.", *notes.left_out]))
    return _draft(request, found, parts) if parts.tables else None


def _survey(request: Request, project: Tree, solved: Files, handed: Files, notes: Notes) -> Survey:
    top, apart = request.project.resolve(), request.solution and request.solution.resolve()
    if apart and apart != top and apart.is_relative_to(top):
        project = project.without([apart.relative_to(top).as_posix()])
    solution, starter = (replace(project, files=files) if files else None for files in (solved, handed))
    found = Survey(project=project, solution=solution, starter=starter, folder=request.project)
    return with_named_folders(found, notes, has_solution=bool(solution))


def _placed(apart: Tree | None, project: Tree) -> Files:
    """Its files, each in the place of the project's only source of that name, if there is one."""
    if apart is None:
        return {}
    files = {}
    for path, data in apart.files.items():
        namesakes = [each.path for each in project.sources if each.name == posixpath.basename(path)]
        is_alone = len(apart.sources) == len(project.sources) == 1 and path == apart.sources[0].path
        namesakes = [project.sources[0].path] if is_alone else namesakes
        files[namesakes[0] if len(namesakes) == 1 and path not in project.files else path] = data
    return files


def _handed(found: Survey, tree: Tree) -> Files:
    """The starter, or else the project's own files if the solution differs from them."""
    if found.starter:
        return _placed(found.starter, tree)
    own = found.project.files
    return dict(own) if any(own.get(each.path) != tree.files[each.path] for each in tree.sources) else {}


def _examples(parts: Parts, request: Request) -> list[Examples]:
    """Those of the code that students write. Any that they were not handed are hidden."""
    tree, importer = parts.tree, parts.tree.importer
    found = importer.find_examples(tree.sources, tree.files)
    # A module that only others' examples import is a tool of theirs, though it has examples too.
    tools = {used for each in found for used in tree.uses(each.code) if used != each.source}
    tools -= {used for each in found for used in tree.uses(each.source)}
    if request.write:
        found = [each for each in found if each.source.path in matching(tree.files, request.write)]
    else:
        found = [each for each in found if not (parts.is_given(each.source) or each.source in tools)]
    return [
        replace(each, is_hidden=not parts.shows(each) if parts.handed else not each.is_inside)
        for each in found
        if each.name not in request.leave_out
    ]


def _draft(request: Request, found: Survey, parts: Parts) -> Draft:
    tree, notes, name = parts.tree, parts.notes, parts.tree.language.name
    used, written = list(dict.fromkeys(parts.used)), list(dict.fromkeys(parts.written))
    sources = {source.path for source in tree.sources}
    text = "\n".join([*(source.text for source in used), *(data.decode() for data in parts.files.values())])
    data = {
        path: content
        for path, content in tree.files.items()
        if not (path in sources or path.startswith(".") or tree.importer.is_tooling(path))
        and is_for_students(path, found, text, {})
    }
    reference = {source.path: tree.files[source.path] for source in used}
    starter = {path: content for path, content in parts.handed.items() if path in reference}
    if not parts.handed:
        starter = reference | {source.path: _stub(name, source) for source in written}
        notes.guessed.append(
            f"There is no starter, so one was made by emptying {listed(each.name for each in written)}. "
            "Read it before you hand it out."
        )
    jars = read_jars(request.jars) if request.jars else None
    supplies = Supplies(files=tree.files, jars=jars, repository=request.repository, folder=found.folder)
    setup, title = tree.importer.setup(supplies, used, notes), title_of(request.name)
    return Draft(
        title=title,
        language=name,
        files={
            **{f"{name}/{path}": content for path, content in reference.items()},
            **{f"starter/{name}/{path}": content for path, content in (starter | data).items()},
            **setup.files,
            **parts.files,
            "README.md": handout(found, title, written, notes),
        },
        dialect=setup.table,
        part_files={},
        environment={},
        leave_out=(),
        notes=notes,
        other_parts=parts.tables,
    )


def _stub(language: str, source: Source) -> bytes:
    try:
        return stub_bodies(language, source.text).encode()
    except ValueError as error:
        raise UsageError(f"{source.path}: cannot be made into a starter: {error}") from None
