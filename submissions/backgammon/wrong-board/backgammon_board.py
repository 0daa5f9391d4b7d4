class BackgammonBoard:
    def __init__(self):
        self.points = {}
        self.bar = {True: 0, False: 0}

    def get_point_count(self, point):
        return self.points.get(point, (0, False))[0]

    def get_point_black(self, point):
        return self.points.get(point, (0, False))[1]

    def set_point(self, point, count, black):
        if 0 <= point <= 23:
            self.points[point] = (count, black)

    def get_bar_black_count(self):
        return self.bar[True]

    def get_bar_white_count(self):
        return self.bar[False]

    def move(self, start, end):
        if not (0 <= start <= 23 and 0 <= end <= 23):
            return
        men, black = self.get_point_count(start), self.get_point_black(start)
        if men < 1:
            return
        if (start - end if black else end - start) not in range(1, 8):
            return
        there = self.get_point_count(end)
        if there and self.get_point_black(end) != black:
            if there > 1:
                return
            self.bar[black] += 1
            there = 0
        self.set_point(start, men - 1, black)
        self.set_point(end, there + 1, black)
