"""A report as GitHub-flavoured Markdown, in which a student's text is never markup."""

import re
from collections.abc import Iterator

from mutagrade.reports import inert, wording
from mutagrade.results import PartReport, Report, Result, Verdict
from mutagrade.text import printable

# Inline markup, bare links, emoji codes, and the signs that open a list or a rule at the start of a line.
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~#$@]|:(?=\S)|(?<=www)\.|^[-+=]|(?<=\d)[.)](?= )")


def render(report: Report) -> str:
    blocks = [f"## {_text(report.assignment)}: {wording.total(report)}", _table(report)]
    blocks.append(_text(wording.finality(report)))
    if report.repairs:
        blocks += ["What we changed to run your work:", "\n".join(f"- {_text(r)}" for r in report.repairs)]
    for part in report.parts:
        blocks += _part(part)
    return inert.plain("\n\n".join(filter(None, blocks)) + "\n")


def _table(report: Report) -> str:
    rows = ["| Part | Mark | Result |", "|---|--:|---|"]
    for part in report.parts:
        said = wording.VERDICTS[part.verdict] + ("" if part.final or part.score is None else ", not final")
        rows.append(f"| {_text(part.id)} | {wording.mark(part.score, part.max_score)} | {said} |")
    return "\n".join(rows)


def _part(part: PartReport) -> Iterator[str]:
    yield f"### {_text(part.id)}: {wording.mark(part.score, part.max_score)}"
    yield _message(wording.summary(part))
    yield _fenced("\n".join(map(wording.located, wording.unquoted(part))))
    quiet = []
    for result in part.results:
        if result.verdict is Verdict.PASSED and not result.message:
            quiet.append(result)
        else:
            yield from _result(result, part.language or "")
    if quiet:
        yield f"<details><summary>{wording.successes(quiet)}</summary>"
        yield "\n".join(f"- {_text(' '.join([wording.headline(r), *wording.reasons(r)]))}" for r in quiet)
        yield "</details>"
    yield from (_message(f"Warning: {warning}") for warning in part.warnings)
    yield from (_message(f"For staff: {line}") for line in part.review)
    if part.output.strip():
        yield from ("Your code printed:", _fenced(part.output))


def _result(result: Result, language: str) -> Iterator[str]:
    sign = wording.SIGNS.get(result.verdict, wording.CROSS)
    yield f"**{_text(f'{sign} {wording.headline(result)}')}**"
    yield _message(result.message)
    if result.counterexample:
        yield _fenced("\n".join(result.counterexample.code), language if language.isalnum() else "")
        if diff := result.counterexample.diff:
            yield from (_text(wording.diff_key(diff)), _fenced("\n".join(diff), "diff"))
    yield from map(_text, wording.reasons(result))


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(printable(text).split()))


def _message(text: str) -> str:
    """A message as Markdown. One of several lines may be code or a table, so it keeps its layout."""
    return _fenced(text) if "\n" in text.strip() else _text(text)


def _fenced(text: str, language: str = "") -> str:
    if not text.strip():
        return ""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}{language or 'text'}\n{printable(text).rstrip()}\n{fence}"
