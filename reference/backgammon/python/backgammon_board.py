"""A backgammon board without dice or turns: 24 points, a bar, and the rules for moving one man."""

POINTS = 24
MAX_MOVE = 6


class BackgammonBoard:
    """White moves towards point 23, and black towards point 0. An empty point reads as black."""

    def __init__(self) -> None:
        self._counts = [0] * POINTS
        self._black = [True] * POINTS
        self._bar_black = 0
        self._bar_white = 0

    def get_point_count(self, point: int) -> int:
        return self._counts[point] if _on_board(point) else 0

    def get_point_black(self, point: int) -> bool:
        return self._black[point] if _on_board(point) else True

    def set_point(self, point: int, count: int, black: bool) -> None:
        if _on_board(point) and count >= 0:
            self._counts[point] = count
            self._black[point] = black or count == 0

    def get_bar_black_count(self) -> int:
        return self._bar_black

    def get_bar_white_count(self) -> int:
        return self._bar_white

    def move(self, from_point: int, to_point: int) -> None:
        black = self.get_point_black(from_point)
        if not self._is_legal(from_point, to_point, black):
            return
        hit = self._opponents(to_point, black) == 1
        if hit:
            self._send_to_bar(not black)
        staying = self.get_point_count(from_point) - 1
        standing = 1 if hit else self.get_point_count(to_point) + 1
        self.set_point(from_point, staying, black)
        self.set_point(to_point, standing, black)

    def _is_legal(self, from_point: int, to_point: int, black: bool) -> bool:
        distance = from_point - to_point if black else to_point - from_point
        on_board = _on_board(from_point) and _on_board(to_point)
        has_man = self.get_point_count(from_point) > 0
        in_reach = 1 <= distance <= MAX_MOVE
        blocked = self._opponents(to_point, black) >= 2
        return on_board and has_man and in_reach and not blocked

    def _opponents(self, point: int, black: bool) -> int:
        return 0 if self.get_point_black(point) == black else self.get_point_count(point)

    def _send_to_bar(self, black: bool) -> None:
        if black:
            self._bar_black += 1
        else:
            self._bar_white += 1


def _on_board(point: int) -> bool:
    return 0 <= point < POINTS
