"""Read and repair Python source: which files are programs or tests, and how they become one project."""

import posixpath
import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from mutagrade.languages.project import Project
from mutagrade.languages.python.cells import join_cells
from mutagrade.languages.python.source_links import FORBIDDEN, Links
from mutagrade.languages.python.source_scan import Outline
from mutagrade.languages.source_model import (
    Assembly,
    Order,
    Source,
    common_folder,
    edited,
    reach,
    relative,
    upwards,
)
from mutagrade.languages.syntax import CellJoiner

_TEST_NAME = re.compile(r"test_.*|.*_test", re.IGNORECASE)
_CODING = re.compile(r"\A((?:[^\n]{0,200}\n)??[ \t]{0,40}#[^\n]{0,200}?coding[:=][ \t]{0,40})[-\w.]+")


class PythonSyntax:
    suffix = ".py"
    suite_hint = "a file called test_NAME.py with test functions in it"
    resource_folders: tuple[str, ...] = ()
    join_cells: CellJoiner | None = staticmethod(join_cells)

    def gist(self, source: Source) -> str:
        return source.scanned(Outline).gist

    def classes(self, source: Source) -> Collection[str]:
        return source.scanned(Outline).classes

    def houses(self, source: Source, name: str) -> bool:
        return False

    def programs(self, sources: Sequence[Source]) -> list[Source]:
        usable = [source for source in sources if source.stem not in (*FORBIDDEN, "conftest", "setup")]
        mains = [source for source in usable if source.scanned(Outline).has_main] or usable
        return [source for source in mains if source.scanned(Outline).reads_arguments] or mains

    def script(self, source: Source) -> str:
        return source.scanned(Outline).script

    def members(self, source: Source) -> Collection[str]:
        return source.scanned(Outline).members

    def mentions(self, source: Source) -> Collection[str]:
        return source.scanned(Outline).mentions

    def suites(self, sources: Sequence[Source]) -> list[Source]:
        found = [
            source
            for source in sources
            if "test" in source.stem.lower()
            and source.stem not in (*FORBIDDEN, "conftest")
            and (source.oversize or source.damage or source.scanned(Outline).has_tests)
        ]
        # Names such as tests.py count only when nothing has a name that pytest would pick up.
        return [source for source in found if _TEST_NAME.fullmatch(source.stem)] or found

    def assemble(self, order: Order) -> Assembly:
        if order.form == "suite":
            entries = [_collectable(source) for source in order.entries]
            order = replace(order, entries=entries, extras=[*order.extras, *_conftests(order)])
        links = Links(order)
        used = reach([*order.entries, *order.extras], links.needs)
        root = order.find_root(common_folder(links.roots))
        home = next(iter(links.roots), root)
        paths = {
            source: relative(posixpath.join(home if source.ours else source.folder, source.name), root)
            for source in used
        }
        project = Project(
            language="python",
            # Where two files come to one path, the one that was reached first has it.
            sources={paths[source]: _repaired(source, links) for source in reversed(used)},
            entries=tuple(paths[source] for source in order.entries),
            roots=tuple(dict.fromkeys([*(relative(folder, root) for folder in links.roots), ""])),
            origins={paths[source]: source.path for source in reversed(used) if not source.ours},
        )
        repairs = [
            f"Adjusted the imports of your own modules in {source.path}."
            for source in used
            if links.edits[source] and not source.ours
        ]
        return Assembly(project=project, root=root, used=used, repairs=repairs)


def _collectable(source: Source) -> Source:
    """The test file, under a name that pytest can import."""
    stem = re.sub(r"\W", "_", source.stem)
    return source if stem == source.stem else replace(source, name=f"{stem}.py")


def _conftests(order: Order) -> list[Source]:
    """The conftest.py files that pytest would load for these tests."""
    above = {folder for test in order.entries for folder in upwards(test.folder)}
    return [source for source in order.pool if source.name == "conftest.py" and source.folder in above]


def _repaired(source: Source, links: Links) -> str:
    # The text is UTF-8 from here on, whatever its first lines say.
    return _CODING.sub(r"\1utf-8", edited(source.text, links.edits[source]), count=1)
