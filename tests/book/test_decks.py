"""The built book's decks, slide by slide, in a browser that has no network."""

import io

import pytest
from pypdf import PdfReader

from book.tools import decks
from tests.book.course import CHAPTERS, built, sweep


@pytest.mark.parametrize("path", sweep(CHAPTERS, "01_least_squares"))
def test_every_slide_fits_and_prints_on_one_page(site, new_page, path):
    page = new_page(viewport=decks.SCREEN)
    count = decks.open_deck(page, (site / f"slides/{path.stem}.html").as_uri())
    found = {decks.show(page, at): decks.faults(page) for at in range(count)}
    assert {slide: faults for slide, faults in found.items() if faults} == {}
    assert len(PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages) == count
    assert f'href="../slides/{path.stem}.html"' in (site / built(path)).read_text("utf-8")


def test_a_deck_is_served_from_a_sub_path(address, new_page):
    page, missing = new_page(viewport=decks.SCREEN), []
    page.on("response", lambda reply: reply.ok or missing.append(reply.url))
    decks.open_deck(page, f"{address}slides/{CHAPTERS[2].stem}.html")
    assert missing == []
    page.get_by_role("link", name="Read the chapter").click()
    page.wait_for_url(address + built(CHAPTERS[2]))
