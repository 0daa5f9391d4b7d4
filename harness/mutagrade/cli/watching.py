"""Run `check` again whenever the work is saved. One process does it all, so the runtimes stay warm."""

import os
import sys
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

import click

from mutagrade.cli.options import notice
from mutagrade.errors import UsageError
from mutagrade.intake.clutter import VENV_MARK, is_clutter

# Polling also works on network drives and shared folders, which send no events.
_POLL_SECONDS = 0.02
# An editor may save in several steps, or save several files.
_SETTLE_SECONDS = 0.01
# A folder with more than this in it is no submission, and intake will say so.
_MOST_FILES = 20_000

Snapshot = dict[str, tuple[int, int, int]]


def watch(path: Path, check: Callable[[], int], ours: Collection[Path]) -> int:
    """Return the last run's status on Ctrl-C. `ours` are the reports, whose changes start no run."""
    top, ignored = path.resolve(), {str(file.resolve()) for file in ours}
    status = 130
    with suppress(KeyboardInterrupt):
        # Looking before the run means that a save during it is not missed.
        seen = _snapshot(top, ignored)
        status = check()
        while True:
            notice(f"Watching {path} for changes. Ctrl-C stops.")
            seen = _next_change(top, ignored, seen)
            if sys.stdout.isatty():
                # With no line end, so that the last ending does not scroll while it waits to be replaced.
                click.echo("Checking... ", nl=False, err=True)
            try:
                status = check()
            except UsageError as error:
                notice(f"mutagrade: {error}")
                status = 2
    return status


def _next_change(top: Path, ignored: set[str], seen: Snapshot) -> Snapshot:
    started = time.monotonic()
    while (now := _snapshot(top, ignored)) == seen:
        # A large folder is looked at less often, so that waiting takes little of a core.
        time.sleep(max(_POLL_SECONDS, min(1, 20 * (time.monotonic() - started))))
        started = time.monotonic()
    # A file that never stops changing, such as a log, must not hold up the run for ever.
    for _ in range(20):
        time.sleep(_SETTLE_SECONDS)
        if (seen := _snapshot(top, ignored)) == now:
            break
        now = seen
    return now


def _snapshot(top: Path, ignored: set[str]) -> Snapshot:
    paths = [] if top.is_dir() else [str(top)]
    for folder, folders, names in os.walk(top):
        inside = f"{Path(folder).relative_to(top).as_posix()}/".removeprefix("./")
        descend = not (inside and VENV_MARK in names) and len(paths) < _MOST_FILES
        folders[:] = [name for name in folders if descend and not is_clutter(f"{inside}{name}/")]
        # Editors keep their drafts and locks in hidden files.
        paths += [f"{folder}{os.sep}{name}" for name in names if name[0] != "." and not is_clutter(name)]
    found = {}
    for path in set(paths) - ignored:
        with suppress(OSError):
            status = os.lstat(path)
            found[path] = status.st_mtime_ns, status.st_size, status.st_ino
    return found
