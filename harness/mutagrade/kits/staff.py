"""Write the workflows that collect, grade and publish from the instructor's private repository."""

import json
import re
import secrets
import shlex
from pathlib import Path
from urllib.parse import urlsplit

from mutagrade.checks.collection import collect
from mutagrade.course.model import Assignment
from mutagrade.errors import UsageError
from mutagrade.kits import machines
from mutagrade.kits.archive import own_wheel
from mutagrade.storage import write_atomically

_PIPELINES = "staff/*/gitlab-ci.yml"


def pack_staff(
    assignment: Assignment, out: Path, *, roster: Path, url: str, parts: tuple[str, ...] = ()
) -> list[str]:
    """Write the files, and say what is left to do. Those that an instructor may have edited are kept."""
    assignment.choose_parts(parts)
    # A broken check should be found now, and not on the schedule.
    collect(assignment)
    name, needs = assignment.name, machines.needs(assignment)
    if not re.fullmatch(r"\w[\w-]*", name, re.ASCII):
        raise UsageError(f"{assignment.folder}: for a workflow, name it with letters, digits, - and _ only.")
    home = f"staff/{name}"
    wheel_name, wheel = own_wheel()
    script = {
        "NAME": name,
        "COURSE": shlex.quote(_inside(assignment.course, out, "course")),
        "ROSTER": shlex.quote(_inside(roster, out, "roster")),
        "URL": shlex.quote(url),
        "HOST": shlex.quote(_host(url)),
        "PARTS": shlex.join(f"--part={part}" for part in parts),
        "WHEEL": wheel_name,
        "PACKAGES": shlex.join(machines.debian_packages(assignment)),
        "COMPILERS": "".join(
            f"    {each.compiler_test} > /dev/null 2>&1 || packages+=({each.compiler_package})\n"
            for each in needs
            if each.compiler_package
        ),
        "LIBRARIES": shlex.join(machines.pip_packages(assignment)),
    }
    debian = "trixie" if any(each.needs_newer_debian for each in needs) else "bookworm"
    workflow = {"NAME": name, "COMPILER_STEPS": "".join(each.github_step for each in needs)}
    theirs = {
        f".github/workflows/mutagrade-{name}.yml": machines.template("staff/workflow.yml", workflow),
        f"{home}/gitlab-ci.yml": machines.template("staff/gitlab-ci.yml", {"NAME": name, "DEBIAN": debian}),
        ".gitlab-ci.yml": f"include:\n  - local: {json.dumps(_PIPELINES)}\n",
        # One seed for every run, so that a result depends on the work alone.
        f"{home}/seed": f"{secrets.randbits(31)}\n",
    }
    ours = {
        f"{home}/run.sh": machines.template("staff/run.sh", script),
        # The first line undoes a rule that many repositories have.
        f"{home}/.gitignore": "!*.whl\n/work/\n",
        f"{home}/.gitattributes": "* -text\n",
    }
    kept = [path for path in theirs if (out / path).exists()]
    for path, text in (theirs | ours).items():
        if path not in kept:
            write_atomically(out / path, text)
    write_atomically(out / home / wheel_name, wheel)
    notes = [f"Kept as they were: {', '.join(kept)}"] if kept else []
    if _PIPELINES.encode() not in (out / ".gitlab-ci.yml").read_bytes():
        notes.append(f"For GitLab, include {_PIPELINES} in your .gitlab-ci.yml.")
    notes.append(f"Commit {home}/ and the workflows, and keep the repository private.")
    if _host(url):
        notes.append(
            f"Add a secret called MUTAGRADE_TOKEN, with which git can pull and push at {_host(url)}."
        )
    notes.append("On GitHub it then runs each hour. On GitLab, add a pipeline schedule.")
    return notes


def _inside(path: Path, out: Path, what: str) -> str:
    if not path.resolve().is_relative_to(out.resolve()):
        raise UsageError(
            f"{path}: the workflow could not read this {what}. "
            "Give --out the top of the private repository that holds both the course and the roster."
        )
    return f"./{path.resolve().relative_to(out.resolve()).as_posix()}".removesuffix("/.")


def _host(url: str) -> str:
    """The only place to which the token is sent. It is empty for an address that takes none."""
    if not url.isprintable() or url.startswith(("{", "-")):
        raise UsageError("--url must begin with the host, as in https://git.example/course/lab-{id}.git")
    if not url.lower().startswith(("http://", "https://")):
        return ""
    try:
        address = urlsplit(url)
    except ValueError as error:
        raise UsageError(f"--url: {error}") from None
    if "@" in address.netloc:
        raise UsageError("--url holds a user or a password. The workflow takes those from MUTAGRADE_TOKEN.")
    if "{" in address.netloc:
        raise UsageError("--url takes its host from the roster, so a student could be sent the token.")
    return f"{address.scheme}://{address.netloc}"
