"""What a build file says, whichever tool it is for."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from mutagrade.maven.pom import Dependency

_TAKES_A_VALUE = ("--add-opens", "--add-exports", "--add-modules", "--module-path", "--release", "-source")
_KEPT_JVM_OPTION = re.compile(r"--add-(?:opens|exports)=\S+|-[ed]a(?::\S+)?|-Xss\d+[kKmMgG]?")
# These change only what is printed, or what marking sets anyway.
_HARMLESS_OPTION = re.compile(
    r"-(?:Xlint|Xdoclint|Xdiags|Xmax|Xshare|g\b|nowarn|verbose|deprecation|proc:)\S*"
    r"|-XX:\+EnableDynamicAgentLoading|-javaagent:.*(?:mockito|byte-buddy).*|[@$]\{\w*\.?[aA]rgLine\}"
)


@dataclass
class Build:
    dependencies: list[Dependency] = field(default_factory=list)
    # What sets the versions of indirect dependencies, by `group:name`.
    managed: dict[str, Dependency] = field(default_factory=dict)
    # Gradle takes the highest version that anything asks for, where Maven takes the nearest.
    highest_wins: bool = False
    # Their URLs, by their ids.
    repositories: dict[str, str] = field(default_factory=dict)
    # javac's --release, and its -source.
    release: int | None = None
    source: int | None = None
    # The classes of tests that the tool runs when it is given no `includes`. Empty means all.
    usual_includes: tuple[str, ...] = ()
    # The next nine are keys of the `[java]` table.
    parameters: bool = False
    preview: bool = False
    jvm_options: list[str] = field(default_factory=list)
    includes: list[str] = field(default_factory=list)
    excludes: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    excluded_tags: list[str] = field(default_factory=list)
    properties: dict[str, str] = field(default_factory=dict)
    environment: dict[str, str] = field(default_factory=dict)
    # The libraries of ours that stand in for some of its dependencies.
    stand_ins: list[str] = field(default_factory=list)
    # Each thing that bears on the tests and that we could not take over.
    dropped: list[str] = field(default_factory=list)

    def add_compiler_options(self, words: Iterable[str]) -> None:
        for option in _joined(words):
            name, _, value = option.partition("=")
            if option == "-parameters":
                self.parameters = True
            elif option == "--enable-preview":
                self.preview = True
            elif name == "--release":
                self.release = self.release or release_in(value)
            elif name == "-source":
                self.source = self.source or release_in(value)
            elif not _HARMLESS_OPTION.fullmatch(option):
                self.dropped.append(f"the compiler's option {option}")

    def add_jvm_options(self, words: Iterable[str]) -> None:
        for option in _joined(words):
            if option.startswith("-D"):
                name, _, value = option[2:].partition("=")
                self.set_property(name, value)
            elif option == "--enable-preview":
                self.preview = True
            elif _KEPT_JVM_OPTION.fullmatch(option):
                self.jvm_options.append(option)
            elif not _HARMLESS_OPTION.fullmatch(option):
                advice = " (limits.memory_mb sets the heap)" if option.startswith("-Xmx") else ""
                self.dropped.append(f"the JVM's option {option}{advice}")

    def set_property(self, name: str, value: str | None) -> None:
        self._set(self.properties, "system property", name, value)

    def set_variable(self, name: str, value: str | None) -> None:
        self._set(self.environment, "environment variable", name, value)

    def _set(self, values: dict[str, str], kind: str, name: str, value: str | None) -> None:
        if value is None or "${" in value:
            self.dropped.append(f"the {kind} {name}, whose value is worked out as the build runs")
        else:
            values.setdefault(name, value)


def release_in(text: str) -> int | None:
    """The Java release that `17`, `1.8` or `VERSION_1_8` means."""
    found = re.fullmatch(r"(?:VERSION_)?(?:1[._])?([0-9]{1,3})", text.strip())
    return int(found[1]) if found else None


def _joined(words: Iterable[str]) -> list[str]:
    """Each option as one word: `--add-opens x` becomes `--add-opens=x`."""
    rest = iter(filter(None, words))
    return [f"{word}={next(rest, '')}" if word in _TAKES_A_VALUE else word for word in rest]
