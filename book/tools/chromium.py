"""Drive the Chromium that is on PATH, with no way out to the network."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from playwright.sync_api import Browser, Page, Route, sync_playwright

# The first is Chromium without its own toolbars, which cost more to open than most pages.
NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome"]
ADVICE = (
    f"No browser is on PATH under any of the names {', '.join(NAMES)}. Install Chromium or "
    "Chrome (on Debian: sudo apt-get install chromium) and put its folder on PATH."
)
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
OUTSIDE = re.compile(r"^https?://(?!(127\.0\.0\.1|localhost)[:/])")


def find() -> str | None:
    """Return the browser's path, if there is one."""
    return next(filter(None, map(shutil.which, NAMES)), None)


@contextmanager
def launch() -> Iterator[Browser]:
    """Start the browser, and close it afterwards."""
    path = find()
    if path is None:
        raise FileNotFoundError(ADVICE)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=QUIET) as browser,
    ):
        yield browser


def new_page(browser: Browser, problems: list[str], **options: Any) -> Page:
    """Open a page that adds to `problems` each script error and each request it aborts.

    It aborts every request that would leave this machine. `options` go to `Browser.new_page`.
    """

    def refuse(route: Route) -> None:
        problems.append(f"outside request: {route.request.url}")
        route.abort()

    page = browser.new_page(**{"viewport": {"width": 1440, "height": 900}, **options})
    page.context.route(OUTSIDE, refuse)
    page.on("pageerror", lambda error: problems.append(f"script error: {error}"))
    return page


def settle(page: Page) -> None:
    """Wait until a page of the book has typeset its maths and mounted its figures."""
    page.evaluate("async () => { await window.MathJax?.startup?.promise }")
    page.wait_for_function("!document.querySelector('.rl-player:has(~ script):not([data-ready])')")
    page.evaluate("async () => { await document.fonts.ready }")
