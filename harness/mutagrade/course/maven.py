"""Ask a Maven repository for jars. jgo reads the POMs; none of its ways to run or download Java is used."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname
from xml.etree.ElementTree import ParseError

import requests
from jgo.maven import Dependency, MavenContext, PythonResolver

from mutagrade.errors import CourseError, MachineError

# Maven and Gradle add what runs JUnit 5's tests by themselves, so few projects list it. Each row is an
# artifact to add, and the one whose version it takes.
_IMPLIED = (
    ("org.junit.jupiter:junit-jupiter-engine", "org.junit.jupiter:junit-jupiter-api"),
    ("org.junit.platform:junit-platform-launcher", "org.junit.platform:junit-platform-engine"),
)


class Repository:
    """Gives jars by their coordinates, `group:artifact:version`, with perhaps a `:classifier`."""

    def __init__(self, context: Any) -> None:
        self._context = context

    def with_dependencies(self, coordinates: Sequence[str]) -> list[str]:
        """The coordinates of every jar that these need at run time, nearest first."""
        wanted = list(coordinates)
        found = self._resolve(wanted)
        for implied, partner in _IMPLIED:
            versions = {f"{each.groupId}:{each.artifactId}": each.version for each in found}
            if partner in versions and implied not in versions:
                wanted.append(f"{implied}:{versions[partner]}")
                found = self._resolve(wanted)
        # Reading each POM shows up a missing one, whose dependencies jgo would leave out in silence.
        packagings = [each.artifact.component.pom().value("packaging") for each in found]
        return [
            ":".join(filter(None, (each.groupId, each.artifactId, each.version, each.classifier)))
            for each, packaging in zip(found, packagings, strict=True)
            if "pom" not in (each.type, packaging) or each.classifier
        ]

    def jar(self, coordinate: str) -> bytes:
        return Path(self._artifact(coordinate).resolve()).read_bytes()

    def _artifact(self, coordinate: str) -> Any:
        group, name, version, *classifier = coordinate.split(":")
        return self._context.project(group, name).at_version(version).artifact(*classifier)

    def _resolve(self, coordinates: Sequence[str]) -> list[Any]:
        # Unless it is `raw`, one dependency could set the versions of the others, which Maven forbids.
        wanted = [Dependency(self._artifact(coordinate), raw=True) for coordinate in coordinates]
        direct, indirect = self._context.resolver.resolve(wanted)
        return [*direct, *indirect]


@contextmanager
def repository(place: str, folder: Path, where: str, *, option: str = "") -> Iterator[Repository]:
    """The repository at a URL, or at a path from `folder`. Without one, Maven's own local and central ones.

    `where` begins the message of each error. It is a table's name, unless an `option` gave the place.
    """
    setting, wanted = (option, where) if option else (f"{where}.repository", f"{where}.dependencies")
    local: list[Path] = []
    remote: dict[str, str] | None = None
    if re.match(r"https?://", place):
        remote = {"course": place.rstrip("/")}
    elif place:
        path = url2pathname(urlsplit(place).path) if place.startswith("file:") else place
        local, remote = [folder / Path(path).expanduser()], {}
        if not local[0].is_dir():
            raise CourseError(f"{setting}: {place} is neither a folder nor an http or https URL")
    else:
        local = [Path("~/.m2/repository").expanduser()]
    with tempfile.TemporaryDirectory(prefix="mutagrade-maven-") as downloads:
        context = MavenContext(PythonResolver(), Path(downloads), local, remote, timeout=30)
        title = re.sub(r"//[^/]*@", "//", place) or "Maven Central"
        try:
            yield Repository(context)
        except requests.RequestException as error:
            raise MachineError(
                f"{wanted}: {title} cannot be reached ({type(error).__name__}). It is needed "
                f"once. Try again, or set `{option or 'repository'}` to another URL or to a folder."
            ) from None
        except (RuntimeError, ValueError, ParseError, AssertionError, OSError) as error:
            lacking = re.match(r"Artifact (\S+) not found", str(error))
            cause = f"does not offer {lacking[1]}" if lacking else f"cannot be read: {error}"
            raise CourseError(f"{wanted}: {title} {cause}") from None
