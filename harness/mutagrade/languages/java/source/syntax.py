"""Read and repair Java source: which files are programs or tests, and how they become one project."""

import posixpath
from collections.abc import Collection, Iterator, Sequence

from mutagrade.languages.java.source.declarations import Type
from mutagrade.languages.java.source.links import Links
from mutagrade.languages.java.source.move import import_edits, name_edits, package_edits
from mutagrade.languages.java.source.scan import Outline
from mutagrade.languages.project import Project
from mutagrade.languages.source_model import (
    Assembly,
    Edit,
    Order,
    Source,
    common_folder,
    edited,
    is_inside,
    reach,
    relative,
)
from mutagrade.languages.syntax import CellJoiner

_RESOURCES = ("src/test/resources", "src/main/resources", "resources", "res")


class JavaSyntax:
    suffix = ".java"
    resource_folders: tuple[str, ...] = (*_RESOURCES, "src/main/java", "src")
    join_cells: CellJoiner | None = None
    suite_hint = "a JUnit class with @Test methods"

    def gist(self, source: Source) -> str:
        return source.scanned(Outline).gist

    def classes(self, source: Source) -> Collection[str]:
        return source.scanned(Outline).kinds

    def houses(self, source: Source, name: str) -> bool:
        types = source.scanned(Outline).types
        return any(f"{item.name}.java" == name and item.public is None for item in types)

    def programs(self, sources: Sequence[Source]) -> list[Source]:
        mains = [source for source in sources if source.scanned(Outline).main]
        return [source for source in mains if source.scanned(Outline).reads_arguments] or mains

    def script(self, source: Source) -> str:
        return self.gist(source) if source.scanned(Outline).main else ""

    def members(self, source: Source) -> Collection[str]:
        return source.scanned(Outline).members

    def mentions(self, source: Source) -> Collection[str]:
        return source.scanned(Outline).mentions

    def suites(self, sources: Sequence[Source]) -> list[Source]:
        found = {source for source in sources if source.scanned(Outline).declared.has_tests}
        # A class may inherit all its tests, from a parent or a grandparent.
        for _ in range(2 if found else 0):
            names = {item.name for source in found for item in source.scanned(Outline).types}
            found |= {source for source in sources if source.scanned(Outline).declared.parents & names}
        return [source for source in sources if source in found]

    def assemble(self, order: Order) -> Assembly:
        links = Links(order)
        used = reach([*order.entries, *order.extras], links.needs)
        theirs = [source for source in used if not source.ours] or used
        folders = list(dict.fromkeys(_source_folder(source) for source in theirs))
        root = order.find_root(common_folder(folders))
        package = _one_package(links, used)
        sources: dict[str, str] = {}
        paths: dict[Source, str] = {}
        repairs: list[str] = []
        for source in used:
            name, text, notes = _repair(source, links, package)
            folder = order.package.replace(".", "/")
            if order.keep_layout and not source.ours:
                folder = relative(source.folder, root)
            path = posixpath.join(folder, name)
            # Two classes of one name both go to the compiler, which says what is wrong.
            paths[source] = path if path not in sources else f"copy{len(sources)}/{name}"
            sources[paths[source]] = text
            repairs += [] if source.ours else notes
        inside = [relative(folder, root) for folder in folders if is_inside(folder, root)]
        project = Project(
            language="java",
            sources=sources,
            entries=tuple(paths[source] for source in order.entries),
            roots=tuple(dict.fromkeys([*_RESOURCES, *inside, ""])),
            origins={paths[source]: source.path for source in used if not source.ours},
        )
        return Assembly(project=project, root=root, used=used, repairs=repairs)


def _source_folder(source: Source) -> str:
    """The file's folder, less the folders that spell its package."""
    tail = "/" + source.scanned(Outline).package.replace(".", "/")
    return f"/{source.folder}".removesuffix(tail)[1:]


def _one_package(links: Links, used: Sequence[Source]) -> str | None:
    """The package that all the code moves into, or None when each file keeps its own."""
    order = links.order
    if not order.keep_layout:
        return order.package
    if any(source.ours or links.uses[source].strays for source in used):
        return order.entries[0].scanned(Outline).package
    return None


def _repair(source: Source, links: Links, package: str | None) -> tuple[str, str, list[str]]:
    """The file's right name, its repaired text, and what was done."""
    outline, uses = source.scanned(Outline), links.uses[source]
    edits: list[Edit] = []
    notes = []
    if package is None:
        # An import of a package that was left out would not compile.
        gone = links.packages - {other.scanned(Outline).package for other in links.uses}
        absent = [item for item in uses.packages if ".".join(item.steps[:-1]) in gone]
        edits += [(item.start, item.end, "") for item in (*uses.idle, *absent)]
    else:
        edits += [*package_edits(outline, package), *import_edits(uses, links, package)]
        if outline.package != package:
            notes.append(f"Moved {source.path} from {_spoken(outline.package)} to {_spoken(package)}.")
        if uses.imports_beyond(package):
            notes.append(f"Adjusted the imports of your own packages in {source.path}.")
    for item in _superseded(source, links):
        edits.append((item.start, item.end, ""))
        notes.append(f"Left out class {item.name} in {source.path}, since another {item.name} is used.")
    edits += name_edits(source, links, package)
    head = _head(source, links)
    name = f"{links.renames.get(head.name, head.name)}.java" if head else source.name
    if head and head.name in links.renames:
        notes.append(f"Renamed class {head.name} in {source.path} to {links.renames[head.name]}.")
    elif name != source.name:
        notes.append(f"Read {source.path} as {name}, after the class in it.")
    if head and head.public is None:
        edits += [(item.public, item.public + 6, "") for item in outline.types if item.public is not None]
    return name, edited(source.text, edits), notes


def _superseded(source: Source, links: Links) -> Iterator[Type]:
    """Classes in this file that would take the place of the reference's, or of the part's own file."""
    for item in source.scanned(Outline).types:
        other = links.pinned.get(item.name, source)
        if item.name in links.withheld or (other is not source and not links.order.keep_layout):
            yield item


def _head(source: Source, links: Links) -> Type | None:
    """The class that the file is named after. A program's is the one with `main`."""
    outline = source.scanned(Outline)
    main = outline.main if links.order.form == "program" and source in links.order.entries else None
    required = source.stem if source in links.order.pinned else None

    def rank(item: Type) -> tuple[bool, bool, bool, bool]:
        name = links.renames.get(item.name, item.name)
        runs = main is not None and item.start <= main.start < item.end
        return runs, name == required, item.public is not None, name == source.stem

    best = max((item for item in outline.types if item.name not in links.withheld), key=rank, default=None)
    # A file name has a limit that a class name lacks.
    return best if best and len(best.name.encode()) < 240 else None


def _spoken(package: str) -> str:
    return f"package {package}" if package else "the default package"
