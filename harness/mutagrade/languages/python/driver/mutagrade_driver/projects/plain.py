"""Run the project's own runner in a new process with nothing of ours in it, for `import` to compare."""

import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .tree import Tree

_PROGRESS = re.compile(r"^(\S+?::.*?) (?:<- \S+ )?(PASSED|FAILED|ERROR|XPASS)\b", re.MULTILINE)
# unittest begins a line with each test's name. Its docstring, output and sub-tests precede the outcome.
_STARTED = re.compile(r"^(\w+) \([\w.]+\)", re.MULTILINE)
_ENDED = re.compile(r"\b(FAIL$|ERROR$|ok$|skipped '|expected failure$)", re.MULTILINE)
# `python SCRIPT`, but that gradescope-utils looks for the submission where it is.
_RUN_SCRIPT = """
import contextlib, os, runpy, sys
with contextlib.suppress(ImportError):
    from gradescope_utils.autograder_utils import files
    files.check_submitted_files.__defaults__ = (os.path.abspath("../submission"),)
del sys.argv[0]
sys.path.insert(0, os.path.dirname(os.path.abspath(sys.argv[0])))
runpy.run_path(sys.argv[0], run_name="__main__")
"""
_OUTCOMES = {"PASSED": "passed", "XPASS": "passed", "ok": "passed", "passed": "passed"}
_OUTCOMES |= dict.fromkeys(("FAILED", "ERROR", "FAIL", "failed"), "failed")


def run(tree: Tree, command: list[str]) -> dict[str, Any]:
    """Each test's outcome, by the name that the runner gives it."""
    runner, *arguments = command or ["pytest"]
    if runner == "pytest":
        added = ["--rootdir", tree.root, "--continue-on-collection-errors", "--maxfail=0", "--no-summary"]
        printed = _python("-m", "pytest", *arguments, *added, "--verbosity=1", "--capture=fd", "--color=no")
        return {"tests": {name: _OUTCOMES[word] for name, word in _PROGRESS.findall(printed)}}
    if runner == "unittest":
        at = arguments[:1] == ["discover"]
        printed = _python("-m", "unittest", *arguments[:at], "-v", "-b", *arguments[at:])
        found = _unittest_results(printed)
    else:
        printed = _python("-c", _RUN_SCRIPT, runner, *arguments)
        found = _gradescope_results(printed, Path(tree.root).parent)
    counts: Counter[str] = Counter()
    tests = {}
    for name, word in found:
        counts[name] += 1
        tests[name if counts[name] == 1 else f"{name}#{counts[name]}"] = _OUTCOMES.get(word, "skipped")
    return {"tests": tests}


def _python(*arguments: str) -> str:
    done = subprocess.run([sys.executable, *arguments], capture_output=True, check=False)
    return (done.stdout + done.stderr).decode(errors="replace")


def _gradescope_results(printed: str, autograder: Path) -> Iterator[tuple[str, str]]:
    """A script writes its results to Gradescope's file, or prints them for run_autograder to put there."""
    files = [file.read_text() for file in autograder.rglob("results.json")]
    for text in (*files, printed[printed.find('{\n    "tests"') :]):
        try:
            tests = json.JSONDecoder().raw_decode(text)[0]["tests"]
        except (ValueError, LookupError, TypeError):
            continue
        for test in tests:
            has_all = test.get("score", 0) >= test.get("max_score", 0)
            name = re.sub(r"^(\w+) \([\w.]+\)$", r"\1", str(test.get("name")))
            yield name, test.get("status", "passed" if has_all else "failed")
        return
    yield from _unittest_results(printed)


def _unittest_results(printed: str) -> Iterator[tuple[str, str]]:
    pieces = _STARTED.split(re.split(r"\n(?:={70}|-{70})\n", printed)[0])
    for name, rest in zip(pieces[1::2], pieces[2::2], strict=True):
        words = _ENDED.findall(rest)
        yield name, "FAIL" if {"FAIL", "ERROR"} & set(words) else "".join(words[-1:])
