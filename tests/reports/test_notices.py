"""Notices that need no action are in the JSON, and in nothing that people read."""

import codecs
import io
import json
import zipfile
from dataclasses import replace
from types import SimpleNamespace

import pytest

from counter import assignment, code
from mutagrade.course.model import Disclosure
from mutagrade.intake.read import submission_from
from mutagrade.reports import formats, json_format
from mutagrade.reports.notices import worth_reading
from mutagrade.results import Verdict
from reports.samples import CODE, ESSAY, part, report
from support import ROOT, grade

OPEN = SimpleNamespace(before=Disclosure(), release=Disclosure())
IGNORED = "Ignored {}: build output and tools' files are never used."
OUTCOMES = {
    "full": part("code", Verdict.PASSED, 10),
    "wrong": CODE,
    "unbuilt": part("code", Verdict.BUILD_ERROR, 0),
    "missing": part("code", Verdict.MISSING, 0),
}


@pytest.mark.parametrize(
    ("notice", "shown_when"),
    [
        ("Read Stack.java with its CRLF line ends as LF.", ""),
        ("Read stack.py as UTF-16-LE.", ""),
        (IGNORED.format(".git/, .idea/ and lab/__pycache__/"), ""),
        ("Took a/stack.py and not b/stack.py, since it is the same.", ""),
        (IGNORED.format(".git/ and out/"), "missing"),
        (IGNORED.format("lib/gson.jar"), "unbuilt missing"),
        ("Moved Stack.java from package lab to the default package.", "unbuilt"),
        ("Read stack (1).py as stack.py.", "unbuilt"),
        ("Supplied Item.java, since the submission has none.", "unbuilt"),
        ("Read stack.py as Windows-1252.", "wrong unbuilt missing"),
        ("Took a/stack.py and not b/stack.py, since it is nearest.", "full wrong unbuilt missing"),
        ("Used our Item.java in place of Item.java, which was edited.", "full wrong unbuilt missing"),
        ("A sentence of a later version.", "full wrong unbuilt missing"),
    ],
)
def test_a_notice_is_shown_only_where_it_can_matter(notice, shown_when):
    shown = [name for name, p in OUTCOMES.items() if worth_reading(report(p, ESSAY, repairs=(notice,)))]
    assert shown == shown_when.split()


@pytest.fixture(scope="module", params=["python", "java"])
def untidy(request):
    """Work with a wrong answer in it, as a zip of a clone that was edited on Windows."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("lab/.git/HEAD", "ref: refs/heads/main")
        for name, text in code(request.param).items():
            text = text.replace("amount > 0", "amount > 2").replace("\n", "\r\n")
            archive.writestr(f"lab\\work\\{name}", codecs.BOM_UTF8 + text.encode())
    return grade(assignment(), submission_from("untidy", {"lab.zip": packed.getvalue()}), parts=("code",))


@pytest.mark.parametrize("name", ["text", "html", "junit", "markdown", "gradescope"])
def test_untidy_work_reads_as_tidy_work_does(untidy, name):
    assert untidy.score < untidy.max_score
    assert len(json.loads(formats.render("json", untidy, OPEN))["repairs"]) == 6
    assert formats.render(name, untidy, OPEN) == formats.render(name, replace(untidy, repairs=()), OPEN)


def test_a_report_of_the_release_follows_the_same_rule():
    data = json.loads((ROOT / "tests/release/1.0.0/run/reports/java-flawed.json").read_text())
    kept = "Left out data/big.csv: there is no room for so much data."
    data["repairs"] = [IGNORED.format(".git/"), "Read Counter.java with its CRLF line ends as LF.", kept]
    assert worth_reading(json_format.from_data(data)) == [kept]
