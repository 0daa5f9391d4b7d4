"""Run the project's unittest suite, as `python -m unittest` or an autograder's own script finds it."""

import contextlib
import importlib
import os
import runpy
import sys
import unittest
from collections import Counter
from collections.abc import Iterator
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any

import pytest

from . import with_pytest
from .labels import details
from .steps import Steps

_GRADESCOPE = "gradescope_utils.autograder_utils.json_test_runner"


def run(steps: Steps, arguments: list[str]) -> None:
    sys.argv = ["unittest"]
    runner = _Runner(steps)
    runner.buffer = not {"-b", "--buffer"}.isdisjoint(arguments)
    unittest.main(module=None, argv=["unittest", *arguments], testRunner=runner, exit=False)


def run_script(steps: Steps, script: str, arguments: list[str]) -> None:
    """Run a script that finds the tests, and take over the runner that it gives them to."""
    runner = _Runner(steps)
    kinds: list[Any] = [unittest.TextTestRunner]
    with contextlib.suppress(ImportError):
        kinds.append(importlib.import_module(_GRADESCOPE).JSONTestRunner)

    def taken_over(plain: Any) -> Any:
        def run(own: Any, suite: unittest.TestSuite) -> Any:
            # A test, or the work, may run a suite of its own.
            if runner.is_busy:
                return plain(own, suite)
            runner.buffer = own.buffer
            return runner.run(suite)

        return run

    def run_pytest(args: list[str] | None = None, plugins: object = None) -> int:
        runner.has_run = True
        with_pytest.run(steps, [*map(str, args or ())])
        return 0

    for kind in kinds:
        kind.run = taken_over(kind.run)
    pytest.main = run_pytest  # type: ignore[assignment]
    sys.argv = [script, *arguments]
    sys.path.insert(0, os.path.dirname(steps.tree.path(script)))  # noqa: PTH120
    try:
        runpy.run_path(steps.tree.path(script), run_name="__main__")
    except (Exception, SystemExit):
        # What the script does with the results is none of the marking.
        if not runner.has_run:
            raise


class _Runner:
    """A test runner. From when it is made, the loading of each file of the suite is a step."""

    def __init__(self, steps: Steps) -> None:
        self._steps = steps
        self.is_busy = self.has_run = False
        # Whether what a test prints is kept in a buffer, which it may read, and shown only if it fails.
        self.buffer = False
        self._counts: Counter[str] = Counter()
        execute = SourceFileLoader.exec_module

        def exec_module(loader: SourceFileLoader, module: ModuleType) -> None:
            path = steps.tree.relative(loader.path)
            if self.is_busy or path not in steps.tree.suite or path.endswith("__init__.py"):
                execute(loader, module)
            elif not steps.is_skipped(path):
                with self._loading(path):
                    execute(loader, module)

        SourceFileLoader.exec_module = exec_module  # type: ignore[method-assign,assignment]

    @contextlib.contextmanager
    def _loading(self, path: str) -> Iterator[None]:
        self._steps.begin(path)
        self.is_busy = True
        try:
            yield
        except Exception as error:
            self._steps.broken(path, error)
            raise
        finally:
            self.is_busy = False

    def run(self, suite: unittest.TestSuite | unittest.TestCase) -> unittest.TestResult:
        tests = [(self._key(test), test) for test in _flattened(suite)]
        result = _Result(self._steps)
        result.buffer = self.buffer
        self.is_busy = self.has_run = True
        try:
            _Suite(self._steps, [each for each in tests if not self._steps.is_skipped(each[0])]).run(result)
        finally:
            self.is_busy = False
        return result

    def _key(self, test: unittest.TestCase) -> str:
        """As pytest names a test. A doctest, whose class is not the project's, goes by its own id."""
        module = sys.modules.get(type(test).__module__)
        file = self._steps.tree.relative(getattr(module, "__file__", None) or os.sep)
        key = f"{file}::{type(test).__name__}::{test._testMethodName}" if file else test.id()
        self._counts[key] += 1
        return key if self._counts[key] == 1 else f"{key}#{self._counts[key]}"


def _flattened(suite: unittest.TestSuite | unittest.TestCase) -> Iterator[unittest.TestCase]:
    if isinstance(suite, unittest.TestCase):
        yield suite
    else:
        for member in suite:
            yield from _flattened(member)


class _Suite(unittest.TestSuite):
    """Begins each test's step before its class is set up, so that the set-up is timed too."""

    _cleanup = False

    def __init__(self, steps: Steps, tests: list[tuple[str, unittest.TestCase]]) -> None:
        super().__init__()
        self._steps, self._keyed = steps, tests

    def __iter__(self) -> Iterator[unittest.TestCase]:
        for key, test in self._keyed:
            if not self._steps.is_over:
                self._steps.begin(key)
                yield test


class _Result(unittest.TestResult):
    def __init__(self, steps: Steps) -> None:
        super().__init__()
        self._steps = steps
        self._error: BaseException | None = None
        self._has_passed = self._is_skipped = False

    def startTest(self, test: unittest.TestCase) -> None:
        super().startTest(test)
        self._error, self._has_passed, self._is_skipped = None, False, False

    def stopTest(self, test: unittest.TestCase) -> None:
        self._mirrorOutput = self._error is not None
        super().stopTest(test)
        steps, name = self._steps, test._testMethodName
        # unittest makes a test of a file that did not load, which `_Runner` may have told of already.
        if type(test).__module__ == "unittest.loader":
            if self._error:
                steps.broken(steps.current, self._error)
            return
        if not (self._error or self._has_passed or self._is_skipped):
            # It was interrupted, which ends the whole run.
            return
        outcome = "failed" if self._error else "passed" if self._has_passed else "skipped"
        function = getattr(type(test), name, None) if "::" in steps.current else None
        steps.end(steps.current, outcome, self._error, details(steps, function, name))

    def addSuccess(self, test: unittest.TestCase) -> None:
        self._has_passed = True

    def addError(self, test: Any, err: Any) -> None:
        if isinstance(test, unittest.TestCase):
            self._error = self._error or err[1]
        elif str(test).startswith("setUpClass"):
            self._steps.broken(self._steps.current.rpartition("::")[0], err[1])
        elif str(test).startswith("setUpModule"):
            self._steps.broken(self._steps.current.partition("::")[0], err[1])

    def addFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.addError(test, err)

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err:
            self.addError(test, err)

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        self._is_skipped = True

    def addExpectedFailure(self, test: unittest.TestCase, err: Any) -> None:
        self._is_skipped = True

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self._error = AssertionError("it was expected to fail")
