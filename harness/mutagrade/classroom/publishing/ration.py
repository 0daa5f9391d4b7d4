"""So many results in any 24 hours. Times are in seconds since 1970, and never come from a student."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo

from mutagrade.classroom.policy.lateness import DAY
from mutagrade.text import counted


@dataclass(frozen=True)
class Ration:
    """An assignment's `policy.results_per_day`, and the zone in which students read times."""

    per_day: int
    zone: tzinfo | None = None

    def recent(self, given: Iterable[float], now: float) -> list[float]:
        """The results that still count against the ration, oldest first."""
        return sorted(time for time in given if time > now - DAY)

    def next_result(self, given: Iterable[float], now: float) -> float | None:
        """When the next result is due, or None if there is one to be had now."""
        recent = self.recent(given, now)
        return recent[-self.per_day] + DAY if len(recent) >= self.per_day else None

    def rule(self) -> str:
        return f"This assignment gives {counted(self.per_day, 'result')} in any 24 hours."

    def outlook(self, given: Iterable[float]) -> str:
        """What was left after the last result. It does not change as time passes."""
        times = sorted(given)
        if not times:
            return self.rule()
        if due := self.next_result(times, times[-1]):
            return f"{self.rule()} This one used the last, and the next can come from {self.show(due)}."
        return (
            f"{self.rule()} After this one you had {self.per_day - len(self.recent(times, times[-1]))} left."
        )

    def show(self, time: float) -> str:
        """Rounded up to the minute, so that a student who comes back then is not too early."""
        return f"{datetime.fromtimestamp(math.ceil(time / 60) * 60, self.zone or UTC):%Y-%m-%d %H:%M %Z}"
