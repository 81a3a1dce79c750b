"""Describing a cell's exception, for the student or for the teacher."""

import ast
import contextlib
import linecache
import traceback

import numpy as np
from IPython.core.error import UsageError

CAUSES = {"package": (ImportError, UsageError), "system": (OSError,), "keyboard": (EOFError,)}


def cause(error: BaseException) -> str:
    """What the grader lacks that the student may have had, as a key of `autograde.CAUSES`."""
    if isinstance(error, RuntimeError) and "can't start new thread" in str(error):
        return "system"
    return next((name for name, kinds in CAUSES.items() if isinstance(error, kinds)), "")


def describe(error: BaseException) -> str:
    """The message, and the last line of the student's that led to it."""
    if isinstance(error, NotImplementedError):
        return "Not answered: the code still raises NotImplementedError."
    text = "".join(traceback.format_exception_only(error)).strip()[:1000]
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        name = frame.f_code.co_filename
        if name.startswith("<cell ") and (line := linecache.getline(name, number or 0).strip()):
            return f"{text}\n{name[1:-1]}, line {number}: {line}"
    return text.removeprefix("AssertionError: ")


def values(error: BaseException, cell: str) -> str:
    """For the teacher: the statement of a check that failed, and what it compared."""
    frames = traceback.walk_tb(error.__traceback__)
    places = [(frame, number) for frame, number in frames if frame.f_code.co_filename == cell]
    if not places:
        return ""
    frame, number = places[-1]
    nodes = ast.walk(ast.parse("".join(linecache.getlines(cell))))
    statements = (node for node in nodes if isinstance(node, ast.stmt))
    *_, statement = (s for s in statements if s.lineno <= number <= (s.end_lineno or 0))
    shown: dict[str, str] = {}
    for node in ast.walk(statement):
        match node:
            case ast.Compare(left, _, others):
                operands = [left, *others]
            case ast.Call(_, operands):
                pass
            case _:
                continue
        for operand in operands:
            with contextlib.suppress(Exception), np.printoptions(threshold=12):
                value = eval(source := ast.unparse(operand), frame.f_globals, frame.f_locals)
                if not callable(value) and repr(value) != source:
                    shown.setdefault(source, " ".join(str(value).split())[:200])
    lines = [f"\n  {source} is {value}" for source, value in shown.items()]
    return f"\n{ast.unparse(statement)}{''.join(lines[:8])}"
