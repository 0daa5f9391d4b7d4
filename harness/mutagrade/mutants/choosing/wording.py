"""A bug's title and hints. They name only what a student can call, and never a hidden test."""

from dataclasses import dataclass

from mutagrade.mutants.choosing.choice import Find
from mutagrade.mutants.choosing.pool import Evidence
from mutagrade.mutants.choosing.public_calls import PublicCalls
from mutagrade.mutants.choosing.symptoms import (
    Symptom,
    input_for_calls,
    input_for_change,
    symptom,
    true_of_all,
)

_ANY_INPUT = "Try each kind of input that the handout describes, the smallest and the largest too."
_PLAIN_INPUT = "Begin with a plain example from the handout."
# A bug that fails this share of a method's tests needs no special input.
_MOST = 3 / 4
_FEW = 2
_NOT_ABOUT_A_VALUE = (Symptom.ACCEPTS, Symptom.OTHER_ERROR, Symptom.RAISES, Symptom.CALLS)


@dataclass(frozen=True, kw_only=True)
class Words:
    """The hints are shown one by one, so the first stands alone."""

    title: str
    hints: tuple[str, ...]


# For an instructor's faulty version that no test catches.
UNSEEN = Words(title="The code breaks a rule of the handout", hints=(_ANY_INPUT,))


def words(public: PublicCalls, find: Find, evidence: Evidence, test: str) -> Words:
    """The words for a find, as one of the tests that catch it met it."""
    failure = evidence.outcome.failures[test]
    case = public.case(test, failure)
    culprit, witness = public.methods(find.function, case)
    signs = {each: _symptom_in(public, evidence, each) for each in evidence.outcome.failures}
    sign = true_of_all(signs[test], signs.values(), evidence.change)
    calls = failure.counterexample.calls if failure.counterexample else ()
    own = [call for call in calls if _bare(call.name) == _bare(culprit)]
    kind = input_for_change(*evidence.change) or input_for_calls(own)
    subject, shown = (f"`{name}`" if name else "the code" for name in (culprit, witness))
    if culprit == witness or sign in _NOT_ABOUT_A_VALUE:
        title, task = f"{subject} {sign.fault}", f"Test {subject}"
    elif culprit in public.classes:
        title, task = f"On a new {subject}, {shown} {sign.fault}", f"Make a new {subject} and test {shown}"
    else:
        title, task = f"After {subject}, {shown} {sign.fault}", f"Test {subject} and then {shown}"
    is_plain = public.share_failing(culprit, find.tests) >= _MOST
    if is_plain and (len(find.tests) > _FEW or not (case.words or kind)):
        # To name one case of the many would send the student looking for what is special about it.
        hints = [f"{task}. {_PLAIN_INPUT}"]
    elif case.words:
        hints = [f'{task} on this case: "{case.words}".', *filter(None, [kind])]
    else:
        hints = [f"{task}. {kind or _ANY_INPUT}"]
    return Words(title=title[0].upper() + title[1:], hints=(*hints, sign.advice.format(shown)))


def _symptom_in(public: PublicCalls, evidence: Evidence, test: str) -> Symptom:
    failure = evidence.outcome.failures[test]
    case, sign = public.case(test, failure), symptom(failure, raised=test in evidence.outcome.raised)
    if case.expects_error and sign in (Symptom.TEXT, Symptom.CAPITALS, Symptom.SPACING):
        # The text that the test compared is the exception's.
        return Symptom.OTHER_ERROR
    return Symptom.WRONG if case.is_indirect and sign not in _NOT_ABOUT_A_VALUE else sign


def _bare(name: str) -> str:
    return name.replace("_", "").lower()
