"""Photographs of written work, carried as ``data:`` addresses so that no page fetches anything."""

import base64
import html
import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote, unquote

# Browsers draw the first kinds, and offer the others as downloads.
DRAWN = {".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".svg": "image/svg+xml"} | {
    f".{kind}": f"image/{kind}" for kind in ("png", "gif", "webp", "bmp", "avif")
}
OFFERED = {".pdf": "application/pdf"} | {
    f".{kind}": f"image/{kind}" for kind in ("heic", "heif", "tif", "tiff")
}
ENDINGS = (*DRAWN, *OFFERED)
# Some editors wrap the data in lines.
INLINE = re.compile(
    r"data:((?:image/[\w.+-]{1,30}|application/(?:pdf|octet-stream)))(?:;[\w=.-]{1,30}){0,3}?"
    r";base64,([A-Za-z0-9+/%]++(?:\n[A-Za-z0-9+/%]{40,}+)*+(?:\n[A-Za-z0-9+/=]*+(?=[)\"']))?=*)"
)


def address(name: str, data: bytes) -> str:
    kind = (DRAWN | OFFERED)[PurePosixPath(name).suffix.lower()]
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def from_bundle(bundle: Mapping[str, Any]) -> str:
    """The address of an attachment or an output, which a notebook files under its kind."""
    for kind, data in bundle.items():
        if kind.startswith(("image/", "application/pdf", "application/octet-stream")):
            text = "".join(data)
            if text.lstrip().startswith("<"):  # SVG may be stored as it is
                return address("a.svg", text.encode(errors="replace"))
            return f"data:{kind};base64,{''.join(text.split())}"
    return ""


def spellings(name: str) -> set[str]:
    """The ways in which editors write a file's name in a link."""
    name = name.encode(errors="replace").decode()
    plain = unquote(name)
    escaped = re.sub(r"([()_ ])", r"\\\1", plain), re.sub(r"([()])", r"\\\1", plain)
    quoted = quote(plain), quote(plain, "/()!'*,+&=@;"), plain.replace(" ", "%20")
    return {name, plain, html.escape(plain), *escaped, *quoted}


def embed(source: str, attachments: Mapping[str, Any]) -> str:
    """A cell's text with each attachment in the first place that names it."""
    names = {spelling: name for name in attachments for spelling in spellings(name)}
    if not names:
        return source
    left = dict(attachments)
    forms = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.sub(
        f"attachment:({forms})",
        lambda link: from_bundle(left.pop(names[link[1]], {})) or link[0],
        source,
    )


def base_name(link: str) -> str:
    """The file that a link names, whatever folder it was in on the student's machine."""
    return re.split(r"[/\\:]", unquote(link))[-1].casefold()


def named_in(name: str, text: str) -> bool:
    text = text.casefold()
    return any(spelling.casefold() in text for spelling in spellings(base_name(name)))
