"""The plain pytest checks of a Python board."""

import importlib

import pytest

from benchmarks.plain.replay import CHECKS, first_difference


@pytest.mark.parametrize("name", CHECKS)
def test_board(name: str) -> None:
    assert first_difference(name, importlib.import_module("backgammon_board").BackgammonBoard) is None
