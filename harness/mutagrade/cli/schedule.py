"""The last step of the staff's workflow: publish, and note when the assignment next needs a run.

It is not one of the commands for people. `kits/templates/staff/news.py` reads the note.
"""

import json
import math
import sys
import time
from pathlib import Path

from mutagrade.classroom.handins.collect import addresses, read_list
from mutagrade.classroom.opening import read_folder
from mutagrade.classroom.policy.deadlines import Deadlines
from mutagrade.classroom.policy.lateness import DAY, Deadline
from mutagrade.classroom.publishing.publish import publish
from mutagrade.classroom.sheets.roster import read_roster
from mutagrade.classroom.stored_run import StoredRun
from mutagrade.cli.publish import inert_notice, tell
from mutagrade.errors import MachineError, UsageError
from mutagrade.storage import write_atomically

LAST_RUN_FORMAT = 1
# How long late work is still looked for, where a late rule has no window.
_LATE_DAYS = 14
# A result that could not be sent is tried again so soon, and for so long after the end.
_RETRY = DAY / 4
_RETRIES_END = 7 * DAY


def run(work: Path, roster: Path, url: str, ledger: str) -> int:
    """`work` holds the assignment's clones and its run folder."""
    now = time.time()
    done = publish(work / "marks", push=True, release=False, ledger=ledger, now=now, notice=inert_notice)
    status = tell(done, work / "marks", push=True, release=False)
    this_run = json.loads((work / "this-run.json").read_text())
    stored = StoredRun(read_folder(work / "marks", inert_notice))
    ends = end_of(stored.deadlines(inert_notice), [part.id for part in stored.parts])
    again = [delivery.choice.until for delivery in done.deliveries if delivery.choice.until]
    if ends is not None and ends >= this_run["began"]:
        again.append(ends + 1)
    if status and (ends is None or now < ends + _RETRIES_END):
        again.append(now + _RETRY)
    seen = read_list(work / "clones" / "commits.csv")
    commits = {
        address: seen[name].commit if name in seen else ""
        for name, address in addresses(read_roster(roster), url).items()
        if address
    }
    note = {"format": LAST_RUN_FORMAT, **this_run, "ends": ends, "again": again, "commits": commits}
    write_atomically(work / "last-run.json", json.dumps(note))
    return status


def end_of(deadlines: Deadlines, parts: list[str]) -> float | None:
    """When the last commit that could count may come, or None if some part has no deadline."""
    if not all(map(deadlines.usually_due, parts)):
        return None
    moments = [moment for each in (deadlines.usual, *deadlines.extended.values()) for moment in each.values()]
    last = Deadline.under(deadlines.policy, max(moments))
    window = deadlines.late.window_days if deadlines.late else 0
    ends = max(last.cutoff, last.after(_LATE_DAYS if math.isinf(window) else math.ceil(window)))
    return None if math.isinf(ends) else ends


if __name__ == "__main__":
    try:
        sys.exit(run(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3], sys.argv[4]))
    except (UsageError, MachineError) as fault:
        inert_notice(f"mutagrade: {fault}")
        sys.exit(3)
