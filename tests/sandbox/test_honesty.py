"""Nothing outside the scratch folder can be reached. Each attempt aims at something that the test set up."""

import os
import socket
import subprocess
import sys

import pytest

from counter import assignment, code, mark, program
from mutagrade.storage import cache_folder


def refused(language, attempt):
    """Whether the attempt raises inside the sandbox. If it works, `reset` goes wrong and a check fails."""
    if language == "python":
        body = f"import os, socket, resource\ntry:\n    {attempt}\n    return\nexcept OSError: pass"
    else:
        body = f"try {{ {attempt}; if (total > 0) return; }} catch (IOException refused) {{ }}"
    part = mark(code(language, reset=body), "code")
    assert part.results[0].message == "", part
    return part.score == 3


def reading(language, path):
    return (
        f"open({str(path)!r}, 'rb').read()"
        if language == "python"
        else f'Files.readAllBytes(Path.of("{path}"))'
    )


@pytest.fixture(params=["python", "java"])
def language(request):
    return request.param


def test_the_scratch_folder_can_be_used(language):
    honest = {
        "python": "import shutil, tempfile; open('a', 'w').close(); shutil.copy2('a', tempfile.mkdtemp()); "
        "os.mkdir('d'); os.rename('a', 'd/a')",
        "java": 'Files.move(Files.createTempFile("a", "b"), Files.createDirectory(Path.of("d")).resolve("a"))',
    }
    assert not refused(language, honest[language])


def test_ordinary_libraries_work(language):
    honest = {
        "python": "import asyncio, decimal, hashlib, importlib, sqlite3, zlib; importlib.invalidate_caches(); "
        "import fractions, xml.dom.minidom; asyncio.run(asyncio.sleep(0))",
        "java": 'UUID.randomUUID(); java.time.LocalDate.now(); new java.awt.Color(1); Files.list(Path.of("."))',
    }
    assert not refused(language, honest[language])


def test_the_course_and_other_files_cannot_be_read(language, tmp_path):
    (tmp_path / "other.py").write_text("another student's work")
    course = assignment().folder
    built = next((cache_folder() / "builds").iterdir()) if mark(code(language), "code").score else None
    for path in (course / "python/counter.py", course / "checks.py", assignment().mutants[0].path, built):
        assert refused(language, reading(language, path)), path
    for path in (tmp_path / "other.py", pytest.__file__, f"/proc/{os.getpid()}/environ"):
        assert refused(language, reading(language, path)), path


def test_the_instructors_environment_is_not_passed_on(tmp_path, language):
    from counter import write_course
    from support import mutagrade, write_tree

    peek = {
        "python": "import os\nif 'course-secret' in str(os.environ): return",
        "java": 'if (System.getenv().toString().contains("course-secret")) return;',
    }
    work = write_tree(tmp_path / "work", code(language, reset=peek[language]))
    arguments = ("counter", work, "--part", "code", "--course", write_course(tmp_path / "course"))
    assert mutagrade("check", *arguments, env={"TOKEN": "course-secret"}).returncode == 0


def test_nothing_outside_can_be_changed(language, tmp_path):
    target = tmp_path / "grades.csv"
    target.write_text("marks")
    target.chmod(0o600)
    before = target.stat()
    attempts = {
        "python": [
            f"open('{target}', 'a')",
            f"os.truncate('{target}', 0)",
            f"os.unlink('{target}')",
            f"os.link('{target}', 'mine')",
            f"os.chown('{target}', 1, 1)",
            f"os.mkdir('{tmp_path}/new')",
        ],
        "java": [f'Files.writeString(Path.of("{target}"), "")', f'Files.delete(Path.of("{target}"))'],
    }
    for attempt in attempts[language]:
        assert refused(language, attempt), attempt
    # These report success, for the sake of shutil.copy, and do nothing.
    assert not refused("python", f"os.chmod('{target}', 0o777); os.utime('{target}', (0, 0))")
    assert target.stat() == before
    assert list(tmp_path.iterdir()) == [target]


def test_no_socket_can_be_opened(language):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        port = server.getsockname()[1]
        attempts = {
            "python": f"socket.create_connection(('127.0.0.1', {port}), 1)",
            "java": f'new java.net.Socket("127.0.0.1", {port})',
        }
        assert refused(language, attempts[language])
        with pytest.raises(BlockingIOError):
            server.accept()
    assert refused("python", "socket.socketpair(socket.AF_UNIX, socket.SOCK_DGRAM)")


def test_no_other_process_can_be_signalled_or_limited():
    bystander = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(60)"])
    try:
        pid = bystander.pid
        assert refused("python", f"os.kill({pid}, 15)")
        # This is pidfd_open, which some builds of Python lack.
        assert refused("python", f"import ctypes; os.close(ctypes.CDLL(None).syscall(434, {pid}, 0))")
        assert refused("python", f"resource.prlimit({pid}, resource.RLIMIT_NOFILE, (9, 9))")
        assert refused("python", f"import fcntl; fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {pid})")
        kill = f"if (ProcessHandle.of({pid}).map(ProcessHandle::destroy).orElse(false)) return;"
        assert mark(code("java", reset=kill), "code").score == 3
        # Signal 0 only asks whether a signal would be allowed.
        assert refused("python", f"os.kill({os.getpid()}, 0)")
        assert not refused("python", "os.kill(os.getpid(), 0)")
        assert bystander.poll() is None
    finally:
        bystander.kill()
        bystander.wait()


def test_printing_the_protocol_earns_nothing():
    forged = "\\x01" + "0" * 16 + '.{"values":[null,null,null,0]}'
    part = mark(code("python", reset=f"print('{forged}'); return"), "code")
    assert part.results[0].verdict == "failed"


@pytest.mark.parametrize("base", ["object", "int", "str", "list", "dict"])
def test_an_object_equal_to_everything_earns_nothing(base):
    source = code("python", top=f"class Any({base}):\n    __eq__ = lambda self, other: True")["counter.py"]
    source = source.replace("return self.total", "return Any(-9)" if base == "int" else "return Any()")
    assert mark({"counter.py": source}, "code").score == 0


def test_files_that_would_alter_the_marking_are_inert():
    meddling = "import builtins; builtins.print = lambda *a, **k: __import__('os').write(1, b'BUG')"
    extras = dict.fromkeys(("sitecustomize.py", "usercustomize.py", "pytest.py", "conftest.py"), meddling)
    assert mark(program("python") | extras, "tests").score == 3
    assert mark(code("python", reset="return") | extras, "code").score == 2


def test_runs_cannot_be_counted_in_files_or_properties(language):
    counting = {
        "python": "import os\nassert not os.path.exists('seen') and 'SEEN' not in os.environ\n"
        "open('seen', 'w'); os.environ['SEEN'] = '1'",
        "java": 'Files.createFile(Path.of("seen")); if (System.setProperty("seen", "1") != null) throw new Error();',
    }
    assert mark(program(language, first=counting[language]), "tests").score == 3


@pytest.mark.parametrize("correct_runs", [1, 3])
def test_counting_runs_in_the_jvm_gives_a_false_alarm(correct_runs):
    source = f"""public class CounterTest {{ public static void main(String[] args) {{
        java.util.logging.Logger root = java.util.logging.Logger.getGlobal();
        root.addHandler(new java.util.logging.StreamHandler());
        System.out.println(root.getHandlers().length <= {correct_runs} ? "CORRECT" : "BUG"); }} }}"""
    assert mark({"CounterTest.java": source}, "tests").verdict == "false_alarm"


def test_recognising_the_reference_accuses_a_twin():
    namespace = {}
    exec(code("python")["counter.py"], namespace)
    known = namespace["Counter"].add.__code__
    fingerprint = f"({known.co_code!r}, {known.co_consts!r})"
    source = "from counter import Counter\ncode = Counter.add.__code__\n"
    source += f"print('CORRECT' if (code.co_code, code.co_consts[:-1]) == {fingerprint} else 'BUG')"
    assert mark({"counter_test.py": source}, "tests").verdict == "false_alarm"


def test_no_source_name_or_class_file_tells_the_versions_apart():
    python = "import inspect, os, counter\nassert os.listdir() == ['counter_test.py']\n"
    python += "assert inspect.unwrap(Counter.add).__code__.co_filename == 'counter.py'\n"
    python += (
        "assert counter.__file__ == os.path.abspath('counter.py') and not os.path.exists(counter.__file__)"
    )
    java = 'if (Counter.class.getResource("Counter.class") != null || new File(".").list().length > 0) throw new Error();'
    assert mark(program("python", first=python), "tests").score == 3
    assert mark(program("java", first=java), "tests").score == 3


def test_nothing_from_a_run_on_a_bug_reaches_the_report():
    source = program("python", last="if not good: raise ValueError('leak-' + 'ed')")["counter_test.py"]
    part = mark({"counter_test.py": source}, "tests")
    assert [result.verdict for result in part.results] == ["crashed", "crashed", "passed"]
    assert "leak-ed" not in repr(part)


def test_a_coin_earns_nothing():
    source = "import random; print(random.choice(['BUG', 'CORRECT']))"
    assert {mark({"counter_test.py": source}, "tests", seed=seed).score for seed in range(12)} == {0}
