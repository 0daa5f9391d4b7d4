"""Read an instructor's faulty versions of the reference, as changes to its files."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from mutagrade.errors import UsageError
from mutagrade.importing.folders import read_files, under
from mutagrade.importing.languages import importer_for
from mutagrade.importing.survey import Tree
from mutagrade.intake.names import listed
from mutagrade.languages.base import Language
from mutagrade.languages.source.model import Source, loose


def faulty_versions(top: Path, language: Language, reference: Mapping[str, str]) -> dict[str, dict[str, str]]:
    """For each version's name, its files that differ from the reference's, by their paths in that.

    A version is a folder of files that have the reference's names, or one class under a name of its own.
    """
    whole = Tree(read_files(top), language)
    ours = [Source(path=path, name=posixpath.basename(path), text=text) for path, text in reference.items()]
    found: list[tuple[str, dict[str, str]]] = []
    for folder in sorted(
        {source.path.partition("/")[0] if source.folder else "" for source in whole.sources}
    ):
        files = (
            under(whole.files, folder) if folder else {p: d for p, d in whole.files.items() if "/" not in p}
        )
        tree = Tree(files, language)
        if classes := _under_other_names(tree, ours):
            found += [
                (folder if folder and len(classes) == 1 else name, each) for name, each in classes.items()
            ]
        elif folder:
            found.append((folder, _differences(top / folder, tree, reference)))
        else:
            names = listed([source.path for source in tree.sources])
            raise UsageError(f"{top}: put each faulty version in a folder of its own. In none: {names}.")
    if not found:
        raise UsageError(f"{top}: holds no folder with a {language.syntax.suffix} file.")
    versions: dict[str, dict[str, str]] = {}
    for title, changed in found:
        name = re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-")
        while not name or name in versions:
            name = f"{name or 'version'}-{len(versions) + 1}"
        versions[name] = changed
    return versions


def _under_other_names(tree: Tree, reference: Sequence[Source]) -> dict[str, dict[str, str]]:
    """Each file that stands for one of the reference's, renamed. There are none if one has such a name."""
    syntax, by_name = tree.language.syntax, {source.name: source for source in reference}
    code = [source for source in tree.sources if source not in tree.tests]
    if any(each.name in by_name and syntax.gist(each) != syntax.gist(by_name[each.name]) for each in code):
        return {}
    twins = {
        source: rival
        for source in code
        if source.name not in by_name and (rival := _rival(tree, source, reference))
    }
    helpers = [source for source in code if source not in twins and source.name not in by_name]
    return {
        source.stem: {
            posixpath.join(ours.folder, each.name): each.text for each in tree.importer.uses(source, helpers)
        }
        | _renamed(tree, source, ours)
        for source, ours in twins.items()
    }


def _rival(tree: Tree, source: Source, reference: Sequence[Source]) -> Source | None:
    """The reference's file with most of the same members. An interface gives way to its class."""
    syntax = tree.language.syntax
    members = {name for name in syntax.members(source) if not name.startswith("__")}
    shared = {each: len(members.intersection(syntax.members(each))) for each in reference}
    best = max(shared.values(), default=0)
    likely = [each for each in reference if shared[each] and 2 * shared[each] >= best]
    behind = [
        each
        for each in likely
        if not any(each in tree.importer.uses(user, likely) for user in likely if user is not each)
    ]
    return max(behind or likely, key=lambda each: shared[each], default=None)


def _renamed(tree: Tree, source: Source, ours: Source) -> dict[str, str]:
    """`source` in the place of `ours`, which stays under another name if `source` builds on it."""
    syntax = tree.language.syntax
    theirs = [name for name in syntax.classes(source) if name not in syntax.classes(ours)]
    lacking = [name for name in syntax.classes(ours) if name not in syntax.classes(source)]
    words = set(re.findall(r"\w+", syntax.gist(source)))
    # The class that tests make is named after its file, or is the one that is extended, or is last.
    main = max(
        reversed(lacking), key=lambda name: (loose(name) == loose(ours.stem), name in words), default=""
    )
    names = (
        {next((name for name in theirs if name == source.stem), theirs[-1]): main} if theirs and main else {}
    )
    files = {}
    if tree.importer.uses(source, [ours]) or (main in words and main == ours.stem):
        kept = {name: f"{name}Original" for name in (ours.stem, main) if name}
        files[posixpath.join(ours.folder, f"{kept[ours.stem]}{syntax.suffix}")] = _with_names(
            ours.text, {main: kept[main]} if main else {}
        )
        names |= kept
    return files | {
        ours.path: tree.importer.in_place_of(_with_names(source.text, names), ours, next(iter(files), ""))
    }


def _with_names(text: str, names: Mapping[str, str]) -> str:
    return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), text)


def _differences(where: Path, tree: Tree, reference: Mapping[str, str]) -> dict[str, str]:
    importer, gist = importer_for(tree.language.name), tree.language.syntax.gist
    code = [source for source in tree.sources if source not in tree.tests]
    places = importer.places(code, code)
    ours = {source: path for source in code if (path := _counterpart(places[source], reference))}
    if not ours:
        raise UsageError(f"{where}: has no file of the solution, which is {listed(sorted(reference))}.")
    if len(set(ours.values())) < len(ours):
        raise UsageError(
            f"{where}: has two files for one of the solution's: {listed([s.path for s in ours])}."
        )
    changed = [
        source
        for source, path in ours.items()
        if gist(source) != gist(Source(path=path, name=source.name, text=reference[path]))
    ]
    if not changed:
        raise UsageError(f"{where}: has the same code as the solution, so it is no faulty version.")
    # The list grows by the helpers that its files use.
    for source in changed:
        changed += [each for each in importer.uses(source, code) if each not in ours and each not in changed]
    return {ours.get(source, places[source]): source.text for source in changed}


def _counterpart(place: str, reference: Mapping[str, str]) -> str:
    """The reference's file in the same place, or else its only one of that name."""
    namesakes = [path for path in reference if posixpath.basename(path) == posixpath.basename(place)]
    return place if place in reference else namesakes[0] if len(namesakes) == 1 else ""
