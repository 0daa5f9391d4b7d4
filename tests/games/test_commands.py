"""`play` and `validate`, on a small game of the test's own."""

import json
import os
import pty
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mutagrade.errors import CourseError
from mutagrade.games import records, saving
from mutagrade.games.schema import Schema
from support import mutagrade, write_tree

GAME = """
def play(console, ask, rng):
    words = []
    while (line := ask("word? ")) not in (None, "quit"):
        words.append(line)
        console.out("noted")
    return {"format": 1, "words": words, "luck": rng.randrange(10**9)}

def validate(record):
    if isinstance(record, str):
        return [(f"line {n}", "shouts") for n, line in enumerate(record.split("\\n"), 1) if line.isupper()]
    if "crash" in record["words"]:
        raise KeyError("oops")
    return [(f"$.words[{n}]", f"{word} shouts") for n, word in enumerate(record["words"]) if word.isupper()]

def summary(text):
    return "Nothing to read" if text is None else f"{len(text)} characters"
"""
SETTINGS = """
format = 1
title = "Words"
languages = ["python"]
text_records = true
part = [{ id = "essay", kind = "manual", points = 1 }]
"""
SCHEMA = {
    "type": "object",
    "properties": {"format": {"const": 1}, "words": {"type": "array", "items": {"type": "string"}}},
    "required": ["format", "words"],
}
GOOD = '{"format": 1,\n "words": ["café"]}\n'


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    files = {
        "reference/words/assignment.toml": SETTINGS,
        "reference/words/game.py": GAME,
        "reference/essay/assignment.toml": SETTINGS,
        "schemas/words.schema.json": json.dumps(SCHEMA),
    }
    return write_tree(tmp_path_factory.mktemp("course"), files)


@pytest.fixture
def run(course, tmp_path):
    return lambda *args, stdin="": mutagrade(*args, "--course", course, cwd=tmp_path, stdin=stdin)


@pytest.fixture
def start(course, tmp_path):
    """Start `play`, to be steered by the test."""
    started = []

    def launch(*args, stdin=subprocess.PIPE):
        command = [sys.executable, "-m", "mutagrade", "play", "words", "--course", course, *args]
        started.append(
            subprocess.Popen(command, stdin=stdin, stdout=subprocess.PIPE, cwd=tmp_path, bufsize=0)
        )
        return started[-1]

    yield launch
    for process in started:
        with process:
            process.kill()


def say(process, line):
    process.stdin.write(line + b"\n")
    assert process.stdout.readline() == b"word? " + line + b"\n"
    assert process.stdout.readline() == b"noted\n"


def words(path):
    return json.loads(path.read_text())["words"]


def test_play_saves_under_free_names_and_repeats_a_seed(run, tmp_path):
    first = run("play", "words", "--seed", 4, stdin="\ufeff[red]a\x1b[2J\r\nquit\nlate\n")
    second = run("play", "words", "--seed", 4, stdin="b")
    assert (first.returncode, first.stdout) == (0, "word? [red]a\\x1b[2J\nnoted\nword? quit\n")
    assert second.stderr == "Saved the record in words-2.json\n"
    one, two = (json.loads((tmp_path / name).read_text()) for name in ("words.json", "words-2.json"))
    assert (one["words"], two["words"], one["luck"]) == (["[red]a\\x1b[2J"], ["b"], two["luck"])


@pytest.mark.parametrize(
    ("target", "cause"), [("old", "already exists"), (".", "not an ordinary file"), ("old/new", "cannot be")]
)
def test_a_bad_place_is_refused_before_the_game(run, tmp_path, target, cause):
    write_tree(tmp_path, {"old": "precious"})
    done = run("play", "words", "--save", target, stdin="y\n")
    assert (done.returncode, done.stdout, (tmp_path / "old").read_text()) == (2, "", "precious")
    assert cause in done.stderr


@pytest.mark.parametrize(("answer", "status"), [(b"y", 0), (b"", 2)])
def test_a_terminal_is_asked_before_a_file_is_replaced(start, tmp_path, answer, status):
    write_tree(tmp_path, {"old": '{"words": ["old"]}'})
    keyboard, terminal = pty.openpty()
    process = start("--save", "old", stdin=terminal)
    os.write(keyboard, answer + b"\nnew\nquit\n")
    assert b"old exists. Replace it?" in process.communicate(timeout=60)[0]
    os.close(keyboard)
    os.close(terminal)
    assert (process.returncode, words(tmp_path / "old")) == (status, ["old" if status else "new"])


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_keeps_the_record(start, tmp_path, stop):
    process = start()
    say(process, b"one")
    # Python notices a signal that comes just before a read only after that read.
    while Path(f"/proc/{process.pid}/stat").read_text().rpartition(") ")[2][0] not in "SZ":
        time.sleep(0.01)
    process.send_signal(stop)
    assert process.wait(60) == 130
    assert words(tmp_path / "words.json") == ["one"]


def test_a_closed_output_and_a_name_taken_meanwhile_lose_nothing(start, tmp_path):
    process = start("--save", "game.json")
    say(process, b"one")
    write_tree(tmp_path, {"game.json": "theirs"})
    process.stdout.close()
    process.stdin.write(b"two\nquit\n")
    assert process.wait(60) == 0
    assert (tmp_path / "game.json").read_text() == "theirs"
    assert words(tmp_path / "game-2.json") == ["one", "two"]


def test_commands_may_be_piped_as_utf16(start, tmp_path):
    start().communicate("café\r\n".encode("utf-16"), timeout=60)
    assert words(tmp_path / "words.json") == ["café"]


def test_a_record_falls_back_to_the_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(write_tree(tmp_path, {"file": ""})))
    assert saving.save("kept", tmp_path / "file" / "game.json", replace=False).read_text() == "kept"


@pytest.mark.parametrize("args", [("play", "essay"), ("validate", "essay", "x")])
def test_an_assignment_without_a_game_says_so(run, args):
    done = run(*args)
    assert done.returncode == 2
    assert "game.py" in done.stderr


def test_every_encoding_reads_alike(run, tmp_path):
    names = ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"]
    write_tree(tmp_path, {name: GOOD.replace("\n", "\r\n").encode(name) for name in names})
    done = run("validate", "words", *names)
    assert done.returncode == 0
    assert done.stdout == "".join(f"{name}: valid\n{name}: {len(GOOD)} characters\n" for name in names)


def test_each_fault_has_a_place_and_a_cause(run, tmp_path):
    cases = {
        '{"format": 1, "words": ["a", "B"]}': ("$.words[1]", "B shouts"),
        '{"format": 2, "words": ["B"]}': ("$.format", "this version reads format 1, not 2"),
        '{"format": 1}': ("$.words", "this key is missing"),
        "[]": ("$", "must be an object, not a list"),
        "quiet\nLOUD": ("line 2", "shouts"),
        '{"format": 1,\n "words" []}': ("line 2", "not valid JSON: expecting ':' delimiter at column 10"),
        '{"format": 1,': ("line 1", "not valid JSON: the file ends too early"),
        '{"a": [{"b c": 1, "b c": 2}]}': ('$.a[0]["b c"]', "this key is given more than once"),
        "[NaN]": ("$[0]", "NaN is not a number that JSON allows"),
        "[1e999]": ("$[0]", "the number 1e999 is too large"),
        "9" * 5000: ("$", "the number 9999999999 [...] 9999999999 is too large"),
        "[" * 65 + "]" * 65: ("$", "lists and objects are nested more than 64 deep"),
        "[" * 500_000: ("$", "lists and objects are nested more than 64 deep"),
        " " * (4 * 2**20 + 1): ("$", "the file is larger than 4 MB, the limit for a record"),
    }
    files = {str(index): text for index, text in enumerate(cases)}
    write_tree(tmp_path, files)
    done = run("validate", "words", *files, "--format", "json")
    found = json.loads(done.stdout)["files"]
    assert done.returncode == 1
    assert [file["faults"] for file in found] == [[{"place": p, "message": m}] for p, m in cases.values()]
    assert found[-1]["summary"] == "Nothing to read"


def test_the_worst_status_wins_and_every_file_is_examined(run, tmp_path):
    many = json.dumps({"format": 1, "words": ["A\n\x1b"] * 101})
    write_tree(tmp_path, {"good": GOOD, "many": many, "crash": GOOD.replace("café", "crash")})
    done = run("validate", "words", "gone", "many", "good")
    lines = done.stdout.splitlines()
    assert done.returncode == 2
    assert lines[:3] == ["gone: unreadable", "gone: Nothing to read", "gone: No such file or directory"]
    assert lines[-4:-1] == [
        "many: $.words[99]: A\\n\\x1b shouts",
        "many: only the first 100 faults are shown",
        "good: valid",
    ]
    done = run("validate", "words", "crash", "good")
    assert done.returncode == 3
    assert "game.py: validate failed: KeyError('oops')\ngood: valid" in done.stdout


def schema(folder, rules):
    return Schema(write_tree(folder, {"schema.json": json.dumps(rules)}) / "schema.json")


CHOICES = [{"type": "null"}, *({"properties": {"do": {"const": n}, "n": {"minimum": n}}} for n in (1, 2))]


@pytest.mark.parametrize(
    ("rules", "value", "fault"),
    [
        ({"pattern": "^[0-9$]+$"}, "1\n", ("$", 'must be text of the form ^[0-9$]+$, not "1\\n"')),
        (
            {"items": {"pattern": r"^[$]\$$"}},
            ["$$", ""],
            ("$[1]", r'must be text of the form ^[$]\$$, not ""'),
        ),
        ({"uniqueItems": True}, [{"a": 1}, 2, {"a": 1}], ("$[2]", "repeats item [0] of the same list")),
        ({"minItems": 2}, [1], ("$", "must have at least 2 items, but has 1")),
        ({"enum": ["a", None]}, True, ("$", 'must be one of "a", null, not true')),
        ({"oneOf": CHOICES}, {"do": 2, "n": 1}, ("$.n", "must be at least 2, not 1")),
        (
            {"properties": {"moves": {}}, "additionalProperties": False},
            {"move": 1},
            ("$.move", "unknown key. Did you mean moves?"),
        ),
    ],
)
def test_schema_faults_are_in_plain_words(tmp_path, rules, value, fault):
    assert list(schema(tmp_path, rules).faults(value)) == [fault]


@pytest.mark.parametrize("rules", [{"type": "thing"}, {"$ref": "other.json"}])
def test_a_broken_schema_is_the_courses_fault(tmp_path, rules):
    with pytest.raises(CourseError, match=r"schema\.json"):
        list(schema(tmp_path, rules).faults({}))


def test_whole_numbers_arrive_as_integers():
    assert repr(records.parse("[2.0, 1e2, 2.5]")) == "[2, 100, 2.5]"


@settings(derandomize=True, deadline=None, max_examples=100, database=None)
@given(st.text('[]{}",:a1e.- \n', max_size=12))
def test_parsing_agrees_with_json_or_refuses(text):
    try:
        value = records.parse(text)
    except records.NotJson:
        with pytest.raises(json.JSONDecodeError):
            json.loads(text)
    except records.Refused as refusal:
        assert "too large" in refusal.fault.message
    else:
        assert value == json.loads(text)
