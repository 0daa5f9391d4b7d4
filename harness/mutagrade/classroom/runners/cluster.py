"""Run the same jobs on Dask distributed. Workers share no file system with the client."""

import itertools
import logging
import os
import pickle
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

import dask
import distributed
from distributed.client import ClosedClientError

from mutagrade.classroom.handins.sources import Loaded
from mutagrade.classroom.runners import cluster_worker
from mutagrade.classroom.runners.cluster_worker import Refusal, Site
from mutagrade.classroom.runners.jobs import Job, failed
from mutagrade.course.copies import course_files
from mutagrade.course.model import Assignment
from mutagrade.errors import MachineError, UsageError
from mutagrade.grading.inputs import harness_version
from mutagrade.results import Report

# Submissions wait in the memory of the client and of the scheduler, so only so much is sent ahead.
_BYTES_AHEAD = 64 << 20
_LOST = "lost the scheduler. The results so far are kept: run the command again to go on."


@contextmanager
def _asking_the_scheduler() -> Iterator[None]:
    """Which error tells of a lost scheduler depends on how far Dask has got with reconnecting."""
    try:
        yield
    except (OSError, RuntimeError, CancelledError, ClosedClientError):
        raise MachineError(_LOST) from None


class ClusterRunner:
    def __init__(self, client: Any, assignment: Assignment, site: str, notice: Callable[[str], None]) -> None:
        self._client = client
        self._assignment = assignment
        self._site = site
        self._notice = notice
        self._refusals: dict[str, str] = {}

    def inputs(self) -> dict[str, str]:
        """What results depend on, asked of the workers, since the client may not even have a JDK."""
        with _asking_the_scheduler():
            answers = self._client.run(cluster_worker.describe, self._site, on_error="return")
        for address, answer in answers.items():
            if not isinstance(answer, dict):
                self._refused(Refusal(address, str(getattr(answer, "reason", answer))))
        self._willing()
        described = [answer for answer in answers.values() if isinstance(answer, dict)]
        return min(described, key=lambda inputs: sorted(inputs.items()))

    def run(self, jobs: Iterable[Job]) -> Generator[tuple[Job, Report], None, None]:
        waiting = iter(jobs)
        running: dict[Any, tuple[Job, int]] = {}
        ending: Any = distributed.as_completed(loop=self._client.loop)  # type: ignore[no-untyped-call]
        while True:
            willing = self._willing()
            for job in itertools.islice(waiting, max(0, 2 * sum(willing.values()) + 2 - len(running))):
                future, size = self._submit(job, list(willing))
                running[future] = job, size
                ending.add(future)
                if sum(size for _, size in running.values()) > _BYTES_AHEAD:
                    break
            if not running:
                return
            for future in ending.next_batch():
                job, _ = running.pop(future)
                outcome = self._outcome(job, future)
                if isinstance(outcome, Refusal):
                    self._refused(outcome)
                    waiting = itertools.chain([job], waiting)
                else:
                    yield job, outcome

    def _submit(self, job: Job, willing: list[str]) -> tuple[Any, int]:
        submission = job.source.load(job.name)
        # Sent as bytes, so that Dask does not look inside for tasks of its own.
        parcel = pickle.dumps(replace(job, source=Loaded(submission)))
        with _asking_the_scheduler():
            future = self._client.submit(
                cluster_worker.grade,
                self._site,
                parcel,
                key=f"mutagrade-{os.urandom(12).hex()}",
                workers=willing if self._refusals else None,
                allow_other_workers=bool(self._refusals),
                retries=1,
            )
        return future, len(parcel)

    def _outcome(self, job: Job, future: Any) -> Report | Refusal:
        try:
            outcome: Report | Refusal = future.result()
        except CancelledError:
            raise MachineError(_LOST) from None
        except Exception as error:  # Such as a job that has been on three workers as they died.
            self._willing()  # A lost scheduler ends the run, and is not this job's fault.
            return failed(self._assignment, job, f"the cluster reported {error!r}")
        finally:
            future.release()
        return outcome

    def _refused(self, refusal: Refusal) -> None:
        if refusal.address not in self._refusals:
            self._notice(f"The worker at {refusal.address} refuses: {refusal.reason}")
        self._refusals[refusal.address] = refusal.reason

    def _willing(self) -> dict[str, int]:
        """The threads of each worker that has not refused. With no worker at all, jobs wait for one."""
        with _asking_the_scheduler():
            threads: dict[str, int] = self._client.nthreads()
        willing = {address: count for address, count in threads.items() if address not in self._refusals}
        if threads and not willing:
            raise MachineError(f"every worker refuses: {self._refusals[min(threads)]}")
        return willing


@contextmanager
def connect(
    address: str, assignment: Assignment, notice: Callable[[str], None], *, unconfined: bool
) -> Iterator[ClusterRunner]:
    """Send the course to every worker, present and to come, and take it back at the end."""
    if address.startswith("tls://") and not dask.config.get("distributed.comm.tls.ca-file", None):
        raise UsageError(f"{address} needs Dask's TLS settings, and distributed.comm.tls.ca-file is not set.")
    # Dask's client logs tracebacks as it reconnects and closes. What matters reaches us as an exception.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        client: Any = distributed.Client(address, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise MachineError(f"cannot reach the scheduler at {address}: {error.__cause__ or error}") from None
    name = f"mutagrade-{os.urandom(8).hex()}"
    site = Site(name, harness_version(), assignment.name, course_files(assignment), unconfined)
    with client:
        try:
            with _asking_the_scheduler():
                if not client.nthreads():
                    notice(f"Waiting for a worker to join {address}.")
                    client.wait_for_workers(1)
            try:
                client.register_plugin(site, name=name)
            except Exception as error:
                with _asking_the_scheduler():
                    client.nthreads()  # The course is blamed only if the scheduler is still there.
                needs = f"The scheduler and every worker need mutagrade {harness_version()}."
                raise MachineError(f"the cluster cannot take the course: {error!r}. {needs}") from None
            yield ClusterRunner(client, assignment, name, notice)
        finally:
            with suppress(Exception):
                client.unregister_worker_plugin(name)
