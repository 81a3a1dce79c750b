"""A copy of regresslib that lacks some functions, for a check that asks the student to write one.

The code is not in the sandbox at all, so no wrapper, alias or thread can borrow it.
"""

import ast
import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path

from .. import GradingError


@cache
def copy_without(library: Path, names: tuple[str, ...]) -> Path:
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    copy, missing = Path(shutil.copytree(library, Path(folder, library.name))), set(names)
    for path in copy.rglob("*.py"):
        source = path.read_text("utf-8")
        if not any(f"def {name}(" in source for name in names):
            continue
        tree = ast.parse(source)
        for node in tree.body:
            if isinstance(node, ast.FunctionDef) and node.name in names:
                node.body = ast.parse(f"raise RuntimeError('{node.name} is withheld')").body
                missing.discard(node.name)
        path.write_text(ast.unparse(tree), "utf-8")
        for compiled in path.parent.glob(f"__pycache__/{path.stem}.*"):
            compiled.unlink()
    if missing:
        raise GradingError(f"A check says 'Without: {min(missing)}', which is not in regresslib.")
    return copy
