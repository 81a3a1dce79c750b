"""The whole course as one PDF."""

import io
import re
from unicodedata import normalize

import pytest
from pypdf import PdfReader

from book.tools.pdf import print_book
from tests.book.course import CHAPTERS, OWN_CHAPTERS, PAGES


@pytest.mark.sweep
def test_pdf_has_every_page_and_solution_typeset_maths_and_true_contents(site, browser):
    pdf = PdfReader(io.BytesIO(print_book(browser, site)))
    pages = [normalize("NFKC", page.extract_text()) for page in pdf.pages]
    text = "\n".join(pages)
    bookmarks = [entry for entry in pdf.outline if not isinstance(entry, list)]
    assert len(bookmarks) == len(PAGES + OWN_CHAPTERS) + 1  # And the contents.

    solutions = sum(path.read_text(encoding="utf-8").count("{exercise}") for path in CHAPTERS)
    assert len(re.findall(r"(?m)^Solution$", text)) >= solutions > 0
    assert not re.findall(r"\\frac|\\top|\\\(", text)

    contents = " ".join(" ".join(pages[1:6]).split())
    for bookmark in bookmarks[1:]:
        number = pdf.get_destination_page_number(bookmark) + 1
        assert f"{bookmark.title} {number}" in contents
