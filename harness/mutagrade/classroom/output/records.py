"""Write one student's report and pages, and keep the little that the class's files need of them."""

import itertools
import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from mutagrade.classroom.files import replacing, save, signature
from mutagrade.classroom.names import feedback_form
from mutagrade.classroom.output.checkouts import check_out, is_gone
from mutagrade.classroom.output.folder import RUN_FORMAT, RunFolder
from mutagrade.classroom.output.work import anchored, graded_text, keep_work
from mutagrade.classroom.policy.case import Case
from mutagrade.classroom.policy.settle import settle, waives
from mutagrade.course.model import Assignment
from mutagrade.errors import MachineError
from mutagrade.grading.inputs import harness_version
from mutagrade.reports import causes, json_format
from mutagrade.reports.settled import as_settled
from mutagrade.reports.standing import ClassRow, Standing, class_row
from mutagrade.results import PartReport, Report, Verdict
from mutagrade.storage import digest
from mutagrade.text import counted, duration, shorten

_ORDINARY = (Verdict.PASSED, Verdict.PARTIAL, Verdict.FAILED, Verdict.PENDING, Verdict.ERROR)


@dataclass(frozen=True, kw_only=True)
class Record:
    """One student's marks and notes. It is reused until their case or their files change."""

    student: str
    name: str
    team: str
    # The name of their files here, and of their page in the zip.
    stem: str
    upload: str
    # A digest of the case, and the signature of the files.
    fingerprint: str
    written: str
    status: str
    # The parts that stopped short, such as `board: timeout`.
    causes: str
    marks: dict[str, float | None]
    score: float | None
    days_late: float
    late_penalty: float
    band: str
    commits: str
    notes: list[str]
    feedback: str
    # What the marker of each pending part needs to know.
    to_mark: dict[str, str]
    # The waivers that name one of their checks or bugs.
    waivers: list[str]
    # The dashboard's row stays as JSON, which is small and is only parsed when that page has to change.
    row: str
    # The rest is absent from the records of release 1.0.0.
    tutor: str = ""
    aliases: list[str] = field(default_factory=list)
    # The parts to which grading gave no score, and the key of each part's work.
    unscored: list[str] = field(default_factory=list)
    work: dict[str, str] = field(default_factory=dict)
    # The automatic parts that ask for a person's look, whether or not they have had it.
    to_review: list[str] = field(default_factory=list)
    # As `Case.to_text` gives it.
    case: str = ""
    # Whether `upload` goes to a whole group. If so, or if it is no page, it is made from `standing`, as JSON.
    shared: bool = False
    standing: str = ""

    def class_row(self) -> ClassRow:
        return ClassRow.from_data(json.loads(self.row))


@dataclass(frozen=True)
class DraftRecord:
    """What is known of a student's record before grading: their case, file names and fingerprint."""

    case: Case
    stem: str
    upload: str
    shared: bool
    fingerprint: str

    @classmethod
    def of(cls, assignment: Assignment, case: Case, stem: str, upload: str, shared: bool) -> "DraftRecord":
        common = (harness_version(), assignment.digest, assignment.policy, assignment.release)
        fingerprint = digest(repr((common, assignment.rubrics, case, shared)), stem, upload)
        return cls(case, stem, upload, shared, fingerprint)

    def matches(self, record: Record | None, out: Path) -> bool:
        """Whether an earlier record is still right, and its files are still as they were written."""
        if record is None or record.fingerprint != self.fingerprint:
            return False
        if self.case.plan.jobs and is_gone(out, self.stem):
            return False
        return record.written == signature(*files_of(out, self.stem))

    def reports(self, folder: RunFolder) -> dict[str, Report]:
        reports = {}
        for key in self.case.keys:
            if (report := folder.fetch(key)) is None:
                raise MachineError(
                    f"{folder.state}: a result vanished during the run. Run the command again."
                )
            reports[key] = report
        return reports


def files_of(out: Path, stem: str) -> tuple[Path, Path, Path]:
    """The paths of a student's JSON report, their own page and the staff's page about them."""
    return out / "reports" / f"{stem}.json", out / "pages" / f"{stem}.html", out / "staff" / f"{stem}.html"


def write_student(assignment: Assignment, draft: DraftRecord, folder: RunFolder) -> Record:
    """Apply policy to a student's stored results, write their report and pages, and return their record."""
    from mutagrade.reports import page

    case, out, reports = draft.case, folder.path, draft.reports(folder)
    for job in case.plan.jobs:
        keep_work(out, assignment, job, reports[job.key])
    report, standing = settle(assignment, case, reports)
    check_out(out, draft.stem, report, standing, case.plan.jobs)
    code = graded_text(out, report, standing.work)
    standing = replace(standing, line_comments=anchored(standing.line_comments, code))
    data, for_student, for_staff = files_of(out, draft.stem)
    save(data, json_format.render(report))
    save(for_student, page.render(report, standing=standing, disclosure=assignment.release, code=code))
    shown = _worth_reading(code, report, standing)
    save(for_staff, page.render(report, standing=standing, staff=True, code=shown, back="../index.html"))
    settled = as_settled(report, standing)
    score = standing.total if standing.redeemed is None else standing.redeemed
    open_parts = [part for part in report.parts if standing.marks[part.id] is None and part.score is None]
    row = class_row(settled, standing, page=for_staff.relative_to(out).as_posix())
    named = [(part.id, result.id, result.name) for part in report.parts for result in part.results]
    remade = draft.shared or feedback_form(draft.upload) not in (None, "page")
    return Record(
        student=case.student,
        name=case.name,
        team=case.team,
        stem=draft.stem,
        upload=draft.upload,
        # After an error no fingerprint may match, so that the next run tries again.
        fingerprint="" if any(raw.has_error for raw in reports.values()) else draft.fingerprint,
        written=signature(data, for_student, for_staff),
        status=_status(case, score, open_parts),
        causes=_causes(row),
        marks=standing.marks,
        score=score,
        days_late=standing.days_late,
        late_penalty=standing.late_penalty,
        band=standing.band,
        commits=" ".join(dict.fromkeys(standing.commits.values())),
        notes=[*_notes(open_parts, standing)],
        feedback="\n".join(feedback_lines(report, standing)),
        to_mark={
            part.id: _briefing(case, report, part, standing)
            for part in report.parts
            if part.verdict is Verdict.PENDING
        },
        waivers=[d.waive for d in case.decisions if d.waive and any(waives(d, *result) for result in named)],
        row=json.dumps(row, default=vars),
        tutor=case.tutor,
        aliases=list(case.aliases),
        unscored=[part.id for part in report.parts if part.score is None],
        work=standing.work,
        to_review=[part.id for part in report.parts if part.review and part.kind != "manual"],
        case=case.to_text(),
        shared=draft.shared,
        standing=json.dumps(standing, default=vars) if remade else "",
    )


def _worth_reading(code: dict[str, str], report: Report, standing: Standing) -> dict[str, str]:
    """The files that were graded or commented on. Where there are none, staff need to see what came."""
    wanted = [path for part in report.parts for path in part.files]
    wanted += [comment.file for comment in standing.line_comments]
    return {path: code[path] for path in wanted if path in code} or code


def _causes(row: ClassRow) -> str:
    stopped = (part for part in row.parts if not part.by_staff and part.verdict not in _ORDINARY)
    return ", ".join(
        f"{causes.named([part.id for part in parts])}: {verdict}"
        for verdict, parts in causes.grouped(stopped, lambda part: part.verdict).items()
    )


def _status(case: Case, score: float | None, open_parts: list[PartReport]) -> str:
    if score is None and any(part.verdict is Verdict.ERROR for part in open_parts):
        return "error"
    return "no submission" if case.plan.absent else "pending" if score is None else "graded"


def _notes(open_parts: list[PartReport], standing: Standing) -> Iterator[str]:
    if standing.total is None:
        noted = (part for part in open_parts if part.kind != "manual" or part.verdict is Verdict.ERROR)
        for parts in causes.grouped(noted, lambda part: part.message).values():
            yield f"{causes.named([part.id for part in parts])}: {shorten(parts[0].message, 400)}"
    yield from standing.flags
    if standing.ignored_commits:
        yield f"Later commits were ignored: {', '.join(standing.ignored_commits)}."


def _briefing(case: Case, report: Report, part: PartReport, standing: Standing) -> str:
    commits = "" if case.plan.commits is None else f"{counted(case.plan.commits, 'commit')}."
    if standing.ignored_commits and part.id in standing.commits:
        commits += f" Mark commit {standing.commits[part.id][:12]}, which is not the newest."
    facts = [commits, part.message, *(note for note in part.review if note not in part.message)]
    if part.kind == "manual":
        # Whoever marks the code by hand should know, say, that a supplied file was edited.
        others = (other for other in report.parts if other.kind == "implementation")
        facts = [
            commits,
            *part.review,
            *(note.partition("\n")[0] for other in others for note in other.review),
        ]
    return shorten(" ".join(dict.fromkeys(filter(None, facts))), 1000)


def feedback_lines(report: Report, standing: Standing) -> Iterator[str]:
    for part in report.parts:
        if (mark := standing.marks[part.id]) is not None:
            yield f"{part.id}: {mark}/{part.max_score}{' extra credit' if part.extra_credit else ''}"
    if standing.late_penalty:
        yield f"Late by {duration(standing.days_late)}: {standing.late_penalty} taken off"
    if standing.redeemed is not None and standing.redeemed != standing.total:
        yield f"Raised to {standing.redeemed} by the exam"
    if standing.band:
        yield f"Grade: {standing.band}"
    yield from (f"{change.target}: {change.reason}" for change in standing.adjustments if change.reason)
    for part_id, lines in standing.rubrics.items():
        yield from (f"{part_id}: {line.title} ({line.points:+g})" for line in lines if line.given)
    for note in standing.line_comments:
        yield f"{note.file}, line {note.line}: {note.text}" if note.line else f"{note.file}: {note.text}"
    if standing.comment:
        yield standing.comment


def read_records(folder: RunFolder) -> dict[str, Record]:
    """The records of the last finished run. They are a cache, so any that cannot be read are left out."""
    records = {}
    with suppress(OSError, ValueError, TypeError), (folder.state / "class.jsonl").open("rb") as lines:
        if json.loads(lines.readline()) == {"format": RUN_FORMAT}:
            for line in lines:
                record = Record(**json.loads(line))
                records[record.student] = record
    return records


def write_records(folder: RunFolder, records: Iterable[Record]) -> None:
    with replacing(folder.state / "class.jsonl") as stream:
        for data in itertools.chain([{"format": RUN_FORMAT}], map(vars, records)):
            stream.write(json.dumps(data).encode() + b"\n")
