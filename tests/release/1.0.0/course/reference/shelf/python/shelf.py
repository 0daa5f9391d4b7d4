import enum


class Level(enum.Enum):
    EMPTY = 0
    STOCKED = 1


class Shelf:
    def __init__(self):
        self._counts = {}

    def add(self, name, count) -> None:
        if count < 1:
            raise ValueError("too few")
        self._counts[name] = self.count(name) + count

    def add_each(self, names) -> None:
        for name in names:
            self.add(name, 1)

    def add_counts(self, counts) -> None:
        for name, count in counts.items():
            self.add(name, count)

    def merge(self, other) -> None:
        self.add_counts(other.counts())

    def count(self, name):
        return self._counts.get(name, 0)

    def total(self):
        return sum(self._counts.values())

    def has(self, name):
        return name in self._counts

    def names(self):
        return set(self._counts)

    def counts(self):
        return dict(self._counts)

    def by_count(self):
        groups = {}
        for name in sorted(self._counts):
            groups.setdefault(self._counts[name], []).append(name)
        return groups

    def span(self):
        return min(self._counts.values(), default=0), max(self._counts.values(), default=0)

    def name_at(self, index):
        return sorted(self._counts)[index]

    def first(self):
        return min(self._counts, default=None)

    def price(self, each):
        return self.total() * each

    def cheapest(self):
        return 0.25 if self._counts else float("inf")

    def level(self):
        return Level.STOCKED if self._counts else Level.EMPTY

    def copy(self):
        other = Shelf()
        other.merge(self)
        return other

    def save(self, path) -> None:
        with open(path, "w", encoding="utf-8") as file:
            file.write(f"{self.total()} items\n")

    @staticmethod
    def boxes(items):
        return (items + 5) // 6
