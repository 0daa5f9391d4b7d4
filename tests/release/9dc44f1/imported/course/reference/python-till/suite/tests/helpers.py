def prices():
    with open("tests/prices.txt") as file:
        return [int(line) for line in file]
