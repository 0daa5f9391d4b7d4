"""Check a record against its game's JSON Schema, and put each fault in plain words."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jsonschema
from jsonschema.exceptions import SchemaError, ValidationError
from referencing import Registry
from referencing.exceptions import Unresolvable

from mutagrade.errors import CourseError
from mutagrade.games.records import RecordFault, json_path, quoted
from mutagrade.text import counted, decode, shorten, suggestion

_TYPES = {
    "object": "an object",
    "array": "a list",
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "null": "null",
}
_BOUNDS = {
    "minimum": "at least",
    "maximum": "at most",
    "exclusiveMinimum": "more than",
    "exclusiveMaximum": "less than",
    "multipleOf": "a multiple of",
}
_SIZES = {"Items": "item", "Length": "character", "Properties": "key"}


class Schema:
    """The schema of one game's records. It refers to nothing outside its own file."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            rules = json.loads(decode(path.read_bytes()))
            jsonschema.Draft202012Validator.check_schema(rules)
        except ValueError as error:
            raise CourseError(f"{path}: not valid JSON: {error}") from None
        except SchemaError as error:
            raise CourseError(f"{path}: {error.json_path}: {shorten(error.message, 200)}") from None
        keywords = {"pattern": _pattern, "required": _required, "uniqueItems": _unique_items}
        extend: Any = jsonschema.validators.extend
        # Left to itself, jsonschema fetches a `$ref` from the network.
        self._validator = extend(jsonschema.Draft202012Validator, keywords)(rules, registry=Registry())

    def faults(self, record: Any) -> Iterator[RecordFault]:
        """Yield what is wrong with the record, one fault at a time, so that a caller can stop early."""
        try:
            for error in self._validator.iter_errors(record):
                yield from _explained(error)
        except Unresolvable as error:
            raise CourseError(f"{self._path}: the $ref {error.ref} is not in this file") from None


def _pattern(_validator: Any, pattern: str, value: Any, _rules: Any) -> Iterator[ValidationError]:
    """In JSON Schema `$` means the very end, while Python's also matches before a final newline."""
    strict = re.sub(r"\\.|\[(?:\\.|[^\]\\])*\]|(\$)", lambda found: r"\Z" if found[1] else found[0], pattern)
    if isinstance(value, str) and not re.search(strict, value):
        yield ValidationError("no match")


def _required(_validator: Any, keys: list[str], value: Any, _rules: Any) -> Iterator[ValidationError]:
    """Places each fault at the missing key."""
    if isinstance(value, dict):
        yield from (ValidationError("missing", path=[key]) for key in keys if key not in value)


def _unique_items(_validator: Any, wanted: bool, value: Any, _rules: Any) -> Iterator[ValidationError]:
    """Check `uniqueItems` quickly. jsonschema compares every pair of objects, which takes quadratic time."""
    if wanted and isinstance(value, list):
        first: dict[str, int] = {}
        for index, item in enumerate(value):
            earlier = first.setdefault(json.dumps(item, sort_keys=True), index)
            if earlier != index:
                yield ValidationError(f"repeats item [{earlier}] of the same list", path=[index])


def _explained(error: ValidationError) -> Iterator[RecordFault]:
    rules: Any = error.schema
    value: Any = error.instance
    if error.validator == "additionalProperties":
        known = rules.get("properties", {})
        patterns = rules.get("patternProperties", ())
        for key in value:
            if key not in known and not any(re.search(pattern, key) for pattern in patterns):
                advice = suggestion(key[:60], known) if known else ""
                yield RecordFault(json_path((*error.absolute_path, key)), f"unknown key. {advice}".strip())
    elif error.context:
        for inner in _nearest_choice(error):
            yield from _explained(inner)
    else:
        yield RecordFault(json_path(error.absolute_path), _in_words(error))


def _nearest_choice(error: ValidationError) -> list[ValidationError]:
    """For `anyOf` and `oneOf`: the faults of the choice that the writer most likely meant."""
    choices: dict[str | int, list[ValidationError]] = {}
    for inner in error.context:
        choices.setdefault(inner.relative_schema_path[0], []).append(inner)

    def distance(faults: list[ValidationError]) -> tuple[bool, bool, int]:
        wrong_type = any(fault.validator == "type" and not fault.path for fault in faults)
        return wrong_type, any(fault.validator == "const" for fault in faults), len(faults)

    return min(choices.values(), key=distance)


def _in_words(error: ValidationError) -> str:
    rule: Any = error.validator_value
    value: Any = error.instance
    keyword = str(error.validator)
    if keyword == "required":
        return "this key is missing"
    if keyword == "const" and list(error.absolute_path) == ["format"]:
        return f"this version reads format {quoted(rule)}, not {_described(value)}"
    if keyword[:3] in ("min", "max") and keyword[3:] in _SIZES:
        bound = "at least" if keyword.startswith("min") else "at most"
        return f"must have {bound} {counted(rule, _SIZES[keyword[3:]])}, but has {len(value)}"
    if wanted := _wanted(keyword, rule):
        return f"must be {wanted}, not {_described(value)}"
    return shorten(error.message, 200)


def _wanted(keyword: str, rule: Any) -> str | None:
    match keyword:
        case "type":
            return " or ".join(_TYPES[name] for name in ([rule] if isinstance(rule, str) else rule))
        case "const":
            return quoted(rule)
        case "enum":
            return f"one of {shorten(', '.join(map(quoted, rule)), 200)}"
        case "pattern":
            return f"text of the form {rule}"
    return f"{_BOUNDS[keyword]} {rule}" if keyword in _BOUNDS else None


def _described(value: object) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    return quoted(value)
