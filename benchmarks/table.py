"""The results, as a Markdown table."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass


@dataclass(frozen=True)
class Row:
    measure: str
    ours: str
    baseline: str = ""
    result: str = ""


def seconds(value: float, unit: str = "s") -> str:
    return f"{value:.3g} {unit}" if value < 100 else f"{value:.0f} {unit}"


def faster(measure: str, times: tuple[float, float], unit: str) -> Row:
    """A row for our time and the baseline's."""
    ours, baseline = times
    return Row(measure, seconds(ours, unit), seconds(baseline, unit), f"{baseline / ours:.1f} times faster")


def markdown(rows: Iterable[Row]) -> str:
    head = [("Measure", "mutagrade", "Compared with", "Result"), ("---",) * 4]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [*head, *map(astuple, rows)])
