"""A source notebook: its cells' roles, its tasks, and the handout that nbgrader makes of it."""

import inspect
import logging
import re
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import nbformat
from nbgrader import preprocessors  # type: ignore[import-untyped]
from nbgrader.nbgraderformat import MetadataValidator  # type: ignore[import-untyped]
from nbgrader.nbgraderformat.common import SchemaMismatchError  # type: ignore[import-untyped]
from nbgrader.utils import is_grade, is_solution  # type: ignore[import-untyped]

from .. import GradingError, checks
from ..files import digest
from . import code, data
from .stamp import SEED_LINE

Role = Literal["prose", "provided", "figure", "answer", "check", "written"]

GIVEN = "given-"  # starts the id of every handout cell that is neither an answer nor a check
RESERVED = ("student", "status", "score", "max_score", "unmarked", "late", "notes")
WARNING = """\
> **Binder keeps nothing.** It shuts down after about ten idle minutes, and your work goes with it.
> Download this notebook often (*File > Download*), and upload it again to carry on.
>
> Replace each `YOUR CODE HERE` and `YOUR ANSWER HERE`. When you finish, choose
> *Kernel > Restart Kernel and Run All Cells*, save, and hand in this one `.ipynb` file."""

_IMPORT_EXPECT = re.compile(r"^from regress_course\.checks import expect *$", re.M)
_HIDDEN = re.compile(r"^#+ *BEGIN HIDDEN TESTS.*?\n(.*?)^#+ *END HIDDEN TESTS.*?$", re.M | re.S)
_RUBRIC = re.compile(r"^[^\n]*BEGIN MARK SCHEME.*?\n(.*?)^[^\n]*END MARK SCHEME.*?$", re.M | re.S)
_MARKER = re.compile(r"^[ \t#=]*(BEGIN|END)[ _-]*(SOLUTION|HIDDEN|MARK).*$", re.M | re.I)


@dataclass(frozen=True)
class Part:
    """One cell: `source` as the teacher wrote it, `public` as the handout shows it."""

    id: str
    role: Role
    source: str
    public: str
    points: float

    @property
    def task(self) -> str:
        return self.id.split("-")[0]

    @property
    def title(self) -> str:
        first = self.public.split("\n")[0]
        return first.lstrip("# ").removeprefix("Check: ") if first.startswith("#") else self.id

    @property
    def hidden(self) -> str:
        return "".join(_HIDDEN.findall(self.source))

    @property
    def rubric(self) -> str:
        return "".join(_RUBRIC.findall(self.source))

    @property
    def model_answer(self) -> str:
        return _MARKER.sub("", _RUBRIC.sub("", self.source))


@dataclass(frozen=True)
class Assignment:
    path: Path
    seed: int
    parts: list[Part]
    handout: Any  # a NotebookNode
    files: data.Folder
    copy: str | None = None  # the id of the private copy that it comes from

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def title(self) -> str:
        return self.parts[0].title

    @property
    def checks(self) -> list[Part]:
        return [part for part in self.parts if part.role == "check"]

    @property
    def written(self) -> list[Part]:
        return [part for part in self.parts if part.role == "written"]

    @property
    def tasks(self) -> dict[str, float]:
        """The points on offer for each task, written ones included, in the notebook's order."""
        tasks: dict[str, float] = {}
        for part in self.parts:
            if part.role in ("check", "written"):
                tasks[part.task] = tasks.get(part.task, 0) + part.points
        return tasks


def load(path: Path | str, seed: int | None = None, copy: str | None = None) -> Assignment:
    """Read a source notebook, with the term's seed in place of its own if one is given."""
    path = Path(path)
    try:
        notebook = nbformat.reads(path.read_text("utf-8-sig"), 4)  # type: ignore[no-untyped-call]
        MetadataValidator().validate_nb(notebook)
        _paste_expect(notebook)
        seed = _set_seed(notebook, path.stem, seed)
        handout = _handout(notebook, path.stem, seed)
        if copy:
            _stamp(handout, copy)
        parts = [
            Part(public.id, _role(cell), cell.source, public.source, _points(cell))
            for cell, public in zip(notebook.cells, handout.cells, strict=True)
        ]
        for position, part in enumerate(parts, 1):
            if fault := _fault(part):
                raise ValueError(f"cell {position} ({part.id}) {fault}")
        files = data.Folder(path)
        parts = _with_files(parts, handout, files)
    except (ValueError, RuntimeError, nbformat.ValidationError, SchemaMismatchError) as error:
        raise GradingError(f"{path}: {getattr(error, 'message', error)}") from error
    return Assignment(path, seed, parts, handout, files, copy)


def asked_for(assignment: Assignment) -> list[set[str]]:
    """For each cell of the handout, the names that it must define for the checks after it."""
    asked: list[set[str]] = []
    used: set[str] = set()
    for part in reversed(assignment.parts):
        used |= code.words(part.source) if part.role == "check" else set()
        asked.insert(0, code.defined(part.source) & used if part.role == "answer" else set())
    return asked


def _role(cell: Any) -> Role:
    if cell.cell_type != "code":
        return "written" if is_grade(cell) else "prose"
    if is_grade(cell):
        return "written" if is_solution(cell) else "check"
    if "figure" in cell.metadata.get("tags", []):
        return "figure"
    return "answer" if is_solution(cell) else "provided"


def _points(cell: Any) -> float:
    return float(cell.metadata.nbgrader.points) if is_grade(cell) else 0.0


def _paste_expect(notebook: Any) -> None:
    """Replace the import of `expect` with its text, so that the handout needs no grader."""
    text = inspect.getsource(checks.expect).rstrip()
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.source = _IMPORT_EXPECT.sub(lambda _: text, cell.source)


def _set_seed(notebook: Any, name: str, seed: int | None) -> int:
    provided = [cell for cell in notebook.cells if _role(cell) == "provided"]
    found = [(cell, line) for cell in provided for line in SEED_LINE.finditer(cell.source)]
    if len(found) != 1:
        raise ValueError(f"needs one line like 'SEED = 0' in a provided cell, and has {len(found)}")
    cell, line = found[0]
    seed = int(line[1]) if seed is None else seed
    # The name lets a submission be recognised after an editor has dropped its metadata.
    cell.source = SEED_LINE.sub(f"SEED = {seed}  # sets the data of {name}: leave it", cell.source)
    return seed


def _handout(source: Any, name: str, seed: int) -> Any:
    notebook = deepcopy(source)
    if _role(notebook.cells[0]) != "prose" or not notebook.cells[0].source.startswith("# "):
        raise ValueError("must open with a Markdown cell whose first line is '# Title'")
    notebook.nbformat_minor = 5
    notebook.metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python", "pygments_lexer": "ipython3"},
        "regress_course": {"assignment": name, "seed": seed},
    }
    for position, cell in enumerate(notebook.cells, 1):
        cell.metadata = {k: v for k, v in cell.metadata.items() if k in ("nbgrader", "tags")}
        if "hide-input" in cell.metadata.get("tags", []):
            cell.metadata["jupyter"] = {"source_hidden": True}  # folded in JupyterLab too
        if is_solution(cell):
            cell.pop("attachments", None)  # a picture in a model answer is part of that answer
        for step in ("LockCells", "ClearSolutions", "ClearHiddenTests", "ClearOutput"):
            cleaner = getattr(preprocessors, step)(log=logging.Logger(step, logging.CRITICAL))
            try:
                cleaner.preprocess_cell(cell, {"language": "python"}, position)
            except RuntimeError as error:
                raise ValueError(f"cell {position}: {error}") from error
        if _role(cell) == "provided":
            cell.metadata.update(editable=False, deletable=False)
        cell.source = cell.source.rstrip()

    title, _, rest = notebook.cells[0].source.partition("\n")
    notebook.cells[0].source = f"{title}\n\n{WARNING}\n\n{rest.strip()}".rstrip()
    seen: list[str] = []
    for cell in notebook.cells:
        if is_grade(cell) or is_solution(cell):
            cell.id = cell.metadata.nbgrader.grade_id
        else:
            cell.id = given_id(cell.source, seen.count(cell.source))
        seen.append(cell.source)
    return notebook


def given_id(source: str, repeat: int) -> str:
    return GIVEN + digest(source, repeat)[:8]


def _with_files(parts: list[Part], handout: Any, files: data.Folder) -> list[Part]:
    """Put the files that the source names into the handout, or the parts that are kept from it."""
    shown, solutions, hidden = data.Names(), data.Names(), data.Names()
    for part, cell in zip(parts, handout.cells, strict=True):
        if part.role == "prose":
            files.attach_pictures(cell)
        shown.add(cell.source, cell.cell_type == "code")
        solutions.add(part.source * (part.role == "answer"), code=True)
        hidden.add(part.source if part.role == "written" else part.hidden, code=True)
    unzip = files.public_cell(shown, solutions, hidden)

    def completed(part: Part, cell: Any) -> Part:
        source = part.source
        if (region := _HIDDEN.search(source)) or part.role == "answer":
            start = region.start(1) if region else 0
            line = files.private_line(data.Names().add(source[start:], code=True), shown)
            source = source[:start] + line + source[start:]
        return replace(part, source=source, public=cell.source)

    parts = [completed(part, cell) for part, cell in zip(parts, handout.cells, strict=True)]
    if unzip:
        about = {"editable": False, "deletable": False, "tags": ["hide-input"]}
        cell = nbformat.v4.new_code_cell(unzip, id=data.CELL_ID, metadata=about)  # type: ignore[no-untyped-call]
        cell.metadata["jupyter"] = {"source_hidden": True}
        handout.cells.insert(1, cell)
        parts.insert(1, Part(cell.id, "provided", unzip, unzip, 0))
    return parts


def _stamp(handout: Any, copy: str) -> None:
    """Cells keep their ids and sources, so handouts from before the copy had an id still match."""
    handout.metadata.regress_course.update(copy=copy)
    for cell in handout.cells:
        if _role(cell) == "provided":
            cell.source = SEED_LINE.sub(rf"\g<0> (copy {copy})", cell.source)


def _fault(part: Part) -> str | None:
    """What would leak from this cell, or be graded wrongly."""
    if marker := _MARKER.search(part.public):
        return f"would be published with the misspelt or misplaced marker {marker[0].strip()!r}"
    if part.role != "prose" and re.search(r"(?m)^ *(from|import) regress_course\b", part.source):
        return (
            "imports regress_course, which students lack. Only this line, unindented and alone, "
            "is replaced for them: from regress_course.checks import expect"
        )
    if not re.fullmatch(r"[A-Za-z0-9_][A-Za-z0-9_-]{0,63}", part.id):
        return "needs a grade_id of up to 64 letters, digits, hyphens and underscores"
    if part.role in ("check", "written") and part.task in RESERVED:
        return f"is in a task called {part.task!r}, which is already a column of grades.csv"
    if part.role == "check" and "BEGIN HIDDEN TESTS" in part.source:
        region = _HIDDEN.search(part.source)
        if not region or part.source[region.end() :].strip():
            return "must have one hidden region, unindented, at the end of the cell"
    if part.role == "written" and not part.rubric.strip():
        return "needs a rubric between BEGIN MARK SCHEME and END MARK SCHEME"
    return None
