"""An audit's findings for people: lines for the terminal, and the staff's page."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from mutagrade.audit.adopting import Move
from mutagrade.audit.findings import Finding, Findings, PartSummary
from mutagrade.reports import templating, wording
from mutagrade.text import counted, shorten

_MOST_NAMES, _MOST_ANSWERS = 6, 3
SPLITS = "The handout may leave these open, or the reference may be wrong."


def headline(findings: Findings) -> str:
    holes, exposed = counted(len(findings.holes), "hole"), len(findings.exposed)
    if findings.subjects == "bugs":
        missed = f"The tests miss {counted(len(findings.bugs), 'generated bug')}."
        return (
            f"{missed} {counted(len(findings.holes), 'new test')} would catch {exposed}."
            if findings.bugs
            else missed
        )
    if not findings.holes:
        return (
            "No hole was found." if any(part.audited for part in findings.parts) else "Nothing was audited."
        )
    who = f"{counted(exposed, 'student')} with full marks {'differs' if exposed == 1 else 'differ'}"
    return f"{holes}: {who} from the reference and the class."


def scope(part: PartSummary, findings: Findings) -> list[str]:
    """What was tried in one part, and what limits the result."""
    who = (
        counted(part.audited, "bug")
        if findings.subjects == "bugs"
        else f"{counted(part.audited, 'student')} with full marks"
    )
    tests = f", {part.from_students_tests} of them from students' tests" if part.from_students_tests else ""
    tried = [f"{who}, on {counted(part.inputs, 'new input')}{tests}."] if part.audited else []
    skipped = [
        f"{count} not audited ({_names([name for name, each in part.skipped.items() if each == why])}). {why}"
        for why, count in Counter(part.skipped.values()).most_common(_MOST_ANSWERS)
    ]
    return [*tried, *part.notes, *skipped]


def lines(findings: Findings) -> Iterator[str]:
    for part in findings.parts:
        yield from (f"{part.part} ({part.language}): {line}" for line in scope(part, findings))
    yield headline(findings)
    for hole in findings.holes:
        yield from _finding(hole, findings)
    if findings.splits:
        yield from ("", f"Much of the class differs from the reference here. {SPLITS}")
    for split in findings.splits:
        yield from _finding(split, findings)
    if uncaught := [bug for bug in findings.bugs if bug.hole is None]:
        yield from ("", "No input was found for these, which may behave just as the reference does:")
        yield from (f"  {bug.file}:{bug.line}  {bug.before}  ->  {bug.after}" for bug in uncaught)


def _finding(found: Finding, findings: Findings) -> Iterator[str]:
    bugs = [bug for bug in findings.bugs if bug.id in found.students]
    count = (
        counted(len(bugs), "bug") if bugs else f"{len(found.students)} of {found.agree + found.differ} differ"
    )
    yield from ("", f"{found.number}. {found.part}: {count}")
    yield from (f"     {shorten(line, 200)}" for line in found.call.split("\n"))
    yield from [f"   {found.caution}"] if found.caution else ()
    yield f"   The reference: {_one_line(found.expected)}"
    yield from (f"   {bug.file}:{bug.line}  {bug.before}  ->  {bug.after}" for bug in bugs)
    answers = () if bugs else found.answers
    yield from (f"   {_names(each.students)}: {_one_line(each.answer)}" for each in answers[:_MOST_ANSWERS])
    if len(answers) > _MOST_ANSWERS:
        yield f"   and {counted(len(answers) - _MOST_ANSWERS, 'other answer')}"


def _one_line(text: str) -> str:
    return shorten(text.replace("\n", " / "), 160)


def _names(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + (f" and {more} more" if more > 0 else "")


def move_lines(moves: Sequence[Move]) -> Iterator[str]:
    moved = {move.student for move in moves if move.before != move.after}
    yield f"The raw marks of {counted(len(moved), 'student')} would move." if moved else "No mark would move."
    width = max((len(move.student) for move in moves), default=0)
    for move in sorted(moves, key=lambda move: ((move.after or 0) - (move.before or 0), move.student)):
        before, after = (
            "no mark" if each is None else wording.number(each) for each in (move.before, move.after)
        )
        marks = f"stays {before}" if before == after else f"{before} -> {after}"
        fails = f", fails {', '.join(map(str, move.fails))}" if move.fails else ""
        yield f"  {move.student:<{width}}  {move.part}: {marks}{fails}"


def page(findings: Findings, pages: Mapping[str, str]) -> str:
    """`pages` has the staff's page of each student."""
    return templating.render(
        "audit.html",
        package=__package__,
        findings=findings,
        pages=pages,
        headline=headline(findings),
        scope=scope,
        splits=SPLITS,
        bugs={bug.id: bug for bug in findings.bugs},
    )
