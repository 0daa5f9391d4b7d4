"""Edit one Java file: its package, its imports and the names in it. No line moves."""

from collections.abc import Iterator

from mutagrade.languages.java.source.links import Links, Uses
from mutagrade.languages.java.source.scan import Outline
from mutagrade.languages.java.tokens import DOTTED_NAME
from mutagrade.languages.source_model import Edit, Source

_MOST_IMPORTS = 200


def package_edits(outline: Outline, package: str) -> Iterator[Edit]:
    if outline.package == package:
        return
    old = outline.declared.package
    start, end = (old.start, old.end) if old else (0, 0)
    yield start, end, f"package {package}; " if package else ""


def import_edits(uses: Uses, links: Links, package: str) -> Iterator[Edit]:
    """Drop or redirect the imports of the student's own packages, now that all are one."""
    for item in (*uses.idle, *uses.packages):
        yield item.start, item.end, ""
    for item, (index, _) in uses.classes.items():
        steps = [links.renames.get(step, step) for step in item.steps[index:]]
        keywords = "import static" if item.static else "import"
        kept = f"{keywords} {package}.{'.'.join(steps)};"
        yield item.start, item.end, kept if package and len(steps) > 1 else ""


def name_edits(source: Source, links: Links, package: str | None) -> Iterator[Edit]:
    """Apply the renames, and follow classes into `package` unless that is None."""
    outline, uses = source.scanned(Outline), links.uses[source]
    qualified = uses.qualified if package is not None else {}
    owners = _member_owners(outline, uses) if package == "" else {}
    if not (qualified or owners or links.renames):
        return
    for found in DOTTED_NAME.finditer(outline.body):
        before = outline.chains[found.group()]
        steps = before[qualified.get(found.group(), 0) :]
        if package and steps != before:
            steps = (package, *steps)
        lead = outline.body[max(0, found.start() - 40) : found.start()].rstrip()
        if steps[0] in owners and not lead.endswith((".", "::")):
            owner, is_enum = owners[steps[0]]
            # An enum's constant must stand bare in a case label.
            steps = steps if is_enum and found.start() in outline.case_labels else (*owner, *steps)
        steps = tuple(links.renames.get(step, step) for step in steps)
        if steps != before:
            yield *found.span(), ".".join(steps)


def _member_owners(outline: Outline, uses: Uses) -> dict[str, tuple[tuple[str, ...], bool]]:
    """Java cannot import from the default package, so each imported member must name its class."""
    owners: dict[str, tuple[tuple[str, ...], bool]] = {}
    heads = {steps[0] for steps in outline.chains.values()}
    for item, (index, other) in list(uses.classes.items())[:_MOST_IMPORTS]:
        if not (owner := item.steps[index:-1]):
            continue
        names = {item.steps[-1]}
        if names == {"*"}:
            names = heads & other.scanned(Outline).importable.get(owner[-1], set())
        is_enum = other.scanned(Outline).kinds.get(owner[-1]) == "enum"
        owners |= dict.fromkeys(names - set(owner), (owner, is_enum))
    return {name: owner for name, owner in owners.items() if name not in outline.own_names}
