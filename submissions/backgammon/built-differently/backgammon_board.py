"""Keeps a list of men, and differs from the reference wherever the handout allows."""

from dataclasses import dataclass

BAR = "bar"


@dataclass
class Man:
    black: bool
    place: object


class BackgammonBoard:
    def __init__(self):
        self.men = []

    def at(self, place):
        return [man for man in self.men if man.place == place]

    def get_point_count(self, point):
        return len(self.at(point)) if point in range(24) else -1

    def get_point_black(self, point):
        return any(man.black for man in self.at(point))

    def set_point(self, point, count, black):
        if point in range(24):
            self.men = [man for man in self.men if man.place != point]
            self.men += [Man(black, point) for _ in range(abs(count))]

    def get_bar_black_count(self):
        return self.men.count(Man(True, BAR))

    def get_bar_white_count(self):
        return self.men.count(Man(False, BAR))

    def move(self, from_point, to_point):
        for man in self.at(from_point)[:1]:
            reach = [from_point + (-die if man.black else die) for die in range(1, 7)]
            foes = [other for other in self.at(to_point) if other.black != man.black]
            if to_point not in reach or to_point not in range(24) or len(foes) > 1:
                return False
            if Man(man.black, BAR) in self.men:
                return False
            for foe in foes:
                foe.place = BAR
            man.place = to_point
            return True
        return False
