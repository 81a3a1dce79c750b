"""No file of the built book holds a solution, a hidden check, a model answer or a rubric."""

import base64
import gzip
import html
import json
import re
from functools import cache
from itertools import compress, count, pairwise

import nbformat

from book.tools import bundle
from tests.book.course import ROOT

SOURCES = sorted(ROOT.glob("assignments/source/*/*.ipynb"))
REGION = re.compile(r"(?s)### BEGIN [A-Z ]+\n(.*?)### END [A-Z ]+")
LENGTH = 16  # words in a fragment: shorter runs, such as adding a column of ones, are common idiom


def words(text):
    """Letters and digits alone, so that spacing, punctuation and markup do not hide a match."""
    return re.findall(r"[^\W_]+", text)


def fragments(text):
    found = words(text)
    return {" ".join(found[i : i + LENGTH]) for i in range(len(found) - LENGTH + 1)}


def readings(content):
    """A file as it is stored, unpacked, as a browser shows it, and with JSON's escapes undone."""
    text = content.decode(errors="replace")
    if text.startswith(bundle.PART + "{"):
        part = json.loads(text.removeprefix(bundle.PART))
        packed = gzip.decompress(base64.b64decode(part["data"]))
        text = " ".join([*part["files"], packed.decode(errors="replace")])
    yield text
    yield html.unescape(re.sub(r"<[^<>]*>", " ", text))
    yield re.sub(r'\\(u[0-9a-fA-F]{4}|["\\nrt])', lambda m: json.loads(f'"{m[0]}"'), text)


@cache
def split_sources():
    """The secret passages of the source notebooks, and the rest of their text."""
    secret, rest = [], []
    for path in SOURCES:
        for cell in nbformat.read(path, 4).cells:
            if cell.cell_type == "markdown" and cell.metadata.get("nbgrader", {}).get("solution"):
                secret.append(cell.source)
            else:
                secret += REGION.findall(cell.source)
                rest.append(REGION.sub("", cell.source))
    return secret, "\n".join(rest)


@cache
def wanted():
    """The fragments that only a secret passage has."""
    secret, rest = split_sources()
    common = fragments(rest)
    distinctive = [fragments(passage) - common for passage in secret]
    assert secret and all(distinctive), "A passage is too short or too common to search for."
    return set().union(*distinctive)


@cache
def openings():
    return {tuple(fragment.split()[:2]) for fragment in wanted()}


@cache  # Most of a book's bytes are in files that every book has.
def given_away(content):
    hits = set()
    for found in map(words, set(readings(content))):
        starts = compress(count(), map(openings().__contains__, pairwise(found)))
        hits |= wanted() & {" ".join(found[i : i + LENGTH]) for i in starts}
    return hits


def leaks(site):
    """What each file under `site` gives away, for those that give away anything."""
    found = {path: given_away(path.read_bytes()) for path in site.rglob("*") if path.is_file()}
    return {path.relative_to(site).as_posix(): hits for path, hits in found.items() if hits}


def test_no_file_of_the_book_gives_a_secret_away(site):
    assert all((site / f"assignments/release/{p.stem}/{p.stem}.html").is_file() for p in SOURCES)
    assert leaks(site) == {}


def test_planted_secrets_are_found_in_the_page_the_download_and_the_index(small_book):
    cells = nbformat.read(ROOT / "assignments/source/relu_network/relu_network.ipynb", 4).cells
    source = {cell.metadata.get("nbgrader", {}).get("grade_id"): cell.source for cell in cells}
    listings = [REGION.search(source[key])[1] for key in ("backprop", "backprop-hidden")]
    small_book.write(*(f"```python\n{listing}\n```" for listing in listings), source["proof"])
    small_book.html()
    found = leaks(small_book.folder / "_build/html")
    for secret in [*listings, source["proof"]]:
        assert fragments(secret) & found["lectures/one.html"]
        assert fragments(secret) & found["_sources/lectures/one.ipynb"]
        assert fragments(secret) & found["_static/places.js"]


def test_a_secret_planted_in_the_library_is_found_in_the_packed_python(small_book):
    secret = max(split_sources()[0], key=len)
    (small_book.folder / "regresslib/_exercises/planted.md").write_text(secret, encoding="utf-8")
    small_book.write("Prose.")
    small_book.html()
    found = leaks(small_book.folder / "_build/html")
    assert list(found) == ["_static/live/python-packages.js"]
    assert found["_static/live/python-packages.js"] <= fragments(secret)
