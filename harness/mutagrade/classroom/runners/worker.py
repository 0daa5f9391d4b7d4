"""A worker process: it grades the jobs that arrive on standard input, until that ends.

Both ends of the pipe are ours, and student code holds neither, so they may speak pickle.
"""

import gc
import os
import pickle
import signal
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from mutagrade.classroom.runners.jobs import Job, failed
from mutagrade.course.load import load_assignment
from mutagrade.course.model import Assignment
from mutagrade.grading.grade import grade
from mutagrade.languages.runtimes import close_runtimes
from mutagrade.results import Report


def serve(requests: BinaryIO, replies: BinaryIO, assignment: Assignment, expected: str) -> None:
    while True:
        job: Job = pickle.load(requests)
        if assignment.digest == expected:
            report = _grade(assignment, job)
        else:
            report = failed(assignment, job, "the assignment was edited during the run.")
        pickle.dump(report, replies)
        replies.flush()


def _grade(assignment: Assignment, job: Job) -> Report:
    try:
        submission = replace(job.source.load(job.name), use=job.use)
        report = grade(assignment, submission, parts=job.parts, seed=job.seed, challenge=job.challenge)
    except Exception as error:  # Whatever it is, it must cost one student's result and not the run.
        return failed(assignment, job, str(error) or repr(error))
    return replace(report, inputs=report.inputs | dict(job.inputs))


def _leave(number: int, frame: object) -> None:
    """End the runtimes and remove their scratch folders. An exception could be caught by a check."""
    try:
        close_runtimes()
    finally:
        os._exit(128 + number)


def main() -> None:
    course, name, expected = sys.argv[1:]
    # Checks may print or read, so the pipes leave the standard streams.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    # Ctrl-C is for the coordinator. Unlike SIG_IGN, a handler is not passed on to student code.
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGTERM, _leave)
    # What has been imported lives to the end, so the collector need not look at it.
    gc.freeze()
    gc.set_threshold(50_000)
    try:
        with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError), requests, replies:
            serve(requests, replies, load_assignment(Path(course), name), expected)
    finally:
        close_runtimes()


if __name__ == "__main__":
    main()
