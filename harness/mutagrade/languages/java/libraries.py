"""The Java libraries that an assignment may list, and where their jars are found."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mutagrade.errors import MachineError

_SYSTEM_FOLDERS = ("/usr/share/java", "/usr/local/share/java", "/opt/homebrew/share/java")


@dataclass(frozen=True, kw_only=True)
class Library:
    """`artifacts` are Maven's `group:name`. After a `|` comes another name that the same jar goes by."""

    title: str
    # A pattern for the packages whose use shows that code needs this library.
    packages: str
    artifacts: tuple[str, ...]
    debian: str
    sample: str


LIBRARIES = {
    "junit4": Library(
        title="JUnit 4",
        packages=r"org\.junit\.(?!jupiter|platform)|junit\.framework\.|org\.hamcrest\.",
        artifacts=("junit:junit4|junit", "org.hamcrest:hamcrest|hamcrest-core"),
        debian="junit4",
        sample="public class Sample { @org.junit.Test public void adds() { } }",
    ),
    "junit5": Library(
        title="JUnit 5",
        packages=r"org\.junit\.(?:jupiter|platform)\.",
        artifacts=(
            *(f"org.junit.jupiter:junit-jupiter-{name}" for name in ("api", "engine", "params")),
            *(f"org.junit.platform:junit-platform-{name}" for name in ("commons", "engine", "launcher")),
            "org.opentest4j:opentest4j",
            "org.apiguardian:apiguardian-api",
        ),
        debian="junit5",
        sample="class Sample { @org.junit.jupiter.api.Test void adds() { } }",
    ),
    "gson": Library(
        title="Gson",
        packages=r"com\.google\.gson\.",
        artifacts=("com.google.code.gson:gson",),
        debian="libgoogle-gson-java",
        sample="class Sample { String text = new com.google.gson.Gson().toJson(1); }",
    ),
    "jackson": Library(
        title="Jackson",
        packages=r"com\.fasterxml\.jackson\.",
        artifacts=tuple(
            f"com.fasterxml.jackson.core:jackson-{name}" for name in ("databind", "core", "annotations")
        ),
        debian="libjackson2-databind-java",
        sample="class Sample { Object mapper = new com.fasterxml.jackson.databind.ObjectMapper(); }",
    ),
    "lombok": Library(
        title="Lombok",
        packages=r"lombok\.[\w*]",
        artifacts=("org.projectlombok:lombok",),
        debian="liblombok-java",
        sample="@lombok.Data class Sample { int size; int twice() { return 2 * getSize(); } }",
    ),
}
# Debian's junit-jupiter-params leaves out the CSV parser that Maven's has inside it.
_EXTRAS = {"junit5": ("com.univocity:univocity-parsers",)}


def used(code: Iterable[str]) -> tuple[str, ...]:
    """The libraries that this code names. It must be free of comments and strings."""
    text = "\n".join(code)
    return tuple(name for name, library in LIBRARIES.items() if re.search(rf"\b(?:{library.packages})", text))


def jars(name: str) -> tuple[Path, ...]:
    """The library's jars. Raises MachineError, with the way to get them, if one is missing."""
    library = LIBRARIES[name]
    if not (found := find(name)):
        artifacts = ", ".join(library.artifacts).replace("junit4|", "")
        raise MachineError(
            f"{library.title} is not installed. On Debian or Ubuntu, run: apt-get install {library.debian}. "
            f"Elsewhere, put the jars of {artifacts} in a folder and name it in MUTAGRADE_JARS."
        )
    return found


def find(name: str) -> tuple[Path, ...]:
    """All the library's jars from the first place that has them all, so that their versions agree."""
    return _find(name, os.environ.get("MUTAGRADE_JARS", ""))


@cache
def _find(name: str, named: str) -> tuple[Path, ...]:
    for place in [*filter(None, named.split(os.pathsep)), *_SYSTEM_FOLDERS, None]:
        found = [_jar(artifact, place) for artifact in LIBRARIES[name].artifacts]
        if all(found):
            extras = [_jar(artifact, place) for artifact in _EXTRAS.get(name, ())]
            return tuple(jar.resolve() for jar in found + extras if jar)
    return ()


def _jar(artifact: str, place: str | None) -> Path | None:
    """The newest jar of the artifact in a folder, or with no folder, in Maven's local repository."""
    group, _, names = artifact.partition(":")
    for name in names.split("|"):
        if place:
            candidates = _listing(place)
        else:
            candidates = tuple(Path("~/.m2/repository", *group.split("."), name).expanduser().glob("*/*.jar"))
        # JUnit 3 goes by the same name as JUnit 4.
        pattern = r"junit-4[\d.]*\.jar" if name == "junit" else rf"{name}(-\d[\d.]*)?\.jar"
        if matches := [jar for jar in candidates if re.fullmatch(pattern, jar.name)]:
            return max(matches, key=lambda jar: [int(number) for number in re.findall(r"\d+", jar.name)])
    return None


@cache
def _listing(folder: str) -> tuple[Path, ...]:
    return (*Path(folder).glob("*.jar"), *Path(folder).glob("*/*.jar"))
