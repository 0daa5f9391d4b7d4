"""Keep the exports in step with decisions, and grade again after a choice between two files."""

import subprocess
import sys
import threading
import time
from pathlib import Path

from mutagrade.classroom.output.folder import RunFolder
from mutagrade.classroom.output.results import ClassResults
from mutagrade.classroom.stored_run import resettle
from mutagrade.errors import MachineError, UsageError

_QUIET_SECONDS = 2
# An export waits this many times as long as the last one took, so that a large class stays quick to mark.
_RESTS = 10


class Exporter:
    """Keeps a run folder's pages, grades and gradebook in step with the decisions."""

    def __init__(self, out: Path) -> None:
        self._out = out
        self._lock = threading.Lock()
        self._due = threading.Event()
        # Why the last export failed.
        self.fault = ""
        threading.Thread(target=self._keep_up, daemon=True).start()

    def soon(self) -> None:
        self._due.set()

    def now(self) -> tuple[ClassResults, list[Path]]:
        with self._lock:
            self._due.clear()
            try:
                done = resettle(self._out, lambda _: None)
            except (UsageError, MachineError, OSError) as error:
                self.fault = f"The exports are out of date. {error}"
                raise
            self.fault = ""
            return done

    def finish(self) -> None:
        """Wait for an export that is under way, and make one that is due."""
        with self._lock:
            due = self._due.is_set()
        if due:
            self._try()

    def _try(self) -> None:
        try:
            self.now()
        except (UsageError, MachineError, OSError):
            # `fault` tells the marker.
            return

    def _keep_up(self) -> None:
        while self._due.wait():
            time.sleep(_QUIET_SECONDS)
            started = time.thread_time()
            if self._due.is_set():
                self._try()
            time.sleep(_RESTS * (time.thread_time() - started))


def regrade(folder: RunFolder, student: str, course: Path | None, *, unconfined: bool) -> str:
    """Grade one student again, as `grade --only` does. Returns what to tell the marker if that failed."""
    later = "Your choice is saved, and counts from the next run of `mutagrade grade`."
    course = course or folder.settings.course
    for path in (course, *(place.path for place in folder.settings.places[:1])):
        if path is None or not path.exists():
            return f"This machine has no {path or 'course'}. {later}"
    options = [f"--out={folder.path}", f"--course={course}", f"--only={student}", "--jobs=1"]
    options += ["--unconfined"] if unconfined else []
    # With -P, a student's file in the current folder is never imported in place of a library.
    command = [
        sys.executable,
        "-P",
        "-m",
        "mutagrade",
        "grade",
        *options,
        "--",
        folder.settings.assignment,
    ]
    done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, check=False)
    if done.returncode == 0:
        return ""
    said = done.stderr.decode(errors="replace").partition("mutagrade: ")[2].strip()
    return f"The work could not be graded. {said} {later}"
