from shelf import Shelf


def test_a_new_shelf_is_empty():
    assert Shelf().first() is None


def test_the_price_rises():
    shelf = Shelf()
    shelf.add("fig", 1)
    assert shelf.price(2.0) - shelf.price(1.0) == 1
