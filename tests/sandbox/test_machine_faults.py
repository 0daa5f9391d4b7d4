"""A fault of the machine is raised as one, and the same thing done by a student is still theirs."""

import threading
import time
from dataclasses import replace
from importlib import metadata

import psutil
import pytest

from counter import assignment, code, mark, program, write_course
from mutagrade.course.parts import Limits
from mutagrade.errors import MachineError
from mutagrade.languages.project import Project
from mutagrade.languages.python import toolchain
from mutagrade.sandbox import confined
from mutagrade.sandbox.child import Recipe
from mutagrade.sandbox.process import Process
from mutagrade.sandbox.scratch import Scratch
from mutagrade.sandbox.slot import Slot
from mutagrade.storage import cached
from support import grader_for, mutagrade, write_tree

LANGUAGES = ("python", "java")
WAITS = {
    "python": "open('begun', 'w').close(); import time; time.sleep(20)",
    "java": 'new File("begun").createNewFile(); Thread.sleep(20000);',
}


def ours_in(folder):
    """The processes of this test run that work in the folder, a launcher before its child."""
    return [child for child in psutil.Process().children(recursive=True) if works_in(child, folder)]


def works_in(process, folder):
    try:
        return process.cwd() == str(folder)
    except psutil.Error:
        return False


def built(language, files):
    return grader_for(assignment()).build(Project(language=language, sources=files, entries=tuple(files)))


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(("level", "victim"), [("landlock", -1), ("landlock", 0), ("none", -1)])
def test_a_kill_of_the_code_or_its_launcher_is_our_fault(language, level, victim, monkeypatch):
    monkeypatch.setenv("MUTAGRADE_CONFINEMENT", level)
    build = built(language, code(language) | program(language, first=WAITS[language]))
    tester = tuple(entry for entry in build.entries if "test" in entry.lower())
    session = grader_for(assignment()).session(replace(build, entries=tester), Limits(seconds=30))
    session.call("[]", 0, fresh=True)
    folder = session._process._scratch.path

    def kill():
        for _ in range(2000):
            if (folder / "begun").exists():
                return ours_in(folder)[victim].kill()
            time.sleep(0.01)
        return None

    threading.Thread(target=kill).start()
    with pytest.raises(MachineError, match="killed from outside"):
        session.run_program()
    assert mark(code(language), "code").score == 3


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_kill_of_the_compiler_is_our_fault_and_it_starts_again(language, monkeypatch):
    def kill_compiler(process, *_):
        ours_in(process._scratch.path)[-1].kill()
        return wait(process, *_)

    wait = Process._await
    built(language, code(language))
    with monkeypatch.context() as patch:
        patch.setattr(Process, "_await", kill_compiler)
        patch.setattr(confined.ConfinedChild, "send", lambda *_: None)
        with pytest.raises(MachineError, match="killed from outside"):
            built(language, code(language))
    assert built(language, code(language)).code


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import os; os.kill(os.getpid(), 9)", "killed its own process"),
        ("import signal; signal.raise_signal(9)", "killed its own process"),
        ("import os; os.abort()", "SIGABRT"),
        ("import os, time; os.closerange(0, 99); time.sleep(5)", "SIGKILL"),
    ],
)
def test_code_that_ends_itself_is_still_to_blame(source, cause):
    part = mark(code("python", reset=source), "code")
    assert (part.score, part.results[0].verdict) == (2, "crashed")
    assert cause in part.results[0].message


def small_disk(monkeypatch, size):
    """Each scratch folder seems to be alone on a disk of this size. Mounting a real one takes privileges."""

    def free(scratch):
        return max(0, size - sum(file.stat().st_size for file in scratch.path.rglob("*")))

    monkeypatch.setattr(Scratch, "free", free)


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_nearly_full_disk_is_our_fault(monkeypatch, language):
    with monkeypatch.context() as patch:
        small_disk(patch, 4096)
        part = mark(code(language), "code")
    assert (part.verdict, part.score) == ("error", None)
    assert "nearly full" in part.message
    assert mark(code(language), "code").score == 3


@pytest.mark.parametrize(("megabytes", "verdict"), [(3, "passed"), (40, "over_limit")])
def test_the_room_that_code_takes_itself_is_not_our_fault(monkeypatch, megabytes, verdict):
    small_disk(monkeypatch, 33 * 2**20)
    fill = f"for n in range({megabytes}): open(f'file{{n}}', 'wb').write(bytes(2**20))"
    part = mark(code("python", reset=fill), "code")
    assert [result.verdict for result in part.results] == [verdict, "passed", "passed"]


def test_a_disk_that_fills_during_a_run_is_our_fault(monkeypatch):
    session = grader_for(assignment()).session(built("python", code("python")), Limits())
    session.load()
    monkeypatch.setattr(session._process._scratch, "free", lambda: 4096)
    with pytest.raises(MachineError, match="nearly full"):
        session.load()


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-1], lambda data: data[:-1] + b"?"])
def test_a_damaged_cache_entry_is_made_again(tmp_path, monkeypatch, damage):
    monkeypatch.setenv("MUTAGRADE_CACHE", str(tmp_path))
    assert cached("kind", "key", lambda: b"first\nvalue") == cached("kind", "key", bytes) == b"first\nvalue"
    (entry,) = (tmp_path / "kind").iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert cached("kind", "key", lambda: b"second") == cached("kind", "key", bytes) == b"second"


def test_work_is_marked_after_the_whole_cache_is_damaged(tmp_path):
    work = write_tree(tmp_path / "work", code("java") | program("python"))
    arguments = ("check", "counter", work, "--course", write_course(tmp_path / "course"))
    cache = {"MUTAGRADE_CACHE": str(tmp_path / "кэш")}
    first = mutagrade(*arguments, env=cache)
    entries = list((tmp_path / "кэш").glob("*/*"))
    assert {entry.parent.name for entry in entries} >= {"builds", "java", "seccomp"}
    for entry in entries:
        entry.write_bytes(entry.read_bytes()[: entry.stat().st_size // 2])
    second = mutagrade(*arguments, env=cache)
    assert (second.returncode, second.stdout) == (0, first.stdout)


TRUNCATES = """
import ctypes, os, struct, sys
path = sys.argv[1]
assert open(path).read() == "kept"
for mode in (os.O_RDONLY, os.O_WRONLY, os.O_RDWR, os.O_ACCMODE):
    try: os.open(path, mode | os.O_TRUNC)
    except PermissionError: pass
how = struct.pack("QQQ", os.O_TRUNC, 0, 0)
ctypes.CDLL(None).syscall(ctypes.c_long(437), ctypes.c_long(-100), path.encode(), how, ctypes.c_long(24))
open("own", "w").close()
open("own", "w").close()
"""


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_readable_file_cannot_be_emptied_under_an_old_landlock(tmp_path, monkeypatch, version):
    monkeypatch.setattr(confined, "landlock_version", lambda: version)
    file = write_tree(tmp_path, {"readable": "kept"}) / "readable"
    greet = "mark = input(); print(mark + '.{}', flush=True); input()\n"
    slot = Slot("landlock")
    recipe = Recipe(
        command=("/usr/bin/python3", "-S", "-c", greet + TRUNCATES + "print(mark + '.{}')", str(file)),
        read=(str(file),),
        run=("/usr",),
        memory_mb=256,
        disk_mb=1,
    )
    try:
        assert slot.start(recipe).ask("{}", seconds=20) == {}
    finally:
        slot.close()
    assert file.read_text() == "kept"


def test_compiled_modules_of_a_listed_library_are_named_on_any_system(tmp_path, monkeypatch):
    files = [
        "a.cp312-win_amd64.pyd",
        "b.pyd",
        "c.abi3.so",
        "d.cpython-311-x86_64-linux-gnu.so",
        "e.py",
        "f/g.py",
    ]
    info = {"METADATA": "Name: built\nVersion: 1\n", "RECORD": "".join(f"{name},,\n" for name in files)}
    write_tree(tmp_path, dict.fromkeys(files, ""))
    write_tree(tmp_path / "built-1.dist-info", info)
    monkeypatch.syspath_prepend(tmp_path)
    assert metadata.version("built") == "1"
    assert toolchain._top_level_names(("built",)) == set("abcdef")
