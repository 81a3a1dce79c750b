"""Helpers for output: atomic writes, digests, CSV text and safe file names."""

import csv
import hashlib
import io
import json
import os
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path


def write(path: Path, content: str | bytes) -> None:
    """Replace a file in one step, so that an interruption leaves the old one or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    with draft.open("wb") as file:
        file.write(content.encode(errors="replace") if isinstance(content, str) else content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()


def number(value: float) -> str:
    return f"{round(value, 4):.10g}"


def as_text(value: str) -> str:
    """Text for a spreadsheet. What it would run as a formula gets a leading apostrophe."""
    # Some spreadsheets split on semicolons whatever the file means: guard those pieces too.
    pieces = " ".join(value.split()).split(";")
    return ";".join("'" + p if p.lstrip(' "').startswith(tuple("=+-@")) else p for p in pieces)


def csv_text(rows: Iterable[Iterable[str | float | None]], delimiter: str = ",") -> str:
    def field(value: str | float | None) -> str:
        if isinstance(value, str):
            return as_text(value)
        return "" if value is None else number(value)

    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(map(field, row) for row in rows)
    return text.getvalue()


def safe_name(text: str) -> str:
    """Text as the name of a file on any system."""

    def kept(match: re.Match[str]) -> str:  # the vowels of many scripts are combining marks
        return match[0] if unicodedata.category(match[0]).startswith("M") else "_"

    return re.sub(r"[^\w .,()@-]|^[ .-]", kept, text).encode()[:150].decode(errors="ignore")


def printable(text: str) -> str:
    """Text that cannot steer a terminal."""
    return re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", "?", text)
