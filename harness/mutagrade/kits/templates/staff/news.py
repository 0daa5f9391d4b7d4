"""Print whether an assignment has anything new to mark: `new`, `idle`, or `ended` after its last deadline.

It runs before anything is installed, so it uses only git and the standard library.
"""

import hashlib
import json
import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

_AT_ONCE = 24


def git(*arguments: str) -> str:
    """What git prints, or nothing if it fails."""
    settings = {"GIT_TERMINAL_PROMPT": "0", "GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh"}
    try:
        done = subprocess.run(
            ["git", *arguments], env=os.environ | settings, capture_output=True, timeout=60, check=False
        )
    except subprocess.TimeoutExpired:
        return ""
    return done.stdout.decode(errors="replace")


def course_digest(name: str) -> str:
    """A digest of the committed files, but for those of other assignments."""
    others = re.compile(
        rf"[\t/](reference|mutants|submissions|staff)/(?!({re.escape(name)}|mutagrade)/)[^/]+/"
    )
    entries = (entry for entry in git("ls-tree", "-rz", "HEAD").split("\0") if not others.search(entry))
    return hashlib.sha256("\0".join(entries).encode()).hexdigest()


def has_moved(address: str, commit: str) -> bool:
    """Whether a repository's default branch is elsewhere. `commit` is empty if there was none to be had."""
    lines = git("ls-remote", "--", address, "HEAD", "refs/heads/*").splitlines()
    tips = dict(line.split()[::-1] for line in lines)
    if "HEAD" in tips:
        return tips["HEAD"] != commit
    return commit not in tips.values() if commit else bool(tips)


def news(name: str, work: Path) -> str:
    """`last-run.json` is what `mutagrade.cli.schedule` wrote. Without it, everything is new."""
    digest, now = course_digest(name), time.time()
    work.mkdir(parents=True, exist_ok=True)
    (work / "this-run.json").write_text(json.dumps({"course": digest, "began": now}))
    try:
        last = json.loads((work / "last-run.json").read_text())
    except (OSError, ValueError):
        return "new"
    if last.get("format") != 1 or last["course"] != digest or any(due <= now for due in last["again"]):
        return "new"
    if last["ends"] is not None and last["ends"] < last["began"]:
        return "idle" if last["again"] else "ended"
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        return "new" if any(pool.map(has_moved, last["commits"], last["commits"].values())) else "idle"


if __name__ == "__main__":
    print(news(sys.argv[1], Path(sys.argv[2])))
