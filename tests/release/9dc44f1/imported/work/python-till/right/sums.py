def less(a, b):
    return a - b
