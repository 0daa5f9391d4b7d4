"""Seeded random play. Colours cannot be foreseen, so each step is judged against the view before it."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from checks_view import ROOT, Grid, Square, View, expect_blocks

from mutagrade.checks import Code, Raised, Script, check


class Step(NamedTuple):
    method: str
    args: tuple[bool, ...] = ()


class Difference(NamedTuple):
    """What was wrong after a number of steps."""

    steps: int
    actual: Mapping[Square, object]
    expected: Mapping[Square, object]
    rule: str


def _children(parent: Square) -> list[Square]:
    x, y, half = parent.x, parent.y, parent.size // 2
    corners = ((x + half, y), (x, y), (x, y + half), (x + half, y + half))
    return [Square(left, top, half) for left, top in corners]


def _selection_after(step: Step, here: Square, view: View) -> Square:
    if step.method == "move_down":
        return here if here in view.leaves else _children(here)[0]
    if here == ROOT or not step.method.startswith("move_"):
        return here
    parent = here.around()[-1]
    if step.method == "move_up":
        return parent
    siblings = _children(parent)
    return siblings[(siblings.index(here) + (1 if step.method == "move_left" else -1)) % 4]


def _landing(step: Step, frame: Square, leaf: Square) -> Square:
    if frame not in leaf.around():
        return leaf
    x, y, room = leaf.x - frame.x, leaf.y - frame.y, frame.size - leaf.size
    if step.method == "rotate":
        x, y = (room - y, x) if step.args[0] else (y, room - x)
    else:
        x, y = (x, room - y) if step.args[0] else (room - x, y)
    return Square(frame.x + x, frame.y + y, leaf.size)


def _colors_after(step: Step, here: Square, views: tuple[View, View], levels: int) -> dict[Square, str]:
    before, after = (view.colors for view in views)
    if step.args:
        return {_landing(step, here, leaf): color for leaf, color in before.items()}
    if step.method == "smash" and here in before and len(here.around()) + 1 < levels:
        kept = {leaf: color for leaf, color in before.items() if leaf != here}
        return kept | {child: after.get(child, "any colour") for child in _children(here)}
    return before


def _border(leaf: Square) -> int:
    return leaf.size * sum(
        edge in (0, 512) for edge in (leaf.x, leaf.y, leaf.x + leaf.size, leaf.y + leaf.size)
    )


def _live_views(student: Code, levels: int, steps: Sequence[Step]) -> Iterator[View]:
    """The view before the steps and after each one. No call is made until its view is wanted."""
    grid = Grid(student, levels)
    yield grid.view
    for step in steps:
        grid.do(step.method, *step.args)
        yield grid.view


def _batched_views(student: Code, levels: int, steps: Sequence[Step]) -> Iterator[View]:
    """The same views from one batch, which is quicker, but runs on past a fault."""
    script = Script()
    grid = script.call("sample_grid", levels)
    script.call("rectangles", grid)
    for step in steps:
        getattr(grid, step.method)(*step.args)
        script.call("rectangles", grid)
    values = student.run(script)
    if any(isinstance(value, Raised) for value in values):
        return _live_views(student, levels, steps)
    return map(View, values[1::2])


def _first_difference(views: Iterator[View], levels: int, steps: Sequence[Step]) -> Difference | None:
    view, here = next(views), ROOT
    for count, step in enumerate(steps, 1):
        before, view = view, next(views)
        colors = _colors_after(step, here, (before, view), levels)
        here = _selection_after(step, here, before)
        visible = {item.square: "visible" for item in view.drawn if item.visible}
        borders = {square: leaf.border for square, leaf in view.leaves.items()}
        aspects: tuple[tuple[Mapping[Square, object], Mapping[Square, object], str], ...] = (
            (view.colors, colors, "leaves are"),
            (dict.fromkeys(view.selection, "selected"), {here: "selected"}, "selection is"),
            (visible, dict.fromkeys(colors, "visible"), "visible blocks are"),
            (borders, {leaf: _border(leaf) for leaf in colors}, "border sizes are"),
        )
        for actual, expected, subject in aspects:
            if actual != expected:
                return Difference(count, actual, expected, f"The {subject} wrong after the last step.")
    return None


def _shrink(steps: list[Step], attempt: Callable[[list[Step]], Difference | None]) -> list[Step]:
    """Drop runs of steps while the rest still fails. Runs of 2 and 3 take out moves that undo each other."""
    for width in (32, 16, 8, 4, 3, 2, 1, 2, 1):
        start = 0
        while start + width < len(steps):
            shorter = steps[:start] + steps[start + width :]
            if found := attempt(shorter):
                steps = shorter[: found.steps]
            else:
                start += max(1, width // 2)
    return steps


def _game(rng: random.Random, levels: int) -> list[Step]:
    """Dig to the last level, try everything on each level on the way back, and then wander."""
    up, down, left, right = (Step(f"move_{way}") for way in ("up", "down", "left", "right"))
    smash = Step("smash")
    turns = [Step(method, (argument,)) for method in ("rotate", "swap") for argument in (True, False)]
    steps = []
    for _ in range(levels - 1):
        steps += [down, *[rng.choice((left, right))] * rng.randrange(3), smash]
    steps += [down, *turns, up]
    for _ in range(levels - 1):
        errands = [*([turn] for turn in turns), [smash], [left] * 4, [right] * 4, [down, up]]
        rng.shuffle(errands)
        steps += [*(step for errand in errands for step in errand), up]
    return steps + rng.choices([up, down, down, left, right, smash, smash, *turns], k=20)


@check("functionality", weight=5, hidden=True, needs=("test_new_grid",))
def test_random_play(student: Code, rng: random.Random) -> None:
    """Every rule holds through long games of random moves"""
    for levels in (2, 3, 4, 7):
        _play(student, levels, _game(rng, levels))


def _play(student: Code, levels: int, steps: list[Step]) -> None:
    def attempt(tried: list[Step]) -> Difference | None:
        return _first_difference(_batched_views(student, levels, tried), levels, tried)

    found = attempt(steps)
    if found is None:
        return
    steps = _shrink(steps[: found.steps], attempt)
    # The report shows the latest calls, so those must be a run that failed. Equal colours may hide a few.
    for _ in range(30):
        if again := _first_difference(_live_views(student, levels, steps), levels, steps):
            expect_blocks(again.actual, again.expected, again.rule)
    raise AssertionError(f"{found.rule} It happened {found.steps} steps into a game, and would not repeat.")
