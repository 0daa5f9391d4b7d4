"""Read the notebooks that hold a project's code as the source files that they stand for."""

import posixpath
import re
from pathlib import PurePosixPath

from mutagrade.errors import UsageError
from mutagrade.intake.notebooks import as_source_path, is_notebook, read_notebook
from mutagrade.languages.registry import LANGUAGES, SUFFIXES
from mutagrade.languages.source.model import Source
from mutagrade.text import decode


def with_notebooks_as_sources(files: dict[str, bytes]) -> dict[str, bytes]:
    """A notebook counts if the other code names it, or if none is named and the only other code is tests."""
    for syntax in (language.syntax for language in LANGUAGES.values()):
        if syntax.join_cells is None or not any(map(is_notebook, files)):
            continue
        sources = [
            Source(path=path, name=posixpath.basename(path), text=decode(data))
            for path, data in files.items()
            if path.endswith(syntax.suffix)
        ]
        words = {word for source in sources for word in re.findall(r"\w+", syntax.gist(source))}
        places = {path: as_source_path(path, syntax.suffix) for path in files if is_notebook(path)}
        places = {path: place for path, place in places.items() if place not in files}
        named = [path for path, place in places.items() if PurePosixPath(place).stem in words]
        has_code = len(syntax.suites(sources)) < sum(path.endswith(SUFFIXES) for path in files)
        files = dict(files)
        for path in named if named or has_code else places:
            name = posixpath.basename(places[path])
            notebook = read_notebook(path, name, files.pop(path), syntax.join_cells)
            if notebook.damage:
                raise UsageError(notebook.damage.partition(" Open it")[0])
            files[places[path]] = notebook.text.encode()
    return files
