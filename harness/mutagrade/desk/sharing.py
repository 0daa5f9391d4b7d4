"""Share a class out among tutors, and find its students."""

import bisect
from collections.abc import Iterable

from mutagrade.classroom.names import fold
from mutagrade.classroom.output.results import StudentResult
from mutagrade.classroom.sheets.decisions import EVERYONE, Subject, in_force
from mutagrade.classroom.sheets.tables import squash
from mutagrade.classroom.stored_run import StoredRun
from mutagrade.storage import digest

SHARES = Subject(EVERYONE, "shares")
# These letters are not a plain one with an accent, so Unicode does not take them apart.
_PLAIN = str.maketrans("łøđðħ\u0131ŧ", "loddhit") | str.maketrans({"æ": "ae", "œ": "oe", "þ": "th"})


def handle(run: StoredRun, name: str) -> str:
    """What stands for a student in an address. It is the same on every copy of the folder."""
    return digest(run.assignment.name, name)[:16]


def _place(run: StoredRun, record: StudentResult) -> str:
    return handle(run, fold(record.team) or record.student)


def even_shares(run: StoredRun, tutors: Iterable[str]) -> dict[str, str]:
    """Each tutor, and where their share begins in a shuffled order of the hand-ins that have no tutor.

    A team stays together, and a student who comes later moves nobody else.
    """
    names = sorted({fold(tutor): tutor for tutor in tutors}.values(), key=fold)
    places = sorted(
        {
            _place(run, record)
            for record in run.students.values()
            if not record.inputs.tutor and not record.absent
        }
    )
    return {name: places[index * len(places) // len(names)] for index, name in enumerate(names) if places}


def tutors_of(run: StoredRun) -> dict[str, str]:
    """Each student's tutor: the roster's, else by the last even sharing, else nobody."""
    shared = in_force(run.history.journal.about(EVERYONE)).get(SHARES)
    shares = sorted((start, name) for name, start in (shared[-1].value if shared else {}).items())
    starts = [start for start, _ in shares]
    tutors, spellings = {}, dict[str, str]()
    for student, record in run.students.items():
        tutor = record.inputs.tutor
        if shares and not tutor:
            tutor = shares[max(0, bisect.bisect_right(starts, _place(run, record)) - 1)][1]
        tutors[student] = tutor and spellings.setdefault(fold(tutor), tutor)
    return tutors


def is_found(words: Iterable[str], label: str) -> bool:
    """Whether the label has every word, as it would be typed on any keyboard."""
    return all(squash(word).translate(_PLAIN) in squash(label).translate(_PLAIN) for word in words)
