"""Edit one Java file: its package, its imports and the names in it. No line moves."""

import re
from collections.abc import Iterator

from mutagrade.languages.java.source_links import Links, Uses
from mutagrade.languages.java.source_scan import CHAIN, Import, Outline
from mutagrade.languages.source_model import Edit, Source

_STATIC = re.compile(r"\bstatic\b([^;={(]{0,300})([;={(])")
_NEXT_FIELD = re.compile(r",\s*([\w$]+)\s*(?=[=,]|\Z)")
_CONSTANT = re.compile(r"(?<![\w$])[A-Z][A-Z0-9_]*(?![\w$])")
_WORD = re.compile(r"[\w$]+")
_LABEL = re.compile(r"\bcase\s[\w$\s,]{1,300}")
_DECLARATION = re.compile(r"(?<![\w$])([\w$]+)(?:<[\w$\s,<>?]{0,80}[\w$?>]>|<\w>|\[\])?\s+(?=([\w$]+))")
_BEFORE_A_USE = frozenset(
    {"return", "new", "case", "else", "throw", "assert", "yield", "do", "instanceof", "extends"}
    | {"implements", "throws", "final", "static", "public", "protected", "private"}
)


def package_edits(outline: Outline, package: str) -> Iterator[Edit]:
    if outline.package == package:
        return
    start, end = outline.statement.span() if outline.statement else (0, 0)
    yield start, end, f"package {package}; " if package else ""


def import_edits(uses: Uses, links: Links, package: str) -> Iterator[Edit]:
    """Drop or redirect the imports of the student's own packages, now that all are one."""
    for item in (*uses.idle, *uses.packages):
        yield item.start, item.end, ""
    for item, (index, _) in uses.classes.items():
        steps = [links.renames.get(step, step) for step in item.steps[index:]]
        kept = f"import {'static ' * item.static}{package}.{'.'.join(steps)};"
        yield item.start, item.end, kept if package and len(steps) > 1 else ""


def name_edits(source: Source, links: Links, package: str | None) -> Iterator[Edit]:
    """Apply the renames, and follow classes into `package` unless that is None."""
    outline, uses = source.scanned(Outline), links.uses[source]
    qualified = uses.qualified if package is not None else {}
    owners = _member_owners(outline, uses) if package == "" else {}
    if not (qualified or owners or links.renames):
        return
    labels = {
        found.start() + word.start()
        for found in _LABEL.finditer(outline.body)
        for word in _WORD.finditer(found.group())
    }
    for found in CHAIN.finditer(outline.body):
        before = outline.chains[found.group()]
        steps = before[qualified.get(found.group(), 0) :]
        if package and steps != before:
            steps = (package, *steps)
        if steps[0] in owners and not outline.body[
            max(0, found.start() - 40) : found.start()
        ].rstrip().endswith((".", "::")):
            owner, is_enum = owners[steps[0]]
            # An enum's constant must stand bare in a case label.
            steps = steps if is_enum and found.start() in labels else (*owner, *steps)
        steps = tuple(links.renames.get(step, step) for step in steps)
        if steps != before:
            yield *found.span(), ".".join(steps)


def _member_owners(outline: Outline, uses: Uses) -> dict[str, tuple[tuple[str, ...], bool]]:
    """Java cannot import from the default package, so each imported member must name its class."""
    owners: dict[str, tuple[tuple[str, ...], bool]] = {}
    wildcards = 0
    for item, (index, other) in uses.classes.items():
        owner = item.steps[index:-1]
        wildcards += item.steps[-1] == "*"
        if owner and (item.steps[-1] != "*" or wildcards <= 20):
            is_enum = other.scanned(Outline).kinds.get(owner[-1]) == "enum"
            owners |= dict.fromkeys(_members(item, other, is_enum) - set(owner), (owner, is_enum))
    if not owners:
        return {}
    own = {name for word, name in _DECLARATION.findall(outline.body) if word not in _BEFORE_A_USE}
    return {name: owner for name, owner in owners.items() if name not in own}


def _members(item: Import, other: Source, is_enum: bool) -> set[str]:
    if item.steps[-1] != "*":
        return {item.steps[-1]}
    outline = other.scanned(Outline)
    nested = outline.kinds.keys() - {top.name for top in outline.types}
    if not item.static:
        return nested
    if is_enum or outline.kinds.get(item.steps[-2]) == "interface":
        nested |= set(_CONSTANT.findall(outline.body))
    return nested | other.scanned(_static_names)


def _static_names(text: str) -> set[str]:
    code = Outline(text).body
    names: set[str] = set()
    for found in _STATIC.finditer(code):
        names.update(_WORD.findall(found.group(1))[-1:])
        if found.group(2) in "=;":
            statement = code[found.start() : found.start() + 300].partition(";")[0]
            names.update(_NEXT_FIELD.findall(statement) if "(" not in statement else ())
    return {name for name in names if not name[0].isdigit()}
