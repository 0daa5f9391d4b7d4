"""Outline a Java file, whether or not it compiles."""

from functools import cached_property

from mutagrade.languages.java.source.declarations import Declarations, Import, Main, Type, read_declarations
from mutagrade.languages.java.source.members import Member, case_label_starts, declared_names, read_members
from mutagrade.languages.java.tokens import DOTTED_NAME, USED_MEMBER, WORD, drop_comments, only_code
from mutagrade.languages.source.model import blank, edited


class Outline:
    """What a file declares and mentions. Each fact is read when it is first needed."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def code(self) -> str:
        """The text with spaces for its comments and literals."""
        return only_code(self.text)

    @cached_property
    def declared(self) -> Declarations:
        return read_declarations(self.code)

    @cached_property
    def _members(self) -> dict[str, list[Member]]:
        found = read_members(self.code, self.kinds)
        return found if self.is_compact else found | {"": []}

    @property
    def is_compact(self) -> bool:
        """Whether it is a program whose methods lie in no class, as Java 25 allows."""
        return self.main is not None and not self.types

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
        names = (each.name for found in self._members.values() for each in found if not each.is_enum_constant)
        return frozenset([*self.kinds, *names])

    @cached_property
    def importable(self) -> dict[str, set[str]]:
        """For each type, the names that a static import of all its members brings in."""
        return {
            name: {each.name for each in self._members.get(name, ()) if each.is_importable}
            for name in self.kinds
        }

    @cached_property
    def own_names(self) -> set[str]:
        """All that the file declares, down to its local variables."""
        return declared_names(self.body) | self.kinds.keys()

    @cached_property
    def case_labels(self) -> set[int]:
        """Where each constant of each `case` begins."""
        return case_label_starts(self.body)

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
