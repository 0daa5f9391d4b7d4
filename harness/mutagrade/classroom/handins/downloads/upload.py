"""One submission, as any system's download describes it."""

from dataclasses import dataclass, field
from datetime import datetime

from mutagrade.classroom.sheets.roster import Student

TYPED_IN = "The submission includes typed text or a link, which was not graded."


@dataclass(kw_only=True)
class Upload:
    """What a download says of one submission. `files` maps the student's paths to the download's."""

    label: str
    owners: tuple[Student, ...]
    # The name that feedback takes in the zip, or nothing if the system cannot take it back.
    feedback: str = ""
    files: dict[str, str] = field(default_factory=dict)
    # The download's own files about it, which are not graded.
    receipts: tuple[str, ...] = ()
    # The files that a receipt lists, and the download does not have.
    lacking: tuple[str, ...] = ()
    time: float | None = None
    # Where there may be several attempts, which share a label: the time on the system's clock, and the
    # abbreviation of that clock's zone if it is known.
    stamp: datetime | None = None
    zone: str = ""
    # Whether the download calls it late, or None where it does not say.
    late: bool | None = None
    anonymous: bool = False
    quiz: bool = False
    flags: tuple[str, ...] = ()
