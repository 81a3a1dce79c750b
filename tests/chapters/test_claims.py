"""The numbers in the prose are true, and every exercise's check tells right from wrong."""

import importlib
import itertools
import re
from unittest import mock

import nbformat
import pytest
from chapters.running import OURS, blocks, case, cells, recording, shown_by

from book._ext.exercises import check_line
from regresslib._exercises import checker
from regresslib._exercises.showing import Verdict, private_copy
from regresslib._exercises.texts import exercises, find
from regresslib.figures import Animation

# A fork's exercises are in files of its own, and need no claims.
FILES = {path.stem.lstrip("0123456789_") for path in OURS}
THEIRS = {name for name, exercise in exercises().items() if exercise.chapter not in FILES}
CELLS = {path: list(cells(path)) for path in OURS}
BLOCKS = {path: list(blocks(path)) for path in OURS}
STARTERS = {
    exercise: (path, cell)
    for path in OURS
    for cell, exercise in CELLS[path]
    if exercise and exercise not in THEIRS
}
CORNERS = list(itertools.product([0, 999], repeat=2))
CHECKED = [exercise for exercise, (_, cell) in STARTERS.items() if check_line(cell)]

each_chapter = pytest.mark.parametrize("path", [case(path, path, id=path.stem) for path in OURS])
each_exercise = pytest.mark.parametrize(
    "exercise", [case(path, exercise, id=exercise) for exercise, (path, _) in STARTERS.items()]
)


def own(exercise, kind):
    return [b for b in BLOCKS[STARTERS[exercise][0]] if (b.kind, b.target) == (kind, exercise)]


def verdict(exercise, names):
    (result,) = shown_by(check_line(STARTERS[exercise][1]), names)
    return result


def assert_the_check_passes_right_answers_and_names_each_mistake(exercise, names):
    module = importlib.import_module(f"regresslib._exercises.{find(exercise).chapter}")
    named = set()

    def expect(got, want, what, slips=None, *rest, **options):
        named.update(slips or {})
        checker.expect(got, want, what, slips, *rest, **options)

    def require(condition, mistake):
        named.add(mistake)
        checker.require(condition, mistake)

    with mock.patch.multiple(module, create=True, expect=expect, require=require):
        assert repr(verdict(exercise, names)) == "Passed."
    assert own(exercise, "right") and named
    for block in own(exercise, "right") + own(exercise, "wrong"):
        attempt = private_copy(names)
        shown_by(block.code, attempt)
        result = verdict(exercise, attempt)
        assert result.status == ("passed" if block.kind == "right" else "wrong"), (block, result)
        assert block.text in result.message and (block.text or block.kind == "right")
        named = {mistake for mistake in named if mistake not in result.message}
    assert not named, "No wrong answer is told of these mistakes."


@each_chapter
def test_the_prose_is_true(path):
    claims = {}
    for block in BLOCKS[path]:
        assert block.kind in ("after", "solution", "right", "wrong")
        if block.kind == "after":
            claims.setdefault(block.target, []).append(block.code)
        else:
            assert STARTERS[block.target][0] == path
    for key in recording(path).steps:
        for code in claims.pop(key, []):
            shown_by(code, recording(path).after(key))
    assert not claims, "These blocks follow no code cell."


@each_exercise
def test_the_solution_is_true_and_the_check_tells_right_from_wrong(exercise):
    (path, starter), text = STARTERS[exercise], find(exercise)
    names = recording(path).after(starter.id)  # none of the other exercises has been attempted
    shown_by(text.code, names)
    if exercise in CHECKED:
        assert_the_check_passes_right_answers_and_names_each_mistake(exercise, names)
    for block in own(exercise, "solution"):
        shown_by(block.code, names)
    assert text.hint and text.solution
    # A notebook's output shows a reference's own words, since it cannot look up a number.
    assert not re.findall(r"\{[\w:]+\}`[^`<]*`", text.hint + text.solution)


@each_exercise
def test_a_blank_starter_shows_no_answer_and_spoils_no_variable(exercise):
    path, starter = STARTERS[exercise]
    step = recording(path).steps[starter.id]
    before, after = step.before, step.after
    verdicts = [thing.status for thing in step.shown if isinstance(thing, Verdict)]
    assert verdicts == ["unanswered"] * (exercise in CHECKED)
    first = next(cell for cell, other in CELLS[path] if other)
    chapters_own = recording(path).steps[first.id].before
    assigned = compile(starter.source, "starter", "exec").co_names
    changed = [
        key
        for key in assigned
        if key in chapters_own and repr(after[key]) != repr(before[key]) and key not in ("_", "rng")
    ]
    assert changed == []


def test_every_solution_has_its_exercise_and_most_have_a_check():
    assert set(exercises()) - THEIRS == set(STARTERS)
    assert len(CHECKED) >= 45


def cells_with_handles(path):
    return sum("Handle(" in cell.source for cell, _ in CELLS[path])


def test_a_dozen_figures_have_handles():
    assert sum(map(cells_with_handles, OURS)) >= 12


@each_chapter
def test_every_handle_can_go_to_any_corner(path):
    shown = [thing for step in recording(path).steps.values() for thing in step.shown]
    figures = [thing for thing in shown if isinstance(thing, Animation) and thing.values]
    assert len(figures) >= cells_with_handles(path)
    for figure in figures:
        for panel, stage in enumerate(figure.stages):
            for (key, _), to in itertools.product(stage.handles, CORNERS):
                move = {"panel": panel, "key": key, "row": 0, "to": to, "done": False}
                assert any(figure.answer(move | {"position": figure.position})["tracks"])


@each_chapter
def test_a_notice_is_a_cell_of_its_own_and_hides_no_heading(path):
    for cell in nbformat.read(path, 4).cells:
        assert "**Notice" not in cell.source
        if "{admonition} Notice" in cell.source:
            assert re.fullmatch(
                r"(?s)`{3,}\{admonition\} Notice\n:class: dropdown notice\n.*`{3,}\s*", cell.source
            )
            assert not re.search("(?m)^#+ ", cell.source)
