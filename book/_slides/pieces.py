"""Take a slide's pieces from the chapter's finished page, with its numbers, links and figures."""

import copy
import posixpath
import re
from html import escape
from urllib.parse import urlsplit

from bs4 import BeautifulSoup, Comment, Tag

from .script import Pull, Slide

# Markdown cells leave no trace in a page, so one that has slides is put between these comments.
OPENING, CLOSING = "slides of ", "end of slides"

SENTENCE_END = re.compile(r"(?<=\. )(?=[A-Z])")
SHORTEST_STEP = 60  # characters

IN_PROSE = {
    "formula": "div.math",
    "table": "table, div:not(.admonition):has(> table)",
    "list": "ul, ol",
    "predict": 'p:has(> strong:first-child:-soup-contains("Predict."))',
    "notice": "details.notice",
    "proof": "div.proof:not(:has(> .admonition-title))",
}
IN_CODE = {
    "code": ".cell_input pre",
    "output": ".cell_output:has(> .output:not(:has(.rl-figure)))",
    "figure": ".rl-figure",
}


def blocks(html: str) -> list[Tag]:
    return BeautifulSoup(html, "html.parser").find_all(recursive=False)


def with_class(tag: Tag, name: str) -> Tag:
    tag["class"] = [*tag.get("class", []), name]
    return tag


def copy_of(original: Tag) -> Tag:
    """A copy with no ids, since a deck may show a piece twice."""
    made = copy.copy(original)
    for tag in [made, *made.select("[id]")]:
        del tag["id"]
    return made


def listing(pre: Tag) -> list[Tag]:
    """Code, in parts that end at its blank lines, where a long listing may turn the page."""
    parts = re.split(r"\n\n+(?!\s)", pre.decode_contents().rstrip())
    return blocks("".join(f'<div class="highlight"><pre>{part}</pre></div>' for part in parts))


def passages(paragraph: Tag) -> list[Tag]:
    """A long paragraph, cut between its sentences into parts of a line or two."""
    parts: list[str] = []
    html = words = ""
    for child in paragraph.children:
        if isinstance(child, Tag):
            html, words = (
                html + str(child),
                words + ("..." if child.css.match(".math") else child.text),
            )
            continue
        for at, text in enumerate(SENTENCE_END.split(child)):
            if at and len(words) > SHORTEST_STEP and words.count("(") == words.count(")"):
                parts.append(html)
                html = words = ""
            html, words = html + escape(text), words + text
    if parts and len(words) < SHORTEST_STEP / 2:
        html = parts.pop() + html
    return blocks("".join(f"<p>{part}</p>" for part in [*parts, html]))


def steps(proof: Tag) -> list[Tag]:
    """A proof's passages, formulas and list items, each as a block of its own."""
    found = []
    for block in proof.find_all(recursive=False):
        if block.name in ("ol", "ul"):
            for number, item in enumerate(block.find_all("li", recursive=False), 1):
                found += blocks(f'<{block.name} start="{number}">{item}</{block.name}>')
        else:
            found += passages(block) if block.name == "p" else [block]
    with_class(found[-1], "last-step")
    return [with_class(block, "step") for block in found]


class Chapter:
    """The body of a chapter's page. `address` leads to the page from its deck."""

    def __init__(self, body: str, address: str):
        self.page = BeautifulSoup(body, "html.parser")
        self.address = address
        for link in self.page.select("a.headerlink"):
            link.decompose()
        for link in self.page.select("a[href]"):
            if not urlsplit(link["href"]).scheme:
                near = address if link["href"].startswith("#") else f"{posixpath.dirname(address)}/"
                link["href"] = near + link["href"]
            link["target"] = "_blank"
        # The blocks of each Markdown cell, leaving out those inside boxes.
        self.prose: dict[str, list[Tag]] = {}
        cell: list[Tag] = []
        for node in self.page.descendants:
            if isinstance(node, Comment) and node.startswith((OPENING, CLOSING)):
                cell = self.prose[node.removeprefix(OPENING)] = []
            elif isinstance(node, Tag) and node.parent.name == "section":
                cell.append(node)

    def find(self, slide: Slide, pull: Pull) -> Tag:
        if pull.is_label:
            ids = [pull.name, f"equation-{pull.name}"]
            if found := self.page.find("div", id=ids):
                return found
            raise slide.fault(f"no box or formula of this chapter has the label {pull.name}.")
        if pull.name in IN_PROSE:
            cell = self.prose.get(slide.cell, [])
            matches = [block for block in cell if block.css.match(IN_PROSE[pull.name])]
        else:
            code = self.page.find(id=f"cell-{slide.cell}")
            matches = code.select(IN_CODE[pull.name]) if code else []
        if len(matches) < pull.number:
            raise slide.fault(f"there is no {pull}: the cell has {len(matches)} of that kind.")
        return matches[pull.number - 1]

    def piece(self, slide: Slide, pull: Pull) -> list[Tag]:
        """The blocks that stand for an `@` word on a slide."""
        found = copy_of(self.find(slide, pull))
        match pull.name:
            case "proof":
                return steps(found)
            case "code":
                return listing(found)
            case "output":
                return found.select(".output:not(:has(.rl-figure))")
            case "predict" | "notice":
                parts = (
                    [found] if pull.name == "predict" else found.select(":scope > :not(summary)")
                )
                word = parts[0].find("strong", string="Predict.")
                if word:
                    word.decompose()
                box = f'<div class="admonition {pull.name}"><p class="admonition-title">'
                return blocks(f"{box}{pull.name.title()}</p>{''.join(map(str, parts))}</div>")
        return [found]

    def cited(self, shown: list[Tag]) -> dict[str, Tag]:
        """The chapter's formulas and boxes to which these blocks link. The links are marked."""
        found = {}
        for link in (link for block in shown for link in block.select("a[href]")):
            page, _, label = link["href"].partition("#")
            if page == self.address and (target := self.page.find("div", id=label)):
                link["data-recall"] = label
                found[label] = copy_of(target)
        return found

    def place(self, slide: Slide) -> str:
        """The address of the section that a slide comes from."""
        pieces = [self.find(slide, pull) for pull in slide.pulls if not pull.is_label]
        near = pieces or self.prose.get(slide.cell) or self.page(id=f"cell-{slide.cell}")
        anchor = near[0].find_parent("section", id=True) if near else None
        return f"{self.address}#{anchor['id']}" if anchor else self.address
