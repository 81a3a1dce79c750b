"""A step is one cell for the runner to run, with what it is and which check it belongs to."""

from dataclasses import dataclass, field
from typing import Literal

Kind = Literal[
    "provided",
    "data",  # a provided cell, for the checks alone
    "blank",  # an answer cell as the handout has it
    "student",
    "figure",
    "definitions",  # only the functions, classes and imports of a student's cell
    "visible",
    "hidden",
]


@dataclass(frozen=True)
class Step:
    kind: Kind
    source: str
    check: str = ""
    task: str = ""
    name: str = ""  # what feedback calls the cell
    reads: list[str] = field(default_factory=list)  # the student's variables that it may use
    keep: list[str] = field(default_factory=list)  # names to restore before a forgeable check
    without: list[str] = field(default_factory=list)  # regresslib's functions to take away
