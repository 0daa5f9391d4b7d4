import unittest

from color_template import ColorTemplate
from nested_grid import NestedGrid


class GridTest(unittest.TestCase):
    def setUp(self):
        self.grid = NestedGrid(7, ColorTemplate.SERENITY_NOW)

    def test_the_root_stays_selected(self):
        self.grid.move_up()
        self.assertTrue(self.grid.rectangles_to_draw()[0].selected)

    def test_a_smash_makes_seven_leaves(self):
        self.grid.move_down()
        self.grid.smash()
        self.grid.move_up()
        self.grid.rotate(False)
        self.assertEqual(sum(r.visible for r in self.grid.rectangles_to_draw()), 7)
