"""Read the distributions that a Python project asks for, and decide its `[python]` table."""

import ast
import configparser
import posixpath
import re
import tomllib
from collections.abc import Collection, Iterator, Mapping
from importlib import metadata

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from mutagrade.errors import UsageError
from mutagrade.importing.languages import Notes
from mutagrade.text import decode

_TOOLS = re.compile(
    r"(?:python|pip|setuptools|wheel|black|ruff|flake8|pylint|mypy|isort|coverage|tox|pre-commit|types-.*)"
)
# The distributions that are not named after their module.
_DISTRIBUTIONS = {
    "gradescope_utils": "gradescope-utils",
    "PIL": "pillow",
    "sklearn": "scikit-learn",
    "skimage": "scikit-image",
    "yaml": "pyyaml",
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python",
    "dateutil": "python-dateutil",
}


def libraries(files: Mapping[str, bytes], imported: Collection[str], notes: Notes) -> list[str]:
    """What the code imports, and what else the project requires that is installed, for students to use."""
    declared = dict.fromkeys(_declared(files, notes))
    installed = metadata.packages_distributions() if imported or declared else {}
    present = {canonicalize_name(name) for names in installed.values() for name in names}
    chosen: list[str] = []
    for module in sorted(imported):
        name = canonicalize_name(installed.get(module, [_DISTRIBUTIONS.get(module, module)])[0])
        if name in (*declared, *present, *_DISTRIBUTIONS.values()):
            chosen.append(name)
        else:
            notes.left_out.append(
                f"The code imports {module}, which is neither in the project nor installed."
            )
    for each in declared:
        if each in (*chosen, "pytest", "gradescope-utils") or _TOOLS.fullmatch(each):
            continue
        if each.startswith("pytest-"):
            notes.left_out.append(f"{each}: pytest's plugins are not loaded.")
        elif each in present:
            chosen.append(each)
        else:
            notes.left_out.append(
                f"{each} is required, but not installed, and the code does not import it. "
                "If students may, install it and add it to python.libraries."
            )
    return sorted(set(chosen))


def _declared(files: Mapping[str, bytes], notes: Notes) -> Iterator[str]:
    for path, data in files.items():
        try:
            lines = list(_lines(path, data))
        except (ValueError, SyntaxError, TypeError, AttributeError, configparser.Error) as error:
            raise UsageError(f"{path}: its requirements cannot be read: {error}") from None
        for line in lines:
            try:
                requirement = Requirement(line)
            except InvalidRequirement:
                notes.left_out.append(f"From {path}: {line}")
                continue
            if not requirement.marker or requirement.marker.evaluate():
                yield canonicalize_name(requirement.name)


def _lines(path: str, data: bytes) -> Iterator[str]:
    if re.fullmatch(r"(?:[^/]*requirements[^/]*|requirements/[^/]+)\.txt", path):
        yield from _listed(decode(data))
    elif path == "pyproject.toml":
        tables = tomllib.loads(decode(data))
        yield from tables.get("project", {}).get("dependencies", ())
        yield from tables.get("tool", {}).get("poetry", {}).get("dependencies", ())
    elif path == "Pipfile":
        yield from tomllib.loads(decode(data)).get("packages", ())
    elif path == "setup.cfg":
        parser = configparser.ConfigParser(interpolation=None)
        parser.read_string(decode(data), posixpath.basename(path))
        yield from _listed(parser.get("options", "install_requires", fallback=""))
    elif path == "setup.py":
        for node in ast.walk(ast.parse(decode(data))):
            if isinstance(node, ast.keyword) and node.arg == "install_requires":
                items = node.value.elts if isinstance(node.value, ast.List | ast.Tuple) else ()
                yield from (str(item.value) for item in items if isinstance(item, ast.Constant))
    elif path == "setup.sh":
        for words in re.findall(r"^[^#\n]*\bpip[\d.]* +install +([^\n;&|#]*)", decode(data), re.MULTILINE):
            named = (word.strip("'\"") for word in words.split())
            yield from (word for word in named if re.match(r"\w", word) and not re.search(r"/|\.txt$", word))


def _listed(text: str) -> Iterator[str]:
    """The lines of a requirements file, less their comments and pip's own options."""
    for line in text.replace("\\\n", " ").split("\n"):
        line = re.sub(r"(?:^|\s)(?:#|--).*", "", line).strip()
        if line and not line.startswith("-"):
            yield line
