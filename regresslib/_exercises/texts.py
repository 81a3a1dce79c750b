"""The hints and solutions, read from each chapter's Markdown file."""

import re
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import NamedTuple

_ENTRY = re.compile(
    r"^# (?P<name>[a-z0-9-]+)\s+## Hint\n(?P<hint>.*?)^## Solution\n(?P<solution>.*?)"
    r"(?:^## Code\s+```python\n(?P<code>.*?)^```\s*)?(?=^# [a-z0-9-]+\s+## Hint|\Z)",
    re.MULTILINE | re.DOTALL,
)


class Exercise(NamedTuple):
    chapter: str  # the stem of its two files
    name: str  # its label in the book, less "ex-"
    hint: str
    solution: str
    code: str


@cache
def exercises() -> dict[str, Exercise]:
    """Every exercise, by name."""
    found: dict[str, Exercise] = {}
    for path in sorted(Path(__file__).parent.glob("*.md")):
        for entry in _ENTRY.finditer(path.read_text(encoding="utf-8-sig")):
            exercise = Exercise(path.stem, *(part.strip() for part in entry.groups("")))
            if twin := found.get(exercise.name):
                raise ValueError(
                    f"{twin.chapter}.md and {path.name} both have an exercise called "
                    f"{exercise.name!r}. Rename one."
                )
            found[exercise.name] = exercise
    return found


def find(name: str) -> Exercise:
    """The exercise with this name."""
    if name not in exercises():
        near = get_close_matches(str(name), exercises(), 1)
        advice = f'Did you mean "{near[0]}"?' if near else "Its name is in its cell."
        raise ValueError(f"There is no exercise called {name!r}. {advice}")
    return exercises()[name]
