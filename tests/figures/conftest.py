"""Show figures in Chromium. A module's tests share their tabs, since a new one is slow to open."""

import itertools

import pytest

from book.tools import chromium


@pytest.fixture(scope="module")
def spare_tabs():
    """Tabs that no test is using, each with its problems, by the options that it was made with."""
    return {}


@pytest.fixture
def visit(browser, spare_tabs, tmp_path):
    """A function that loads HTML in a tab. An outside request or a script error fails the test."""
    used, numbers = [], itertools.count()

    def load(html, size=(1440, 900), color_scheme="light", **options):
        spare = spare_tabs.setdefault(tuple(options.items()), [])
        if spare:
            page, problems = spare.pop()
        else:
            page = chromium.new_page(browser, problems := [], **options)
        used.append((spare, page, problems))
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.emulate_media(color_scheme=color_scheme)
        (file := tmp_path / f"{next(numbers)}.html").write_text(html, "utf-8")
        page.goto(file.as_uri())
        return page

    yield load
    for spare, page, problems in used:
        assert not problems
        if page.evaluate("!!document.fullscreenElement"):
            page.close()  # It could not be resized.
        else:
            spare.append((page, problems))


@pytest.fixture
def show(visit, tmp_path):
    """A function that saves a figure, opens the file, and waits for its player."""

    def open_figure(figure, **options):
        figure.save(tmp_path / "figure.html")
        page = visit((tmp_path / "figure.html").read_text("utf-8"), **options)
        if options.get("java_script_enabled", True):
            page.wait_for_function("document.querySelector('.rl-player[data-ready]')")
        return page

    return open_figure
