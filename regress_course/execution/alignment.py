"""Finding the cells that a student wrote or changed, and where in the handout each belongs.

They are placed by the handout cells around them, so none of this depends on metadata.
"""

from collections import Counter
from dataclasses import dataclass
from difflib import SequenceMatcher

from ..source import code
from ..source.assignment import Assignment, Part, asked_for, given_id
from ..source.code import squeeze
from ..submissions.notebook import Cell, Notebook


@dataclass(frozen=True)
class StudentCell:
    """A cell that the student wrote or changed."""

    cell: Cell
    number: int  # its place in the submitted notebook, from 1
    origin: Part | None  # the handout cell that it began as
    gap: int  # the index of the handout cell that it runs before

    @property
    def role(self) -> str:
        return self.origin.role if self.origin else ""


def student_cells(assignment: Assignment, notebook: Notebook) -> list[StudentCell]:
    parts, asked = assignment.parts, asked_for(assignment)
    by_id = {part.id: part for part in parts}
    fixed = [part for part in parts if part.role not in ("answer", "written")]
    by_text = {squeeze(text): part for part in fixed for text in (part.source, part.public)}
    titled = (p for p in parts if p.role in ("check", "figure") and p.public.startswith("#"))
    by_title = {squeeze(part.public.split("\n")[0]): part for part in titled}
    figures = (part for part in parts if part.role == "figure" and code.defined(part.source))
    by_names = {frozenset(code.defined(part.source)): part for part in figures}
    unchanged = {"", *by_text, *(squeeze(part.public) for part in parts)}
    origins = [
        by_id.get(cell.label)
        or by_text.get(squeeze(cell.source))
        or by_title.get(squeeze(cell.source.split("\n")[0]))
        or by_names.get(frozenset(code.defined(cell.source) if cell.code else ()))
        for cell in notebook.cells
    ]
    for part in parts:
        if part.role == "prose" and part not in origins:
            free = {i: c for i, c in enumerate(notebook.cells) if not (c.code or origins[i])}
            similarity = {i: _similarity(cell.source, part.public) for i, cell in free.items()}
            if max(similarity.values(), default=0) > 0.6:  # the teacher may have reworded it since
                origins[max(similarity, key=similarity.__getitem__)] = part
    # Cells that are still in the handout's order are landmarks; moved or copied ones are not.
    ids = [origin.id if origin else "" for origin in origins]
    blocks = SequenceMatcher(None, ids, list(by_id), autojunk=False).get_matching_blocks()
    landmarks = {a + k: b + k for a, b, size in blocks for k in range(size)}

    own, reached = [], -1  # the last handout cell that the notebook has come to
    for position, (cell, origin) in enumerate(zip(notebook.cells, origins, strict=True)):
        reached = landmarks.get(position, reached)
        if cell.code and not origin:  # an unlabelled answer takes its place, if that comes next
            ahead = min((b for a, b in landmarks.items() if a > position), default=len(parts))
            names = code.defined(cell.source)
            reached = next((i for i in range(reached + 1, ahead) if names & asked[i]), reached)
        if squeeze(cell.source) in unchanged or _is_earlier_text(cell, origin):
            continue
        # An edited provided cell or check runs just before the teacher's own.
        before = position in landmarks and parts[reached].role in ("provided", "check")
        own.append(StudentCell(cell, position + 1, origin, reached if before else reached + 1))
    return own


def _similarity(text: str, other: str) -> float:
    """The share of their words that two texts have in common."""
    if len(text) > 5 * len(other):
        return 0
    first, second = Counter(text.split()), Counter(other.split())
    return 2 * (first & second).total() / ((first + second).total() or 1)


def _is_earlier_text(cell: Cell, origin: Part | None) -> bool:
    """Whether this is the text of an earlier handout, with nothing of the student's in it.

    A cell's id proves it. Failing that, only a few words may differ, one for one.
    """
    if cell.code:
        return False
    if cell.label in (given_id(cell.source + end, 0) for end in ("", "\n")):
        return True
    if not origin or origin.role != "prose" or origin.id == cell.label:
        return False
    words, text = cell.source.split(), origin.public.split()
    return len(text) == len(words) and 10 * sum(map(str.__ne__, words, text)) <= len(text)
