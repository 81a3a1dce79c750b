"""Written answers and comments as HTML. Any HTML in them, but for a picture, stays text.

As in Jupyter, formulas are lifted out before the Markdown is parsed, so that a line of a formula
that starts with a minus sign cannot begin a list. formulas.json says what a formula is, for this
module and for the student's preview in the book.
"""

import html
import json
import re
from collections.abc import Iterator, Mapping
from html.parser import HTMLParser
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from ..submissions import images

TYPESET = 50_000  # characters of an answer; the rest is shown as typed
_RULE = json.loads(Path(__file__).with_name("formulas.json").read_bytes())
_PATTERN = re.sub(r"\(\?<(?=\w)", "(?P<", "|".join(_RULE["patterns"].values()))
_LIFTED = re.compile(re.sub(r"\\k<(\w+)>", r"(?P=\1)", _PATTERN), re.DOTALL | re.ASCII)
_DISPLAYED = [name for name in _LIFTED.groupindex if name.startswith("display_")]
_FORMULAS = [name for name in _LIFTED.groupindex if name.startswith(("display_", "inline_"))]
_SLOT = re.compile("\ue000(\\d+)\ue000")  # holds the place of what was lifted out


class _Tag(HTMLParser):
    source = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.source = dict(attrs).get("src") or ""


class _Answer:
    def __init__(self, text: str, beside: Mapping[str, str]) -> None:
        self.pictures = dict(beside)  # those not shown yet
        self.lifted: list[re.Match[str]] = []
        self.text = images.INLINE.sub(self._name, text.replace("\ue000", ""))

    def _name(self, inline: re.Match[str]) -> str:
        name = f"picture-{len(self.pictures) + 1}"
        self.pictures[name] = f"data:{inline[1]};base64,{''.join(inline[2].split())}"
        return name

    def lift(self, match: re.Match[str]) -> str:
        if match.lastgroup not in (*_FORMULAS, "img"):
            return match[0]
        self.lifted.append(match)
        return f"\ue000{len(self.lifted) - 1}\ue000"

    def restore(self, slot: re.Match[str]) -> str:
        match = self.lifted[int(slot[1])]
        if match["img"]:
            (tag := _Tag()).feed(match[0])
            return self.picture(tag.source) or escape(match[0])
        form = r"\[{}\]" if match.lastgroup in _DISPLAYED else r"\({}\)"
        return f'<span class="math">{form.format(escape(match[match.lastgroup or 0]))}</span>'

    def picture(self, link: str) -> str:
        for name in self.pictures:
            if images.base_name(name) == images.base_name(link):
                return _picture(name, self.pictures.pop(name))
        return ""


def _picture(name: str, address: str) -> str:
    kind = address.removeprefix("data:").partition(";")[0]
    endings = [ending for ending, offered in images.OFFERED.items() if offered == kind]
    if not endings:
        return Markup('<img src="{}" alt="{}">').format(address, name)
    name = name if name.lower().endswith(tuple(endings)) else name + endings[0]
    return Markup('<a href="{}" download="{}">Open {}</a>').format(address, name, name)


def _text(renderer: Any, tokens: Any, index: int, options: Any, env: Any) -> str:
    return _SLOT.sub(env["answer"].restore, str(escape(tokens[index].content)))


def _image(renderer: Any, tokens: Any, index: int, options: Any, env: Any) -> str:
    link = tokens[index].attrs["src"]
    missing = Markup('<span class="soft">[missing picture: {}]</span>').format(link)
    return str(env["answer"].picture(link) or missing)


_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
_MARKDOWN.add_render_rule("text", _text)
_MARKDOWN.add_render_rule("image", _image)


def render(text: str, beside: Mapping[str, str] | None = None) -> Markup:
    """Markdown, with formulas marked for MathJax. A picture that it does not place comes last."""
    answer = _Answer(text, beside or {})
    lifted = _LIFTED.sub(answer.lift, answer.text[:TYPESET])
    page = _MARKDOWN.render(lifted, {"answer": answer})
    page = _SLOT.sub(lambda slot: escape(answer.lifted[int(slot[1])][0]), page)  # inside code
    if rest := answer.text[TYPESET:]:
        page += f"<pre>{escape(rest)}</pre>"
    return Markup(page + "".join(f"<p>{_picture(*left)}</p>" for left in answer.pictures.items()))


def as_typed(text: str) -> str:
    return _Answer(text, {}).text


def comment(text: str) -> Markup:
    """Plain text, with its formulas as MathML, which a page sent by itself needs no script for."""
    return Markup("").join(p if isinstance(p, str) else _mathml(p) for p in pieces(text))


def pieces(text: str) -> Iterator[str | re.Match[str]]:
    """Plain text and formulas, in turn."""
    done = 0
    for match in _LIFTED.finditer(text):
        if match.lastgroup in _FORMULAS:
            yield from (text[done : match.start()], match)
            done = match.end()
    yield text[done:]


def in_dollars(formula: re.Match[str]) -> str:
    signs = "$$" if formula.lastgroup in _DISPLAYED else "$"
    return f"{signs}{formula[formula.lastgroup or 0]}{signs}"


def _mathml(match: re.Match[str]) -> str:
    display = "block" if match.lastgroup in _DISPLAYED else "inline"
    try:
        math = convert_to_element(match[match.lastgroup or 0], display=display)
    except Exception:  # its errors share no narrower class
        return match[0]
    for element in math.iter():
        element.text = html.unescape(element.text or "")
        for attribute in ("href", "style", "class"):
            element.attrib.pop(attribute, None)
    return Markup(tostring(math, encoding="unicode"))
