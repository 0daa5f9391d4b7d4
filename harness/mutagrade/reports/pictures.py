"""A counterexample's picture as inline SVG. It may hold a student's values, so nothing in it is trusted."""

import json
import re
from collections import Counter
from functools import lru_cache
from typing import Any, NamedTuple

from markupsafe import Markup, escape

from mutagrade.results import Picture
from mutagrade.text import printable, shorten

_MOST_SHAPES = 5000
_LARGEST = 1e6
# More differences than this get one outline around them all.
_MOST_OUTLINES = 24
# The room between a shape and its outline, as a share of the longer side of the picture.
_GAP = 0.012
_COLOUR = re.compile("#[0-9a-fA-F]{6}")
# Each shape's SVG attributes, and the keys that fill them.
_GEOMETRY = {
    "rect": {"x": "x", "y": "y", "width": "width", "height": "height"},
    "circle": {"cx": "x", "cy": "y", "r": "radius"},
    "text": {"x": "x", "y": "y"},
    "polygon": {},
}


# Left, top, right and bottom.
_Box = tuple[float, float, float, float]


class _Drawing(NamedTuple):
    """A valid picture. `drawn` has the SVG of each of its `shapes`."""

    size: str
    label: str
    shapes: list[dict[str, Any]]
    drawn: list[str]


def svg(picture: Picture | None) -> Markup:
    """The picture as SVG, or nothing if any of it is invalid, since half a picture would mislead."""
    return _svg(_read(json.dumps(picture)))


def compared(expected: Picture | None, actual: Picture | None) -> tuple[Markup, Markup]:
    """Both pictures, with an outline on each wherever they differ. Neither if they have the same shapes."""
    return _compared(json.dumps(expected), json.dumps(actual))


# A class makes the same few mistakes, and each is drawn on two pages.
@lru_cache(maxsize=128)
def _compared(*texts: str) -> tuple[Markup, Markup]:
    left, right = map(_read, texts)
    outlines = ""
    if left and right:
        ours, theirs = Counter(left.drawn), Counter(right.drawn)
        if ours == theirs and left.size == right.size:
            return Markup(), Markup()
        shapes = dict(zip(left.drawn + right.drawn, left.shapes + right.shapes, strict=True))
        boxes = [_box(shapes[drawn]) for drawn in (ours - theirs) + (theirs - ours)]
        outlines = _outlines(boxes, gap=_GAP * max(map(float, left.size.split())))
    return _svg(left, outlines), _svg(right, outlines)


def _read(text: str) -> _Drawing | None:
    try:
        picture = json.loads(text)
        size = f"{_number(picture['width'])} {_number(picture['height'])}"
        if min(picture["width"], picture["height"]) <= 0 or len(picture["shapes"]) > _MOST_SHAPES:
            return None
        shapes = list(picture["shapes"])
        return _Drawing(size, _text(picture.get("label", "")), shapes, list(map(_shape, shapes)))
    except (KeyError, TypeError, ValueError):
        return None


def _svg(drawing: _Drawing | None, outlines: str = "") -> Markup:
    if drawing is None:
        return Markup()
    shapes = "".join(drawing.drawn)
    return Markup(
        f'<svg viewBox="0 0 {drawing.size}" role="img" aria-label="{drawing.label}">{shapes}{outlines}</svg>'
    )


def _box(shape: dict[str, Any]) -> _Box:
    if shape["shape"] == "polygon":
        return _around([(x, y, x, y) for x, y in shape["points"]] or [(0, 0, 0, 0)])
    x, y = shape["x"], shape["y"]
    if shape["shape"] == "rect":
        return x, y, x + shape["width"], y + shape["height"]
    if shape["shape"] == "circle":
        across = down = shape["radius"]
    else:
        down = 0.6 * shape.get("size", 12)
        across = down * max(1, 0.55 * len(_shown(shape["text"])))
    return x - across, y - down, x + across, y + down


def _around(boxes: list[_Box]) -> _Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _outlines(boxes: list[_Box], *, gap: float) -> str:
    """Dashes over a white line, which show on any colour."""
    boxes = list(dict.fromkeys(boxes))
    boxes = [_around(boxes)] if len(boxes) > _MOST_OUTLINES else boxes
    # A label inside a square that differs needs no outline of its own.
    boxes = [
        box for box in boxes if not any(other != box and _around([box, other]) == other for other in boxes)
    ]
    path = "".join(
        f"M{left - gap:g} {top - gap:g}H{right + gap:g}V{bottom + gap:g}H{left - gap:g}Z"
        for left, top, right, bottom in boxes
    )
    return f'<path class="halo" d="{path}"/><path class="differs" d="{path}"/>' if path else ""


def _shape(shape: dict[str, Any]) -> str:
    tag = shape["shape"]
    attributes = {name: _number(shape[key]) for name, key in _GEOMETRY[tag].items()}
    attributes["fill"] = "#000000" if tag == "text" else "none"
    attributes |= {key: _colour(shape[key]) for key in ("fill", "stroke") if shape.get(key) is not None}
    if "stroke_width" in shape:
        attributes["stroke-width"] = _number(shape["stroke_width"])
    if tag == "polygon":
        attributes["points"] = " ".join(f"{_number(x)},{_number(y)}" for x, y in shape["points"])
    if tag == "text":
        attributes["font-size"] = _number(shape.get("size", 12))
    written = " ".join(f'{name}="{value}"' for name, value in attributes.items())
    return f"<text {written}>{_text(shape['text'])}</text>" if tag == "text" else f"<{tag} {written}/>"


def _number(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) <= _LARGEST:
        raise ValueError(value)
    return f"{value:g}"


def _colour(value: str) -> str:
    if not _COLOUR.fullmatch(value):
        raise ValueError(value)
    return value


def _text(value: object) -> str:
    return escape(_shown(value))


def _shown(value: object) -> str:
    return printable(shorten(str(value), 1000))
