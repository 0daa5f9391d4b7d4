"""Marks one push for Classroom 50, with the kit beside this file. `mutagrade pack` wrote both.

It runs in the student's checkout, and needs only the standard library until it has installed the wheel.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
SETTINGS = json.loads((HERE / "autograder.json").read_text(encoding="utf-8"))


def succeeds(command: list[str]) -> bool:
    found = shutil.which(command[0])
    return found is not None and subprocess.run(command, capture_output=True, check=False).returncode == 0


def install(folder: Path) -> list[str]:
    """Install mutagrade in an environment of its own, and give the command that runs it."""
    packages = [name for name in SETTINGS["packages"] if not succeeds(["dpkg", "--status", name])]
    packages += [name for name, test in SETTINGS["compilers"].items() if not succeeds(test)]
    if packages:
        apt = [*(["sudo"] if os.geteuid() else []), "apt-get", "-qq"]
        subprocess.run([*apt, "update"], check=True)
        subprocess.run([*apt, "install", "--no-install-recommends", *packages], check=True)
    subprocess.run([sys.executable, "-P", "-m", "venv", "--without-pip", folder], cwd=HERE, check=True)
    interpreter = str(folder / "bin" / Path(sys.executable).name)
    pip = [sys.executable, "-P", "-m", "pip", "--python", interpreter, "install", "--quiet"]
    subprocess.run([*pip, HERE / "kit" / SETTINGS["wheel"], *SETTINGS["libraries"]], cwd=HERE, check=True)
    return [interpreter, "-P", "-m", "mutagrade"]


def result(report: dict[str, Any]) -> dict[str, Any]:
    """Each part is a test. Classroom 50 takes only whole numbers, and no total above the maximum."""
    scale = SETTINGS["scale"]
    parts = [part for part in report["parts"] if part["id"] in SETTINGS["parts"]]
    tests: list[dict[str, Any]] = [
        {
            "test-name": part["id"] + ("" if part["final"] else " (not final)"),
            "passed": part["verdict"] == "passed",
            "score": round((part["score"] or 0) * scale),
            "max-score": round(part["max_score"] * scale),
        }
        for part in parts
    ]
    required = [test for test, part in zip(tests, parts, strict=True) if not part["extra_credit"]] or tests
    most = sum(test["max-score"] for test in required)
    return {
        "schema": "classroom50/result/v1",
        "classroom": os.environ["CLASSROOM"],
        "assignment": os.environ["ASSIGNMENT"],
        "assignment_type": os.environ.get("ASSIGNMENT_TYPE", "individual"),
        "owner": os.environ.get("OWNER", ""),
        "submission": os.environ["SUBMISSION_TAG"],
        "commit": os.environ["COMMIT_URL"],
        "release": os.environ["RELEASE_URL"],
        "review": os.environ.get("REVIEW_URL") or os.environ["COMMIT_URL"],
        "datetime": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
        "score": min(most, sum(test["score"] for test in tests)),
        "max-score": most,
        "tests": tests,
    }


def main() -> None:
    # The student may have committed either, perhaps as a link.
    outputs = Path("result.json"), Path("release-body.md")
    for path in outputs:
        path.unlink(missing_ok=True)
    with tempfile.TemporaryDirectory(prefix="mutagrade-") as name:
        folder = Path(name)
        mutagrade, course = install(folder / "venv"), f"--course={HERE / 'kit'}"
        if SETTINGS["fetch"]:
            subprocess.run([*mutagrade, "doctor", "--fetch", course], check=False)
        also = f"--also=json={folder / 'report.json'}", f"--also=markdown={folder / 'report.md'}"
        done = subprocess.run([*mutagrade, "check", SETTINGS["assignment"], ".", course, *also], check=False)
        if done.returncode not in (0, 1):
            sys.exit("The grader failed, so this push has no score. It is not a zero: tell your instructor.")
        report = json.loads((folder / "report.json").read_text(encoding="utf-8"))
        outputs[0].write_text(json.dumps(result(report), indent=2) + "\n", encoding="utf-8")
        shutil.copyfile(folder / "report.md", outputs[1])


if __name__ == "__main__":
    main()
