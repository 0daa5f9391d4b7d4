import pytest
from helpers import prices
from shop.till import change, gross


@pytest.mark.parametrize(('net', 'want'), [(100, 120), (0, 0), (50, 60)])
def test_gross(net, want):
    assert gross(net) == want


def test_change():
    assert [change(10, due) for due in prices()] == [7, 6]
