"""A suite's tests: what each is called and worth, by the suite's own labels and the part's table."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from mutagrade.course.parts import SuitePart
from mutagrade.errors import CourseError
from mutagrade.grading.runs.trials import Trial
from mutagrade.languages.protocol import Labels
from mutagrade.text import natural_order, shorten, suggestion

_VISIBILITIES = ("visible", "hidden", "after_due_date", "after_published")
_LONGEST_NAME = 200


@dataclass(frozen=True, kw_only=True)
class SuiteTest:
    """One test that passes on the reference. Each case of a parametrised test is one."""

    id: str
    # What tells the driver to run only this test.
    selector: str
    name: str
    weight: float
    hidden: bool
    # Where it is defined: a path such as suite/test_lab.py, the class's full name if any, and the function.
    file: str
    owner: str
    function: str
    # The score that stands for full credit, if the test sets its own.
    out_of: float | None = None
    # What is said in place of the reason for a failure.
    failure: str = ""


def catalogue(part: SuitePart, trial: Trial, where: str) -> tuple[SuiteTest, ...]:
    """The tests that passed in the run on the reference, in the order of a report."""
    labels = {test: trial.labels.get(test, Labels()) for test in trial.passed}
    # As on Gradescope, a suite that weighs some of its tests gives nothing for the others.
    usual = 0 if any(each.weight is not None for each in labels.values()) else 1
    cases: Counter[tuple[str, str]] = Counter()
    tests = []
    for test in sorted(labels, key=lambda test: _place(test, labels[test])):
        own = labels[test]
        _require_sense(own, f"{where}: {test}")
        row = {key: value for name in _names(test, own) for key, value in part.tests.get(name, {}).items()}
        hidden = row.get("hidden", own.visibility != "visible")
        if own.case and hidden:
            cases[own.owner or own.file, own.function] += 1
            own = replace(own, case=f"[case {cases[own.owner or own.file, own.function]}]")
        tests.append(
            SuiteTest(
                id=test,
                selector=trial.selectors[test],
                name=_name(test, replace(own, title=row.get("name", own.title)), hidden=hidden),
                weight=row.get("weight", usual if own.weight is None else own.weight),
                hidden=hidden,
                file=own.file,
                owner=own.owner,
                function=own.function,
                out_of=own.weight if own.partial and own.weight else None,
                failure=own.failure,
            )
        )
    if not any(test.weight for test in tests):
        raise CourseError(f"{where}: no test has a weight above 0")
    return tuple(tests)


def _require_sense(labels: Labels, where: str) -> None:
    if labels.weight is not None and not 0 <= labels.weight < math.inf:
        raise CourseError(f"{where}: its weight must be a number, and not below 0")
    if labels.visibility not in _VISIBILITIES:
        known = ", ".join(_VISIBILITIES)
        raise CourseError(f"{where}: its visibility is {labels.visibility}, which is none of {known}")


def _place(test: str, labels: Labels) -> tuple[object, ...]:
    """Numbered tests come first. The rest go by their ids, unless their class puts them in order."""
    in_class = (test, 0) if labels.order is None else (labels.owner, labels.order)
    return not labels.number, natural_order(labels.number), *in_class, test


def _name(test: str, labels: Labels, *, hidden: bool) -> str:
    if labels.title:
        name = f"{' '.join(labels.title.split())} {labels.case}"
    else:
        # The id of a case may hold its values.
        name = f"{_family(test)} {labels.case}" if hidden and labels.case else test
    name = f"{labels.number} {name}".strip()
    return name if name == test else shorten(name, _LONGEST_NAME)


def _family(test: str) -> str:
    """An id without its parameters and its case."""
    file, separator, rest = test.rpartition(".py::")
    return file + separator + re.split(r"[\[( ]", rest)[0]


def _names(test: str, labels: Labels) -> list[str]:
    """The keys of the part's table that cover a test, from the widest to the narrowest."""
    family = _family(test)
    file, _, inside = family.rpartition(".py::")
    steps = re.split(r"::|[.$]", inside)
    classes = [".".join(steps[start:-1]) for start in reversed(range(len(steps) - 1))]
    functions = [".".join(steps[start:]) for start in reversed(range(len(steps)))]
    files = [labels.file, f"{file}.py"] if file else [labels.file]
    return [name for name in (*files, *classes, *functions, inside, family, test) if name]


def unknown_keys(part: SuitePart, trials: Sequence[Trial]) -> Iterator[str]:
    """A complaint for each key of the part's table that covers no test in any language."""
    known = {
        name for trial in trials for test, labels in trial.labels.items() for name in _names(test, labels)
    }
    for key in part.tests:
        if key not in known:
            yield f"the part {part.id} has no test called {key}. {suggestion(key, sorted(known))}".strip()


def notes(tests: Sequence[SuiteTest], labels: Mapping[str, Labels]) -> Iterator[str]:
    """What the instructor should know of labels that do not act as they would in their own runner."""
    own = [labels[test.id] for test in tests if test.id in labels]
    for name in sorted({name for each in own for name in each.unused}):
        yield f"{name} has no effect here."
    if any(each.visibility != "visible" for each in own):
        yield "Every visibility but visible makes a hidden test, and [disclosure] says when it is shown."
    if free := [
        test.id for test in tests if not test.weight and labels.get(test.id, Labels()).weight is None
    ]:
        yield f"These tests have no weight, and earn nothing: {shorten(', '.join(free), 300)}"
