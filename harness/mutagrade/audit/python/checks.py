"""Write a check. It is Python, in whichever language the work is."""

import re

from mutagrade.audit.agreement import ROUGH_TOLERANCE, Allowance, expectation
from mutagrade.audit.inputs.programs import case_of
from mutagrade.audit.languages import Example
from mutagrade.audit.python.auditor import arguments
from mutagrade.audit.spelling import Statement, statements
from mutagrade.languages.values import without_effects

# `--adopt` looks for this in a check.
CHECK_OPTIONS = "weight=1, hidden=True"
# The function that takes out of a value what an allowance leaves open.
_PLAIN_FORMS = {Allowance.ORDER: "sorted", Allowance.TRUTH: "bool", Allowance.CONTAINER: "list"}


def check_for(part_id: str, example: Example) -> str:
    probe, allowed = example.question.probe, example.allowed
    if probe.case:
        case, due = case_of(probe), expectation(probe.case, example.question.wanted[0], allowed)
        given = [
            *map(repr, case.args),
            *([f"files={dict(case.files)!r}"] if case.files else ()),
            f"stdin={case.stdin!r}",
        ]
        fixture, title = "student", "The program is right on a further input"
        body = [
            f"printed = student.program({', '.join(given)}).stdout",
            _printed_assertion(due.how, due.text or ""),
        ]
    else:
        fixture, title = "compare", f"A further case of {probe.calls[-1].name}"
        options = f", tolerance={ROUGH_TOLERANCE}" if Allowance.ROUNDING in allowed else ""
        options += ", printed=False, arguments=False" if Allowance.EFFECTS in allowed else ""
        body = ["script = Script()", *(_call("script", each) for each in statements(example.question))]
        body.append(f"compare(script, objects=False{options})")
        if example.has_open_results or any(each in allowed for each in _PLAIN_FORMS):
            fixture, body = "student", _live_body(example)
    imported = ", ".join(name for name in ("Script", "check") if name == "check" or name in body[0])
    return "\n".join(
        [
            *(["import re", ""] if "re.findall" in body[-1] else ()),
            f"from mutagrade.checks import {imported}",
            "",
            "",
            f'@check("{part_id}", {CHECK_OPTIONS})',
            f"def test_audit_{example.id}({fixture}):",
            *(f"    {line}" for line in (f'"""{title}"""', *body)),
            "",
        ]
    )


def _printed_assertion(how: str, text: str) -> str:
    if how == "numbers":
        number = r"-?\d+(?:\.\d+)?"
        wanted = list(map(float, re.findall(number, text)))
        return f"assert list(map(float, re.findall({number!r}, printed))) == {wanted}"
    return (
        f"assert {text!r} in printed" if how == "contains" else f"assert printed.split() == {text!r}.split()"
    )


def _live_body(example: Example) -> list[str]:
    """For a comparison that `compare` cannot make."""
    *earlier, last = statements(example.question)
    made, (wanted,) = _call("student", last), arguments([without_effects(last.wanted)])
    plain = next((name for each, name in _PLAIN_FORMS.items() if each in example.allowed), "")
    assertion = f"assert {plain}({made}) == {plain}({wanted})" if plain else f"assert {made} == {wanted}"
    return [*(_call("student", each) for each in earlier), assertion]


def _call(caller: str, each: Statement) -> str:
    args = arguments(each.args)
    if each.target:
        text = f"{each.target}.{each.call.name}({', '.join(args)})"
    else:
        method = "call" if each.call.kind == "function" else each.call.kind
        text = f"{caller}.{method}({', '.join([repr(each.call.name), *args])})"
    return f"{each.variable} = {text}" if each.variable else text
