"""Helpers that many tests share."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def mutagrade(*args, env=None, cwd=None, stdin="", timeout=300):
    """Run the real command, and return the finished process with its output as text."""
    return subprocess.run(
        [sys.executable, "-m", "mutagrade", *map(str, args)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"MUTAGRADE_DEBUG": "1"} | (env or {}),
        cwd=cwd,
        timeout=timeout,
        check=False,
    )


def write_tree(folder, files):
    """Write text or bytes to paths under `folder`, and return the folder."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder
