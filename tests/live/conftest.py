import pytest

from tests.live.engine import write_blank_page
from tests.live.reading import Workbook


@pytest.fixture(scope="session")
def new_workbook(tmp_path_factory):
    """A function that builds a small book to work in."""
    return lambda: Workbook(tmp_path_factory.mktemp("book")).publish()


@pytest.fixture(scope="session")
def workbook(new_workbook):
    return new_workbook()


@pytest.fixture
def chapter(workbook, page):
    """The small book's chapter, opened from disk."""
    page.goto(workbook.url())
    return page


@pytest.fixture(scope="session")
def blank_page(tmp_path_factory):
    """The path of a page that has python.js and nothing else of the book."""
    return write_blank_page(tmp_path_factory.mktemp("python"))
