"""One submission, as any system's download describes it."""

from dataclasses import dataclass, field

from mutagrade.classroom.sheets.roster import Student

TYPED_IN = "The submission includes typed text or a link, which was not graded."


@dataclass(kw_only=True)
class Upload:
    """What a download says of one submission. `files` maps the student's paths to the download's."""

    label: str
    owners: tuple[Student, ...]
    # The name that the page takes in the zip of feedback.
    feedback: str
    files: dict[str, str] = field(default_factory=dict)
    time: float | None = None
    # Whether the download calls it late, or None where it does not say.
    late: bool | None = None
    flags: tuple[str, ...] = ()
