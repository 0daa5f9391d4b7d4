"""Read dates and times as people and gradebooks write them, without guessing."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from typing import Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ", re.IGNORECASE)
_MOMENT = re.compile(
    r"(?P<day>.+?)"
    r"(?:(?:T|,? (?:at )?)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r" ?(?P<half>[ap]m\b)?)?"
    r"(?: ?(?P<zone>(?<![a-z])(?:Z|UTC|GMT)|(?<=[ m])[+-]\d\d(?::?\d\d)?|(?(hour)[+-]\d\d(?::?\d\d)?|(?!))"
    r"|(?<= )[a-z]+/[\w/+-]+))?",
    re.IGNORECASE,
)
_SLASHED = re.compile(r"(\d\d?)[/-](\d\d?)[/-]\d\d(?:\d\d)?\b")
_EXAMPLE = "Write it as 2030-03-14 17:00."


DayOrder = Literal["day", "month"]


def find_zone(name: str) -> tzinfo:
    """A zone by its IANA name, or a fixed offset. Raises ValueError."""
    if name.upper() in ("Z", "UTC", "GMT"):
        return UTC
    if offset := re.fullmatch(r"([+-])(\d\d):?(\d\d)?", name):
        size = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(size if offset[1] == "+" else -size)
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(f"{name!r} is not a time zone, such as Europe/Paris") from None


def day_order(texts: Iterable[str]) -> DayOrder | None:
    """What comes first in a column of dates such as `3/16/26`, if the column leaves one reading."""
    pairs = [(int(found[1]), int(found[2])) for found in map(_SLASHED.match, texts) if found]
    by_day, by_month = any(first > 12 for first, _ in pairs), any(second > 12 for _, second in pairs)
    return None if by_day == by_month else "day" if by_day else "month"


def read_time(text: str, zone: tzinfo | None, first: DayOrder | None = None) -> datetime:
    """The moment in `text`, in its own zone or else in `zone`. A bare date means its last second.

    Raises ValueError, with a message for the user, for anything that has two readings or none.
    """
    found = _MOMENT.fullmatch(_WEEKDAY.sub("", " ".join(text.split())))
    if found is None:
        raise ValueError(f"{text!r} is not a time. {_EXAMPLE}")
    try:
        days, clock = _days(found["day"], first), _clock(found)
    except (ValueError, OverflowError):
        raise ValueError(f"{text!r} is not a time. {_EXAMPLE}") from None
    if len(days) > 1:
        raise ValueError(f"{text!r} could have the day or the month first. {_EXAMPLE}")
    zone = find_zone(found["zone"]) if found["zone"] else zone
    if zone is None:
        raise ValueError(
            f"{text!r} has no time zone. Add one, such as Europe/Paris, or set policy.time_zone."
        )
    moment = datetime.combine(days.pop(), clock, zone)
    if moment.utcoffset() != moment.replace(fold=1).utcoffset():
        raise ValueError(f"the clocks change at {text!r}. Add the offset that you mean, such as +01:00.")
    return moment


def show_time(seconds: float, zone: tzinfo | None) -> str:
    try:
        return datetime.fromtimestamp(seconds, zone or UTC).strftime("%Y-%m-%d %H:%M:%S %Z")
    except (ValueError, OverflowError, OSError):
        return "an impossible date"


def _clock(found: re.Match[str]) -> time:
    if found["hour"] is None:
        return time(23, 59, 59)
    hour = int(found["hour"])
    if found["half"]:
        if not 1 <= hour <= 12:
            raise ValueError(hour)
        hour = hour % 12 + (12 if found["half"].lower() == "pm" else 0)
    return time(hour, int(found["minute"]), int(found["second"] or 0))


def _days(text: str, order: DayOrder | None) -> set[date]:
    """Every day that the text can mean, of which there is at least one."""
    first, second, third = re.split(r"[-/., ]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text.lower()))
    # Excel drops the century.
    year = f"20{third}" if len(third) == 2 else third
    if len(first) == 4 and first.isdigit():
        year, readings = first, [(second, third)]
    elif re.fullmatch(r"[\d.]+", text) or (order == "day" and _SLASHED.fullmatch(text)):
        readings = [(second, first)]
    elif order == "month" and _SLASHED.fullmatch(text):
        readings = [(first, second)]
    else:
        readings = [(first, second), (second, first)]
    days = set()
    for month, day in readings:
        number = _MONTHS.index(month[:3]) + 1 if month[:3] in _MONTHS else int(month)
        if number <= 12 and day.isdigit() and len(year) == 4 and 1970 < int(year) < 9000:
            days.add(date(int(year), number, int(day)))
    if not days:
        raise ValueError(text)
    return days
