import random

from rectangle import Rectangle


class NestedGrid:
    """A block is a list: [colour] for a leaf, or its four children, clockwise from the upper left."""

    MAX_SIZE = 512

    def __init__(self, max_levels, palette):
        self.max_levels = max_levels
        self.palette = palette
        self.trail = [[None]]
        self.smash()

    def move_up(self):
        self.trail = self.trail[:-1] or self.trail

    def move_down(self):
        if len(self.trail[-1]) == 4:
            self.trail.append(self.trail[-1][0])

    def move_left(self):
        self.sideways(-1)

    def move_right(self):
        self.sideways(1)

    def sideways(self, step):
        if len(self.trail) > 1:
            siblings = self.trail[-2]
            index = [block is self.trail[-1] for block in siblings].index(True)
            self.trail[-1] = siblings[(index + step) % 4]

    def smash(self):
        print("smash at level", len(self.trail))
        if len(self.trail[-1]) == 1 and len(self.trail) < self.max_levels:
            self.trail[-1][:] = [[random.choice(self.palette)] for _ in range(4)]

    def rotate(self, clockwise):
        reorder(self.trail[-1], (3, 0, 1, 2) if clockwise else (1, 2, 3, 0))

    def swap(self, horizontally):
        reorder(self.trail[-1], (3, 2, 1, 0) if horizontally else (1, 0, 3, 2))

    def rectangles_to_draw(self):
        return list(self.walk(self.trail[0], 0, 0, self.MAX_SIZE))

    def walk(self, block, x, y, size):
        leaf = len(block) == 1
        rectangle = Rectangle(x, y, size, block[0] if leaf else 0, leaf, block is self.trail[-1])
        rectangle.border_size = size * [x, y, 512 - x - size, 512 - y - size].count(0)
        yield rectangle
        if not leaf:
            half = size // 2
            for child, (right, down) in zip(block, [(0, 0), (half, 0), (half, half), (0, half)], strict=True):
                yield from self.walk(child, x + right, y + down, half)


def reorder(block, order):
    if len(block) == 4:
        block[:] = [block[index] for index in order]
        for child in block:
            reorder(child, order)
