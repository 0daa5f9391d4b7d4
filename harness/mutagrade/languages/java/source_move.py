"""Edit one Java file: its package, its imports and the names in it. No line moves."""

import re
from collections.abc import Iterator

from mutagrade.languages.java.source_links import Links, Uses
from mutagrade.languages.java.source_scan import CHAIN, Outline
from mutagrade.languages.source_model import Edit, Source

_STATIC = re.compile(r"(?<!private )\bstatic\b([^;={(]{0,200})([;={(])")
_NEXT_FIELD = re.compile(r",\s*([\w$]+)\s*(?=[=,]|\Z)")
_NESTED = re.compile(r"\b(?:class|interface|enum|record)\s+([\w$]+)")
_ASSIGNED = re.compile(r"(?<![\w$])([\w$]+)\s*=")
_ARGUMENTS = re.compile(r"\([^)]*\)?")
_MOST_IMPORTS = 200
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
        lead = outline.body[max(0, found.start() - 40) : found.start()].rstrip()
        if steps[0] in owners and not lead.endswith((".", "::")):
            owner, is_enum = owners[steps[0]]
            # An enum's constant must stand bare in a case label.
            steps = steps if is_enum and found.start() in labels else (*owner, *steps)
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
            names = heads & other.scanned(_importable).get(owner[-1], set())
        is_enum = other.scanned(Outline).kinds.get(owner[-1]) == "enum"
        owners |= dict.fromkeys(names - set(owner), (owner, is_enum))
    if not owners:
        return {}
    own = {name for word, name in _DECLARATION.findall(outline.body) if word not in _BEFORE_A_USE}
    return {name: owner for name, owner in owners.items() if name not in own}


def _importable(text: str) -> dict[str, set[str]]:
    """For each type, its static members, its constants and the types inside it."""
    outline = Outline(text)
    return {name: _members(code, outline.kinds[name]) for name, code in outline.interiors.items()}


def _members(code: str, kind: str) -> set[str]:
    names = set(_NESTED.findall(code))
    if kind == "enum":
        constants = _ARGUMENTS.sub("", code.partition(";")[0])
        names.update(_WORD.findall(constants))
    if kind == "interface":
        names.update(_ASSIGNED.findall(code))
    for found in _STATIC.finditer(code):
        names.update(_WORD.findall(found.group(1))[-1:])
        if found.group(2) in "=;":
            statement = code[found.start() : found.start() + 300].partition(";")[0]
            names.update(_NEXT_FIELD.findall(_ARGUMENTS.sub("", statement)))
    return {name for name in names if not name[0].isdigit()}
