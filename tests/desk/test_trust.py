"""No mark changes unseen, and a tutor can do all that marking needs. In real browsers, with slow saves."""

import io
import json
import shutil
from dataclasses import replace

import pytest
from PIL import Image
from playwright.sync_api import expect

from classroom.conftest import ASSIGNMENT, Room
from desk.conftest import keys, mark
from desk.firefox import Firefox
from mutagrade.classroom.output.folder import ReportStore
from mutagrade.course.load import load_assignment
from mutagrade.grading.scoring import scored, unconfirmed
from reports.conftest import broken_words
from support import write_tree

RUBRIC = "".join(
    f'[[part.rubric]]\nid = "{name}"\ntitle = "{title}"\npoints = {points}\n'
    for name, title, points in (("names", "Poor names", -0.25), ("long", "Long functions", -1))
)
ROSTER = (
    "id,name\ns1,Test Writer\ns2,Sign Dropper\ns3,Second Dropper\ns4,Unconfirmed Pass\ns5,Absent Student\n"
)
PARTS = ("--part=code", "--part=plan", "--part=style")
SLOW = """() => {
    const quick = fetch;
    window.fetch = (...asked) => new Promise(go => setTimeout(go, 150)).then(() => quick(...asked));
}"""


def pdf(colour):
    with io.BytesIO() as stream:
        Image.new("RGB", (300, 400), colour).save(stream, "PDF")
        return stream.getvalue()


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    room = Room(tmp_path_factory.mktemp("class"))
    settings = ASSIGNMENT.replace("plan.txt", "Plan.pdf") + RUBRIC
    write_tree(room.course, {"reference/sums/assignment.toml": settings})
    tester = f"# By Test Writer\n{room.no_negate}\n\ndef Test(f):\n    return f\n\n\n@Test\ndef t(): pass\n"
    room.hand_in(s1=tester, s2=room.no_negate, s3=f"# Mine\n{room.no_negate}", s4=room.right)
    write_tree(
        room.work, {f"s{n}/Plan.pdf": pdf("red") for n in range(1, 5)} | {"s2/Plan (1).pdf": pdf("blue")}
    )
    options = (*PARTS, "--roster", room.write("class.csv", ROSTER), "--min-similarity=0.05")
    room.grade(*options)
    # One pass of s4's is stored as grading stores a pass that a second run did not confirm.
    store, part = ReportStore(room.out), load_assignment(room.course, "sums").part("code")
    for key in (path.stem for path in (room.out / ".run/results").iterdir()):
        if (report := store.fetch(key)).student == "s4":
            first, second = report.parts[0].results
            code = replace(
                scored(part, [first, unconfirmed(second, replace(second, credit=0))]),
                review=("Plain: passed. Isolated: failed.",),
            )
            store.store(key, replace(report, parts=(code, *report.parts[1:])))
    (room.out / "staff/s4.html").unlink()
    room.grade(*options)
    return room


class Tutor:
    """A desk on a copy of the class."""

    def __init__(self, desk, out):
        self.desk, self.out = desk, out

    def open(self, page, student, **query):
        words = "".join(f"&{name}={value}" for name, value in query.items())
        page.goto(f"{self.desk.address}student?id={self.desk.handle(student)}{words}")
        page.evaluate(SLOW)
        keys(page, "")
        return page

    def saved(self, *fields):
        path = self.out / "marking/first.jsonl"
        lines = map(json.loads, path.read_text().splitlines()) if path.exists() else ()
        return [tuple(line.get(field) for field in fields) for line in lines]


@pytest.fixture
def tutor(graded, serve, tmp_path):
    out = shutil.copytree(graded.out, tmp_path / "out")
    return Tutor(serve(out, "--as=first"), out)


@pytest.fixture
def page(tutor, visit):
    return visit(tutor.desk)


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    browser = Firefox(tmp_path_factory.mktemp("firefox"))
    yield browser
    browser.close()


@pytest.fixture(params=["chromium", "firefox"])
def any_browser(request):
    return request.getfixturevalue("page" if request.param == "chromium" else "firefox")


def item(page, title):
    return page.locator("[data-digit]", has_text=title)


def shows(page, selector, text):
    page.wait_for_function(f"() => document.querySelector({selector!r})?.textContent.includes({text!r})")


@pytest.mark.parametrize("width", [1366, 683])
def test_nothing_moves_under_the_pointer(tutor, page, width):
    page.set_viewport_size({"width": width, "height": 768})
    target = item(tutor.open(page, "s2"), "Long functions")
    expect(page.locator("#similar")).to_contain_text("s3, in code")
    target.hover()
    before = target.bounding_box()["y"]
    # The override adds two paragraphs above the rubric, and taking it back removes them.
    for typed in ("1", "t9\nAgreed in person\n", "2", "t"):
        keys(page, typed)
        assert target.bounding_box()["y"] == pytest.approx(before, abs=1)
    page.keyboard.press("Backspace")
    keys(page, "\n")
    expect(page.locator("#overridden")).to_have_count(0)
    assert target.bounding_box()["y"] == pytest.approx(before, abs=1)


def test_a_second_enter_or_click_takes_nothing_back(tutor, page):
    keys(tutor.open(page, "s3"), "w\nUnclear\n\n")
    keys(page, "\n")
    expect(page.locator("#status")).to_have_text("Saved. code: waived negate changes the sign")
    item(page, "Poor names").dblclick()
    item(page, "Long functions").evaluate("button => { button.focus(); button.click(); button.click(); }")
    keys(page, "\n")
    keys(page, "\n")
    assert tutor.saved("value") == [(True,), (["names"],), (["names", "long"],)]
    keys(page, "12")
    expect(page.locator("#status")).to_have_text("Saved. style: mark taken back")


def test_a_change_of_points_keeps_its_sign_is_shown_first_and_can_be_undone(tutor, page):
    keys(tutor.open(page, "s2"), "1m\tWe spoke about this\n.1")
    page.get_by_label("Change the points of: Poor names").click()
    keys(page, "0.5\n\n")
    keys(page, "\n")
    assert page.locator("#preview tr").all_inner_texts() == [
        f"{name}\tstyle 2.75 → 2.5 (-0.25); total 10.75 → 10.5 (-0.25)"
        for name in ("Sign Dropper (s2)", "Second Dropper (s3)")
    ]
    assert ("points",) not in tutor.saved("kind")
    keys(page, "y")
    expect(mark(page, "style")).to_have_text("2.5/3")
    page.get_by_label("Change the points of: Poor names").click()
    keys(page, "+1\n")
    expect(page.locator("#preview")).to_contain_text("This makes a deduction into a bonus")
    page.keyboard.press("Escape")
    page.click("#history summary")
    assert page.locator("#history span").all_inner_texts() == [
        "style: Poor names, from -0.25 to -0.5, for everybody",
        "style: 2.75 (Poor names -0.25)",
    ]
    page.locator("#history button").first.click()
    expect(page.locator("#preview")).to_contain_text("style 2.5 → 2.75")
    page.get_by_role("button", name="Make this change").click()
    expect(mark(page, "style")).to_have_text("2.75/3")
    keys(page, "2u")
    expect(mark(page, "style")).to_have_text("2.75/3")
    page.locator("#history li", has_text="style: 1.75").get_by_text("Put back").click()
    expect(mark(page, "style")).to_have_text("1.75/3")


def test_a_waiver_for_all_is_shown_first_both_ways_and_says_when_an_override_hides_it(tutor, page):
    keys(tutor.open(page, "s3"), "0t9\nAgreed\nw\nUnclear\t \n")
    expect(page.locator("#preview")).to_contain_text("This moves the marks of 4 students")
    expect(page.locator("#preview tr", has_text="s3")).to_contain_text("code 6 → 10 (+4); total stays 9")
    keys(page, "y")
    expect(page.locator("#status")).to_contain_text("The total stays at 9, which first gave")
    expect(page.locator("#overridden")).to_contain_text("The parts come to 15")
    page.get_by_text("Take back for all").click()
    expect(page.locator("#preview tr", has_text="s1")).to_contain_text("code 10 → 6 (-4)")
    keys(page, "y")
    keys(page, "lh")
    assert page.locator(".history li span").all_inner_texts()[:2] == [
        "code: waiver of negate changes the sign taken back for everybody",
        "code: waived negate changes the sign for everybody",
    ]


def test_keys_that_wait_for_a_save_keep_their_corrections(tutor, any_browser):
    page = tutor.open(any_browser, "s3")
    page.keyboard.type("1gGood wrok")
    for key in ("Backspace", "ArrowLeft", "Backspace", "End", "r", "k", "!", "!", "Backspace"):
        page.keyboard.press(key)
    keys(page, "\n2")
    shows(page, "[data-part=style] .mark", "1.75/3")
    assert tutor.saved("value")[1][0]["text"] == "Good work!"


def test_a_key_that_cannot_wait_stops_the_comment_from_being_sent(tutor, page):
    tutor.open(page, "s3")
    held = []
    page.route("**/decision*", lambda route: held.append(route))
    page.keyboard.type("1gCareless")
    page.keyboard.press("Control+z")
    page.keyboard.press("Enter")
    while not held:
        page.wait_for_timeout(50)
    held[0].continue_()
    expect(page.locator("#ask-error")).to_contain_text("A key was lost")
    keys(page, "")
    assert tutor.saved("kind") == [("mark",)]


def test_back_returns_to_the_class_with_the_focus_on_the_student(tutor, any_browser):
    page = tutor.open(any_browser, "s1")
    keys(page, "ljj\n")
    shows(page, "h1", "Second Dropper")
    page.go_back()
    shows(page, "h1", "The class")
    assert page.evaluate("() => document.activeElement.textContent") == "Second Dropper (s3)"


def test_keys_work_after_a_click_in_a_pdf_which_stays_in_its_place(tutor, any_browser):
    page = tutor.open(any_browser, "s3")
    keys(page, "]")
    page.wait_for_function("() => document.querySelector('#document iframe') != null")
    page.evaluate("() => { document.querySelector('iframe').dataset.first = 'yes'; }")
    # The viewer has drawn the document when its red page is on the screen.
    for _ in range(300):
        red, green, _ = Image.open(io.BytesIO(page.screenshot())).convert("RGB").getpixel((400, 400))
        if red > 200 > green:
            break
    assert red > 200 > green
    page.mouse.click(400, 400)
    page.wait_for_function("() => document.activeElement.id == 'reading'")
    keys(page, "1")
    shows(page, "[data-part=style] .mark", "2.75/3")
    assert page.evaluate("() => document.querySelector('iframe').dataset.first") == "yes"


def test_one_key_settles_two_outcomes_either_way_and_export_counts_the_absent(tutor, page):
    code = tutor.open(page, "s4").locator("[data-part=code]")
    assert [" ".join(text.split()) for text in code.locator(".outcomes button").all_inner_texts()] == [
        "A Count the unconfirmed passes 10/10",
        "B Count only the confirmed passes 6/10",
    ]
    expect(code).to_contain_text("Plain: passed. Isolated: failed.")
    for key, given in (("b", "6/10"), ("a", "10/10")):
        keys(page, key)
        expect(mark(page, "code")).to_have_text(given)
        assert "not marked yet" not in code.text_content()
        tutor.desk.export()
        assert ("staff did not count it" in (tutor.out / "pages/s4.html").read_text()) == (key == "b")
    keys(page, "0,0,0,0e")
    expect(page.locator("#exported")).to_contain_text("1 total is blank: 1 with nothing handed in")
    assert "s4,Unconfirmed Pass,,10,2,3,15," in (tutor.out / "grades.csv").read_text()
    assert "unconfirmed passes" not in (tutor.out / "pages/s4.html").read_text()


def test_the_desk_says_which_document_counted_and_offers_the_other(tutor, page):
    plan = tutor.open(page, "s2").locator("[data-part=plan]")
    expect(plan).to_contain_text("Plan.pdf counted")
    expect(page.locator("#tabs")).to_contain_text("Plan (1).pdf not counted")
    plan.get_by_text("Count Plan (1).pdf").click()
    expect(plan).to_contain_text("Plan (1).pdf counted")
    expect(page.locator("#tabs")).to_contain_text("Plan.pdf not counted")


def test_hidden_names_stay_out_of_comments_and_leave_code_alone(tutor, page):
    keys(tutor.open(page, "s1"), "gWell done, Test Writer\ngTidy work\n")
    tutor.open(page, "s1", hide=1)
    assert "# By [hidden]" in page.inner_text("#reading")
    assert "@Test" in page.inner_text("#reading")
    assert "Writer" not in page.content()
    page.locator(".comment button").first.click()
    expect(page.locator("#ask textarea")).to_have_value("Well done, [hidden]")
    page.keyboard.press("End")
    keys(page, "!\n.g")
    expect(page.locator("#earlier li")).to_have_text(["Tidy work"])
    assert tutor.saved("value")[-1][0]["text"] == "Well done, Test Writer!"


def test_one_comment_reaches_all_who_made_a_mistake_and_every_page_fits(tutor, page):
    keys(tutor.open(page, "s1"), "lsw\nMind the sign\n")
    expect(page.locator("#preview")).to_contain_text("This reaches 3 students")
    keys(page, "y")
    expect(page.locator(".mistake .comment")).to_have_text("Mind the sign")
    tutor.desk.export()
    reached = [n for n in range(1, 6) if "Mind the sign" in (tutor.out / f"pages/s{n}.html").read_text()]
    assert reached == [1, 2, 3]
    for typed in ("", "h", "l", "n"):
        keys(page, typed)
        for width in (683, 360):
            page.set_viewport_size({"width": width, "height": 700})
            assert broken_words(page) == []
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
