"""Work out which of the student's files each Java name means."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from mutagrade.languages.java.source.declarations import Import
from mutagrade.languages.java.source.scan import Outline
from mutagrade.languages.source_model import MAX_NAMESAKES, Order, Source, loose

_LIBRARIES = (
    *("java.", "javax.", "javafx.", "jdk.", "sun.", "com.sun.", "org.w3c.", "org.xml."),
    *("junit.", "org.junit.", "org.hamcrest.", "org.opentest4j.", "org.mockito.", "org.assertj."),
    *("com.google.", "com.fasterxml.", "lombok.", "org.apache.", "org.json."),
)


@dataclass
class Uses:
    """What one file uses."""

    files: dict[Source, None] = field(default_factory=dict)
    # For each name that is written with its package: how many of its steps are that package.
    qualified: dict[str, int] = field(default_factory=dict)
    # Imports of the student's own packages that nothing needs.
    idle: list[Import] = field(default_factory=list)
    # Imports of the student's own classes, each with the position of the class among its steps.
    classes: dict[Import, tuple[int, Source]] = field(default_factory=dict)
    # Imports of whole packages of the student's.
    packages: list[Import] = field(default_factory=list)
    # It uses a class that its package cannot see, so the code builds only in one package.
    strays: bool = False

    def imports_beyond(self, package: str) -> bool:
        """Whether it imports from any of the student's packages but this one."""
        homes = [item.steps[:index] for item, (index, _) in self.classes.items()]
        homes += [item.steps[:-1] for item in (*self.idle, *self.packages) if not item.static]
        return any(".".join(home) != package for home in homes)


class Links:
    """The classes of one order, by name."""

    def __init__(self, order: Order) -> None:
        self.order = order
        self.uses: dict[Source, Uses] = {}
        # Classes that must take another name: an alias, or the right name in the wrong case.
        self.renames: dict[str, str] = {}
        self.pinned: dict[str, Source] = {}
        for source in order.pinned:
            self._pin(source)
        self.withheld = {name: source for source in order.withheld for name in _top_names(source)}
        for source in order.withheld:
            if source.former and source.former not in self.withheld:
                self.withheld[source.former] = source
                self.renames[source.former] = source.stem
        self.pinned |= self.withheld
        self.packages = {order.package}
        self._declaring: dict[str, list[Source]] = defaultdict(list)
        self._chosen: dict[tuple[str, str], Source] = {}
        replaced = {source.path for source in order.pinned if not source.ours}
        for source in (*order.pinned, *(other for other in order.pool if other.path not in replaced)):
            self.packages.add(source.scanned(Outline).package)
            for name in _top_names(source):
                if len(self._declaring[name]) < MAX_NAMESAKES:
                    self._declaring[name].append(source)
        self._starts = {package.partition(".")[0] for package in self.packages}

    def _pin(self, source: Source) -> None:
        names = _top_names(source)
        self.pinned |= dict.fromkeys([*names, source.stem], source)
        if source.stem not in names:
            accepted = {loose(source.stem), loose(source.former)}
            self.renames |= {name: source.stem for name in names if loose(name) in accepted}

    def needs(self, source: Source) -> Iterator[Source]:
        uses = self.uses[source] = self._read(source)
        withheld = set(self.order.withheld)
        return (other for other in uses.files if other not in withheld)

    def _read(self, source: Source) -> Uses:
        outline = source.scanned(Outline)
        uses = Uses()
        heads = {steps[0] for steps in outline.chains.values()}
        settled = set(outline.kinds)
        for item in outline.imports:
            settled.add(item.steps[-1])
            self._read_import(source, item, heads, uses)
        visible = {outline.package, *(".".join(item.steps[:-1]) for item in uses.packages)}
        for name in sorted(
            name for name in heads - settled if name in self._declaring or name in self.pinned
        ):
            if other := self._simple(source, name, visible):
                uses.files[other] = None
                uses.strays |= not other.ours and other.scanned(Outline).package not in visible
        for chain, steps in outline.chains.items():
            if steps[0] in self._starts and (found := self._qualified(source, steps, self.packages)):
                uses.qualified[chain] = found[0]
                uses.files[found[1]] = None
        return uses

    def _read_import(self, source: Source, item: Import, heads: set[str], uses: Uses) -> None:
        package = ".".join(item.steps[:-1])
        if package not in self.packages and f"{package}.".startswith(_LIBRARIES):
            return
        if found := self._qualified(source, item.steps, None):
            if item.steps[-1] == "*" or item.steps[-1] in heads:
                uses.classes[item] = found
                uses.files[found[1]] = None
                uses.strays |= found[1].scanned(Outline).package != ".".join(item.steps[: found[0]])
            else:
                uses.idle.append(item)
        elif item.steps[-1] == "*" and not item.static:
            uses.packages.append(item)

    def _simple(self, user: Source, name: str, visible: set[str]) -> Source | None:
        if name in self.pinned and not self.order.keep_layout:
            return self.pinned[name]
        choices = self._declaring.get(name, [])
        if seen := [other for other in choices if other.scanned(Outline).package in visible]:
            return self._choose(user, name, seen)
        beside = [other for other in choices if other.folder == user.folder]
        return self.pinned.get(name) or (self._choose(user, name, beside) if beside else None)

    def _qualified(
        self, user: Source, steps: tuple[str, ...], packages: set[str] | None
    ) -> tuple[int, Source] | None:
        """The first of the student's classes in a dotted name. With no `packages`, any package will do."""
        for index, name in enumerate(steps[:30]):
            package = ".".join(steps[:index])
            if packages is not None and (not index or package not in packages):
                continue
            choices = self._declaring.get(name, [])
            exact = [other for other in choices if other.scanned(Outline).package == package]
            if name in self.pinned and not (exact and self.order.keep_layout):
                # A package may be named after the class that it holds.
                if name not in steps[index + 1 : index + 2]:
                    return index, self.pinned[name]
            elif exact:
                return index, self._choose(user, name, exact)
        return None

    def _choose(self, user: Source, name: str, choices: list[Source]) -> Source:
        """One copy serves every file of the part, since two would not compile together."""
        if self.pinned.get(name) in choices:
            return self.pinned[name]
        given = [other for other in choices if other is user or other in self.order.entries]
        best = self.order.nearest(user, given or choices)
        return self._chosen.setdefault((best.scanned(Outline).package, name), best)


def _top_names(source: Source) -> list[str]:
    """A file too broken to declare anything goes by its own name, so that the compiler can say why."""
    return [item.name for item in source.scanned(Outline).types] or [source.stem]
