"""Print the built book as one PDF, with a cover, contents, bookmarks and every solution."""

import io
import re
import sys
from collections.abc import Iterator
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urldefrag, urljoin, urlsplit
from urllib.request import url2pathname

from bs4 import BeautifulSoup, Tag
from playwright.sync_api import Browser
from pypdf import PdfReader

from book.tools import chromium

BUILD = Path(__file__).resolve().parents[2] / "_build"
FRONT = "book/welcome.html"
TEXT_WIDTH = 642  # A4 less the margins in print.css, in CSS pixels.
FIT_FORMULAS = """() => {
  for (const box of document.querySelectorAll("div.math")) {
    const formula = box.querySelector("mjx-container");
    const excess = box.scrollWidth - box.clientWidth;
    if (excess > 0) formula.style.zoom = 1 - (excess + 2) / formula.offsetWidth;
  }
}"""
NUMBER_CONTENTS = """(pages) => {
  for (const link of document.querySelectorAll(".pdf-contents a")) {
    link.querySelector(".pdf-page").textContent = pages[link.hash.slice(1)];
  }
}"""


def read_pages(url: str | None) -> Iterator[tuple[str, BeautifulSoup]]:
    """Yield the book's pages in order, by following the links from each to the next."""
    while url:
        page = BeautifulSoup(Path(url2pathname(urlsplit(url).path)).read_bytes(), "html.parser")
        yield url, page
        following = page.select_one("link[rel=next]")
        url = urljoin(url, following["href"]) if following else None


def as_part(url: str, page: BeautifulSoup, prefixes: dict[str, str]) -> Tag:
    """Return a page's text, with ids and links that hold in the one long document."""
    part = page.select_one("article.bd-article").extract()
    for unwanted in part.select("script, .launch, .headerlink, .toctree-wrapper, details.hide"):
        unwanted.extract()
    for tag in part.select("[id]:not(.rl-figure *)"):
        tag["id"] = prefixes[url] + tag["id"]
    for link in part.select("a[href]"):
        target, fragment = urldefrag(urljoin(url, link["href"]))
        if target in prefixes:
            link["href"] = f"#{prefixes[target]}{fragment}"
        elif target.startswith("file:"):
            link.unwrap()
    for image in part.select("img[src]"):
        image["src"] = urljoin(url, image["src"])
    for solution in part.select("details"):
        solution["open"] = ""
    part.name, part.attrs = "div", {"class": "pdf-part", "id": prefixes[url]}
    return part


def contents(parts: list[Tag]) -> str:
    """List every page, and the sections of the numbered chapters."""
    lines = [
        f'<a class="pdf-{heading.name}" href="#{escape(heading.parent["id"])}">'
        f'<span>{heading.decode_contents()}</span><span class="pdf-page">000</span></a>'
        for part in parts
        for heading in part.select("h1, h2:has(.section-number)")
    ]
    return f'<div class="pdf-part pdf-contents"><h1>Contents</h1>{"".join(lines)}</div>'


def title_of(site: Path) -> str:
    front = BeautifulSoup((site / FRONT).read_bytes(), "html.parser")
    return front.select_one(".logo__title").text


def whole_book(site: Path) -> str:
    """Return the book as one HTML document."""
    first, title = (site / FRONT).as_uri(), escape(title_of(site))
    pages = dict(read_pages(first))
    prefixes = {url: f"p{number}-" for number, url in enumerate(pages)}
    parts = [as_part(url, page, prefixes) for url, page in pages.items()]
    styles = "".join(
        f'<link rel="stylesheet" href="{urljoin(first, link["href"])}">'
        for link in pages[first].select("link[rel=stylesheet]")
    )
    static = (site / "_static").as_uri()
    return f"""<!doctype html>
<html lang="en-GB" data-theme="light"><meta charset="utf-8"><title>{title}</title>{styles}
<script>MathJax = {{ options: {{ processHtmlClass: "math" }} }}</script>
<script defer src="{static}/mathjax/tex-chtml.js"></script>
<script src="{static}/course.js"></script>
<body class="bd-main"><div class="bd-content"><div class="bd-article-container">
<article class="bd-article">
<div class="pdf-cover"><img src="{static}/mark.svg" alt=""><p class="pdf-title">{title}</p>
<p>Each figure is one frame of an animation. The web book has the sliders.</p>
{pages[first].select_one(".extra_footer")}</div>
{contents(parts)}{"".join(map(str, parts))}
</article></div></div></body></html>"""


def print_book(browser: Browser, site: Path) -> bytes:
    """Return the PDF. It is printed twice, first to learn where each heading falls."""
    problems: list[str] = []
    size = {"width": TEXT_WIDTH, "height": 900}
    with (
        TemporaryDirectory() as folder,
        chromium.new_page(browser, problems, viewport=size) as page,
    ):
        document = Path(folder, "book.html")
        document.write_text(whole_book(site), encoding="utf-8")
        page.set_default_timeout(300_000)
        page.emulate_media(media="print")
        page.goto(document.as_uri())
        chromium.settle(page)
        page.evaluate(FIT_FORMULAS)
        draft = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True)))
        numbers = {
            name.removeprefix("/"): draft.get_destination_page_number(place) + 1
            for name, place in draft.named_destinations.items()
        }
        page.evaluate(NUMBER_CONTENTS, numbers)
        pdf = page.pdf(prefer_css_page_size=True, outline=True, tagged=True)
    if problems:
        raise RuntimeError("\n".join(problems))
    return pdf


def main() -> None:
    if chromium.find() is None:
        sys.exit(chromium.ADVICE)
    path = BUILD / ("-".join(re.findall(r"\w+", title_of(BUILD / "html").lower())) + ".pdf")
    with chromium.launch() as browser:
        path.write_bytes(print_book(browser, BUILD / "html"))
    print(f"{path}: {len(PdfReader(path).pages)} pages")


if __name__ == "__main__":
    main()
