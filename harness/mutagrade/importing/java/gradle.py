"""Read Gradle's build files, in Groovy or Kotlin. They are programs, so only the usual forms are known."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any

from mutagrade.errors import UsageError
from mutagrade.importing.java.build import Build, Dependency, expanded, release_in
from mutagrade.text import decode, shorten

_STRING_OR_COMMENT = re.compile(r"""("[^"\n]*"|'[^'\n]*')|//[^\n]*|/\*.*?(?:\*/|\Z)""", re.DOTALL)
_ASSIGNED = re.compile(r"""\b(\w+)["']?\s*(?:[=:,]|by extra\()\s*["']([^"'\n]*)["']""")
_PROPERTY = re.compile(r"^[ \t]*([\w.]+)[ \t]*[=:][ \t]*(\S+)", re.MULTILINE)
# A declaration runs on over line ends that follow a comma or an opening bracket.
_DECLARATION = re.compile(
    r"(?:^|[{;])[ \t]*(?:api|(?:test)?(?i:implementation|compile|runtime)(?:Only)?)(?=[ \t(\"'])"
    r"((?:[,(\[]\s*|\$\{[^}\n]*\}|[^\n;{}])+)",
    re.MULTILINE,
)
_NAMED = re.compile(r"""\b(group|name|version)\s*[:=]\s*(?:["']([^"']*)["']|([\w.]+))""")
_COORDINATE = re.compile(r"""["']([\w.-]+):([\w.-]+)(?::([^"']*))?["'](?:\s*\+\s*([\w.]+))?""")
_RELEASE = re.compile(
    r"(?:JavaLanguageVersion\.of|options\.release(?:\.set)?|sourceCompatibility|jvmToolchain)"
    r"""[\s=("']*(?:JavaVersion\.(?:toVersion\(["']?)?)?([\w.]+)"""
)
_UNREAD = {
    r"\bjvmArgs\b|\bsystemPropert": "the options of the tests' JVM",
    r"\b(?:in|ex)clude(?:Tags|Categories|TestsMatching)\b": "its choice of tests",
    r"\bmaven\s*[{(]": "its repositories",
    r"\b(?:checkstyle|jacoco|pitest)\b": "its style or coverage checks",
}
_CATALOG = "gradle/libs.versions.toml"


def read_gradle(files: Mapping[str, bytes], paths: list[str]) -> Build:
    text = _STRING_OR_COMMENT.sub(lambda at: at[1] or " ", "\n".join(decode(files[path]) for path in paths))
    values = dict(_PROPERTY.findall(decode(files.get("gradle.properties", b"")))) | dict(
        _ASSIGNED.findall(text)
    )
    scopes = ("", "project.", "rootProject.", "ext.", "versions.")
    values = {f"{scope}{name}": value for name, value in values.items() for scope in scopes}
    catalog = _catalog(files)
    build = Build(release=next(filter(None, map(release_in, _RELEASE.findall(text))), None))
    bills = []
    for declaration in _DECLARATION.findall(text):
        found = list(_declared(declaration, values, catalog))
        if re.match(r"[\s(]*(?:platform|enforcedPlatform)\b", declaration):
            bills += found
        elif found:
            build.dependencies += found
        # Jars and modules of the project are found where they lie.
        elif not re.match(r"[\s(]*(?:files|fileTree|project)\b", declaration):
            build.unread.append(f"the dependency {shorten(' '.join(declaration.split()), 80)}")
    for index, each in enumerate(build.dependencies):
        bill = next((bill for bill in bills if each.group.startswith(bill.group)), each)
        build.dependencies[index] = each._replace(version=each.version or bill.version)
    build.unread += [title for pattern, title in _UNREAD.items() if re.search(pattern, text)]
    return build


def _declared(
    text: str, values: Mapping[str, str], catalog: Mapping[str, list[Dependency]]
) -> Iterator[Dependency]:
    named = {key: literal or f"${{{name}}}" for key, literal, name in _NAMED.findall(text)}
    if "group" in named and "name" in named:
        yield Dependency(*(expanded(named.get(key, ""), values) for key in Dependency._fields))
    for group, name, version, added in _COORDINATE.findall(text):
        yield Dependency(group, name, expanded(f"{version}${{{added}}}" if added else version, values))
    for alias in re.findall(r"\blibs\.([\w.]+)", text):
        yield from catalog.get(alias, ())


def _catalog(files: Mapping[str, bytes]) -> dict[str, list[Dependency]]:
    """The version catalog's libraries and bundles, by what follows `libs.` in a build file."""
    try:
        tables = tomllib.loads(decode(files.get(_CATALOG, b"")))
        versions = tables.get("versions", {})
        found = {_alias(key): [_entry(value, versions)] for key, value in tables.get("libraries", {}).items()}
        for key, members in tables.get("bundles", {}).items():
            found[f"bundles.{_alias(key)}"] = [each for member in members for each in found[_alias(member)]]
    except (tomllib.TOMLDecodeError, KeyError, TypeError, AttributeError, ValueError) as error:
        raise UsageError(f"{_CATALOG}: is not a version catalog that can be read: {error}") from None
    return found


def _alias(key: str) -> str:
    return re.sub("[-_]", ".", key)


def _entry(value: Any, versions: Mapping[str, Any]) -> Dependency:
    if isinstance(value, str):
        return Dependency(*f"{value}:".split(":")[:3])
    group, name = value["module"].split(":") if "module" in value else (value["group"], value["name"])
    version = value.get("version", "")
    if isinstance(version, dict) and "ref" in version:
        version = versions[version["ref"]]
    if isinstance(version, dict):
        version = version.get("prefer") or version.get("require") or version.get("strictly", "")
    return Dependency(group, name, version)
