import pytest

from tests.live.engine import write_blank_page
from tests.live.reading import HANDOUT, Published, Workbook


@pytest.fixture(scope="session")
def workbook(once):
    """The small book that all tests share. None may change its files."""
    return Published(once("workbook", lambda folder: Workbook(folder).publish()))


@pytest.fixture
def chapter(workbook, page):
    """The small book's chapter, opened from disk."""
    page.goto(workbook.url())
    return page


@pytest.fixture
def handout(workbook, page):
    """The small book's assignment, opened from disk."""
    page.goto(workbook.url(HANDOUT))
    return page


@pytest.fixture(scope="session")
def blank_page(once):
    """The path of a page that has python.js and nothing else of the book."""
    return once("blank-page", write_blank_page) / "index.html"
