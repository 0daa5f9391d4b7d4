"""Generated mutants, `verify --deep`, and the `mutants` commands."""

import re
from collections import Counter

import pytest

from mutagrade.course.load import assignment_names, load_assignment
from mutagrade.errors import UsageError
from mutagrade.mutants.candidates import candidates
from mutagrade.mutants.judges import edited_results
from mutagrade.mutants.screening import Screen
from mutagrade.mutants.survivors import Tally, accepted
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
    source = source.replace(
        "    done = 0", "    done = 0\n    end = time.process_time() + 5  # pragma: no mutate"
    )
    source = source.replace(
        "        done += 1",
        "        done += 1\n        assert time.process_time() < end  # pragma: no mutate",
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


def test_each_guard_is_forgotten_in_turn():
    source = (
        "def f(é):\n    if (é < 0\n        or é > 9):\n        raise ValueError\n"
        "    if é == 'é': raise KeyError\n    if é:  # pragma: no mutate\n        raise OSError\n"
        "    if not é:\n        return\n"
    )
    changes = [each.after for each in candidates("python", "f.py", source) if "False" in each.after]
    assert changes == ["if (False):", "if False: raise KeyError"]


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
    assignment, alive = bundled("backgammon"), set()
    for language in assignment.languages:
        screen, tally = Screen(grader_for(assignment), language), Tally()
        for candidate in screen.candidates():
            tally.add(candidate, screen.judge(candidate, enough=1))
        alive |= {candidate.id for candidate, _ in tally.survivors}
        counts = f"| {tally.exposed} of {tally.exposed + len(tally.survivors)} |"
        assert counts in next(line for line in manual().splitlines() if line.startswith("| backgammon |"))
    assert alive == accepted(assignment).keys()


def test_concentration_marks_the_corners_of_its_records():
    screen = Screen(grader_for(bundled("concentration")), "java")
    # An unpaired Z, a last line break, an empty guess, empty positions, an escape, and a cut inside a string.
    ids = [
        "isCorrectBoard-eda0ce",
        "parse-ea35fe",
        "object-f96717",
        "array-1b8adb",
        "escaped-9e765b",
        "next-c1c7d5",
    ]
    exposed = [
        each.id for each in screen.candidates() if each.id in ids and screen.judge(each, enough=1).failures
    ]
    assert exposed == ids


@pytest.mark.parametrize("name", assignment_names(ROOT))
def test_recorded_survivors_match_the_reference_and_the_manual(name):
    assignment = bundled(name)
    kinds, ids = accepted(assignment), Counter()
    for language in assignment.languages:
        sources = assignment.sources(language).items()
        found = [each.id for path, text in sources for each in candidates(language, path, text)]
        ids.update(found)
        row = re.search(rf"\| {name} \| (?P<python>.+) \| (?P<java>.+) \|", manual())
        exposed, tried = map(int, row[language].split(" of "))
        assert tried - exposed == sum(each in kinds for each in found)
    assert all(ids[survivor] == 1 for survivor in kinds)


def manual():
    return (ROOT / "docs/developer/measurements.md").read_text()


def test_quoridor_refuses_a_straight_jump_between_two_walls():
    assignment = bundled("quoridor")
    sources = assignment.sources("python")
    sources["quoridor_board.py"] = sources["quoridor_board.py"].replace(
        "if behind else sides", "if behind else [side or step((), opponent, direction) for side in sides]"
    )
    results = (result for _, result in edited_results(grader_for(assignment), "python", sources))
    assert next(result for result in results if not result.credit).name.startswith(
        "A sideways jump is stopped"
    )
