"""What runs in a Dask worker: it keeps the course, and a pool of the same processes as a local run has."""

import pickle
import shutil
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import distributed

from mutagrade.classroom.runners.pool import WorkerPool
from mutagrade.course.load import load_assignment
from mutagrade.errors import UsageError
from mutagrade.grading.inputs import harness_version
from mutagrade.results import Report
from mutagrade.sandbox.level import confinement
from mutagrade.storage import write_atomically


class Refusal(NamedTuple):
    """Why the worker at `address` will not grade."""

    address: str
    reason: str


class Site(distributed.WorkerPlugin):
    """Holds one run's course and processes on a worker. Dask sends it to all, even those that join later."""

    def __init__(
        self, name: str, version: str, assignment: str, files: dict[str, bytes], unconfined: bool
    ) -> None:
        self.name = name
        self.version = version
        self.assignment = assignment
        self.files = files
        self.unconfined = unconfined

    def setup(self, worker: Any) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="mutagrade-course-", dir=worker.local_directory))
        try:
            self.pool: WorkerPool | Refusal = self._open()
        except (UsageError, OSError) as error:
            self.pool = Refusal(worker.address, str(error))

    def _open(self) -> WorkerPool:
        if harness_version() != self.version:
            raise UsageError(f"it has mutagrade {harness_version()}, and the client has {self.version}")
        found = confinement([self.folder])
        if found.level == "none" and not self.unconfined:
            raise UsageError(f"it cannot confine student code, as {found.reason}")
        for path, data in self.files.items():
            write_atomically(self.folder / path, data)
        return WorkerPool(load_assignment(self.folder, self.assignment), found.level)

    def teardown(self, worker: Any) -> None:
        if isinstance(self.pool, WorkerPool):
            self.pool.close()
        shutil.rmtree(self.folder, ignore_errors=True)


def describe(site: str, dask_worker: Any) -> dict[str, str] | Refusal:
    pool = _pool(dask_worker, site)
    return pool if isinstance(pool, Refusal) else pool.inputs()


def grade(site: str, parcel: bytes) -> Report | Refusal:
    pool = _pool(distributed.get_worker(), site)
    if isinstance(pool, Refusal):
        return pool
    try:
        return pool.grade(pickle.loads(parcel))
    except InterruptedError:
        # This worker is shutting down, which says nothing about the job.
        raise distributed.Reschedule from None


def _pool(worker: Any, site: str) -> WorkerPool | Refusal:
    if site not in worker.plugins:
        return Refusal(worker.address, "it did not get the course")
    pool: WorkerPool | Refusal = worker.plugins[site].pool
    return pool
