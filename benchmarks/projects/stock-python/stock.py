"""How many of each item a shop has."""


class Stock:
    def __init__(self) -> None:
        self._counts: dict[str, int] = {}

    def add(self, item: str, amount: int) -> None:
        """Add a positive amount of an item."""
        if amount <= 0:
            raise ValueError("The amount must be positive.")
        self._counts[item] = self.count(item) + amount

    def take(self, item: str, amount: int) -> None:
        """Take some of an item, and forget an item of which none is left."""
        left = self.count(item) - amount
        if left < 0:
            raise LookupError(f"There is too little {item}.")
        if left == 0:
            del self._counts[item]
        else:
            self._counts[item] = left

    def count(self, item: str) -> int:
        return self._counts.get(item, 0)

    def scarce(self, limit: int) -> list[str]:
        """The items of which there are fewer than a limit, in alphabetical order."""
        return sorted(item for item in self._counts if self.count(item) < limit)

    def boxes(self, item: str, size: int) -> int:
        """The boxes that an item fills, counting one that is not full."""
        return (self.count(item) + size - 1) // size
