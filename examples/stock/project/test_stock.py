import pytest
from stock import Stock


def test_amounts_add_up():
    stock = Stock()
    stock.add("fig", 5)
    stock.add("fig", 2)
    assert stock.count("fig") == 7


def test_adding_nothing_is_refused():
    with pytest.raises(ValueError):
        Stock().add("fig", 0)


def test_full_boxes_are_counted():
    stock = Stock()
    stock.add("fig", 6)
    assert stock.boxes("fig", 2) == 3


def test_a_box_that_is_not_full_is_counted():
    stock = Stock()
    stock.add("fig", 5)
    assert stock.boxes("fig", 2) == 3
