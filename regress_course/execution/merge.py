"""Merging a student's cells with the teacher's provided cells and checks.

What runs is what *Run All* would run, with the teacher's cells restored. Each cell of the
student's lies in a *gap*: gap 5 is just above the handout's cell 5.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from ..source import code
from ..source.assignment import GIVEN, Assignment, Part, asked_for
from ..source.code import squeeze
from ..source.stamp import SEED_LINE
from ..submissions.notebook import Notebook
from .alignment import StudentCell, student_cells
from .steps import Step

_WITHOUT = re.compile(r"^# Without: (.+)", re.MULTILINE)


@dataclass
class Merged:
    steps: list[Step] = field(default_factory=list)
    written: dict[str, str] = field(default_factory=dict)  # the answers, by grade_id
    notes: list[str] = field(default_factory=list)


def merge(assignment: Assignment, notebook: Notebook) -> Merged:
    merged, parts, asked = Merged(), assignment.parts, asked_for(assignment)
    everything = student_cells(assignment, notebook)
    for index, part in enumerate(parts):
        if part.role == "written":
            merged.written[part.id] = _written_answer(parts, index, everything, merged.notes)

    own, figures = _worth_running(parts, set().union(*asked), everything)
    if any(int(m[1]) != assignment.seed for o in own for m in SEED_LINE.finditer(o.cell.source)):
        merged.notes.append(f"The notebook changes SEED; it was graded with {assignment.seed}.")
    answers = [_Answer(parts, i, asked[i]) for i, part in enumerate(parts) if part.role == "answer"]
    for answer in answers:
        merged.notes += answer.order_copies(own) + answer.not_code(everything)

    gaps: dict[int, list[Step]] = defaultdict(list)
    for o in own:
        gaps[o.gap].append(_step(o))
    for answer in answers:
        if not answer.copies(own):  # run the stub first, so a missing answer is reported as one
            gaps[answer.first_gap(own)].insert(0, Step("blank", answer.part.public))
        gaps[answer.due] += map(_step, answer.typed_late(own))

    steps = []
    for index, teachers in enumerate(_teachers_steps(assignment, figures)):
        steps += gaps[index] + teachers
        if (
            parts[index].role == "provided"
        ):  # the teacher's data win, but the student's imports stay
            edits = (o for o in own if o.gap == index and o.origin is parts[index])
            steps += [replace(_step(o), kind="definitions") for o in edits]
    task = ""  # a cell belongs to the task of the next check, and after the last one nothing scores
    for step in reversed(steps):
        if task := step.task or task:
            merged.steps.insert(0, replace(step, task=task))
    return merged


def _teachers_steps(assignment: Assignment, figures: list[Part]) -> list[list[Step]]:
    """What runs for each cell of the handout."""
    guarded, by_cell = _guarded_names(assignment), []
    theirs: set[str] = set()  # the names that an answer was the last to set
    in_helpers: set[str] = set()
    for number, part in enumerate(assignment.parts, 1):
        steps, name = [], f"the handout's cell {number}"
        reads = sorted(theirs & (code.words(part.source) | in_helpers))
        if part.role == "provided":
            keep = sorted(code.helpers(part.source) & guarded)
            steps = [Step("provided", part.source, name=name, reads=reads, keep=keep)]
            in_helpers |= code.words(part.source)
        elif part.role == "check":
            steps = [Step("visible", part.public, part.id, part.task, name, reads)]
            if part.hidden:
                without = sorted(code.words(" ".join(_WITHOUT.findall(part.hidden))))
                steps.append(Step("hidden", part.hidden, part.id, part.task, without=without))
        elif part in figures:
            steps = [Step("figure", part.source, name=name)]
        if part.role in ("answer", "written"):
            theirs |= code.assigned(part.source)
        elif part.role in ("provided", "check"):
            theirs -= code.assigned(part.public)
        by_cell.append(steps)
    return by_cell


def _step(own: StudentCell) -> Step:
    source = own.cell.source
    if own.origin and own.origin.role == "check":  # run only what the student added to it
        source = source.replace(own.origin.public, "#\n" * own.origin.public.count("\n"))
    return Step("student", source, name=f"cell {own.number}")


def _worth_running(
    parts: list[Part], asked: set[str], everything: list[StudentCell]
) -> tuple[list[StudentCell], list[Part]]:
    """The student's cells to run, and the figure cells that they left unchanged.

    Drawing is slow, so figures run only if other code mentions one of their names. An edited check
    runs only for the sake of what was added to it.
    """
    blanks = [[], *(code.statements(part.public) for part in parts if part.role == "answer")]
    own = [o for o in everything if o.cell.code and code.statements(o.cell.source) not in blanks]
    free = [o for o in own if o.role not in ("check", "figure")]
    wanted = asked | code.words(" ".join(o.cell.source for o in free))

    def adds(o: StudentCell) -> set[str]:
        return code.bound(o.cell.source) - code.bound(o.origin.source if o.origin else "")

    figures = [part for part in parts if part.role == "figure"]
    drawn = any(code.bound(part.source) & wanted for part in figures) or any(
        adds(o) & wanted for o in own if o.role == "figure"
    )
    kept = [o for o in own if {"figure": drawn, "check": adds(o) & wanted}.get(o.role, True)]
    edited = [o.origin for o in kept if o.origin is parts[o.gap - 1]]
    return kept, [part for part in figures if drawn and part not in edited]


@dataclass(frozen=True)
class _Answer:
    """One of the handout's answer cells, which the student may have copied, split or retyped."""

    parts: list[Part]
    index: int
    asked: set[str]

    @property
    def part(self) -> Part:
        return self.parts[self.index]

    @property
    def due(self) -> int:
        """The gap above its first check."""
        later = range(self.index, len(self.parts))
        return next((i for i in later if self.parts[i].role == "check"), len(self.parts))

    def supplied(self, o: StudentCell) -> set[str]:
        other = code.defined(o.origin.source) if o.origin and o.origin is not self.part else set()
        return (code.defined(o.cell.source) - other) & self.asked

    def copies(self, own: list[StudentCell]) -> list[int]:
        return [place for place, o in enumerate(own) if o.origin is self.part and o.gap <= self.due]

    def order_copies(self, own: list[StudentCell]) -> list[str]:
        """Swap differing copies in `own`, so that the one that the student ran last runs last."""
        by_names = defaultdict(list)  # the halves of a split cell define different names
        for place in self.copies(own):
            by_names[frozenset(self.supplied(own[place]))].append(place)
        notes = []
        for names, places in by_names.items():
            rivals = sorted((own[place] for place in places), key=lambda o: o.cell.count)
            if names and len({squeeze(o.cell.source) for o in rivals}) > 1:
                for place, rival in zip(places, rivals, strict=True):
                    own[place] = replace(rival, gap=own[place].gap)
                last = rivals[-1].number
                notes.append(f"Answer {self.part.id} has differing copies; cell {last} ran last.")
        return notes

    def first_gap(self, own: list[StudentCell]) -> int:
        return min([self.index + 1, *(o.gap for o in own if self.supplied(o))])

    def typed_late(self, own: list[StudentCell]) -> list[StudentCell]:
        """An answer typed below its checks, and the new cells just above it."""
        missing = self.asked.difference(*(self.supplied(o) for o in own if o.gap <= self.due))
        cells = []
        for late in own:
            if self.supplied(late) & missing:
                missing -= self.supplied(late)
                above = (o for o in own if o.gap == late.gap and o.number < late.number)
                cells += [*(o for o in above if not o.origin), late]
        return cells

    def not_code(self, everything: list[StudentCell]) -> list[str]:
        """A note, if the answer is only in a Markdown or raw cell, which is not run."""
        stub = code.statements(self.part.public)
        edited = [o for o in everything if code.statements(o.cell.source) != stub]
        missing = (self.asked & code.words(self.part.public) or self.asked).difference(
            *(self.supplied(o) for o in edited if o.cell.code)
        )
        return [
            f"Answer {self.part.id} was not run: cell {o.number} is Markdown or raw, not code."
            for o in edited
            if not o.cell.code and missing & _shown_definitions(o.cell.source)
        ][:1]


def _shown_definitions(text: str) -> set[str]:
    return code.defined("\n".join(line.lstrip(" \t`") for line in text.split("\n")))


def _written_answer(parts: list[Part], index: int, own: list[StudentCell], notes: list[str]) -> str:
    part = parts[index]
    gaps = [index + 1] if parts[index - 1].role == "written" else [index, index + 1]
    added = [o for o in own if o.gap in gaps and not (o.origin or o.cell.label.startswith(GIVEN))]
    task_start = max((i for i in range(index) if parts[i].role != "prose"), default=0) + 1
    prose = [
        o
        for o in own
        if not o.cell.code
        or (not o.origin and task_start <= o.gap <= index + 1 and code.is_prose(o.cell.source))
    ]
    found = [o for o in own if o.origin is part or (o in added and o in prose)] or added
    if not found:
        found = [o for o in prose if o.role != "written"]
        if found:
            notes.append(f"Answer {part.id} is not in its cell; the other text is shown instead.")
    question = parts[index - 1]
    longer = len(question.public.split()) + 5  # then part of the answer was typed in the question
    begun = (o for o in prose if o.role == "prose" and o.cell.label == question.id)
    found = [o for o in begun if len(o.cell.source.split()) > longer and o not in found] + found
    texts = [_fenced(o.cell.source) if o.cell.code else o.cell.source for o in found]
    return "\n\n".join(dict.fromkeys(texts))


def _fenced(source: str) -> str:
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", source))])
    return f"{fence}\n{source}\n{fence}"


def _guarded_names(assignment: Assignment) -> set[str]:
    """The provided helpers that checks rely on, directly or through one another."""
    used = code.words(" ".join(part.source for part in assignment.checks))
    for part in reversed(assignment.parts):
        if part.role == "provided" and code.helpers(part.source) & used:
            bodies = (line for line in part.source.split("\n") if line.startswith(" "))
            used |= code.words(" ".join(bodies))
    answers = (part.source for part in assignment.parts if part.role == "answer")
    return used - code.defined("\n".join(answers))
