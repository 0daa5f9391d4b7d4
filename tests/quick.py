"""`pytest --quick` skips each test at the moment that it starts a program other than git.

So no test needs a marker. Any other program might go on to start a JVM, a browser or an installer.
"""

import os
import sys

import playwright.sync_api
import pytest


def pytest_addoption(parser):
    parser.addoption(
        "--quick", action="store_true", help="Skip the tests that start a program other than git."
    )


def pytest_configure(config):
    if config.getoption("quick"):
        sys.addaudithook(_skip_at_a_new_program)
        # Playwright cannot recover from being stopped while it starts.
        playwright.sync_api.PlaywrightContextManager.__enter__ = lambda _: pytest.skip("It starts a browser.")


def _skip_at_a_new_program(event, arguments):
    if event == "subprocess.Popen" and "PYTEST_CURRENT_TEST" in os.environ:
        program = os.fsdecode(arguments[0])
        if program.rpartition(os.sep)[2] != "git":
            pytest.skip(f"It starts {program}.")
