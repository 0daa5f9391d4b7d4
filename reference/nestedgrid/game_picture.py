"""Pictures of counterexamples, from the checks' values: facts, each with its blocks as (x,y,size)."""

import re
from typing import Any

_PLACE = re.compile(r"\((-?\d{1,4}),(-?\d{1,4}),(\d{1,4})\)")
_COLOR = re.compile(r"#[0-9a-f]{6}")
_INK, _PAPER, _MARK = "#222222", "#f4f4f4", "#ffd54f"


def picture(value: object) -> dict[str, Any] | None:
    if not isinstance(value, str):
        return None
    groups = [group.rpartition(" at ") for group in value.split("; ")]
    blocks = [
        (int(x), int(y), int(size), fact)
        for fact, _, places in groups
        for x, y, size in _PLACE.findall(places)
    ]
    shapes = [_square(x, y, 256, _PAPER) | {"stroke": "#cccccc"} for x in (0, 256) for y in (0, 256)]
    # Largest first, so that a parent that should not be there does not cover its children.
    for x, y, size, fact in sorted(blocks, key=lambda block: -block[2]):
        if _COLOR.fullmatch(fact):
            shapes.append(_square(x, y, size, fact))
            continue
        shapes.append(_square(x, y, size, _MARK if fact == "selected" else "#ffffff"))
        if size >= 32:
            place = {"x": x + size / 2, "y": y + size / 2, "size": min(32, size * 1.5 / max(4, len(fact)))}
            shapes.append({"shape": "text", "text": fact, "fill": _INK, **place})
    listed = "; ".join(f"{fact} at ({x}, {y}) size {size}" for x, y, size, fact in blocks[:16])
    more = f"; and {len(blocks) - 16} more" if len(blocks) > 16 else ""
    return {
        "width": 512,
        "height": 512,
        "label": f"A board with {listed or 'no such block'}{more}",
        "shapes": shapes,
    }


def _square(x: int, y: int, size: int, fill: str) -> dict[str, Any]:
    place = {"x": x, "y": y, "width": size, "height": size}
    return {"shape": "rect", **place, "fill": fill, "stroke": _INK, "stroke_width": min(2, size / 8)}
