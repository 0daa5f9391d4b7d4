"""The checks of the part `room`."""

import random

from mutagrade.checks import Compare, Script, check


@check("room")
def test_clash(compare: Compare) -> None:
    """A booking that overlaps another is refused, and changes nothing"""
    script = Script()
    room = script.new("Room")
    room.book(script.new("Slot", 9, 11))
    room.book(script.new("Slot", 10, 12))
    room.is_free(script.new("Slot", 11, 12))
    compare(script)


@check("room")
def test_cancel(compare: Compare) -> None:
    """Only a booked slot can be cancelled"""
    script = Script()
    room = script.new("Room")
    room.book(script.new("Slot", 9, 11))
    room.cancel(script.new("Slot", 9, 10))
    room.cancel(script.new("Slot", 9, 11))
    room.is_free(script.new("Slot", 9, 11))
    compare(script)


@check("room")
def test_first_free(compare: Compare) -> None:
    """firstFree finds the earliest gap that is long enough, or null"""
    script = Script()
    room = script.new("Room")
    room.book(script.new("Slot", 1, 22))
    room.first_free(3)
    for hours in (1, 2):
        slot = room.first_free(hours)
        slot.start()
        slot.end()
    compare(script)


@check("room", weight=2, hidden=True)
def test_busy_day(compare: Compare, rng: random.Random) -> None:
    """Bookings and cancellations work in any order"""
    script = Script()
    room = script.new("Room")
    for _ in range(200):
        start = rng.randrange(22)
        operation = rng.choice([room.book, room.cancel, room.is_free])
        operation(script.new("Slot", start, start + rng.randint(1, 3)))
    compare(script)
