"""Which commit counts: merges, several lists, excuses, and repositories that do not hold the work."""

import hashlib
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mutagrade.classroom.handins import git
from mutagrade.classroom.handins.collect import collect, read_lists
from mutagrade.classroom.handins.history import History, Revision, read_history
from mutagrade.classroom.output.checkouts import is_gone
from mutagrade.classroom.policy.commits import Timeline, View
from mutagrade.classroom.policy.lateness import Deadline, LateRule
from mutagrade.classroom.stored_run import resettle
from mutagrade.errors import UsageError
from support import write_tree

DEADLINE = ("--deadline", "2030-03-14 17:00 UTC", "--no-similarity")
START, EARLY, EVE = "2030-03-01T12:00:00Z", "2030-03-10T12:00:00Z", "2030-03-13T12:00:00Z"
LATE, LATER = "2030-03-15T12:00:00Z", "2030-03-25T12:00:00Z"
STUB = "def double(n):\n    pass\n\n\ndef negate(n):\n    pass\n"


def clone(room, origin, folder, *options):
    room.git(room.top, "clone", "--quiet", "--template=", *options, f"file://{origin}", folder)
    return folder


def team(room, name):
    """A remote to which one member has pushed right work on time, and the other's clone, which lacks it."""
    remote, first = room.top / f"remotes/{name}.git", room.top / f"{name}-pushes"
    room.commit(first, START, {"sums.py": STUB})
    clone(room, first, remote, "--bare")
    second = clone(room, remote, room.top / f"{name}-pulls")
    pushed = room.commit(first, EARLY, {"sums.py": room.right})
    room.git(first, "push", "--quiet", remote, "main")
    return remote, second, pushed


def line(repository):
    refs = git.refs(repository)
    return [revision.sha for revision in read_history(repository, refs.tip, refs).line]


def notes(room):
    return {student: row["notes"] for student, row in room.rows().items()}


def test_a_late_pull_hides_no_work_and_passes_none_off_as_on_time(room):
    remote, partner, _ = team(room, "pulled")
    room.commit(partner, LATE, {"notes.txt": "Late"})
    room.git(partner, "pull", "--quiet", "--no-rebase", "--no-edit", when=LATER)
    room.git(partner, "push", "--quiet")
    clone(room, remote, room.work / "pulled")

    # The work is dated on time, but reached the remote only with the late merge.
    remote, partner, _ = team(room, "unpushed")
    room.commit(partner, EVE, {"plan.txt": "A plan"})
    room.git(partner, "pull", "--quiet", "--no-rebase", "--no-edit", when=LATE)
    room.git(partner, "push", "--quiet")
    clone(room, remote, room.work / "unpushed")

    side = room.work / "side-branch"
    room.commit(side, START, {"sums.py": room.no_double})
    room.git(side, "switch", "--quiet", "--create", "work")
    room.commit(side, EARLY, {"sums.py": room.right})
    room.git(side, "switch", "--quiet", "main")
    room.git(side, "merge", "--no-ff", "--no-edit", "work", when=LATE)

    # The course's own repository has a branch called main too.
    course = room.top / "starter"
    room.commit(course, START, {"sums.py": STUB})
    remote = clone(room, course, room.top / "remotes/updated.git", "--bare")
    student = clone(room, remote, room.work / "updated")
    room.commit(student, EARLY, {"sums.py": room.right})
    room.commit(course, EVE, {"README.md": "An erratum"})
    room.git(student, "pull", "--quiet", "--no-rebase", "--no-edit", course, "main", when=LATE)
    room.git(student, "push", "--quiet")

    room.grade(*DEADLINE, "--part", "code", "--part", "plan")
    assert room.scores() == {"pulled": "10", "unpushed": "10", "side-branch": "4", "updated": "10"}
    flagged = {name for name, note in notes(room).items() if "late merge of 1 commit dated before" in note}
    assert flagged == {"unpushed", "side-branch", "updated"}


def test_what_collect_saw_leads_through_a_merge_with_any_message(room):
    remote, partner, pushed = team(room, "red")
    list(collect({"red": str(remote)}, room.work))
    room.commit(partner, LATE, {"notes.txt": "Late"})
    room.git(partner, "fetch", "--quiet")
    room.git(partner, "merge", "--message=Catch up", "origin/main", when=LATER)
    room.git(partner, "push", "--quiet")
    list(collect({"red": str(remote)}, room.work))
    assert pushed not in line(remote)
    assert line(room.work / "red/.git")[1] == pushed


def test_the_feedback_branch_is_never_the_work(room):
    remote = room.top / "remote"
    room.git(room.top, "init", "--quiet", "--template=", "--initial-branch=feedback", remote)
    room.commit(remote, EARLY, {"sums.py": room.right})
    assert [seen.commit for seen in collect({"s1": str(remote)}, room.work)] == [""]
    room.git(remote, "switch", "--quiet", "--orphan", "trunk")
    work = room.commit(remote, EARLY, {"sums.py": STUB})
    room.git(remote, "switch", "--quiet", "feedback")
    assert [seen.commit for seen in collect({"s1": str(remote)}, room.work)] == [work]
    assert git.default_tip(remote / ".git") == work
    room.commit(room.work / "s1", LATE, {"README.md": "Marks"})
    room.git(room.work / "s1", "branch", "--force", "feedback", "HEAD")
    assert git.unpushed(room.work / "s1/.git") == 0


def pointer(text):
    name = hashlib.sha256(text.encode()).hexdigest()
    return name, f"version https://git-lfs.github.com/spec/v1\noid sha256:{name}\nsize {len(text)}\n"


def add_submodule(room, folder, path, origin):
    room.git(folder, "-c", "protocol.file.allow=always", "submodule", "--quiet", "add", origin, path)
    room.commit(folder, EVE, {})


def test_work_that_a_clone_does_not_hold_is_pending_only_where_it_matters(room):
    write_tree(room.course / "reference/sums", {"starter/python/sums.py": STUB})
    plan, inner, deep = {"plan.txt": "A plan"}, room.top / "inner", room.top / "deep"
    room.commit(inner, EARLY, {"sums.py": room.right})
    room.commit(deep, START, {"sums.py": STUB})
    room.commit(deep, EARLY, {"sums.py": room.right} | plan)
    room.commit(deep, LATE, {"notes.txt": "Late"})
    clone(room, deep, room.work / "shallow", "--depth=1")
    clone(room, deep, room.work / "deep-enough", "--depth=2")
    name, code = pointer(room.right)
    for student, files in {
        "submodule": {"sums.py": STUB} | plan,
        "idle-submodule": {"sums.py": room.no_negate} | plan,
        "imported-submodule": {"sums.py": "from lib.sums import *\n"} | plan,
        "pointer": {"sums.py": code} | plan,
        "idle-pointer": {"sums.py": room.no_negate, "demo.mp4": code},
        "plan-pointer": {"sums.py": room.right, "plan.txt": code},
        "untouched": {"sums.py": STUB.replace("\n", "\r\n"), "README.md": "The handout"},
    }.items():
        room.commit(room.work / student, EARLY, files)
        if "submodule" in student:
            add_submodule(room, room.work / student, "lib", inner)
    room.git(room.work / "untouched", "switch", "--quiet", "--create", "draft")
    room.commit(room.work / "untouched", EVE, {"sums.py": room.right})
    room.git(room.top, "init", "--quiet", room.work / "empty")
    options = (*DEADLINE, "--part", "code", "--part", "plan")
    room.grade(*options)
    assert {student: (row["code"], row["plan"], row["status"]) for student, row in room.rows().items()} == {
        "shallow": ("", "", "pending"),
        "deep-enough": ("10", "2", "graded"),
        "submodule": ("", "2", "pending"),
        "idle-submodule": ("6", "2", "graded"),
        "imported-submodule": ("", "2", "pending"),
        "pointer": ("", "2", "pending"),
        "idle-pointer": ("6", "0", "graded"),
        "plan-pointer": ("10", "", "pending"),
        "untouched": ("0", "0", "graded"),
        "empty": ("0", "0", "graded"),
    }
    said = notes(room)
    assert "git fetch --unshallow" in said["shallow"] and "lib/ is a submodule" in said["submodule"]
    assert "sums.py is only a Git LFS pointer" in said["pointer"]
    assert {student for student in said if "no work of the student's" in said[student]} == {
        "untouched",
        "empty",
    }
    assert "which do not count: draft" in said["untouched"]

    room.git(room.work / "shallow", "fetch", "--quiet", "--unshallow")
    write_tree(room.work / "pointer/.git/lfs/objects", {f"{name[:2]}/{name[2:4]}/{name}": room.right})
    room.grade(*options)
    assert (room.scores()["shallow"], room.scores()["pointer"]) == ("12", "12")


def test_each_student_is_held_to_the_list_of_their_own_deadline(room):
    def listed(seen):
        rows = "".join(
            f"{path.name},{git.default_tip(path / '.git')},{seen}\n" for path in room.work.iterdir()
        )
        return room.write(f"lists/commits-{seen[:10]}.csv", f"repository,commit,seen\n{rows}")

    for student in ("backdates", "extended", "extended-backdates", "rewrites"):
        room.commit(room.work / student, EARLY, {"sums.py": room.no_double})
    first = listed("2030-03-14 17:00:04Z")
    room.commit(room.work / "backdates", EVE, {"sums.py": room.right})
    room.commit(room.work / "extended", LATE, {"sums.py": room.right})
    room.git(room.work / "rewrites", "commit", "--quiet", "--amend", "--no-edit", when=LATE)
    second = listed("2030-03-16 17:00:04Z")
    room.commit(room.work / "extended-backdates", LATE, {"sums.py": room.right})
    listed("2030-03-19 17:00:04Z")
    more = room.write("more.csv", "student,days\nextended,2\nextended-backdates,2\n")
    options = (*DEADLINE, "--extensions", more)

    room.grade(*options, "--commits", second, "--commits", first)
    assert room.scores() == {"backdates": "4", "extended": "10", "extended-backdates": "4", "rewrites": "4"}
    room.grade("--only", "extended")
    assert room.scores()["extended"] == "10"
    room.grade(*options, "--commits", room.top / "lists", "--late", "percent_per_day=10")
    assert room.scores() == {"backdates": "9", "extended": "10", "extended-backdates": "9", "rewrites": "4"}
    assert "but a later list lacks it" in notes(room)["backdates"]
    room.grade(*options, "--commits", first)
    assert room.scores() == {"backdates": "4", "extended": "", "extended-backdates": "", "rewrites": "4"}
    assert "The extension ends after the last list" in notes(room)["extended"]


def test_a_commit_that_the_clone_lacks_matters_only_in_the_list_that_decides(room):
    room.commit(room.work / "s1", EARLY, {"sums.py": room.right})
    repository = room.work / "s1/.git"
    refs = git.refs(repository)
    now, lost = (read_history(repository, tip, refs) for tip in (refs.tip, "1" * 40))
    deadline = Deadline(datetime.fromisoformat(EVE))
    timeline = Timeline(now=now, listed=[View(deadline.cutoff - 9, lost), View(deadline.cutoff, now)])
    assert timeline.choose(deadline, None, extended=False).on_time.sha == refs.tip
    earlier = Deadline(datetime.fromisoformat(EARLY))
    assert "The clone lacks the commit" in timeline.choose(earlier, None, extended=False).doubt


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.integers(1, 100), st.integers(0, 300)), max_size=6), st.integers(0, 120))
def test_no_date_makes_a_commit_less_late_than_its_push_where_lists_are_daily(pushes, grace):
    """Each commit has the hour of its push, and the hour that it claims. The deadline is at hour 48."""
    deadline = Deadline(datetime.fromtimestamp(48 * 3600, UTC), grace)
    pushed = {Revision(str(n), claim * 3600): hour * 3600 for n, (hour, claim) in enumerate(sorted(pushes))}

    def view(time):
        return View(time, History([commit for commit in reversed(pushed) if pushed[commit] <= time]))

    views = [view(time) for time in (24 * 3600, deadline.cutoff, *map(deadline.after, (1, 2, 3)))]
    timeline = Timeline(now=views[-1].history, listed=views)
    choice = timeline.choose(deadline, LateRule(10), extended=False)
    punctual = [commit for commit in pushed if max(commit.time, pushed[commit]) <= deadline.cutoff]
    assert choice.on_time == (punctual[-1] if punctual else None)
    assert choice.late is None or choice.days_late >= deadline.days_late(pushed[choice.late])


def test_several_lists_must_say_when_they_were_made(room):
    lists = [room.write(name, "repository,commit\ns1,none\n") for name in ("a.csv", "b.csv")]
    with pytest.raises(UsageError, match=r"a\.csv: row 2: seen"):
        read_lists(lists)
    with pytest.raises(UsageError, match="has no list"):
        read_lists([room.work])


@pytest.mark.parametrize("rule", ["none", "percent_per_day=10,window_days=2"])
def test_no_days_late_excuse_a_commit_and_tutors_get_the_one_that_counts(room, rule):
    graded = room.commit(room.work / "s1", EARLY, {"sums.py": room.no_double})
    room.commit(room.work / "s1", LATER, {"sums.py": room.right})
    options = (*DEADLINE, "--late", rule, "--part", "code", "--part", "style")
    copy = room.out / "graded/s1/sums.py"
    room.grade(*options)
    assert f"Mark commit {graded[:12]}, which is not the newest" in (room.out / "marks.csv").read_text()
    assert copy.read_text() == room.no_double

    room.write("out/marks.csv", "student,part,mark,days late\ns1,style,3,0\n")
    resettle(room.out, print)
    assert room.scores() == {"s1": "7"} and "not graded yet" in notes(room)["s1"]
    room.grade(*options)
    assert room.scores() == {"s1": "13"} and "counts because the days late" in notes(room)["s1"]
    assert copy.read_text() == room.right

    room.write("out/marks.csv", "student,part,mark\ns1,style,3\n")
    resettle(room.out, print)
    assert room.scores() == {"s1": ""} and "The work has changed" in notes(room)["s1"] and not copy.exists()
    assert is_gone(room.out, "s1")
