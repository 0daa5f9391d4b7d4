"""As much of an assignment as settling its marks needs, for a machine that has no course."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from mutagrade.course.model import Assignment, Dialect, Disclosure
from mutagrade.course.parts import Part, Scale
from mutagrade.course.rubrics import RubricItem


@dataclass(frozen=True, kw_only=True)
class PartOutline:
    kind: str
    id: str
    title: str = ""
    points: float
    scale: Scale = field(default_factory=Scale)
    extra_credit: bool = False

    def part(self) -> Part:
        return _part_type(self.kind)(
            id=self.id, title=self.title, points=self.points, scale=self.scale, extra_credit=self.extra_credit
        )


@cache
def _part_type(kind: str) -> type[Part]:
    """A part that has its kind's name, and none of the keys that only grading needs."""
    return type("OutlinedPart", (Part,), {"kind": kind})


@dataclass(frozen=True, kw_only=True)
class Outline:
    """An assignment's points, policy, rubrics and starter, and what its last run could not place."""

    name: str
    title: str
    digest: str = ""
    languages: tuple[str, ...] = ()
    parts: tuple[PartOutline, ...]
    # The ids of the parts that the class was graded on.
    graded: tuple[str, ...]
    # False if only the parts' points are known, so that totals cannot be worked out again.
    has_rules: bool = True
    policy: Mapping[str, Any] = field(default_factory=dict)
    before: Disclosure
    release: Disclosure
    rubrics: Mapping[str, tuple[RubricItem, ...]] = field(default_factory=dict)
    starter: Mapping[str, str] = field(default_factory=dict)
    # The files that match nobody, and those of them that may be the work of somebody in the class.
    unmatched: tuple[str, ...] = ()
    unclaimed: tuple[str, ...] = ()

    @classmethod
    def of(cls, assignment: Assignment, graded: tuple[str, ...]) -> "Outline":
        parts = (
            PartOutline(
                kind=p.kind,
                id=p.id,
                title=p.title,
                points=p.points,
                scale=p.scale,
                extra_credit=p.extra_credit,
            )
            for p in assignment.parts
        )
        return cls(
            name=assignment.name,
            title=assignment.title,
            digest=assignment.digest,
            languages=tuple(assignment.languages),
            parts=tuple(parts),
            graded=graded,
            policy=assignment.policy,
            before=assignment.before,
            release=assignment.release,
            rubrics=assignment.rubrics,
            starter=assignment.tree("starter"),
        )

    def assignment(self, out: Path) -> Assignment:
        """An assignment that can settle marks, but can grade nothing."""
        return Assignment(
            name=self.name,
            title=self.title,
            course=out,
            languages=dict.fromkeys(self.languages, Dialect()),
            parts=tuple(part.part() for part in self.parts),
            mutants=(),
            texts={f"starter/{path}": text for path, text in self.starter.items()},
            files={},
            digest=self.digest,
            before=self.before,
            release=self.release,
            policy=self.policy,
            rubrics=self.rubrics,
        )
