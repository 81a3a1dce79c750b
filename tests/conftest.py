"""What every group of tests shares: the markers, the built book and a browser."""

import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import yaml
from filelock import FileLock

from book.tools import chromium


def pytest_configure(config):
    config.addinivalue_line("markers", "theorem(label): tests the book's theorem with this label")
    config.addinivalue_line("markers", "sweep: a long sweep, which `make test-all` runs")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """In a parallel run, keep each file's tests together, unless they name a group of their own."""
    for item in items:
        if not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(f"{item.path.parent.name}-{item.path.stem}"))


@pytest.fixture(scope="session")
def once(tmp_path_factory, worker_id):
    """A function `once(name, make)` that returns a folder, which `make(folder)` fills.

    The first worker of a parallel run to ask makes it, and the others share it.
    """
    own = tmp_path_factory.getbasetemp()
    shared = own if worker_id == "master" else own.parent

    def folder(name, make):
        place, done = shared / name, shared / f"{name}.done"
        with FileLock(shared / f"{name}.lock"):
            if not done.exists():
                place.mkdir(exist_ok=True)
                make(place)
                done.touch()
        return place

    return folder


@pytest.fixture(scope="session")
def site(once):
    """The folder of the built book, brought up to date. It has what a fork leaves out, too."""
    from tests.book.course import ROOT, build  # Only here, since it takes seconds to import.

    out = ROOT / "_build/tests"

    def update(folder):
        settings = yaml.safe_load((ROOT / "_config.yml").read_bytes())
        settings["sphinx"]["config"]["leave_out"] = []
        (folder / "whole.yml").write_text(yaml.safe_dump(settings))
        done = build(ROOT, "--config", folder / "whole.yml", "--path-output", out)
        assert done.returncode == 0, done.stdout

    once("site", update)
    return out / "_build/html"


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="session")
def address(site):
    """The book's address on a loopback server, under a sub-path, as on GitHub Pages."""
    handler = partial(QuietHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    """The Chromium on PATH. It lasts a module, since no other event loop can run beside it."""
    if chromium.find() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(chromium.ADVICE)
    with chromium.launch() as browser:
        yield browser


@pytest.fixture
def new_page(browser):
    """A function that opens pages, with options such as `viewport` and `color_scheme`.

    Outside requests are aborted. Any of those, or any script error, fails the test.
    """
    pages, problems = [], []

    def open_page(**options):
        pages.append(chromium.new_page(browser, problems, **options))
        return pages[-1]

    yield open_page
    for page in pages:
        page.close()
    assert not problems


@pytest.fixture
def page(new_page):
    """One page from `new_page`, at desktop size."""
    return new_page()
