"""A kit's workflow for GitHub Actions and its pipeline for GitLab."""

import json
import re

from mutagrade.course.model import Assignment
from mutagrade.errors import UsageError
from mutagrade.kits import machines


def check_source(source: str) -> None:
    """Refuse what would install a stranger's package, break the YAML, or hand out a password."""
    if not source.isprintable() or "${{" in source or source.startswith("-"):
        raise UsageError("--source must be one URL or path that pip can install.")
    if "/" not in source and not source.endswith(".whl"):
        raise UsageError(
            f"--source: mutagrade is on no package index, so give a URL or a path, not {source}."
        )
    if re.search(r"://[^/@]*:[^/@]*@", source):
        raise UsageError("--source holds a password, which every student would be able to read.")


def ci_files(assignment: Assignment, source: str) -> dict[str, str]:
    """With no source, both install the kit's wheel, unless a CI variable MUTAGRADE_SOURCE names another."""
    needs = machines.needs(assignment)
    compilers = [each.compiler_package for each in needs if each.compiler_package]
    packages, libraries = (
        machines.debian_packages(assignment),
        " ".join(machines.pip_packages(assignment)),
    )
    python = machines.python_version(assignment, at_least="3.12")
    workflow = {
        "PYTHON": python,
        "SOURCE": _quoted(source) if source else "${{ vars.MUTAGRADE_SOURCE }}",
        "PACKAGES": _quoted(" ".join(packages)),
        "LIBRARIES": _quoted(libraries),
        "COMPILER_STEPS": "".join(each.github_step for each in needs),
    }
    debian = "trixie" if any(each.needs_newer_debian for each in needs) else "bookworm"
    variables = {
        "SOURCE": source,
        "IMAGE": f"python:{python}-{debian}",
        "PACKAGES": " ".join(packages + compilers),
        "LIBRARIES": libraries,
    }
    pipeline = machines.template("gitlab-ci.yml")
    for name, value in variables.items():
        # GitLab expands a single dollar sign.
        line = f"  MUTAGRADE_{name}: {_quoted(value.replace('$', '$$'))}".replace("\\", "\\\\")
        pipeline = re.sub(f"(?m)^  MUTAGRADE_{name}: .*", line, pipeline)
    return {
        ".github/workflows/mutagrade.yml": machines.template("workflow.yml", workflow),
        ".gitlab-ci.yml": pipeline,
    }


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
