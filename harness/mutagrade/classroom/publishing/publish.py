"""Write a graded class's feedback, and push it to each repository."""

import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from mutagrade.classroom.files import locked, save
from mutagrade.classroom.handins import git
from mutagrade.classroom.output.folder import RunFolder
from mutagrade.classroom.output.snapshot import read_snapshot, snapshot_path
from mutagrade.classroom.policy.deadlines import Deadlines, read_deadlines, with_extensions
from mutagrade.classroom.publishing.audience import Audience, audiences
from mutagrade.classroom.publishing.branch import BranchFile, origin, without_password
from mutagrade.classroom.publishing.choice import Choice, choose, failed_parts, page_for
from mutagrade.classroom.publishing.ledger import Account, Ledger
from mutagrade.classroom.publishing.page import Page
from mutagrade.classroom.publishing.ration import Ration
from mutagrade.classroom.resettle import StoredRun
from mutagrade.errors import UsageError
from mutagrade.reports.ci import feedback

PAGES = "markdown"
_AT_ONCE = 8


@dataclass
class Delivery:
    """One page, where it goes, and what became of it."""

    audience: Audience
    choice: Choice = field(default_factory=lambda: Choice("written"))
    address: str = ""
    file: BranchFile | None = None

    def fail(self, error: object) -> None:
        self.choice, self.file = Choice("unreachable", without_password(str(error))), None


@dataclass(frozen=True)
class Publication:
    deliveries: Sequence[Delivery]
    # The students who handed in nothing, or whose repository was never collected.
    absent: Sequence[str]


def page_name(assignment: str) -> str:
    """A repository may serve several assignments, and the branch may be merged into the work."""
    return f"feedback-{assignment}.md"


def publish(
    out: Path, *, push: bool, release: bool, ledger: str | None, now: float, notice: Callable[[str], None]
) -> Publication:
    """Without `push` the repositories and the ledger are only read."""
    if not snapshot_path(out).exists():
        raise UsageError(f"{out}: holds no graded class. Run `mutagrade grade` with this as its --out.")
    with locked(out, notice), tempfile.TemporaryDirectory(prefix="mutagrade-publish-") as scratch:
        snapshot = read_snapshot(out)
        run = StoredRun(RunFolder(out, snapshot.assignment.name), snapshot)
        if "repositories" not in run.folder.settings or not all(seat.case for seat in snapshot.seats):
            raise UsageError(f"{out}: an earlier release graded this class. Run `mutagrade grade` again.")
        run.refresh()
        for message in run.journal.notices:
            notice(message)
        deadlines = _deadlines(run, extended=release)
        if release and any(due.timestamp() > now for due in deadlines.usual.values()):
            notice("A deadline has not passed yet, and what a release discloses cannot be taken back.")
        deliveries = [Delivery(each) for each in audiences(run, deadlines, release=release, now=now)]
        remote = [delivery for delivery in deliveries if delivery.audience.repository]
        if push and deliveries and not remote:
            raise UsageError(f"{out}: this class did not hand in git repositories, so leave out --push.")
        for delivery in deliveries:
            audience = delivery.audience
            if audience.report.has_error:
                delivery.choice = Choice("error", failed_parts(audience))
            else:
                save(out / PAGES / f"{audience.name}.md", page_for(audience).body)
        if remote:
            git.require_git()
            per_day = run.assignment.policy.get("results_per_day")
            ration = Ration(int(per_day), deadlines.zone) if per_day else None
            book = Ledger(out, run.assignment.name, ledger if ration else None, Path(scratch, "ledger"))
            _visit(remote, page_name(run.assignment.name), Path(scratch))
            for delivery in remote:
                if delivery.file:
                    account = book.accounts.get(delivery.audience.name, Account())
                    there = Page.read(delivery.file.text)
                    delivery.choice = choose(delivery.audience, there, account, ration, now)
            if push:
                _send(remote, book)
    return Publication(deliveries, [seat.student for seat in snapshot.seats if seat.absent])


def _deadlines(run: StoredRun, *, extended: bool) -> Deadlines:
    options = run.folder.settings.get("options", {})
    deadlines = read_deadlines(run.assignment, options.get("deadlines", ()))
    if extended and "extensions" in options:
        return with_extensions(deadlines, Path(options["extensions"]), run.assignment, run.people)
    return deadlines


def _visit(deliveries: Sequence[Delivery], name: str, scratch: Path) -> None:
    """Find each repository, and read the page that it has."""
    for delivery in deliveries:
        assert delivery.audience.repository is not None
        try:
            delivery.address = origin(delivery.audience.repository)
        except git.GitError as error:
            delivery.fail(error)
    owners = Counter(_plain(delivery.address) for delivery in deliveries)

    def visit(number: int, delivery: Delivery) -> None:
        audience = delivery.audience
        if not delivery.address:
            return
        if owners[_plain(delivery.address)] > 1:
            delivery.fail("another submission has the same origin, so it may be no private place")
        elif not (audience.work or audience.standing.ignored_commits or audience.report.has_error):
            delivery.choice = Choice("empty")
        else:
            try:
                delivery.file = BranchFile.fetch(
                    delivery.address, git.FEEDBACK_BRANCH, name, scratch / str(number)
                )
            except git.GitError as error:
                delivery.fail(error)

    _each(visit, deliveries)


def _plain(address: str) -> str:
    return without_password(address).rstrip("/").removesuffix(".git")


def _send(deliveries: Sequence[Delivery], ledger: Ledger) -> None:
    """The ledger is written first, so that no result is ever out and not counted. A failure is refunded."""
    before = dict(ledger.accounts)
    ledger.accounts |= {one.audience.name: one.choice.account for one in deliveries if one.choice.account}
    ledger.save()

    def send(number: int, delivery: Delivery) -> None:
        audience, choice = delivery.audience, delivery.choice
        if delivery.file and choice.page:
            said = "no new result"
            if choice.state == "result":
                said = feedback.total(audience.report, audience.standing)
            try:
                delivery.file.push(choice.page.text(), f"Feedback on {audience.report.assignment}: {said}")
            except git.GitError as error:
                delivery.fail(error)

    _each(send, deliveries)
    for name in (one.audience.name for one in deliveries if one.choice.state == "unreachable"):
        ledger.accounts.pop(name, None)
        if name in before:
            ledger.accounts[name] = before[name]
    ledger.save()


def _each(work: Callable[[int, Delivery], None], deliveries: Sequence[Delivery]) -> None:
    pool = ThreadPoolExecutor(_AT_ONCE)
    try:
        list(pool.map(work, range(len(deliveries)), deliveries))
    finally:
        pool.shutdown(cancel_futures=True)
