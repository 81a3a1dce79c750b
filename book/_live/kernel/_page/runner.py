"""Answer the page's calls: run a cell as a notebook would, or have a figure answer a drag."""

import builtins
import gc
import json
import linecache
import os
import sys
import warnings
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import TYPE_CHECKING, Any

from .names import analyse
from .outputs import CELL, NeedsNotebook, Output, Stream, bundle, failure, warning

if TYPE_CHECKING:
    from regresslib._exercises import last_line
else:
    # By its path, since importing regresslib imports numpy, which a cell may not want.
    path = os.path.join(os.path.dirname(__file__), "../regresslib/_exercises/last_line.py")
    last_line = ModuleType("last_line")
    SourceFileLoader("last_line", path).exec_module(last_line)

FIGURE = "application/vnd.regresslib.figure+json"

figures: dict[str, list[Any]] = {}


def reset() -> None:
    figures.clear()
    sys.modules["__main__"] = ModuleType("__main__")


def no_input(prompt: object = "") -> str:
    raise NeedsNotebook("The Python in this page cannot wait for input.")


def execute_cell(code: str, file: str, names: dict[str, Any]) -> Any:
    """Run code so that tracebacks can quote it, and return the value to show."""
    linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
    try:
        return last_line.execute(code, file, names)
    except SyntaxError as error:
        if error.filename == file and (error.text or "").lstrip().startswith(("%", "!")):
            raise NeedsNotebook("The Python in this page has no % or ! commands.") from None
        raise


def run(post: Callable[[str], bool], code: str, name: str, isolated: bool) -> dict[str, bool]:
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
        if isolated:
            from regresslib._exercises.showing import private_copy

            names = private_copy(names)
        if (value := execute_cell(code, CELL + name, names)) is not None:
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
