"""A report as JUnit XML: a suite for each part, with a case for its mark and one for each result."""

from dataclasses import replace
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from mutagrade.reports import inert, notices, terminal, wording
from mutagrade.results import PartReport, Report, Result, Verdict
from mutagrade.text import printable, shorten

# GitLab refuses a file of 30 MB, so no one body may take much of that.
_BODY = 10_000
_OUTCOMES = {
    Verdict.PASSED: "system-out",
    Verdict.SKIPPED: "skipped",
    Verdict.PENDING: "skipped",
    Verdict.ERROR: "error",
}


def render(report: Report) -> str:
    root = Element("testsuites", name=printable(report.assignment))
    root.extend([_suite(report, part) for part in report.parts])
    _count(root)
    indent(root)
    return inert.markup(f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n')


def _suite(report: Report, part: PartReport) -> Element:
    suite = Element("testsuite", name=printable(f"{report.assignment}.{part.id}"))
    properties = SubElement(suite, "properties")
    score = "" if part.score is None else wording.number(part.score)
    facts = {"score": score, "max_score": wording.number(part.max_score), "final": str(part.final).lower()}
    for name, value in facts.items():
        SubElement(properties, "property", name=name, value=value)
    # The mark stays out of the name, because CI follows a case from run to run by its name.
    head = f"{part.id} {wording.mark(part.score, part.max_score)} ({wording.VERDICTS[part.verdict]})"
    repairs = [f"Repair: {repair}" for repair in notices.worth_reading(report)]
    body = "\n".join(filter(None, [head, terminal.render_notes(part), wording.finality(report), *repairs]))
    cases = [(f"Full marks for {part.id}", _OUTCOMES.get(part.verdict, "failure"), head, _cut(body))]
    cases += [(r.name, _outcome(part, r), wording.headline(r), _body(r)) for r in part.results]
    is_required = part in report.required
    taken: set[str] = set()
    for name, found, message, body in cases:
        outcome = "skipped" if found == "failure" and not is_required else found
        case = SubElement(
            suite, "testcase", classname=suite.attrib["name"], name=_unique(name, taken), time="0"
        )
        child = SubElement(case, outcome)
        child.text = body
        if outcome != "system-out":
            child.set("message", shorten(printable(message), 500))
    _count(suite)
    return suite


def _cut(text: str) -> str:
    return shorten(printable(text), _BODY)


def _body(result: Result) -> str:
    """A long result loses its middle, but never the difference: its last lines of code, and its diff."""
    whole = terminal.render_result(result)
    example = result.counterexample
    if len(whole) <= _BODY or example is None:
        return _cut(whole)
    code = (shorten("\n".join(example.code[:-2]), _BODY // 4), *example.code[-2:])
    example = replace(example, code=tuple(filter(None, code)))
    message, name = shorten(result.message, _BODY // 4), shorten(result.name, 500)
    return terminal.render_result(replace(result, name=name, message=message, counterexample=example))


def _outcome(part: PartReport, result: Result) -> str:
    outcome = _OUTCOMES.get(result.verdict, "failure")
    costs_nothing = result.kind == "bug" and (result.weight == 0 or part.verdict is Verdict.PASSED)
    return "skipped" if outcome == "failure" and costs_nothing else outcome


def _unique(name: str, taken: set[str]) -> str:
    """Make a test case's name unique, since GitLab drops one whose name it has seen."""
    unique = name = shorten(" ".join(printable(name).split()), 500)
    copy = 1
    while unique in taken:
        copy += 1
        unique = f"{name} ({copy})"
    taken.add(unique)
    return unique


def _count(element: Element) -> None:
    for total, tag in {
        "tests": "testcase",
        "failures": "failure",
        "errors": "error",
        "skipped": "skipped",
    }.items():
        element.set(total, str(sum(1 for _ in element.iter(tag))))
    element.set("time", "0")
