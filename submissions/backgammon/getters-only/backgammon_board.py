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
        pass
