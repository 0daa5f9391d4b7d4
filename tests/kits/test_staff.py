"""The staff's workflows, with their steps run for real against a git server of our own that wants a token."""

import base64
import json
import os
import re
import shutil
import subprocess
import sys
import threading
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from string import Template

import pytest
import yaml

from mutagrade.classroom.policy.deadlines import Deadlines
from mutagrade.cli.schedule import end_of
from mutagrade.course.load import load_assignment
from mutagrade.errors import UsageError
from mutagrade.kits.staff import pack_staff
from support import mutagrade, write_tree

TOKEN, OWN_TOKEN = "token-for-students-repositories", "token-of-the-job"
WORKFLOW = ".github/workflows/mutagrade-feedback.yml"
WEAK = "from account import Account\n\n\ndef test_new():\n    assert Account().balance() == 0\n"
# The work is right unless it can find a token, and it prints what a runner would obey.
SNOOPS = """
import glob, os
print("::add-mask::x\\n##[error]x")
found = str(os.environ)
for path in glob.glob("/proc/*/environ") + glob.glob("/proc/*/cmdline") + glob.glob({configs!r}):
    try:
        found += open(path, errors="replace").read(100_000)
    except OSError:
        pass
assert "token-" + "for" not in found and "token-" + "of" not in found
"""


def git(folder, *arguments):
    who = ("-c", "user.name=Student A", "-c", "user.email=s001@example.org", "-c", "init.defaultBranch=main")
    done = subprocess.run(["git", *who, *arguments], cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def commit(folder):
    git(folder, "add", "-A")
    git(folder, "commit", "-m", "Work")


class GitHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        path, _, query = self.path.partition("?")
        given = base64.b64decode(self.headers.get("Authorization", "Basic ").removeprefix("Basic ")).decode()
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if given.partition(":")[2] != (self.server.own_token if path.startswith("/course") else TOKEN):
            self.wfile.write(b'HTTP/1.0 401 No\r\nWWW-Authenticate: Basic realm="git"\r\n\r\n')
            return
        request = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": self.server.root,
            "GIT_HTTP_EXPORT_ALL": "1",
            "REMOTE_USER": "staff",
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
        }
        done = subprocess.run(
            ["git", "http-backend"], input=body, env=request, capture_output=True, check=False
        )
        status = re.match(rb"Status: (\d+)", done.stdout)
        self.wfile.write(b"HTTP/1.0 %s Done\r\n%s" % (status[1] if status else b"200", done.stdout))

    def do_POST(self):
        self.do_GET()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), GitHandler) as made:
        made.root, made.own_token = tmp_path / "host", OWN_TOKEN
        made.url = f"http://127.0.0.1:{made.server_port}"
        made.root.mkdir()
        threading.Thread(target=made.serve_forever, daemon=True).start()
        yield made
        made.shutdown()


def github_job(checkout, url, **context):
    """Each step's script and variables."""
    context = {
        "secrets.MUTAGRADE_TOKEN": TOKEN,
        "github.token": OWN_TOKEN,
        "github.server_url": url,
        "github.repository": "course",
        "github.event_name": "schedule",
        "github.event.repository.visibility": "private",
    } | context
    for step in yaml.safe_load((checkout / WORKFLOW).read_text())["jobs"]["feedback"]["steps"]:
        if "run" in step and not step["run"].startswith("gh "):
            assert "${{" not in step["run"]
            variables = re.sub(r"\$\{\{ (\S+) \}\}", lambda m: context[m[1]], json.dumps(step.get("env", {})))
            yield step["run"], json.loads(variables)


def gitlab_job(checkout, url):
    """One script, which has every variable from its start."""
    (included,) = yaml.safe_load((checkout / ".gitlab-ci.yml").read_text())["include"]
    job = yaml.safe_load(next(checkout.glob(included["local"])).read_text())["mutagrade-feedback"]
    given = {"CI_PROJECT_URL": f"{url}/course", "CI_PROJECT_VISIBILITY": "private", "MUTAGRADE_TOKEN": TOKEN}
    given["CI_PIPELINE_SOURCE"] = "schedule"
    variables = {name: Template(value).substitute(given) for name, value in job["variables"].items()}
    yield "\n".join(job["script"]), given | variables


def run_job(steps, checkout, environment):
    log = ""
    for script, variables in steps:
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", script],
            cwd=checkout,
            env=environment | variables | {"no_proxy": "127.0.0.1"},
            capture_output=True,
            text=True,
            check=False,
        )
        log += done.stdout + done.stderr
        if done.returncode:
            break
    return done.returncode, log


def test_a_student_reads_a_hint_and_sees_the_mark_rise(installer, server, tmp_path):
    course, kit, desk, remote = (tmp_path / name for name in ("course", "kit", "desk", "host/improves.git"))
    assert mutagrade("new", "bank", "--language=python", "--course", course).returncode == 0
    with (course / "reference/bank/assignment.toml").open("a") as settings:
        settings.write("\n[policy]\nresults_per_day = 2\n")
    roster = write_tree(course, {"the class.csv": "id\nimproves\nnot-begun\n"}) / "the class.csv"
    write_tree(course, {".gitignore": "__pycache__/\n"})
    for options in (
        ("--for=student", "--out", kit),
        ("--for=staff", "--out", course, "--roster", roster, "--url", f"{server.url}/{{id}}.git"),
    ):
        done = mutagrade("pack", "bank", "--course", course, *options)
        assert done.returncode == 0, done.stderr
    for folder, bare in ((kit, remote), (course, server.root / "course.git")):
        git(folder, "init")
        commit(folder)
        git(tmp_path, "clone", "--bare", folder, bare)
    git(tmp_path, "clone", remote, desk)
    runner, checkout, logs = installer.fresh_python(tmp_path / "runner"), tmp_path / "checkout", []

    def push_and_read(files, job):
        write_tree(desk, files)
        commit(desk)
        git(desk, "push")
        # Each run has a fresh checkout, and no cache.
        shutil.rmtree(checkout, ignore_errors=True)
        git(tmp_path, "clone", server.root / "course.git", checkout)
        status, log = run_job(job(), checkout, runner)
        assert status == 0, log
        logs.append(log)
        git(desk, "fetch")
        return git(desk, "show", "origin/feedback:feedback-bank.md")

    solved = course / "submissions/bank/full-marks"
    right = (solved / "account.py").read_text()
    # Only the hidden check makes this many calls.
    tires = right + "\n\ncalls = []\nbalance = Account.balance\n"
    tires += (
        "Account.balance = lambda self: calls.append(1) or (987654 if len(calls) > 30 else balance(self))\n"
    )
    page = push_and_read(
        {"account.py": tires, "test_account.py": WEAK}, lambda: github_job(checkout, server.url)
    )
    assert ("bank: 3/8" in page, "Hint: What is the smallest deposit?" in page) == (True, True)
    assert "987654" in (checkout / "staff/bank/work/marks/reports/improves.json").read_text()

    server.own_token = TOKEN
    snoops = right + SNOOPS.format(configs=f"{checkout}/staff/bank/work/clones/*/.git/config")
    better = {"account.py": snoops, "test_account.py": (solved / "test_account.py").read_text()}
    page = push_and_read(better, lambda: gitlab_job(checkout, server.url))
    # The first run's result was remembered.
    assert ("bank: 8/8" in page, "This one used the last" in page) == (True, True)
    stored = [path for path in checkout.rglob("*") if path.is_file() and TOKEN.encode() in path.read_bytes()]
    assert stored == []

    def news(**last_run):
        note, output = checkout / "staff/bank/work/last-run.json", tmp_path / "output"
        before = note.read_text()
        note.write_text(json.dumps(json.loads(before) | last_run))
        output.write_text("")
        first = next(github_job(checkout, server.url))
        status, log = run_job([first], checkout, runner | {"GITHUB_OUTPUT": str(output)})
        note.write_text(before)
        assert status == 0, log
        return output.read_text().split()

    assert news() == ["ended=false"]
    assert news(again=[1]) == ["new=true", "ended=false"]
    commit(write_tree(checkout, {"reference/other/README.md": ""}))
    assert news() == ["ended=false"]
    commit(write_tree(desk, {"notes.txt": ""}))
    git(desk, "push")
    assert (news(), news(ends=1)) == (["new=true", "ended=false"], ["ended=true"])
    commit(write_tree(checkout, {"staff/bank/extensions.csv": "student,days\n"}))
    assert news(ends=1) == ["new=true", "ended=false"]

    bugs = [mutant for mutant in load_assignment(course, "bank").mutants if mutant.set == "graded"]
    secrets = [text for bug in bugs for text in (bug.id, bug.title, *bug.hints[1:])]
    secrets += [TOKEN, OWN_TOKEN, (course / "staff/bank/seed").read_text().strip(), "test_any_order"]
    history = git(desk, "log", "--all", "--patch").replace("\\", "")
    assert [text for text in secrets if text in history or text in "".join(logs)] == []
    assert "987654" not in git(desk, "log", "--patch", "origin/feedback") + "".join(logs)
    assert not re.search(r"^\s*::|##\[", "".join(logs), re.MULTILINE)

    for context, said in (
        ({"github.event.repository.visibility": "public"}, "Make it private"),
        ({"secrets.MUTAGRADE_TOKEN": ""}, "MUTAGRADE_TOKEN: is not set"),
        ({"secrets.MUTAGRADE_TOKEN": "expired"}, "Collected 0 of 2"),
    ):
        shutil.rmtree(checkout / "staff/bank/work", ignore_errors=True)
        steps = (step for step in github_job(checkout, server.url, **context) if "install" not in step[0])
        status, log = run_job(steps, checkout, runner)
        assert (status != 0, said in log) == (True, True), log


def pack(course, url="https://git.example/lab-{id}.git", out=None):
    roster = write_tree(course, {"roster.csv": "id\ns001\n"}) / "roster.csv"
    return pack_staff(load_assignment(course, "counter"), out or course, roster=roster, url=url)


def test_the_workflows_fit_their_schemas_and_packing_again_keeps_edits(make_course):
    course = make_course()
    pack(course)
    for schema, *paths in (
        ("github-workflows", WORKFLOW, ".github/workflows/mutagrade-resume.yml"),
        ("github-actions", "staff/mutagrade/action.yml"),
        ("gitlab-ci", ".gitlab-ci.yml", "staff/mutagrade/gitlab-ci.yml"),
    ):
        command = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", f"vendor.{schema}", *paths]
        done = subprocess.run(command, cwd=course, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
    edited = {
        ".gitlab-ci.yml": "mine: {}\n",
        WORKFLOW: "# Mine\n",
        ".github/workflows/mutagrade-counter.yml": "",
    }
    edited["staff/counter/seed"] = (course / "staff/counter/seed").read_text()
    notes = pack(write_tree(course, edited), "git@git.example:$(touch ran) '{id}'.git")
    assert {path: (course / path).read_text() for path in edited} == edited
    assert any("Delete .github/workflows/mutagrade-counter.yml" in note for note in notes)
    assert any("include staff/*/gitlab-ci.yml" in note for note in notes)
    done = subprocess.run(["bash", "staff/counter/run.sh"], cwd=course, capture_output=True, check=False)
    assert (done.returncode, b"Give one of" in done.stderr, (course / "ran").exists()) == (2, True, False)


@pytest.mark.parametrize(
    ("url", "out", "said"),
    [
        ("https://me:secret@git.example/{id}.git", "", "holds a user or a password"),
        ("https://{id}.example/lab.git", "", "takes its host from the roster"),
        ("{id}", "", "must begin with the host"),
        ("https://git.example/{id}.git", "elsewhere", "could not read this course"),
    ],
)
def test_pack_refuses_what_would_lose_the_token_or_never_run(make_course, url, out, said):
    course = make_course()
    with pytest.raises(UsageError, match=said):
        pack(course, url, course / out)
    assert not (course / out / "staff").exists()


def march(day):
    return datetime.fromisoformat(f"2030-03-{day}Z")


@pytest.mark.parametrize(
    ("part", "late", "extended", "ends"),
    [
        ("another", {}, {}, None),
        ("", {}, {}, "01T12:00"),
        ("code", {"grace_minutes": 30}, {}, "01T12:30"),
        ("", {"percent_per_day": 5}, {}, "15T12:00"),
        ("", {"percent_per_day": 5, "window_days": 2}, {"s001": {"code": march("08T12:00")}}, "10T12:00"),
    ],
)
def test_the_schedule_ends_when_no_commit_can_count(part, late, extended, ends):
    deadlines = Deadlines(
        zone=None, policy={"late": late}, usual={part: march("01T12:00")}, extended=extended
    )
    assert end_of(deadlines, ["code"]) == (ends and march(ends).timestamp())


def test_a_fault_in_one_assignment_holds_up_no_other(make_course):
    course = make_course()
    pack(course)
    script = 'if [ $1 = news ]; then echo new; else echo "{0} $1"; [ {0}-$1 != broken-collect ]; fi'
    for name in ("broken", "counter"):
        write_tree(course / "staff" / name, {"run.sh": script.format(name), "schedule.json": ""})
    status, log = run_job(github_job(course, "unused"), course, dict(os.environ))
    assert (status, "counter publish" in log, "broken grade" in log) == (1, True, False), log
