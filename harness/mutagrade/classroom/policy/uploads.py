"""Which of the attempts in a download may count for one student, and how late each is."""

from collections.abc import Iterator, Sequence

from mutagrade.classroom.handins.attempts import Attempts
from mutagrade.classroom.handins.matching import Entry
from mutagrade.classroom.policy.deadlines import Deadlines
from mutagrade.classroom.sheets.month_names import read_stamp
from mutagrade.classroom.sheets.roster import Student


class Uploads:
    """The states of one entry's work, each known by its index, against the deadlines."""

    def __init__(self, entry: Entry, deadlines: Deadlines) -> None:
        self._entry, self._deadlines = entry, deadlines
        self.attempts = Attempts(entry.distinct, deadlines.zone)
        self.states = self.attempts.states()
        self.marked_late = any(hand_in.upload.late for hand_in in entry.hand_ins)
        self.times = [self._time(index) if deadlines.usual else None for index in range(len(self.states))]

    def candidates(self, student: str, part: str) -> Sequence[tuple[int, float | None]]:
        """Each state that may count, with its days late if those are known. One that is on time comes first.

        The last counts, unless lateness has a price. Then it is the last inside the window, beside the last
        on time.
        """
        days = list(enumerate(self._days_late(student, part)))
        if (rule := self._deadlines.late) is None:
            return days[-1:]
        on_time = [(index, late) for index, late in days if late == 0]
        in_window = [(index, late) for index, late in days if late and not rule.is_too_late(late)]
        return [*on_time[-1:], *in_window[-1:]] or days[-1:]

    def beyond_window(self, student: str, part: str, late_days: int) -> Iterator[tuple[int, float, int]]:
        """For each number of late days: the last state that they let in, its days late, and that number."""
        rule, days = self._deadlines.late, list(enumerate(self._days_late(student, part)))
        for spent in range(1, late_days + 1) if rule else ():
            inside = [(i, late) for i, late in days if late and rule and not rule.is_too_late(late - spent)]
            yield from ((index, late, spent) for index, late in inside[-1:])

    def _days_late(self, student: str, part: str) -> Iterator[float | None]:
        due = self._deadlines.due(student, part)
        # Canvas says only whether its own due date was kept.
        punctual = all(hand_in.upload.late is False for hand_in in self._entry.hand_ins)
        for time in self.times:
            if due is None:
                yield None if self.marked_late else 0
            elif time is not None:
                yield due.days_late(time)
            else:
                yield 0 if punctual and part not in self._deadlines.usual else None

    def _time(self, index: int) -> float | None:
        """When the last piece came in, by the download or else by the roster. File dates mean nothing."""
        time = self.attempts.time(self.states[index])
        if time is not None:
            return time
        return max(filter(None, map(self._stated_time, self._entry.students)), default=None)

    def _stated_time(self, student: Student) -> float | None:
        if student.row is None or (text := student.row["submitted"]) in ("", "-"):
            return None
        try:
            moment = student.row.time("submitted", self._deadlines.zone)
        except ValueError as error:
            # Moodle writes dates in the user's language. Anybody else can mend their sheet.
            if not student.account:
                raise student.row.fault(f"submitted: {error}") from None
            stamp = read_stamp(text)
            return stamp.replace(tzinfo=self._deadlines.zone).timestamp() if stamp else None
        # A bare date does not say which side of the deadline the work came in.
        return moment.timestamp() if ":" in text else None
