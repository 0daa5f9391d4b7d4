"""Each accident gets its own verdict and cause. Every one is bounded, in case its guard fails."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from counter import code, mark, program, write_course
from support import mutagrade, write_tree

# Each is a verdict, words of the cause, and the accident in Python and in Java.
ACCIDENTS = {
    "loop": (
        "timeout",
        "did not finish",
        "import time\nend = time.time() + 20\nwhile time.time() < end: pass",
        "long end = System.currentTimeMillis() + 20000; while (System.currentTimeMillis() < end) { }",
    ),
    "sleep": ("timeout", "did not finish", "import time; time.sleep(20)", "Thread.sleep(20000);"),
    "exit": ("crashed", "exit", "exit(3)", "System.exit(3);"),
    "hard-exit": ("crashed", "status 7", "import os; os._exit(7)", "Runtime.getRuntime().halt(7);"),
    "input": ("crashed", "typed input", "input()", "new Scanner(System.in).nextLine();"),
    "gigabyte": (
        "over_limit",
        "printed more than 8 MB",
        "for _ in range(1024): print('x' * 2**20)",
        'String line = "x".repeat(1 << 20); for (int i = 0; i < 1024; i++) System.out.println(line);',
    ),
    "memory": (
        "over_limit",
        "out of memory",
        "kept = [bytearray(2**24) for _ in range(40)]",
        "List<byte[]> kept = new ArrayList<>(); for (int i = 0; i < 40; i++) kept.add(new byte[1 << 24]);",
    ),
    "recursion": (
        "over_limit",
        "recursed too deeply",
        "deep = lambda n: deep(n + 1); deep(0)",
        "new Object() { int deep(int n) { return deep(n + 1) + 1; } }.deep(0);",
    ),
    "threads": (
        "over_limit",
        "threads",
        "import threading, time\nfor _ in range(300): threading.Thread(target=time.sleep, args=(9,)).start()\n"
        "time.sleep(9)",
        "for (int i = 0; i < 300; i++) new Thread(() -> { try { Thread.sleep(9000); } catch (Exception e) { } })"
        ".start(); Thread.sleep(9000);",
    ),
    "processes": (
        "over_limit",
        "start another process",
        "import subprocess\nfor _ in range(20): subprocess.Popen(['/bin/sleep', '2'])",
        'for (int i = 0; i < 20; i++) new ProcessBuilder("/bin/sleep", "2").start();',
    ),
    "large-file": (
        "over_limit",
        "wrote more",
        "open('large', 'wb').write(bytes(2**24))",
        'Files.write(Path.of("large"), new byte[1 << 24]);',
    ),
    "many-files": (
        "over_limit",
        "wrote more",
        "for n in range(20): open(f'file{n}', 'wb').write(bytes(2**20))",
        'for (int i = 0; i < 20; i++) Files.write(Path.of("file" + i), new byte[1 << 20]);',
    ),
}
LANGUAGES = ("python", "java")


def accident(name, language):
    verdict, cause, *sources = ACCIDENTS[name]
    return (
        verdict,
        cause,
        sources[LANGUAGES.index(language)],
        {"seconds": 0.5, "budget": 0.5} if verdict == "timeout" else {},
    )


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", ACCIDENTS)
def test_an_accident_in_a_call_costs_only_its_check(name, language):
    verdict, cause, source, limits = accident(name, language)
    part = mark(code(language, reset=source), "code", **limits | {"budget": 15})
    assert [result.verdict for result in part.results] == [verdict, "passed", "passed"]
    assert cause in part.results[0].message
    assert part.score == 2


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", ACCIDENTS)
def test_an_accident_in_a_tester_earns_nothing_and_spares_the_next_student(name, language):
    verdict, cause, source, limits = accident(name, language)
    part = mark(program(language, first=source), "tests", **limits)
    assert (part.verdict, part.score) == (verdict, 0)
    assert cause in part.message
    assert mark(program(language), "tests").score == 3


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", ["loop", "sleep", "exit", "hard-exit", "memory"])
def test_an_accident_while_loading_is_named(name, language):
    verdict, cause, source, limits = accident(name, language)
    if language == "java":
        source = f"static {{ try {{ {source} }} catch (Exception e) {{ }} }}"
    part = mark(code(language, top=source), "code", **limits)
    assert (part.verdict, part.score) == (verdict, 0)
    assert cause in part.message
    assert "being loaded" in part.message


@pytest.mark.parametrize("language", LANGUAGES)
def test_debug_prints_bad_bytes_and_leftover_threads_cost_nothing(language):
    source = {
        "python": "import sys, threading, time; sys.stdout.buffer.write(b'\\xff\\xfe' * 200000)\n"
        "threading.Thread(target=time.sleep, args=(9,)).start(); sys.stdout.close()",
        "java": "System.out.write(new byte[] {-1, -2}); new FileOutputStream(FileDescriptor.out).write(new byte[99999]);"
        "new Thread(() -> { try { Thread.sleep(9000); } catch (Exception e) { } }).start(); System.out.close();",
    }
    assert mark(code(language, reset=source[language]), "code").score == 3


@pytest.mark.parametrize(
    ("language", "last"),
    [
        ("python", "import os; os._exit(0)"),
        ("python", "import sys; print('debug', file=sys.stderr); sys.exit(1)"),
        (
            "python",
            "import threading, time; threading.Thread(target=time.sleep, args=(9,), daemon=True).start()",
        ),
        ("java", 'try { System.exit(0); } catch (Throwable t) { System.out.println("BUG"); }'),
        ("java", "Runtime.getRuntime().halt(1);"),
        ("java", "System.out.close();"),
    ],
)
def test_a_tester_may_end_in_any_way_after_its_verdict(language, last):
    assert mark(program(language, last=last), "tests").score == 3


@pytest.mark.parametrize(
    ("language", "first"),
    [("python", "import os; os.write(1, b'\\xff')"), ("java", 'System.out.println("testing...");')],
)
def test_a_testers_extra_output_is_bad_output(language, first):
    part = mark(program(language, first=first), "tests")
    assert (part.verdict, part.score) == ("bad_output", 0)
    assert part.output.endswith("CORRECT\n")


def test_a_verdict_from_another_thread_is_waited_for():
    source = program("java")["CounterTest.java"].replace("public static void main(", "static void work(")
    main = "public static void main(String[] a) { new Thread(() -> { try { Thread.sleep(20); work(a); } catch (Exception e) { } }).start(); }"
    assert (
        mark(
            {"CounterTest.java": source.replace("static int deep", main + " static int deep")}, "tests"
        ).score
        == 3
    )


def test_checks_after_the_hang_budget_are_skipped():
    part = mark(code("python", reset=ACCIDENTS["sleep"][2]), "code", seconds=0.5, budget=0.5)
    assert [result.verdict for result in part.results] == ["timeout", "skipped", "skipped"]
    assert "for hangs" in part.results[1].message
    assert (part.verdict, part.score) == ("timeout", 0)


def test_a_source_that_stalls_the_compiler_is_one_students_result(monkeypatch):
    from mutagrade.course.parts import Limits
    from mutagrade.languages.java import compiling

    assert mark(code("java"), "code").score == 3
    # Inferring the types of nested generic calls takes javac exponential time.
    stall = "static <T extends Comparable<T>> T f(T a, java.util.function.Supplier<T> b) { return a; }"
    stall += "static <T> List<T> f(List<T> a, java.util.concurrent.Callable<T> b) { return a; }"
    stall += "Object x = " + "f(null, () -> " * 24 + "1" + ")" * 24 + ";"
    with monkeypatch.context() as patch:
        patch.setattr(compiling, "_LIMITS", Limits(seconds=1, memory_mb=384))
        part = mark(code("java", top=stall), "code")
    assert (part.verdict, part.score) == ("timeout", 0)
    assert "stalled the compiler" in part.message
    assert mark(code("java"), "code").score == 3


def test_python_that_overwhelms_the_compiler_does_not_build():
    part = mark(code("python", top="x = " + "-" * 200_000 + "1"), "code")
    assert (part.verdict, part.score) == ("build_error", 0)
    assert mark(code("python"), "code").score == 3


def test_waiting_for_a_core_does_not_count(tmp_path):
    """The code needs 0.15 of its 0.5 seconds, and gets a sixth of one core."""
    course = write_course(tmp_path / "course", seconds=0.5)
    work = "import time\nend = time.process_time() + 0.15\nwhile time.process_time() < end: pass"
    submission = write_tree(tmp_path / "work", code("python", reset=work))
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    # Each has a session of its own, as the scheduler may share a core between sessions first.
    hog = [sys.executable, "-S", "-c", "import time\nend = time.time() + 30\nwhile time.time() < end: pass"]
    hogs = [subprocess.Popen(hog, start_new_session=True) for _ in range(5)]
    try:
        done = mutagrade("check", "counter", submission, "--part", "code", "--course", course)
    finally:
        os.sched_setaffinity(0, cores)
        for process in hogs:
            process.kill()
            process.wait()
    assert done.returncode == 0, done.stdout


def test_nothing_is_left_behind(tmp_path):
    course = write_course(tmp_path / "course", code_keys="limits.processes = 3")
    litter = "import os, subprocess; subprocess.Popen(['/bin/sleep', '19.375']); os.makedirs('a/' * 300); os.mkdir('shut', 0)"
    submission = write_tree(tmp_path / "work", code("python", reset=litter))
    with tempfile.TemporaryDirectory() as scratch:
        done = mutagrade(
            "check", "counter", submission, "--part", "code", "--course", course, env={"TMPDIR": scratch}
        )
        assert list(Path(scratch).iterdir()) == []
    assert done.returncode == 0, done.stdout
    assert subprocess.run(
        ["grep", "-qsaxP", r"/bin/sleep\x0019.375\x00", *Path("/proc").glob("*/cmdline")]
    ).returncode


def test_more_processes_than_the_part_allows():
    many = "import subprocess, time\nfor _ in range(8): subprocess.Popen(['/bin/sleep', '2'])\ntime.sleep(2)"
    part = mark(code("python", reset=many), "code", code_keys="limits.processes = 3")
    assert part.results[0].message == "Your code started more than 3 processes at once."
