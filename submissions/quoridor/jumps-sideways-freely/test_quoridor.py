"""A weak unittest suite: it tries little that should be refused."""

import unittest

from quoridor import Quoridor


class QuoridorTest(unittest.TestCase):
    def setUp(self):
        self.game = Quoridor()
        for move in ("e8", "e2", "e3h"):
            self.assertTrue(self.game.move(move))

    def test_crossing(self):
        self.assertFalse(self.game.move("e3v"))

    def test_replay(self):
        self.game.enter_replay()
        self.game.jump_to_start()
        self.assertEqual(self.game.pawn("white"), "e9")
        self.game.jump_to_final()
