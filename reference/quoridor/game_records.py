"""Make the record of a game, and find the faults in records, game files and position files."""

from typing import Any

from quoridor_history import History
from quoridor_notation import POSITION_LINE, lines_of, read_game, read_position, write_position
from quoridor_position import Refused, opening

Fault = tuple[str, str]


def record_of(history: History) -> dict[str, Any]:
    start = history.positions[0]
    begun = {} if start == opening() else {"start": write_position(start)}
    return {"format": 1, **begun, "moves": list(history.moves), "result": history.result()}


def validate(record: dict[str, Any] | str) -> list[Fault]:
    """At most one fault, since nothing can be said of the moves after an illegal one."""
    return _text_faults(record) if isinstance(record, str) else _record_faults(record)


def is_position(text: str) -> bool:
    return bool(lines := lines_of(text)) and all(POSITION_LINE.fullmatch(line) for _, line in lines)


def _text_faults(text: str) -> list[Fault]:
    try:
        (read_position if is_position(text) else read_game)(text)
    except Refused as refusal:
        return [(f"line {refusal.line}", str(refusal))]
    return []


def _record_faults(record: dict[str, Any]) -> list[Fault]:
    try:
        history = History(read_position(record["start"]) if "start" in record else opening())
    except Refused as refusal:
        return [("$.start", str(refusal))]
    for index, move in enumerate(record["moves"]):
        try:
            history.play(move)
        except Refused as refusal:
            return [(f"$.moves[{index}]", f"move {history.label(index)}, {move}, is illegal: {refusal}")]
    if history.is_over() and history.result() != record["result"]:
        return [("$.result", f"it is given as {record['result']}, but the moves end in {history.result()}")]
    return []
