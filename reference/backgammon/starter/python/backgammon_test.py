"""Your tester. It prints one line, BUG or CORRECT, and nothing else."""

from backgammon_board import BackgammonBoard


def works() -> bool:
    board = BackgammonBoard()
    board.set_point(5, 2, False)
    # Make legal and illegal moves here, and look at the board after each one.
    return board.get_point_count(5) == 2


if __name__ == "__main__":
    print("CORRECT" if works() else "BUG")
