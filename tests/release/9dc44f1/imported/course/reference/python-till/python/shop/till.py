from shop.rates import RATE


def gross(net):
    return net + net * RATE // 100


def change(paid, due):
    return paid - due
