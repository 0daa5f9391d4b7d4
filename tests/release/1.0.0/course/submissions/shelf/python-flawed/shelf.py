# A shelf.
import enum


class Level(enum.Enum):
    EMPTY = 0
    STOCKED = 1


class Shelf:
    def __init__(self):
        self._stock = {}

    def add(self, name, count) -> None:
        if count < 1:
            raise ValueError("too few")
        self._stock[name] = self.count(name) + count

    def add_each(self, names) -> None:
        for name in names:
            self.add(name, 1)

    def add_counts(self, counts) -> None:
        for name, count in counts.items():
            self.add(name, count)

    def merge(self, other) -> None:
        self.add_counts(other.counts())

    def count(self, name):
        return self._stock.get(name, 0)

    def total(self):
        return sum(self._stock.values())

    def has(self, name):
        return name in self._stock

    def names(self):
        return set(self._stock)

    def counts(self):
        return dict(self._stock)

    def by_count(self):
        groups = {}
        for name in sorted(self._stock):
            groups.setdefault(self._stock[name], []).append(name)
        return groups

    def span(self):
        return min(self._stock.values(), default=0), max(self._stock.values(), default=0)

    def name_at(self, index):
        return sorted(self._stock)[index]

    def first(self):
        return min(self._stock, default=None)

    def price(self, each):
        return self.total() * each * 2

    def cheapest(self):
        return 0.25 if self._stock else float("inf")

    def level(self):
        return Level.STOCKED if self._stock else Level.EMPTY

    def copy(self):
        other = Shelf()
        other.merge(self)
        return other

    def save(self, path) -> None:
        with open(path, "w", encoding="utf-8") as file:
            file.write(f"{self.total()} items\n")

    @staticmethod
    def boxes(items):
        return (items + 6) // 6
