"""Read a pom.xml, with those of its modules."""

import posixpath
import re
from collections.abc import Mapping
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from mutagrade.errors import UsageError
from mutagrade.importing.java.build import Build, Dependency, expanded, release_in
from mutagrade.text import decode

_RELEASE_KEYS = ("maven.compiler.release", "maven.compiler.source", "java.version")
_TEST_SETTINGS = ("argLine", "systemPropertyVariables", "includes", "excludes", "groups", "excludedGroups")


def read_maven(files: Mapping[str, bytes], path: str) -> Build:
    poms = _with_modules(files, path)
    values = {item.tag: (item.text or "").strip() for pom in poms for item in pom.iterfind("properties/*")}
    values["project.version"] = _text(poms[0], "version") or _text(poms[0], "parent/version")

    def listed(place: str) -> list[tuple[Element, Dependency]]:
        keys = ("groupId", "artifactId", "version")
        items = (item for pom in poms for item in pom.iterfind(f"{place}/dependency"))
        return [(item, Dependency(*(expanded(_text(item, key), values) for key in keys))) for item in items]

    managed = [dependency for _, dependency in listed("dependencyManagement/dependencies")]
    own = {_text(pom, "artifactId") for pom in poms[1:]}
    build = Build()
    for item, dependency in listed("dependencies"):
        if _text(item, "classifier"):
            build.unread.append(f"{dependency}, which has a classifier")
        elif dependency.name not in own and _text(item, "scope") != "system":
            version = dependency.version or _managed_version(dependency, managed)
            build.dependencies.append(dependency._replace(version=version))
    plugins = {_text(item, "artifactId"): item for pom in poms for item in pom.iterfind("build//plugin")}
    compiler = plugins.get("maven-compiler-plugin", Element("plugin"))
    stated = [_text(compiler, f"configuration/{key}") for key in ("release", "source")]
    stated += [values.get(key, "") for key in _RELEASE_KEYS]
    build.release = next(filter(None, (release_in(expanded(text, values)) for text in stated)), None)
    runner = plugins.get("maven-surefire-plugin", Element("plugin"))
    settings = [key for key in _TEST_SETTINGS if runner.find(f"configuration/{key}") is not None]
    build.unread += [f"Surefire's <{key}>" for key in settings]
    build.unread += [f"the plugin {name}" for name in plugins if re.search("checkstyle|jacoco|pitest", name)]
    for place, title in (("profiles//dependency", "its profiles"), ("repositories/*", "its repositories")):
        if any(pom.find(place) is not None for pom in poms):
            build.unread.append(title)
    return build


def _managed_version(dependency: Dependency, managed: list[Dependency]) -> str:
    """A bill of materials is not in the project, but its own version is that of its group's artifacts."""
    exact = [each for each in managed if each[:2] == dependency[:2]]
    bills = [
        each for each in managed if each.name.endswith("bom") and dependency.group.startswith(each.group)
    ]
    return next((each.version for each in (*exact, *bills)), "")


def _with_modules(files: Mapping[str, bytes], path: str) -> list[Element]:
    paths, poms = [path], []
    for each in paths:
        poms.append(_parsed(each, files[each]))
        for module in poms[-1].iterfind("modules/module"):
            folder = posixpath.join(posixpath.dirname(each), (module.text or "").strip())
            inner = posixpath.normpath(f"{folder}/pom.xml")
            if inner in files and inner not in paths:
                paths.append(inner)
    return poms


def _parsed(path: str, data: bytes) -> Element:
    try:
        root = ElementTree.fromstring(decode(data).strip())
    except ElementTree.ParseError as error:
        raise UsageError(f"{path}: is not well-formed XML: {error}") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def _text(element: Element, path: str) -> str:
    return (element.findtext(path) or "").strip()
