"""Read an instructor's faulty versions of the reference, each from a folder of its own."""

import posixpath
import re
from collections.abc import Mapping
from pathlib import Path

from mutagrade.errors import UsageError
from mutagrade.importing.folders import read_files, under
from mutagrade.importing.languages import importer_for
from mutagrade.importing.survey import Tree
from mutagrade.intake.names import listed
from mutagrade.languages.base import Language
from mutagrade.languages.source.model import Source


def faulty_versions(top: Path, language: Language, reference: Mapping[str, str]) -> dict[str, dict[str, str]]:
    """For each version's name, its files that differ from the reference's, by their paths in that."""
    whole = Tree(read_files(top), language)
    if loose := [source.path for source in whole.sources if not source.folder]:
        raise UsageError(f"{top}: put each faulty version in a folder of its own. In none: {listed(loose)}.")
    versions: dict[str, dict[str, str]] = {}
    for folder in sorted({source.path.partition("/")[0] for source in whole.sources}):
        name = re.sub(r"[^a-z0-9]+", "-", folder.lower()).strip("-")
        while not name or name in versions:
            name = f"{name or 'version'}-{len(versions) + 1}"
        versions[name] = _differences(top / folder, Tree(under(whole.files, folder), language), reference)
    if not versions:
        raise UsageError(f"{top}: holds no folder with a {language.syntax.suffix} file.")
    return versions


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
