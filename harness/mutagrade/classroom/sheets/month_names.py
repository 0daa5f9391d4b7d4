"""Read the times that learning systems write with the month's name, in the user's language."""

import re
from datetime import datetime

from mutagrade.classroom.sheets.tables import squash

# English, German, French, Spanish, Italian, Portuguese, Dutch, and the languages of Scandinavia.
_MONTHS = (
    "january januar janner janvier enero gennaio janeiro januari",
    "february februar fevrier febrero febbraio fevereiro februari",
    "march marz mars marzo marco maart marts",
    "april avril abril aprile",
    "may mai mayo maggio maio mei maj",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august aout agosto augustus augusti",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro desember",
)
_DAYS = (
    re.compile(r"(?P<year>\d{4}) ?[-\u5e74\ub144] ?(?P<month>\d\d?) ?[-\u6708\uc6d4] ?(?P<day>\d\d?)"),
    re.compile(r"(?P<day>\d\d?)\.? (?:de )?(?P<month>[^\W\d]{3,})\.?,? (?:de )?(?P<year>\d{4})"),
    re.compile(r"(?P<month>[^\W\d]{3,})\.? (?P<day>\d\d?),? (?P<year>\d{4})"),
)
# Before the clock there may be a weekday, but no Chinese, Japanese or Korean word for half of the day.
_CLOCK = re.compile(
    r"[^\d\u5348\uc624]*(?P<hour>\d\d?)[:._h]?(?P<minute>\d\d) ?(?:(?P<half>[ap])\.? ?m\.?|uhr)?",
    re.IGNORECASE,
)


def read_stamp(text: str) -> datetime | None:
    """The time on the system's clock, which has no zone. None if it cannot be read for certain."""
    text = " ".join(text.split())
    day = next(filter(None, (pattern.search(text) for pattern in _DAYS)), None)
    clock = _CLOCK.fullmatch(text[day.end() :]) if day else None
    if not (day and clock):
        return None
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"].lower() == "p" else 0)
    try:
        return datetime(int(day["year"]), _month(day["month"]), int(day["day"]), hour, int(clock["minute"]))
    except ValueError:
        return None


def _month(word: str) -> int:
    """The month that the word names or begins to name. Raises ValueError unless there is just one."""
    if word.isdigit():
        return int(word)
    (month,) = (number for number, names in enumerate(_MONTHS, 1) if f" {squash(word)}" in f" {names}")
    return month
