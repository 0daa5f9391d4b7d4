def double(n):
    return n


def negate(n):
    return -n
