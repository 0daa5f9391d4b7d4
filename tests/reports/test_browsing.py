"""Finding one's way round the dashboard and the pages, in a real browser."""

import html
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mutagrade.reports import dashboard, page, pictures
from mutagrade.reports.listing import highlighted
from mutagrade.reports.marking import LineComment, RubricLine
from mutagrade.reports.standing import Standing
from mutagrade.results import Verdict
from mutagrade.text import printable
from reports.samples import CODE, ESSAY, EXAMPLE, HOSTILE, check, large_class, part, picture, report, row

PHONE = {"width": 360, "height": 700}
NAMES = "#students tbody tr:visible th"
FINE = part("code", Verdict.PASSED, 10, results=(check("A new stack is empty"),))


def test_a_mistake_leads_to_its_students_and_back(browser, tmp_path):
    graded = {"s1": CODE, "s2": FINE, "s3": replace(CODE, score=2), "t4": CODE}
    rows = [row(student, one) for student, one in graded.items()]
    (tmp_path / "pages").mkdir()
    for student, one in graded.items():
        text = page.render(report(one, student=student), staff=True, back="../index.html")
        (tmp_path / "pages" / f"{student}.html").write_text(text, encoding="utf-8")
    index = tmp_path / "index.html"
    index.write_text(dashboard.render("Stack", rows, report_of=lambda s: report(graded[s])), encoding="utf-8")
    with browser.new_context(offline=True) as context:
        view = context.new_page()
        view.goto(index.as_uri())
        view.click(".ranking summary:has-text('A new stack is empty')")
        assert "yours returned 1" in view.inner_text(".ranking [open]")
        view.click(".ranking [open] button")
        assert view.locator(NAMES).all_inner_texts() == ["s1", "s3", "t4"]
        view.fill("#students input", "s")
        view.click("#students thead button:has-text('Total')")
        for leave in (view.go_back, lambda: view.click("text=The class")):
            view.click(".ranking [open] >> text=This example")
            assert "yours returned 1" in view.inner_text(":target")
            leave()
            view.wait_for_url(index.as_uri())
            view.wait_for_selector("a:focus:text('This example')")
            assert view.input_value("#students input") == "s"
            assert view.locator(NAMES).all_inner_texts() == ["s3", "s1"]
        view.click("#students .filter")
        assert view.locator(NAMES).all_inner_texts() == ["s3", "s1", "s2"]


def test_the_dashboard_counts_lists_and_finds(show):
    rows = [row("s1", FINE, ESSAY, name="Łukasz", ignored_commits=("abc123",)), row("s2", FINE, ESSAY)]
    view = show(dashboard.render("Stack", rows, absent=["s3 (Søren)"], similar=4))
    assert view.get_attribute("text=Similar work (4 pairs)", "href") == "./similarity.html"
    assert view.inner_text("dt:text('Marks pending') + dd") == "2"
    assert "Łukasz s1: abc123" in view.text_content("#attention")
    searches = {"Łukasz s1": ("lukasz", "ŁUK", "ignored"), "s3 (Søren)": ("soren", "no submission")}
    for found, words in searches.items():
        for typed in words:
            view.fill("#students input", typed)
            assert view.locator(NAMES).all_inner_texts() == [found]


def test_names_stay_in_view_in_a_wide_table(show):
    parts = [replace(FINE, id=f"part-{n}") for n in range(30)]
    view = show(dashboard.render("Stack", [row("s1", *parts)]), viewport=PHONE)
    before = view.locator(NAMES).bounding_box()
    assert (
        view.evaluate("(s => (s.scrollLeft = 9999, s.scrollLeft))(document.querySelector('.scroll'))") > 2000
    )
    assert view.locator(NAMES).bounding_box() == before


def test_printing_keeps_every_row(show):
    view = show(dashboard.render("Stack", list(large_class(70))))
    view.emulate_media(media="print")
    assert view.locator(NAMES).count() == view.locator(".matrix tbody tr:visible").count() == 70
    assert view.evaluate(
        "[...document.querySelectorAll('.scroll, .entries')].every(e => e.scrollHeight <= e.clientHeight + 1)"
    )


def test_repeats_are_folded_and_none_is_lost(show):
    results = tuple(check(f"Rule {n}.", Verdict.FAILED, counterexample=EXAMPLE) for n in range(40))
    parts = [part(f"p{n}", Verdict.FAILED, 0, results=results) for n in range(3)]
    view = show(page.render(report(*parts)), viewport=PHONE)
    assert view.locator("svg:visible").count() == 2
    assert view.evaluate("document.body.scrollHeight") < 2000
    view.click("text=39 more with the same symptom")
    view.click("summary:has-text('Rule 39.')")
    assert view.locator("svg:visible").count() == 4
    assert view.locator(".evidence").count() == 120


def test_a_page_leads_to_the_costliest_failure_and_leaves_out_idle_repairs(show):
    cheap = check("Cheap", Verdict.FAILED, message="A small thing.")
    costly = check("Costly", Verdict.FAILED, message="A large thing.", weight=9)
    repairs = ("Read stack.py without its byte-order mark.", "Renamed Stack.PY.")
    view = show(page.render(report(replace(CODE, results=(cheap, costly)), repairs=repairs)))
    view.click("#first a")
    assert view.inner_text(":target") == "A large thing."
    assert [repair in view.content() for repair in repairs] == [False, True]


def test_pictures_are_marked_where_they_differ_and_left_out_if_they_do_not(show):
    example = replace(EXAMPLE, expected_picture=picture("Same", 20), actual_picture=picture("Same", 60))
    view = show(
        page.render(report(replace(CODE, results=(check("a", Verdict.FAILED, counterexample=example),))))
    )
    boxes = view.eval_on_selector_all(
        ".differs", "all => all.map(p => p.getBBox()).map(b => [b.x, b.x + b.width])"
    )
    assert boxes == [pytest.approx([10.8, 69.2])] * 2
    square = {"shape": "rect", "x": 0, "y": 0, "width": 50, "height": 50}
    labelled = {
        "width": 100,
        "height": 100,
        "shapes": [square, {"shape": "text", "x": 25, "y": 25, "text": "a"}],
    }
    assert (
        'class="differs" d="M-1.2 -1.2H51.2V51.2H-1.2Z"'
        in pictures.compared(labelled, labelled | {"shapes": []})[0]
    )
    reordered = picture("Same") | {"shapes": picture("Same")["shapes"][::-1]}
    assert pictures.compared(picture("Same"), reordered) == ("", "")
    assert pictures.compared(picture("Alone"), None) == (pictures.svg(picture("Alone")), "")


def test_a_page_has_the_rubric_and_the_comments_at_their_lines(show):
    code = {"stack.py": "".join(f"x{n} = {n}\n" for n in range(1, 41)), HOSTILE + ".html": HOSTILE}
    lines = (
        RubricLine(title="Clear", points=2, given=True),
        RubricLine(title=HOSTILE, points=-1, given=False),
    )
    comments = (
        LineComment(file="stack.py", line=20, text=HOSTILE),
        LineComment(file="stack.py", line=0, text="On an old line", quote="old = 1"),
    )
    standing = Standing(student="s1", marks={"essay": 2}, rubrics={"essay": lines}, line_comments=comments)
    for staff, shown in ((False, 7), (True, 40)):
        view = show(page.render(report(ESSAY), standing=standing, code=code, staff=staff), viewport=PHONE)
        assert view.locator(".rubric .given td").all_inner_texts() == ["●", "Clear", "+2"]
        assert view.inner_text(".listing:has(+ .comment) li:last-child") == "x20 = 20"
        assert view.locator("details:has-text('stack.py') li").count() == shown
        assert view.get_attribute(".comment + .listing", "start") == "21"
        assert view.inner_text(".listing:has(+ .comment) li:last-child .m") == "20"
        assert all(said in view.inner_text("#code") for said in ("old = 1", "On an old line", "<img src=x"))
        assert view.evaluate("[document.images.length, document.scripts.length]") == [0, 0]
        assert view.evaluate("document.documentElement.scrollWidth <= innerWidth")


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.sampled_from(["A.java", "a.py", "a.md", "a.html", "a"]),
    st.lists(st.sampled_from([*HOSTILE.split(" "), "\n", "\f", "\r\n", '"""', "/*", "&lt;"])).map("".join),
)
def test_highlighting_keeps_every_line_as_it_is(name, text):
    lines = highlighted(name, text)
    assert all(line.count("<span") == line.count("</span>") for line in lines)
    plain = [re.sub("<span class=.>|</span>", "", str(line)) for line in lines]
    assert "<" not in "".join(plain)
    assert list(map(html.unescape, plain)) == printable(text).removesuffix("\n").split("\n")


def test_text_that_is_slow_to_highlight_is_still_shown():
    text = "word " * 30_000
    assert re.sub("<.*?>", "", str(highlighted("A.java", text)[0])) == text


def test_notes_are_in_view_name_their_own_parts_and_are_searched_in_full(show):
    parts = [part(f"part-{n}", Verdict.MISSING, 0) for n in range(30)]
    rows = [row("s1", *parts, part("slow", Verdict.TIMEOUT, 0), CODE), row("s2", FINE)]
    view = show(dashboard.render("Stack", rows))
    assert view.locator(".notes").first.inner_text().splitlines() == [
        "To review code",
        "part-0, part-1 and 28 more parts: missing",
        "slow: ran out of time",
    ]
    box = view.locator(".notes").first.bounding_box()
    assert box["x"] + box["width"] < view.viewport_size["width"]
    for typed, found in (("part-17 missing", ["s1"]), ("slow missing", []), ("s1 slow", ["s1"])):
        view.fill("#students input", typed)
        assert view.locator(NAMES).all_inner_texts() == found


def test_a_page_says_once_what_is_not_written(show):
    absent = [
        part(name, Verdict.MISSING, 0, message=f"Nothing was found for {name}. It needs game.py.")
        for name in ("rules", "draw", "win")
    ]
    view = show(page.render(report(*absent)))
    assert view.inner_text("main").count("It needs game.py") == 1
    lacking = check(
        "A failed save", Verdict.MISSING, message="Your code has no save that takes these.", weight=9
    )
    view = show(page.render(report(replace(CODE, results=(*CODE.results, lacking)))))
    assert view.inner_text("#first") == "Fix this first: write save"
    view = show(page.render(report(*(replace(one, score=None) for one in absent))))
    assert view.inner_text(".total") == "Nothing was handed in"
