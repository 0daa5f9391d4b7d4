"""The run folder's copy of the work that was graded, so that people can read it without the submissions."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from mutagrade.classroom import converter
from mutagrade.classroom.files import save, writing
from mutagrade.classroom.handins import git
from mutagrade.classroom.handins.sources import Commit
from mutagrade.classroom.runners.jobs import Job
from mutagrade.course.model import Assignment
from mutagrade.intake.limits import MB
from mutagrade.intake.model import Submission
from mutagrade.intake.pool import sources_of
from mutagrade.kinds.registry import reading_order
from mutagrade.reports.marking import LineComment
from mutagrade.results import Report, Verdict
from mutagrade.storage import digest, write_atomically
from mutagrade.text import decode

WORK_FORMAT = 1
_TEXT_MB, _DOCUMENTS_MB = 4, 25
# A longer text is data, unless a part marked it.
_MOST_UNMARKED = 256_000
_MOST_FILES = 500
_DOCUMENTS = (".pdf", ".png", ".jpg", ".jpeg", ".gif", ".doc", ".docx", ".odt", ".rtf", ".pptx", ".xlsx")


@dataclass(frozen=True, kw_only=True)
class Work:
    """One hand-in, or one commit of a repository. Paths are the student's own, as in a report's `files`."""

    # Code is as grading read it, so a notebook is its code.
    files: Mapping[str, str] = field(default_factory=dict)
    # The digest of each file that is no text, under which `document_path` has it.
    documents: Mapping[str, str] = field(default_factory=dict)
    left_out: Sequence[str] = ()
    # Why nothing could be read.
    problem: str = ""
    commit: str = ""
    history: Sequence[git.LogEntry] = ()


def document_path(out: Path, key: str) -> Path:
    return out / ".run" / "documents" / key


def _path(out: Path, key: str) -> Path:
    return out / ".run" / "code" / f"{key}.json"


def read_work(out: Path, key: str) -> Work | None:
    """The work stored under a submission's digest, or None if it is absent or damaged."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        data = json.loads(_path(out, key).read_bytes())
        if data["format"] == WORK_FORMAT:
            return converter.from_data(data, Work)
    return None


def is_same_work(out: Path, first: str, second: str) -> bool:
    """Whether two keys, or lists of keys, are of the same files, as after an empty commit."""

    def contents(keys: str) -> set[str] | None:
        works = [read_work(out, key) for key in keys.split()]
        whole = [repr((w.files, w.documents)) for w in works if w and not (w.problem or w.left_out)]
        return set(whole) if len(whole) == len(works) else None

    return (ours := contents(first)) is not None and ours == contents(second)


def keep_work(out: Path, assignment: Assignment, job: Job, report: Report) -> None:
    """Store what a job graded, unless an earlier run did."""
    key = job.inputs["submission"]
    if (known := read_work(out, key)) and not known.problem:
        return
    try:
        work = _gather(out, assignment, job, report)
    except git.GitError as error:
        work = Work(problem=str(error))
    save(_path(out, key), json.dumps({"format": WORK_FORMAT} | converter.to_data(work)))


def _gather(out: Path, assignment: Assignment, job: Job, report: Report) -> Work:
    # What a worker could not read might do the same to this process, which the whole class depends on.
    if all(part.verdict is Verdict.ERROR for part in report.parts):
        return Work(problem=report.parts[0].message)
    submission = job.source.load(job.name)
    work = _copy(out, assignment, submission, {path for part in report.parts for path in part.files})
    if isinstance(job.source, Commit):
        return replace(work, commit=job.source.sha, history=git.log(job.source.repository, job.source.sha))
    return work


def _copy(out: Path, assignment: Assignment, submission: Submission, marked: set[str]) -> Work:
    """The marked files, then other code, then the rest from the smallest up, until the room is used."""
    sources = (source for language in assignment.languages for source in sources_of(submission, language))
    code = {source.path: source.text for source in sources if not (source.oversize or source.damage)}
    handed_in = submission.files
    order = sorted(handed_in, key=lambda path: (path not in marked, path not in code, len(handed_in[path])))
    files, documents = {}, {}
    text_room, document_room = _TEXT_MB * MB, _DOCUMENTS_MB * MB
    for path in order[:_MOST_FILES]:
        data = handed_in[path]
        is_document = path.lower().endswith(_DOCUMENTS)
        if path in code or (not is_document and _is_text(data)):
            size = len(code.get(path, data))
            if size <= (text_room if path in marked else min(text_room, _MOST_UNMARKED)):
                files[path] = code[path] if path in code else decode(data)
                text_room -= size
        elif (is_document or path in marked) and len(data) <= document_room:
            documents[path] = digest(data)
            document_room -= len(data)
            if not (copy := document_path(out, documents[path])).exists():
                with writing(copy):
                    write_atomically(copy, data)
    return Work(
        files=dict(sorted(files.items())),
        documents=dict(sorted(documents.items())),
        left_out=sorted(handed_in.keys() - files.keys() - documents.keys()),
        problem=submission.problem[1] if submission.problem else "",
    )


def _is_text(data: bytes) -> bool:
    return data.startswith((b"\xff\xfe", b"\xfe\xff")) or 0 not in data[:4096]


def work_keys(report: Report, work: Mapping[str, str]) -> list[str]:
    """The keys of a student's work. The first is the one that a person marks, or else that of the code."""
    parts = sorted(report.parts, key=lambda p: (reading_order(p.kind), -p.max_score))
    return list(dict.fromkeys(work[part.id] for part in parts if work.get(part.id)))


def graded_text(out: Path, report: Report, work: Mapping[str, str]) -> dict[str, str]:
    """A student's text files. Where parts were graded at different commits, the first of `work_keys` wins."""
    found = filter(None, (read_work(out, key) for key in reversed(work_keys(report, work))))
    return {path: text for each in found for path, text in each.files.items()}


def anchored(comments: Iterable[LineComment], files: Mapping[str, str]) -> tuple[LineComment, ...]:
    """The comments at the nearest line that reads as theirs did, since work may be handed in again."""
    placed = []
    for comment in comments:
        lines = files.get(comment.file, "").split("\n")
        same = [
            n for n, line in enumerate(lines, 1) if comment.file in files and quoted(line) == comment.quote
        ]
        nearest = min(((abs(number - comment.line), number) for number in same), default=(0, 0))
        placed.append(replace(comment, line=nearest[1]))
    return tuple(placed)


def quoted(line: str) -> str:
    """As much of a line as a comment keeps."""
    return line.strip()[:200]
