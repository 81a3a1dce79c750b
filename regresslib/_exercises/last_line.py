"""Run a cell's code, and give the value of its last line as a notebook does.

The book's page loads this file by itself, before numpy, so it imports nothing of the library.
"""

import ast
from typing import Any


def execute(code: str, file: str, names: dict[str, Any]) -> Any:
    """Run code, and return the value of its last line unless a semicolon follows that."""
    tree = ast.parse(code, file)
    last = tree.body[-1] if tree.body else None
    if not isinstance(last, ast.Expr):
        return exec(compile(tree, file, "exec"), names)
    tree.body.pop()
    exec(compile(tree, file, "exec"), names)
    value = eval(compile(ast.Expression(last.value), file, "eval"), names)
    after = code.encode().splitlines()[(last.end_lineno or 1) - 1][last.end_col_offset :]
    return None if after.lstrip().startswith(b";") else value
