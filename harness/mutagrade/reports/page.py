"""One student's report as a self-contained HTML page, with no script."""

from dataclasses import dataclass

from mutagrade.reports import pictures, templating, wording
from mutagrade.reports.standing import Standing
from mutagrade.results import PartReport, Report, Result, Verdict


@dataclass(frozen=True, kw_only=True)
class _Section:
    """A part as the page shows it: `score` and `verdict` are those after any mark that a person gave."""

    part: PartReport
    score: float | None
    verdict: Verdict
    summary: str
    told: tuple[Result, ...]
    quiet: tuple[Result, ...]


def render(report: Report, *, standing: Standing | None = None, staff: bool = False) -> str:
    """The page, with all that `report` holds: call `disclose` first for a student. `staff` adds the flags."""
    total = standing.total if standing else report.score
    sections = [_section(part, standing) for part in report.parts]
    known = [section for section in sections if section.score is not None]
    return templating.render(
        "page.html",
        report=report,
        standing=standing,
        staff=staff,
        total=total,
        so_far=sum(section.score or 0 for section in known),
        marked=sum(section.part.max_score for section in known),
        sections=sections,
        svg=pictures.svg,
    )


def _section(part: PartReport, standing: Standing | None) -> _Section:
    score = standing.marks.get(part.id, part.score) if standing else part.score
    verdict, summary = part.verdict, wording.summary(part)
    if score is not None and score != part.score:
        verdict = Verdict.PASSED if score >= part.max_score else Verdict.PARTIAL if score else Verdict.FAILED
        if part.score is None:
            summary = "Marked by staff."
        else:
            summary = f"Changed by staff from the automatic mark of {wording.number(part.score)}. {summary}"
    return _Section(
        part=part,
        score=score,
        verdict=verdict,
        summary=summary,
        told=tuple(r for r in part.results if r.verdict is not Verdict.PASSED or r.message),
        quiet=tuple(r for r in part.results if r.verdict is Verdict.PASSED and not r.message),
    )
