"""Generated mutants, `verify --deep`, and the `mutants` commands."""

import math
import re
import tomllib
from collections import Counter

import pytest

from counter import write_course
from mutagrade.authoring.candidates import candidates
from mutagrade.authoring.generating import Shortlist
from mutagrade.authoring.scaffold import scaffold
from mutagrade.authoring.screening import Screen
from mutagrade.authoring.survivors import Tally, accepted, survivors_path
from mutagrade.authoring.verify import verify
from mutagrade.course.load import assignment_names, load_assignment
from mutagrade.errors import UsageError
from support import ROOT, bundled, grader_for, mutagrade, write_tree

SOURCE = """\
from functools import cache

SIZES = [0] * 3


@cache
def steps(count):
    done = 0
    while done != count:
        done += 1
    return (done + 0)


def both(count):
    if count < 0:
        raise ValueError("négatif")
    count += 2
    count += 2
    return "é" + str(count)
"""
ASSIGNMENT = """\
format = 1
title = "Steps"
languages = ["python"]
limits.seconds = 0.25
[[part]]
id = "code"
kind = "implementation"
points = 1
python.files = ["steps.py"]
"""
CHECKS = """\
from mutagrade.checks import check, expect

@check("code")
def test_steps(student):
    expect(student.call("steps", 3), 3)
"""


@pytest.fixture
def steps(tmp_path):
    """A course whose one check leaves holes. A candidate that loops ends itself, whatever the limits do."""
    source = SOURCE.partition("\n\n\ndef both")[0].replace("import cache", "import cache\nimport time")
    source = source.replace("    done = 0", "    done = 0\n    end = time.time() + 5  # pragma: no mutate")
    source = source.replace(
        "        done += 1", "        done += 1\n        assert time.time() < end  # pragma: no mutate"
    )
    files = {"assignment.toml": ASSIGNMENT, "checks.py": CHECKS, "python/steps.py": source + "\n"}
    write_tree(tmp_path / "reference/steps", files | {"python/unmarked.py": "LIMIT = 1\n"})
    return tmp_path


def test_each_edit_gives_its_candidate():
    found = list(candidates("python", "steps.py", SOURCE))
    assert len({each.id for each in found}) == len({each.source for each in found}) == len(found) > 15
    for each in found:
        assert SOURCE.count(each.edit.find) == 1
        assert SOURCE.replace(each.edit.find, each.edit.replace) == each.source
        assert "@cache\ndef steps" in each.source
        compile(each.source, "steps.py", "exec")


def test_decorated_code_is_changed_and_messages_are_not():
    changes = {each.after for each in candidates("python", "steps.py", SOURCE)}
    assert {"done += 2", "return (done - 0)", 'return "é" + str(None)'} <= changes
    assert not any("raise" in change for change in changes)


def test_ids_outlive_moved_lines():
    moved = "# A new first line.\n\n" + SOURCE.replace("    done = 0", "    # Why.\n    done = 0")
    assert [each.id for each in candidates("python", "a.py", moved)] == [
        each.id for each in candidates("python", "a.py", SOURCE)
    ]


def test_deep_lists_survivors_until_they_have_a_reason(steps):
    first = mutagrade("verify", "--deep", "--course", steps)
    assert first.returncode == 0
    assert "Left out: 0 that do not load" not in first.stdout
    assert "and 0 that hang" not in first.stdout
    assert "equivalent or a hole" in first.stdout
    assert "+ return (done - 0)" in first.stdout
    assert "unmarked.py" not in first.stdout
    ids = re.findall(r"(\S+)  python/steps.py:\d+", first.stdout)
    reasons = f'format = 1\n[[accepted]]\nkind = "equivalent"\nreason = "Unused"\nids = {[*ids, "gone-1"]}\n'
    write_tree(steps, {"mutants/steps.survivors.toml": reasons})
    second = mutagrade("verify", "--deep", "--course", steps).stdout
    assert "without a reason" not in second
    assert f"Survivors with a reason: {len(ids)} equivalent." in second
    assert re.search("No longer survivors.*: gone-1", second)


def test_generated_bugs_are_sound_distinct_and_never_written_twice(tmp_path):
    scaffold(tmp_path, "lab", "python")
    # The example's tests would miss the new graded bugs, and so lose marks.
    (tmp_path / "submissions").rename(tmp_path / "unused")
    folder = tmp_path / "mutants/lab"
    dry = mutagrade("mutants", "generate", "lab", "--count", 2, "--dry-run", "--course", tmp_path)
    assert "Would write 2 graded bugs" in dry.stdout
    assert not list(folder.glob("generated-*"))
    mutagrade("mutants", "generate", "lab", "--count", 2, "--course", tmp_path)
    written = {path: path.read_text() + "# Mine now.\n" for path in folder.glob("generated-*")}
    assert len(written) == 2
    for path, text in written.items():
        assert str(path) in dry.stdout
        path.write_text(text)
    assert mutagrade("mutants", "generate", "lab", "--count", 50, "--course", tmp_path).returncode == 0
    assert {path: path.read_text() for path in written} == written
    assignment = load_assignment(tmp_path, "lab")
    assert not [fault for proof in verify(grader_for(assignment)) for fault in proof.faults]
    screen = Screen(grader_for(assignment))
    again = Shortlist(assignment, screen, 50)
    for candidate in screen.candidates():
        again.consider(candidate)
    assert (again.finds, again.merged) == ([], 12)


def test_survivors_and_hangs_are_never_written(steps):
    assignment = load_assignment(steps, "steps")
    screen = Screen(grader_for(assignment))
    shortlist = Shortlist(assignment, screen, 50)
    for candidate in screen.candidates():
        if candidate.after in ("done += 2", "return (done - 0)", "return (done + 1)"):
            shortlist.consider(candidate)
    assert (shortlist.tally.hung, len(shortlist.tally.survivors)) == (1, 1)
    assert [find.candidate.after for find in shortlist.finds] == ["return (done + 1)"]


def test_stopping_early_keeps_the_hardest(tmp_path):
    write_course(tmp_path)
    for path in (tmp_path / "mutants/counter").glob("[123]-*"):
        path.unlink()
    assignment = load_assignment(tmp_path, "counter")
    screen = Screen(grader_for(assignment))
    short, full = Shortlist(assignment, screen, 2), Shortlist(assignment, screen, 50)
    for candidate in screen.candidates():
        short.consider(candidate)
        full.consider(candidate)
    assert [find.candidate for find in short.finds] == [find.candidate for find in full.finds[:2]]
    failures = [len(screen.judge(find.candidate, enough=math.inf).failures) for find in full.finds]
    assert failures == sorted(failures)
    assert failures[0] < failures[-1]


def test_with_two_languages_generated_bugs_are_challenges(tmp_path):
    write_course(tmp_path)
    mutagrade("mutants", "generate", "counter", "--count", 1, "--course", tmp_path)
    (bug,) = load_assignment(tmp_path, "counter").select("python", "bug", "challenge")
    assert bug.hints
    assert not bug.covers("java")


def test_list_and_show():
    table = mutagrade("mutants", "list", "backgammon").stdout.splitlines()
    assert len(table) == len(bundled("backgammon").mutants) + 1
    assert re.match(r"1 +bug-01-too-far +bug +graded +python, java +A man may move", table[1])
    shown = mutagrade("mutants", "show", "backgammon", "1").stdout
    assert "-        in_reach = 1 <= distance <= MAX_MOVE\n+        in_reach = 1 <= distance\n" in shown
    assert re.search(r"board\.move\(\d+, \d+\)\n.*expected", shown)
    unknown = mutagrade("mutants", "show", "backgammon", "bug-01-to-far")
    assert unknown.returncode == 2
    assert "Did you mean bug-01-too-far?" in unknown.stderr


def test_a_language_that_the_assignment_lacks_is_refused(steps):
    with pytest.raises(UsageError, match="steps: there is no Java reference"):
        Screen(grader_for(load_assignment(steps, "steps")), "java")


def test_backgammon_has_no_survivor_without_a_reason():
    screen, tally = Screen(grader_for(bundled("backgammon"))), Tally()
    for candidate in screen.candidates():
        tally.add(candidate, screen.judge(candidate, enough=1))
    assert {candidate.id for candidate, _ in tally.survivors} == accepted(bundled("backgammon")).keys()
    assert f"| backgammon | {tally.exposed + len(tally.survivors)} | {tally.exposed} |" in manual()


@pytest.mark.parametrize("name", assignment_names(ROOT))
def test_recorded_survivors_match_the_reference_and_the_manual(name):
    assignment = bundled(name)
    sources = assignment.sources("python")
    ids = Counter(each.id for path, text in sources.items() for each in candidates("python", path, text))
    assert all(ids[survivor] == 1 for survivor in accepted(assignment))
    for group in tomllib.loads(survivors_path(assignment).read_text())["accepted"]:
        assert f"| {name} | {group['kind']} | {len(group['ids'])} | {group['reason']} |" in manual()


def manual():
    return (ROOT / "docs" / "mutants.md").read_text()
