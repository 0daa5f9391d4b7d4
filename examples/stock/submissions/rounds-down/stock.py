class Stock:
    def __init__(self):
        self.items = []

    def add(self, item, amount):
        if amount <= 0:
            raise ValueError("bad amount")
        self.items += [item] * amount

    def count(self, item):
        return self.items.count(item)

    def boxes(self, item, size):
        return self.count(item) // size
