import pytest
from shelf import Shelf


def test_zero():
    with pytest.raises(ValueError):
        Shelf().add("fig", 0)


def test_sum():
    shelf = Shelf()
    shelf.add("fig", 1)
    shelf.add("fig", 2)
    assert shelf.total() == 3
    shelf.price(1.0)


def test_rest():
    assert Shelf.boxes(6) == 1
    assert Shelf().price(1.0) == 0
