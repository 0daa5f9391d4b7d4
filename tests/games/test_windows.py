"""The starters' windows, played with real keys on a real display, and handed in."""

import os
import subprocess
import time
from contextlib import contextmanager

import pytest

from mutagrade.intake.model import as_submission
from support import bundled, grade, mutagrade, write_tree

PYTHON = "/usr/bin/python3"
MAIN = {"mastermind": "comp1110.ass1.MMWindow", "nestedgrid": "GridWindow"}
LANGUAGES = pytest.mark.parametrize("language", ["python", "java"])
GAMES = pytest.mark.parametrize("game", MAIN)
FOOLISH, BLACK, CURSOR, ALARM = 0xFF6D00, 0x212121, 0xFFE600, 0xB3261E


class Screen:
    def __init__(self, number, folder):
        self.environment = os.environ | {"DISPLAY": f":{number}"}
        self._pixels = folder / "Xvfb_screen0"

    def xdotool(self, *arguments):
        command = ["xdotool", *arguments]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout.strip()

    def title(self):
        return self.xdotool(
            "search", "--onlyvisible", "--name", "^(Mastermind|Nested grid):", "getwindowname"
        )

    def count(self, colour):
        return self._pixels.read_bytes().count(colour.to_bytes(3, "little"))

    def keys(self, keys):
        self.xdotool("key", *keys.split())


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.fixture(scope="module")
def screen(tmp_path_factory):
    folder = tmp_path_factory.mktemp("screen")
    options = f"-displayfd 1 -screen 0 800x680x24 -nolisten tcp -noreset -fbdir {folder}"
    with subprocess.Popen(["Xvfb", *options.split()], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield Screen(int(server.stdout.readline()), folder)
        finally:
            server.terminate()


def command_for(folder, game, language, files):
    write_tree(folder, files)
    if language == "python":
        return [PYTHON, "window.py"]
    subprocess.run(["javac", "-J-XX:TieredStopAtLevel=1", "-d", ".", *files], cwd=folder, check=True)
    return ["java", "-XX:TieredStopAtLevel=1", MAIN[game]]


@contextmanager
def opened(screen, folder, command):
    """Gives a function for all that the window has complained of. It must outlive whatever is done."""
    log = folder / "log"
    with (
        log.open("w") as errors,
        subprocess.Popen(command, cwd=folder, env=screen.environment, stderr=errors) as window,
    ):
        try:
            until(lambda: screen.title() or window.poll() is not None)
            # With no window manager, only a click gives a window the keyboard.
            screen.xdotool("search", "--onlyvisible", "--name", "^(Mastermind|Nested grid):", "windowfocus")
            screen.xdotool("mousemove", "5", "5", "click", "1")
            yield log.read_text
            assert (window.poll(), "Traceback" in log.read_text(), "\tat " in log.read_text()) == (
                None,
                False,
                False,
            )
        finally:
            window.kill()
    until(lambda: not screen.title())


def work(game, language, *edits):
    """The starter, with the reference in the place of its stubs."""
    files = bundled(game).tree(f"starter/{language}") | bundled(game).tree(language)
    for old, new in edits:
        assert any(old in text for text in files.values())
        files = {path: text.replace(old, new) for path, text in files.items()}
    return files


@LANGUAGES
def test_mastermind_shows_pins_and_foolish_pegs(screen, tmp_path, language):
    fixed = {
        "python": ("def create() -> str:", 'def create():\n    return "YGAB"\ndef unused():'),
        "java": ("MMRow create() {", 'MMRow create() { return create("YGAB"); } static MMRow unused() {'),
    }
    files = work("mastermind", language, fixed[language])
    # The handout allows this name too.
    files = {p.replace("MMGuesser", "MMGuess"): t.replace("MMGuesser", "MMGuess") for p, t in files.items()}
    with opened(screen, tmp_path, command_for(tmp_path, "mastermind", language, files)) as complaints:
        until(lambda: screen.count(BLACK))
        shelf = screen.count(BLACK)
        screen.keys("y r r w BackSpace r Return")
        until(lambda: screen.title() == "Mastermind: guess 2 of 10" and screen.count(BLACK) > shelf + 50)
        assert screen.count(FOOLISH) == 0
        screen.keys("r r r r Return")
        until(lambda: screen.count(FOOLISH))
        screen.keys("s")
        until(lambda: screen.title() == "Mastermind: guess 4 of 10")
        screen.keys("y g a b Return")
        until(lambda: screen.title() == "Mastermind: Found in 4!")
        assert complaints() == ""


@LANGUAGES
def test_the_grid_shows_the_cursor_the_score_and_an_exception(screen, tmp_path, language):
    edits = {
        "python": [
            ("random.randrange(len(self._palette))", "0"),
            ("    def smash(self) -> None:", "    def smash(self):\n        1 / 0\n    def unused(self):"),
        ],
        "java": [
            ("nextInt(palette.length)", "nextInt(1)"),
            ("void smash() {", "void smash() { smash(); } void unused() {"),
        ],
    }
    files = work("nestedgrid", language, *edits[language])
    with opened(screen, tmp_path, command_for(tmp_path, "nestedgrid", language, files)) as complaints:
        until(lambda: screen.title() == "Nested grid: score 2048" and screen.count(CURSOR) > 6000)
        screen.keys("Down")
        until(lambda: 3000 < screen.count(CURSOR) < 3300)
        screen.keys("s")
        until(complaints)
        assert complaints().startswith(("smash raised ZeroDivisionError", "smash threw StackOverflowError"))
        assert "(nested_grid.py, line" in complaints() or "(NestedGrid.java, line" in complaints()
        screen.keys("Up")
        until(lambda: screen.count(CURSOR) > 6000)


@GAMES
@LANGUAGES
def test_on_the_starter_or_with_no_display_a_window_says_what_is_wanting(screen, tmp_path, game, language):
    command = command_for(tmp_path, game, language, bundled(game).tree(f"starter/{language}"))
    with opened(screen, tmp_path, command) as complaints:
        until(lambda: screen.count(ALARM))
        screen.keys("s")
        until(lambda: len(complaints().splitlines()) == 2)
        assert all(" yet" in line for line in complaints().splitlines())
    done = subprocess.run(
        command, cwd=tmp_path, env=os.environ | {"DISPLAY": ""}, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr.count("\n"), "needs a display" in done.stderr) == (1, 1, True)


@GAMES
def test_without_tkinter_a_window_says_so_and_can_still_be_imported(tmp_path, game):
    write_tree(tmp_path, bundled(game).tree("starter/python") | {"tkinter.py": "raise ImportError"})
    subprocess.run([PYTHON, "-c", "import window"], cwd=tmp_path, check=True)
    done = subprocess.run([PYTHON, "window.py"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n"), "needs tkinter" in done.stderr) == (1, 1, True)


@pytest.mark.parametrize(("game", "part"), [("mastermind", "scoring"), ("nestedgrid", "functionality")])
@LANGUAGES
def test_a_window_that_is_handed_in_costs_nothing_even_if_it_is_broken(game, part, language):
    files = {p: t + "((" if "window" in p.lower() else t for p, t in work(game, language).items()}
    report = grade(bundled(game), as_submission("s001", files), parts=(part,))
    assert (report.parts[0].verdict, report.repairs) == ("passed", ())
    assert (report.parts[0].warnings, report.parts[0].review) == ((), ())


def test_windows_that_are_handed_in_make_nobody_similar(tmp_path):
    window = bundled("nestedgrid").texts["starter/java/GridWindow.java"]
    for name, title in (("unchanged", "Nested grid"), ("retitled", "Mine"), ("retitled-too", "Ours")):
        write_tree(tmp_path / "class" / name, {"GridWindow.java": window.replace("Nested grid", title)})
    done = mutagrade("grade", "nestedgrid", "class", "--part=design", "--out=out", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "out/similarity.csv").read_text().splitlines()[1:] == []


def test_the_starters_advice_is_the_references():
    texts = bundled("mastermind").texts
    assert texts["starter/python/advice.py"] == texts["python/advice.py"]
