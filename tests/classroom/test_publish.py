"""`publish`, from real clones to real bare repositories."""

import json
import shutil
from datetime import datetime

import pytest

from mutagrade.classroom.handins import git
from mutagrade.classroom.handins.collect import run_git
from mutagrade.classroom.publishing.publish import publish
from mutagrade.classroom.request import Request
from mutagrade.classroom.run import grade_class
from mutagrade.cli.grade import Terminal
from mutagrade.course.load import load_assignment
from mutagrade.errors import MachineError, UsageError
from support import mutagrade, write_tree

WHEN = "2030-01-01T00:00:00Z"
NOON = datetime.fromisoformat("2030-03-01T12:00:00Z").timestamp()
HOUR = 3600
PAGE = "feedback-sums.md"


class Host:
    """The students' repositories, and the staff's clones of them."""

    def __init__(self, room):
        self.room, self.top = room, room.top / "host"

    def remote(self, name):
        return self.top / f"{name}.git"

    def create(self, name):
        self.remote(name).mkdir(parents=True)
        self.git(name, "init", "--bare", "--template=", "--initial-branch=main")

    def git(self, name, *arguments):
        return self.room.git(self.remote(name), *arguments)

    def push(self, name, source, *, branch="main", when=WHEN, files=None):
        """Commit as the student, and then collect as the staff."""
        if not self.remote(name).exists():
            self.create(name)
        desk = self.room.top / "desks" / name
        commit = self.room.commit(desk, when, {"sums.py": source} | (files or {}))
        self.room.git(desk, "push", "--force", self.remote(name), f"HEAD:refs/heads/{branch}")
        self.collect(name)
        return commit

    def collect(self, name):
        shutil.rmtree(self.room.work / name, ignore_errors=True)
        self.room.git(self.room.work, "clone", self.remote(name), name)

    def grade(self):
        request = Request(submissions=self.room.work, out=self.room.out, jobs=1, similarity=False)
        grade_class(load_assignment(self.room.course, "sums"), request, Terminal())

    def publish(self, *, now=NOON, push=True, release=False, ledger=None):
        done = publish(self.room.out, push=push, release=release, ledger=ledger, now=now, notice=print)
        return {one.audience.name: one.choice.state for one in done.deliveries}

    def page(self, name):
        return self.git(name, "show", f"feedback:{PAGE}")

    def refs(self, name):
        return dict(line.split()[::-2] for line in self.git(name, "for-each-ref").splitlines())


@pytest.fixture
def host(room):
    return Host(room)


def edit_results(room, old, new):
    for path in (room.out / ".run/results").iterdir():
        data = json.loads(path.read_text())
        for part in data["parts"]:
            part |= new if old.items() <= part.items() else {}
        path.write_text(json.dumps(data))


def test_only_the_feedback_branch_changes_and_trouble_stays_with_its_owner(room, host):
    commit = host.push("no-negate", room.no_negate)
    for name in ("gone", "has-the-branch", "sets-traps", "links-branches", "twin-a", "twin-b", "works-on-it"):
        host.push(name, room.right)
    host.push("works-on-it", room.no_double, branch="feedback")
    host.git("works-on-it", "symbolic-ref", "HEAD", "refs/heads/feedback")
    host.collect("works-on-it")
    host.create("empty")
    host.collect("empty")
    host.push("has-the-branch", room.right, branch="feedback", files={"my notes/é.txt": "Mine"})
    host.git("links-branches", "symbolic-ref", "refs/heads/feedback", "refs/heads/main")
    room.git(room.work / "twin-b", "remote", "set-url", "origin", host.remote("twin-a"))
    trap = room.write("trap", f"#!/bin/sh\ntouch {room.top}/sprung\n")
    trap.chmod(0o755)
    for folder in (room.work / "sets-traps/.git", host.remote("sets-traps")):
        (folder / "hooks").mkdir(exist_ok=True)
        for hook in ("pre-push", "pre-receive", "update", "post-receive", "reference-transaction"):
            shutil.copy(trap, folder / "hooks" / hook)
        for key in ("core.fsmonitor", "remote.origin.receivepack", "remote.origin.uploadpack"):
            room.git(folder, "config", key, trap)
    host.grade()
    shutil.rmtree(host.remote("gone"))
    names = [path.stem for path in host.top.iterdir()]
    before = {name: host.refs(name) for name in names}

    dry = mutagrade("publish", room.out)
    assert f"no-negate: would send 6/10 to {host.remote('no-negate')}\n" in dry.stdout
    assert {name: host.refs(name) for name in names} == before
    done = mutagrade("publish", room.out, "--push")
    assert (done.returncode, done.stderr) == (1, "")
    for said in (
        f"gone: could not send to {host.remote('gone')}",
        f"has-the-branch: sent 10/10 to {host.remote('has-the-branch')}, on the branch mutagrade-feedback",
        "twin-b: could not send",
        "Sent 5 results, 1 with no commits, 3 not reached.",
    ):
        assert said in done.stdout
    after = {name: host.refs(name) for name in names}
    for name in names:
        changed = {ref for ref, sha in after[name].items() if before[name].get(ref) != sha}
        branches = dict.fromkeys(("no-negate", "sets-traps"), "feedback")
        branches |= dict.fromkeys(("has-the-branch", "links-branches", "works-on-it"), "mutagrade-feedback")
        assert changed == ({f"refs/heads/{branches[name]}"} if name in branches else set()), name
    assert not (room.top / "sprung").exists()

    page = host.page("no-negate")
    assert ("sums: 6/10" in page, commit[:12] in page, "secret reason" in page) == (True, True, False)
    assert page.endswith((room.out / "markdown/no-negate.md").read_text().strip())
    assert host.git("no-negate", "ls-tree", "--name-only", "feedback") == PAGE
    assert "[skip ci]" in host.git("no-negate", "log", "-1", "feedback")

    # What varies from run to run, with no change of mark, is no news.
    edit_results(room, {"id": "code"}, {"warnings": ["<object at 0x7f00>"]})
    host.publish(now=NOON + HOUR)
    assert {name: host.refs(name) for name in names} == after


def test_only_a_feedback_branch_that_we_began_is_ever_moved(room, host):
    host.push("classroom-50", room.no_negate, files={".classroom50.yaml": ""})
    for name in ("edits-ours", "added-to-theirs"):
        host.push(name, room.no_negate)
    ours = ("-c", "user.name=mutagrade", "-c", "user.email=mutagrade@mutagrade.invalid")
    theirs = ("-c", "user.name=Student A", "-c", "user.email=s001@example.org")

    def add_commit(name, parent, who, subject):
        commit = host.git(name, *who, "commit-tree", "-p", parent, "-m", subject, f"{parent}^{{tree}}")
        host.git(name, "update-ref", "refs/heads/feedback", commit)
        return commit

    frozen = add_commit("added-to-theirs", "main", ours, "Feedback on sums: 6/10")
    host.grade()
    host.publish()
    edited = add_commit("edits-ours", "feedback", theirs, "Read it")
    for name in ("classroom-50", "edits-ours", "added-to-theirs"):
        host.push(name, room.right)
    host.grade()
    assert set(host.publish().values()) == {"result"}
    assert host.git("edits-ours", "rev-parse", "feedback^") == edited
    assert host.git("added-to-theirs", "rev-parse", "feedback") == frozen
    assert set(host.refs("classroom-50")) == {"refs/heads/main", "refs/heads/mutagrade-feedback"}
    assert "10/10" in host.git("classroom-50", "show", f"mutagrade-feedback:{PAGE}")


def test_a_refused_push_has_the_hosts_reason(room, host):
    host.push("protected", room.right)
    hook = write_tree(
        host.remote("protected"), {"hooks/pre-receive": "#!/bin/sh\necho A rule forbids it\nexit 1"}
    )
    (hook / "hooks/pre-receive").chmod(0o755)
    receiver = f"--receive-pack=git -c core.hooksPath={hook / 'hooks'} receive-pack"
    with pytest.raises(git.GitError, match=r"refused: pre-receive hook declined.*says: A rule forbids it"):
        run_git(room.work / "protected", "push", receiver, str(hook), "HEAD:refs/heads/feedback")


def test_the_feedback_branch_is_never_taken_for_the_work(room, host):
    commit = host.push("no-default", room.right, branch="work")
    shutil.rmtree(room.work / "no-default")
    bare = room.work / "no-default.git"
    host.remote("no-default").rename(bare)
    host.grade()
    assert list(host.publish().values()) == ["result"]
    assert PAGE in room.git(bare, "ls-tree", "feedback")
    assert git.default_tip(bare) == commit


def test_staff_decisions_wait_for_the_release_and_a_team_sees_only_what_it_shares(room, host):
    room.configure(
        '[policy]\ndeadline = "2030-02-01 12:00 UTC"\nredeemable = { exam_out_of = 100 }\n'
        "late = { percent_per_day = 10 }"
    )
    for name in ("red", "alone", "extended"):
        host.push(name, room.no_negate)
    roster = room.write("roster.csv", "id,group\nleads,red\nfollows,red\nalone,\nextended,\nabsent,\n")
    extensions = room.write("extensions.csv", "student,days\nfollows,2\nextended,60\n")
    exam = room.write("exam.csv", "student,exam\nfollows,97\nleads,97\n")
    rows = (
        "student,part,mark,waive,comment",
        "red,style,2,,Tidy <b>names</b>",
        "follows,style,0.5,,Did little",
        "leads,,,,See me privately",
        "alone,style,3,,Good",
        "extended,code,,test_negate,The sign was unclear",
    )
    rulings = [("leads", "a", "For both"), ("follows", "a", "For both"), ("follows", "b", "For one")]
    lines = [
        {"format": 1, "assignment": "sums", "id": student + key, "by": "tutor", "at": WHEN}
        | {"student": student, "kind": "comment", "key": key}
        | {"value": {"file": "sums.py", "line": 1, "quote": "def double(n):", "text": text}}
        for student, key, text in rulings
    ]
    journal = "".join(json.dumps(line) + "\n" for line in lines)
    write_tree(room.out, {"marks.csv": "\n".join(rows), "marking/tutor.jsonl": journal})
    room.grade("--part=code", "--part=style", "--roster", roster, "--extensions", extensions, "--exam", exam)
    edit_results(room, {"id": "code"}, {"review": ["Looks copied"]})

    assert host.publish() == dict.fromkeys(("alone", "extended", "red"), "result")
    assert "6/10 so far, with 3 points not marked yet" in host.page("red")
    assert "10/10 so far" in host.page("extended")
    early = "".join(map(host.page, ("red", "alone", "extended")))
    assert [word for word in ("Tidy", "Good", "For both", "unclear", "secret") if word in early] == []

    assert host.publish(release=True) == {"alone": "result", "extended": "unchanged", "red": "result"}
    assert "sums: 9/13" in host.page("alone")
    page = host.page("red")
    for shared in ("sums: 8/13", r"Tidy \<b\>names", "For both", "def double(n):", "The secret reason"):
        assert shared in page
    history = host.git("red", "log", "--patch", "feedback")
    private = ("Did little", "privately", "For one", "Extension", "exam", "leads", "follows", "copied")
    assert [word for word in private if word in history] == []

    # A schedule that is still running does not take the release back.
    assert host.publish()["red"] == "released"
    assert host.publish(release=True, now=NOON + 40 * 24 * HOUR)["extended"] == "result"
    assert "The sign was unclear" in host.page("extended")


def test_a_grader_error_leaves_the_last_result_and_costs_no_ration(room, host):
    room.configure("[policy]\nresults_per_day = 2")
    host.push("improves", room.no_negate)
    host.grade()
    host.publish()
    first = host.refs("improves")
    fault = {"verdict": "error", "score": None, "results": [], "message": "No room in /srv/secret"}
    edit_results(room, {"id": "code"}, fault)
    assert (host.publish(), host.refs("improves")) == ({"improves": "error"}, first)

    host.push("improves", room.right)
    host.grade()
    shutil.copytree(room.out / ".run/results", room.top / "results")
    edit_results(room, {"id": "code"}, fault)
    assert host.publish(release=True) == host.publish() == {"improves": "error"}
    page = host.page("improves")
    assert ("It is not a zero" in page, "sums: 6/10" in page, "/srv" in page) == (True, True, False)
    assert "sums: 6/10" in (room.out / "markdown/improves.md").read_text()
    assert mutagrade("publish", room.out, "--push").returncode == 3
    assert host.git("improves", "rev-list", "--count", "feedback") == "2"

    shutil.copytree(room.top / "results", room.out / ".run/results", dirs_exist_ok=True)
    assert host.publish() == {"improves": "result"}
    assert ("sums: 10/10" in host.page("improves"), "not a zero" in host.page("improves")) == (True, False)


def test_the_ration_outlives_the_machine_and_all_that_a_student_can_do(room, host):
    room.configure('[policy]\nresults_per_day = 1\ntime_zone = "Europe/Paris"')
    host.push("staff", room.right)
    shutil.rmtree(room.work / "staff")
    ledger = str(host.remote("staff"))
    host.push("probes", room.no_double)
    host.grade()

    # Neither a dry run, nor a push that fails, uses a result. Nothing goes out that cannot be counted.
    assert host.publish(ledger=ledger, push=False) == {"probes": "result"}
    for name in ("probes", "staff"):
        write_tree(host.remote(name), {"refs/heads/feedback.lock": "", "refs/heads/mutagrade-ledger": ""})
    with pytest.raises(MachineError, match="cannot write the ledger"):
        host.publish(ledger=ledger)
    (host.remote("staff") / "refs/heads/mutagrade-ledger").unlink()
    (host.remote("probes") / "refs/heads/mutagrade-ledger").unlink()
    assert host.publish(ledger=ledger, now=NOON - HOUR) == {"probes": "unreachable"}
    (host.remote("probes") / "refs/heads/feedback.lock").unlink()
    assert host.publish(ledger=ledger) == {"probes": "result"}
    assert "the next can come from 2030-03-02 13:00 CET" in host.page("probes")

    # A lost page comes again for nothing, unless the same commit has another outcome.
    host.git("probes", "branch", "-D", "feedback")
    assert host.publish(ledger=ledger, now=NOON + HOUR) == {"probes": "result"}
    edit_results(room, {"id": "code"}, {"score": 5})
    assert host.publish(ledger=ledger, now=NOON + HOUR) == {"probes": "unchanged"}

    host.push("probes", room.no_negate, when="2020-01-01T00:00:00Z")
    shutil.rmtree(room.out)
    host.grade()
    for _ in range(2):
        assert host.publish(ledger=ledger, now=NOON + 2 * HOUR) == {"probes": "waiting"}
    page = host.page("probes")
    assert ("comes after 2030-03-02 13:00 CET" in page, "sums: 4/10" in page) == (True, True)
    assert host.git("probes", "rev-list", "--count", "feedback") == "2"
    host.git("probes", "branch", "-D", "feedback")
    assert host.publish(ledger=ledger, now=NOON + 24 * HOUR - 1) == {"probes": "waiting"}
    assert "/10" not in host.git("probes", "log", "--patch", "feedback")
    assert host.publish(ledger=ledger, now=NOON + 24 * HOUR) == {"probes": "result"}
    assert "sums: 6/10" in host.page("probes")

    # Without --ledger the run folder counts. The final mark is never held back.
    assert host.publish() == {"probes": "result"}
    host.push("probes", room.right)
    host.grade()
    assert (host.publish(), host.publish(release=True)) == ({"probes": "waiting"}, {"probes": "result"})
    assert "sums: 10/10" in host.page("probes")
    for text, said in (("{", "damaged"), ('{"format": 2}', "reads format 1, not 2")):
        write_tree(room.out, {".run/ledger.json": text})
        with pytest.raises(UsageError, match=said):
            host.publish()


def test_a_class_without_repositories_gets_files(room, host):
    with pytest.raises(UsageError, match="holds no graded class"):
        host.publish()
    room.hand_in(uploads=room.no_double)
    host.grade()
    assert host.publish(push=False) == {"uploads": "written"}
    assert "sums: 4/10" in (room.out / "markdown/uploads.md").read_text()
    with pytest.raises(UsageError, match="leave out --push"):
        host.publish()
