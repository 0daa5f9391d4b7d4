"""A student's feedback as Markdown: the report, with the final marks and what staff have said."""

from collections.abc import Iterator

from mutagrade.reports import wording
from mutagrade.reports.ci.markdown import details, escaped, fenced, joined, table
from mutagrade.reports.standing import Standing
from mutagrade.results import Report

_CHANGES = {"manual": "Mark", "override": "Changed mark", "waiver": "Waiver", "extension": "Extension"}
_EARLY = "This is the automatic result. Marks and comments from staff follow when marks are released."
_SHARED = "Anything that concerns only one member of the team is left out, so your own mark may differ."


def render(report: Report, standing: Standing, *, released: bool, shared: bool, note: str = "") -> str:
    """`report` is settled and disclosed, and `note` is Markdown. No name, flag or time of day is added."""
    staff = list(filter(None, _from_staff(standing)))
    return joined(
        [
            f"## {escaped(report.assignment)}: {total(report, standing)}",
            "\n".join([table(report), *_after_policy(standing)]),
            *_commits(standing),
            "" if released else _EARLY,
            _SHARED if shared else "",
            note,
            *(["### From the staff", *staff] if staff else []),
            *details(report),
        ]
    )


def total(report: Report, standing: Standing) -> str:
    if standing.total is not None:
        return wording.mark(standing.total, report.max_score)
    if report.score is not None:
        return "not marked yet"
    late = f", less {wording.number(standing.late_penalty)} for lateness" if standing.late_penalty else ""
    return wording.total(report) + late


def _after_policy(standing: Standing) -> Iterator[str]:
    for label, value, detail in wording.policy_rows(standing):
        yield f"| {label} | {value if label == wording.LATE_PENALTY else escaped(value)} | {detail} |"


def _commits(standing: Standing) -> Iterator[str]:
    commits = list(dict.fromkeys(standing.commits.values()))
    for commit in commits:
        parts = wording.listed(part for part, at in standing.commits.items() if at == commit)
        yield f"Graded at commit {commit[:12]}{f': {escaped(parts)}' if len(commits) > 1 else ''}."
    if standing.ignored_commits:
        yield f"These later commits were not graded: {', '.join(standing.ignored_commits)}."


def _from_staff(standing: Standing) -> Iterator[str]:
    yield _lines(standing.comment)
    for change in standing.adjustments:
        points = "" if change.points is None else f": {wording.number(change.points)}"
        yield f"**{_CHANGES[change.kind]} for {escaped(change.target)}{points}.**"
        yield _lines(change.reason)
    for part, rubric in standing.rubrics.items():
        rows = [f"| Rubric of {escaped(part)} | Points | Applies |", "|---|--:|---|"]
        for line in rubric:
            title = f"{line.group}: {line.title}" if line.group else line.title
            rows.append(f"| {escaped(title)} | {line.points:+g} | {'yes' if line.given else 'no'} |")
        yield "\n".join(rows)
    for comment in standing.line_comments:
        place = f"line {comment.line}" if comment.line else "a line that has since changed"
        yield f"**{escaped(comment.file)}, {place}:**"
        yield from (fenced(comment.quote), _lines(comment.text))


def _lines(text: str) -> str:
    """A person's words, with their line breaks. They may quote a student, so they are no markup either."""
    if any(line.startswith((" ", "\t")) for line in text.splitlines()):
        return fenced(text)
    return "\\\n".join(filter(None, map(escaped, text.splitlines())))
