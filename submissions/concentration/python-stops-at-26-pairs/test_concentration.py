import unittest

import concentration


class VerdictTest(unittest.TestCase):
    def test_good_game(self):
        self.assertEqual(concentration.verdict("data/good.json"), "The game data is correct")

    def test_missing_file(self):
        self.assertEqual(concentration.verdict("data/none.json"), "The program has run into an error")
