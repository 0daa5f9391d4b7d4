"""Drop calls from a failing script until no call can be dropped."""

from collections.abc import Callable, Sequence

from mutagrade.checks.script import Step

Steps = Sequence[Step]


def without(steps: Steps, dropped: set[int]) -> list[Step]:
    """The steps that are left without these, and without all that needs their results."""
    gone, kept = set(dropped), []
    for step in steps:
        if step.id in gone or not gone.isdisjoint(step.uses()):
            gone.add(step.id)
        else:
            kept.append(step)
    return kept


def shrink(steps: Steps, still_fails: Callable[[Steps], bool], *, first_try: set[int]) -> Steps:
    """A script with the same last call that still fails, and that no longer does if any one call goes.

    Simpler means fewer calls. Runs of calls are tried first, halving in length down to single ones.
    """

    def attempt(dropped: set[int]) -> bool:
        nonlocal steps
        candidate = without(steps, dropped)
        if dropped and candidate and candidate[-1] is steps[-1] and still_fails(candidate):
            steps = candidate
            return True
        return False

    def droppable() -> list[int]:
        needed = {steps[-1].id}
        for step in reversed(steps):
            needed |= step.uses() if step.id in needed else set()
        return [step.id for step in steps if step.id not in needed]

    attempt(first_try.intersection(droppable()))
    size = max(1, len(steps) // 2)
    while True:
        ids = droppable()
        progress = [attempt(set(ids[start : start + size])) for start in range(0, len(ids), size)]
        if size == 1 and not any(progress):
            return steps
        size = max(1, min(size, len(steps)) // 2)
