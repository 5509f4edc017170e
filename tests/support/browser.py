"""Headless Chromium, and checks of a drawn poker table."""

import shutil
from contextlib import contextmanager
from itertools import combinations

import pytest

# Phones upright and on their side, a tablet and a laptop.
SCREENS = [(320, 568), (568, 320), (390, 844), (844, 390), (768, 1024), (1366, 650)]
WIDE_FONT = "* { font-family: 'DejaVu Sans', Verdana !important; }"


@contextmanager
def chromium():
    """While it is open, its driver occupies this thread's event loop."""
    playwright = pytest.importorskip("playwright.sync_api")
    program = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
    if program is None:
        pytest.skip("there is no chromium on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=["--disable-gpu"])


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_text_contents()]


def pasted(source):
    """The value of Python's last line, with no name known that the lines before do not import."""
    *statements, expression = source.splitlines()
    names = {}
    exec("\n".join(statements), names)
    return eval(expression, names)


def assert_readable(page, table):
    """Nothing at the table covers anything else or leaves the screen, and no text is small."""
    boxes, smallest, spilt = page.locator(table).evaluate(
        """(table) => {
            const all = (selector) => [...table.querySelectorAll(selector)];
            const box = (each) => each.getBoundingClientRect().toJSON();
            const fontSize = (each) => parseFloat(getComputedStyle(each).fontSize);
            return [
                all(".plate, .bet:not(:empty), .board, .pot").map(box),
                Math.min(...all("*").map(fontSize)),
                all(".plate").filter((each) => each.scrollWidth > each.clientWidth + 1).length,
            ];
        }"""
    )
    screen = page.viewport_size
    assert smallest >= 12 and not spilt, screen
    assert all(box["left"] >= 0 and box["right"] <= screen["width"] for box in boxes), screen
    for pair in combinations(boxes, 2):
        gaps = [max(a["left"] - b["right"], a["top"] - b["bottom"]) for a, b in (pair, pair[::-1])]
        assert max(gaps) > -0.5, (screen, pair)
