"""`mutagrade validate`: check recorded games."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from mutagrade.cli.options import course_option, open_assignment
from mutagrade.games.records import WHOLE_FILE
from mutagrade.games.validation import MAX_FAULTS, Finding, Validator
from mutagrade.text import printable

_EXIT = {"valid": 0, "invalid": 1, "unreadable": 2, "error": 3}

_DETAILS = """
The schema is the course's schemas/GAME.schema.json. Its $ref must point inside it, and $ in a pattern matches
only at the very end. A fault is placed by JSON path or by line. A fault in the game's own code is an error,
with exit status 3.

UTF-8, UTF-16 and Windows-1252 are read, and 2.0 is taken for 2. These are refused: over 4 MB, nesting over 64
deep, a whole number of over 100 digits, a key given twice, NaN and Infinity.

The JSON has format (1), game and files. Each file has file, status (valid, invalid, unreadable or error),
summary, up to 100 faults, each with place and message, and truncated.
"""


@click.command("validate", epilog=_DETAILS)
@click.argument("game")
@click.argument(
    "files", nargs=-1, required=True, metavar="FILE...", type=click.Path(path_type=Path, readable=False)
)
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text", show_default=True)
@course_option
def command(game: str, files: tuple[Path, ...], style: str, course: Path | None) -> int:
    """Check each FILE against GAME's schema, and replay it on the reference.

    Exits with 0 if all are valid, 1 if one is invalid, and 2 if one cannot be read.
    """
    validator = Validator(open_assignment(course, game))
    findings = []
    for file in files:
        findings.append(validator.examine(file))
        if style == "text":
            _show(findings[-1])
    if style == "json":
        entries = [
            asdict(found) | {"faults": [fault._asdict() for fault in found.faults]} for found in findings
        ]
        click.echo(json.dumps({"format": 1, "game": game, "files": entries}, indent=2))
    return max(_EXIT[found.status] for found in findings)


def _show(found: Finding) -> None:
    lines = [found.status] + ([found.summary] if found.summary else [])
    lines += [message if place == WHOLE_FILE else f"{place}: {message}" for place, message in found.faults]
    if found.truncated:
        lines.append(f"only the first {MAX_FAULTS} faults are shown")
    for line in lines:
        # A record's own text must not be able to start a line that looks like ours.
        click.echo(printable(f"{found.file}: {line}").replace("\n", "\\n"))
