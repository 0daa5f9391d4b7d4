"""The languages that we can run, and this process's warm runtimes."""

import atexit
import importlib
from contextlib import suppress
from functools import cache

from mutagrade.errors import MachineError
from mutagrade.languages.runtime import Runtime, Speller
from mutagrade.sandbox.level import confinement

_warm: dict[tuple[str, str], Runtime] = {}


def runtime(language: str) -> Runtime:
    """The language's runtime under the confinement in force, started on first use."""
    key = language, confinement().level
    if key not in _warm:
        _warm[key] = importlib.import_module(f"mutagrade.languages.{language}.runtime").create(key[1])
    return _warm[key]


def speller(language: str) -> Speller:
    spelling: Speller = importlib.import_module(f"mutagrade.languages.{language}.spelling").SPELLER
    return spelling


@cache
def versions(language: str, libraries: tuple[str, ...]) -> dict[str, str]:
    """The versions of the language's runtime and libraries, found without starting anything."""
    found: dict[str, str] = importlib.import_module(f"mutagrade.languages.{language}.toolchain").versions(
        libraries
    )
    return found


@atexit.register
def close_runtimes() -> None:
    """End every process that grading started, and remove the scratch folders."""
    while _warm:
        with suppress(MachineError):
            _warm.popitem()[1].close()
