"""How verdicts and solutions reach the student, in a notebook, in the book or at a prompt."""

import builtins
import re
from dataclasses import dataclass
from html import escape
from typing import Any

from .copying import copied
from .last_line import execute

_LOOKS = {
    "passed": ("Passed.", "#2e9e68"),
    "wrong": ("Not yet.", "#d9730d"),
    "unanswered": ("Not answered:", "#8a8f98"),
}


def show(thing: object) -> None:
    """Display it if there is a display, and else print it."""
    getattr(builtins, "display", print)(thing)


@dataclass(frozen=True, repr=False)
class Verdict:
    """The result of a check. The book counts passes from its last representation."""

    name: str
    status: str
    message: str

    def __repr__(self) -> str:
        return f"{_LOOKS[self.status][0]} {self.message}".strip()

    def _repr_mimebundle_(self, **options: object) -> dict[str, Any]:
        word, colour = _LOOKS[self.status]
        calls = f'<code>rl.hint("{self.name}")</code>, or <code>rl.solution("{self.name}")</code>'
        stuck = (
            ""
            if self.status == "passed"
            else f'<br><small class="rl-stuck">Stuck? Run {calls}.</small>'
        )
        html = (
            '<div class="rl-verdict mathjax_ignore tex2jax_ignore" '
            f'style="border-left:3px solid {colour};padding:.2em .7em">'
            f"<b>{word}</b> {escape(self.message)}{stuck}</div>"
        )
        result = {"name": self.name, "status": self.status}
        return {"text/html": html, "application/vnd.regresslib.check+json": result}


@dataclass(frozen=True, repr=False)
class Prose:
    """The book's Markdown. An output cannot follow its references, so they become text."""

    text: str

    def __repr__(self) -> str:
        return re.sub(r"\{[\w:]+\}`([^`]*?) <[\w-]+>`", r"\1", self.text)

    def _repr_markdown_(self) -> str:
        return repr(self)


def private_copy(names: dict[str, Any]) -> dict[str, Any]:
    """A notebook's variables, copied so that code can rebind them or change them in place."""
    twins: dict[int, Any] = {}
    return {
        name: value if name.startswith("__") else copied(value, twins)
        for name, value in names.items()
    }


def run(code: str, names: dict[str, Any]) -> None:
    """Run code as a notebook runs a cell, showing the value of its last line."""
    if (value := execute(code, "<cell>", names)) is not None:
        show(value)
