"""Choose among a student's attempts, where a download has several."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import tzinfo
from pathlib import Path

from mutagrade.classroom.handins.layouts import HandIn
from mutagrade.classroom.handins.sources import Several, SubmissionSource
from mutagrade.classroom.names import file_name
from mutagrade.intake.model import Submission
from mutagrade.results import Verdict
from mutagrade.storage import digest
from mutagrade.text import counted


@dataclass(frozen=True)
class OneAttempt:
    """One attempt of several. With a `doubt`, a part that finds no file is left to a person, and not at 0."""

    source: SubmissionSource
    notes: tuple[str, ...]
    doubt: str

    def digest(self) -> str:
        return digest(self.source.digest(), *self.notes, self.doubt)

    def load(self, name: str) -> Submission:
        work, doubt = self.source.load(name), (Verdict.PENDING, self.doubt) if self.doubt else None
        empty = doubt and work.problem and work.problem[0] is Verdict.MISSING
        return replace(
            work,
            repairs=(*self.notes, *work.repairs),
            damage=work.damage or doubt,
            problem=doubt if empty else work.problem,
        )


class Attempts:
    """All that a student or a team uploaded. Times that have no zone are read in `zone`."""

    def __init__(self, hand_ins: Sequence[HandIn], zone: tzinfo | None) -> None:
        self._zone = zone
        # An attempt that is only a comment does not replace one with files.
        with_files = {hand_in.upload.label for hand_in in hand_ins if hand_in.upload.files}
        kept = (h for h in hand_ins if h.upload.files or h.upload.label not in with_files)
        self._all = sorted(kept, key=lambda hand_in: str(hand_in.upload.stamp))

    def time(self, hand_ins: Sequence[HandIn]) -> float | None:
        """When the last of these came in, if the download says."""
        uploads = [hand_in.upload for hand_in in hand_ins]
        times = [u.stamp.replace(tzinfo=self._zone).timestamp() if u.stamp else u.time for u in uploads]
        return max((time for time in times if time is not None), default=None)

    def states(self) -> list[tuple[HandIn, ...]]:
        """The work as it stood after each attempt, oldest first. Other uploads have only one state."""
        last = {hand_in.upload.label: hand_in for hand_in in self._all if not hand_in.upload.stamp}
        states = []
        for hand_in in (hand_in for hand_in in self._all if hand_in.upload.stamp):
            last[hand_in.upload.label] = hand_in
            states.append(tuple(sorted(last.values(), key=lambda each: each.upload.label)))
        return states or [tuple(last.values())]

    def source(self, hand_ins: Sequence[HandIn]) -> SubmissionSource:
        sources = {file_name(hand_in.upload.label): self._source(hand_in) for hand_in in hand_ins}
        return Several(sources) if len(sources) > 1 else sources.popitem()[1]

    def _source(self, hand_in: HandIn) -> SubmissionSource:
        upload, source = hand_in.upload, hand_in.source
        assert not isinstance(source, Path)
        own = [each.upload for each in self._all if each.upload.label == upload.label]
        before = {name for earlier in own[: own.index(upload)] for name in earlier.files}
        doubt = ""
        if upload.lacking:
            doubt = f"The receipt lists {', '.join(upload.lacking)}, which the download lacks."
        elif dropped := ", ".join(sorted(before - upload.files.keys())):
            doubt = f"The attempt of {upload.stamp} has nothing for this, but an earlier one had {dropped}."
        notes = (f"Took the attempt of {upload.stamp}.",) if len(own) > 1 else ()
        return OneAttempt(source, notes, doubt) if notes or doubt else source

    def flags(self) -> Iterator[str]:
        last = self.states()[-1]
        yield from (flag for hand_in in last for flag in hand_in.upload.flags)
        if len(last) > 1:
            labels = ", ".join(file_name(hand_in.upload.label) for hand_in in last)
            yield f"{counted(len(last), 'submission')} were graded as one: {labels}."
        for upload in (hand_in.upload for hand_in in last):
            ours = self._zone.tzname(upload.stamp) if self._zone and upload.stamp else None
            same = {ours, upload.zone} <= {"UTC", "GMT"} or ours == upload.zone
            if upload.zone and ours and ours.isalpha() and not same:
                yield (
                    f"The receipt's time is in {upload.zone}, but was read in {ours}. If those differ, give "
                    "the deadline in the system's time zone."
                )
