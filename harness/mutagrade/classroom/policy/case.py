"""One student's case for the final mark, and the form in which a run folder keeps it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from mutagrade.classroom.policy.lateness import LateRule
from mutagrade.classroom.policy.plan import Plan, Version
from mutagrade.classroom.sheets.journal import Ruling
from mutagrade.classroom.sheets.marks import Decision
from mutagrade.results import Verdict


@dataclass(frozen=True, kw_only=True)
class Case:
    """Everything about one student that a final mark depends on, beside the assignment and the reports."""

    student: str
    name: str = ""
    team: str = ""
    tutor: str = ""
    aliases: tuple[str, ...] = ()
    parts: tuple[str, ...]
    plan: Plan
    late: LateRule | None = None
    own_deadlines: tuple[str, ...] = ()
    # The rows of the marks sheet, and the desk's rulings about them or about the whole class.
    decisions: tuple[Decision, ...] = ()
    rulings: tuple[Ruling, ...] = ()
    # The new deadline in words, by part id.
    extensions: Mapping[str, str] = field(default_factory=dict)
    exam: float | None = None
    exam_expected: bool = False

    @property
    def keys(self) -> list[str]:
        """The keys of the raw reports that the marks come from."""
        return list(dict.fromkeys(version.key for each in self.plan.versions.values() for version in each))

    def to_text(self) -> str:
        """JSON, without the jobs, and without what people decided, which has files of its own."""
        bare = replace(self, plan=replace(self.plan, jobs=()), decisions=(), rulings=())
        return json.dumps(bare, default=vars, separators=(",", ":"))

    @classmethod
    def from_text(cls, text: str, decisions: tuple[Decision, ...], rulings: tuple[Ruling, ...]) -> "Case":
        data = json.loads(text)
        plan = data["plan"]
        plan |= {
            "versions": {part: tuple(Version(**v) for v in each) for part, each in plan["versions"].items()},
            "otherwise": (Verdict(plan["otherwise"][0]), plan["otherwise"][1]),
            "recent": tuple(map(tuple, plan["recent"])),
            "flags": tuple(plan["flags"]),
            "jobs": (),
        }
        data |= {key: tuple(data[key]) for key in ("aliases", "parts", "own_deadlines")}
        data |= {"plan": Plan(**plan), "late": data["late"] and LateRule(**data["late"])}
        return cls(**data | {"decisions": decisions, "rulings": rulings})
