"""A listing of regresslib shows only what students read, and imports point one way."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import regresslib

FOLDER = Path(regresslib.__file__).parent
READING = [
    "conditioning",
    "models",
    "network",
    "cost",
    "results",
    "optimisers",
    "fit",
    "validation",
]
ORDER = ["_inputs", "_numerics", "datasets", *READING, "figures", "_playground", "_exercises"]
FIGURES_ORDER = [
    "web",
    "scene",
    "render",
    "sliders",
    "handles",
    "plots",
    "panels",
    "recipe",
    "dragging",
    "animation",
    "descent",
    "world",
]
FILES = {
    ".".join(path.relative_to(FOLDER.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in FOLDER.rglob("*.py")
}
# These only list public names, for users. They come last in the order.
INDEXES = {"regresslib", "regresslib.figures"}


def imported(module):
    """The modules of regresslib that one imports, even inside a function or only for types."""
    path = FILES[module]
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    found = set()
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            within = (f"{source}.{alias.name}" for alias in node.names)
            found |= {name if name in FILES else source for name in within}
    return found & FILES.keys()


@pytest.mark.parametrize(
    ("package", "order"), [("regresslib", ORDER), ("regresslib.figures", FIGURES_ORDER)]
)
def test_each_part_imports_only_earlier_ones(package, order):
    folder = FILES[package].parent
    assert {path.stem for path in folder.iterdir()} - {"__init__", "__pycache__", "py"} == {*order}
    rank = {
        module: order.index(module.removeprefix(f"{package}.").split(".")[0])
        for module in FILES.keys() - INDEXES
        if module.startswith(f"{package}.")
    }
    for module in rank:
        later = {name for name in imported(module) if rank.get(name, 0) > rank[module]}
        assert not later and not imported(module) & INDEXES, module


def test_no_modules_import_each_other_in_a_circle():
    TopologicalSorter({module: imported(module) for module in FILES}).prepare()


def test_what_students_read_stays_small():
    lines = 0
    for part in READING:
        source = (FOLDER / f"{part}.py").read_text("utf-8")
        prose = {
            number
            for node in ast.walk(ast.parse(source))
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
            for number in range(node.lineno, node.end_lineno + 1)
        }
        numbered = enumerate(source.splitlines(), 1)
        lines += sum(bool(line.strip()) and number not in prose for number, line in numbered)
    assert lines <= 1_000
