"""Find the command that runs a Python project's tests."""

import configparser
import posixpath
import re
import shlex
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from mutagrade.errors import UsageError
from mutagrade.importing.languages import Notes, ProjectRunner
from mutagrade.languages.source.model import Source, common_folder
from mutagrade.text import decode

_SETTINGS = ("pytest.toml", "pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")
_DISCOVERED = re.compile(r"test_.*|.*_test")
_PLAIN_TEST = re.compile(r"^(?:async +)?def +test|^class +Test\w* *(?:\( *(?:object)? *\))? *:", re.MULTILINE)
_COMMAND = re.compile(
    r"^[^#\n]*?\b(?:python[\d.]* +(?:-[uB] +)?(?:-m +)?|(?=py\.?test\b))([^#\n;&|]+)", re.MULTILINE
)
# Options that only report, spread or shuffle the run, or end it early. Those of the first group take a value.
_WITH_VALUE = r"--cov(?:-report|-config|-fail-under)?|-n|--numprocesses|--dist|--html|--junit-?xml|--maxfail"
_DROPPED = re.compile(
    rf"(?<!\S)(?:(?:{_WITH_VALUE})(?:=\S+| +[^-\s]\S*|\d+|auto)?"
    r"|--(?:cov-|no-cov|json-report|random|self-contained|testdox|emoji)\S*|-x|--exitfirst)(?!\S)"
)


def runners(
    files: Mapping[str, bytes], tests: Sequence[Source], code: Sequence[Source], path: list[str]
) -> Iterator[ProjectRunner]:
    """The likeliest comes first. `path` has the folders from which the project's modules are imported."""
    if script := _of_autograder(files, path):
        yield script
    has_pytest = bool(pytest_settings(files)) or any(
        source.name == "conftest.py" or re.search(r"\bpytest\b", source.text) for source in code
    )
    is_unittest = not any(_PLAIN_TEST.search(test.text) for test in tests)
    loads_tests = any(re.search(r"^def load_tests\(", source.text, re.MULTILINE) for source in code)
    both = [_pytest(files, tests, path), *([_unittest(files, tests, code, path)] if is_unittest else [])]
    yield from reversed(both) if loads_tests or not has_pytest else both


def pytest_settings(files: Mapping[str, bytes]) -> dict[str, Any]:
    """What the first file that has settings for pytest says."""
    for name in (name for name in _SETTINGS if name in files):
        try:
            if name.endswith(".toml"):
                tables = tomllib.loads(decode(files[name]))
                table = tables.get("tool", tables).get("pytest", {})
                settings = table.get("ini_options", table)
            else:
                parser = configparser.ConfigParser(interpolation=None, strict=False)
                parser.read_string(decode(files[name]), name)
                sections = (section for section in ("pytest", "tool:pytest") if section in parser)
                settings = next((dict(parser[section]) for section in sections), {})
        except (ValueError, configparser.Error) as error:
            raise UsageError(f"{name}: cannot be read: {error}") from None
        if settings:
            return dict(settings)
    return {}


def _pytest(files: Mapping[str, bytes], tests: Sequence[Source], path: list[str]) -> ProjectRunner:
    settings, notes = pytest_settings(files), Notes()
    command = ["pytest"]
    added = settings.get("addopts", "")
    added = " ".join((shlex.join(added) if isinstance(added, list) else added).split())
    if (kept := _without_dropped(added, notes)) != added:
        command += ["-o", f"addopts={kept}"]
    if "python_files" not in settings and not any(_DISCOVERED.fullmatch(test.stem) for test in tests):
        command += [test.path for test in tests]
    elif "testpaths" not in settings and "--doctest" not in added:
        command += filter(None, [common_folder(test.folder for test in tests)])
    return ProjectRunner(command, path, notes)


def _without_dropped(options: str, notes: Notes) -> str:
    if dropped := _DROPPED.findall(options):
        notes.left_out.append(
            f"pytest's options {' '.join(dropped)}: each test runs once, in order, and counts."
        )
    return " ".join(_DROPPED.sub("", options).split())


def _unittest(
    files: Mapping[str, bytes], tests: Sequence[Source], code: Sequence[Source], path: list[str]
) -> ProjectRunner:
    # With -b, what a test prints is kept in a buffer, which the project may read.
    is_buffered = any(re.search(r"buffer *= *True|sys\.stdout\.getvalue", source.text) for source in code)
    options = ["-b"] if is_buffered else []
    if any(source.name == "__init__.py" and "def load_tests(" in source.text for source in code):
        return ProjectRunner(["unittest", "discover", *options], path)
    # Discovery imports a test from the first folder above it that is no package.
    homes = {test: _home(test.folder, files) for test in tests}
    modules = [
        posixpath.relpath(test.path, home or ".")[:-3].replace("/", ".") for test, home in homes.items()
    ]
    roots = [root for root in dict.fromkeys([*homes.values(), *path]) if root]
    if len(set(modules)) < len(modules):
        modules = [test.path for test in tests]
    return ProjectRunner(["unittest", *options, *sorted(modules)], roots)


def _home(folder: str, files: Mapping[str, bytes]) -> str:
    while folder and f"{folder}/__init__.py" in files:
        folder = posixpath.dirname(folder)
    return folder


def _of_autograder(files: Mapping[str, bytes], path: list[str]) -> ProjectRunner | None:
    """The line of run_autograder that runs the tests."""
    for line in _COMMAND.findall(decode(files.get("run_autograder", b""))):
        notes = Notes()
        words = _without_dropped(re.sub(r"\d?>.*|/autograder/source/?|\./", "", line), notes).split() or [""]
        text = decode(files.get(words[0], b""))
        if "post_processor" in text:
            notes.left_out.append(f"The post_processor of {words[0]}, which may change the scores.")
        if words[0] in ("pytest", "py.test"):
            return ProjectRunner(["pytest", *(word.strip("\"'") for word in words[1:])], path, notes)
        if words[0] == "unittest" or re.search(r"TestRunner|unittest\.main|pytest\.main", text):
            return ProjectRunner([word.strip("\"'") for word in words], path, notes)
    return None
