"""Edit one Java file: its package, its imports and the names in it. No line moves."""

from collections.abc import Iterator, Mapping

from mutagrade.languages.java.source.links import Uses, imported_package
from mutagrade.languages.java.source.scan import Outline
from mutagrade.languages.java.tokens import DOTTED_NAME
from mutagrade.languages.source.model import Edit, Source

# The package in which each file is built.
Homes = Mapping[Source, str]

_MOST_IMPORTS = 200


def package_edits(source: Source, uses: Uses, homes: Homes, renames: Mapping[str, str]) -> Iterator[Edit]:
    """Declare the file's home, and import the classes that it can no longer see from there."""
    outline, home = source.scanned(Outline), homes[source]
    visible = {"", home, *map(imported_package, uses.packages)}
    imports = "".join(
        f"import {homes[other]}.{renames.get(name, name)}; "
        for name, other in uses.simple.items()
        if homes[other] not in visible
    )
    if imports or outline.package != home:
        old = outline.declared.package
        start, end = (old.start, old.end) if old else (0, 0)
        yield start, end, (f"package {home}; " if home else "") + imports


def import_edits(uses: Uses, homes: Homes, renames: Mapping[str, str]) -> Iterator[Edit]:
    """Follow the classes that moved, and drop the imports of packages that are not built."""
    built = set(homes.values())
    for item in uses.packages:
        if imported_package(item) not in built:
            yield item.start, item.end, ""
    for item, (index, other) in uses.classes.items():
        steps = [homes[other], *(renames.get(step, step) for step in item.steps[index:])]
        if ".".join(steps) != ".".join(item.steps):
            keywords = "import static" if item.static else "import"
            yield item.start, item.end, f"{keywords} {'.'.join(steps)};" if homes[other] else ""


def name_edits(source: Source, uses: Uses, homes: Homes, renames: Mapping[str, str]) -> Iterator[Edit]:
    """Apply the renames, and follow the classes that moved wherever their packages are spelt out."""
    outline = source.scanned(Outline)
    owners = _member_owners(outline, uses, homes)
    if not (uses.qualified or owners or renames):
        return
    for found in DOTTED_NAME.finditer(outline.body):
        steps = before = outline.chains[found.group()]
        if found.group() in uses.qualified:
            index, other = uses.qualified[found.group()]
            steps = (*filter(None, homes[other].split(".")), *before[index:])
        elif before[0] == "java":
            continue
        lead = outline.body[max(0, found.start() - 40) : found.start()].rstrip()
        if steps[0] in owners and not lead.endswith((".", "::")):
            owner, is_enum = owners[steps[0]]
            # An enum's constant must stand bare in a case label.
            steps = steps if is_enum and found.start() in outline.case_labels else (*owner, *steps)
        steps = tuple(renames.get(step, step) for step in steps)
        if steps != before:
            yield *found.span(), ".".join(steps)


def _member_owners(outline: Outline, uses: Uses, homes: Homes) -> dict[str, tuple[tuple[str, ...], bool]]:
    """Java cannot import from the default package, so each imported member must name its class."""
    owners: dict[str, tuple[tuple[str, ...], bool]] = {}
    heads = {steps[0] for steps in outline.chains.values()}
    for item, (index, other) in list(uses.classes.items())[:_MOST_IMPORTS]:
        if homes[other] or not (owner := item.steps[index:-1]):
            continue
        names = {item.steps[-1]}
        if names == {"*"}:
            names = heads & other.scanned(Outline).importable.get(owner[-1], set())
        is_enum = other.scanned(Outline).kinds.get(owner[-1]) == "enum"
        owners |= dict.fromkeys(names - set(owner), (owner, is_enum))
    return {name: owner for name, owner in owners.items() if name not in outline.own_names}
