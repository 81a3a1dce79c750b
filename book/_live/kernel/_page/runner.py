"""Answer the page's calls: run a cell as a notebook would, or put a question to a figure."""

import ast
import builtins
import gc
import json
import linecache
import sys
import warnings
from collections.abc import Callable
from types import ModuleType
from typing import Any

from .names import analyse
from .outputs import CELL, NeedsNotebook, Output, Stream, bundle, failure, warning

FIGURE = "application/vnd.regresslib.figure+json"

figures: dict[str, list[Any]] = {}


def reset() -> None:
    figures.clear()
    sys.modules["__main__"] = ModuleType("__main__")


def no_input(prompt: object = "") -> str:
    raise NeedsNotebook("The Python in this page cannot wait for input.")


def execute(code: str, file: str, names: dict[str, Any]) -> Any:
    """Run code, and return the value of its last line unless a semicolon follows that."""
    lines = code.splitlines(keepends=True)
    linecache.cache[file] = (len(code), None, lines, file)
    try:
        tree = ast.parse(code, file)
    except SyntaxError as error:
        if (error.text or "").lstrip().startswith(("%", "!")):
            raise NeedsNotebook("The Python in this page has no % or ! commands.") from None
        raise
    last = tree.body[-1] if tree.body else None
    if not isinstance(last, ast.Expr):
        return exec(compile(tree, file, "exec"), names)
    tree.body.pop()
    exec(compile(tree, file, "exec"), names)
    value = eval(compile(ast.Expression(last.value), file, "eval"), names)
    after = code.encode().splitlines()[(last.end_lineno or 1) - 1][last.end_col_offset :]
    return None if after.lstrip().startswith(b";") else value


def run(post: Callable[[str], bool], code: str, name: str, apart: bool) -> dict[str, bool]:
    def send(output: Output) -> bool:
        return post(json.dumps(output, allow_nan=False))

    def flush() -> None:
        for stream in streams:
            stream.flush()

    def display(*things: Any) -> None:
        flush()
        for thing in things:
            data = bundle(thing)
            if (
                send({"output_type": "display_data", "data": data, "metadata": {}})
                and FIGURE in data
            ):
                figures[name].append(thing)

    figures[name] = []
    with warnings.catch_warnings():
        pass  # Python now forgets which warnings it has shown, so a second run warns too.
    sys.stdout, sys.stderr = streams = Stream("stdout", send), Stream("stderr", send)
    vars(builtins).update(display=display, input=no_input)
    names = vars(sys.modules["__main__"])
    try:
        if apart:
            from regresslib._exercises.showing import private_copy

            names = private_copy(names)
        if (value := execute(code, CELL + name, names)) is not None:
            display(value)
    except BaseException as error:
        flush()
        send(failure(error))
        return {"ok": False}
    finally:
        flush()
        for stream in streams:
            stream.wanted = False
    return {"ok": True}


def ask(name: str, index: int, request: dict[str, Any]) -> Any:
    if not 0 <= index < len(figures.get(name, [])):
        raise LookupError("Run this figure's cell first.")
    return figures[name][index].answer(request)


def answer(call: str, post: Callable[[str], bool]) -> str:
    """Take a call and give its reply, both as JSON. `post` sends an output, if there is room."""
    method, *values = json.loads(call)
    methods: dict[str, Callable[..., Any]] = {"ask": ask, "analyse": analyse, "reset": reset}
    try:
        value = run(post, *values) if method == "run" else methods[method](*values)
        return json.dumps({"value": value}, allow_nan=False)
    except BaseException as error:
        return json.dumps({"error": failure(error)["traceback"][-1]})


sys.modules["asyncio"] = None  # type: ignore[assignment]  # See stand_ins/asyncio.py.
warnings.formatwarning = warning
gc.set_threshold(50_000)  # Importing numpy makes many objects, and no garbage.
reset()
