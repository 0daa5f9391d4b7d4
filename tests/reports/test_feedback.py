"""The Markdown that `publish` sends, as a CommonMark parser reads it."""

from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from mutagrade.reports.ci import feedback, markdown
from mutagrade.reports.marking import LineComment, RubricLine
from mutagrade.reports.standing import Adjustment, Standing
from mutagrade.results import Result, Verdict
from reports.samples import CODE, ORDINARY, report

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = ["<img src=x>", "[a](b)", "![a](b)", "# h", "`", "```", "~~~", "*a*", "|", "\\", "- ", "> ", "1. "]
PIECES += ["\n", "\n\n", "    ", "===", "---", "&amp;", "::error::", "\x1b[2J", "a"]


def render(text):
    standing = Standing(
        student="s001",
        total=7,
        days_late=1,
        late_penalty=1.5,
        band=text,
        comment=text,
        adjustments=(Adjustment(kind="waiver", target=f"code: {text}a", reason=text),),
        rubrics={"style": (RubricLine(title=text, points=1, given=True, group=text),)},
        line_comments=(LineComment(file=f"{text}.py", line=3, text=text, quote=text),),
        flags=("Shares code with s002",),
    )
    return feedback.render(ORDINARY, standing, released=True, shared=False)


def markup(page):
    tokens = [each for token in PARSER.parse(page) for each in (token, *(token.children or ()))]
    plain = ("text", "inline", "hardbreak", "fence", "paragraph_open", "paragraph_close")
    return [token.type for token in tokens if token.type not in plain]


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join))
def test_what_people_wrote_stays_text(text):
    page = render(text + "a")
    assert markup(page) == markup(render("a"))
    assert "\x1b" not in page
    assert not any(line.lstrip().startswith("::") for line in page.splitlines())


def test_the_page_has_the_final_marks_and_no_flag():
    page = render("Clear names")
    assert page.splitlines()[0].endswith(": 7/20")
    assert "| Late penalty | -1.5 | 1 day late |" in page
    assert "| Clear names: Clear names | +1 | yes |" in page
    assert "s002" not in page


def test_a_cause_is_shown_once():
    stopped = replace(
        CODE, verdict=Verdict.BUILD_ERROR, score=0, results=(), message="A semicolon is missing."
    )
    page = markdown.render(report(stopped, replace(stopped, id="more")))
    assert "**Fix this first, in code:** A semicolon is missing." in page
    assert (page.count("semicolon"), "As in code." in page) == (2, True)
    first, second = (
        Result(id=name, kind="check", name=name, verdict=Verdict.FAILED, message="It raised.")
        for name in "xy"
    )
    shown, _, folded = markdown.render(report(replace(CODE, results=(first, second)))).partition("<details>")
    assert (" x**" in shown, " y**" in shown, " y**" in folded) == (True, False, True)


def test_extra_credit_is_named_since_the_total_leaves_it_out():
    page = markdown.render(report(CODE, replace(CODE, id="more", extra_credit=True)))
    assert [row.split()[1] for row in page.splitlines() if "extra credit" in row] == ["more"]
