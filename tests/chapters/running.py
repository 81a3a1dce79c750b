"""Run each chapter once, in this process, and keep what its cells did for all of its tests.

Beside this file, each chapter has a file of blocks. A block opens with one of these lines:

    # %% after ID          Assertions behind the prose, run after the cell with that id.
    # %% solution NAME     Assertions behind a solution, run after its code.
    # %% right NAME        Another right answer.
    # %% wrong NAME: TEXT  A mistake, for which the check's message must hold TEXT.

Each block runs on a copy of the variables. The last three start from what the solution left, and
the exercise's own `rl.check` line follows a right or a wrong one.
"""

import builtins
import contextlib
import functools
import hashlib
import io
import pickle
import re
from pathlib import Path
from types import FunctionType, ModuleType
from typing import NamedTuple
from unittest import mock

import nbformat
import pytest

from book._ext.exercises import LABEL, tagged
from regresslib._exercises.showing import private_copy, run
from regresslib.figures import Animation
from tests.book.course import CHAPTERS, ROOT

# The notebooks that our editorial rules bind. A fork's own are not among them.
PAGES = ["playground", "project", "refresher", "welcome"]
OURS = [*(ROOT / f"book/{page}.ipynb" for page in PAGES), *CHAPTERS]
OPENING = re.compile(r"^# %% (\w+) ([\w-]+)(?:: (.*))?$", re.MULTILINE)


class Block(NamedTuple):
    kind: str
    target: str
    text: str
    code: object


def blocks(chapter):
    path = Path(__file__).parent / "claims" / f"{chapter.stem}.py"
    source = path.read_text(encoding="utf-8") if path.exists() else ""
    openings = list(OPENING.finditer(source))
    assert len(openings) == source.count("# %%"), f"A block of {path.name} has a bad first line."
    ends = [opening.start() for opening in openings[1:]] + [None]
    for opening, end in zip(openings, ends, strict=False):
        # Blank lines keep the file's own line numbers in a traceback.
        body = "\n" * source.count("\n", 0, opening.start()) + source[opening.start() : end]
        yield Block(*opening.groups(""), compile(body, path, "exec"))


def cells(chapter):
    """Each code cell, with the name of its exercise if it is a starter."""
    name = None
    for cell in nbformat.read(chapter, as_version=4).cells:
        if cell.cell_type == "markdown":
            name = [name, *LABEL.findall(cell.source)][-1]
        else:
            yield cell, name if tagged(cell, "exercise") else None


def shown_by(code, names):
    """Run a cell, and return the things that it displayed. Figures are drawn in full."""
    things = []
    with (
        mock.patch.object(builtins, "display", things.append, create=True),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        run(code, names) if isinstance(code, str) else exec(code, names)
    for thing in things:
        if isinstance(thing, Animation):
            thing.html()
    return things


def case(chapter, *values, id):
    """A test's parameters. In a parallel run, the tests that share a chapter share a worker."""
    return pytest.param(*values, id=id, marks=pytest.mark.xdist_group(f"chapter-{chapter.stem}"))


def fingerprint(value):
    """Bytes that change whenever the value does. A function or a module stands for itself."""
    pickler = pickle.Pickler(file := io.BytesIO())
    pickler.persistent_id = lambda x: id(x) if isinstance(x, FunctionType | ModuleType) else None
    try:
        pickler.dump(value)
    except (TypeError, pickle.PicklingError):
        return object()  # equal to nothing, so the value counts as changed
    return hashlib.sha256(file.getbuffer()).digest()


class Variables(dict):
    """A notebook's globals. They note what a cell reads, also from within its functions."""

    read = None

    def __getitem__(self, name):
        value = super().__getitem__(name)
        if self.read is not None and name not in self.read and name not in self.written:
            self.read[name] = fingerprint(value)
        return value

    def __setitem__(self, name, value):
        if self.read is not None:
            self.written.add(name)
        super().__setitem__(name, value)

    @contextlib.contextmanager
    def watched(self):
        self.read, self.written = {}, set()
        try:
            yield self.read, self.written
        finally:
            self.read = None


class Step(NamedTuple):
    """What one cell did."""

    source: str
    shown: list
    read: dict  # the fingerprint of each variable that it took from earlier cells
    left: dict  # a copy of each variable that it set or read, as it left them
    before: dict  # every variable; these share their values with `left`, so change none
    after: dict


class Recording:
    """One run of some cells, which tests can go back to or repeat with edits."""

    def __init__(self, sources):
        """`sources` has each cell's code, by its id."""
        self.names, self.steps, before = Variables(__name__="__main__"), {}, {}
        for key, source in sources.items():
            with self.names.watched() as (read, written):
                shown = shown_by(source, self.names)
            live = dict(self.names)
            left = private_copy({k: live[k] for k in live if k in read or k in written})
            after = {k: left[k] if k in left else before.get(k, live[k]) for k in live}
            self.steps[key] = Step(source, shown, read, left, before, after)
            before = after

    def after(self, key):
        """A copy of the variables as this cell left them. The chapter's functions go back too."""
        self.names.clear()
        self.names.update(private_copy(self.steps[key].after))
        return private_copy(self.names)

    def rerun(self, sources):
        """Run edited cells from the top, and return the variables.

        A cell whose code and inputs are both as recorded would do the same again, so its results
        are copied from the recording.
        """
        names = self.names
        names.clear()
        names["__name__"] = "__main__"
        for key, source in sources.items():
            step = self.steps[key]
            if source == step.source and all(
                k in names and fingerprint(names[k]) == then for k, then in step.read.items()
            ):
                names.update(private_copy(step.left))
                continue
            try:
                shown_by(source, names)
            except Exception as error:
                error.add_note(f"In this cell:\n{source}")
                raise
        return names


@functools.cache
def recording(chapter):
    return Recording({cell.id: cell.source for cell, _ in cells(chapter)})
