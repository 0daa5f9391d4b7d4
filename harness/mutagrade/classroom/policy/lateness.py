"""How late a piece of work is, and what that costs."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone, tzinfo
from typing import Any

from mutagrade.classroom.sheets.times import find_zone

HOUR = 60 * 60
DAY = 24 * HOUR
# No calendar is consulted beyond this, since a commit can claim any date.
_MOST_DAYS = 36_500


@dataclass(frozen=True)
class LateRule:
    """What lateness costs. It is measured in days, of which an hour is a twenty-fourth."""

    percent_per_day: float = 0
    cap_percent: float = 100
    window_days: float = math.inf
    percent_per_hour: float | None = None

    @classmethod
    def of(cls, policy: Mapping[str, Any]) -> "LateRule | None":
        """None where the policy sets no rate, as when it has only grace minutes."""
        table = {key: value for key, value in policy.get("late", {}).items() if key != "grace_minutes"}
        return cls(**table) if table else None

    @property
    def hourly(self) -> bool:
        return self.percent_per_hour is not None

    def is_too_late(self, days: float) -> bool:
        """Whether it is past the day, or the hour, in which the window closes."""
        if math.isinf(self.window_days):
            return False
        if self.hourly:
            return round(days * 24) > math.ceil(round(self.window_days * 24, 6))
        return days > math.ceil(self.window_days)

    def share(self, days: float) -> float:
        """The share of a mark that is lost."""
        if self.is_too_late(days):
            return 1
        if self.percent_per_hour is None:
            return min(self.percent_per_day * days, self.cap_percent) / 100
        # Days are shown, and so typed, with two decimals.
        return min(self.percent_per_hour * round(days * 24), self.cap_percent) / 100


@dataclass(frozen=True)
class Deadline:
    """One deadline. `moment` is in the zone by whose clocks the days after it are counted."""

    moment: datetime
    grace_minutes: float = 0
    hourly: bool = False

    @classmethod
    def under(cls, policy: Mapping[str, Any], moment: datetime) -> "Deadline":
        zone = find_zone(policy["time_zone"]) if "time_zone" in policy else None
        late = policy.get("late", {})
        return cls(local(moment, zone), late.get("grace_minutes", 0), "percent_per_hour" in late)

    @property
    def cutoff(self) -> float:
        """The last second that is on time."""
        return self.moment.timestamp() + self.grace_minutes * 60

    def after(self, days: float) -> float:
        """When so many days have passed both by a stopwatch and by the clock on the wall."""
        if days > _MOST_DAYS:
            return math.inf
        whole, rest = divmod(days, 1)
        wall = self.moment + timedelta(days=whole)
        by_clock = [wall.replace(fold=fold).timestamp() for fold in (0, 1) if whole]
        return max([self.moment.timestamp() + whole * DAY, *by_clock]) + rest * DAY

    def days_late(self, time: float) -> float:
        """The days that have begun since the deadline, or the hours, as a fraction of a day."""
        if time <= self.cutoff:
            return 0
        days = math.ceil((time - self.moment.timestamp()) / DAY)
        if days > _MOST_DAYS:
            return _MOST_DAYS
        if time <= self.after(days - 1):
            days -= 1
        if not self.hourly:
            return days
        return days - 1 + min(24, math.ceil((time - self.after(days - 1)) / HOUR)) / 24


def local(moment: datetime, zone: tzinfo | None) -> datetime:
    """The moment in `zone`, if it came with a bare offset, which knows nothing of changes of the clocks."""
    return moment.astimezone(zone) if zone and isinstance(moment.tzinfo, timezone) else moment
