"""Write a kit's pom.xml. Each version is a property, so that `-D` can suit another repository."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import jinja2

from mutagrade.course.jars import Jar
from mutagrade.course.kit import KIT_FOLDER
from mutagrade.kits.languages import Materials
from mutagrade.languages.java.jars.course_jars import CourseJars, course_jars, members
from mutagrade.languages.java.jars.libraries import LIBRARIES, release_in
from mutagrade.languages.java.settings import java_settings
from mutagrade.languages.source.model import is_inside, relative

_PLUGINS = {"resources": "3.3.1", "compiler": "3.14.1", "surefire": "3.5.6"}
# What a pom lists for each library, and in which scope. Maven finds the rest of its jars.
_LISTED = {
    "junit5": ("test", "org.junit.jupiter:junit-jupiter"),
    "junit4": ("test", "junit:junit"),
    "gson": ("compile", "com.google.code.gson:gson"),
    "jackson": ("compile", "com.fasterxml.jackson.core:jackson-databind"),
    "lombok": ("provided", "org.projectlombok:lombok"),
}
_JUNIT_CLASS = re.compile(r"org/(?:junit|opentest4j|apiguardian)/|junit/|(?:META-INF/.*)?module-info")
_MAVENS_OWN = ("src/main/resources", "src/test/resources")


@dataclass(frozen=True)
class Dependency:
    group: str
    name: str
    version: str
    scope: str
    # Of a jar in the kit, from the project's folder.
    path: str = ""


def pom(
    materials: Materials,
    allowed: Collection[str],
    data: Collection[str],
    test_data: Collection[str],
    resource_folders: Sequence[str],
) -> bytes:
    own = course_jars(materials.dialect)
    # Surefire knows JUnit by its coordinates, which a jar in the course has lost.
    listed = [name for name in _LISTED if name in allowed and (name not in own.libraries or "junit" in name)]
    versions = {name: _version(name, own) for name in allowed if name in listed or name == "lombok"}
    dependencies = [_from_the_kit(jar, materials.folder) for jar in own.jars if not _is_junit(jar)]
    if "junit4" in listed and not own.holder("org.hamcrest.Matcher"):
        # JUnit 4 itself asks only for the core of an old Hamcrest.
        versions["hamcrest"] = LIBRARIES["junit4"].pinned[1].rpartition(":")[2]
        dependencies.append(_from_maven("org.hamcrest:hamcrest", "hamcrest", "test"))
    dependencies += [_from_maven(_LISTED[name][1], name, _LISTED[name][0]) for name in listed]
    if {"junit4", "junit5"} <= set(listed):
        dependencies.append(_from_maven("org.junit.vintage:junit-vintage-engine", "junit5", "test"))
    engine = jinja2.Environment(
        autoescape=True,
        keep_trailing_newline=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    template = engine.from_string(Path(__file__).with_name("pom.xml.jinja").read_text(encoding="utf-8"))
    return template.render(
        name=_identifier(materials.name),
        java=java_settings(materials.dialect),
        versions=dict(sorted(versions.items())) | _PLUGINS,
        dependencies=dependencies,
        resources=dict(_resources(data, resource_folders)),
        test_resources=dict(_resources(test_data, resource_folders)),
    ).encode()


def _version(name: str, own: CourseJars) -> str:
    """That of the course's own copy, if its jar's name tells it, and else the one that is pinned."""
    holder = own.holder(next(iter(LIBRARIES[name].classes)))
    is_named = holder and len(release := release_in(holder.name)) >= (3 if name == "junit5" else 2)
    # The standalone jar holds JUnit 4, and has the version of JUnit 5.
    if is_named and (name != "junit4" or release[0] == 4):
        return ".".join(map(str, release))
    return LIBRARIES[name].version


def _is_junit(jar: Jar) -> bool:
    classes = [name for name in members(jar) if name.endswith(".class")]
    return bool(classes) and all(map(_JUNIT_CLASS.match, classes))


def _from_maven(artifact: str, version: str, scope: str) -> Dependency:
    group, _, name = artifact.partition(":")
    return Dependency(group, name, f"${{{version}.version}}", scope)


def _from_the_kit(jar: Jar, folder: str) -> Dependency:
    """The very jar that marking uses, which may be in no repository that students can reach."""
    path = posixpath.relpath(f"/{KIT_FOLDER}/{jar.path}", f"/{folder}")
    return Dependency("course", _identifier(jar.name.rpartition(".")[0]), jar.digest[:8], "system", path)


def _identifier(name: str) -> str:
    return re.sub(r"[^\w.-]+", "-", name, flags=re.ASCII)


def _resources(paths: Collection[str], folders: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """Each folder that marking puts on the class path, with those of these files that lie in it."""
    homes = {path: next(each for each in (*folders, "") if is_inside(path, each)) for path in sorted(paths)}
    for folder in dict.fromkeys(homes.values()):
        if folder not in _MAVENS_OWN:
            yield folder or ".", [relative(path, folder) for path, home in homes.items() if home == folder]
