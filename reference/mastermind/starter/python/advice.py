"""The pegs of a guess that earlier scores already speak against. Nothing here is marked."""


def advise(history: list[tuple[str, tuple[int, int]]], row: str) -> list[bool]:
    """For each peg of `row`, whether it is foolish after the guesses in `history`."""
    foolish: set[int] = set()
    for earlier, (black, white) in history:
        shared = _shared_places(row, earlier)
        if len(shared) > black + white:
            foolish.update(shared)
        if black == 0:
            foolish.update(place for place, peg in enumerate(row) if peg == earlier[place])
    return [place in foolish for place in range(len(row))]


def _shared_places(row: str, earlier: str) -> list[int]:
    """The pegs of `row` that pair off by colour with those of `earlier`, taken from the left."""
    return [place for place, peg in enumerate(row) if row[:place].count(peg) < earlier.count(peg)]
