"""Read the code out of a Jupyter notebook. Its outputs and its Markdown are never looked at."""

import json
import posixpath
import re
from typing import Any

from mutagrade.languages.source.model import MAX_SOURCE_MB, Source
from mutagrade.languages.source.syntax import CellJoiner
from mutagrade.text import decode

# Outputs count here, and are mostly pictures.
MAX_NOTEBOOKS_MB = 50
_CELL_TYPES = ("code", "markdown", "raw", "heading")
# Browsers add `.json` to a notebook that they download.
_SUFFIX = re.compile(r"\.ipynb(?:\.json)?(?=[^/]*\Z)", re.IGNORECASE)


def is_notebook(path: str) -> bool:
    return bool(_SUFFIX.search(path))


def as_source_path(path: str, suffix: str) -> str:
    """The path of the source file that a notebook stands for. Any other path is returned as it is."""
    return _SUFFIX.sub(suffix, path)


def read_notebook(path: str, name: str, data: bytes, join: CellJoiner) -> Source:
    """The notebook as the source file `name`. One that cannot be read says why in its `damage`."""
    try:
        cells = _code_cells(json.loads(decode(data), strict=False))
    except json.JSONDecodeError as error:
        return _damaged(path, name, f"its JSON breaks off or is wrong at line {error.lineno}")
    except (ValueError, RecursionError):
        return _damaged(path, name, "its cells are missing or malformed")
    if sum(map(len, cells.values())) > MAX_SOURCE_MB << 20:
        return Source(path=path, name=name, text="", oversize=True)
    text, starts = join(list(cells.values()), posixpath.basename(name))
    return Source(path=path, name=name, text=text, cells=tuple(zip(starts, cells, strict=True)))


def _damaged(path: str, name: str, cause: str) -> Source:
    advice = "Open it in Jupyter, save it again, and hand that in."
    return Source(path=path, name=name, text="", damage=f"{path} is not a whole notebook: {cause}. {advice}")


def _code_cells(notebook: Any) -> dict[int, str]:
    """The text of each code cell, by its number among all the cells."""
    match notebook:
        case {"cells": list(cells)} | {"worksheets": [{"cells": list(cells)}, *_]}:
            pass
        case _:
            raise ValueError
    found = {}
    for number, cell in enumerate(cells, 1):
        if not isinstance(cell, dict) or cell.get("cell_type") not in _CELL_TYPES:
            raise ValueError
        if cell["cell_type"] == "code":
            found[number] = _text(cell.get("source", cell.get("input")) or "")
    return found


def _text(source: Any) -> str:
    pieces = source if isinstance(source, list) else [source]
    if not all(isinstance(piece, str) for piece in pieces):
        raise ValueError
    # JSON can hold half of a surrogate pair, which no file can.
    return re.sub(r"\r\n?", "\n", "".join(pieces)).encode("utf-8", "replace").decode()
