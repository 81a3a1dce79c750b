"""The six source notebooks, and ways to run them."""

import re
from functools import cache
from pathlib import Path

from regress_course.source.assignment import load

FOLDER = Path(__file__).parents[2] / "assignments"
NAMES = sorted(path.stem for path in FOLDER.glob("source/*/*.ipynb"))


@cache
def assignment(name, seed=None):
    return load(FOLDER / "source" / name / f"{name}.ipynb", seed)


def parts(name, *roles, seed=None):
    return [part for part in assignment(name, seed).parts if part.role in roles]


def answers(name):
    """The solution's code, by task."""
    return {part.id: part.source for part in parts(name, "answer")}


def variables(code):
    """The numeric answers that a cell asks for, which it first sets to None."""
    blank = re.match(r"((\w+ = )+)None\n", code)
    return re.findall(r"\w+", blank[1]) if blank else []


def run(name, *roles, seed=None):
    """Run the solution's cells with these roles in this process, and return their variables."""
    names = {}
    for part in parts(name, *roles, seed=seed):
        exec(compile(part.source, f"<{name}, {part.id}>", "exec"), names)
    return names
