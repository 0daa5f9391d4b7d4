def double(n):
    return 2 * n


def negate(n):
    return -n
