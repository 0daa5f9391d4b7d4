"""Written reports that between them use every field."""

import random
from dataclasses import replace

from mutagrade.reports.settled import as_settled
from mutagrade.reports.standing import Standing, class_row
from mutagrade.results import Call, Counterexample, Diagnostic, PartReport, Report, Result, Verdict

HOSTILE = (
    '</pre></title></script>"\'><img src=x onerror="window.hacked=1"><script>window.hacked=1</script>'
    "\x1b[2J\x00\u202e\ud800 ]]> {{ 7*7 }} [link](https://example.invalid) **bold** | `tick`\n"
    "```\n# heading\n::error::forged\n  ::stop-commands::x\r::add-mask::y\nso ##[error]forged 100%"
)


def picture(label, x=20):
    shapes = [
        {"shape": "rect", "x": 0, "y": 0, "width": 100, "height": 40, "fill": "#f0e6d2"},
        {"shape": "polygon", "points": [[10, 40], [20, 5], [30, 40]], "stroke": "#555555", "stroke_width": 1},
        {"shape": "circle", "x": x, "y": 30, "radius": 8, "fill": "#000000"},
        {"shape": "text", "x": 50, "y": 10, "text": label, "size": 6},
    ]
    return {"width": 100, "height": 40, "label": label, "shapes": shapes}


def check(name, verdict=Verdict.PASSED, **fields):
    credit = float(verdict is Verdict.PASSED)
    return Result(id=name, kind="check", name=name, verdict=verdict, **{"credit": credit} | fields)


def bug(number, caught, **fields):
    result = check(f"Bug {number}", Verdict.PASSED if caught else Verdict.FAILED, **fields)
    return replace(result, kind="bug", id=f"secret-id-{number}", title=f"Secret title {number}")


def part(part_id, verdict, score, kind="implementation", **fields):
    return PartReport(id=part_id, kind=kind, verdict=verdict, score=score, max_score=10, **fields)


def report(*parts, **fields):
    return Report(assignment="stack", parts=parts, **{"student": "s001"} | fields)


EXAMPLE = Counterexample(
    calls=(Call(id=0, kind="new", name="Stack"),),
    code=("stack = Stack()", "stack.size()  # expected 0, yours returned 1"),
    expected=0,
    actual=1,
    expected_picture=picture("An empty stack"),
    actual_picture=picture("One item", 60),
)
CODE = part(
    "code",
    Verdict.PARTIAL,
    6,
    language="python",
    results=(
        check("push adds an item"),
        check("peek is quick", message="It took few steps."),
        check("A new stack is empty", Verdict.FAILED, counterexample=EXAMPLE),
        check("Long runs", Verdict.FAILED, hidden=True, message="Secret reason"),
    ),
    warnings=("An edited file was replaced.",),
    output="Secret output",
    review=("Secret review",),
)
TESTS = part(
    "tests",
    Verdict.PARTIAL,
    5,
    kind="tests",
    message="Your tests caught 1 of 2 bugs.",
    results=(
        bug(1, True, caught_by="test_pop"),
        bug(2, False, why_missed="never_read", hints=("First hint", "Second hint")),
        bug(3, False, weight=0),
    ),
)
ESSAY = part("essay", Verdict.PENDING, None, kind="manual", message="A person marks this.")
BROKEN = part("code", Verdict.ERROR, None, message="No JDK was found.")
ORDINARY = report(CODE, TESTS, repairs=("Renamed Stack.PY.",))


def saying(text):
    """A report with `text` in every field that a student can fill."""
    example = replace(EXAMPLE, code=(text,), expected_picture=picture(text), actual_picture=picture(text, 60))
    results = (
        check(text, Verdict.FAILED, message=text, counterexample=example),
        check(text, Verdict.FALSE_ALARM, message=text),
        check(text),
        bug(1, True, caught_by=text),
        bug(2, False, hints=(text,), message=text),
    )
    notes = {"warnings": (text,), "review": (text,), "files": (text,), "output": text, "message": text}
    said = part(
        "code",
        Verdict.PARTIAL,
        1,
        results=results,
        diagnostics=(Diagnostic(file=text, line=3, message=text),),
        **notes,
    )
    return report(said, student=text, repairs=(text,), inputs={"commit": text})


def row(student, *parts, **standing):
    graded = report(*parts, student=student)
    standing = Standing(student=student, **{"total": graded.score} | standing)
    return class_row(as_settled(graded, standing), standing, page=f"pages/{student}.html")


def large_class(size):
    rng = random.Random(1)
    checks = [(check(f"Rule {n}"), check(f"Rule {n}", Verdict.FAILED)) for n in range(10)]
    bugs = [(bug(n, True), bug(n, False)) for n in range(1, 11)]
    for index in range(size):
        parts = []
        for part_id, pairs in (("code", checks), ("tests", bugs)):
            results = tuple(pair[rng.random() < n / 20] for n, pair in enumerate(pairs))
            score = sum(result.credit for result in results)
            parts.append(
                part(part_id, Verdict.PASSED if score == 10 else Verdict.PARTIAL, score, results=results)
            )
        yield row(f"s{index:04}", *parts)
