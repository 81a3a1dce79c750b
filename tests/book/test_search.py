"""Search, in a book that is opened from disk."""

import re

import pytest
from playwright.sync_api import expect

from book._ext.search import places
from book.tools import chromium
from tests.book.looking import unrendered


@pytest.fixture
def search(site, page):
    def results(query):
        page.goto((site / "search.html").as_uri())
        page.locator(".search-again input").press_sequentially(query)
        page.keyboard.press("Enter")
        expect(page.locator("#search-count")).not_to_be_empty()
        chromium.settle(page)
        return page.locator("ul.search li")

    return results


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("generalization", "08_generalisation.html"),
        ("generalisation", "08_generalisation.html"),
        ("Theorem 4.3", "04_lipschitz_step.html.*#thm-"),
        ("exercise 2.1", "02_convexity.html.*#ex-"),
        ("what is cross validation", "08_generalisation.html.*#cross-validation"),
        ("Backtracking", "03_gradient_descent.html|api.html"),
    ],
)
def test_the_best_place_comes_first(search, query, first):
    expect(search(query).first.locator("a")).to_have_attribute("href", re.compile(first))


def test_a_hit_opens_in_view_and_marked(search, page):
    search("bounce").first.locator("a").click()
    page.wait_for_function("CSS.highlights.has('found')")
    marked = page.evaluate(
        "[...CSS.highlights.get('found')].map((hit) => [`${hit}`, hit.getBoundingClientRect().y])"
    )
    assert all(word.lower().startswith("bounc") for word, _ in marked)
    assert any(50 < y < 850 for _, y in marked) and page.evaluate("scrollY") > 500
    assert "find=" not in page.url


def test_snippets_mark_the_words_and_typeset_their_maths(search, page):
    hits = search("eigenvalue")
    assert hits.count() > 5 and all(hit.locator("mark").count() for hit in hits.all())
    assert hits.locator("mjx-container").count() > 0
    assert unrendered(page) == []


def test_a_query_stays_text(search, page):
    assert search('"><img src=x onerror=alert(1)> zzz').count() == 0
    assert page.locator("article img").count() == 0


def test_the_index_holds_only_what_is_open_and_each_line_once():
    body = r"""<section id="a"><h1>One<a class="headerlink">#</a></h1><p>It falls. Then \(x\).</p>
      <details><p>The answer.</p></details><div class="math">\[y\]</div>
      <div class="admonition" id="thm"><p class="admonition-title">
        <span class="caption-number">Theorem 1</span></p><p>It holds.</p></div>
      <section id="b"><h2>Two</h2><pre>w = 0</pre></section></section>"""
    assert places(body) == [
        {"anchor": "a", "title": "One", "lines": ["It falls.", r"Then \(x\)."]},
        {"anchor": "thm", "title": "Theorem 1", "lines": ["It holds."]},
        {"anchor": "b", "title": "Two", "lines": ["\tw = 0"]},
    ]


def test_a_second_build_keeps_the_pages_that_did_not_change(small_book):
    index = small_book.folder / "_build/html/_static/places.js"
    for word in ["aardvark", "zebra"]:
        small_book.write(word)
        small_book.html()
    text = index.read_text()
    assert "zebra" in text and "aardvark" not in text and "A small book" in text
