"""Always allows a sideways jump, and has no step_backward, resign, has_path or files."""

import re
from itertools import combinations

WAYS = ((0, 1), (0, -1), (1, 0), (-1, 0))
PLAYERS = ("white", "black")


def neighbours(walls, square):
    for dx, dy in WAYS:
        x, y = ord(square[0]) + min(dx, 0), int(square[1]) + min(dy, 0)
        beside = f"{chr(x - 1)}{y}h" if dy else f"{chr(x)}{y - 1}v"
        target = f"{chr(ord(square[0]) + dx)}{int(square[1]) + dy}"
        if re.fullmatch("[a-i][1-9]", target) and not {f"{chr(x)}{y}{'h' if dy else 'v'}", beside} & set(
            walls
        ):
            yield target


def reaches(walls, square, row):
    found = [square]
    for at in found:
        if at[1] == row:
            return True
        found += [target for target in neighbours(walls, at) if target not in found]
    return False


def clash(one, two):
    along = 0 if one[2] == "h" else 1
    in_line = one[2] == two[2] and one[1 - along] == two[1 - along]
    return one[:2] == two[:2] or (in_line and abs(ord(one[along]) - ord(two[along])) == 1)


def are_legal(walls, pawns):
    apart = not any(clash(*pair) for pair in combinations(walls, 2))
    return apart and reaches(walls, pawns[0], "1") and reaches(walls, pawns[1], "9")


class Quoridor:
    def __init__(self):
        self.log, self.cursor, self.replay, self.outcome = [], 0, False, "pending"
        self.first, self.given = 0, {"white": ["e9"], "black": ["e1"]}

    def load_position(self, text):
        if not re.fullmatch(r"([WB]: [a-i][1-9](, [a-h][1-8][hv])*\n?){2}", text):
            return False
        given = {PLAYERS[line[0] == "B"]: line[3:].split(", ") for line in text.splitlines()}
        if len(given) < 2 or given["white"][0] == given["black"][0] or max(map(len, given.values())) > 11:
            return False
        walls = given["white"][1:] + given["black"][1:]
        if not are_legal(walls, [given[player][0] for player in PLAYERS]):
            return False
        self.__init__()
        self.first, self.given = "WB".index(text[0]), given
        return True

    def shown(self, player, length):
        moves = self.given[player] + self.log[PLAYERS.index(player) ^ self.first : self.cursor : 2]
        return [move for move in moves if len(move) == length]

    def allows(self, text):
        mover, walls = self.to_move(), self.walls()
        if re.fullmatch("[a-h][1-8][hv]", text):
            return self.walls_left(mover) > 0 and are_legal([*walls, text], [*map(self.pawn, PLAYERS)])
        me, foe = self.pawn(mover), self.pawn(PLAYERS[mover == "white"])
        targets = set(neighbours(walls, me))
        if foe in targets:
            targets |= set(neighbours(walls, foe))
        return text in targets - {me, foe}

    def move(self, text):
        if self.replay or self.outcome != "pending" or not self.allows(text):
            return False
        self.log.append(text)
        if text[1:] == "19"[self.to_move() == "black"]:
            self.outcome = f"{self.to_move()}_won"
        elif len(self.log) >= 9 and self.log[-9:-4] == self.log[-5:]:
            self.outcome = "draw"
        self.cursor += 1
        return True

    def to_move(self):
        return PLAYERS[(self.first + self.cursor) % 2]

    def pawn(self, player):
        return self.shown(player, 2)[-1]

    def walls(self):
        return self.shown("white", 3) + self.shown("black", 3)

    def walls_left(self, player):
        return 10 - len(self.shown(player, 3))

    def moves(self):
        return list(self.log)

    def enter_replay(self):
        self.replay = self.is_replay_possible()
        return self.replay

    def exit_replay(self):
        if not self.replay or self.outcome != "pending":
            return False
        self.log, self.replay = self.log[: self.cursor], False
        return True

    def is_replay(self):
        return self.replay

    def is_replay_possible(self):
        return bool(self.log)

    def next_move(self):
        return f"{self.cursor // 2 + 1}.{self.cursor % 2 + 1}"

    def seek(self, cursor):
        if not self.replay or cursor > len(self.log):
            return False
        self.cursor = cursor
        return True

    def step_forward(self):
        return self.seek(self.cursor + 1)

    def jump_to_start(self):
        return self.seek(0)

    def jump_to_final(self):
        return self.seek(len(self.log))

    def identify_draw(self):
        return self.outcome == "draw"

    def identify_win(self):
        return self.outcome.endswith("won")

    def result(self):
        return self.outcome
