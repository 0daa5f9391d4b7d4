def gross(net):
    pass


def change(paid, due):
    pass
