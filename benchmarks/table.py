"""The results, as a Markdown table."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass


@dataclass(frozen=True)
class Row:
    measure: str
    ours: str
    baseline: str = ""
    result: str = ""
    reach: str = ""
    aim: str = ""


def target(text: str, met: bool) -> str:
    return f"{text}: {'met' if met else '**missed**'}"


def seconds(value: float, unit: str = "s") -> str:
    return f"{value:.3g} {unit}" if value < 100 else f"{value:.0f} {unit}"


def faster(measure: str, times: tuple[float, float], unit: str, *goals: int) -> Row:
    """A row for our time and the baseline's, with the speed-ups to reach now and to aim at."""
    ours, baseline = times
    ratio = baseline / ours
    targets = (target(f"{goal} times", ratio >= goal) for goal in goals)
    return Row(measure, seconds(ours, unit), seconds(baseline, unit), f"{ratio:.1f} times faster", *targets)


def markdown(rows: Iterable[Row]) -> str:
    head = [("Measure", "mutagrade", "Compared with", "Result", "Reach now", "Aim"), ("---",) * 6]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [*head, *map(astuple, rows)])
