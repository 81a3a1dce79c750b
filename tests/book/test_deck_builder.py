"""What a deck promises, shown on a small book."""

import io
import string

import pytest
from bs4 import BeautifulSoup
from nbformat import v4
from playwright.sync_api import expect
from pypdf import PdfReader

from book.tools import decks
from tests.book.course import SmallBook, write_notebook
from tests.live.engine import shared_page
from tests.live.keyboards import LAYOUTS, PRINTABLE, Keyboard

STEPS = [f"Step number {n} gives\n\n$$\nx_{{{n}}} = \\frac{{a}}{{b}}\n$$" for n in range(1, 9)]
PROOF = "\n\n".join(["Start from {eq}`eq-square`.", *STEPS])
THEOREM = f"""\
## Squares

$$
y = x^2
$$ (eq-square)

```{{prf:theorem}} Never negative
:label: thm-square

A square is never negative.
```

```{{prf:proof}}
{PROOF}
```

**Predict.** Which way will it lean?"""
FIGURE = """\
from regresslib.figures import Handle, Plot, Slider, animate

plots = [Plot("x", "y", title=f"panel {n}").line([0, 9], lambda s: [s.b, s.a]) for n in range(4)]
plots[0].points(lambda s: s.spot).handle("spot")
animate(
    plots,
    {
        "a": Slider("lean", range(21), start=0),
        "b": Slider("lift", [0, 1], start=0),
        "spot": Handle("spot", [far, far]),
    },
    readout=lambda s: {"spot": s.spot},
    caption="Four lines.",
)"""
SLIDES = """\
## A theorem (2 min)
@thm-square
Notes: Say $x^2$ aloud.
## Its proof (6 min)
@proof
## A question (1 min)
@predict
. . .
It leans rightwards, <script>as text</script>."""
STATE = """() => [
  Reveal.getCurrentSlide().querySelector("h1, h2").textContent,
  [...document.querySelector(".rl-player").shadowRoot.querySelectorAll("input")].map(s => s.value),
  document.documentElement.dataset.theme,
  Reveal.isPaused(),
  Reveal.isOverlayOpen(),
]"""
REWIND = """() => {
  Reveal.slide(0);
  document.activeElement.blur();
  for (const slider of document.querySelector(".rl-player").shadowRoot.querySelectorAll("input")) {
    slider.value = 0;
    slider.dispatchEvent(new Event("input"));
  }
}"""
FAULTY = {
    "overflows": "word " * 400,
    "too wide": "$$" + "x + " * 60 + "1$$",
    "bad maths": r"$\nonsense$",
}


def prose(source, slides, id="prose"):
    return v4.new_markdown_cell(source, id=id, metadata={"slides": slides})


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    """A book of three decks: one to present, one with faults, and one that a test rewrites."""
    book = SmallBook(tmp_path_factory.mktemp("book"))
    book.write(
        prose(THEOREM, SLIDES),
        v4.new_code_cell("far = 4"),
        v4.new_code_cell(FIGURE, id="figure", metadata={"slides": "## Lines (3 min)\n@figure"}),
        prose("## Going further\n\n**Optional.** More.", "## Extra (7 min)\nMore.", "extra"),
        prose("## Summary", "## The end (0.5 min)\nDone.", "end"),
    )
    script = "".join(f"## Bad (1 min)\n{body}\n" for body in FAULTY.values())
    write_script(book, "faulty", f"{script}## {'Long ' * 20}(1 min)\nText.")
    write_script(book, "rewritten", "## First (1 min)\n@formula")
    chapters = "[file: lectures/one, file: lectures/faulty, file: lectures/rewritten]"
    (book.folder / "_toc.yml").write_text(
        f"{{format: jb-book, root: index, options: {{numbered: 2}}, chapters: {chapters}}}"
    )
    book.html()
    return book


def write_script(book, name, slides):
    write_notebook(book.folder / f"lectures/{name}.ipynb", "# Title", prose("$$\nx\n$$", slides))


def deck_in(book, name="one"):
    return book.folder / f"_build/html/slides/{name}.html"


@pytest.fixture(scope="module")
def opened(book, browser):
    with shared_page(browser, viewport=decks.SCREEN, color_scheme="dark") as page:
        decks.open_deck(page, deck_in(book).as_uri())
        yield page


@pytest.fixture
def deck(opened):
    """The deck that tests share, at its first slide and with its sliders at their starts."""
    opened.evaluate(REWIND)
    return opened


@pytest.fixture
def own_deck(book, new_page):
    page = new_page(viewport=decks.SCREEN, color_scheme="dark")
    decks.open_deck(page, deck_in(book).as_uri())
    return page


def titles(deck):
    return deck.locator(".slides :is(h1, h2)").all_text_contents()


def go(deck, title):
    """Go to the start of the first slide with this title."""
    deck.evaluate("(at) => Reveal.slide(at, 0, -1)", titles(deck).index(title))
    return deck.locator("section.present")


def test_the_chapter_and_its_deck_link_to_each_other(book, page):
    page.goto((book.folder / "_build/html/lectures/one.html").as_uri())
    page.get_by_role("link", name="Slides").click()
    page.get_by_role("link", name="Read the chapter").click()
    expect(page.locator("article h1")).to_contain_text("One")
    licence = book.folder / "_build/html/_static/live/slides/reveal.js.LICENSE.txt"
    assert "Hakim El Hattab" in licence.read_text("utf-8")


def test_an_optional_heading_is_marked_and_keeps_its_anchor(book, page):
    page.goto((book.folder / "_build/html/lectures/one.html").as_uri())
    word = "(mark) => getComputedStyle(mark, '::after').content"
    for place in ["#going-further > h2", ".bd-sidebar-secondary a[href='#going-further']"]:
        assert page.locator(f"{place} .optional-mark").evaluate(word) == '"optional"'
    assert page.locator("article .optional-mark").count() == 1


def test_a_proof_comes_a_step_at_a_time_over_slides_that_fit(deck):
    slide = go(deck, "A theorem")
    expect(slide).to_contain_text("Theorem 1.1")
    seen = []
    for _ in range(1 + 2 * len(STEPS)):
        deck.keyboard.press("PageDown")
        steps = slide.locator(".step:not(.carried, .fragment:not(.visible))")
        seen.append(steps.last.evaluate("(step) => step.matches('p') ? step.textContent : 'maths'"))
    assert seen[1::2] == [f"Step number {n} gives" for n in range(1, 9)]
    assert seen[2::2] == ["maths"] * 8
    assert titles(deck).count("Its proof") > 1
    for at in range(len(titles(deck))):
        decks.show(deck, at)
        assert decks.faults(deck) == []


def test_a_cited_formula_can_be_recalled(deck):
    card = go(deck, "Its proof").locator(".recall")
    expect(card).to_be_hidden()
    deck.keyboard.press("r")
    expect(card).to_be_visible()
    expect(card).to_contain_text("(1.1)")
    deck.keyboard.press("r")
    expect(card).to_be_hidden()


def test_a_figure_takes_its_own_keys_and_never_the_arrows(deck):
    slide = go(deck, "Lines")
    slider = slide.locator("input").first
    for key in ["=", "Shift++", "=", "-"]:
        deck.keyboard.press(key)
    expect(slider).to_have_value("2")
    deck.keyboard.type("=" * 16)
    deck.keyboard.press("Enter")
    expect(slider).to_have_value("20", timeout=60_000)
    slider.click()
    expect(slider).to_have_value("10")
    expect(slider).not_to_be_focused()
    slider.focus()  # as the Tab key would
    deck.keyboard.press("ArrowRight")
    expect(slider).to_have_value("11")
    deck.keyboard.press("PageDown")
    expect(slide.locator("h2")).to_have_text("Extra")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_key_goes_by_its_character_on_any_layout(deck, layout):
    keyboard, page = Keyboard(deck, layout), deck.locator("html")
    for shown in [1, 0]:
        keyboard.type("?")
        expect(deck.get_by_text("Keyboard Shortcuts")).to_have_count(shown)
    for key, blank in zip("bB..", [True, False, True, False], strict=True):
        keyboard.type(key)
        assert deck.evaluate("Reveal.isPaused()") == blank
    for key, theme in [("d", "light"), ("D", "dark")]:
        keyboard.type(key)
        expect(page).to_have_attribute("data-theme", theme)
    card = go(deck, "Its proof").locator(".recall")
    for key, shown in [("r", True), ("R", False)]:
        keyboard.type(key)
        expect(card).to_be_visible(visible=shown)

    slide = go(deck, "Lines")
    keyboard.type("+++-t+T+")
    assert deck.evaluate(STATE) == (state := ["Lines", ["3", "1"], "dark", False, False])
    for character in sorted(set(keyboard.keys) - set(string.ascii_letters + " ?+=-.:/")):
        keyboard.type(character)
        assert deck.evaluate(STATE) == state, character
    keyboard.type("X")
    expect(slide.locator("h2")).to_have_text("The end")

    keyboard.type("F")
    deck.wait_for_function("document.fullscreenElement")
    deck.evaluate("document.exitFullscreen()")
    with deck.expect_popup() as speaker:
        keyboard.type("S")
    speaker.value.close()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_box_that_jumps_to_a_slide_takes_every_key(deck, layout):
    keyboard, box = Keyboard(deck, layout), deck.get_by_placeholder("Jump to slide")
    go(deck, "Lines")
    state = deck.evaluate(STATE)
    keyboard.type("g" + PRINTABLE)
    expect(box).to_have_value(PRINTABLE)
    deck.keyboard.press("Escape")
    assert deck.evaluate(STATE) == state
    go(deck, "One")
    keyboard.type(f"G{titles(deck).index('Lines') + 1}")
    deck.keyboard.press("Enter")
    assert deck.evaluate(STATE) == state
    assert deck.locator(".rl-playing").count() == 0


def test_a_handle_is_answered_by_python(own_deck):
    slide = go(own_deck, "Lines")
    expect(slide.locator(".rl-readout")).to_have_text("spot = (4, 4)")
    slide.locator(".rl-handle").press("ArrowRight")
    expect(slide.locator(".rl-readout")).to_contain_text("spot = (4.1", timeout=120_000)
    assert decks.faults(own_deck) == []


def test_optional_slides_are_skipped_by_a_key_or_left_out(own_deck):
    slide = go(own_deck, "Lines")
    own_deck.keyboard.press("x")
    expect(slide.locator("h2")).to_have_text("The end")
    whole = titles(own_deck)
    go(own_deck, "One").get_by_role("link", name="Leave out").click()
    own_deck.wait_for_selector("html.core[data-ready]")
    assert titles(own_deck) == [title for title in whole if title != "Extra"]


def test_the_speaker_view_works_from_disk_and_keeps_the_core_s_time(own_deck):
    with own_deck.expect_popup() as popup:
        own_deck.keyboard.press("s")
    speaker = popup.value
    notes = speaker.locator(".speaker-controls-notes .value")
    expect(notes).to_contain_text("takes 12.5 minutes. The optional slides add 7", timeout=60_000)
    go(own_deck, "A theorem")
    expect(notes.locator("math msup")).to_be_visible()
    for title, words in [
        ("A theorem", "2 min: end by 00:02:00"),
        ("Extra", "7 min: optional"),
        ("The end", "0.5 min: end by 00:12:30"),
        ("Lines", "3 min: end by 00:12:00"),
    ]:
        go(own_deck, title)
        expect(notes).to_contain_text(words)
    frame = speaker.frame_locator("#current-slide iframe")
    preview = frame.locator("section.present input").first
    preview.fill("5")
    expect(own_deck.locator("section.present input").first).to_have_value("5")
    own_deck.keyboard.press("=")
    expect(preview).to_have_value("6")
    notes.click()
    Keyboard(speaker, "French").type("--+-?")
    expect(own_deck.locator("section.present input").first).to_have_value("4")
    expect(frame.get_by_text("Keyboard Shortcuts")).to_be_visible()
    speaker.keyboard.press("Escape")
    speaker.keyboard.press("ArrowRight")
    expect(own_deck.locator("section.present h2")).to_have_text("Extra")


@pytest.mark.parametrize("query", ["", "?print-pdf"])
def test_it_prints_a_page_a_slide_with_each_answer_after_its_question(book, new_page, query):
    page = new_page(viewport=decks.SCREEN, color_scheme="dark")
    count = decks.open_deck(page, deck_in(book).as_uri() + query)
    pdf = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True)))
    texts = [" ".join(sheet.extract_text().split()) for sheet in pdf.pages]

    def on(words):
        (number,) = [at for at, text in enumerate(texts) if words in text]
        return number

    assert len(texts) == count
    assert on("Step number 1") < on("Step number 8") < on("Which way")
    assert on("Which way") + 1 == on("<script>as text</script>")
    assert on("panel 0") == on("panel 3") == on("lean = 20")
    assert page.locator("input").first.input_value() == "0"


def test_the_checks_see_what_does_not_fit(book, new_page):
    page = new_page(viewport=decks.SCREEN)
    decks.open_deck(page, deck_in(book, "faulty").as_uri())
    for at, cause in enumerate([*FAULTY, "two lines"], 1):
        decks.show(page, at)
        assert cause in " ".join(decks.faults(page))


def test_a_deck_follows_its_script_from_build_to_build(book):
    def title():
        return BeautifulSoup(deck_in(book, "rewritten").read_bytes(), "html.parser").h2.text

    assert title() == "First"
    write_script(book, "rewritten", "## Second (1 min)\n@formula 2")
    for _ in range(2):
        done = book.build()
        assert done.returncode != 0
        assert 'Cell prose, slide "Second": there is no @formula 2' in done.stdout
    write_script(book, "rewritten", "## Third (1 min)\n@formula")
    book.html()
    assert title() == "Third"
