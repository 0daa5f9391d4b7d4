import unittest

from backgammon_board import BackgammonBoard


class MoveTest(unittest.TestCase):
    def setUp(self):
        self.board = BackgammonBoard()
        self.board.set_point(5, 2, False)

    def test_plain_move(self):
        self.board.move(5, 8)
        self.assertEqual(self.board.get_point_count(5), 1)
        self.assertEqual(self.board.get_point_count(8), 1)
        self.assertFalse(self.board.get_point_black(8))

    def test_illegal_moves(self):
        self.board.set_point(7, 2, True)
        for end in (12, 4, 7):
            with self.subTest(end=end):
                self.board.move(5, end)
                self.assertEqual(self.board.get_point_count(5), 2)

    def test_hit(self):
        self.board.set_point(6, 1, True)
        self.board.move(5, 6)
        self.assertEqual(self.board.get_bar_black_count(), 1)
