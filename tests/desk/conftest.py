"""Real desks, each a process of its own, on real run folders."""

import html
import json
import re
import subprocess
import sys

import pytest
import requests
from playwright.sync_api import expect

from classroom.conftest import room
from reports.conftest import browser

__all__ = ["browser", "room"]
expect.set_options(timeout=60_000)


class Served:
    """A running `mutagrade mark`, and what a page would ask of it."""

    def __init__(self, folder, *options):
        command = [sys.executable, "-m", "mutagrade", "mark", *map(str, (folder, *options))]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        lines = (line.split()[1] for line in self.process.stdout if line.startswith("Open "))
        self.address = next(lines, None)
        assert self.address, self.process.stderr.read()
        self.session = requests.Session()
        self.session.trust_env = False

    def get(self, page, /, **query):
        return self.session.get(self.address + page, params=query, timeout=60)

    def text(self, page, **query):
        """What a reader sees on a page."""
        answer = self.get(page, **query)
        assert answer.status_code == 200, answer.text
        return " ".join(html.unescape(re.sub("<[^>]*>", "", answer.text)).split())

    def handle(self, student):
        return re.search(r"student\?[^\"]*id=(\w+)", self.get("class", find=student, share="").text)[1]

    def screen(self, student, **query):
        return self.text("student", id=self.handle(student), **query)

    def seen(self, student, kind, part):
        """The rulings that the student's page now shows."""
        page = self.get("student", id=self.handle(student)).text
        offered = map(json.loads, re.findall("data-decision='([^']*)'", page))
        return next(each["seen"] for each in offered if (each["kind"], each["part"]) == (kind, part))

    def decide(self, marker, student, kind, part="", value=None, *, status=200, **more):
        decision = {"student": student and self.handle(student), "kind": kind, "part": part, "value": value}
        answer = self.session.post(f"{self.address}decision", params={"as": marker}, json=decision | more)
        assert answer.status_code == status, answer.text
        if preview := answer.json().get("preview"):
            return self.decide(marker, student, kind, part, value, **more | {"confirmed": preview["token"]})
        return answer.json()

    def export(self):
        return self.session.post(f"{self.address}export", json={}).json()

    def end(self):
        """Stop it as its user would, and return what it said on standard error."""
        self.process.terminate()
        return self.process.communicate(timeout=60)[1]

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture
def serve():
    started = []

    def start(folder, *options):
        started.append(Served(folder, *options))
        return started[-1]

    yield start
    for desk in started:
        desk.kill()
        desk.session.close()
        with desk.process:
            pass


@pytest.fixture
def visit(browser):
    contexts, faults = [], []

    def open_desk(desk):
        contexts.append(browser.new_context(viewport={"width": 1366, "height": 768}))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.goto(desk.address)
        return page

    yield open_desk
    for context in contexts:
        context.close()
    assert not faults


def keys(page, typed):
    """Type at full speed, and only then wait for the page to catch up. A line feed is Enter."""
    first, *rest = typed.split("\t")
    page.keyboard.type(first)
    for text in rest:
        page.keyboard.press("Tab")
        page.keyboard.type(text)
    page.wait_for_function("() => document.body.ariaBusy == 'false'")


def mark(page, part):
    return page.locator(f"[data-part={part}] .mark")
