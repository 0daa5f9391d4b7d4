from sums import less


def gross(net):
    return net * 6 // 5


def change(paid, due):
    return less(paid, due)
