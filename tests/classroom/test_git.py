"""Grading repositories at a deadline, and collecting them."""

import json

import pytest

from mutagrade.classroom.handins import git
from mutagrade.classroom.handins.collect import addresses, read_list
from mutagrade.classroom.handins.history import read_history
from mutagrade.classroom.handins.layouts import discover
from mutagrade.classroom.handins.sources import Commit
from mutagrade.classroom.sheets.roster import read_roster
from mutagrade.errors import UsageError
from mutagrade.results import Verdict
from support import mutagrade, write_tree

DEADLINE = ("--deadline", "2030-03-14 17:00 Europe/Paris")
EARLY, DUE = "2030-03-01T12:00:00Z", "2030-03-14T16:00:00Z"
LATE, TOO_LATE = "2030-03-14T16:00:01Z", "2030-03-20T00:00:00Z"


def snapshot(folder):
    return {
        path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in folder.rglob("*")
    }


def test_each_part_takes_the_best_commit_for_its_own_deadline(room):
    room.configure("[policy]\nlate = { percent_per_day = 10, window_days = 2 }")
    histories = {
        "improves": {EARLY: room.no_double, LATE: room.right, TOO_LATE: room.no_negate},
        "worsens": {DUE: room.no_negate, LATE: room.no_double},
        "extended": {EARLY: room.no_double, TOO_LATE: room.right},
        "too-late": {TOO_LATE: room.right},
    }
    commits = {
        name: [
            room.commit(room.work / name, when, {"sums.py": code, "plan.txt": "A plan"})
            for when, code in line.items()
        ]
        for name, line in histories.items()
    }
    room.git(room.top, "init", "--quiet", room.work / "empty")
    write_tree(room.work / "worsens", {"sums.py": room.right})
    before = snapshot(room.work)
    options = ["--part", "code", "--part", "plan", *DEADLINE, "--deadline", "plan=2030-03-05"]
    options += ["--extensions", room.write("more.csv", "student,days\nextended,7\n")]
    done = room.grade(*options)
    assert room.scores() == {
        "improves": "11",
        "worsens": "6",
        "extended": "12",
        "too-late": "0",
        "empty": "0",
    }
    assert f"Later commits were ignored: {commits['improves'][2][:12]}" in room.rows()["improves"]["notes"]
    assert done.stdout.count("Later commits were ignored") == 1
    inputs = json.loads((room.out / "reports/improves.json").read_text())["inputs"]
    assert [inputs["commit.plan"], inputs["commit.code"]] == commits["improves"][:2]
    assert snapshot(room.work) == before
    room.commit(room.work / "too-late", DUE, {"sums.py": room.no_negate})
    again = room.grade(*options).stdout
    assert "Graded 1," in again and "builds on 1 commit dated after it" in again


def test_the_default_branch_counts_and_side_work_only_once_merged(room):
    origin, clone = room.top / "origin", room.top / "clone"
    first = room.commit(origin, EARLY, {"a": "1"})
    room.git(origin, "branch", "--move", "trunk")
    room.git(origin, "switch", "--quiet", "--create", "main")
    room.commit(origin, DUE, {"b": "2"})
    room.git(origin, "switch", "--quiet", "trunk")
    room.git(origin, "merge", "--no-ff", "--message=Merge", "main", when=TOO_LATE)
    room.git(room.top, "clone", "--quiet", origin, clone)
    room.git(clone, "switch", "--quiet", "main")
    refs = git.refs(clone / ".git")
    history = read_history(clone / ".git", refs.tip, refs)
    assert [revision.sha for revision in history.line] == [room.git(origin, "rev-parse", "trunk"), first]
    assert history.commits == 3
    assert git.unpushed(clone / ".git") == git.unpushed(origin / ".git") == 0
    room.commit(clone, DUE, {"c": "3"})
    assert git.unpushed(clone / ".git") == 1


def test_nothing_that_a_repository_names_is_run(room):
    folder, witness = room.work / "s1", room.top / "ran"
    files = {"sums.py": room.right, ".gitattributes": "* filter=x diff=x export-ignore\n"}
    folder.mkdir()
    (folder / "link.py").symlink_to(room.course / "reference/sums/python/sums.py")
    sha = room.commit(folder, EARLY, files)
    trap = room.write("trap", f"#!/bin/sh\ntouch {witness}\n")
    trap.chmod(0o755)
    programs = (
        "core.fsmonitor",
        "core.pager",
        "filter.x.smudge",
        "diff.x.textconv",
        "remote.origin.uploadpack",
    )
    promisor = {
        "remote.origin.url": room.top,
        "remote.origin.promisor": "true",
        "extensions.partialClone": "origin",
    }
    for key, value in (dict.fromkeys(programs, trap) | promisor).items():
        room.git(folder, "config", key, value)
    assert git.default_tip(folder / ".git") == sha
    assert sorted(Commit(folder / ".git", sha).load("s1").files) == [".gitattributes", "sums.py"]
    # A missing object is what would set off a fetch.
    assert Commit(folder / ".git", "1" * 40).load("s1").problem[0] is Verdict.ERROR
    assert not witness.exists()


def test_a_stray_git_folder_does_not_hide_what_was_handed_in(room):
    room.commit(room.work / "s1", EARLY, {"sums.py": "old"})
    room.hand_in(s1=room.right, s2=room.right, s3=room.right)
    assert discover(room.work).hand_ins[0].source.load("s1").files["sums.py"] == room.right.encode()


def test_the_collected_list_defeats_a_forged_date(room):
    origins = room.top / "origins"
    seen = room.commit(origins / "octo-a", EARLY, {"sums.py": room.no_double})
    room.commit(origins / "octo-b", EARLY, {"sums.py": room.right})
    roster = room.write(
        "roster.csv", "id,github_username\ns1,octo-a\ns2,octo-b\ns3,gone\ns4,../origins/octo-b\n"
    )
    command = ("collect", roster, "--url", f"{origins}/{{github_username}}", "--out", room.work)
    first = mutagrade(*command)
    assert first.returncode == 1 and "Collected 2 of 4" in first.stdout
    assert "Could not reach s3: " in first.stdout and "Could not reach s4: " in first.stdout
    listed = first.stdout.rpartition("List of commits: ")[2].strip()
    assert (room.work / "s1/sums.py").read_text() == room.no_double

    write_tree(origins / "octo-a", {"sums.py": room.right})
    room.git(origins / "octo-a", "commit", "--quiet", "--all", "--amend", "--message=Forged", when=EARLY)
    mutagrade(*command)
    assert (room.work / "s1/sums.py").read_text() == room.right
    assert read_list(room.work / "commits.csv")["s1"].commit != seen
    room.git(room.work / "s1", "reflog", "expire", "--expire=all", "--all")
    room.git(room.work / "s1", "gc", "--quiet", "--prune=now")
    done = room.grade(*DEADLINE, "--roster", roster, "--commits", listed)
    assert room.scores() == {"s1": "4", "s2": "10", "s3": "", "s4": ""}
    assert "s1: Later commits were ignored" in done.stdout and "Matches nobody" not in done.stdout


def test_an_empty_cell_in_the_list_is_not_an_empty_repository(room):
    listed = read_list(room.write("commits.csv", "repository,commit\ns1,none\ns2,\n"))
    assert {name: seen.commit for name, seen in listed.items()} == {"s1": ""}


def test_a_team_has_one_repository(room):
    roster = read_roster(room.write("roster.csv", "id,team\ns1,red\ns2,red\n"))
    assert addresses(roster, "host:{group}.git") == {"red": "host:red.git"}
    for template, cause in {"{id}": "two repositories", "{login}": "no column", "plain": "braces"}.items():
        with pytest.raises(UsageError, match=cause):
            addresses(roster, template)
