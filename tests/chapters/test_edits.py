"""A student changes the steps, the iterations or the data, and the chapter still runs whole."""

import ast
import re
import warnings

import pytest
from chapters.running import OURS, Recording, case, cells, recording

SETTINGS = {"step": r"(\w+_)?(step|alpha)s?|fixed", "iterations": r"(\w+_)?iterations"}
PLACES = {"step": 2, "iterations": 3}  # among the arguments of gradient_descent and descend
# Data with the same number of inputs, and very different numbers.
SWAPS = {
    "line": "stopping",
    "curve": "stopping",
    "stopping": "curve",
    "motorcycle": "line",
    "mammals": "stopping",
    "concrete": "longley",
    "longley": "concrete",
}
LOAD = re.compile(r'load\("(\w+)"\)')


def scaled(source, setting, factor):
    """The source, with every number that is given as this setting multiplied."""
    tree, values = ast.parse(source), []

    def is_setting(name):
        return re.fullmatch(SETTINGS[setting], str(name))

    for node in ast.walk(tree):
        match node:
            case ast.keyword(arg, value) | ast.Assign([ast.Name(arg)], value) if is_setting(arg):
                values.append(value)
            case ast.Dict(keys, entries):
                pairs = zip(keys, entries, strict=True)
                values += [v for key, v in pairs if is_setting(getattr(key, "value", ""))]
            case ast.Call(function, given) if ast.unparse(function).endswith(
                ("gradient_descent", "descend")
            ):
                values += given[PLACES[setting] : PLACES[setting] + 1]
    for value in values:
        for number in getattr(value, "elts", [value]):
            if isinstance(number, ast.Constant) and type(number.value) in (int, float):
                whole = setting == "iterations" or (type(number.value) is int and number.value > 2)
                number.value = (
                    max(int(number.value * factor), 1) if whole else number.value * factor
                )
    return ast.unparse(tree) if values and ast.dump(tree) != ast.dump(ast.parse(source)) else source


def edits():
    for path in OURS:
        sources = {cell.id: cell.source for cell, _ in cells(path)}
        for setting, factor in [("step", 0.2), ("step", 2), ("step", 30), ("iterations", 0.1)]:
            changed = {key: scaled(source, setting, factor) for key, source in sources.items()}
            if changed != sources:
                yield case(path, path, changed, id=f"{path.stem}-{setting}-times-{factor}")
        for data in sorted(set(LOAD.findall("".join(sources.values()))) & set(SWAPS)):
            swap = f'load("{data}")', f'load("{SWAPS[data]}")'
            changed = {key: source.replace(*swap) for key, source in sources.items()}
            yield case(path, path, changed, id=f"{path.stem}-{data}-to-{SWAPS[data]}")


@pytest.mark.parametrize(("path", "sources"), list(edits()))
def test_the_edited_chapter_runs_whole(path, sources):
    original = recording(path)
    with warnings.catch_warnings(action="ignore"):  # a student's own loop may overflow
        original.rerun(sources)


@pytest.mark.parametrize(
    ("use", "edit", "expected"),
    [
        ("answer = step + 1", "step = 5", 6),
        ("answer = through_a_function()", "step = 5", 10),
        ("answer = in_a_list[0]()", "step = 5", 15),
        ("answer = sum(step for _ in range(4))", "step = 5", 20),
        ("answer = w.sum()", "w[0] = 5", 6),
        ("answer = table.a.sum()", "table.loc[0, 'a'] = 5", 5),
        ("answer = through_a_function()", "through_a_function = lambda: 7", 7),
    ],
)
def test_an_edit_reaches_every_cell_that_it_affects_and_no_other(use, edit, expected):
    sources = {
        "first": "import numpy as np, pandas as pd\n"
        "step, w, table = 1, np.ones(2), pd.DataFrame({'a': [1]})\n"
        "through_a_function, in_a_list = lambda: 2 * step, [lambda: 3 * step]",
        "edited": "",
        "affected": use,
        "apart": "token = object()",
    }
    original = Recording(sources)
    names = original.rerun(sources | {"edited": edit})
    assert names["answer"] == expected
    assert names["token"] is original.steps["apart"].after["token"]


def test_each_way_to_write_a_step_is_scaled():
    source = (
        "step = 1\nf(step=0.5, other=1)\nrules = {'fixed': 2}\nrl.gradient_descent(c, w, 0.25, 40)"
    )
    assert re.findall(r"\d[\d.]*", scaled(source, "step", 2)) == ["2", "1.0", "1", "4", "0.5", "40"]
