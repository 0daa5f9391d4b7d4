"""Choose the files that are not source, but that the code or the tests need."""

import posixpath
import re
from collections.abc import Sequence

from mutagrade.importing.folders import Files
from mutagrade.importing.languages import Notes, importer_for
from mutagrade.importing.roles import Roles, is_beside_tests
from mutagrade.importing.survey import AUTOGRADER, Survey, Tree
from mutagrade.intake.data import is_data, is_document
from mutagrade.intake.names import listed
from mutagrade.languages.source.model import Source, is_inside

_DATA_FOLDER = re.compile(r"(?:^|/)(?:resources|res|data|assets)/")
_TEST_DATA_FOLDER = re.compile(r"(?:^|/)(?:fixtures|test[-_]?(?:data|files|cases))/", re.IGNORECASE)
_SCRIPTS = re.compile(rf"(?:^|/)(?:{AUTOGRADER}|Makefile|Dockerfile|autograder\.zip)$|\.(?:sh|bat|cmd)$")


def data_files(found: Survey, roles: Roles, notes: Notes) -> Files:
    """The data by its paths in the assignment's folder. Students get only what their own code needs."""
    name = found.project.language.name
    in_code = _text([*roles.reference, *roles.starter], found.project)
    in_suite = _text(roles.suite, found.project)
    placed: Files = {}
    unused = []
    for tree in filter(None, (found.project, found.solution, found.starter)):
        for path, content in _candidates(tree).items():
            is_for_tests = is_beside_tests(path) or bool(_TEST_DATA_FOLDER.search(path))
            is_usual = bool(_DATA_FOLDER.search(path)) and not is_document(path)
            inner = _beside_its_code(path, tree, roles.reference)
            if tree is found.starter and not is_for_tests:
                if not _is_handout(path):
                    placed[f"starter/{name}/{inner}"] = content
            elif not is_for_tests and _is_named(path, in_code):
                placed[f"{name}/{inner}"] = content
                if tree is found.project or not found.starter:
                    placed[f"starter/{name}/{inner}"] = content
            elif _is_named(path, in_suite) or (is_for_tests and not is_document(path)):
                placed.setdefault(f"suite/{path}", content)
            elif is_usual:
                placed[f"{name}/{inner}"] = content
                if not (found.starter or found.is_autograder):
                    placed[f"starter/{name}/{inner}"] = content
            elif not (is_document(path) or _SCRIPTS.search(path)):
                unused.append(path)
    if unused:
        notes.left_out.append(
            f"Files that the code never names: {listed(unused)}. If it reads one, copy that into {name}/."
        )
    return placed


def handout(found: Survey, title: str, roles: Roles, notes: Notes) -> bytes:
    """An autograder's README is for staff, so it is never taken."""
    for tree in filter(None, (found.starter, None if found.is_autograder else found.project)):
        for path in filter(_is_handout, tree.files):
            notes.guessed.append(f"{path} is the handout, which goes into students' kits.")
            return tree.files[path]
    names = listed([f"`{source.name}`" for source in roles.written])
    notes.left_out.append("No handout was found. Write yours in README.md.")
    return f"# {title}\n\nWrite {names}.\n".encode()


def _is_handout(path: str) -> bool:
    return path.lower() in ("readme.md", "readme.txt", "readme")


def _candidates(tree: Tree) -> Files:
    importer = importer_for(tree.language.name)
    return {
        path: data for path, data in tree.files.items() if is_data(path) and not importer.is_tooling(path)
    }


def _text(sources: Sequence[Source], tree: Tree) -> str:
    return "\n".join(tree.language.syntax.gist(source) for source in sources)


def _is_named(path: str, code: str) -> bool:
    """Whether a string ends in the file's name, names its folder, or is a pattern such as `*.txt`."""
    folder, name = posixpath.split(path)
    patterns = [rf"""["'/\s]{re.escape(name)}["']"""]
    if not (is_document(path) or _SCRIPTS.search(path)):
        if suffix := posixpath.splitext(name)[1]:
            patterns.append(rf"""(?:["'*}}]|%[sd]){re.escape(suffix)}["']""")
        if folder:
            patterns.append(rf"""["'/]{re.escape(posixpath.basename(folder))}["'/]""")
    return any(re.search(pattern, code) for pattern in patterns)


def _beside_its_code(path: str, tree: Tree, reference: Sequence[Source]) -> str:
    """A file inside a package moves with the package, so that the code still finds it beside itself."""
    for source in tree.sources:
        for place in (each.folder for each in reference if each.name == source.name and each.folder):
            if f"/{source.folder}".endswith(f"/{place}") and is_inside(path, source.folder):
                return path.removeprefix(source.folder.removesuffix(place))
    return path
