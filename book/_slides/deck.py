"""Write a deck's HTML. In the browser, book/_slides/web fits it to the screen and runs it."""

from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any

from bs4 import Tag
from jinja2 import Template
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from sphinx.highlighting import PygmentsBridge

from .pieces import Chapter, blocks, listing
from .script import PAIRS, PAUSE, Pull, Slide

TEMPLATE = Path(__file__).with_name("deck.html")


def formula(tex: str, options: dict[str, Any]) -> str:
    return escape(rf"\[{tex}\]" if options["display_mode"] else rf"\({tex}\)")


def fence(renderer: Any, tokens: Sequence[Token], at: int, *rest: Any) -> str:
    html = PygmentsBridge().highlight_block(tokens[at].content, tokens[at].info or "python")
    return "".join(map(str, listing(blocks(html)[0].pre)))


MARKDOWN = MarkdownIt("commonmark", {"html": False, "typographer": True})
MARKDOWN.enable(["table", "smartquotes"])
MARKDOWN.use(dollarmath_plugin, renderer=formula, double_inline=True, allow_labels=False)
MARKDOWN.add_render_rule("fence", fence)


def content(slide: Slide, chapter: Chapter) -> list[Tag]:
    """A slide's blocks. Each has the number of the key press that shows it."""
    shown: list[Tag] = []
    step, asked = 0, False
    for part in slide.body:
        if part == PAUSE:
            step += 1
            continue
        made = (
            chapter.piece(slide, part) if isinstance(part, Pull) else blocks(MARKDOWN.render(part))
        )
        for block in made:
            if shown and "step" in [*block.get("class", []), *shown[-1].get("class", [])]:
                step += 1
            if asked and str(step) != shown[-1]["data-step"]:
                # What follows a Predict and a pause is its answer, which must print apart.
                block["data-apart"], asked = "", False
            block["data-step"] = str(step)
            shown.append(block)
        asked |= isinstance(part, Pull) and part.name == "predict"
    return shown


def describe(slide: Slide, chapter: Chapter) -> dict[str, Any]:
    names = {pull.name for pull in slide.pulls}
    shown = content(slide, chapter)
    kinds = {
        "optional": slide.optional,
        "pairs": slide.title.startswith(PAIRS),
        "of-figure": "figure" in names,
        "of-proof": "proof" in names,
    }
    caption = shown[0].figcaption.extract().text if "figure" in names else ""
    cited = chapter.cited(shown)
    return {
        "cited": {label: str(result) for label, result in cited.items()},
        "cell": slide.cell,
        "classes": " ".join(kind for kind, holds in kinds.items() if holds),
        "minutes": slide.minutes,
        "title": MARKDOWN.renderInline(slide.title),
        "body": "\n".join(map(str, shown)),
        "notes": MARKDOWN.render(slide.notes),
        "caption": caption,
        "place": chapter.place(slide),
        "figure": sum(pull.number - 1 for pull in slide.pulls if pull.name == "figure"),
    }


def render(slides: Sequence[Slide], chapter: Chapter, **context: Any) -> str:
    heading = chapter.page.h1
    number = heading.find(class_="section-number")
    return Template(TEMPLATE.read_text("utf-8"), autoescape=True).render(
        number=number.extract().text.strip(". ") if number else "",
        title=heading.text,
        address=chapter.address,
        slides=[describe(slide, chapter) for slide in slides],
        core=sum(slide.minutes for slide in slides if not slide.optional),
        optional=sum(slide.minutes for slide in slides if slide.optional),
        **context,
    )
