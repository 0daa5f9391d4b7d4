"""Tutors mark a nested grid class in a real browser."""

import csv
import io
import shutil

import pytest
from playwright.sync_api import expect

from desk.conftest import keys, mark
from support import ROOT, mutagrade, write_tree

EXAMPLES = ROOT / "submissions/nestedgrid"
WORK = {"101": "python-down-goes-left", "102": "python-flat-table", "103": "python-parents-visible"}
GRADEBOOK = """Student,ID,Section,Tutor,Nested grid (7)
    Points Possible,,,,10.00
Goes Left,101,A,first,
Flat Table,102,A,second,
Parents Visible,103,A,second,
"""
SCRIPT = "</code><script>document.title='ran'</script><img src=x onerror=\"document.title='ran'\">"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    top = tmp_path_factory.mktemp("grid")
    for student, example in WORK.items():
        shutil.copytree(EXAMPLES / example, top / "work" / student)
    hostile = {f"{SCRIPT.replace('/', '')}.py": f"# {SCRIPT}\n", "page.html": SCRIPT, "picture.png": SCRIPT}
    write_tree(top / "work/103", hostile | {"picture.svg": f"<svg>{SCRIPT}</svg>", "Plan.pdf": SCRIPT})
    write_tree(top, {"gradebook.csv": GRADEBOOK})
    options = ["--out=out", "--roster=gradebook.csv", "--jobs=1", "--seed=1"]
    done = mutagrade("grade", "nestedgrid", "work", *options, cwd=top)
    assert done.returncode == 0, done.stderr
    # A tutor has only the run folder.
    shutil.rmtree(top / "work")
    (top / "gradebook.csv").unlink()
    return top / "out"


@pytest.fixture
def out(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "out")


def automatic(page):
    return sum(float(mark(page, part).inner_text().split("/")[0]) for part in ("plan", "functionality"))


def test_two_tutors_mark_at_once_settle_an_appeal_and_export_after_a_kill(out, serve, visit):
    first_desk, second_desk = serve(out, "--as=first"), serve(out, "--as=second")
    first, second = visit(first_desk), visit(second_desk)
    expect(first.locator("h1")).to_have_text("Goes Left (101)")
    expect(second.locator("h1")).to_have_text("Flat Table (102)")
    earned = {"101": automatic(first), "102": automatic(second)}

    keys(first, "1p14jjjcSay what this is for\n")
    keys(second, "1p3")
    expect(mark(first, "readability")).to_have_text("0.75/1")
    expect(mark(first, "design")).to_have_text("3/3")
    expect(first.locator("[data-line='3'] + .comment")).to_contain_text("Say what this is for")
    expect(mark(second, "design")).to_have_text("?/3")
    keys(second, "5jcwhat")
    second.keyboard.press("ArrowDown")
    keys(second, "\n")
    expect(second.locator("[data-line='1'] + .comment")).to_contain_text("Say what this is for")
    expect(second.locator("#progress")).to_have_text("1 of 2 marked")

    second_desk.kill()
    keys(second, "7")
    expect(second.locator("#status")).to_contain_text("Not saved")
    second_desk = serve(out, "--as=second")
    second = visit(second_desk)
    expect(second.locator("h1")).to_have_text("Parents Visible (103)")
    earned["103"] = automatic(second)

    # The first tutor has run out of students, and takes the one that the second is reading.
    keys(first, "n")
    expect(first.locator("h1")).to_have_text("The class")
    first.goto(second.url.replace(second_desk.address, first_desk.address))
    keys(second, "0p25")
    keys(first, "pm2,5\n")
    expect(first.locator(".dispute")).to_contain_text("second")
    expect(mark(first, "design")).to_have_text("?/3")
    keys(first, "e")
    expect(first.locator("#exported")).to_contain_text("1 total is blank: 1 still to mark")
    first.keyboard.press("Escape")
    first.get_by_role("button", name="Keep second's").click()
    expect(first.locator("#ask")).to_be_visible()
    keys(first, "We talked it over\n")
    expect(mark(first, "design")).to_have_text("1.5/3")

    # Student 101 appeals, and the second tutor hears it.
    second.goto(f"{second_desk.address}class?share=")
    keys(second, "j")
    second.keyboard.press("Enter")
    expect(second.locator("h1")).to_have_text("Goes Left (101)")
    keys(second, "0Appeal upheld\n")
    expect(mark(second, "readability")).to_have_text("1/1")
    second.locator("#history summary").click()
    expect(second.locator("#history .replaced", has_text="readability: 0.75")).to_contain_text("first")

    # Student 102 has this item from the other tutor.
    second.get_by_label("Change the points of: Names do not say").click()
    expect(second.locator("#ask")).to_be_visible()
    keys(second, "-0.5\n")
    keys(second, "y")

    first_desk.kill()
    keys(second, "e")
    with second.expect_download() as download:
        second.get_by_role("link", name="canvas.csv").click()
    rows = csv.DictReader(io.StringIO(download.value.path().read_text()))
    by_hand = {"101": 1 + 3, "102": 0.5 + 0.75, "103": 1 + 1.5}
    assert {row["ID"]: float(row["Nested grid (7)"]) for row in rows if row["ID"]} == pytest.approx(
        {student: earned[student] + by_hand[student] for student in WORK}
    )
    page = (out / "pages/101.html").read_text()
    assert all(said in page for said in ("Say what this is for", "A tree of blocks", "Appeal upheld"))
    assert sorted(path.name for path in (out / "marking").iterdir()) == ["first.jsonl", "second.jsonl"]


def test_nothing_that_was_handed_in_runs_in_the_page(out, serve, visit):
    desk = serve(out, "--as=second")
    page = visit(desk)
    keys(page, ".")
    keys(page, f"g{SCRIPT}\n")
    shown = []
    for _ in range(page.locator("#tabs a").count()):
        keys(page, "]")
        shown.append(page.inner_text("#reading"))
        assert page.title().startswith("Parents Visible")
        assert page.locator("script").count() == 1
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert sum(SCRIPT in text for text in shown) == 3
    expect(page.locator("#marks .comment")).to_contain_text(SCRIPT)
    # Even markup that got past the templates would be inert.
    page.evaluate("text => document.body.insertAdjacentHTML('beforeend', text)", SCRIPT)
    page.wait_for_function("() => [...document.images].every(image => image.complete)")
    assert page.title().startswith("Parents Visible")


def test_a_waiver_and_an_override_need_no_mouse_and_back_works(out, serve, visit):
    page = visit(serve(out, "--as=first"))
    before = automatic(page)
    keys(page, "w")
    page.keyboard.press("Enter")
    expect(page.locator("#ask")).to_be_visible()
    keys(page, "The handout was unclear\n")
    expect(page.locator(".result.waived")).to_have_count(1)
    assert automatic(page) > before
    keys(page, "t11\n")
    expect(page.locator("#ask-error")).to_contain_text("from 0 to 10")
    page.keyboard.press("Escape")
    keys(page, "t9\nAgreed in person\n")
    expect(page.locator("#total .mark")).to_have_text("9/10")
    keys(page, "di")
    assert "Goes Left" not in page.content()
    page.go_back()
    expect(page.locator("h1")).to_have_text("Goes Left (101)")
    expect(page.locator(".line.added").first).to_be_visible()


def test_a_long_rubric_is_marked_by_keyboard_and_says_what_it_lacks(room, serve, visit):
    table = '[[part.rubric]]\nid = "g{0}-{1}"\ngroup = "Group {0}"\ntitle = "Level {1}"\npoints = {2}\n'
    room.configure("".join(table.format(group, n, n / 4) for group in range(3) for n in range(4)))
    room.hand_in(half=room.no_negate)
    room.grade("--part=code", "--part=style")
    page = visit(serve(room.out, "--as=first"))
    page.locator(".result summary").click()
    keys(page, "47")
    expect(page.locator(".pad h3:has(.tag)")).to_have_text("Group 2 choose one")
    expect(mark(page, "style")).to_have_text("?/3")
    page.get_by_label("Marking as").fill("second")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    keys(page, "")
    keys(page, "p2")
    expect(mark(page, "style")).to_have_text("1.5/3")
    item = page.get_by_role("button", name="2 Level 1", exact=True).first
    item.click()
    expect(mark(page, "style")).to_have_text("1/3")
    expect(item).to_be_focused()
