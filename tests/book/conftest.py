import pytest

from tests.book.course import SmallBook


@pytest.fixture
def small_book(tmp_path):
    return SmallBook(tmp_path)
