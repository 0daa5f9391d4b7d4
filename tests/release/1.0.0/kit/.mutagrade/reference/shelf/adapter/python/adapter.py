from shelf import Shelf


def total_of(name, count):
    shelf = Shelf()
    shelf.add(name, count)
    return shelf.total()
