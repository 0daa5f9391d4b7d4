"""Takes White to start on e1, and so rejects a correct controller."""

from quoridor import Quoridor


def test_first_move():
    assert Quoridor().move("e2")
