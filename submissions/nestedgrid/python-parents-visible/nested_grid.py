import random

from rectangle import Rectangle

MAX_SIZE = 512


class NestedGrid:
    """Each block's colour is kept under its name, which has a digit for each step down to it.

    The digits are the quarters in reading order.
    """

    def __init__(self, max_levels, palette):
        self.max_levels = max_levels
        self.palette = palette
        self.colors = {"": 0xFFFFFF}
        self.cursor = ""
        self.highlight = True
        self.smash()

    def move_up(self):
        self.highlight = self.cursor != ""
        self.cursor = self.cursor[:-1]

    def move_down(self):
        if self.cursor + "1" in self.colors:
            self.cursor += "1"
            self.highlight = True

    def move_left(self):
        self.cursor = self.cursor[:-1] + rename(self.cursor[-1:], "2031")

    def move_right(self):
        self.cursor = self.cursor[:-1] + rename(self.cursor[-1:], "1302")

    def smash(self):
        if len(self.cursor) + 1 < self.max_levels:
            for digit in "0123":
                self.colors.setdefault(self.cursor + digit, random.choice(self.palette))

    def rotate(self, clockwise):
        self.rename_inside("1302" if clockwise else "2031")

    def swap(self, horizontally):
        self.rename_inside("2301" if horizontally else "1032")

    def rename_inside(self, digits):
        inside = {name: self.colors.pop(name) for name in list(self.colors) if name.startswith(self.cursor)}
        for name, color in inside.items():
            self.colors[self.cursor + rename(name[len(self.cursor) :], digits)] = color

    def rectangles_to_draw(self):
        rectangles = []
        for name, color in self.colors.items():
            size = MAX_SIZE >> len(name)
            x, y = (size * int("0" + rename(name, bits), 2) for bits in ("0101", "0011"))
            rectangle = Rectangle(x, y, size, color, True, self.highlight and name == self.cursor)
            rectangle.border_size = size * sum(edge in (0, MAX_SIZE - size) for edge in (x, y))
            rectangles.append(rectangle)
        return rectangles


def rename(name, digits):
    return name.translate(str.maketrans("0123", digits))
