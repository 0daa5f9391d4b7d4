"""Read Gradle's build files, in Groovy or Kotlin. They are programs, so only the usual forms are known."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any

from mutagrade.errors import UsageError
from mutagrade.importing.java.build import Build, release_in
from mutagrade.importing.languages import Supplies
from mutagrade.maven.pom import Dependency, Poms, with_defaults
from mutagrade.maven.repositories import Artifact, NotOffered, Unreachable
from mutagrade.maven.xml import expand
from mutagrade.text import decode, shorten

_STRING = r""""[^"\n]*"|'[^'\n]*'"""
_STRING_OR_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_ASSIGNED = re.compile(r"""\b(\w+)["']?\]?\s*(?:[=:,]|by extra\()\s*["']([^"'\n]*)["']""")
_PROPERTY = re.compile(r"^[ \t]*([\w.]+)[ \t]*[=:][ \t]*(\S+)", re.MULTILINE)
# The rest of a statement, which runs on over line ends that follow a comma or an opening bracket.
_ARGUMENTS = rf"((?:[,(\[]\s*|{_STRING}|[^\n;{{}}])+)"
_START = r"(?:^|(?<=[{;]))[ \t]*"
_DECLARATION = re.compile(
    rf"{_START}(?:api|(?:test)?(?i:implementation|compile|runtime)(?:Only)?)(?=[ \t(\"'])(?![ \t]*\{{)"
    rf"{_ARGUMENTS}(\{{[^{{}}]*\}})?",
    re.MULTILINE,
)
_NAMED = re.compile(r"""\b(group|name|module|version|classifier)\s*[:=]\s*(?:["']([^"']*)["']|([\w.]+))""")
_COORDINATE = re.compile(r"""["']([\w.-]+):([\w.-]+)(?::([^"'@]*)(?:@jar)?)?["'](?:\s*\+\s*([\w.]+))?""")
_VERSION = r"""[\s=("']*(?:JavaVersion\.(?:toVersion\(["']?)?)?([\w.]+)"""
_RELEASE = re.compile(rf"(?:JavaLanguageVersion\.of|options\.release(?:\.set)?|jvmToolchain){_VERSION}")
_SOURCE = re.compile(rf"sourceCompatibility{_VERSION}")
_REPOSITORY = re.compile(r"""\bmaven\s*(?:\(|\{[^{}]*?\b(?:url|setUrl))[^"'\n{}]*["']([^"'\n]+)["']""")
# The task `test`, or all tasks of its type. Other tasks of that type do not run the project's tests.
_TEST_BLOCK = re.compile(r"""\btest\s*\{|(?:\(["']test["']|\bwithType[<(]Test\b)[^\n{}]{0,80}\{""")
# What is not taken over, and what it is called. With no title, it goes by its own name.
_UNREAD = {
    r"\b(?:checkstyle|jacoco|pitest|spotbugs|pmd)\b": "its style or coverage checks",
    r"\b(?:resolutionStrategy|constraints)\b": "its rules for the versions of dependencies",
    r"\b(?:test)?[aA]nnotationProcessor\b(?![^\n]*lombok)": "its annotation processors",
    r"\bapply\s*\(?\s*from\b": "the scripts that it applies",
    r"\bmaxHeapSize\b": "maxHeapSize (limits.memory_mb sets the heap)",
    r"\b(?:workingDir|forkEvery|failFast|useTestNG|(?:in|ex)cludeEngines|\w+ArgumentProviders)\b": "",
}
_CATALOG = "gradle/libs.versions.toml"
_DEEPEST_PROJECT = 3
_SETTINGS = ("settings.gradle", "settings.gradle.kts")
_SCRIPTS = ("build.gradle", "build.gradle.kts")


def read_gradle(supplies: Supplies, paths: list[str], poms: Poms) -> Build:
    shared = _from_the_root_project(supplies)
    files = {**shared, **supplies.files}
    # buildSrc builds the build's own plug-ins.
    own = [path for path in paths if "buildSrc" not in path.split("/")]
    script = _Script(files, [*own, *(path for path in shared if path.startswith("../"))])
    build = Build(highest_wins=True, release=script.release(_RELEASE), source=script.release(_SOURCE))
    for url in map(script.filled, _REPOSITORY.findall(script.text)):
        build.repositories[re.sub(r"^\w+://(?:[^/]*@)?|\W*$", "", url)] = url
    poms.repositories.add(build.repositories)
    bills = _read_plugins(script, build) + _read_dependencies(script, _catalog(files), build)
    for bill in bills:
        try:
            build.managed = {each.artifact.project: each for each in poms.bill(bill).values()} | build.managed
        except (NotOffered, Unreachable) as error:
            build.dropped.append(f"the platform {bill}, as {str(error).rstrip('.')}")
    build.dependencies = [
        with_defaults(each, build.managed.get(each.artifact.project)) for each in build.dependencies
    ]
    for arguments in _calls(script.text, "compilerArgs"):
        build.add_compiler_options(" ".join(script.strings(arguments, "compilerArgs", build)).split())
    for block in _blocks(script.text, _TEST_BLOCK):
        _read_test_task(script, block, build)
    for pattern, title in _UNREAD.items():
        build.dropped += [title or found for found in re.findall(pattern, script.text)]
    return build


def _from_the_root_project(supplies: Supplies) -> dict[str, bytes]:
    """What a project that is one of several gets from the folder above it that has the build's settings."""
    if supplies.folder is None or any(name in supplies.files for name in _SETTINGS):
        return {}
    above = supplies.folder.resolve().parents[:_DEEPEST_PROJECT]
    root = next((each for each in above if any((each / name).is_file() for name in _SETTINGS)), None)
    names = ("gradle.properties", _CATALOG, *_SCRIPTS)
    found = {name: (root / name).read_bytes() for name in names if root and (root / name).is_file()}
    for name in _SCRIPTS:
        text = _without_comments(decode(found.pop(name, b"")))
        if for_all := list(_blocks(text, re.compile(r"\b(?:subprojects|allprojects|ext)\s*\{"))):
            found[f"../{name}"] = "\n".join(for_all).encode()
    return found


def _without_comments(text: str) -> str:
    return _STRING_OR_COMMENT.sub(lambda at: at[1] or " ", text)


class _Script:
    """All the build's scripts as one text with no comments, and the constants that they name."""

    def __init__(self, files: Mapping[str, bytes], paths: list[str]) -> None:
        self.text = _without_comments("\n".join(decode(files[path]) for path in paths))
        values = dict(_PROPERTY.findall(decode(files.get("gradle.properties", b""))))
        values |= dict(_ASSIGNED.findall(self.text)) | {"projectDir": ".", "rootDir": "."}
        scopes = ("", "project.", "rootProject.", "ext.", "versions.")
        self._values = {
            f"{scope}{name}": _braced(value) for name, value in values.items() for scope in scopes
        }

    def filled(self, text: str) -> str:
        return expand(_braced(text), self._values.get)

    def release(self, pattern: re.Pattern[str]) -> int | None:
        stated = (release_in(self._values.get(each, each)) for each in pattern.findall(self.text))
        return next(filter(None, stated), None)

    def values(self, arguments: str) -> list[str | None]:
        """Each argument that is a constant, and None for each that is computed."""
        bare = re.sub(
            rf"({_STRING})|\b(?:listOf|mapOf|addAll|add|to)\b|\+=|<<", lambda at: at[1] or ",", arguments
        )
        pieces = (each.strip(" \t\n=().[]") for each in re.findall(rf"(?:{_STRING}|[^,:])+", bare))
        return [self._value(each) for each in pieces if each]

    def strings(self, arguments: str, title: str, build: Build) -> list[str]:
        values = self.values(arguments)
        if None in values:
            build.dropped.append(f"what is computed in {title}{shorten(arguments, 80)}")
        return [each for each in values if each is not None]

    def _value(self, piece: str) -> str | None:
        if re.fullmatch(_STRING, piece):
            return self.filled(piece[1:-1])
        return piece if re.fullmatch(r"true|false|[0-9]+", piece) else self._values.get(piece)


def _braced(text: str) -> str:
    """`$name` and `${property("name")}` as `${name}`."""
    return re.sub(r"""\$(?:(\w+(?:\.\w+)*)|\{\w*[pP]roperty\(["']([\w.]+)["']\)\})""", r"${\1\2}", text)


def _calls(text: str, name: str) -> list[str]:
    return re.findall(rf"\b(?:{name})\b{_ARGUMENTS}", text)


def _blocks(text: str, opening: re.Pattern[str]) -> Iterator[str]:
    """What stands between each opening's brace and the one that closes it."""
    position = 0
    while start := opening.search(text, position):
        depth, position = 1, len(text)
        for token in re.compile(rf"{_STRING}|[{{}}]").finditer(text, start.end()):
            depth += {"{": 1, "}": -1}.get(token[0], 0)
            if not depth:
                position = token.start()
                break
        yield text[start.end() : position]


def _read_plugins(script: _Script, build: Build) -> list[Artifact]:
    """Take over what well-known plug-ins add to a build, and return the BOMs that they bring."""
    for version in re.findall(r"""\buseJUnitJupiter\(["']([^"'\n]+)""", script.text):
        build.dependencies.append(
            Dependency(Artifact("org.junit.jupiter", "junit-jupiter", script.filled(version)))
        )
    for block in _blocks(script.text, re.compile(r"\bjavafx\s*\{")):
        version = next(
            (each for call in _calls(block, "version") for each in script.values(call) if each), ""
        )
        for module in re.findall(r"""["']javafx\.(\w+)""", block):
            build.dependencies.append(Dependency(Artifact("org.openjfx", f"javafx-{module}", version)))
    bills = [
        Artifact.parse(script.filled(each))
        for each in re.findall(r"""mavenBom[ (]*["']([\w.-]+:[^"'\n]+)""", script.text)
    ]
    if spring := re.search(
        r"""["']org\.springframework\.boot["']\)?\s+version[ (]*["']([^"'\n]+)""", script.text
    ):
        build.parameters = True
        build.highest_wins = "io.spring.dependency-management" not in script.text
        bills.append(
            Artifact("org.springframework.boot", "spring-boot-dependencies", script.filled(spring[1]))
        )
    return bills


def _read_dependencies(
    script: _Script, catalog: Mapping[str, list[Artifact]], build: Build
) -> list[Artifact]:
    """Add the dependencies to the build, and return its platforms."""
    everywhere = "\n".join(_blocks(script.text, re.compile(r"\bconfigurations\b[^\n{}]*\{")))
    bills = []
    for declaration, block in _DECLARATION.findall(script.text):
        found = list(_declared(declaration, script, catalog))
        if re.match(r"[\s(]*(?:platform|enforcedPlatform)\b", declaration):
            bills += found
        elif found:
            exclusions = frozenset(_exclusions(f"{block}\n{everywhere}"))
            build.dependencies += [Dependency(each, exclusions) for each in found]
        # Jars and modules of the project are found where they lie.
        elif not re.match(r"[\s(]*(?:files|fileTree|project|exclude)\b", declaration):
            build.dropped.append(f"the dependency {shorten(' '.join(declaration.split()), 80)}")
    # A version that a variable hides is as good as none.
    build.dependencies = [
        each.at("") if "$" in each.artifact.version else each for each in build.dependencies
    ]
    return [bill for bill in bills if bill.version and "$" not in bill.version]


def _declared(text: str, script: _Script, catalog: Mapping[str, list[Artifact]]) -> Iterator[Artifact]:
    named = {key: script.filled(literal or f"${{{name}}}") for key, literal, name in _NAMED.findall(text)}
    if "group" in named and "name" in named:
        yield Artifact(*(named.get(key, "") for key in Artifact._fields))
    for group, name, version, added in _COORDINATE.findall(text):
        yield Artifact.parse(
            f"{group}:{name}:{script.filled(f'{version}${{{added}}}' if added else version)}"
        )
    for alias in re.findall(r"\blibs\.([\w.]+)", text):
        yield from catalog.get(alias, ())


def _exclusions(block: str) -> Iterator[str]:
    for arguments in _calls(block, "exclude"):
        named = {key: literal for key, literal, _ in _NAMED.findall(arguments)}
        names = [each[1:-1] for each in re.findall(_STRING, arguments)]
        if named := named or dict(zip(("group", "module"), names, strict=False)):
            yield f"{named.get('group') or '*'}:{named.get('module') or '*'}"
    if re.search(r"\b(?:isT|t)ransitive\s*=?\s*false", block):
        yield "*:*"


def _read_test_task(script: _Script, block: str, build: Build) -> None:
    def strings(name: str) -> list[str]:
        return [each for arguments in _calls(block, name) for each in script.strings(arguments, name, build)]

    build.add_jvm_options(strings("jvmArgs"))
    if re.search(r"\benableAssertions\s*=?\s*false", block):
        build.jvm_options.append("-da")
    for name, keep in (("systemPropert(?:y|ies)", build.set_property), ("environment", build.set_variable)):
        for arguments in _calls(block, name):
            # Groovy's maps need no quotes around their keys.
            values = script.values(
                re.sub(rf"({_STRING})|(\w+)\s*:", lambda at: at[1] or f"'{at[2]}',", arguments)
            )
            for index in range(0, len(values), 2):
                key, value = (*values[index : index + 2], None)[:2]
                keep(key or shorten(arguments.strip(), 80), value if key else None)
    for prefix, patterns, tags in (
        ("in", build.includes, build.tags),
        ("ex", build.excludes, build.excluded_tags),
    ):
        tags += strings(f"{prefix}cludeTags") + strings(f"{prefix}cludeCategories")
        # A pattern that ends in a plain name is a folder's.
        patterns += [re.sub(r"(?<![^/])([\w-]+)/?$", r"\1/**", each) for each in strings(f"{prefix}clude")]
        for pattern in strings(f"{prefix}cludeTestsMatching"):
            if re.search(r"(?:[A-Z]\w*|\*)\.[a-z]\w*\*?$", pattern):
                build.dropped.append(f"its choice of the methods {pattern}")
            else:
                path = ".*".join(map(re.escape, pattern.replace(".", "/").split("*")))
                patterns.append(f"%regex[(.*/)?{path}.class]")


def _catalog(files: Mapping[str, bytes]) -> dict[str, list[Artifact]]:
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


def _entry(value: Any, versions: Mapping[str, Any]) -> Artifact:
    if isinstance(value, str):
        return Artifact.parse(value)
    group, name = value["module"].split(":") if "module" in value else (value["group"], value["name"])
    version = value.get("version", "")
    if isinstance(version, dict) and "ref" in version:
        version = versions[version["ref"]]
    if isinstance(version, dict):
        version = version.get("prefer") or version.get("require") or version.get("strictly", "")
    return Artifact(group, name, version)
