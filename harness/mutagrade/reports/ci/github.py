"""What GitHub Actions shows beside the log: annotations at faults, and the step summary."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from mutagrade.reports import inert
from mutagrade.results import PartReport, Report, Verdict
from mutagrade.text import printable, shorten

# GitHub drops a step's whole summary when it is any longer.
SUMMARY_BYTES = 1024 * 1024
# GitHub shows no more warnings than this for a step.
_MOST_FINDINGS = 10
_UNFOLD = "\n\n</details>"
_CUT = "\n\nThe rest of this report is too long for a summary. It is in the job's log.\n"


def annotations(report: Report, *, root: str = "") -> str:
    """A command for each diagnostic and finding, and each failure in a part that has no mark.

    `root` is the submission's folder inside the repository.
    """
    lines = []
    for diagnostic in dict.fromkeys(d for part in report.parts for d in part.diagnostics):
        properties = ["title=Build error"]
        if diagnostic.file:
            properties.append(f"file={_property(posixpath.normpath(posixpath.join(root, diagnostic.file)))}")
        if diagnostic.file and diagnostic.line > 0:
            properties.append(f"line={diagnostic.line}")
        lines.append(f"::error {','.join(properties)}::{_data(shorten(diagnostic.message, 4000))}\n")
    for part in report.parts:
        for finding in part.findings[:_MOST_FINDINGS]:
            file = _property(posixpath.normpath(posixpath.join(root, finding.file)))
            place = f"title={_property(part.id)},file={file},line={finding.line}"
            lines.append(f"::warning {place}::{_data(finding.message)}\n")
        if part.fails_unmarked and not part.diagnostics:
            lines += _unmarked_failures(part, root)
    return "".join(lines)


def _unmarked_failures(part: PartReport, root: str) -> Iterator[str]:
    """No lost mark tells why these fail the job."""
    place = posixpath.normpath(posixpath.join(root, part.files[0])) if len(part.files) == 1 else ""
    for result in part.results:
        if result.verdict not in (Verdict.PASSED, Verdict.SKIPPED):
            properties = [f"title={_property(shorten(f'{part.id}: {result.name}', 200))}"]
            properties += [f"file={_property(place)}"] if place else []
            yield f"::error {','.join(properties)}::{_data(shorten(result.message or result.name, 4000))}\n"


def write_summary(path: Path, markdown: str) -> None:
    """Append to the step's summary, within the room that earlier commands of the step have left."""
    with path.open("ab") as summary:
        gap = b"\n" if summary.tell() else b""
        if text := _fit(markdown, SUMMARY_BYTES - summary.tell() - len(gap)):
            summary.write(gap + text.encode())


def _fit(markdown: str, room: int) -> str:
    if len(markdown.encode()) <= room:
        return markdown
    room -= len(_CUT) + len(_UNFOLD)
    if room < 0:
        return ""
    # Cut between blocks, so that the notice is not inside a code fence or a folded list.
    lines = markdown.encode()[:room].decode(errors="ignore").split("\n")[:-1]
    fence, folded, kept = "", False, 0
    for index, line in enumerate(lines):
        if fence:
            fence = "" if line == fence else fence
        elif opening := re.match("`{3,}", line):
            fence = opening.group()
        elif line.startswith(("<details>", "</details>")):
            folded = line != "</details>"
        kept = kept if fence else index + 1
    return "\n".join(lines[:kept]) + (_UNFOLD if folded else "") + _CUT


def _data(text: str) -> str:
    return inert.plain(printable(text)).replace("%", "%25").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
