"""A submitted notebook, reduced to what grading needs.

Editors add and drop metadata freely, so nothing is asked of the file but a list of cells.
"""

import json
import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from .. import Ungradable, files
from ..limits import MAX_CELLS, MAX_FILES, MAX_TEXT_MB
from ..source import stamp
from . import images, old_formats


@dataclass(frozen=True)
class Cell:
    code: bool
    source: str
    label: str = ""  # the grade_id or cell id, if either survives
    count: int = 0  # the execution count


@dataclass(frozen=True)
class Notebook:
    cells: list[Cell]
    assignment: str | None = None  # which handout the file says that it came from
    seed: int | None = None
    copy: str | None = None  # the id of the private copy that the handout came from
    pictures: dict[str, str] = field(default_factory=dict)  # picture files that its code displayed
    format_1_digest: str = ""  # of its cells as that format read them

    @cached_property
    def prose(self) -> str:
        return "\n".join(images.INLINE.sub("", c.source) for c in self.cells if not c.code)

    @property
    def content(self) -> str:
        """A digest of the work in it, which saving it again in another editor does not change."""
        cells = [(cell.code, cell.source) for cell in self.cells if cell.source]
        return files.digest(cells, self.seed, self.copy, sorted(self.pictures.values()))


def read(data: bytes) -> Notebook:
    if not data.strip():
        raise Ungradable("corrupt", "the file is empty")
    try:
        return parse(json.loads(data))
    except (ValueError, RecursionError) as error:
        raise Ungradable("corrupt", f"it is not a notebook, or is cut short ({error})") from error


def parse(content: Any) -> Notebook:
    try:
        if len(content["cells"]) > MAX_CELLS:
            raise Ungradable("too large", f"it has over {MAX_CELLS} cells")
        if sum(map(_length, content["cells"])) > MAX_TEXT_MB * 2**20:
            raise Ungradable("too large", f"its cells hold over {MAX_TEXT_MB} MB of text")
        if sum(len(cell.get("attachments") or ()) for cell in content["cells"]) > MAX_FILES:
            raise Ungradable("too large", f"it has over {MAX_FILES} attachments")
        cells = [_cell(cell) for cell in content["cells"]]
        shown = _displayed(content["cells"])
        name, seed, copy = stamp.read(content.get("metadata"), (c.source for c in cells if c.code))
        digest = old_formats.format_1_digest(
            (_text(cell), cell.get("attachments") or {}) for cell in content["cells"]
        )
        return Notebook(cells, name, seed, copy, shown, digest)
    except (LookupError, TypeError, AttributeError, OverflowError) as error:
        raise Ungradable("corrupt", "it is JSON, but not a version 4 notebook") from error


def _length(cell: Any) -> int:
    source = "".join(cell.get("source") or "")
    if cell["cell_type"] == "code":
        return len(source)
    text, inline = images.INLINE.subn("", source)
    return len(text) + 1000 * inline


def _displayed(cells: list[Any]) -> dict[str, str]:
    """The outputs of cells such as ``Image("proof.jpg")``, whose file is seldom handed in."""
    shown = {}
    for number, cell in enumerate(cells, 1):
        if re.search(r"\b(Image\(|Image\.open\(|imread\()", "".join(cell.get("source") or "")):
            for index, output in enumerate((cell.get("outputs") or [])[:20], 1):
                if address := images.from_bundle(output.get("data") or {}):
                    shown[f"output {index} of cell {number}"] = address
    return shown


def _text(cell: Any) -> str:
    source = "".join(cell.get("source") or "").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", source).removeprefix("\ufeff").rstrip()


def _cell(cell: Any) -> Cell:
    attachments = (cell.get("attachments") or {}).items()
    source = images.embed(_text(cell), {unicodedata.normalize("NFC", n): a for n, a in attachments})
    metadata = cell.get("metadata") or {}
    # Colab keeps a cell's id in its metadata.
    label = (metadata.get("nbgrader") or {}).get("grade_id") or metadata.get("id") or cell.get("id")
    count = cell.get("execution_count")
    return Cell(
        {"code": True, "markdown": False, "raw": False}[cell["cell_type"]],
        source,
        str(label or ""),
        count if isinstance(count, int) else 0,
    )
