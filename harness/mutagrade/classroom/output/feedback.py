"""The zip of feedback to upload. Each file opens under the name that the learning system will give it."""

import io
import json
import tarfile
import zipfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from mutagrade.classroom.files import replacing
from mutagrade.classroom.names import archive_path, feedback_form
from mutagrade.classroom.output.records import Record, feedback_lines, files_of
from mutagrade.classroom.output.work import graded_text
from mutagrade.course.model import Disclosure
from mutagrade.languages.registry import LANGUAGES
from mutagrade.reports import json_format, terminal
from mutagrade.reports.disclosure import disclose
from mutagrade.reports.marking import LineComment, RubricLine
from mutagrade.reports.settled import as_settled
from mutagrade.reports.standing import Adjustment, Standing
from mutagrade.results import Report, tidy
from mutagrade.text import printable

T = TypeVar("T")
_PAGE = "feedback.html"
_FOR_THE_TEAM = (
    "This goes to the whole team, so it has only what you share. Your own mark, after any late penalty or "
    "other change, is in the gradebook."
)


def write_archive(records: Sequence[Record], release: Disclosure, path: Path) -> None:
    out, teams = path.parent, dict[str, list[Record]]()
    for record in records:
        teams.setdefault(record.team, []).append(record)
    with (
        replacing(path) as stream,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        taken = set()
        for record in records:
            data, page, _ = files_of(out, record.stem)
            name = archive_path(record.upload)
            repeated = name.casefold() in taken
            if not (record.upload and page.exists() and data.exists()) or (repeated and record.shared):
                continue
            taken.add(name.casefold())
            if repeated or not record.standing:
                archive.write(page, f"{name}.{record.stem}.html" if repeated else name)
            else:
                members = teams[record.team] if record.team else [record]
                archive.writestr(name, _content(record, members, release, out))


def _content(record: Record, members: Sequence[Record], release: Disclosure, out: Path) -> bytes:
    from mutagrade.reports import page

    report = json_format.from_data(json.loads(files_of(out, record.stem)[0].read_bytes()))
    standing, form = _standing(record), feedback_form(record.upload)
    if record.shared:
        standing = _shared(report, record.team or "Your team", [*map(_standing, members)])
    if form in ("text", "notebook"):
        text = _text(report, standing, release)
        return _notebook(text) if form == "notebook" else _commented(text, record.upload)
    code = graded_text(out, report, standing.work)
    html = page.render(report, standing=standing, disclosure=release, code=code).encode(errors="replace")
    return html if form == "page" else _zip(html) if form == "zip" else _tar(html, record.upload)


def _standing(record: Record) -> Standing:
    data = json.loads(record.standing or json.dumps(vars(Standing(student=record.student))))
    data |= {
        "adjustments": tuple(Adjustment(**change) for change in data["adjustments"]),
        "rubrics": {part: tuple(RubricLine(**x) for x in lines) for part, lines in data["rubrics"].items()},
        "line_comments": tuple(LineComment(**comment) for comment in data["line_comments"]),
        "waived": tuple(map(tuple, data["waived"])),
    }
    return Standing(**data)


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


def _text(report: Report, standing: Standing, release: Disclosure) -> str:
    shown = disclose(as_settled(report, standing), release)
    head = [f"Feedback on {report.assignment}, for {standing.name or standing.student}", ""]
    lines = printable("\n".join([*head, *feedback_lines(report, standing)]))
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
