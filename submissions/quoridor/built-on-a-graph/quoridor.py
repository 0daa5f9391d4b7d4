"""Keeps only the list of moves, and works each position out again on a graph of open edges.

Wherever the handout leaves a choice, it takes the one that the reference does not.
"""

import re
from itertools import product
from pathlib import Path

NAMES = ("white", "black")
SCORES = ("0-1", "1-0")
GOALS = (1, 9)
WAYS = (1, -1, 1j, -1j)
SQUARES = {complex(x, y) for x, y in product(range(1, 10), repeat=2)}
OPENING = (0, ("e9", "e1"), ((), ()))
SIDE = r"([WB]): ([a-i][1-9])((?:, [a-h][1-8][hv])*)"


def point(name):
    return complex(ord(name[0]) - 96, int(name[1]))


def cuts(wall):
    """The midpoints of the two edges that a wall closes, and its own centre."""
    centre = point(wall) + 0.5 + 0.5j
    half = 0.5 if wall[2] == "h" else 0.5j
    return {centre - half, centre, centre + half}


def closed(walls):
    return set().union(*map(cuts, walls))


def exits(shut, at):
    return {at + way for way in WAYS if at + way in SQUARES and at + way / 2 not in shut}


def free_sides(pawns, shut):
    def is_free(side):
        seen = edge = {point(pawns[side])}
        while edge and all(at.imag != GOALS[side] for at in edge):
            edge = {to for at in edge for to in exits(shut, at)} - seen
            seen = seen | edge
        return bool(edge)

    return [name for side, name in enumerate(NAMES) if is_free(side)]


def walls_are_legal(pawns, owned):
    walls = owned[0] + owned[1]
    shut = closed(walls)
    return max(map(len, owned)) <= 10 and len(shut) == 3 * len(walls) and len(free_sides(pawns, shut)) == 2


def advance(state, move):
    side, pawns, owned = state[0], list(state[1]), list(state[2])
    if len(move) == 2:
        pawns[side] = move
    else:
        owned[side] += (move,)
    return 1 - side, tuple(pawns), tuple(owned)


def is_legal(state, move):
    side, pawns, owned = state
    if re.fullmatch("[a-h][1-8][hv]", move):
        return walls_are_legal(*advance(state, move)[1:])
    shut, me, foe = closed(owned[0] + owned[1]), point(pawns[side]), point(pawns[1 - side])
    targets = exits(shut, me)
    if foe in targets:
        beyond = exits(shut, foe) - {me}
        targets = (targets - {foe}) | (beyond & {2 * foe - me} or beyond)
    return bool(re.fullmatch("[a-i][1-9]", move)) and point(move) in targets


class Quoridor:
    def __init__(self):
        self.start, self.log, self.loser, self.cursor = OPENING, [], None, None

    def state(self):
        state = self.start
        for move in self.moves():
            state = advance(state, move)
        return state

    def move(self, text):
        text = text.strip().lower()
        accepted = not self.is_replay() and self.result() == "pending" and is_legal(self.state(), text)
        if accepted:
            self.log.append(text)
        return accepted

    def to_move(self):
        return NAMES[self.state()[0]] if self.result() == "pending" or self.is_replay() else None

    def pawn(self, player):
        return self.state()[1][NAMES.index(player)]

    def walls(self):
        white, black = self.state()[2]
        return sorted(white + black, reverse=True)

    def walls_left(self, player):
        return 10 - len(self.state()[2][NAMES.index(player)])

    def moves(self):
        return self.log[: self.cursor]

    def load_position(self, text):
        found = re.fullmatch(f"{SIDE}\n{SIDE}\n?", text)
        if self.is_replay() or not found or found[1] == found[4] or found[2] == found[5]:
            return False
        black, white = sorted([found.groups()[:3], found.groups()[3:]])
        pawns, owned = (white[1], black[1]), tuple(tuple(side[2].split(", ")[1:]) for side in (white, black))
        if white[1][1] == "1" or black[1][1] == "9" or not walls_are_legal(pawns, owned):
            return False
        self.start, self.log, self.loser = ("WB".index(found[1]), pawns, owned), [], None
        return True

    def enter_replay(self):
        self.cursor = len(self.log) if self.log else None
        return self.is_replay()

    def exit_replay(self):
        if self.is_replay() and self.result() != "pending":
            return False
        self.log, self.cursor = self.moves(), None
        return True

    def is_replay(self):
        return self.cursor is not None

    def is_replay_possible(self):
        return bool(self.log) and not self.is_replay()

    def next_move(self):
        return f"{self.cursor // 2 + 1}.{self.cursor % 2 + 1}" if self.is_replay() else None

    def seek(self, distance):
        target = self.is_replay() and max(0, min(len(self.log), self.cursor + distance))
        if not self.is_replay() or target == self.cursor:
            return False
        self.cursor = target
        return True

    def step_forward(self):
        return self.seek(1)

    def step_backward(self):
        return self.seek(-1)

    def jump_to_start(self):
        return self.seek(-len(self.log))

    def jump_to_final(self):
        return self.seek(len(self.log))

    def identify_draw(self):
        last = self.log[-9:]
        return len(last) == 9 and last[:5] == last[4:]

    def identify_win(self):
        return bool(self.log) and self.log[-1][1:] == str(GOALS[self.last_mover()])

    def last_mover(self):
        return (self.start[0] + len(self.log) - 1) % 2

    def result(self):
        if self.loser is not None:
            return f"{NAMES[1 - self.loser]}_won"
        if self.identify_win():
            return f"{NAMES[self.last_mover()]}_won"
        return "draw" if self.identify_draw() else "pending"

    def resign(self, player):
        if self.is_replay() or self.result() != "pending":
            return False
        self.loser = NAMES.index(player)
        return True

    def has_path(self, wall):
        free = free_sides(self.state()[1], closed([*self.walls(), wall]))
        return "both" if len(free) == 2 else "".join(free) or "none"

    def save_game(self, path, overwrite):
        slots = self.log + ([] if self.loser is None else [SCORES[self.loser]])
        lines = [f"{n // 2 + 1}. {' '.join(slots[n : n + 2])}" for n in range(0, len(slots), 2)]
        if Path(path).exists() and not overwrite:
            return False
        try:
            draft = Path(f"{path}.part")
            draft.write_bytes("\r\n".join(lines).encode())
            draft.replace(path)
        except OSError:
            return False
        return True

    def load_game(self, path):
        try:
            lines = Path(path).read_text().splitlines()
        except (OSError, UnicodeError):
            return False
        fresh = Quoridor()
        for slot in (slot for line in lines for slot in line.split()[1:]):
            if not (fresh.resign(NAMES[SCORES.index(slot)]) if slot in SCORES else fresh.move(slot)):
                return False
        if fresh.result() != "pending":
            fresh.cursor = len(fresh.log)
        vars(self).update(vars(fresh))
        return True
