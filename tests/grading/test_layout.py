"""Imports within regress_course point one way."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

PACKAGE = Path(__file__).parents[2] / "regress_course"
# Each may import those before it.
ORDER = [
    *("checks", "files", "limits", "tables"),
    *("source", "submissions", "execution", "scoring", "reports", "gradebook"),
    *("pipeline", "commands", "cli"),
]
MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}


def imported(path):
    """The package's modules that a file imports, even inside a function."""
    package, names = ".".join(path.relative_to(PACKAGE.parent).parent.parts), set()
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            members = (f"{base}.{alias.name}" for alias in node.names)
            names |= {member if member in MODULES else base for member in members}
    return names & MODULES.keys()


IMPORTS = {module: imported(path) for module, path in MODULES.items()}


def test_each_folder_imports_only_from_earlier_ones():
    def rank(module):
        return ORDER.index(module.split(".")[1]) if "." in module else -1

    assert {rank(module) for module in MODULES} == set(range(-1, len(ORDER)))
    assert not [(a, b) for a in IMPORTS for b in IMPORTS[a] if rank(b) > rank(a)]


def test_no_modules_import_each_other():
    TopologicalSorter(IMPORTS).prepare()  # raises CycleError


def test_the_worker_imports_nothing_that_its_sandbox_lacks():
    worker = {module for module in MODULES if module.startswith("regress_course.execution.worker")}
    needed = set().union(*map(IMPORTS.get, [*worker, "regress_course.execution"]))
    assert needed and needed <= worker
