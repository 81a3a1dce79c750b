"""Put each exercise's hint and solution after its cell, folded. The notebooks hold neither."""

import ast
import re
from pathlib import Path

from nbformat import NotebookNode, v4

from book.tools import bundle
from regresslib._exercises.texts import Exercise, exercises, find

LABEL = re.compile(r"\{exercise\}.*\n:label: *ex-(\S+)")
NAME = re.compile(r"""(?:ex-|["'])([a-z0-9-]+)""")
# A solution's code runs on a copy of the chapter's variables, as `rl.solution` runs it.
APART = """\
from regresslib._exercises import showing as _showing
_showing.run({code!r}, _names := _showing.private_copy(globals()))"""
# The exercise's own check then judges what that code left.
CHECKED = """
from unittest.mock import patch as _patch
with _patch("builtins.display") as _display:
    exec({check!r}, _names)
_verdict = _display.call_args.args[0]
assert _verdict.status != "wrong", f"{{_verdict.name}} rejects its own solution. {{_verdict}}"
"""


def tagged(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def texts_of(notebook: Path) -> list[Path]:
    """The files with the hints and solutions of the exercises that a notebook sets or calls for."""
    named = set(NAME.findall(notebook.read_text("utf-8")))
    files = {exercise.chapter for name, exercise in exercises().items() if name in named}
    return [bundle.library() / f"_exercises/{file}.md" for file in sorted(files)]


def answers_to(name: str | None, cell: NotebookNode) -> Exercise:
    """End the build with a plain message if they are missing. Sphinx would add a traceback."""
    if name is None:
        raise SystemExit(f"Cell {cell.id} is tagged 'exercise', but follows no :label: ex-NAME.")
    try:
        return find(name)
    except ValueError as error:
        raise SystemExit(
            f"ex-{name} needs one entry in a .md file of regresslib/_exercises/, with the "
            f"headings '# {name}', '## Hint' and '## Solution'. {error}"
        ) from None


def check_line(starter: NotebookNode) -> str | None:
    """The starter's call of `rl.check`, if it has one."""
    lines = [ast.unparse(statement) for statement in ast.parse(starter.source).body]
    return next((line for line in lines if line.startswith("rl.check(")), None)


def add_solutions(notebook: NotebookNode, checked: bool = False) -> None:
    """Follow each cell tagged `exercise` with the answers to the question above it.

    A cell that is also tagged `on-paper` only says how to ask for them, so it is left out.
    If `checked`, a solution's code must pass its exercise's check.
    """
    cells, asked, answered = [], [], set()
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            asked += LABEL.findall(cell.source)
        if not tagged(cell, "on-paper"):
            cells.append(cell)
        if tagged(cell, "exercise"):
            answered.add(name := asked[-1] if asked else None)
            exercise = answers_to(name, cell)
            hint = f"````{{admonition}} Hint\n:class: dropdown hint\n\n{exercise.hint}\n````\n\n"
            solution = f"````{{solution}} ex-{name}\n:class: dropdown\n\n{exercise.solution}\n````"
            boxes = hint + solution if exercise.hint else solution
            cells.append(v4.new_markdown_cell(boxes, id=f"help-{name}"))
            if exercise.code:
                look = {"id": f"solution-{name}", "metadata": {"tags": ["solution"]}}
                if checked and (check := check_line(cell)):
                    look["metadata"]["check"] = check
                cells.append(v4.new_code_cell(exercise.code, **look))
    for name in set(asked) & exercises().keys() - answered:
        raise SystemExit(f"ex-{name} must be followed by a code cell with the tag 'exercise'.")
    notebook.cells = cells


def to_run(cell: NotebookNode) -> str:
    """The code whose output the book shows under a cell. A blank starter runs, but shows none."""
    if tagged(cell, "exercise"):
        return f"%%capture\n{cell.source}\npass"  # The magic refuses an empty cell.
    if not tagged(cell, "solution"):
        return cell.source
    check = cell.metadata.get("check")
    return APART.format(code=cell.source) + (CHECKED.format(check=check) if check else "")
