"""No tree: a table from each leaf's (x, y, size) to its colour."""

import random

from rectangle import Rectangle


class NestedGrid:
    MAX_SIZE = 512

    def __init__(self, max_levels, palette):
        if max_levels < 2:
            raise ValueError("too few levels")
        self.smallest = self.MAX_SIZE / 2 ** (max_levels - 1)
        self.palette = palette
        self.cursor = (0, 0, self.MAX_SIZE)
        self.leaves = {self.cursor: None}
        self.drawn = []
        self.smash()

    def move_up(self):
        x, y, size = self.cursor
        size = min(2 * size, self.MAX_SIZE)
        self.cursor = (x - x % size, y - y % size, size)

    def move_down(self):
        x, y, size = self.cursor
        if self.cursor not in self.leaves:
            self.cursor = (x + size / 2, y, size / 2)

    def move_left(self):
        for _ in range(3):
            self.move_right()

    def move_right(self):
        block = self.cursor
        self.move_up()
        self.cursor = self.moved(block, lambda x, y, room: (room - y, x))

    def smash(self):
        x, y, size = self.cursor
        if self.cursor in self.leaves and size > self.smallest:
            del self.leaves[self.cursor]
            for left in (x, x + size / 2):
                for top in (y, y + size / 2):
                    self.leaves[left, top, size / 2] = random.choice(self.palette)

    def rotate(self, clockwise):
        self.transform(lambda x, y, room: (room - y, x) if clockwise else (y, room - x))

    def swap(self, horizontally):
        self.transform(lambda x, y, room: (x, room - y) if horizontally else (room - x, y))

    def transform(self, rule):
        self.leaves = {self.moved(leaf, rule): color for leaf, color in self.leaves.items()}

    def moved(self, block, rule):
        left, top, side = self.cursor
        x, y, size = block
        if not (0 <= x - left < side and 0 <= y - top < side):
            return block
        x, y = rule(x - left, y - top, side - size)
        return (left + x, top + y, size)

    def rectangles_to_draw(self):
        self.drawn.clear()
        for (x, y, size), color in ({self.cursor: None} | self.leaves).items():
            rectangle = Rectangle(x, y, size, color, color is not None, (x, y, size) == self.cursor)
            rectangle.border_size = size * sum(
                edge % self.MAX_SIZE == 0 for edge in (x, y, x + size, y + size)
            )
            self.drawn.insert(0, rectangle)
        return self.drawn
