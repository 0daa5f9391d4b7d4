"""The zip of feedback to upload. Each file opens under the name that the learning system will give it."""

import io
import json
import tarfile
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from mutagrade.classroom.files import replacing
from mutagrade.classroom.names import archive_path, feedback_form
from mutagrade.classroom.output.results import ClassResults, StudentResult, student_files
from mutagrade.classroom.output.work import graded_text
from mutagrade.course.model import Disclosure
from mutagrade.course.parts import Part
from mutagrade.languages.registry import LANGUAGES
from mutagrade.reports import json_format, terminal, wording
from mutagrade.reports.disclosure import disclose
from mutagrade.reports.settled import as_settled
from mutagrade.reports.standing import Standing
from mutagrade.results import Report, tidy
from mutagrade.text import printable

T = TypeVar("T")
_PAGE = "feedback.html"
_FOR_THE_TEAM = (
    "This goes to the whole team, so it has only what you share. Your own mark, after any late penalty or "
    "other change, is in the gradebook."
)


def feedback_lines(parts: Iterable[Part], standing: Standing) -> Iterator[str]:
    """A student's marks and the staff's words, as plain text."""
    for part in parts:
        if (mark := standing.marks.get(part.id)) is not None:
            extra = " extra credit" if part.extra_credit else ""
            yield f"{part.id}: {wording.mark(mark, part.points)}{extra}"
    yield from wording.policy_sentences(standing)
    yield from (f"{change.target}: {change.reason}" for change in standing.adjustments if change.reason)
    for part_id, lines in standing.rubrics.items():
        yield from (f"{part_id}: {line.title} ({line.points:+g})" for line in lines if line.given)
    for note in standing.line_comments:
        yield f"{note.file}, line {note.line}: {note.text}" if note.line else f"{note.file}: {note.text}"
    if standing.comment:
        yield standing.comment


def write_archive(results: ClassResults, path: Path) -> None:
    out, teams = path.parent, dict[str, list[StudentResult]]()
    for one in results.students:
        teams.setdefault(one.team, []).append(one)
    with (
        replacing(path) as stream,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        taken = set()
        for one in results.students:
            inputs = one.inputs
            name = archive_path(inputs.feedback_name)
            repeated = name.casefold() in taken
            if not inputs.feedback_name or (repeated and inputs.feedback_is_shared):
                continue
            with suppress(FileNotFoundError):
                if repeated or (not inputs.feedback_is_shared and feedback_form(name) in (None, "page")):
                    content = (out / student_files(inputs.stem)[1]).read_bytes()
                else:
                    content = _content(one, teams[one.team] if one.team else [one], results, out)
                archive.writestr(f"{name}.{inputs.stem}.html" if repeated else name, content)
                taken.add(name.casefold())


def _content(one: StudentResult, members: Sequence[StudentResult], results: ClassResults, out: Path) -> bytes:
    from mutagrade.reports import page

    report = json_format.from_data(json.loads((out / student_files(one.inputs.stem)[0]).read_bytes()))
    standing, name, release = one.standing, one.inputs.feedback_name, results.outline.release
    form = feedback_form(name)
    if one.inputs.feedback_is_shared:
        standing = _shared(report, one.team or "Your team", [member.standing for member in members])
    if form in ("text", "notebook"):
        text = _text(report, results.parts, standing, release)
        return _notebook(text) if form == "notebook" else _commented(text, name)
    code = graded_text(out, report, standing.work)
    html = page.render(report, standing=standing, disclosure=release, code=code).encode(errors="replace")
    return html if form == "page" else _zip(html) if form == "zip" else _tar(html, name)


def _shared(report: Report, team: str, members: Sequence[Standing]) -> Standing:
    """What staff gave to every member alike, and never a penalty, an extension, a total or an exam mark.

    Where only one member is known, nothing tells what was meant for all, so only automatic marks are left.
    """

    def common(items: Callable[[Standing], Iterable[T]]) -> list[T]:
        others = [list(items(member)) for member in members[1:]]
        return [item for item in items(members[0]) if others and all(item in each for each in others)]

    marks = {part.id: part.score for part in report.parts} | dict(common(lambda one: one.marks.items()))
    changes = common(lambda one: one.adjustments)
    standing = Standing(
        student=team,
        marks=marks,
        adjustments=tuple(c for c in changes if c.kind != "extension" and c.target != "total"),
        comment="\n".join([_FOR_THE_TEAM, *common(lambda one: one.comment.splitlines())]),
        rubrics=dict(common(lambda one: one.rubrics.items())),
        line_comments=tuple(common(lambda one: one.line_comments)),
        waived=tuple(common(lambda one: one.waived)),
        work=members[0].work,
    )
    known = [mark for mark in marks.values() if mark is not None]
    return replace(standing, total=tidy(sum(known)) if len(known) == len(marks) else None)


def _text(report: Report, parts: Sequence[Part], standing: Standing, release: Disclosure) -> str:
    shown = disclose(as_settled(report, standing), release)
    head = [f"Feedback on {report.assignment}, for {standing.name or standing.student}", ""]
    lines = printable("\n".join([*head, *feedback_lines(parts, standing)]))
    return f"{lines}\n\n{terminal.render(shown, total=standing.total)}"


def _commented(text: str, name: str) -> bytes:
    """In a source file every line is a comment, so that an editor shows no errors and nothing can run."""
    fitting = (each for each in LANGUAGES.values() if name.lower().endswith(each.syntax.suffix))
    sign = next((language.speller.comment for language in fitting), "")
    lines = (f"{sign} {line}".rstrip() if sign else line for line in text.splitlines())
    return "".join(f"{line}\n" for line in lines).encode(errors="replace")


def _notebook(text: str) -> bytes:
    cell = {"cell_type": "raw", "metadata": {}, "source": text}
    return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}).encode()


def _zip(html: bytes) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(_PAGE, html)
    return stream.getvalue()


def _tar(html: bytes, name: str) -> bytes:
    stream, member = io.BytesIO(), tarfile.TarInfo(_PAGE)
    member.size = len(html)
    with tarfile.open(fileobj=stream, mode="w" if name.lower().endswith(".tar") else "w:gz") as archive:
        archive.addfile(member, io.BytesIO(html))
    return stream.getvalue()
