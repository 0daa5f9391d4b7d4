"""A POM as Maven sees it: with its parents, its active profiles, its properties and its imported BOMs."""

import platform
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar
from xml.etree.ElementTree import Element

from mutagrade.errors import CourseError
from mutagrade.maven import versions
from mutagrade.maven.repositories import Artifact, NotOffered, Repositories
from mutagrade.maven.xml import expand, parse, text_at

# An artifact's `group:name`, its classifier, and whether it is a jar.
Key = tuple[str, str, bool]
_T = TypeVar("_T")
_COORDINATES = ("groupId", "artifactId", "version")
# The types of dependency that are jars on a class path, and the classifier that each implies.
_JAR_TYPES = {
    "jar": "",
    "bundle": "",
    "ejb": "",
    "maven-plugin": "",
    "test-jar": "tests",
    "ejb-client": "client",
}


@dataclass(frozen=True)
class Dependency:
    """Its artifact's version may be a range, or be empty."""

    artifact: Artifact
    # Each is `group:name`, in which either may be `*`.
    exclusions: frozenset[str] = frozenset()
    scope: str = ""
    is_jar: bool = True
    is_optional: bool = False

    @property
    def key(self) -> Key:
        """A class path has one version of each key."""
        return self.artifact.project, self.artifact.classifier, self.is_jar

    def at(self, version: str) -> "Dependency":
        return replace(self, artifact=self.artifact._replace(version=version))


class Pom:
    """`lineage` has the root elements of a POM and of its parents, nearest first. `given` adds properties."""

    def __init__(
        self, lineage: Sequence[Element], poms: "Poms", given: Mapping[str, str] | None = None
    ) -> None:
        self.lineage = lineage
        self._poms = poms
        # What each says and what its active profiles say, with the one that overrides the others first.
        self.sections = [each for root in lineage for each in (*reversed(self._profiles(root)), root)]
        self._properties = {
            each.tag: text_at(each)
            for section in reversed(self.sections)
            for each in section.iterfind("properties/*")
        } | dict(given or {})

    def property(self, name: str) -> str | None:
        prefix, _, rest = name.partition(".")
        if prefix in ("project", "pom") and (value := self._own_value(rest)):
            return value
        if name in self._properties:
            return self._properties[name]
        return self._own_value(name) if name in _COORDINATES or prefix == "parent" else None

    def text(self, element: Element, path: str = ".") -> str:
        return self.expand(text_at(element, path))

    def expand(self, text: str) -> str:
        return expand(text, self.property)

    def artifact(self) -> Artifact:
        return Artifact(*(self.expand(self._own_value(key) or "") for key in _COORDINATES))

    def has_jar(self) -> bool:
        return self.text(self.lineage[0], "packaging") != "pom"

    def relocation(self, artifact: Artifact) -> Artifact:
        """Where the artifact has moved to, which is usually nowhere."""
        moved = (
            self.text(self.lineage[0], f"distributionManagement/relocation/{key}") for key in _COORDINATES
        )
        return Artifact(*(new or old for new, old in zip((*moved, ""), artifact, strict=True)))

    @cached_property
    def managed(self) -> dict[Key, Dependency]:
        """Its dependencyManagement. What it lists itself wins over a BOM, and an earlier BOM over a later."""
        listed = self._listed("dependencyManagement/dependencies/dependency")
        found = {each.key: each for each in listed if each.scope != "import"}
        for bill in (each for each in listed if each.scope == "import"):
            found = self._poms.bill(bill.artifact) | found
        return found

    @cached_property
    def dependencies(self) -> list[Dependency]:
        listed = self._listed("dependencies/dependency")
        return [with_defaults(each, self.managed.get(each.key)) for each in listed]

    def _listed(self, path: str) -> list[Dependency]:
        found: dict[Key, Dependency] = {}
        for root in self.lineage:
            items = (item for section in (root, *self._profiles(root)) for item in section.iterfind(path))
            for key, each in {each.key: each for each in map(self._dependency, items)}.items():
                found.setdefault(key, each)
        return list(found.values())

    def _dependency(self, item: Element) -> Dependency:
        kind = self.text(item, "type") or "jar"
        classifier = self.text(item, "classifier") or _JAR_TYPES.get(kind, "")
        excluded = item.iterfind("exclusions/exclusion")
        return Dependency(
            Artifact(*(self.text(item, key) for key in _COORDINATES))._replace(classifier=classifier),
            frozenset(f"{self.text(each, 'groupId')}:{self.text(each, 'artifactId')}" for each in excluded),
            scope=self.text(item, "scope"),
            is_jar=kind in _JAR_TYPES,
            is_optional=self.text(item, "optional") == "true",
        )

    def _own_value(self, name: str) -> str | None:
        root = self.lineage[0]
        if not all(step.isalpha() for step in name.split(".")):
            return None
        inherited = text_at(root, f"parent/{name}") if name in ("groupId", "version") else ""
        return text_at(root, name.replace(".", "/")) or inherited or None

    def _profiles(self, root: Element) -> list[Element]:
        profiles = root.findall("profiles/profile")
        active = [each for each in profiles if _is_active(each, self._poms.jdk)]
        return active or [each for each in profiles if text_at(each, "activation/activeByDefault") == "true"]


def with_defaults(dependency: Dependency, managed: Dependency | None) -> Dependency:
    """What a dependency leaves unsaid comes from dependencyManagement."""
    if managed is None:
        return dependency
    return replace(
        dependency.at(dependency.artifact.version or managed.artifact.version),
        scope=dependency.scope or managed.scope,
        exclusions=dependency.exclusions or managed.exclusions,
    )


class Poms:
    """The POMs of some repositories, each read once. Their profiles are chosen as for Java `jdk`."""

    def __init__(self, repositories: Repositories, jdk: int) -> None:
        self.repositories = repositories
        self.jdk = jdk
        self._known: dict[Artifact, Pom] = {}
        self._reading: list[tuple[str, Artifact]] = []

    def of(self, artifact: Artifact) -> Pom:
        artifact = self.exact(artifact)._replace(classifier="")
        if artifact not in self._known:
            root = parse(self.repositories.pom(artifact), f"the POM of {artifact}")
            parent = parent_of(root)
            above = self._without_loop("parent", artifact, lambda: self.of(parent).lineage) if parent else ()
            self._known[artifact] = Pom([root, *above], self)
        return self._known[artifact]

    def bill(self, artifact: Artifact) -> dict[Key, Dependency]:
        """What a bill of materials manages."""
        return self._without_loop("BOM", artifact, lambda: self.of(artifact).managed)

    def exact(self, artifact: Artifact, ranges: Sequence[str] = ()) -> Artifact:
        """The artifact at the newest version in its range, and in the other `ranges`."""
        if versions.is_exact(artifact.version):
            return artifact
        if not artifact.version or "$" in artifact.version:
            raise CourseError(f"{artifact} has no version that can be worked out")
        wanted = list(dict.fromkeys([artifact.version, *ranges]))
        if not (version := versions.newest(self.repositories.versions(artifact), wanted)):
            raise NotOffered(
                f"{self.repositories.title} does not offer {artifact.project} in {' and '.join(wanted)}"
            )
        return artifact._replace(version=version)

    def _without_loop(self, role: str, artifact: Artifact, read: Callable[[], _T]) -> _T:
        if (role, artifact) in self._reading:
            raise CourseError(f"the POM of {artifact} is its own {role}")
        self._reading.append((role, artifact))
        try:
            return read()
        finally:
            self._reading.pop()


def parent_of(root: Element) -> Artifact | None:
    parent = root.find("parent")
    return None if parent is None else Artifact(*(text_at(parent, key) for key in _COORDINATES))


def _is_active(profile: Element, jdk: int) -> bool:
    conditions = list(_conditions(profile, jdk))
    return bool(conditions) and all(conditions)


def _conditions(profile: Element, jdk: int) -> Iterator[bool]:
    """Whether each condition of a profile holds, when Maven is given no property."""
    if wanted := text_at(profile, "activation/jdk"):
        version = f"1.{jdk}.0.1" if jdk < 9 else f"{jdk}.0.1"
        plain = wanted.removeprefix("!")
        yield (versions.allows(plain, version) or version.startswith(plain)) != wanted.startswith("!")
    if name := text_at(profile, "activation/property/name"):
        yield (text_at(profile, "activation/property/value") or name).startswith("!")
    for condition in profile.iterfind("activation/os/*"):
        wanted = text_at(condition).lower()
        yield (wanted.removeprefix("!") in _system().get(condition.tag, ())) != wanted.startswith("!")
    if profile.find("activation/file") is not None:
        yield False


def _system() -> dict[str, tuple[str, ...]]:
    """What Java calls this machine."""
    names = {"Darwin": ("mac os x", "mac", "unix"), "Windows": ("windows",)}.get(
        platform.system(), ("linux", "unix")
    )
    is_arm = platform.machine().lower() in ("arm64", "aarch64")
    return {"name": names, "family": names, "arch": ("aarch64",) if is_arm else ("amd64", "x86_64")}
