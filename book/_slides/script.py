"""Read the slide script in a chapter's cell metadata. CONTRIBUTING.md gives its format."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from nbformat import NotebookNode

from book._ext.optional import optional_cells

OF_PROSE = ("formula", "table", "list", "predict", "notice", "proof")
OF_CODE = ("code", "output", "figure")
PAUSE = ". . ."
PAIRS = "In pairs:"

TITLE = re.compile(r"## +(\S.*?) +\((\d+(?:\.\d+)?) min\)")
PULL = re.compile(r"@([\w-]+)(?: +([1-9]\d*))?")


class Pull(NamedTuple):
    """A piece of the chapter: one of a kind from the script's own cell, or any by its label."""

    name: str
    number: int = 1

    def __str__(self) -> str:
        return f"@{self.name}" + f" {self.number}" * (self.number > 1)

    @property
    def is_label(self) -> bool:
        return "-" in self.name


@dataclass
class Slide:
    cell: str
    optional: bool
    title: str
    minutes: float
    body: list[str | Pull] = field(default_factory=list)  # Markdown, pauses and pieces
    notes: str = ""

    @property
    def pulls(self) -> list[Pull]:
        return [part for part in self.body if isinstance(part, Pull)]

    def fault(self, cause: str) -> ValueError:
        return ValueError(f'Cell {self.cell}, slide "{self.title}": {cause}')


def lines(cell: NotebookNode) -> Iterator[tuple[str, bool]]:
    """Each line of a cell's script, and whether it is inside a code fence."""
    script = cell.metadata.get("slides", "")
    if not isinstance(script, str):
        raise ValueError(f"Cell {cell.id}: its slides must be one string of Markdown.")
    fenced = False
    for line in script.strip().splitlines():
        fenced ^= line.lstrip().startswith("```")
        yield line.rstrip(), fenced
    if fenced:
        raise ValueError(f"Cell {cell.id}: a code fence in its slides is never closed.")


def pull(line: str, slide: Slide, cell: NotebookNode) -> Pull:
    kinds = OF_CODE if cell.cell_type == "code" else OF_PROSE
    if match := PULL.fullmatch(line):
        found = Pull(match[1], int(match[2] or 1))
        if found.name in kinds or (found.is_label and not match[2]):
            return found
    known = ", ".join(f"@{kind}" for kind in kinds)
    raise slide.fault(f"{line} is not a label, and a {cell.cell_type} cell has only {known}.")


def check(slide: Slide) -> None:
    names = [part.name for part in slide.pulls]
    if "figure" in names and len(slide.body) > 1:
        raise slide.fault("a figure fills its slide, so nothing else may be on it.")
    if "predict" in names and "notice" in names:
        raise slide.fault("a Predict may not share a slide with its answer.")
    for text in [slide.title, slide.notes, *slide.body]:
        if role := re.search(r"(?<!\w)\{[a-z:]+\}`[\w-]+`|```\{\S+", str(text)):
            raise slide.fault(f"slides are plain Markdown, so they cannot hold {role[0]}.")
        if re.sub(r"(?s)(`+).*?\1|\\\$", "", str(text)).count("$") % 2:
            raise slide.fault("a $ is never closed.")


def slides_of(cell: NotebookNode, optional: bool) -> list[Slide]:
    slides: list[Slide] = []
    for line, fenced in lines(cell):
        if not slides or (line.startswith("## ") and not fenced):
            if not (title := TITLE.fullmatch(line)):
                raise ValueError(
                    f'Cell {cell.id}: a slide must open like "## Title (2 min)", not "{line}".'
                )
            slides.append(Slide(cell.id, optional, title[1], float(title[2])))
            continue
        slide, word = slides[-1], "" if fenced else line.strip()
        if slide.notes or word.startswith("Notes:"):
            if PULL.fullmatch(word):
                raise slide.fault(f"{word} must come before the notes.")
            slide.notes += line.removeprefix("Notes:") + "\n"
        elif word.startswith("@"):
            slide.body.append(pull(word, slide, cell))
        elif word == PAUSE:
            slide.body.append(PAUSE)
        elif slide.body and isinstance(slide.body[-1], str) and slide.body[-1] != PAUSE:
            slide.body[-1] += f"\n{line}"
        elif line:
            slide.body.append(line)
    for slide in slides:
        slide.notes = slide.notes.strip()
        check(slide)
    return slides


def read(cells: Sequence[NotebookNode]) -> list[Slide]:
    """A chapter's slides, in order. A fault raises a ValueError that names the cell."""
    optional = optional_cells(cells)
    return [slide for cell in cells for slide in slides_of(cell, cell.id in optional)]
