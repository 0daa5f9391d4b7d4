"""A real browser, for the HTML formats."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    chromium = (
        os.environ.get("MUTAGRADE_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    )
    assert chromium, "Install Chromium, or set MUTAGRADE_CHROMIUM to a browser's path."
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def show(browser, tmp_path):
    """Open HTML from a file, offline. Any script error, blocked content or second request fails the test."""
    contexts, faults = [], []

    def open_page(html, **options):
        path = tmp_path / f"page{len(contexts)}.html"
        path.write_text(html, encoding="utf-8")
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


def broken_words(page):
    """The words that the page splits across two lines."""
    return page.evaluate("""() => {
        const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), broken = [];
        while (walker.nextNode()) {
            for (const word of walker.currentNode.data.matchAll(/\\p{L}{2,20}/gu)) {
                const range = new Range();
                range.setStart(walker.currentNode, word.index);
                range.setEnd(walker.currentNode, word.index + word[0].length);
                const tops = Array.from(range.getClientRects(), (box) => box.top);
                if (new Set(tops).size > 1) broken.push(word[0]);
            }
        }
        return broken;
    }""")
