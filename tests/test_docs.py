"""The docs' links lead somewhere, their commands exist, and the README's output is real."""

import re

import pytest

from mutagrade.cli import COMMANDS, cli
from support import ROOT, mutagrade

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("reference/*/README.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def anchors(page):
    titles = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def options(command):
    inner = getattr(command, "commands", {}).values()
    own = {name for parameter in command.params for name in parameter.opts}
    return own.union(["--help"], *map(options, inner))


@each_page
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text())
    targets = [(page.parent / path if path else page, anchor) for path, anchor in links]
    assert [(path, at) for path, at in targets if not path.exists() or (at and at not in anchors(path))] == []


@each_page
def test_commands_and_their_options_exist(page):
    text = page.read_text().replace("\\\n", "")
    for name, rest in re.findall(r"(?:^(?:\$ )?|`|\| )mutagrade ([a-z]+)([^`\n]*)", text, re.MULTILINE):
        if name in COMMANDS:
            assert set(re.findall(r"--[a-z-]+", rest)) <= options(cli.get_command(None, name))
        else:
            assert f"`mutagrade {name}" not in text


def test_the_readme_lists_every_page():
    linked = re.findall(r"\(docs/([\w-]+\.md)\)", PAGES[0].read_text())
    assert set(linked) == {page.name for page in ROOT.glob("docs/*.md")}


@pytest.mark.parametrize("number", [0, 1])
def test_the_readme_shows_real_output(number):
    shown = re.findall(
        r"^\$ mutagrade (.+?)\n(.+?)^(?=\$|```)", PAGES[0].read_text(), re.MULTILINE | re.DOTALL
    )
    command, output = shown[number]
    # A line of three dots stands for lines that are left out.
    pattern = r"(?:.*\n)+".join(map(re.escape, output.split("...\n")))
    assert re.fullmatch(pattern, mutagrade(*command.split(), cwd=ROOT).stdout)
