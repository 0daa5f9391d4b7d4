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


@click.command("validate")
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
