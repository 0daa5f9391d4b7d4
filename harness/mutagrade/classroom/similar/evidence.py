"""What is known of a similar pair, and how pairs and groups of people make up the list."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from mutagrade.classroom.similar.authors import Author
from mutagrade.classroom.similar.code import Code
from mutagrade.reports.causes import grouped
from mutagrade.similarity.ranking import Pair

SAME = "The same code, apart from names, comments and layout."


class Side(NamedTuple):
    author: Author
    code: Code


class Evidence(NamedTuple):
    """A similar pair in one part. `same` is whether their tokens are equal."""

    part: str
    first: Side
    second: Side
    pair: Pair
    same: bool
    starter: Mapping[str, str]

    @property
    def names(self) -> frozenset[str]:
        return frozenset((self.first.author.name, self.second.author.name))

    @property
    def reason(self) -> str:
        if self.same:
            return SAME
        said = f"They share {self.pair.share:.0%} of their less common code."
        if self.pair.usual is None:
            return f"{said} The class is too small to show what is usual."
        return f"{said} In this class {self.pair.usual:.0%} would be usual."


@dataclass
class Entry:
    """A line of the list: two people or a group. Each of `pairs` is two people's evidence, part by part."""

    pairs: list[list[Evidence]] = field(default_factory=list)

    @property
    def evidence(self) -> list[Evidence]:
        return [one for parts in self.pairs for one in parts]

    @property
    def authors(self) -> list[Author]:
        sides = (side for one in self.evidence for side in (one.first, one.second))
        return list({side.author.name: side.author for side in sides}.values())

    @property
    def score(self) -> float:
        return max(one.pair.score for one in self.evidence)

    @property
    def parts(self) -> list[str]:
        return list(dict.fromkeys(one.part for one in self.evidence))

    @property
    def reason(self) -> str:
        if len(self.pairs) == 1:
            return self.pairs[0][0].reason
        if all(any(one.same for one in parts) for parts in self.pairs):
            return SAME
        return "Nearly the same code."


def entries(found: Sequence[Evidence]) -> list[Entry]:
    """The list, highest score first. Two people appear together once, whatever the number of parts."""
    stars = grouped((one for one in found if one.pair.grouped), lambda one: (one.part, one.first.author.name))
    members = [frozenset[str]().union(*(one.names for one in star)) for star in stars.values()]
    members.sort(key=len, reverse=True)
    listed: dict[frozenset[str], Entry] = {}
    for parts in grouped(found, lambda one: one.names).values():
        names = next((group for group in members if parts[0].names <= group), parts[0].names)
        listed.setdefault(names, Entry()).pairs.append(parts)
    return sorted(listed.values(), key=lambda entry: -entry.score)
