"""`mutagrade collect`: clone or fetch the repositories of a roster."""

from pathlib import Path

import click

from mutagrade.classroom.files import locked
from mutagrade.classroom.handins.collect import LIST_FORMAT, Collection, collect, write_list
from mutagrade.cli.options import notice
from mutagrade.reports import inert
from mutagrade.text import counted

_DETAILS = """
{id} and {group} always work in the address. Eight repositories are fetched at a time, with your own git
credentials and no prompt for a password.

The list goes to DIR/commits.csv, and to a dated copy that is never replaced. Its columns are repository,
commit (none for an empty repository), seen (in UTC), problem and format. A listed commit stays in the clone
even if the student rewrites their history.
"""


@click.command("collect", epilog=_DETAILS)
@click.argument("roster", type=click.Path(path_type=Path))
@click.option(
    "--url",
    required=True,
    metavar="TEMPLATE",
    help="Each repository's address, with a column of the roster in braces: git@git.example:{id}/lab.git",
)
@click.option(
    "--out", required=True, type=click.Path(path_type=Path), metavar="DIR", help="Where the clones go."
)
@click.option(
    "--teams",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A sheet of teams, in place of the roster's.",
)
@click.option("--individual", is_flag=True, help="Ignore the roster's teams.")
def command(roster: Path, url: str, out: Path, teams: Path | None, individual: bool) -> int:
    """Clone or fetch the repositories of a roster, and list the commits that were there.

    Run it at each deadline, extended ones too: `grade` reads the lists beside the clones. The exit status is
    1 if a repository could not be reached.
    """
    collection = Collection(LIST_FORMAT, roster, url, teams, individual)
    urls = collection.addresses(notice)
    sightings = []
    with locked(out, notice):
        for sighting in collect(urls, out.resolve()):
            sightings.append(sighting)
            found = "not reached" if sighting.problem else sighting.commit[:12] or "no commits"
            notice(inert.plain(f"[{len(sightings)}/{len(urls)}] {sighting.repository}: {found}"))
        listed = write_list(sightings, out)
        collection.remember(out)
    missed = [sighting for sighting in sightings if sighting.problem]
    lines = [f"Collected {len(urls) - len(missed)} of {counted(len(urls), 'repository', 'repositories')}."]
    lines += [f"Could not reach {sighting.repository}: {sighting.problem}" for sighting in missed]
    click.echo(inert.plain("\n".join([*lines, f"List of commits: {listed}"])))
    return 1 if missed else 0
