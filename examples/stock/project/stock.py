"""How many of each item a shop has."""


class Stock:
    def __init__(self) -> None:
        self._counts: dict[str, int] = {}

    def add(self, item: str, amount: int) -> None:
        """Add an amount of an item. Raise ValueError unless the amount is positive."""
        if amount <= 0:
            raise ValueError("The amount must be positive.")
        self._counts[item] = self._counts.get(item, 0) + amount

    def count(self, item: str) -> int:
        """The amount of an item that has been added."""
        return self._counts.get(item, 0)

    def boxes(self, item: str, size: int) -> int:
        """The boxes that an item fills, counting one that is not full."""
        return (self.count(item) + size - 1) // size
