"""The workflow, the action and the GitLab template, with their shell steps run for real."""

import json
import os
import re
import shlex
import subprocess
import sys
from xml.etree import ElementTree

import pytest
import yaml

from counter import code
from mutagrade.kits.archive import own_wheel
from mutagrade.kits.ci import ci_files
from support import ROOT, bundled, write_tree

GIT = (
    "git",
    "-c",
    "user.name=Student A",
    "-c",
    "user.email=s001@example.org",
    "-c",
    "init.defaultBranch=main",
)
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


def shell_steps(steps, context=None):
    """One script that runs each step as GitHub does: in a bash of its own, with its own variables."""
    lines = ["set -e"]
    for step in steps:
        if "run" in step:
            values = [
                f"{name}={(context or {}).get(value, value)}" for name, value in step.get("env", {}).items()
            ]
            lines.append(shlex.join(["env", *values, "bash", "-eo", "pipefail", "-c", step["run"]]))
    return "\n".join(lines) + "\n"


def workflow_steps(text):
    return yaml.safe_load(text)["jobs"]["check"]["steps"]


def bash(script, folder, environment):
    return subprocess.run(
        ["bash", "-c", script], cwd=folder, env=environment, capture_output=True, text=True, check=False
    )


def visible(report):
    return {
        r["id"]: r["verdict"]
        for part in report["parts"]
        for r in part["results"]
        if r["kind"] == "check" and not r["hidden"]
    }


@pytest.mark.parametrize("source", ["", 'git+https://example.org/a b/"m".git@v1#x=$y\\z'])
def test_the_ci_files_fit_their_services_schemas(tmp_path, source):
    files = ci_files(bundled("concentration"), source)
    write_tree(tmp_path, files)
    for schema, path in (
        ("github-workflows", ".github/workflows/mutagrade.yml"),
        ("github-actions", ROOT / "action.yml"),
        ("gitlab-ci", ".gitlab-ci.yml"),
    ):
        command = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", f"vendor.{schema}", path]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
    assert yaml.safe_load(files[".gitlab-ci.yml"])["variables"]["MUTAGRADE_SOURCE"] == source.replace(
        "$", "$$"
    )


def test_every_expression_names_something_and_none_is_pasted_into_a_script():
    workflow = workflow_steps(ci_files(bundled("concentration"), "")[".github/workflows/mutagrade.yml"])
    for steps, given in (
        (workflow, ["vars.MUTAGRADE_SOURCE"]),
        (ACTION["runs"]["steps"], [f"inputs.{name}" for name in ACTION["inputs"]]),
    ):
        known = {*given, "github.action_path"}
        seen = set()
        for step in steps:
            assert "${{" not in step.get("run", "")
            for expression in re.findall(r"\$\{\{(.*?)\}\}", json.dumps(step)):
                seen |= set(re.findall(r"[a-z]+(?:\.[\w-]+)+", expression))
            assert seen <= known
            if step.get("uses", "").startswith("actions/setup-python") and "id" in step:
                known.add(f"steps.{step['id']}.outputs.python-path")
        assert seen >= set(given)


def test_with_no_source_and_no_wheel_ci_says_so(tmp_path):
    steps = workflow_steps(ci_files(bundled("backgammon"), "")[".github/workflows/mutagrade.yml"])
    done = bash(shell_steps(steps, {"${{ vars.MUTAGRADE_SOURCE }}": ""}), tmp_path, os.environ)
    assert (done.returncode != 0, "MUTAGRADE_SOURCE: is not set" in done.stderr) == (True, True)


def test_from_a_packed_kit_to_the_same_marks_in_grade(installer, installed, tmp_path):
    kit, remote, clone = tmp_path / "kit", tmp_path / "remote.git", tmp_path / "class/s001"

    def git(*arguments, cwd=tmp_path):
        done = installed(*GIT, *arguments, cwd=cwd)
        assert done.returncode == 0, done.stderr
        return done.stderr

    def commit(folder):
        git("add", "-A", cwd=folder)
        git("commit", "-m", "Work", cwd=folder)

    done = installed("mutagrade", "pack", "backgammon", "--for=student", "--out", kit)
    assert (done.returncode, "answers are public" in done.stderr) == (0, True), done.stderr
    git("init", kit)
    commit(kit)
    git("clone", "--bare", kit, remote)
    git("clone", remote, clone)
    # An installed wheel and this checkout make the same file.
    name, wheel = own_wheel()
    assert (clone / ".mutagrade" / name).read_bytes() == wheel

    done = installed("mutagrade", "check", cwd=clone)
    assert (done.returncode, "write set_point" in done.stdout) == (1, True)
    assert "2 failed" in installed("python", "-m", "pytest", "--mutagrade", cwd=clone).stdout

    runner, summary = installer.fresh_python(tmp_path / "runner"), tmp_path / "summary.md"
    workflow = workflow_steps((clone / ".github/workflows/mutagrade.yml").read_text())
    steps = shell_steps(workflow, {"${{ vars.MUTAGRADE_SOURCE }}": ""})
    hook = (
        '#!/bin/bash\nunset GIT_DIR\nwork=$(mktemp -d -p ..)\ngit clone -q . "$work"\ncd "$work"\n'
        f"export GITHUB_ACTIONS=true GITHUB_WORKSPACE=$PWD GITHUB_STEP_SUMMARY={summary}\n"
        f"export PATH={shlex.quote(runner['PATH'])}\n{steps}echo The job passed\n"
    )
    write_tree(remote, {"hooks/post-receive": hook})
    (remote / "hooks/post-receive").chmod(0o755)

    def push(text):
        write_tree(clone, {"python/backgammon_board.py": text})
        commit(clone)
        return git("push", cwd=clone)

    log = push("\nclass BackgammonBoard(\n")
    assert "::error title=Build error,file=python/backgammon_board.py,line=2::" in log
    assert "The job passed" not in log
    perfect = ROOT / "submissions/backgammon/perfect-python"
    write_tree(clone / "python", {"backgammon_test.py": (perfect / "backgammon_test.py").read_text()})
    log = push((perfect / "backgammon_board.py").read_text())
    assert "The job passed" in log
    assert "10/10" in summary.read_text()

    pipeline = yaml.safe_load((clone / ".gitlab-ci.yml").read_text())
    # The JDK that these tests use may not be Debian's package.
    variables = pipeline["variables"] | {"MUTAGRADE_PACKAGES": "libseccomp2"}
    done = bash("\n".join(["set -eo pipefail", *pipeline["mutagrade"]["script"]]), clone, runner | variables)
    assert done.returncode == 0, done.stderr
    junit = ElementTree.parse(clone / pipeline["mutagrade"]["artifacts"]["reports"]["junit"])
    assert (junit.find(".//testcase") is not None, junit.find(".//failure")) == (True, None)

    for command in ("list", "new lab --language=python --course=course"):
        done = bash(f"mutagrade {command}", tmp_path, runner)
        assert (done.returncode, "came with a kit" in done.stderr) == (2, True)

    shown = json.loads(installed("mutagrade", "check", "--format=json", cwd=clone).stdout)
    done = installed(
        "mutagrade", "grade", "backgammon", clone.parent, "--part=board", "--out", tmp_path / "out"
    )
    assert done.returncode == 0, done.stderr
    graded = json.loads((tmp_path / "out/reports/s001.json").read_text())
    assert visible(shown) == visible(graded) != {}


def test_the_action_annotates_work_in_a_folder_and_keeps_its_inputs_as_text(installer, course, tmp_path):
    repository = write_tree(
        tmp_path / "repository", {"my work/Counter.java": code("java", top="int;")["Counter.java"]}
    )
    given = {
        "source": installer.wheel,
        "assignment": "counter",
        "course": course,
        "path": "my work",
        "parts": "code\nstyle",
        "reports": "json=$(touch ran) a.json\njunit=a.xml\n",
    }
    context = {
        f"${{{{ inputs.{name} }}}}": given.get(name, spec["default"])
        for name, spec in ACTION["inputs"].items()
    }
    context["${{ steps.python.outputs.python-path }}"] = sys.executable
    runner = {"RUNNER_TEMP": str(tmp_path), "GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(repository)}
    done = bash(shell_steps(ACTION["runs"]["steps"], context), repository, installer.environment | runner)
    assert done.returncode == 1, done.stderr
    assert "::error title=Build error,file=my work/Counter.java,line=6::" in done.stderr
    assert {path.name for path in repository.iterdir()} == {"my work", "$(touch ran) a.json", "a.xml"}
