"""Turn a build file's dependencies into the keys of a `[java]` table that give the same jars."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from mutagrade.importing.java.build import Build
from mutagrade.importing.languages import Notes
from mutagrade.languages.java.jars.libraries import LIBRARIES
from mutagrade.maven import versions
from mutagrade.maven.pom import Dependency, Poms
from mutagrade.maven.repositories import Artifact, NotOffered, Unreachable
from mutagrade.maven.resolve import Request, Resolution, resolve, with_highest_versions

_JUNIT5 = re.compile(r"org\.junit\.(?:jupiter|vintage|platform):(?!junit-platform-surefire)")
# The first releases that the driver works with.
_OLDEST_JUNIT5 = "5.8.2"
_OLDEST_JUNIT4 = "4.12"
_TOO_OLD = "JUnit {} stands in for {}, which is too old to mark with."


def dependency_keys(build: Build, poms: Poms, where: str, notes: Notes) -> dict[str, Any]:
    """`dependencies`, with the `managed_versions` and `exclusions` that make a difference."""
    direct = _obtainable(build, poms, where, notes)
    request = Request(direct, build.managed)
    if build.highest_wins:
        request = with_highest_versions(request, poms)
    request = _with_workable_junit5(request, poms, notes, in_step=build.highest_wins)
    request = _with_workable_junit4(request, poms, notes)
    found = resolve(request, poms)
    # A range or a relocation is written down as what it led to.
    chosen = {each.key[:2]: each.artifact for each in found.chosen}
    listed = [chosen.get(each.key[:2]) or poms.exact(each.artifact) for each in request.dependencies]
    own = {artifact.project: each for artifact, each in zip(listed, request.dependencies, strict=True)}
    managed = [each for project, each in request.managed.items() if project in found.asked]
    excluding = {each.artifact.project: each for each in managed} | own
    return {
        "dependencies": list(map(str, listed)),
        "managed_versions": [
            str(poms.exact(each.artifact._replace(classifier="")))
            for each in managed
            if _changes_a_version(each.artifact, found, is_direct=each.artifact.project in own)
        ],
        "exclusions": {
            project: sorted(each.exclusions) for project, each in excluding.items() if each.exclusions
        },
    }


def _changes_a_version(managed: Artifact, found: Resolution, *, is_direct: bool) -> bool:
    others = found.asked[managed.project] - {managed.version}
    # A direct dependency gives way only to a range.
    return bool(managed.version) and any(not is_direct or not versions.is_exact(each) for each in others)


def _with_junit_versions(dependencies: Sequence[Dependency]) -> list[Dependency]:
    """Gradle needs the version of only one of JUnit's artifacts."""
    stated = [
        each.artifact
        for each in dependencies
        if _is_junit5(each) and versions.is_exact(each.artifact.version)
    ]
    release = next(map(_junit_release, stated), "")
    return [
        _at_junit_release(each, release)
        if release and _is_junit5(each) and not each.artifact.version
        else each
        for each in dependencies
    ]


def _obtainable(build: Build, poms: Poms, where: str, notes: Notes) -> list[Dependency]:
    """Leave out what has no version, and each library that mutagrade has and the repositories do not."""
    dependencies = _with_junit_versions(build.dependencies)
    for each in [each for each in dependencies if not each.is_jar and not _is_only_a_pom(each, poms)]:
        notes.left_out.append(f"From {where}: {each.artifact}, which is not asked for as a jar.")
        dependencies.remove(each)
    kept = list({each.key: each for each in dependencies}.values())
    for name, library in LIBRARIES.items():
        parts = [each for each in kept if _is_part_of(name, each)]
        if parts and (reason := _obstacle(name, parts, poms)):
            listed = ", ".join(str(each.artifact) for each in parts)
            notes.guessed.append(f"Our {library.title} stands in for {listed}, as {reason}.")
            kept = [each for each in kept if each not in parts]
            build.stand_ins.append(name)
    for each in filter(_lacks_version, kept):
        notes.left_out.append(
            f"{where} gives {each.artifact.project} no version that can be read. Add it to java.dependencies."
        )
    return [each for each in kept if not _lacks_version(each)]


def _is_only_a_pom(dependency: Dependency, poms: Poms) -> bool:
    """Such a dependency is listed for the sake of its own."""
    return _lacks_version(dependency) or not poms.of(dependency.artifact).has_jar()


def _is_part_of(library: str, dependency: Dependency) -> bool:
    if library == "junit4":
        return dependency.artifact.project == "junit:junit"
    if library == "junit5":
        return _is_junit5(dependency)
    return dependency.artifact.group == Artifact.parse(LIBRARIES[library].pinned[0]).group


def _obstacle(library: str, parts: Sequence[Dependency], poms: Poms) -> str:
    """Why the project's own release of a library cannot be used, or "" if it can."""
    if library == "lombok":
        return "each release of it works with only some JDKs"
    if any(map(_lacks_version, parts)):
        return "the version cannot be read"
    try:
        for each in parts:
            poms.of(each.artifact)
    except (NotOffered, Unreachable) as error:
        return str(error).rstrip(".")
    return ""


def _lacks_version(dependency: Dependency) -> bool:
    return not dependency.artifact.version or "$" in str(dependency.artifact)


def _with_workable_junit5(request: Request, poms: Poms, notes: Notes, *, in_step: bool) -> Request:
    """Raise a JUnit that is too old. With `in_step`, all its artifacts get one release, as in Gradle."""
    chosen = resolve(request, poms).chosen
    parts = [each for each in chosen if _is_junit5(each) and each.artifact.version[0].isdigit()]
    releases = sorted((_junit_release(each.artifact) for each in parts), key=versions.order)
    if not releases:
        return request
    oldest, newest = releases[-1] if in_step else releases[0], releases[-1]
    release = _OLDEST_JUNIT5 if _is_before(newest, "5.8") else newest
    if _is_before(oldest, "5.8"):
        notes.guessed.append(_TOO_OLD.format(release, oldest))
    elif not in_step:
        return request
    return _changed(request, parts, lambda each: _at_junit_release(each, release))


def _with_workable_junit4(request: Request, poms: Poms, notes: Notes) -> Request:
    for each in resolve(request, poms).chosen:
        version = each.artifact.version
        # Debian calls its own `4.x`.
        if _is_part_of("junit4", each) and version != "4.x" and _is_before(version, _OLDEST_JUNIT4):
            notes.guessed.append(_TOO_OLD.format(_OLDEST_JUNIT4, version))
            return _changed(request, [each], lambda old: old.at(_OLDEST_JUNIT4))
    return request


def _is_before(version: str, other: str) -> bool:
    return version[0].isdigit() and versions.order(version) < versions.order(other)


def _changed(
    request: Request, parts: Sequence[Dependency], change: Callable[[Dependency], Dependency]
) -> Request:
    projects = {each.artifact.project: change(Dependency(each.artifact)) for each in parts}
    direct = [change(each) if each.artifact.project in projects else each for each in request.dependencies]
    return Request(direct, {**request.managed, **projects})


def _is_junit5(dependency: Dependency) -> bool:
    return bool(_JUNIT5.match(dependency.artifact.project))


def _junit_release(artifact: Artifact) -> str:
    """Platform 1.x and the first vintage engines, 4.12.x, belong to JUnit 5.x."""
    return re.sub(r"^(?:1|4\.12)\.", "5.", artifact.version)


def _at_junit_release(dependency: Dependency, release: str) -> Dependency:
    is_platform = dependency.artifact.group == "org.junit.platform"
    return dependency.at(re.sub(r"^5\.", "1.", release) if is_platform else release)
