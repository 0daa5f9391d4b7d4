"""A weak unittest suite: no repeated colours, one random row, and no whole game."""

import unittest

import mastermind


class MastermindTest(unittest.TestCase):
    def test_create(self):
        self.assertEqual(len(mastermind.create()), 4)

    def test_win(self):
        self.assertEqual(mastermind.get_score("BWRG", "BWRG"), (4, 0))

    def test_all_misplaced(self):
        self.assertEqual(mastermind.get_score("WRGB", "BWRG"), (0, 4))

    def test_first_guess(self):
        self.assertEqual(len(mastermind.guess([])), 4)
