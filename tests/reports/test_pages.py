"""The student page and the dashboard, in a real browser."""

from dataclasses import replace

import pytest

from mutagrade.reports import dashboard, page, pictures
from mutagrade.reports.standing import Adjustment, Standing
from reports.samples import (
    BROKEN,
    CODE,
    ESSAY,
    HOSTILE,
    ORDINARY,
    TESTS,
    large_class,
    picture,
    report,
    row,
    saying,
)

PHONE = {"width": 360, "height": 700}
FIRST_CELLS = "#students tbody tr:not([hidden]) th"


def fits(view):
    return view.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_page_draws_expected_beside_actual(show):
    view = show(page.render(ORDINARY))
    expected = view.get_by_role("img", name="An empty stack").bounding_box()
    actual = view.get_by_role("img", name="One item").bounding_box()
    assert expected["y"] == actual["y"]
    assert expected["x"] + expected["width"] <= actual["x"]
    text = view.inner_text("body")
    assert all(
        said in text for said in ("11/20", "yours returned 1", "never looked", "First hint", "Stack.PY")
    )


def test_the_page_gives_final_marks_and_keeps_flags_for_staff():
    standing = Standing(
        student="s001",
        marks={"code": 8, "essay": 7},
        total=13.5,
        days_late=1,
        late_penalty=1.5,
        band="Credit",
        redeemed=17.25,
        adjustments=(Adjustment(kind="waiver", target="Long runs", reason="An erratum"),),
        comment="Well argued",
        commits={"code": "abc123"},
        ignored_commits=("def456",),
        flags=("Look at this",),
    )
    html = page.render(report(CODE, ESSAY), standing=standing)
    marks = ("13.5/20", "8/10", "7/10", "automatic mark of 6", "1 day late", "&minus;1.5", "Credit", "17.25")
    assert [s for s in (*marks, "An erratum", "Well argued", "abc123", "def456") if s not in html] == []
    assert "not marked yet" not in html
    assert "Look at this" not in html
    assert "Look at this" in page.render(report(CODE, ESSAY), standing=standing, staff=True)


def test_hostile_text_stays_text_and_fits_a_phone(show):
    text = HOSTILE + "W" * 300
    graded = saying(text)
    fields = {"name": text, "team": text, "band": text, "comment": text, "flags": (text,)}
    rows = [row(text + n, *graded.parts, **fields | {"team": n}) for n in "12"]
    rows[0] = replace(rows[0], page="javascript:window.hacked=1#")
    for html, scripts in (
        (page.render(graded, standing=Standing(student=text, **fields), staff=True), 0),
        (dashboard.render(text, rows, absent=[text], unmatched=[text]), 1),
    ):
        view = show(html, viewport=PHONE)
        view.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        assert view.evaluate("[document.images.length, document.scripts.length]") == [0, scripts]
        assert view.evaluate("[...document.links].every(link => link.protocol == 'file:')")
        assert '<img src=x onerror="window.hacked=1">' in view.inner_text("body")
        assert fits(view)


@pytest.mark.parametrize(
    "shape",
    [
        {"shape": "script"},
        {"shape": "circle", "x": '1" onload="x', "y": 1, "radius": 1},
        {"shape": "circle", "x": float("nan"), "y": 1, "radius": 1},
        {"shape": "circle", "x": 1, "y": 1, "radius": 1, "fill": "url(x)"},
        {"shape": "circle", "x": 1, "y": 1, "radius": 1, "fill": "#000000\n"},
        {"shape": "polygon", "points": [[1]]},
        {"shape": "rect"},
        None,
    ],
)
def test_a_picture_with_a_bad_shape_is_left_out(shape):
    assert pictures.svg(picture("Fine")).startswith("<svg")
    assert pictures.svg(picture("Fine") | {"shapes": [shape]}) == ""


def test_the_dashboard_sorts_and_searches_by_keyboard(show):
    rows = [
        row("s1", replace(CODE, score=10), TESTS, name="Student É"),
        row("s2", BROKEN, TESTS),
        row("s3", replace(CODE, score=2), TESTS),
    ]
    html = dashboard.render("Stack", rows, absent=["s4"], unmatched=["stray.zip"])
    view = show(html)
    assert view.get_attribute(f"{FIRST_CELLS} a", "href") == "./pages/s1.html"
    assert all(said in view.text_content("#attention") for said in ("No JDK", "s4", "stray.zip"))
    assert view.locator(".matrix tbody tr").first.locator("td").all_inner_texts() == ["1", "✓", "✗", "✗"]
    view.focus("#students input")
    for key in ("Tab", "Tab", "Tab", "Enter"):
        view.keyboard.press(key)
    assert view.locator(FIRST_CELLS).all_inner_texts() == ["s3", "Student É s1", "s2", "s4"]
    view.keyboard.press("Space")
    assert view.locator(FIRST_CELLS).all_inner_texts() == ["Student É s1", "s3", "s2", "s4"]
    assert view.inner_text("#students [aria-sort=descending]") == "Total /20"
    view.fill("#students input", "grader ERROR")
    assert view.locator(FIRST_CELLS).all_inner_texts() == ["s2"]


def test_the_dashboard_finds_any_of_3000_students(show):
    view = show(dashboard.render("Stack", list(large_class(3000))))
    assert view.inner_text("#students [role=status]") == "Showing 50 of 3000"
    view.click("#students thead button")
    view.click("#students thead button")
    assert view.inner_text(FIRST_CELLS) == "s2999"
    view.fill("#students input", "s12")
    view.click("#students .more")
    assert view.locator(FIRST_CELLS).count() == 100
    view.fill("#matrix-1 input", "s2998")
    assert view.locator(".matrix tbody tr:not([hidden]) th").all_inner_texts() == ["s2998"]


def test_without_scripts_every_row_is_shown(show):
    view = show(dashboard.render("Stack", list(large_class(60))), java_script_enabled=False)
    assert view.locator("#students tbody tr").last.is_visible()


def test_an_empty_class_has_a_dashboard():
    assert "s001" in dashboard.render("Stack", [], absent=["s001"])
