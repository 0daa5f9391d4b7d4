"""A report as GitHub-flavoured Markdown, in which a student's text is never markup."""

import re
from collections.abc import Container, Iterable, Iterator

from mutagrade.reports import causes, inert, notices, wording
from mutagrade.results import PartReport, Report, Result, Verdict
from mutagrade.text import printable

# Inline markup, bare links, emoji codes, and the signs that open a list or a rule at the start of a line.
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~#$@]|:(?=\S)|(?<=www)\.|^[-+=]|(?<=\d)[.)](?= )")


def render(report: Report) -> str:
    heading = f"## {escaped(report.assignment)}: {wording.total(report)}"
    return joined([heading, table(report), *details(report)])


def joined(blocks: Iterable[str]) -> str:
    return inert.plain("\n\n".join(filter(None, blocks)) + "\n")


def details(report: Report) -> Iterator[str]:
    """All that follows the table of marks."""
    yield escaped(wording.finality(report))
    if first := causes.fix_first(report):
        part, result = first[0].part, first[0].result
        what = wording.headline(result) if result else wording.summary(part).partition("\n")[0]
        yield f"**Fix this first, in {escaped(part.id)}:** {escaped(what)}"
    if repairs := notices.worth_reading(report):
        yield "What we changed to run your work:"
        yield "\n".join(f"- {escaped(repair)}" for repair in repairs)
    repeats = [(failure, cause[0]) for cause in causes.by_cause(report) for failure in cause[1:]]
    folded = {id(failure.result) for failure, _ in repeats if failure.result}
    like = {failure.part.id: simplest.part.id for failure, simplest in repeats if failure.result is None}
    for part in report.parts:
        yield from _part(part, folded, like.get(part.id))


def table(report: Report) -> str:
    rows = ["| Part | Mark | Result |", "|---|--:|---|"]
    for part in report.parts:
        said = wording.VERDICTS[part.verdict] + ("" if part.final or part.score is None else ", not final")
        said += ", extra credit" if part.extra_credit else ""
        rows.append(f"| {escaped(part.id)} | {wording.mark(part.score, part.max_score)} | {said} |")
    return "\n".join(rows)


def _part(part: PartReport, folded: Container[int], like: str | None) -> Iterator[str]:
    """`folded` has the `id()` of each result that repeats a simpler one. `like` stopped as this part did."""
    yield f"### {escaped(part.id)}: {wording.mark(part.score, part.max_score)}"
    if like:
        yield f"As in {escaped(like)}."
    else:
        yield _message(wording.summary(part))
        yield fenced("\n".join(map(wording.located, wording.unquoted(part))))
    quiet, alike = [], []
    for result in part.results:
        if result.verdict is Verdict.PASSED and not result.message:
            quiet.append(result)
        elif id(result) in folded:
            alike.append(result)
        else:
            yield from _result(result, part.language or "")
    if alike:
        yield f"<details><summary>{len(alike)} more like a failure that is shown</summary>"
        yield from (block for result in alike for block in _result(result, part.language or ""))
        yield "</details>"
    if quiet:
        yield f"<details><summary>{wording.successes(quiet)}</summary>"
        yield "\n".join(f"- {escaped(' '.join([wording.headline(r), *wording.reasons(r)]))}" for r in quiet)
        yield "</details>"
    yield from (_message(f"Warning: {warning}") for warning in part.warnings)
    yield from (_message(f"For staff: {line}") for line in part.review)
    if part.output.strip():
        yield from ("Your code printed:", fenced(part.output))


def _result(result: Result, language: str) -> Iterator[str]:
    sign = wording.SIGNS.get(result.verdict, wording.CROSS)
    yield f"**{escaped(f'{sign} {wording.headline(result)}')}**"
    yield _message(result.message)
    if result.counterexample:
        yield fenced("\n".join(result.counterexample.code), language if language.isalnum() else "")
        if diff := result.counterexample.diff:
            yield from (escaped(wording.diff_key(diff)), fenced("\n".join(diff), "diff"))
    yield from map(escaped, wording.reasons(result))


def escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(printable(text).split()))


def _message(text: str) -> str:
    """A message as Markdown. One of several lines may be code or a table, so it keeps its layout."""
    return fenced(text) if "\n" in text.strip() else escaped(text)


def fenced(text: str, language: str = "") -> str:
    if not text.strip():
        return ""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}{language or 'text'}\n{printable(text).rstrip()}\n{fence}"
