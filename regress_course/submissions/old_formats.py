"""Reading the records that earlier releases wrote, and recognising the files they came from."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any
from urllib.parse import unquote

from .. import files
from . import images, platforms
from .platforms import Sender


def from_format_1(data: dict[str, Any]) -> dict[str, Any]:
    """A student's file in today's format. Format 1 kept one version, and its file name's start."""
    name, prefix = data["student"], data["prefix"]
    sender = Sender(name, late=data["late"])
    if platforms.MOODLE.match(prefix):
        sender = Sender(name, reply=f"{prefix}feedback.html")
    elif prefix:
        sender = platforms.canvas(f"{prefix}feedback.ipynb") or sender
    record = {key: data[key] for key in ("student", "notebook", "problem")}
    record["migrated"] = True
    record["deliveries"] = [{"file": prefix.rstrip("_") or name, "sender": asdict(sender)}]
    return {"name": name, "records": [record], "replaced": data.get("replaced", [])}


def format_1_digest(cells: Iterable[tuple[str, Mapping[str, Any]]]) -> str:
    """A digest of cells, each a text and its attachments, as format 1 would have stored them."""
    return files.digest([_with_attachments(text, dict(attached)) for text, attached in cells])


def _with_attachments(text: str, left: dict[str, Any]) -> str:
    """Format 1 embedded only the attachments that a plain Markdown link names."""

    def embed(link: re.Match[str]) -> str:
        return f"({images.from_bundle(left.pop(unquote(link[1]), {})) or link[0][1:-1]})"

    return re.sub(r"\(attachment:([^)\n]{1,255})\)", embed, text)
