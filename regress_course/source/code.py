"""Reading a cell's code as text, because a student's code need not parse."""

import ast
import re
import warnings

_DEFINITION = re.compile(r"^(?:def|class)[ \t]+(\w+)", re.MULTILINE)
_ASSIGNMENT = re.compile(r"^(\w[\w, ]*)(?::[^=\n]+)?=(?!=)", re.MULTILINE)
_IMPORT = re.compile(r"^(?:from \S+ )?import (.+)", re.MULTILINE)
_MAGIC = re.compile(r"^([ \t]*)(?:%+[a-z]|![^=]).*", re.MULTILINE)
_DEFINITION_NODES = (ast.FunctionDef, ast.ClassDef)
_PRYING = {
    *("inspect", "getsource", "dis", "sys", "gc", "tracemalloc", "traceback", "warnings", "seterr"),
    *("mock", "patch", "setattr", "delattr", "globals", "get_ipython", "In", "redirect_stdout"),
    *("shares_memory", "may_share_memory"),
}


def words(source: str) -> set[str]:
    return set(re.findall(r"\w+", source))


def squeeze(text: str) -> str:
    """Text without its white space, for comparing cells."""
    return "".join(text.split())


def helpers(source: str) -> set[str]:
    """The names that top-level ``def``, ``class`` and ``import`` statements may bind."""
    return set(_DEFINITION.findall(source)) | words(" ".join(_IMPORT.findall(source)))


def defined(source: str) -> set[str]:
    """The functions, classes and variables that a cell defines at its top level.

    >>> sorted(defined("def f(x):\\n    y = x\\na, b = 1, 2"))
    ['a', 'b', 'f']
    """
    return set(_DEFINITION.findall(source)) | words(" ".join(_ASSIGNMENT.findall(source)))


def statements(source: str) -> list[str]:
    """The lines of a cell, without blank ones, comments and spacing."""
    lines = ("".join(line.split()) for line in source.split("\n"))
    return [line for line in lines if line and not line.startswith("#")]


def bound(source: str) -> set[str]:
    """Everything that a cell defines or imports at its top level."""
    return defined(source) | helpers(source)


def assigned(source: str) -> set[str]:
    """The global names that a teacher's cell sets, even in a loop or a branch. Imports aside.

    >>> sorted(assigned("for i in [j for j in k]: (a, b) = c = f(lambda x: x)"))
    ['a', 'b', 'c', 'i']
    """
    names: set[str] = set()
    queue: list[ast.AST] = [_parse(source) or ast.Pass()]
    while queue:
        match node := queue.pop():
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                names.add(name)
            case ast.Name(name, ast.Store()):
                names.add(name)
            case _ if not isinstance(node, ast.comprehension):
                queue += ast.iter_child_nodes(node)
    return names


def is_prose(source: str) -> bool:
    """Whether a code cell holds a sentence or more of text: bare, in comments or in strings.

    >>> is_prose("# The square of a real number is never negative.")
    True
    >>> is_prose("# print(f(1, 2, 3), f(4, 5, 6), f(7, 8, 9))"), is_prose("# The end.")
    (False, False)
    """
    if len(source.split()) < 8:
        return False
    if not statements(source):
        source = re.sub(r"(?m)^#+ ?", "", source)
    tree = _parse(source)
    lines = tree.body if tree else []
    return all(isinstance(n, ast.Expr) and isinstance(n.value, ast.Constant) for n in lines)


def introspects(check: str, provided: list[str]) -> bool:
    """Whether a check, or a provided helper of its, watches or alters the process that it runs in.

    Run apart from the student's code, such a check would pass whatever that code did.

    >>> introspects("assert 'lstsq' not in inspect.getsource(fit)", [])
    True
    """
    cells = [tree.body for tree in map(_parse, provided) if tree]
    unseen = {n.name: n for body in cells for n in body if isinstance(n, _DEFINITION_NODES)}
    queue: list[ast.AST] = [_parse(check) or ast.Pass()]
    while queue:
        node = queue.pop()
        queue += ast.iter_child_nodes(node)
        match node:
            case ast.Delete() | ast.Attribute(ctx=ast.Store()):
                return True
            case ast.Attribute(attr=name) if name.startswith("__") and name != "__name__":
                return True
            case ast.Name(name) if name in unseen:
                queue.append(unseen.pop(name))
            case ast.Name(name) | ast.Attribute(attr=name) | ast.alias(name):
                if words(name) & _PRYING:
                    return True
    return False


def _parse(source: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):  # about the backslashes of LaTeX
            return ast.parse(_MAGIC.sub(r"\1pass", source))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
