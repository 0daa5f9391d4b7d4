"""`check` and `pytest --mutagrade`, as a student uses them."""

import json
import os
import pty
import signal
import subprocess
import sys
import threading
from xml.etree import ElementTree

import pytest

from counter import code, program
from support import mutagrade, write_tree

LAZY = {"python/counter_test.py": "import counter\nprint('CORRECT')\n"}


def run_pytest(folder, *arguments):
    command = [sys.executable, "-m", "pytest", "-p", "mutagrade", *arguments]
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)


def test_one_run_writes_several_formats_and_pending_parts_do_not_fail_it(kit):
    write_tree(kit / "python", code("python") | program("python"))
    (kit / "link.md").symlink_to("summary.md")
    also = ["--also=junit=r/junit.xml", "--also=markdown=link.md", "--also=gradescope=results.json"]
    done = mutagrade("check", *also, cwd=kit)
    assert (done.returncode, ".mutagrade/" in done.stderr) == (0, True)
    assert "The mark for code is not final" in done.stdout
    assert ElementTree.parse(kit / "r/junit.xml").find(".//testcase") is not None
    assert "3/3" in (kit / "summary.md").read_text()
    assert json.loads((kit / "results.json").read_text())["score"] == 3


@pytest.mark.parametrize(
    ("folder", "arguments", "said"),
    [
        (".", ["--part", "cod"], "Did you mean code?"),
        (".", ["backgamon"], "Did you mean backgammon?"),
        (".", ["counter"], "run `mutagrade check` with no assignment"),
        (".", ["--also", "junt=a.xml"], "Did you mean junit?"),
        (".", ["--output", "a", "--also", "json=a"], "two reports"),
        ("python", [], "which has one"),
        ("..", [], "name the assignment"),
    ],
)
def test_a_mistake_says_what_to_do(kit, folder, arguments, said):
    done = mutagrade("check", *arguments, cwd=kit / folder)
    assert (done.returncode, done.stdout, said in done.stderr) == (2, "", True), done.stderr


def test_all_adds_the_failures_that_were_only_counted(kit):
    brief, full = (mutagrade("check", "--part=code", *flag, cwd=kit) for flag in ([], ["--all"]))
    assert (brief.returncode, full.returncode) == (1, 1)
    assert ("Add --all" in brief.stdout, "Add --all" in full.stdout) == (True, False), brief.stdout
    assert full.stdout.count("Counter()") > brief.stdout.count("Counter()")


def test_each_hint_flag_goes_one_step_further(practice_kit):
    write_tree(practice_kit, LAZY)
    for flags in (0, 1, 2):
        done = mutagrade("check", "--part=tests", *["--hint"] * flags, cwd=practice_kit)
        assert (done.stdout.count("Hint: "), "Add --hint" in done.stderr) == (1 + flags, flags < 2)


@pytest.mark.parametrize("no_colour", ["", "1"])
def test_a_narrow_terminal_gets_short_lines_and_colour_unless_asked(kit, no_colour):
    write_tree(kit / "python", program("python"))
    ours, theirs = pty.openpty()
    environment = os.environ | {"NO_COLOR": no_colour, "COLUMNS": "40", "TERM": "xterm"}
    command = [sys.executable, "-m", "mutagrade", "check", "--part=tests"]
    subprocess.run(command, cwd=kit, env=environment, stdout=theirs, check=True)
    shown = os.read(ours, 4096).decode()
    os.close(ours)
    os.close(theirs)
    assert ("\x1b[" in shown) == (not no_colour)
    assert max(len(line) for line in shown.splitlines() if "\x1b" not in line) <= 40


def test_watch_reruns_on_a_save_in_one_process_and_not_on_its_own_report(kit):
    write_tree(kit / "python", program("python"))
    command = [sys.executable, "-m", "mutagrade", "check", "--watch", "--also=json=report.json"]
    with subprocess.Popen(
        command, cwd=kit, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as watcher:
        guard = threading.Timer(120, watcher.kill)
        guard.start()

        def next_report():
            lines = []
            while (line := watcher.stdout.readline()) and not line.startswith("Watching"):
                lines.append(line)
            return "".join(lines)

        def save(text):
            write_tree(kit, {".draft": text})
            (kit / ".draft").replace(kit / "python/counter.py")

        try:
            assert "code  0/3" in next_report()
            save("class Counter(\n")
            slip = next_report()
            assert (slip.count("python/counter.py:1"), "Newly stopped: code" in slip) == (1, True), slip
            save(code("python")["counter.py"])
            mended = next_report()
            assert all(said in mended for said in ("code  3/3", "Marks: from 0 to 3", "Fixed: ")), mended
            watcher.send_signal(signal.SIGINT)
            assert (watcher.stdout.read(), watcher.wait()) == ("", 0)
        finally:
            guard.cancel()
            watcher.kill()


def test_pytest_shows_the_parts_and_does_not_import_a_tester(kit):
    write_tree(kit, {"python/counter_test.py": "raise SystemExit"})
    item = ".mutagrade/reference/counter/assignment.toml::"
    done = run_pytest(kit, "--mutagrade", "-v", ".")
    for line in ("code FAILED", "tests FAILED", "style SKIPPED"):
        assert f"{item}{line}" in done.stdout
    assert "counter.value()" in done.stdout
    write_tree(kit / "python", code("python"))
    done = run_pytest(kit, "--mutagrade", f"{item}code")
    assert (done.returncode, "1 passed" in done.stdout) == (0, True), done.stdout


def test_the_plug_in_does_nothing_and_imports_nothing_unless_asked(kit):
    test = (
        "import sys\ndef test_light():\n"
        "    loaded = {name for name in sys.modules if name.startswith(('mutagrade', 'click'))}\n"
        "    assert loaded == {'mutagrade', 'mutagrade.pytest_plugin'}\n"
    )
    done = run_pytest(write_tree(kit, {"test_mine.py": test}))
    # The other is the kit's example test.
    assert (done.returncode, "collected 2 items" in done.stdout) == (0, True), done.stdout
    assert "test_mine.py ." in done.stdout
    done = run_pytest(kit / "python", "--mutagrade")
    assert (done.returncode, "no .mutagrade folder here" in done.stderr) == (4, True)
