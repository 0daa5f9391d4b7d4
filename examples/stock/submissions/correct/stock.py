import math
from collections import Counter


class Stock:
    def __init__(self):
        self.items = Counter()

    def add(self, item, amount):
        if amount < 1:
            raise ValueError(amount)
        self.items[item] += amount

    def count(self, item):
        return self.items[item]

    def boxes(self, item, size):
        return math.ceil(self.items[item] / size)
