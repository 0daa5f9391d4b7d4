"""The five bundled assignments. These are the longest tests, so the file is named to run early."""

import pytest

from mutagrade.course.load import assignment_names
from support import ROOT, mutagrade


@pytest.mark.parametrize("game", assignment_names(ROOT))
def test_the_assignment_is_sound(game):
    done = mutagrade("verify", game, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "could not try" not in done.stdout
