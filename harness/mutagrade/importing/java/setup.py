"""Decide the `[java]` table of an imported project."""

import io
import posixpath
import re
import zipfile
from collections.abc import Mapping, Sequence

from mutagrade.errors import UsageError
from mutagrade.importing.java.build import Build, Dependency
from mutagrade.importing.java.gradle import read_gradle
from mutagrade.importing.java.maven import read_maven
from mutagrade.importing.languages import Notes, Setup, Supplies
from mutagrade.languages.java import libraries
from mutagrade.languages.java.source.scan import Outline
from mutagrade.languages.source.model import Source

_USUAL_RELEASE = 17
# The driver runs tests through the machine's JUnit, so a project's own copy is never taken.
_JUNIT = re.compile(
    r"junit(?:4?$|4?-\d|-(?:jupiter|platform|vintage|bom))|opentest4j|apiguardian|hamcrest-core"
)
_NOT_LIBRARIES = re.compile(r"(?:^|/)(?:gradle|target|build|out|dist)/|-(?:sources|javadoc)\.jar$")


def java_setup(supplies: Supplies, code: Sequence[Source], notes: Notes) -> Setup:
    where, build = _read_build(supplies.files)
    jars = _jars(supplies)
    offered = "\n".join(package for name, data in jars.items() for package in _packages(name, data))
    needed = [each for each in dict.fromkeys(build.dependencies) if not _JUNIT.match(each.name)]
    listed = []
    for name in libraries.used(source.scanned(Outline).code for source in code):
        library = libraries.LIBRARIES[name]
        declared = [each for each in needed if _is_part_of(each, library)]
        # Lombok is run by the compiler, which a jar of the course never is.
        is_ours = library.is_framework or name == "lombok"
        is_in_jars = re.search(library.packages, offered)
        if is_ours or not (is_in_jars or (declared and (supplies.repository or not libraries.find(name)))):
            listed.append(name)
            needed = [each for each in needed if each not in declared]
            if declared:
                notes.guessed.append(f"This machine's {library.title} stands in for {_joined(declared)}.")
    if supplies.jars is not None and needed:
        notes.guessed.append(f"The jars of --jars stand in for {_joined(needed)}.")
        needed = []
    for each in needed:
        if not _is_exact(each):
            notes.left_out.append(f"{where} gives {each} no exact version. Add it to java.dependencies.")
    notes.left_out.extend(f"From {where}: {thing}." for thing in build.unread)
    dependencies = [str(each) for each in needed if _is_exact(each)]
    table = {
        # An older release in a build file seldom limits the library, as ours would.
        "release": build.release if (build.release or 0) > _USUAL_RELEASE else None,
        "libraries": listed,
        "jars": [f"lib/{name}" for name in jars],
        "dependencies": dependencies,
        "repository": supplies.repository if dependencies else None,
    }
    return Setup(
        table={key: value for key, value in table.items() if value},
        files={f"lib/{name}": data for name, data in jars.items()},
    )


def _read_build(files: Mapping[str, bytes]) -> tuple[str, Build]:
    def called(*names: str) -> list[str]:
        return sorted((path for path in files if posixpath.basename(path) in names), key=len)

    if poms := called("pom.xml"):
        return poms[0], read_maven(files, poms[0])
    if scripts := called("build.gradle", "build.gradle.kts"):
        return scripts[0], read_gradle(files, scripts)
    return "", Build()


def _jars(supplies: Supplies) -> dict[str, bytes]:
    """The project's own jars and those of `--jars`, each once, by their names."""
    own = {path: data for path, data in supplies.files.items() if not _NOT_LIBRARIES.search(path)}
    names = {
        data: posixpath.basename(path)
        for path, data in (*own.items(), *(supplies.jars or {}).items())
        if path.endswith(".jar") and not _JUNIT.match(posixpath.basename(path).removesuffix(".jar"))
    }
    return dict(sorted((name, data) for data, name in names.items()))


def _packages(name: str, jar: bytes) -> set[str]:
    try:
        entries = zipfile.ZipFile(io.BytesIO(jar)).namelist()
    except zipfile.BadZipFile:
        raise UsageError(f"{name}: is not a jar, or is damaged.") from None
    return {
        f"{posixpath.dirname(entry).replace('/', '.')}.*" for entry in entries if entry.endswith(".class")
    }


def _is_part_of(dependency: Dependency, library: libraries.Library) -> bool:
    pairs = (artifact.split(":") for artifact in library.artifacts)
    return any(dependency.group == group and dependency.name in names.split("|") for group, names in pairs)


def _is_exact(dependency: Dependency) -> bool:
    return all(dependency) and bool(re.fullmatch(r"(?!latest\.|LATEST|RELEASE)[\w.-]+", dependency.version))


def _joined(dependencies: Sequence[Dependency]) -> str:
    return ", ".join(map(str, dependencies))
