"""Write a graded class's feedback, and push it to each repository."""

import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from mutagrade.classroom.files import save
from mutagrade.classroom.handins import git
from mutagrade.classroom.opening import open_folder
from mutagrade.classroom.output.exports import PUBLISHED
from mutagrade.classroom.output.folder import settings_path
from mutagrade.classroom.policy.deadlines import Deadlines
from mutagrade.classroom.policy.lateness import Deadline
from mutagrade.classroom.publishing.audience import Audience, audiences
from mutagrade.classroom.publishing.branch import FEEDBACK_SUBJECT, BranchFile, origin, without_password
from mutagrade.classroom.publishing.choice import Choice, choose, failed_parts, page_for
from mutagrade.classroom.publishing.ledger import Account, Ledger
from mutagrade.classroom.publishing.page import Page
from mutagrade.classroom.publishing.ration import Ration
from mutagrade.classroom.sheets.times import show_time
from mutagrade.classroom.stored_run import StoredRun
from mutagrade.errors import UsageError
from mutagrade.reports.ci import feedback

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
    out: Path,
    *,
    push: bool,
    release: bool,
    ledger: str | None,
    now: float,
    notice: Callable[[str], None],
    before_deadline: bool = False,
) -> Publication:
    """Without `push` the repositories and the ledger are only read."""
    if not settings_path(out).exists():
        raise UsageError(f"{out}: holds no graded class. Run `mutagrade grade` with this as its --out.")
    with open_folder(out, notice) as folder:
        run = StoredRun(folder)
        run.require_rules()
        run.history.refresh()
        for message in run.history.notices:
            notice(message)
        deadlines = run.deadlines(notice, extended=release)
        if release and (warning := _too_early(deadlines, now)):
            if push and not before_deadline:
                raise UsageError(f"{warning} Nothing was sent. To release now, add --before-deadline.")
            notice(warning)
        deliveries = [Delivery(each) for each in audiences(run, deadlines, release=release, now=now)]
        remote = [delivery for delivery in deliveries if delivery.audience.repository]
        if push and deliveries and not remote:
            raise UsageError(f"{out}: this class did not hand in git repositories, so leave out --push.")
        _write_pages(deliveries, run)
        if remote:
            _deliver(remote, run, deadlines, ledger, now, push=push)
    return Publication(deliveries, [one.student for one in run.students.values() if one.absent])


def _too_early(deadlines: Deadlines, now: float) -> str:
    """Why it is too early for a release, if it is."""
    last = max((Deadline.under(deadlines.policy, due).cutoff for due in deadlines.usual.values()), default=0)
    if last <= now:
        return ""
    return (
        f"A deadline has not passed yet: {show_time(last, deadlines.zone)}. "
        "A release shows hidden tests and their answers, and cannot be taken back."
    )


def _write_pages(deliveries: Sequence[Delivery], run: StoredRun) -> None:
    pages = {}
    for delivery in deliveries:
        audience = delivery.audience
        if audience.report.has_error:
            delivery.choice = Choice("error", failed_parts(audience))
        else:
            pages[f"{PUBLISHED}/{audience.name}.md"] = page_for(audience).body
    run.folder.own.reserve(pages)
    for name, text in pages.items():
        save(run.folder.path / name, text)


def _deliver(
    deliveries: Sequence[Delivery],
    run: StoredRun,
    deadlines: Deadlines,
    ledger: str | None,
    now: float,
    *,
    push: bool,
) -> None:
    """Choose what each repository gets, within its ration, and with `push` send it."""
    git.require_git()
    per_day = run.assignment.policy.get("results_per_day")
    ration = Ration(int(per_day), deadlines.zone) if per_day else None
    with tempfile.TemporaryDirectory(prefix="mutagrade-publish-") as scratch:
        book = Ledger(
            run.folder.path, run.assignment.name, ledger if ration else None, Path(scratch, "ledger")
        )
        _visit(deliveries, page_name(run.assignment.name), Path(scratch))
        for delivery in deliveries:
            if delivery.file:
                account = book.accounts.get(delivery.audience.name, Account())
                delivery.choice = choose(
                    delivery.audience, Page.read(delivery.file.text), account, ration, now
                )
        if push:
            _send(deliveries, book)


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
        if not (delivery.address and audience.repository):
            return
        if owners[_plain(delivery.address)] > 1:
            delivery.fail("another submission has the same origin, so it may be no private place")
        elif not (audience.work or audience.standing.ignored_commits or audience.report.has_error):
            delivery.choice = Choice("empty")
        else:
            try:
                delivery.file = BranchFile.for_feedback(
                    delivery.address, audience.repository, name, scratch / str(number)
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
                delivery.file.push(
                    choice.page.text(), f"{FEEDBACK_SUBJECT}{audience.report.assignment}: {said}"
                )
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
