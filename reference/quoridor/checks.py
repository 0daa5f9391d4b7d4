"""Checks of the part `rules`: moves, walls and positions."""

import random

import pytest
from checks_cases import RULES, TEN_WALLS, images, position_text
from checks_support import PLAYERS, WALL_GAME, WHITE_WINS, in_any_order, played

from mutagrade.checks import Code, Compare, Handle, Script, check, expect

BAD_POSITIONS = {
    "is not two lines of the right form": ["", "W: e7", "W: e7\nW: e3", "W: e7\nX: e3", "W: e3h\nB: e2"],
    "names something off the board": [
        "W: j7\nB: e3",
        "W: e7\nB: e0",
        "W: e7, i4h\nB: e3",
        "W: e7\nB: e3, a9v",
    ],
    "has both pawns on one square": ["W: e5\nB: e5"],
    "has walls that cross or overlap": [
        "W: e7, c3h\nB: e3, c3v",
        "W: e7, c3h, d3h\nB: e3",
        "W: e7, c3h\nB: e3, c3h",
    ],
    "gives a player eleven walls": [position_text("white", f"e7 {TEN_WALLS} e4h", "e3")],
    "shuts a pawn in": ["W: e9, d8v, e8v\nB: e3, e7h", "W: e7, d1v, e1v\nB: e1, e2h"],
}


def look(game: Handle) -> None:
    """Read all but walls(), whose order is open."""
    game.to_move()
    game.moves()
    for player in PLAYERS:
        game.pawn(player)
        game.walls_left(player)


@check("rules")
def test_opening(compare: Compare) -> None:
    """A new game has the pawns at home, ten walls each and White to move"""
    script = Script()
    game = script.new("Quoridor")
    look(game)
    game.walls()
    game.move("e8")
    game.pawn("white")
    look(script.new("Quoridor"))
    compare(script)


@check("rules")
def test_turns(compare: Compare) -> None:
    """A pawn move and a wall each pass the turn, and are listed by moves"""
    script = Script()
    game = script.new("Quoridor")
    for move in WALL_GAME:
        game.move(move)
        look(game)
    compare(script)


@check("rules")
def test_walls_listed(student: Code) -> None:
    """walls lists the walls of both players, in any order"""
    expect(in_any_order(played(student, WALL_GAME).walls()), ["b2v", "b6h", "g3v"])


@check("rules")
def test_stock(compare: Compare) -> None:
    """Each player can place ten walls, and no more"""
    script = Script()
    game = script.new("Quoridor")
    for wall in (column + row + "h" for column in "adg" for row in "1234567"):
        game.move(wall)
        game.walls_left("white")
        game.walls_left("black")
    for move in ("e9", "f9", "g8h", "f1"):
        game.move(move)
    compare(script)


@check("rules")
def test_refusal_changes_nothing(compare: Compare) -> None:
    """A refused move changes nothing, and keeps the turn"""
    script = Script()
    game = script.new("Quoridor")
    for move in ("e7", "d1v", "e5", "d1v", "d1h", "e1v", "e2h", "e8", "e2", "e3h"):
        game.move(move)
        look(game)
    compare(script)


@check("rules")
def test_nonsense(compare: Compare) -> None:
    """Text that names no square or wall is refused"""
    script = Script()
    game = script.new("Quoridor")
    for text in ("", "e", "e10", "e0", "j9", "8e", "e8x", "e3hh", "i4h", "i4v", "a9h", "a9v", "a0h", "e8"):
        game.move(text)
    game.move("e0")
    game.to_move()
    compare(script)


@check("rules")
@pytest.mark.parametrize("rule", RULES)
def test_rule(compare: Compare, rule: str) -> None:
    """{rule}"""
    script = Script()
    for mover, case in (image for original in RULES[rule] for image in images(original)):
        refused = case.refused.split()
        for move in case.accepted.split():
            game = script.new("Quoridor")
            game.load_position(position_text(mover, case.white, case.black))
            while refused:
                game.move(refused.pop())
            game.move(move)
            game.pawn(mover)
    compare(script)


@check("rules")
def test_position(student: Code) -> None:
    """load_position sets the pawns, the walls, the stocks and the player to move"""
    for text, mover in (("W: c7, g3v, d3v\nB: f2, b6h", "white"), ("B: f2, b6h\nW: c7, g3v, d3v\n", "black")):
        game = student.new("Quoridor")
        expect(game.load_position(text), True)
        expect(game.to_move(), mover, "The first line is that of the player to move.")
        for player, square, stock in (("white", "c7", 8), ("black", "f2", 9)):
            expect(game.pawn(player), square)
            expect(game.walls_left(player), stock)
        expect(in_any_order(game.walls()), ["b6h", "d3v", "g3v"], "Walls may come in any order.")


@check("rules")
def test_position_starts_afresh(compare: Compare) -> None:
    """load_position starts a new history, also after a game has ended"""
    script = Script()
    for moves in (WALL_GAME, WHITE_WINS):
        game = script.new("Quoridor")
        for move in moves:
            game.move(move)
        game.load_position("B: c3\nW: g7, a1h")
        game.walls()
        look(game)
        game.move("c4")
        look(game)
    compare(script)


@check("rules", weight=0.5)
@pytest.mark.parametrize("fault", BAD_POSITIONS)
def test_bad_position(compare: Compare, fault: str) -> None:
    """load_position changes nothing if the text {fault}"""
    script = Script()
    game = script.new("Quoridor")
    game.load_position("W: g7, a1h\nB: c3")
    game.move("g6")
    for text in BAD_POSITIONS[fault]:
        game.load_position(text)
        game.walls()
        look(game)
    compare(script)


@check(
    "rules",
    weight=4,
    hidden=True,
    needs=(
        "test_opening",
        "test_turns",
        "test_stock",
        "test_refusal_changes_nothing",
        "test_nonsense",
        "test_rule",
        "test_position",
    ),
)
def test_random_play(compare: Compare) -> None:
    """Random games, from the start and from crowded positions, go as the reference's do"""
    compare.generated(random_games)


def random_games(rng: random.Random, reference: Code) -> list[Script]:
    script = Script()
    for number in range(16):
        guide, game = reference.new("Quoridor"), script.new("Quoridor")
        from_start = number < 2
        if not from_start:
            game.load_position(crowded_position(rng, guide))
        play_at_random(rng, guide, game, 120 if from_start else 25)
        look(game)
    return [script]


def crowded_position(rng: random.Random, guide: Handle) -> str:
    """Load the guide with adjacent pawns that have walls around them."""
    while True:
        pawn = rng.choice("abcdefghi") + rng.choice("345678")
        opposing = near(rng, pawn, 1)
        walls = [near(rng, pawn, 2) + rng.choice("hv") for _ in range(rng.randrange(1, 5))]
        text = position_text(rng.choice(PLAYERS), " ".join([pawn, *walls]), opposing)
        if opposing[1] not in "19" and guide.load_position(text):
            return text


def play_at_random(rng: random.Random, guide: Handle, game: Handle, tries: int) -> None:
    """No pawn wins or returns to a square, as the end of the game is for other parts to mark."""
    visited = {player: {guide.pawn(player)} for player in PLAYERS}
    for _ in range(tries):
        mover = guide.to_move()
        move = near(rng, guide.pawn(mover), 2)
        if rng.random() < 0.25:
            move = near(rng, guide.pawn(rng.choice(PLAYERS)), 3) + rng.choice("hv")
        elif move in visited[mover] or move[1] == {"white": "1", "black": "9"}[mover]:
            continue
        game.move(move)
        if guide.move(move):
            visited[mover].add(move)
            game.pawn(mover)


def near(rng: random.Random, square: str, distance: int) -> str:
    squares = (column + row for column in "abcdefghi" for row in "123456789")
    steps = {
        name: abs(ord(name[0]) - ord(square[0])) + abs(int(name[1]) - int(square[1])) for name in squares
    }
    return rng.choice([name for name, count in steps.items() if 0 < count <= distance])
