"""Outline a Java file, whether or not it compiles."""

from dataclasses import dataclass
from functools import cached_property

from mutagrade.languages.java.source import salvage
from mutagrade.languages.java.source.declarations import (
    Declarations,
    Import,
    Main,
    Type,
    case_label_starts,
    declared_names,
    importable_names,
    member_names,
    read_declarations,
)
from mutagrade.languages.java.source.tree import parse
from mutagrade.languages.java.tokens import DOTTED_NAME, USED_MEMBER, WORD, drop_comments, only_code
from mutagrade.languages.source.model import blank, edited


@dataclass(frozen=True, kw_only=True)
class _Parsed:
    """All that an outline takes from the tree. The tree is not kept: it may be 100 times the text's size."""

    declared: Declarations
    members: set[str]
    importable: dict[str, set[str]]
    own_names: set[str]
    case_labels: set[int]


class Outline:
    """What a file declares and mentions. The text is parsed at most once, when first needed."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def code(self) -> str:
        """The text with spaces for its comments and literals. This does not parse it."""
        return only_code(self.text)

    @cached_property
    def _parsed(self) -> _Parsed | None:
        if not (tree := parse(self.text)):
            return None
        return _Parsed(
            declared=read_declarations(tree),
            members=member_names(tree),
            importable=importable_names(tree),
            own_names=declared_names(tree),
            case_labels=case_label_starts(tree),
        )

    @cached_property
    def declared(self) -> Declarations:
        return self._parsed.declared if self._parsed else salvage.declarations(self.code)

    @property
    def package(self) -> str:
        return self.declared.package.name if self.declared.package else ""

    @property
    def imports(self) -> list[Import]:
        return self.declared.imports

    @property
    def types(self) -> list[Type]:
        return self.declared.types

    @property
    def kinds(self) -> dict[str, str]:
        return self.declared.kinds

    @property
    def main(self) -> Main | None:
        return self.declared.main

    @cached_property
    def body(self) -> str:
        """`code` with spaces for its package and import statements."""
        spans = [(item.start, item.end) for item in self.imports]
        if package := self.declared.package:
            spans.append((package.start, package.end))
        return edited(self.code, ((start, end, blank(self.code[start:end])) for start, end in spans))

    @cached_property
    def chains(self) -> dict[str, tuple[str, ...]]:
        """Each name in the body, such as `a.b.C`, with its steps."""
        return {chain: tuple(WORD.findall(chain)) for chain in dict.fromkeys(DOTTED_NAME.findall(self.body))}

    @cached_property
    def members(self) -> frozenset[str]:
        """The names of the file's types, methods and fields."""
        names = self._parsed.members if self._parsed else salvage.member_names(self.code)
        return frozenset([*self.kinds, *names])

    @cached_property
    def importable(self) -> dict[str, set[str]]:
        """For each type, the names that a static import of all its members brings in."""
        return self._parsed.importable if self._parsed else salvage.importable_names(self.code, self.kinds)

    @cached_property
    def own_names(self) -> set[str]:
        """All that the file declares, down to its local variables."""
        return self._parsed.own_names if self._parsed else salvage.declared_names(self.body)

    @cached_property
    def case_labels(self) -> set[int]:
        """Where each constant of each `case` begins."""
        return self._parsed.case_labels if self._parsed else salvage.case_label_starts(self.body)

    @cached_property
    def mentions(self) -> frozenset[str]:
        """The names that the file calls, or uses as members."""
        return frozenset(USED_MEMBER.findall(self.code))

    @cached_property
    def gist(self) -> str:
        """The text without its package, comments, indentation and empty lines."""
        package = self.declared.package
        text = edited(self.text, [(package.start, package.end, "")]) if package else self.text
        return "\n".join(filter(None, map(str.strip, drop_comments(text).split("\n"))))

    @cached_property
    def reads_arguments(self) -> bool:
        """Whether the parameter of `main` is named anywhere else."""
        return self.main is not None and WORD.findall(self.code).count(self.main.parameter) > 1
