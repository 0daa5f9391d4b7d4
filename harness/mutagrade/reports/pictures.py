"""A counterexample's picture as inline SVG. It may hold a student's values, so nothing in it is trusted."""

import json
import re
from functools import lru_cache
from typing import Any

from markupsafe import Markup, escape

from mutagrade.results import Picture
from mutagrade.text import printable, shorten

_MOST_SHAPES = 5000
_LARGEST = 1e6
_COLOUR = re.compile("#[0-9a-fA-F]{6}")
# Each shape's SVG attributes, and the keys that fill them.
_GEOMETRY = {
    "rect": {"x": "x", "y": "y", "width": "width", "height": "height"},
    "circle": {"cx": "x", "cy": "y", "r": "radius"},
    "text": {"x": "x", "y": "y"},
    "polygon": {},
}


def svg(picture: Picture | None) -> Markup:
    """The picture as SVG, or nothing if any of it is invalid, since half a picture would mislead."""
    return Markup() if picture is None else _svg(json.dumps(picture))


# A class makes the same few mistakes, and each is drawn on two pages.
@lru_cache(maxsize=128)
def _svg(text: str) -> Markup:
    try:
        return Markup(_picture(json.loads(text)))
    except (KeyError, TypeError, ValueError):
        return Markup()


def _picture(picture: Picture) -> str:
    box = f"0 0 {_number(picture['width'])} {_number(picture['height'])}"
    if min(picture["width"], picture["height"]) <= 0 or len(picture["shapes"]) > _MOST_SHAPES:
        raise ValueError(box)
    shapes = "".join(map(_shape, picture["shapes"]))
    return f'<svg viewBox="{box}" role="img" aria-label="{_text(picture.get("label", ""))}">{shapes}</svg>'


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
    return escape(printable(shorten(str(value), 1000)))
