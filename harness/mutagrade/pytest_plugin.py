"""Adds `pytest --mutagrade`. Every pytest run loads this, so it imports nothing until it is asked."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pytest


def pytest_addoption(parser: "pytest.Parser") -> None:
    parser.getgroup("mutagrade").addoption(
        "--mutagrade", action="store_true", help="Show the parts of this student kit as tests."
    )


def pytest_configure(config: "pytest.Config") -> None:
    if config.getoption("mutagrade"):
        from mutagrade.cli.pytest_parts import Parts

        config.pluginmanager.register(Parts(config), "mutagrade-parts")
