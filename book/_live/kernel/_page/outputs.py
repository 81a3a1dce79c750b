"""Turn what a cell prints, displays or raises into nbformat's outputs."""

import io
import linecache
import sys
from collections.abc import Callable
from traceback import TracebackException
from typing import Any

Output = dict[str, Any]
CELL = "cell:"  # The start of a cell's file name.
LONGEST_LINE, LONGEST_MESSAGE, LONGEST_VALUE = 200, 4000, 50_000
MOST_FRAMES = 8
REPRESENTATIONS = {
    "text/html": "_repr_html_",
    "text/markdown": "_repr_markdown_",
    "text/latex": "_repr_latex_",
    "image/svg+xml": "_repr_svg_",
}


class NeedsNotebook(Exception):
    """The code asks for something that only a real notebook has."""


class Stream(io.TextIOBase):
    """Standard output or error. It sends each line as it ends, and counts towards the limits."""

    encoding = "utf-8"
    LONGEST_PIECE = 10_000

    def __init__(self, name: str, send: Callable[[Output], bool]) -> None:
        self.name, self.send, self.waiting, self.wanted = name, send, "", True

    def write(self, text: str) -> int:
        if self.wanted:
            self.waiting += text
            if "\n" in text or len(self.waiting) > self.LONGEST_PIECE:
                self.flush()
        return len(text)

    def flush(self) -> None:
        text, self.waiting = self.waiting, ""
        for start in range(0, len(text), self.LONGEST_PIECE):
            piece = text[start : start + self.LONGEST_PIECE]
            output = {"output_type": "stream", "name": self.name, "text": piece}
            self.wanted = self.wanted and self.send(output)


def bundle(thing: Any) -> dict[str, Any]:
    """The representations of an object, by Jupyter's conventions."""
    data = {}
    if hasattr(type(thing), "_repr_mimebundle_"):
        made = thing._repr_mimebundle_(include=None, exclude=None)
        data = dict((made[0] if isinstance(made, tuple) else made) or {})
    for kind, method in REPRESENTATIONS.items():
        if kind not in data and hasattr(type(thing), method) and (text := getattr(thing, method)()):
            data[kind] = text
    if "text/plain" not in data:
        data["text/plain"] = shortened(repr(thing), LONGEST_VALUE)
    return data


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}… (cut off at {most:,} characters)"


def place(file: str, line: int | None) -> str:
    code = shortened(linecache.getline(file, line or 1).strip(), LONGEST_LINE)
    return f"{file.removeprefix(CELL)}, line {line}\n    {code}"


def warning(
    message: object, category: type, filename: str, lineno: int, line: object = None
) -> str:
    """A warning, with the line that caused it if that is the reader's."""
    where = f"{place(filename, lineno)}\n" if filename.startswith(CELL) else ""
    return f"{where}{category.__name__}: {message}\n"


def failure(error: BaseException) -> Output:
    """An error, with the reader's own lines and none of the library's."""
    if isinstance(error, ModuleNotFoundError) and error.name:
        package = error.name.partition(".")[0]
        if not sys.modules.get(package):
            error = NeedsNotebook(f"The Python in this page does not have {package}.")
    described = TracebackException.from_exception(error)
    places = [(frame.filename, frame.lineno) for frame in described.stack]
    # Python's wording has the suggestion for a misspelt name, and any notes.
    message = "\n".join([str(described), *(described.__notes__ or [])])
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
        message = error.msg or ""
    lines = [place(*at) for at in dict.fromkeys(places) if at[0].startswith(CELL)]
    kind, message = type(error).__name__, shortened(message, LONGEST_MESSAGE)
    traceback = [*lines[-MOST_FRAMES:], f"{kind}: {message}" if message else kind]
    return {"output_type": "error", "ename": kind, "evalue": message, "traceback": traceback}
