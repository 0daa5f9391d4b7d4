"""Work out a class path from a list of dependencies, by Maven's rules or by Gradle's."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase

from mutagrade.errors import CourseError
from mutagrade.maven import versions
from mutagrade.maven.pom import Dependency, Key, Poms
from mutagrade.maven.repositories import Artifact

# Build tools add what runs the tests, so few projects list it. Each row is an artifact to add, and the one
# that calls for it and whose version it takes.
_IMPLIED = (
    ("org.junit.jupiter:junit-jupiter-engine", "org.junit.jupiter:junit-jupiter-api"),
    ("net.jqwik:jqwik-engine", "net.jqwik:jqwik-api"),
    ("org.junit.platform:junit-platform-launcher", "org.junit.platform:junit-platform-engine"),
)


@dataclass(frozen=True)
class Request:
    """`managed` sets the versions of indirect dependencies, and adds to their exclusions."""

    dependencies: Sequence[Dependency]
    managed: Mapping[str, Dependency] = field(default_factory=dict)

    @classmethod
    def of(
        cls, wanted: Sequence[str], managed: Sequence[str], exclusions: Mapping[str, Sequence[str]]
    ) -> "Request":
        """From coordinates, and from the exclusions of each `group:name`."""

        def dependency(coordinate: str) -> Dependency:
            artifact = Artifact.parse(coordinate)
            return Dependency(artifact, frozenset(exclusions.get(artifact.project, ())))

        indirect = map(dependency, (*exclusions, *managed))
        return cls(list(map(dependency, wanted)), {each.artifact.project: each for each in indirect})


@dataclass
class Resolution:
    # Each dependency at the version that was chosen, in the order of the class path.
    chosen: list[Dependency]
    # Every version or range that something asked for, by `group:name`.
    asked: Mapping[str, set[str]]

    @property
    def jars(self) -> list[Artifact]:
        return [each.artifact for each in self.chosen if each.is_jar]


def resolve(request: Request, poms: Poms) -> Resolution:
    """Maven's rule: of two versions, the one nearer to the project wins, unless a range forbids it."""
    found = _Walk(request, poms).run()
    for implied, partner in _IMPLIED:
        present = {each.project: each.version for each in found.jars}
        if partner in present and implied not in present:
            # It comes last, and so changes nothing that the project itself has chosen.
            added = _Walk(Request.of([f"{implied}:{present[partner]}"], (), {}), poms).run()
            found.chosen += [each for each in added.chosen if each.artifact.project not in present]
    return found


def with_highest_versions(request: Request, poms: Poms) -> Request:
    """The request that gives what Gradle does, where the highest version that anything asks for wins."""
    while True:
        found = resolve(request, poms)
        raised = {}
        for artifact in (each.artifact for each in found.chosen):
            asked = filter(versions.is_exact, found.asked.get(artifact.project, ()))
            if (highest := max([artifact.version, *asked], key=versions.order)) != artifact.version:
                raised[artifact.project] = artifact._replace(version=highest)
        direct = [
            each.at(raised[each.artifact.project].version) if each.artifact.project in raised else each
            for each in request.dependencies
        ]
        managed = dict(request.managed)
        for project, artifact in raised.items():
            managed[project] = managed.get(project, Dependency(artifact)).at(artifact.version)
        if (higher := Request(direct, managed)) == request:
            return request
        request = higher


class _Walk:
    """Visits the dependencies breadth first, and begins again when a range rules out an earlier choice."""

    def __init__(self, request: Request, poms: Poms) -> None:
        self._request = request
        self._poms = poms
        self._ranges: dict[Key, list[str]] = defaultdict(list)

    def run(self) -> Resolution:
        while (found := self._attempt()) is None:
            pass
        return found

    def _attempt(self) -> Resolution | None:
        chosen: dict[Key, Dependency] = {}
        children: dict[Key | None, list[Key]] = defaultdict(list)
        asked: dict[str, set[str]] = defaultdict(set)
        queue: deque[tuple[Dependency, Key | None]] = deque(
            (each, None) for each in self._request.dependencies
        )
        while queue:
            wanted, parent = queue.popleft()
            asked[wanted.artifact.project].add(wanted.artifact.version)
            if parent:
                wanted = self._managed(wanted)
            version, ranges = wanted.artifact.version, self._ranges[wanted.key]
            if not versions.is_exact(version) and version not in ranges:
                ranges.append(version)
                if wanted.key in chosen and not versions.allows(version, chosen[wanted.key].artifact.version):
                    return None
            if wanted.key in chosen:
                continue
            if versions.is_exact(version) and not all(versions.allows(each, version) for each in ranges):
                wanted = wanted.at(ranges[0])
            wanted = self._relocated(replace(wanted, artifact=self._poms.exact(wanted.artifact, ranges)))
            if wanted.key in chosen or (parent and _is_excluded(wanted, chosen[parent])):
                continue
            chosen[wanted.key] = wanted
            children[parent].append(wanted.key)
            queue.extend((each, wanted.key) for each in self._needs(wanted))
        return Resolution(
            [self._without_absent_jar(chosen[key]) for key in _depth_first(children, None)], asked
        )

    def _managed(self, wanted: Dependency) -> Dependency:
        if (managed := self._request.managed.get(wanted.artifact.project)) is None:
            return wanted
        version = managed.artifact.version or wanted.artifact.version
        return replace(wanted.at(version), exclusions=wanted.exclusions | managed.exclusions)

    def _relocated(self, wanted: Dependency) -> Dependency:
        seen = [wanted.artifact]
        while (moved := self._poms.of(seen[-1]).relocation(seen[-1])) != seen[-1]:
            if moved in seen:
                raise CourseError(f"{wanted.artifact} is relocated in a circle")
            seen.append(moved)
        return replace(wanted, artifact=seen[-1])

    def _needs(self, dependency: Dependency) -> Iterator[Dependency]:
        for each in self._poms.of(dependency.artifact).dependencies:
            if (
                each.scope in ("", "compile", "runtime")
                and not each.is_optional
                and not _is_excluded(each, dependency)
            ):
                yield replace(each, exclusions=each.exclusions | dependency.exclusions)

    def _without_absent_jar(self, dependency: Dependency) -> Dependency:
        has_jar = bool(dependency.artifact.classifier) or self._poms.of(dependency.artifact).has_jar()
        return replace(dependency, is_jar=dependency.is_jar and has_jar)


def _is_excluded(dependency: Dependency, parent: Dependency) -> bool:
    return any(fnmatchcase(dependency.artifact.project, pattern) for pattern in parent.exclusions)


def _depth_first(children: Mapping[Key | None, list[Key]], top: Key | None) -> Iterator[Key]:
    for key in children.get(top, ()):
        yield key
        yield from _depth_first(children, key)
