import pytest
from stock import Stock


@pytest.fixture
def stock() -> Stock:
    stock = Stock()
    stock.add("fig", 5)
    stock.add("date", 1)
    return stock


def test_an_unknown_item_counts_as_none(stock: Stock) -> None:
    assert stock.count("plum") == 0


def test_an_added_item_is_counted(stock: Stock) -> None:
    assert stock.count("fig") == 5


def test_amounts_add_up(stock: Stock) -> None:
    stock.add("fig", 2)
    assert stock.count("fig") == 7


def test_adding_nothing_is_refused(stock: Stock) -> None:
    with pytest.raises(ValueError):
        stock.add("fig", 0)


def test_adding_less_than_nothing_is_refused(stock: Stock) -> None:
    with pytest.raises(ValueError):
        stock.add("fig", -1)


def test_taking_leaves_the_rest(stock: Stock) -> None:
    stock.take("fig", 2)
    assert stock.count("fig") == 3


def test_taking_too_much_is_refused(stock: Stock) -> None:
    with pytest.raises(LookupError):
        stock.take("fig", 6)


def test_an_item_that_has_run_out_is_forgotten(stock: Stock) -> None:
    stock.take("fig", 5)
    assert stock.scarce(9) == ["date"]


def test_scarce_items_are_in_order(stock: Stock) -> None:
    assert stock.scarce(9) == ["date", "fig"]


def test_the_limit_itself_is_not_scarce(stock: Stock) -> None:
    assert stock.scarce(5) == ["date"]


def test_full_boxes_are_counted(stock: Stock) -> None:
    assert stock.boxes("fig", 5) == 1


def test_a_box_that_is_not_full_is_counted(stock: Stock) -> None:
    assert stock.boxes("fig", 2) == 3
