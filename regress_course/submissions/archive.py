"""Listing and reading the files of a folder or a zip, through one interface.

Zips are read in memory and never unpacked, so a member's name cannot decide where anything goes.
"""

import contextlib
import os
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

from .. import Ungradable

NOTEBOOKS = (".ipynb", ".ipynb.json", ".ipynb.txt")  # browsers add the last two endings
READ = (*NOTEBOOKS, ".zip")
HANDED_IN = (*READ, ".py", ".pdf", ".html", ".docx", ".json", ".tar.gz", ".rar", ".7z")
DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".tex", ".md", ".txt", ".html")
UNREADABLE = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True)
class Member:
    parts: tuple[str, ...]
    open: Callable[[], IO[bytes]] | None  # None for a folder
    size: int = 0
    refusal: str = ""  # why it will not be opened

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    @property
    def loose(self) -> bool:
        """Whether it is a file at the top, in no folder."""
        return len(self.parts) == 1 and self.open is not None

    def ends(self, endings: tuple[str, ...]) -> bool:
        return self.open is not None and self.parts[-1].lower().endswith(endings)

    def read(self) -> bytes:
        if self.refusal or not self.open:
            raise Ungradable("unreadable", self.refusal)
        try:
            with self.open() as file:
                return file.read(self.size)  # no further, whatever a zip's data would expand to
        except UNREADABLE as error:
            status = "unreadable" if isinstance(error, PermissionError) else "corrupt"
            raise Ungradable(status, getattr(error, "strerror", None) or str(error)) from error


def in_folder(folder: Path) -> list[Member]:
    return _tidy(_walk(folder))


def in_zip(archive: zipfile.ZipFile) -> list[Member]:
    return _tidy(_members(archive))


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name in ("__MACOSX", "__pycache__", "site-packages")


def _walk(folder: Path, above: tuple[str, ...] = ()) -> Iterator[Member]:
    for name in sorted(os.listdir(folder)):
        path, parts = folder / name, (*above, name)
        if _is_clutter(name):
            continue
        try:
            about = path.lstat()
            if stat.S_ISDIR(about.st_mode):
                yield Member(parts, None)
                yield from _walk(path, parts)
            else:
                refusal = "" if stat.S_ISREG(about.st_mode) else "links are not followed"
                yield Member(parts, partial(_open_file, path), about.st_size, refusal)
        except OSError as error:
            yield Member(parts, None, refusal=error.strerror or "it cannot be opened")


def _members(archive: zipfile.ZipFile) -> Iterator[Member]:
    for info in archive.infolist():
        name, refusal = info.filename.replace("\\", "/"), ""
        if not info.flag_bits & 0x800:  # macOS and Linux write UTF-8 names without saying so
            with contextlib.suppress(UnicodeError):
                name = name.encode("cp437").decode()
        if stat.S_ISLNK(info.external_attr >> 16):
            refusal = "links are not followed"
        elif info.flag_bits & 1:
            refusal = "the zip needs a password"
        elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            refusal = "only ordinary (deflate) zips are read"  # others expand without a limit
        parts = tuple(part for part in name.split("/") if part not in ("", ".", ".."))
        opener = None if name.endswith("/") else partial(archive.open, info)
        yield Member(parts, opener, info.file_size, refusal)


def _tidy(members: Iterator[Member]) -> list[Member]:
    return [
        replace(member, parts=tuple(unicodedata.normalize("NFC", part) for part in member.parts))
        for member in members
        if member.parts and not any(map(_is_clutter, member.parts))
    ]
