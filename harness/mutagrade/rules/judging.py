"""Judge a part's rules about source. Only what is certain costs marks, and a doubt is for a person."""

import posixpath
from collections.abc import Iterable, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from mutagrade.course.parts import ImplementationPart
from mutagrade.course.rules import Feature, Rule
from mutagrade.grading.grader import Grader, remembered
from mutagrade.grading.scoring import scored
from mutagrade.languages.project import Project
from mutagrade.languages.registry import LANGUAGES
from mutagrade.results import PartReport, Result, Verdict
from mutagrade.rules.languages import usage_of
from mutagrade.rules.usage import Link, Routine, Use
from mutagrade.text import printable, shorten

_PLACES_SHOWN = 3


def with_rules(report: PartReport, grader: Grader, part: ImplementationPart, project: Project) -> PartReport:
    """The report with a result for each rule. Code that could not be run has no marks to lose."""
    rules = [rule for rule in part.rules if rule.language in ("", project.language)]
    if not (rules and report.results):
        return report
    code = _Code(grader, part, project)
    judged = [code.judge(rule) for rule in rules]
    results = (*report.results, *(result for result, _ in judged))
    if not (report.score or report.alternatives):
        return replace(report, results=results)
    after = scored(part, results)
    doubts = (f"Rule {result.id} cost nothing, so see to it. {doubt}" for result, doubt in judged if doubt)
    return replace(
        report,
        results=results,
        score=after.score,
        verdict=after.verdict,
        alternatives=after.alternatives,
        review=(*report.review, *doubts),
    )


@remembered
def _given(grader: Grader, language: str, provided: tuple[str, ...]) -> list[tuple[str, str]]:
    """The name and text of each file that students are given."""
    assignment = grader.assignment
    reference = {posixpath.basename(path): text for path, text in assignment.tree(language).items()}
    starter = [
        (posixpath.basename(path), text) for path, text in assignment.tree(f"starter/{language}").items()
    ]
    others = (set(provided) & reference.keys()) - dict(starter).keys()
    files = [*starter, *((name, reference[name]) for name in sorted(others))]
    return [(name, text) for name, text in files if name.endswith(LANGUAGES[language].syntax.suffix)]


@remembered
def _given_lines(grader: Grader, language: str, provided: tuple[str, ...]) -> set[tuple[str, str]]:
    """Each line of the given files that uses something, under the name of its function."""
    lines = set()
    for name, text in _given(grader, language, provided):
        usage, written = usage_of(language, {name: text}), text.split("\n")
        places: list[Use | Link] = [*usage.uses, *usage.links]
        lines |= {(each.inside.name, "".join(written[each.line - 1].split())) for each in places}
    return lines


class _Code:
    """The code that the student wrote for one part."""

    def __init__(self, grader: Grader, part: ImplementationPart, project: Project) -> None:
        wanted = part.languages[project.language]
        given = _given(grader, project.language, wanted.provide)
        copies = [text.split() for name, text in given if name not in wanted.files]
        self._language = LANGUAGES[project.language]
        self._origins = project.origins
        sources = {
            path: text
            for path, text in project.sources.items()
            if path in project.origins and text.split() not in copies
        }
        self._lines = {path: text.split("\n") for path, text in sources.items()}
        self._usage = usage_of(self._language.name, sources)
        self._given_lines = _given_lines(grader, project.language, wanted.provide)

    def judge(self, rule: Rule) -> tuple[Result, str]:
        """The rule's result, and any doubt that a person should settle."""
        result = Result(
            id=rule.id, kind="check", name=self._title(rule), verdict=Verdict.PASSED, weight=0, credit=1
        )
        result = replace(result, penalty=rule.penalty)
        unread = [self._origins[path] for path in self._usage.unread]
        roots = self._roots(rule.within) if rule.within else []
        fault, doubt = "", ""
        if unread:
            doubt = f"We could not parse {printable(', '.join(unread[:_PLACES_SHOWN]))}."
        elif rule.within and not roots:
            doubt = f"We found no function called {self._spelt(rule.within)}."
        if rule.forbidden and (roots or not rule.within):
            fault, unsure = self._forbidden(rule, roots)
            doubt = doubt or unsure
        elif not doubt:
            fault, doubt = self._required(rule, roots)
        # An unread file may define what looks like a library's, but cannot undo a loop.
        if fault and not (unread and any(feature.kind != "construct" for feature in rule.features)):
            return replace(result, verdict=Verdict.FAILED, credit=0, message=fault), ""
        if doubt:
            return replace(result, verdict=Verdict.SKIPPED, credit=0, message=doubt), doubt
        return result, ""

    def _forbidden(self, rule: Rule, roots: Sequence[Routine]) -> tuple[str, str]:
        for certain in (True, False):
            places = {
                (each.inside.path, each.line): feature
                for feature in rule.features
                for each in self._found(feature, roots, certain=certain)
                if not self._is_given(each)
            }
            verb = "uses" if certain else "may use"
            shown = sorted(places)[:_PLACES_SHOWN]
            if text := "\n".join(self._quoted(*place, f"{verb} {places[place]}") for place in shown):
                return (text, "") if certain else ("", text)
        return "", ""

    def _quoted(self, path: str, line: int, finding: str) -> str:
        code = shorten(self._lines[path][line - 1].strip(), 120)
        return printable(f"{self._origins[path]}, line {line} {finding}: {code}")

    def _required(self, rule: Rule, roots: Sequence[Routine]) -> tuple[str, str]:
        subject = "Your code"
        if roots:
            subject = f"{self._spelt(rule.within)} in {printable(self._origins[roots[0].path])}"
        unproved = [feature for feature in rule.features if not self._found(feature, roots, certain=True)]
        if absent := [feature for feature in unproved if not self._found(feature, roots, certain=False)]:
            return f"{subject} does not use {_listed(absent, 'or')}.", ""
        return "", f"We could not tell whether it uses {_listed(unproved, 'and')}." if unproved else ""

    def _found(self, feature: Feature, roots: Sequence[Routine], *, certain: bool) -> Sequence[Use | Link]:
        """Where the feature is used, or may be: in all the code, or in the roots and all that they call."""
        links = [link for link in self._usage.links if link.certain or not certain]
        uses = [use for use in self._usage.uses if use.certain or not certain]
        if roots:
            reached = _reached(roots, links)
            links = [link for link in links if link.inside in reached]
            uses = [use for use in uses if use.inside in reached]
        if feature == Feature("construct", "recursion"):
            return _cycle(links)
        names = {feature.name, self._spelt(feature.name)}
        return [use for use in uses if any(_is_use(use, feature.kind, name, certain) for name in names)]

    def _roots(self, within: str) -> list[Routine]:
        """The functions of that name. A class stands for all that is in it."""
        routines = self._usage.routines
        if within.rpartition(".")[2][:1].isupper():
            return [each for each in routines if f".{within}." in f".{each.name}."]
        endings = (f".{within}", f".{self._spelt(within)}")
        return [each for each in routines if f".{each.name}".endswith(endings)]

    def _is_given(self, place: Use | Link) -> bool:
        line = self._lines[place.inside.path][place.line - 1]
        return (place.inside.name, "".join(line.split())) in self._given_lines

    def _spelt(self, name: str) -> str:
        return self._language.speller.name(name)

    def _title(self, rule: Rule) -> str:
        subject = self._spelt(rule.within) or "The code"
        if rule.forbidden:
            return rule.title or f"{subject} does not use {_listed(rule.features, 'or')}"
        return rule.title or f"{subject} uses {_listed(rule.features, 'and')}"


def _is_use(use: Use, kind: str, name: str, certain: bool) -> bool:
    if kind == "construct":
        return (use.kind, use.name) == (kind, name)
    if kind == "import":
        is_inside = f"{use.name}.".startswith(f"{name}.")
        if use.kind == "guess":
            # A name may have come from any of the wildcards, so only the whole name is proof.
            return use.name == name or (is_inside and not certain)
        return use.kind == "import" and is_inside
    if use.kind in ("call", "method") and f".{use.name}".endswith(f".{name}"):
        return True
    # The object may be of the class that the rule names.
    return not certain and use.kind == "method" and use.name.rpartition(".")[2] == name.rpartition(".")[2]


def _reached(roots: Sequence[Routine], links: Sequence[Link]) -> set[Routine]:
    callees: dict[Routine, list[Routine]] = {}
    for link in links:
        callees.setdefault(link.inside, []).append(link.callee)
    reached = list(roots)
    for routine in reached:
        reached += callees.pop(routine, ())
    return set(reached)


def _cycle(links: Sequence[Link]) -> list[Link]:
    """The calls of one recursion, if there is any."""
    graph: TopologicalSorter[Routine] = TopologicalSorter()
    for link in sorted(links):
        graph.add(link.callee, link.inside)
    try:
        graph.prepare()
    except CycleError as error:
        steps = set(pairwise(error.args[1]))
        return [link for link in links if (link.inside, link.callee) in steps]
    return []


def _listed(features: Iterable[Feature], joiner: str) -> str:
    *others, last = map(str, features)
    return f"{', '.join(others)} {joiner} {last}" if others else last
